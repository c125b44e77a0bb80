/* memory.h: device memory within the budget, and eviction. Everything needs the lock. */
#ifndef MG_MEMORY_H
#define MG_MEMORY_H

#include <stddef.h>

#include "backend/vectors.h"
#include "device/device.h"

typedef struct {
    void *at;
    uint64_t bytes;
} mg_buffer;

/* Something on the device that can be given up, least recently used first. */
typedef struct mg_lru_entry {
    struct mg_lru_entry *older, *newer;
    uint64_t epoch;
    /* Frees the memory and drops the entry, or fails and leaves both. */
    mg_status (*evict)(struct mg_lru_entry *lru);
} mg_lru_entry;

#define MG_CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Lists the entry as the newest, and pins it until mg_memory_unpin_all. */
void mg_lru_pin(mg_lru_entry *lru);
/* Accepts one that is not listed. */
void mg_lru_drop(mg_lru_entry *lru);
void mg_memory_unpin_all(void);

/* What a plan may use today: what the options allow, and what other programs leave. */
uint64_t mg_memory_budget(void);
/* Asks the device again what other programs leave. */
void mg_memory_refresh(void);
/* Gives up what a lowered budget no longer allows. */
void mg_memory_trim(void);

/* Evicts what is not pinned, as needed. The size is rounded by mg_aligned. */
mg_status mg_memory_allocate(mg_buffer *buffer, uint64_t bytes);
/* Both empty the buffer, and accept an empty one. The first keeps the memory for a request of the
 * same size, since the device's own allocator is slow; the second returns it to the device. */
void mg_memory_recycle(mg_buffer *buffer);
void mg_memory_release(mg_buffer *buffer);
void mg_memory_release_spares(void);

/* Lays several arrays out in one buffer. With a NULL base it only measures, so one function both
 * proves that a plan fits and gives the plan its pointers. */
typedef enum { MG_FOR_FRONTIER, MG_FOR_SCRATCH, MG_FOR_OUTPUT, MG_PURPOSES } mg_purpose;

typedef struct {
    char *base;
    uint64_t bytes;
    uint64_t by_purpose[MG_PURPOSES];
} mg_arena;

static inline void *mg_carve(mg_arena *arena, mg_purpose purpose, uint64_t count, uint64_t size)
{
    uint64_t bytes = mg_aligned(count * size), at = arena->bytes;
    arena->bytes += bytes;
    arena->by_purpose[purpose] += bytes;
    return arena->base ? arena->base + at : NULL;
}

#endif
