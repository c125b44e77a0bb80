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

/* LAGr_BreadthFirstSearch_Extended ends in (bool many_expected, char *msg), or in (char *msg) alone
 * if it dates from the development of version 1.2. Passing on two whole words suits both. */
typedef int mg_extended_bfs(GrB_Vector *level, GrB_Vector *parent, mg_lagraph *G, GrB_Index source,
                            int64_t last_level, int64_t destination, void *seventh, void *eighth);

/* Which of those two words is `msg`: 0 or 1, or -1 if the signature is not known for certain. */
int mg_lagraph_message_word(mg_extended_bfs *real);

/* Has LAGraph cache the properties that a triangle count needs. Returns false if it cannot. */
bool mg_lagraph_cache_for_triangles(mg_lagraph *G);

#endif
