/* peek.h: reads one entry of a vector or matrix that only the device has, by a few tiny copies.
 * It needs the device lock. */
#ifndef MG_PEEK_H
#define MG_PEEK_H

#include "backend/values.h"
#include "residency/registry.h"
#include "runtime/status.h"

typedef struct {
    mg_type type;
    bool present;
    uint64_t word;
} mg_peeked;

/* Gives MG_HOST_DATA if the object should be downloaded instead: because that is free, or because
 * the program has read so many entries that it would have been cheaper. */
mg_status mg_peek(mg_peeked *entry, mg_record *record, uint64_t row, uint64_t column);

#endif
