/* index.h: finds a cache's slots by hash. The cache keeps the keys, and compares them. */
#ifndef MG_PLAN_INDEX_H
#define MG_PLAN_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#define MG_NO_SLOT UINT32_MAX

typedef struct {
    uint32_t *heads;  /* the first slot of each bucket */
    uint32_t *next;   /* by slot: the next one of its bucket */
    uint32_t *bucket; /* by slot */
    uint32_t mask;
} mg_slot_index;

/* For slots below `capacity`, which is 1 to MGrB_CACHE_MAX. False if memory runs out. */
bool mg_slot_index_init(mg_slot_index *index, uint32_t capacity);
/* Accepts a zeroed index. */
void mg_slot_index_free(mg_slot_index *index);
void mg_slot_index_clear(mg_slot_index *index);

void mg_slot_index_insert(mg_slot_index *index, uint32_t slot, uint64_t hash);
/* The slot must be in the index. */
void mg_slot_index_remove(mg_slot_index *index, uint32_t slot);

/* The first slot that may hold this hash. Follow `next` from it, up to MG_NO_SLOT. */
static inline uint32_t mg_slot_index_first(const mg_slot_index *index, uint64_t hash)
{
    return index->heads[hash & index->mask];
}

#endif
