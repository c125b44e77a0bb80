#include "sim/trace/table.h"

#include <stdlib.h>

#include "sim/trace/trace.h"

enum { FIRST_CAPACITY = 64 };

static bool in_use(const mgsim_table *table, const mgsim_table_entry *entry)
{
    return entry->generation > table->emptied;
}

/* The key's entry, or the free one that it would take. */
static mgsim_table_entry *probe(const mgsim_table *table, uint64_t key)
{
    for (uint64_t at = mgsim_mix(key);; at++) {
        mgsim_table_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!in_use(table, entry) || entry->key == key)
            return entry;
    }
}

static bool grow(mgsim_table *table)
{
    mgsim_table grown = *table;
    grown.capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    grown.entries = mgsim_trace_allocate(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (in_use(table, &table->entries[i]))
            *probe(&grown, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = grown;
    return true;
}

uint32_t *mgsim_table_at(mgsim_table *table, uint64_t key)
{
    static uint32_t discarded; /* for the rest of an access whose tracing has been given up */
    if (table->count >= table->capacity / 2 && !grow(table)) {
        discarded = 0;
        return &discarded;
    }
    mgsim_table_entry *entry = probe(table, key);
    if (!in_use(table, entry)) {
        *entry = (mgsim_table_entry){key, table->emptied + 1, 0};
        table->count++;
    }
    return &entry->value;
}

void mgsim_table_empty(mgsim_table *table)
{
    table->emptied += table->count > 0;
    table->count = 0;
    if (table->emptied == UINT32_MAX) {
        free(table->entries);
        *table = (mgsim_table){0};
    }
}
