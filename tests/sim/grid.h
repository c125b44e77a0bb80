/* grid.h: runs a kernel's grid as fibers, in a seeded order. */
#ifndef MGSIM_GRID_H
#define MGSIM_GRID_H

#include "cuda/registry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes room for a grid, so that running it cannot fail for lack of host memory. */
bool mgsim_grid_reserve(const mg_geometry *geometry);
/* False, after reporting a violation, if the kernel could not finish. */
bool mgsim_grid_run(const mg_kernel *kernel, const mg_geometry *geometry, const void *argument);

/* The rest is for the running kernel. */

typedef struct {
    uint32_t thread, block_size, block, blocks;
    void *shared;
} mgsim_place;

typedef enum { MGSIM_BALLOT, MGSIM_SHUFFLE, MGSIM_WARP_BARRIER } mgsim_collective;

/* What the lanes brought to a collective. It lasts until the reader's next one. */
typedef struct {
    uint64_t values[32];
    uint32_t nonzero;
} mgsim_exchange;

__attribute__((visibility("hidden"))) extern const mgsim_place *mgsim_here;
/* Counts shared accesses and collectives. Whoever takes it to 0 calls mgsim_yield. */
__attribute__((visibility("hidden"))) extern uint32_t mgsim_until_yield;

const mgsim_exchange *mgsim_meet_warp(mgsim_collective kind, uint64_t value);
void mgsim_meet_block(void);
void mgsim_meet_grid(void);
void mgsim_yield(void);

#ifdef __cplusplus
}
#endif

#endif
