/* compare.h: finds where the device's vector differs from the CPU's, for verification. */
#ifndef MG_COMPARE_H
#define MG_COMPARE_H

#include "host/view.h"

/* Walks the entries of a vector's view in order. Start with {view}. */
typedef struct {
    const mg_view *view;
    uint64_t next;
    uint64_t index, word; /* of the current entry */
} mg_cursor;

bool mg_cursor_advance(mg_cursor *cursor);

typedef enum {
    MG_EXACTLY,
    MG_WITHIN_ROUNDING, /* floating-point sums, whose order differs */
    MG_IN_PATTERN       /* where any of several values is right */
} mg_likeness;

/* Warns of the first entry that differs, naming the call, and returns false if there is one. */
bool mg_vectors_agree(const char *call, GrB_Vector device, GrB_Vector cpu, mg_likeness likeness);

#endif
