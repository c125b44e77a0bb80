/* lagraph_graph.h: LAGraph's graph, and what the loaded LAGraph would make of one.
 * Nothing here is called with a lock. */
#ifndef MG_LAGRAPH_GRAPH_H
#define MG_LAGRAPH_GRAPH_H

#include "algorithms/call.h"

/* The start of LAGraph_Graph_struct, the same from LAGraph 1.0 to 1.2. */
typedef struct {
    GrB_Matrix A;
    int kind;
    GrB_Matrix AT;
    GrB_Vector out_degree, in_degree;
    int is_symmetric_structure;
    int64_t nself_edges;
} mg_lagraph;

/* Fills in the call's graph, if LAGraph accepts it and the call's sources. */
bool mg_lagraph_accept(mg_call *call, mg_lagraph *G);

/* Whether LAGr_ConnectedComponents gives INT32 labels, as it does on GraphBLAS 10, or UINT32. */
mg_status mg_lagraph_label_sign(bool *is_signed);

/* Replaces a method and a presort, either of which may be 0 for automatic, by those that
 * LAGr_TriangleCount would report. */
mg_status mg_lagraph_triangle_choices(int *method, int *presort, mg_lagraph *G);

/* Has LAGraph cache the properties that a triangle count needs. Returns false if it cannot. */
bool mg_lagraph_cache_for_triangles(mg_lagraph *G);

#endif
