#include "sim/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/state.h"

typedef struct allocation {
    void *start;
    uint64_t bytes;
    struct allocation *next;
} allocation;

static allocation *spaces[MGSIM_SPACES];

uint64_t mgsim_memory_available(void)
{
    uint64_t ours =
        mgsim_set.memory_taken < mgsim_set.memory ? mgsim_set.memory - mgsim_set.memory_taken : 0;
    return mgsim_count.live_bytes < ours ? ours - mgsim_count.live_bytes : 0;
}

mg_device_status mgsim_memory_allocate(void **memory, mgsim_space space, uint64_t bytes)
{
    if (space == MGSIM_DEVICE && bytes > mgsim_memory_available())
        return mgsim_fail(MG_DEVICE_NO_MEMORY, "the simulated GPU is out of memory");
    allocation *added = malloc(sizeof *added);
    if (!added || posix_memalign(&added->start, 256, bytes ? bytes : 1) != 0) {
        free(added);
        return mgsim_fail(MG_DEVICE_NO_MEMORY, "the simulator's host is out of memory");
    }
    *memory = memset(added->start, MGSIM_POISON, bytes);
    added->bytes = bytes;
    added->next = spaces[space];
    spaces[space] = added;

    if (space == MGSIM_DEVICE) {
        mgsim_count.live_allocations++;
        mgsim_count.live_bytes += bytes;
        if (mgsim_count.live_bytes > mgsim_count.peak_bytes)
            mgsim_count.peak_bytes = mgsim_count.live_bytes;
    }
    return MG_DEVICE_OK;
}

void mgsim_memory_release(void *memory)
{
    allocation **link = &spaces[MGSIM_DEVICE];
    while (*link && (*link)->start != memory)
        link = &(*link)->next;
    allocation *found = *link;
    if (!found) {
        mgsim_violation("release: %p is not a device allocation", memory);
        return;
    }
    *link = found->next;
    mgsim_count.live_allocations--;
    mgsim_count.live_bytes -= found->bytes;
    /* So that a use after release gives wrong answers without a sanitizer too. */
    explicit_bzero(found->start, found->bytes);
    free(found->start);
    free(found);
}

mgsim_range mgsim_memory_find(mgsim_space space, uintptr_t address)
{
    for (const allocation *each = spaces[space]; each; each = each->next)
        if (address - (uintptr_t)each->start < each->bytes)
            return (mgsim_range){(uintptr_t)each->start, each->bytes};
    return (mgsim_range){0};
}

bool mgsim_memory_check(const char *call, mgsim_space space, const void *start, uint64_t bytes)
{
    uintptr_t address = (uintptr_t)start;
    if (bytes == 0 || mgsim_range_holds(mgsim_memory_find(space, address), address, bytes))
        return true;
    mgsim_violation("%s: %" PRIu64 " bytes at %p are not within one %s allocation", call, bytes,
                    start, space == MGSIM_DEVICE ? "device" : "pinned");
    return false;
}

void mgsim_memory_scramble(void)
{
    for (const allocation *each = spaces[MGSIM_DEVICE]; each; each = each->next)
        memset(each->start, MGSIM_POISON, each->bytes);
}

void mgsim_memory_visit(void (*visit)(void *context, const void *start, uint64_t bytes),
                        void *context)
{
    for (size_t space = 0; space < sizeof spaces / sizeof *spaces; space++)
        for (const allocation *each = spaces[space]; each; each = each->next)
            visit(context, each->start, each->bytes);
}

void mgsim_memory_flip_mapped(uint64_t offset, uint8_t mask)
{
    for (const allocation *each = spaces[MGSIM_MAPPED]; each; each = each->next)
        if (each->bytes)
            ((uint8_t *)each->start)[offset % each->bytes] ^= mask;
}
