#include "residency/registry.h"

#include <stdlib.h>

_Atomic(mg_record *) mg_buckets[MG_BUCKETS];
_Atomic uint32_t mg_stale_counts[MG_BUCKETS];

static size_t record_count;

mg_record *mg_record_find(const void *handle)
{
    mg_record *record = mg_buckets[mg_bucket_of(handle)];
    while (record && record->handle != handle)
        record = record->next;
    return record;
}

void mg_record_add(mg_record *record)
{
    uint32_t bucket = mg_bucket_of(record->handle);
    record->next = mg_buckets[bucket];
    mg_buckets[bucket] = record;
    record_count++;
}

void mg_record_set_stale(mg_record *record, bool stale)
{
    if (stale != record->stale)
        mg_stale_counts[mg_bucket_of(record->handle)] += stale ? 1 : UINT32_MAX;
    record->stale = stale;
}

void mg_record_forget(mg_record *record)
{
    if (!record)
        return;
    uint32_t bucket = mg_bucket_of(record->handle);
    mg_record *before = mg_buckets[bucket];
    if (before == record) {
        mg_buckets[bucket] = record->next;
    } else {
        while (before->next != record)
            before = before->next;
        before->next = record->next;
    }
    record_count--;
    mg_record_set_stale(record, false);
    record->destroy(record);
}

void mg_records_visit(void (*visit)(mg_record *record))
{
    for (uint32_t bucket = 0; record_count && bucket < MG_BUCKETS; bucket++)
        for (mg_record *record = mg_buckets[bucket], *next; record; record = next) {
            next = record->next;
            visit(record);
        }
}

static void destroy_result(mg_record *record)
{
    free(record);
}

void mg_result_track(void *handle)
{
    mg_record *record = malloc(sizeof *record);
    if (!record)
        return;
    *record = (mg_record){.handle = handle, .kind = MG_RESULT_RECORD, .destroy = destroy_result};
    mg_record_add(record);
}
