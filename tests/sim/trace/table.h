/* table.h: a growing hash table of counters that can be emptied in constant time. A zeroed table is
 * empty. */
#ifndef MGSIM_TABLE_H
#define MGSIM_TABLE_H

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t generation; /* the entry is in use if this exceeds its table's `emptied` */
    uint32_t value;
} mgsim_table_entry;

typedef struct {
    mgsim_table_entry *entries;
    uint32_t capacity, count, emptied;
} mgsim_table;

/* The key's value, which starts at 0. The pointer lasts until the next call on this table. */
uint32_t *mgsim_table_at(mgsim_table *table, uint64_t key);
void mgsim_table_empty(mgsim_table *table);

/* Spreads a key's bits. Distinct keys stay distinct. */
static inline uint64_t mgsim_mix(uint64_t key)
{
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return key ^ key >> 32;
}

#endif
