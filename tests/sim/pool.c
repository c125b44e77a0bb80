#include "sim/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/state.h"

/* Each stack is a guard, a whole number of pages everywhere, and then room to grow down into. */
static const size_t STACK_BYTES = (size_t)576 << 10, GUARD_BYTES = (size_t)64 << 10;

static char *map_stacks(void)
{
    size_t bytes = MGSIM_LANES * STACK_BYTES;
    char *stacks = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED)
        return NULL;
    for (size_t at = GUARD_BYTES; at < bytes; at += STACK_BYTES) {
        if (mprotect(stacks + at, STACK_BYTES - GUARD_BYTES, PROT_READ | PROT_WRITE) != 0) {
            munmap(stacks, bytes);
            return NULL;
        }
    }
    return stacks;
}

static bool grow_list(mgsim_warp ***list, uint32_t count)
{
    mgsim_warp **grown = realloc(*list, count * sizeof *grown);
    if (grown)
        *list = grown;
    return grown != NULL;
}

static bool add_warp(mgsim_pool *pool)
{
    uint32_t count = pool->warp_count + 1;
    if (!grow_list(&pool->warps, count) || !grow_list(&pool->ready, count))
        return false;
    mgsim_warp *warp = calloc(1, sizeof *warp);
    if (warp)
        warp->stacks = map_stacks();
    if (!warp || !warp->stacks) {
        free(warp);
        return false;
    }
    pool->warps[pool->warp_count++] = warp;
    return true;
}

static bool add_block(mgsim_pool *pool)
{
    mgsim_block *grown = realloc(pool->blocks, (pool->block_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    pool->blocks = grown;
    grown[pool->block_count++] = (mgsim_block){0};
    return true;
}

static bool reserve_shared(mgsim_block *block, size_t bytes)
{
    void *shared;
    if (bytes <= block->shared_capacity)
        return true;
    if (posix_memalign(&shared, 16, bytes) != 0)
        return false;
    free(block->shared);
    block->shared = shared;
    block->shared_capacity = bytes;
    return true;
}

bool mgsim_pool_reserve(mgsim_pool *pool, uint32_t blocks, uint32_t warps, uint32_t shared_bytes)
{
    bool enough = true;
    while (enough && pool->warp_count < warps)
        enough = add_warp(pool);
    while (enough && pool->block_count < blocks)
        enough = add_block(pool);
    for (uint32_t i = 0; enough && i < blocks; i++)
        enough = reserve_shared(&pool->blocks[i], shared_bytes);
    return enough;
}

void mgsim_warp_prepare(mgsim_warp *warp, void (*entry)(void))
{
    for (size_t lane = 0; lane < MGSIM_LANES; lane++) {
        /* Staggered, or the tops of all the stacks would compete for one set of the cache. */
        size_t bytes = STACK_BYTES - GUARD_BYTES - lane * (4096 + 128);
        char *stack = warp->stacks + lane * STACK_BYTES + GUARD_BYTES;
        warp->threads[lane].warp = warp;
        mgsim_fiber_prepare(&warp->threads[lane].fiber, stack, bytes, entry);
    }
    warp->prepared = true;
}

void mgsim_block_poison(mgsim_block *block, uint32_t bytes)
{
    ASAN_POISON_MEMORY_REGION(block->shared, block->shared_capacity);
    ASAN_UNPOISON_MEMORY_REGION(block->shared, bytes);
    memset(block->shared, MGSIM_POISON, bytes);
}
