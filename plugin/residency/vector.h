/* vector.h: a vector or scalar whose current copy may be on the host, on the device or on both.
 * Everything needs the device lock. */
#ifndef MG_VECTOR_H
#define MG_VECTOR_H

#include "device/memory.h"
#include "host/contents.h"
#include "residency/registry.h"

/* What can be said of a vector before the queued calls have run. */
typedef struct {
    uint32_t least, most; /* entries */
    bool dense;           /* expected to have too many for a list; only speed depends on it */
    bool iso;             /* all entries are equal, and GraphBLAS would store one */
} mg_nvals_bounds;

typedef struct {
    mg_record record;
    mg_lru_entry lru;
    mg_type type;
    uint32_t size;

    /* The vector as the calls that have run left it. One that is empty, or full of one value, needs
     * no storage; so one of size 1 never has any. */
    bool host_current, device_current; /* neither: a failure has lost it */
    mg_buffer storage;
    mg_header header;
    bool iso;

    /* And as the queued calls will leave it. */
    mg_nvals_bounds bounds;
    uint32_t elements_set; /* one at a time, since any other operation used it */
    uint32_t reads;        /* of single elements, since it was last written */
    uint32_t position;     /* among the queue's vectors, while record.queued */
    bool abandoned;        /* the program has freed it, but a replay of the queue would need it */
} mg_vector;

static inline mg_vector *mg_vector_of(mg_record *record)
{
    return record && record->kind == MG_VECTOR_RECORD ? MG_CONTAINER(record, mg_vector, record)
                                                      : NULL;
}

static inline bool mg_vector_is_lost(const mg_vector *vector)
{
    bool gone = vector->storage.at && mg_device_status_now() == MG_LOST;
    return !vector->host_current && (!vector->device_current || gone);
}

/* Finds or makes the record of a vector that has no pending work. Nothing is uploaded yet. */
mg_status mg_vector_get(mg_vector **vector, void *handle);

/* Makes the host copy current, whatever kind of record it is. */
mg_status mg_record_download(mg_record *record);

/* Brings the object to the host and stops tracking it, so that it can get another kind of record.
 * No queued call may use it. */
mg_status mg_record_hand_over(mg_record *record);

/* The storage that it has, or that an upload would give it. */
uint64_t mg_vector_bytes(const mg_vector *vector);

/* Makes the device copy current, and pins it. */
mg_status mg_vector_upload(mg_vector *vector);

/* Makes the host copy current. The record stays stale if a queued call uses it. */
mg_status mg_vector_download(mg_vector *vector);

/* Replaces the device copy's storage, which may be empty, and pins it. */
void mg_vector_set_storage(mg_vector *vector, mg_buffer storage);

/* Resets the bounds to what the header says. */
void mg_vector_reset_bounds(mg_vector *vector);

/* Downloads arrays of `size` indices, of which `count` have an odd byte in `bytes`. */
mg_status mg_contents_download(mg_contents *contents, const void *values, const void *bytes,
                               mg_type type, uint64_t size, uint64_t count);

#endif
