/* pool.h: the threads, warps and blocks of the simulated device, kept from launch to launch. */
#ifndef MGSIM_POOL_H
#define MGSIM_POOL_H

#include "sim/fiber.h"
#include "sim/grid.h"

enum { MGSIM_LANES = 32 };

typedef struct mgsim_warp mgsim_warp;

typedef struct {
    mgsim_position position; /* first, so that mgsim_here points at the running thread */
    mgsim_fiber fiber;
    mgsim_warp *warp;
} mgsim_thread;

typedef struct {
    mgsim_warp **warps;
    uint32_t live, at_barrier; /* threads */
    char *shared;
    size_t shared_capacity;
    uint32_t synchronized; /* for the race detector: the time of its latest barrier */
} mgsim_block;

struct mgsim_warp {
    uint32_t runnable, meeting; /* masks of lanes */
    mgsim_collective kind;      /* of the meeting */
    /* Lanes still read one exchange while those ahead of them fill the other. */
    uint32_t filling;
    mgsim_exchange exchanges[2];
    mgsim_block *block;
    mgsim_thread threads[MGSIM_LANES];
    uint32_t number; /* in the pool */
    char *stacks;
    bool prepared;         /* its fibers wait at the top of their loop, not inside a kernel */
    uint32_t synchronized; /* for the race detector: the time of its latest warp barrier */
    struct mgsim_warp_counts *counts; /* for counting accesses; made on first need */
};

typedef struct {
    mgsim_block *blocks;
    mgsim_warp **warps;
    mgsim_warp **ready; /* the scheduler's list, long enough for every warp */
    uint32_t block_count, warp_count;
} mgsim_pool;

/* Grows the pool, between launches. On failure it still holds what it held. */
bool mgsim_pool_reserve(mgsim_pool *pool, uint32_t blocks, uint32_t warps, uint32_t shared_bytes);

/* Makes each of the warp's fibers start afresh in `entry`. */
void mgsim_warp_prepare(mgsim_warp *warp, void (*entry)(void));

/* Fills the first `bytes` with poison, and puts the rest out of bounds for AddressSanitizer. */
void mgsim_block_poison(mgsim_block *block, uint32_t bytes);

#endif
