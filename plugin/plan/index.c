/* index.c: a chained hash table of slot numbers, at most half full. */
#include "index.h"

#include <stdlib.h>

bool mg_slot_index_init(mg_slot_index *index, uint32_t capacity)
{
    size_t buckets = 2;
    while (buckets / 2 < capacity)
        buckets *= 2;
    uint32_t *words = calloc(buckets + 2 * (size_t)capacity, sizeof *words);
    if (!words)
        return false;
    *index = (mg_slot_index){.heads = words,
                             .next = words + buckets,
                             .bucket = words + buckets + capacity,
                             .mask = (uint32_t)(buckets - 1)};
    mg_slot_index_clear(index);
    return true;
}

void mg_slot_index_free(mg_slot_index *index)
{
    free(index->heads);
}

void mg_slot_index_clear(mg_slot_index *index)
{
    for (uint32_t bucket = 0; bucket <= index->mask; bucket++)
        index->heads[bucket] = MG_NO_SLOT;
}

void mg_slot_index_insert(mg_slot_index *index, uint32_t slot, uint64_t hash)
{
    uint32_t bucket = (uint32_t)(hash & index->mask);
    index->bucket[slot] = bucket;
    index->next[slot] = index->heads[bucket];
    index->heads[bucket] = slot;
}

void mg_slot_index_remove(mg_slot_index *index, uint32_t slot)
{
    uint32_t *link = &index->heads[index->bucket[slot]];
    while (*link != slot)
        link = &index->next[*link];
    *link = index->next[slot];
}
