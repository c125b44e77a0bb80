#include "graphs.h"

#include <stdlib.h>

int start_lagraph(void **state)
{
    (void)state;
    MGTEST_OK(LAGraph_Init(NULL));
    mgtest_start_device();
    return 0;
}

LAGraph_Graph graph_of(const mg_graph *graph, GrB_Type type, int cached)
{
    LAGraph_Graph G = NULL;
    GrB_Matrix A = mgtest_matrix_of(graph, type);
    MGTEST_OK(LAGraph_New(&G, &A, graph->symmetric ? LAGRAPH_UNDIRECTED : LAGRAPH_DIRECTED, NULL));
    if (cached & DEGREES)
        MGTEST_OK(LAGraph_Cached_OutDegree(G, NULL));
    if (cached & TRANSPOSE && !graph->symmetric)
        MGTEST_OK(LAGraph_Cached_AT(G, NULL));
    return G;
}

enum { VERTICES = 1100, REACH = 4, COMPONENT = 400, HUB_STRIDE = 3 };

/* True for about three edges in four. */
static bool is_drawn(uint64_t from, uint64_t to)
{
    const uint64_t bits = (from * VERTICES + to) * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 62;
}

static bool is_edge(uint64_t from, uint64_t to, bool symmetric)
{
    const uint64_t low = from < to ? from : to, high = from < to ? to : from;
    const bool near = high - low <= REACH || (low == 0 && high % HUB_STRIDE == 0);
    return low != high && low / COMPONENT == high / COMPONENT && near &&
           (symmetric ? is_drawn(low, high) : is_drawn(from, to));
}

mg_graph clustered_graph(bool symmetric)
{
    const size_t most = 2 * (size_t)(REACH + 1) * VERTICES;
    uint64_t *from = mgtest_array(most, sizeof *from), *to = mgtest_array(most, sizeof *to);
    size_t count = 0;
    for (uint64_t u = 0; u < VERTICES; u++)
        for (uint64_t v = 0; v < VERTICES; v++)
            if (is_edge(u, v, symmetric)) {
                from[count] = u;
                to[count++] = v;
            }
    mg_graph graph = mgtest_graph_of(VERTICES, from, to, count);
    graph.symmetric = symmetric;
    free(from);
    free(to);
    return graph;
}

matrix_traffic traffic_now(void)
{
    return (matrix_traffic){mgtest_counter("matrix_uploads"), mgtest_counter("matrix_downloads")};
}
