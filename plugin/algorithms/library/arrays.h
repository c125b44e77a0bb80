/* arrays.h: plain arrays in and out of GraphBLAS, for the CPU forms that are sequential by nature.
 * It works with any version of the library, known or not. */
#ifndef MG_ARRAYS_H
#define MG_ARRAYS_H

#include "host/view.h"

typedef struct {
    mg_view view;    /* of format MG_SPARSE */
    GrB_Matrix copy; /* which lent the arrays, unless they are the matrix's own */
    GrB_Index bytes[3];
} mg_adjacency;

/* The rows of a square matrix, in place if it is stored so. If `either_side`, they may be its
 * columns. Close it even after a failure. */
GrB_Info mg_adjacency_open(mg_adjacency *adjacency, GrB_Matrix A, bool either_side);
void mg_adjacency_close(mg_adjacency *adjacency);

/* Makes a full vector whose entry i is word_at(context, i). The caller frees it, even after a
 * failure. */
GrB_Info mg_vector_from_words(GrB_Vector *vector, mg_type type, GrB_Index size,
                              uint64_t (*word_at)(void *context, uint64_t i), void *context);

#endif
