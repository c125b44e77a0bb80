/* registry.h: the objects that the plugin tracks, by address, since programs cast among matrix,
 * vector and scalar handles. A tracked object has no pending work in the real library.
 *
 * The two filters need no lock. They can say yes in error, but not no. */
#ifndef MG_REGISTRY_H
#define MG_REGISTRY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MG_MATRIX_RECORD, /* an mg_mirror */
    MG_VECTOR_RECORD, /* an mg_vector */
    MG_RESULT_RECORD  /* a result whose arrays are worth keeping when the program frees it */
} mg_record_kind;

typedef struct mg_record {
    void *handle;
    mg_record_kind kind;
    bool stale;  /* the host copy is out of date, or a queued call writes it */
    bool queued; /* a queued call uses it */
    struct mg_record *next;
    void (*destroy)(struct mg_record *record); /* frees it and its device memory */
} mg_record;

enum { MG_BUCKET_BITS = 14, MG_BUCKETS = 1 << MG_BUCKET_BITS };

extern _Atomic(mg_record *) mg_buckets[MG_BUCKETS];
extern _Atomic uint32_t mg_stale_counts[MG_BUCKETS];

static inline uint32_t mg_bucket_of(const void *handle)
{
    return (uint32_t)((uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MG_BUCKET_BITS));
}

static inline bool mg_maybe_tracked(const void *handle)
{
    return atomic_load_explicit(&mg_buckets[mg_bucket_of(handle)], memory_order_acquire);
}

static inline bool mg_maybe_stale(const void *handle)
{
    return atomic_load_explicit(&mg_stale_counts[mg_bucket_of(handle)], memory_order_acquire);
}

/* The rest need the lock. */

mg_record *mg_record_find(const void *handle);
void mg_record_add(mg_record *record);
void mg_record_set_stale(mg_record *record, bool stale);
/* Stops tracking the object, and destroys the record. Accepts NULL. */
void mg_record_forget(mg_record *record);
/* `visit` may forget the record that it is given, and no other. */
void mg_records_visit(void (*visit)(mg_record *record));

/* Tracks a new result, if that can be done. */
void mg_result_track(void *handle);

#endif
