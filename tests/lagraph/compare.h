/* compare.h: makes one call of LAGraph's directly, and then through the plugin with each executor,
 * and demands the same outcome each time. */
#ifndef MGTEST_LAGRAPH_COMPARE_H
#define MGTEST_LAGRAPH_COMPARE_H

#include "support.h"

#include "lagraph_abi.h"

typedef enum {
    BFS,
    PAGERANK,
    PAGERANK_GAP,
    SHORTEST_PATHS,
    COMPONENTS,
    BETWEENNESS,
    TRIANGLES,
    BASIC_TRIANGLES /* LAGraph_TriangleCount */
} entry_point;

/* The arguments. Each entry point reads only its own. */
typedef struct {
    LAGraph_Graph G;
    const mg_graph *graph; /* what G holds, to check a BFS or PageRank against the reference */
    GrB_Index source;
    bool skip[2]; /* the levels, the parents */
    int max_iterations;
    GrB_Scalar delta;
    const GrB_Index *sources;
    int source_count;
    int method, presort;
} arguments;

typedef struct {
    int info, iterations, method, presort;
    uint64_t count;
    GrB_Vector vectors[2];
    char message[LAGRAPH_MSG_LEN];
} outcome;

/* `reason` is MG_OK if the device and the native form must both serve the call, or else why it must
 * be forwarded. Returns LAGraph's outcome, without its vectors. */
outcome compare(entry_point entry, const arguments *with, mg_status reason);

#endif
