/* Betweenness where the number of shortest paths is beyond FP64. */
#include "trials.h"

#include <math.h>
#include <stdlib.h>

static const char FUNCTION[] = "MGrB_betweenness";

/* The edges of a graph under construction. */
typedef struct {
    uint64_t *from, *to;
    size_t count;
} edge_list;

static edge_list edges_new(size_t capacity)
{
    return (edge_list){mgtest_array(capacity, sizeof(uint64_t)),
                       mgtest_array(capacity, sizeof(uint64_t)), 0};
}

static void add_edge(edge_list *edges, uint64_t from, uint64_t to)
{
    edges->from[edges->count] = from;
    edges->to[edges->count++] = to;
}

static mg_graph graph_from(edge_list edges, uint64_t n)
{
    mg_graph graph = mgtest_graph_of(n, edges.from, edges.to, edges.count);
    free(edges.from);
    free(edges.to);
    return graph;
}

/* Joint i is vertex 3i, and has 2^i paths from vertex 0. */
static void add_diamonds(edge_list *edges, uint64_t diamonds)
{
    for (uint64_t joint = 0; joint < 3 * diamonds; joint += 3)
        for (uint64_t middle = joint + 1; middle <= joint + 2; middle++) {
            add_edge(edges, joint, middle);
            add_edge(edges, middle, joint + 3);
        }
}

/* A centrality far below 1e-100 comes of a path among astronomically many, and may be 0. */
static double *checked_centrality(GrB_Matrix A, const mg_graph *graph, const uint64_t *sources,
                                  size_t count, int flags)
{
    GrB_Vector centrality;
    double *expected = mgtest_array(graph->n, sizeof *expected);
    assert_true(mg_reference_betweenness(expected, graph, sources, count));
    MGTEST_OK(MGrB_betweenness(&centrality, A, sources, count, flags));
    double *got = mgtest_reals(centrality, NAN);
    for (uint64_t v = 0; v < graph->n; v++)
        if (!(fabs(got[v] - expected[v]) <= 1e-11 * expected[v] + 1e-120))
            fail_msg("vertex %d has %.15g, not %.15g (%s)", (int)v, got[v], expected[v],
                     mg_tool_last_decision());
    GrB_Vector_free(&centrality);
    free(expected);
    return got;
}

enum { DIAMONDS = 1030 };

static void check_chain(GrB_Matrix A, const mg_graph *graph, int flags)
{
    double *got = checked_centrality(A, graph, (uint64_t[]){0}, 1, flags);
    for (uint64_t i = 1; i <= DIAMONDS; i++)
        assert_true(got[3 * i] == 3.0 * (double)(DIAMONDS - i));
    free(got);
}

static void a_chain_of_diamonds(void **state)
{
    (void)state;
    edge_list edges = edges_new((size_t)4 * DIAMONDS);
    add_diamonds(&edges, DIAMONDS);
    mg_graph graph = graph_from(edges, 3 * DIAMONDS + 1);
    if (mgtest_is_primary())
        trial_everywhere(&(trial){FUNCTION, NULL, check_chain}, &graph);
    else
        trial_once(&(trial){FUNCTION, NULL, check_chain}, &graph);
    mg_graph_free(&graph);
}

/* The first batch of sources needs scaling from different levels on, and the second needs none. */
static void check_two_batches(GrB_Matrix A, const mg_graph *graph, int flags)
{
    uint64_t sources[33] = {0};
    for (size_t i = 1; i < MGTEST_COUNT(sources); i++)
        sources[i] = i < 4 ? 3 * i : graph->n - i;
    free(checked_centrality(A, graph, sources, MGTEST_COUNT(sources), flags));
}

/* A plain path runs beside the chain, so a level has both one path and 2^1100. Both end at the last
 * joint, but the path also has a branch of its own, whose vertices depend on it alone. */
static void counts_of_one_level_differ_by_more_than_fp64_can_hold(void **state)
{
    (void)state;
    const uint64_t diamonds = 1100, last_joint = 3 * diamonds, n = 5 * diamonds + 9;
    edge_list edges = edges_new(2 * n);
    add_diamonds(&edges, diamonds);
    add_edge(&edges, 0, last_joint + 1);
    for (uint64_t v = last_joint + 1; v + 1 < n; v++)
        add_edge(&edges, v, v + 1);
    add_edge(&edges, last_joint + 2 * diamonds - 1, last_joint);
    mg_graph graph = graph_from(edges, n);
    trial_once(&(trial){FUNCTION, NULL, check_two_batches}, &graph);
    mg_graph_free(&graph);
}

static void check_corner(GrB_Matrix A, const mg_graph *graph, int flags)
{
    free(checked_centrality(A, graph, (uint64_t[]){0}, 1, flags));
}

/* The far corner has C(1038, 519) paths, about 2^1033. Edges lead only away from the source, which
 * halves the simulator's work. */
static void a_large_grid(void **state)
{
    (void)state;
    const uint64_t side = 520, n = side * side;
    if (!mgtest_is_primary() || MGTEST_SANITIZED)
        skip();
    edge_list edges = edges_new(2 * n);
    for (uint64_t v = 0; v < n; v++) {
        if (v % side + 1 < side)
            add_edge(&edges, v, v + 1);
        if (v + side < n)
            add_edge(&edges, v, v + side);
    }
    mg_graph graph = graph_from(edges, n);
    trial_once(&(trial){FUNCTION, NULL, check_corner}, &graph);
    mg_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(a_chain_of_diamonds),
        MGTEST_CASE(counts_of_one_level_differ_by_more_than_fp64_can_hold),
        MGTEST_CASE(a_large_grid)};
    return MGTEST_RUN(tests);
}
