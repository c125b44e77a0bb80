/* lagraph_abi.h: the part of LAGraph's binary interface that these tests use, which is the same
 * from version 1.0 to 1.2. The suite declares it for itself, so that one build of it runs against
 * both the stand-in and a real LAGraph. A `msg` is NULL, or has LAGRAPH_MSG_LEN bytes. */
#ifndef MGTEST_LAGRAPH_ABI_H
#define MGTEST_LAGRAPH_ABI_H

#include <GraphBLAS.h>

enum { LAGRAPH_MSG_LEN = 256, LAGRAPH_UNKNOWN = -1 };
enum { LAGRAPH_UNDIRECTED, LAGRAPH_DIRECTED };
enum {
    LAGRAPH_INVALID_GRAPH = -1000,
    LAGRAPH_SYMMETRY_REQUIRED = -1001,
    LAGRAPH_NOT_CACHED = -1003,
    LAGRAPH_SELF_EDGES = -1004,
    LAGRAPH_NO_CONVERGENCE = -1005
};

/* The methods and the presorts of a triangle count. */
enum { AUTO_METHOD, BURKHARDT, COHEN, SANDIA_LL, SANDIA_UU, SANDIA_LUT, SANDIA_ULT };
enum { DESCENDING = -1, AUTO_SORT, ASCENDING, NO_SORT };

typedef struct {
    GrB_Matrix A;
    int kind;
    GrB_Matrix AT;
    GrB_Vector out_degree, in_degree;
    int is_symmetric_structure;
    int64_t nself_edges;
    GrB_Scalar emin;
    int emin_state;
    GrB_Scalar emax;
    int emax_state;
} * LAGraph_Graph;

int LAGraph_Init(char *msg);
int LAGraph_Version(int version[3], char *date, char *msg);
int LAGraph_New(LAGraph_Graph *made, GrB_Matrix *A, int kind, char *msg);
int LAGraph_Delete(LAGraph_Graph *graph, char *msg);
int LAGraph_CheckGraph(LAGraph_Graph G, char *msg);
int LAGraph_Cached_AT(LAGraph_Graph G, char *msg);
int LAGraph_Cached_OutDegree(LAGraph_Graph G, char *msg);
int LAGraph_Cached_NSelfEdges(LAGraph_Graph G, char *msg);
int LAGraph_Cached_IsSymmetricStructure(LAGraph_Graph G, char *msg);
int LAGr_SampleDegree(double *mean, double *median, LAGraph_Graph G, bool out, int64_t samples,
                      uint64_t seed, char *msg);

int LAGr_BreadthFirstSearch(GrB_Vector *level, GrB_Vector *parent, LAGraph_Graph G,
                            GrB_Index source, char *msg);
int LAGr_PageRank(GrB_Vector *rank, int *iterations, LAGraph_Graph G, float damping,
                  float tolerance, int max_iterations, char *msg);
int LAGr_PageRankGAP(GrB_Vector *rank, int *iterations, LAGraph_Graph G, float damping,
                     float tolerance, int max_iterations, char *msg);
int LAGr_SingleSourceShortestPath(GrB_Vector *distance, LAGraph_Graph G, GrB_Index source,
                                  GrB_Scalar delta, char *msg);
int LAGr_ConnectedComponents(GrB_Vector *component, LAGraph_Graph G, char *msg);
int LAGr_Betweenness(GrB_Vector *centrality, LAGraph_Graph G, const GrB_Index *sources,
                     int32_t source_count, char *msg);
int LAGr_TriangleCount(uint64_t *count, LAGraph_Graph G, int *method, int *presort, char *msg);
int LAGraph_TriangleCount(uint64_t *count, LAGraph_Graph G, char *msg);

#endif
