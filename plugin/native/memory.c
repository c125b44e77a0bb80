/* Allocates the memory of one call of our CPU code, and frees it all when the call ends. Large
 * arrays are in huge pages, which saves both page faults and the TLB misses of random access. */
#include "native/memory.h"

#include <stdlib.h>

#include "native/cache.h"
#include "native/pages.h"

enum {
    MAPPED_BYTES = 1 << 20,
    /* A mapped array starts this far below a huge page, so one that is barely used, such as the
     * queue of a short search, does not have a huge page cleared for it. */
    LEAD_BYTES = 16 << 10,
    /* Each mapped array is shifted a little further, so that equal indices of several arrays do not
     * fall into one cache set. */
    STAGGER_BYTES = 5 * 64,
    STAGGERS = 12,
    /* Asking the system costs more than a call of this size is likely to harm it. */
    UNCHECKED_BYTES = 32 << 20
};

struct mg_block {
    _Alignas(16) mg_block *older;
    uint64_t bytes;
    char *pages; /* NULL if the block is from malloc */
    void (*finish)(void *array, uint64_t bytes);
};

bool mg_native_affords(mg_native_memory *memory, uint64_t bytes)
{
    uint64_t total;
    if (__builtin_add_overflow(memory->bytes, bytes, &total))
        return false;
    if (!memory->limit && total > UNCHECKED_BYTES)
        memory->limit = mg_available_memory("") / 4 * 3 + 1;
    return !memory->limit || total <= memory->limit;
}

bool mg_native_charge(mg_native_memory *memory, uint64_t bytes)
{
    if (memory->status != MG_OK)
        return false;
    if (!mg_native_affords(memory, bytes)) {
        uint64_t kept = mg_kept_bytes();
        if (mg_kept_give_up() && mg_kept_bytes() < kept)
            memory->limit += (kept - mg_kept_bytes()) / 4 * 3;
    }
    if (mg_native_affords(memory, bytes))
        memory->bytes += bytes;
    else
        memory->status = MG_NO_HOST_MEMORY;
    return memory->status == MG_OK;
}

static mg_block *map_block(uint64_t bytes, const mg_block *older, bool zeroed)
{
    _Static_assert((int)sizeof(mg_block) + LEAD_BYTES + STAGGERS * STAGGER_BYTES <= MG_LEAD_BYTES,
                   "a block starts within its mapping");
    char *pages = mg_pages_take(bytes - LEAD_BYTES, zeroed);
    if (!pages)
        return NULL;
    size_t lead = LEAD_BYTES;
    for (int i = 0; older && i < STAGGERS; i++, older = older->older)
        lead += STAGGER_BYTES;
    mg_block *block = (mg_block *)(pages - lead) - 1;
    *block = (mg_block){.pages = pages};
    return block;
}

static mg_block *new_block(uint64_t bytes, const mg_block *older, bool zeroed)
{
    if (bytes >= MAPPED_BYTES)
        return map_block(bytes, older, zeroed);
    mg_block *block = zeroed ? calloc(1, sizeof *block + bytes) : malloc(sizeof *block + bytes);
    if (block)
        *block = (mg_block){0};
    return block;
}

static void *allocate(mg_native_memory *memory, mg_block **list, uint64_t count, size_t size,
                      bool zeroed)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        memory->status = MG_NO_HOST_MEMORY;
    if (!mg_native_charge(memory, bytes))
        return NULL;
    mg_block *block = new_block(bytes, *list, zeroed);
    if (!block && mg_kept_give_up())
        block = new_block(bytes, *list, zeroed);
    if (!block) {
        memory->status = MG_NO_HOST_MEMORY;
        return NULL;
    }
    block->older = *list;
    block->bytes = bytes;
    *list = block;
    return block + 1;
}

void *mg_scratch_array(mg_native_memory *memory, uint64_t count, size_t size)
{
    return allocate(memory, &memory->scratch, count, size, true);
}

void *mg_uncleared_array(mg_native_memory *memory, uint64_t count, size_t size)
{
    return allocate(memory, &memory->scratch, count, size, false);
}

void *mg_layout_array(mg_native_memory *memory, uint64_t count, size_t size)
{
    return allocate(memory, &memory->layout, count, size, true);
}

void mg_array_on_free(void *array, void (*finish)(void *array, uint64_t bytes))
{
    if (array)
        ((mg_block *)array - 1)->finish = finish;
}

/* Returns the next older block. */
static mg_block *free_block(mg_block *block)
{
    mg_block *older = block->older;
    if (block->finish)
        block->finish(block + 1, block->bytes);
    if (block->pages)
        mg_pages_return(block->pages, block->bytes - LEAD_BYTES);
    else
        free(block);
    return older;
}

void mg_scratch_rewind(mg_native_memory *memory, mg_block *mark)
{
    while (memory->scratch != mark) {
        memory->bytes -= memory->scratch->bytes;
        memory->scratch = free_block(memory->scratch);
    }
}

void mg_blocks_free(mg_block *blocks)
{
    while (blocks)
        blocks = free_block(blocks);
}

uint64_t mg_blocks_bytes(const mg_block *blocks)
{
    uint64_t bytes = 0;
    for (; blocks; blocks = blocks->older)
        bytes += blocks->bytes;
    return bytes;
}

mg_block *mg_blocks_join(mg_block *newer, mg_block *older)
{
    mg_block **link = &newer;
    while (*link)
        link = &(*link)->older;
    *link = older;
    return newer;
}
