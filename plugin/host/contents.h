/* contents.h: hands arrays to a GraphBLAS vector without a copy.
 *
 * Any thread may call these, with or without a lock, on a vector that no other thread is using.
 *
 * Page faults cost more than the copy from the device does, so large arrays ask for huge pages,
 * and those of results that the program frees are kept for the next result. */
#ifndef MG_CONTENTS_H
#define MG_CONTENTS_H

#include "host/view.h"

/* Smaller arrays are freed rather than kept. */
enum { MG_RECYCLE_BYTES = 256 << 10 };

typedef struct {
    void *at;
    size_t bytes;
} mg_host_array;

typedef struct {
    mg_format format; /* sparse, bitmap or full */
    uint64_t count;
    bool iso;
    mg_host_array values;
    mg_host_array pattern; /* ascending uint64_t indices, or a byte of 0 or 1 for each index */
} mg_contents;

/* From GraphBLAS's own allocator, since GraphBLAS will free it. */
mg_status mg_host_array_allocate(mg_host_array *array, size_t bytes);

/* Frees what has not been handed over. */
void mg_contents_free(mg_contents *contents);

/* Replaces the entries of a vector or scalar, and keeps its name and settings. */
mg_status mg_contents_install(GrB_Vector vector, mg_contents *contents);

/* An empty vector with the type, size and settings of another, which must have no name, and
 * no hints on the widths of its integers. */
mg_status mg_vector_new_like(GrB_Vector *made, GrB_Vector model);

/* Takes the arrays of a bitmap or full vector that is about to be freed. */
void mg_contents_recycle(GrB_Vector vector);

/* Frees the arrays that were kept. */
void mg_contents_release_spares(void);

#endif
