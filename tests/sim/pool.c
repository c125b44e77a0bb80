#include "sim/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/state.h"

/* A guard page costs a memory mapping, of which Linux allows a process 65,530. So only the first
 * warps get large stacks, each above a guard. The rest, which only a grid of a real GPU's size
 * reaches, get small ones with no guard; the same code runs on both. */
enum { GUARDED_WARPS = 128 };

typedef struct {
    size_t bytes, guard; /* of each lane; whole pages everywhere, if there is a guard */
    size_t stagger;      /* between the lanes' tops, which would compete for one set of the cache */
} stack_layout;

static stack_layout layout_of(uint32_t warp_number)
{
    return warp_number < GUARDED_WARPS ? (stack_layout){576 << 10, 64 << 10, 4096 + 128}
                                       : (stack_layout){32 << 10, 0, 16};
}

static char *map_stacks(stack_layout layout)
{
    size_t bytes = MGSIM_LANES * layout.bytes;
    char *stacks = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED)
        return NULL;
    madvise(stacks, bytes, MADV_NOHUGEPAGE); /* only the top of each is ever touched */
    for (size_t at = 0; layout.guard && at < bytes; at += layout.bytes) {
        if (mprotect(stacks + at, layout.guard, PROT_NONE) != 0) {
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
        warp->stacks = map_stacks(layout_of(pool->warp_count));
    if (!warp || !warp->stacks) {
        free(warp);
        return false;
    }
    warp->number = pool->warp_count;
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
    stack_layout layout = layout_of(warp->number);
    for (size_t lane = 0; lane < MGSIM_LANES; lane++) {
        size_t bytes = layout.bytes - layout.guard - lane * layout.stagger;
        char *stack = warp->stacks + lane * layout.bytes + layout.guard;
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
