/* chains.h: finds a step's longest chain of dependent loads, which bounds its time from below when
 * it has too little work to hide the latency of memory.
 *
 * The simulator sees addresses and values but not registers, so it infers dependence. A load from
 * global memory, or an atomic that returns a value, comes after
 *   - a pending load of its thread that returned its index: the index is that value, the next one,
 *     or the value divided by 32, as in a bitmap;
 *   - all the earlier loads of its thread, once the thread has stored something or has come round a
 *     loop to an instruction whose load is still pending;
 *   - all the earlier loads of its warp after a collective, and of its block after a barrier.
 * A load's depth is one more than that of the deepest load that it comes after. */
#ifndef MGSIM_CHAINS_H
#define MGSIM_CHAINS_H

#include "sim/trace/trace.h"

enum { MGSIM_PENDING_LOADS = 32 }; /* a thread that issues more is taken to wait for them */

typedef struct {
    uint32_t site, depth;
    uint32_t values[2]; /* its first two words */
} mgsim_pending_load;

typedef struct {
    uint32_t awaited, deepest; /* depths: of the loads that it has waited for, and of any */
    uint32_t count;
    mgsim_pending_load pending[MGSIM_PENDING_LOADS];
} mgsim_thread_chains;

typedef struct {
    uint32_t awaited, deepest;
    mgsim_thread_chains lanes[MGSIM_LANES];
} mgsim_warp_chains;

void mgsim_chains_launch(const void *argument, size_t bytes);
void mgsim_chains_warp_start(mgsim_warp_chains *warp);
/* The warp has waited for all loads up to this depth. */
void mgsim_chains_converge(mgsim_warp_chains *warp, uint32_t depth);
void mgsim_chains_access(mgsim_warp_chains *warp, const mgsim_access *access);
/* Gives the length of the step's longest chain. */
uint32_t mgsim_chains_step_end(void);

#endif
