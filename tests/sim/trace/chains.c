#include "sim/trace/chains.h"

#include <string.h>

#include "sim/memory.h"

enum { MAX_ARRAYS = 512 };

/* Depths run on through a launch, so a new step resets nothing: it starts from the deepest yet. */
static uint32_t step_start, deepest;

/* Where arrays start, in order: the device pointers in the argument, and those that were loaded. */
static uintptr_t arrays[MAX_ARRAYS];
static uint32_t array_count;

static uint32_t greater(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t arrays_up_to(uintptr_t address)
{
    uint32_t first = 0, end = array_count;
    while (first < end) {
        uint32_t middle = (first + end) / 2;
        if (arrays[middle] <= address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void note_pointers(const char *memory, size_t bytes)
{
    for (size_t at = 0; at + sizeof(uintptr_t) <= bytes; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, memory + at, sizeof word);
        if (word >> 48 != 0 || word >> 20 == 0) /* most data, at little cost */
            continue;
        uint32_t before = arrays_up_to(word);
        if (array_count == MAX_ARRAYS || (before > 0 && arrays[before - 1] == word) ||
            mgsim_memory_find(MGSIM_DEVICE, word).bytes == 0)
            continue;
        memmove(arrays + before + 1, arrays + before, (array_count++ - before) * sizeof *arrays);
        arrays[before] = word;
    }
}

void mgsim_chains_launch(const void *argument, size_t bytes)
{
    step_start = deepest = array_count = 0;
    note_pointers(argument, bytes);
}

void mgsim_chains_warp_start(mgsim_warp_chains *warp)
{
    warp->awaited = warp->deepest = 0;
    for (mgsim_thread_chains *lane = warp->lanes; lane < warp->lanes + MGSIM_LANES; lane++)
        lane->awaited = lane->deepest = lane->count = 0;
}

void mgsim_chains_converge(mgsim_warp_chains *warp, uint32_t depth)
{
    warp->awaited = warp->deepest = depth;
}

uint32_t mgsim_chains_step_end(void)
{
    uint32_t length = deepest - step_start;
    step_start = deepest;
    return length;
}

static void await_all(mgsim_thread_chains *thread, uint32_t at_least)
{
    thread->awaited = thread->deepest = greater(thread->deepest, at_least);
    thread->count = 0;
}

/* 0 and 1 are more often flags than indices. */
static bool gives_index(uint32_t value, uint64_t index)
{
    return value > 1 && (index == value || index == value + UINT64_C(1) || index == value / 32);
}

/* The depth of the deepest load that this one comes after. */
static uint32_t depth_before(mgsim_thread_chains *thread, const mgsim_access *load)
{
    uint32_t before = arrays_up_to(load->address), depth = thread->awaited;
    uint64_t index = before ? (load->address - arrays[before - 1]) / load->bytes : UINT64_MAX;
    for (uint32_t i = 0; i < thread->count; i++) {
        const mgsim_pending_load *earlier = &thread->pending[i];
        if (earlier->site == load->site || thread->count == MGSIM_PENDING_LOADS) {
            await_all(thread, 0);
            return thread->awaited;
        }
        if (gives_index(earlier->values[0], index) || gives_index(earlier->values[1], index))
            depth = greater(depth, earlier->depth);
    }
    return depth;
}

void mgsim_chains_access(mgsim_warp_chains *warp, const mgsim_access *access)
{
    mgsim_thread_chains *thread = &warp->lanes[access->thread->position.thread % MGSIM_LANES];
    uint32_t converged = greater(warp->awaited, step_start);
    bool is_store = mgsim_writes(access->kind) && (access->kind != MGSIM_ATOMIC || access->shared);
    if (is_store || converged > thread->awaited)
        await_all(thread, converged);
    if (is_store || access->shared)
        return;

    const char *memory = (const char *)access->address;
    mgsim_pending_load load = {access->site, depth_before(thread, access) + 1, {0, 0}};
    memcpy(load.values, memory,
           access->bytes < sizeof load.values ? access->bytes : sizeof load.values);
    thread->pending[thread->count++] = load;
    note_pointers(memory, access->bytes);

    thread->deepest = greater(thread->deepest, load.depth);
    warp->deepest = greater(warp->deepest, load.depth);
    deepest = greater(deepest, load.depth);
}
