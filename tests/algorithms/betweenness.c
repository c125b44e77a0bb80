#include "trials.h"

#include <stdlib.h>

static void assert_centrality(GrB_Matrix A, const uint64_t *sources, size_t count, int flags,
                              const double *expected)
{
    GrB_Vector centrality;
    MGTEST_OK(MGrB_betweenness(&centrality, A, sources, count, flags));
    mgtest_assert_type(centrality, GrB_FP64);
    mgtest_assert_close(centrality, expected, 1e-11);
    GrB_Vector_free(&centrality);
}

/* One source is enough on a large graph, which the simulator is slow over. */
static void check(GrB_Matrix A, const mg_graph *graph, int flags)
{
    const uint64_t sources[] = {graph->entries ? graph->columns[0] : 0, 0, graph->n / 2};
    size_t count = graph->n > 30000 ? 1 : MGTEST_COUNT(sources);
    double *expected = mgtest_array(graph->n, sizeof *expected);
    assert_true(mg_reference_betweenness(expected, graph, sources, count));
    assert_centrality(A, sources, count, flags, expected);
    free(expected);
}

static trial betweenness = {"MGrB_betweenness", NULL, check};

static void known_answers(void **state)
{
    (void)state;
    GrB_Matrix A = mgtest_matrix(6, "0>1 0>2 1>3 2>3 3>4 3>3 4>0", NULL);
    mgtest_watch watch = mgtest_watch_calls(betweenness.function);
    MGTEST_EACH_TOPOLOGY (topology) {
        assert_centrality(A, (uint64_t[]){0}, 1, 0, (double[]){0, 1, 1, 1, 0, 0});
        assert_centrality(A, (uint64_t[]){0, 5, 0}, 3, 0, (double[]){0, 2, 2, 2, 0, 0});
        assert_centrality(A, NULL, 0, 0, (double[6]){0});
    }
    mgtest_assert_on_device(&watch);
    GrB_Matrix_free(&A);
}

static void shapes(void **state)
{
    (void)state;
    trial_edges(&betweenness, 1, "");
    trial_edges(&betweenness, 3, "0>1 0>2");
    trial_edges(&betweenness, 7, "0-1 1-1 1-2 1-3 2-4 3-4 4-5");
    mg_graph graphs[] = {trial_path(41, 7), trial_wheel(1100)};
    for (size_t i = 0; i < MGTEST_COUNT(graphs); i++) {
        trial_everywhere(&betweenness, &graphs[i]);
        mg_graph_free(&graphs[i]);
    }
}

/* The list has repeats, and its last batch is never full. */
static void check_batches(GrB_Matrix A, const mg_graph *graph, int flags)
{
    static const size_t counts[] = {2, 7, 13, 37};
    uint64_t sources[37];
    double *expected = mgtest_array(graph->n, sizeof *expected);
    for (size_t i = 0; i < MGTEST_COUNT(sources); i++)
        sources[i] = i * i % 23 * 5 % graph->n;
    for (size_t i = 0; i < MGTEST_COUNT(counts); i++) {
        assert_true(mg_reference_betweenness(expected, graph, sources, counts[i]));
        assert_centrality(A, sources, counts[i], flags, expected);
    }
    free(expected);
}

static void batches_of_every_size(void **state)
{
    (void)state;
    static const char *const generators[] = {"dkron:7", "kron:7", "road:8"};
    for (size_t i = 0; i < (mgtest_is_primary() ? MGTEST_COUNT(generators) : 1); i++) {
        mg_graph graph = mgtest_generate(generators[i], NULL);
        mgtest_seed(i + 2);
        trial_once(&(trial){betweenness.function, NULL, check_batches}, &graph);
        mg_graph_free(&graph);
    }
}

/* The count is ignored, as GraphBLAS ignores it beside GrB_ALL. */
static void check_all_sources(GrB_Matrix A, const mg_graph *graph, int flags)
{
    uint64_t *sources = mgtest_array(graph->n, sizeof *sources);
    double *expected = mgtest_array(graph->n, sizeof *expected);
    for (uint64_t v = 0; v < graph->n; v++)
        sources[v] = v;
    assert_true(mg_reference_betweenness(expected, graph, sources, graph->n));
    assert_centrality(A, GrB_ALL, graph->n % 2 ? 0 : graph->n + 5, flags, expected);
    free(sources);
    free(expected);
}

static void all_vertices_as_sources(void **state)
{
    (void)state;
    trial t = {betweenness.function, NULL, check_all_sources};
    trial_edges(&t, 1, "");
    trial_edges(&t, 7, "0-1 1-1 1-2 1-3 2-4 3-4 4-5");
    mg_graph graph = mgtest_generate("dkron:6", NULL);
    trial_everywhere(&t, &graph);
    mg_graph_free(&graph);
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    GrB_Vector centrality;
    GrB_Matrix A = mgtest_matrix(2, "0>1", NULL);
    assert_int_equal(MGrB_betweenness(&centrality, A, (uint64_t[]){0, 2}, 2, 0), GrB_INVALID_INDEX);
    assert_null(centrality);
    assert_int_equal(MGrB_betweenness(&centrality, A, NULL, 1, 0), GrB_NULL_POINTER);
    assert_int_equal(MGrB_betweenness(NULL, A, NULL, 0, 0), GrB_NULL_POINTER);
    GrB_Matrix_free(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TRIAL_CASES(&betweenness),
                                       MGTEST_CASE(known_answers),
                                       MGTEST_CASE(shapes),
                                       MGTEST_CASE(batches_of_every_size),
                                       MGTEST_CASE(all_vertices_as_sources),
                                       MGTEST_CASE(bad_input_is_refused)};
    return MGTEST_RUN(tests);
}
