#include "trials.h"

#include <stdlib.h>

static int64_t *labels_of(GrB_Matrix A, int flags)
{
    GrB_Vector component;
    MGTEST_OK(MGrB_connected_components(&component, A, flags));
    mgtest_assert_type(component, GrB_UINT32);
    int64_t *labels = mgtest_integers(component, -1);
    GrB_Vector_free(&component);
    return labels;
}

static void check(GrB_Matrix A, const mg_graph *graph, int flags)
{
    uint64_t *expected = mgtest_array(graph->n, sizeof *expected);
    int64_t *labels = labels_of(A, flags);
    mg_reference_components(expected, graph);
    assert_memory_equal(labels, expected, graph->n * sizeof *expected);
    free(labels);
    free(expected);
}

static trial components = {"MGrB_connected_components", NULL, check};

static void small_shapes(void **state)
{
    (void)state;
    trial_edges(&components, 1, "");
    trial_edges(&components, 70, "3-3 69-68 5-69");
    trial_edges(&components, 6, "0>5 1>5 2>5 4>3");
    /* The only way out of the giant is an edge that sampling misses, and it is stored inside. */
    trial_edges(&components, 8, "1>2 1>3 2>3 3>4 4>5 5>6 6>1 6>2 6>7 0>7");
}

static void long_paths_and_hubs(void **state)
{
    (void)state;
    mg_graph graphs[] = {trial_path(3001, 1), trial_path(3001, 3000), trial_path(3001, 1234),
                         trial_wheel(2500)};
    for (size_t i = 0; i < MGTEST_COUNT(graphs); i++) {
        trial_everywhere(&components, &graphs[i]);
        mg_graph_free(&graphs[i]);
    }
}

/* LAGraph's sampling splits this graph: a clique on 0 to 5 and 2000, a band from 6 to 1999, and one
 * edge between them. */
static void a_clique_beside_a_band_is_one_component(void **state)
{
    (void)state;
    enum { LAST = 2000, CAPACITY = 8 * LAST * 10 };
    char *edges = mgtest_array(CAPACITY, 1);
    int length = snprintf(edges, CAPACITY, "%d-100", LAST);
    for (int i = 0; i < LAST; i++) {
        for (int j = i + 1; j <= i + 6 && j < (i < 6 ? 6 : LAST); j++)
            length += snprintf(edges + length, CAPACITY - length, " %d-%d", i, j);
        if (i < 6)
            length += snprintf(edges + length, CAPACITY - length, " %d-%d", i, LAST);
    }
    trial_edges(&components, LAST + 1, edges);
    GrB_Matrix A = mgtest_matrix(LAST + 1, edges, NULL);
    int64_t *labels = labels_of(A, MGrB_SYMMETRIC);
    for (int v = 0; v <= LAST; v++)
        assert_int_equal(labels[v], 0);
    GrB_Matrix_free(&A);
    free(labels);
    free(edges);
}

static void published_answers(void **state)
{
    (void)state;
    static const char *const names[] = {"example-directed", "example-undirected",
                                        "test-wcc-directed", "test-wcc-undirected"};
    mgtest_watch watch = mgtest_watch_calls(components.function);
    for (size_t i = 0; i < MGTEST_COUNT(names); i++) {
        mg_graph graph;
        double *expected = trial_published(&graph, names[i], "WCC");
        GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
        int64_t *labels = labels_of(A, 0);
        for (uint64_t u = 0; u < graph.n; u++)
            for (uint64_t v = 0; v < u; v++)
                assert_int_equal(labels[u] == labels[v], expected[u] == expected[v]);
        GrB_Matrix_free(&A);
        mg_graph_free(&graph);
        free(labels);
        free(expected);
    }
    mgtest_assert_on_device(&watch);
}

static void verification_finds_a_corrupted_label(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    GrB_Matrix A = mgtest_matrix(1000, "0-1", NULL);
    uint64_t mismatches = mgtest_counter("mismatches");
    mgtest_option("verify", "1");
    sim->settings->flip_download = 1;
    free(labels_of(A, 0));
    assert_int_equal(mgtest_counter("mismatches"), mismatches + 1);
    GrB_Matrix_free(&A);
}

static void odd_matrices(void **state)
{
    (void)state;
    GrB_Matrix A;
    GrB_Vector component;
    GrB_Index size = 1;
    MGTEST_OK(GrB_Matrix_new(&A, GrB_BOOL, 0, 0));
    MGTEST_OK(MGrB_connected_components(&component, A, 0));
    MGTEST_OK(GrB_Vector_size(&size, component));
    assert_int_equal(size, 0);
    GrB_Vector_free(&component);
    MGTEST_OK(GrB_Matrix_resize(A, 2, 3));
    assert_int_equal(MGrB_connected_components(&component, A, 0), GrB_DIMENSION_MISMATCH);
    assert_null(component);
    assert_int_equal(MGrB_connected_components(NULL, A, 0), GrB_NULL_POINTER);
    GrB_Matrix_free(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_CASES(&components),         MGTEST_CASE(small_shapes),
        MGTEST_CASE(long_paths_and_hubs), MGTEST_CASE(a_clique_beside_a_band_is_one_component),
        MGTEST_CASE(published_answers),   MGTEST_CASE(verification_finds_a_corrupted_label),
        MGTEST_CASE(odd_matrices)};
    return MGTEST_RUN(tests);
}
