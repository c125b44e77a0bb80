/* Large arrays are mapped directly and ask for huge pages, which saves both page faults and the TLB
 * misses of random access. They go back to the system as soon as they are freed. */
#include "native/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    MAPPED_BYTES = 1 << 20,
    /* A mapped array starts this far below a huge page, so one that is barely used, such as the
     * queue of a short search, does not have a huge page cleared for it. */
    LEAD_BYTES = 16 << 10,
    /* Each mapped array is shifted a little further, so that equal indices of several arrays do not
     * fall into one cache set. */
    STAGGER_BYTES = 5 * 64,
    /* Asking the system costs more than a call of this size is likely to harm it. */
    UNCHECKED_BYTES = 32 << 20
};

struct mg_block {
    _Alignas(16) mg_block *older;
    uint64_t bytes;
    void *mapping; /* NULL if the block is from calloc */
    size_t mapped_bytes;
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
    if (!mg_native_affords(memory, bytes))
        memory->status = MG_NO_HOST_MEMORY;
    if (memory->status == MG_OK)
        memory->bytes += bytes;
    return memory->status == MG_OK;
}

static mg_block *map_block(uint64_t bytes, const mg_block *older)
{
    size_t mapped_bytes = bytes + 3 * (size_t)HUGE_PAGE;
    char *mapping =
        mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    size_t lead = LEAD_BYTES;
    for (int i = 0; older && i < 12; i++, older = older->older)
        lead += STAGGER_BYTES;
    uintptr_t huge = ((uintptr_t)mapping + lead + sizeof(mg_block)) / HUGE_PAGE * HUGE_PAGE;
    huge += HUGE_PAGE;
    size_t huge_bytes = (bytes + HUGE_PAGE * 7 / 8) / HUGE_PAGE * HUGE_PAGE;
    madvise((void *)huge, huge_bytes, MADV_HUGEPAGE); /* only advice */
    mg_block *block = (mg_block *)(huge - lead) - 1;
    *block = (mg_block){.mapping = mapping, .mapped_bytes = mapped_bytes};
    return block;
}

static void *allocate(mg_native_memory *memory, mg_block **list, uint64_t count, size_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        memory->status = MG_NO_HOST_MEMORY;
    if (!mg_native_charge(memory, bytes))
        return NULL;
    mg_block *block =
        bytes < MAPPED_BYTES ? calloc(1, sizeof *block + bytes) : map_block(bytes, *list);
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
    return allocate(memory, &memory->scratch, count, size);
}

void *mg_layout_array(mg_native_memory *memory, uint64_t count, size_t size)
{
    return allocate(memory, &memory->layout, count, size);
}

/* Returns the next older block. */
static mg_block *free_block(mg_block *block)
{
    mg_block *older = block->older;
    if (block->mapping)
        munmap(block->mapping, block->mapped_bytes);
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
