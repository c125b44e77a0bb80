/* graph_matrix.h: makes a GrB_Matrix, held by row, from a loaded graph.
 *
 * GraphBLAS must have been initialised with malloc and free as its allocator. With type NULL the
 * result is the iso GrB_BOOL pattern. Otherwise it holds the weights, cast to that built-in real
 * type; the edges of an unweighted graph weigh 1. A weight that an integer type cannot hold
 * exactly gives GrB_DOMAIN_MISMATCH. On failure *out is NULL and the graph is unchanged. */
#ifndef MG_GRAPH_MATRIX_H
#define MG_GRAPH_MATRIX_H

#include "graph.h"

#include <GraphBLAS.h>

/* Copies the graph. */
GrB_Info mg_graph_matrix(GrB_Matrix *out, const mg_graph *graph, GrB_Type type);

/* Moves the graph's offsets and columns into the matrix and frees its weights, leaving those
 * pointers NULL. The counts and the ids stay, and mg_graph_free is still needed. */
GrB_Info mg_graph_into_matrix(GrB_Matrix *out, mg_graph *graph, GrB_Type type);

#endif
