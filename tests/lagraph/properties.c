/* What a program does to a graph before an algorithm: the transpose, the symmetry test, the checks
 * and A + A'. The graph goes up once, and no matrix comes back. */
#include <stdlib.h>

#include "graphs.h"

static void search_and_rank(LAGraph_Graph G, const mg_graph *graph)
{
    enum { SOURCE = 3 };
    GrB_Vector level = NULL, parent = NULL, rank = NULL;
    int iterations = 0;
    const mgtest_watch ranking = mgtest_watch_calls("LAGr_PageRank");
    MGTEST_OK(LAGr_PageRank(&rank, &iterations, G, 0.85F, 1e-2F, 100, NULL));
    mgtest_assert_on_device(&ranking);
    mgtest_assert_ranks(rank, graph, iterations, false);

    const mgtest_watch searching = mgtest_watch_calls("LAGr_BreadthFirstSearch");
    MGTEST_OK(LAGr_BreadthFirstSearch(&level, &parent, G, SOURCE, NULL));
    mgtest_assert_on_device(&searching);
    mgtest_assert_bfs(level, parent, graph, SOURCE);
    GrB_Vector_free(&level);
    GrB_Vector_free(&parent);
    GrB_Vector_free(&rank);
}

static void assert_transposed(GrB_Matrix AT, const mg_graph *graph)
{
    GrB_Index count = graph->entries;
    GrB_Index *rows = mgtest_array(count, sizeof *rows),
              *columns = mgtest_array(count, sizeof *rows);
    MGTEST_OK(GrB_Matrix_extractTuples_BOOL(rows, columns, NULL, &count, AT));
    assert_int_equal(count, graph->entries);
    for (GrB_Index k = 0; k < count; k++)
        assert_true(mg_reference_has_edge(graph, columns[k], rows[k]));
    free(rows);
    free(columns);
}

static void cached_properties_stay_on_the_device(void **state)
{
    (void)state;
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        mg_graph graph = clustered_graph(symmetric);
        graph.symmetric = false; /* for LAGraph to find out */
        const matrix_traffic start = traffic_now();
        LAGraph_Graph G = graph_of(&graph, symmetric ? NULL : GrB_FP32, DEGREES);
        const mgtest_watch transposes = mgtest_watch_calls("GrB_transpose");
        const mgtest_watch overlaps = mgtest_watch_calls("GrB_Matrix_eWiseMult_BinaryOp");
        MGTEST_OK(LAGraph_Cached_AT(G, NULL));
        MGTEST_OK(LAGraph_Cached_IsSymmetricStructure(G, NULL));
        MGTEST_OK(LAGraph_CheckGraph(G, NULL));
        mgtest_assert_on_device(&transposes);
        mgtest_assert_on_device(&overlaps);
        assert_int_equal(G->is_symmetric_structure, symmetric);
        search_and_rank(G, &graph);
        ASSERT_MOVED(start, 1, 0);

        assert_transposed(G->AT, &graph);
        LAGraph_Delete(&G, NULL);
        ASSERT_MOVED(start, 1, 1);
        mg_graph_free(&graph);
    }
}

static void components_of_a_matrix_plus_its_transpose(void **state)
{
    (void)state;
    mg_graph graph = clustered_graph(false);
    uint64_t *expected = mgtest_array(graph.n, sizeof *expected);
    mg_reference_components(expected, &graph);
    assert_int_not_equal(expected[0], expected[graph.n - 1]);

    LAGraph_Graph G = NULL;
    GrB_Vector component = NULL;
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    const matrix_traffic start = traffic_now();
    const mgtest_watch sums = mgtest_watch_calls("GrB_Matrix_eWiseAdd_BinaryOp");
    const mgtest_watch labelling = mgtest_watch_calls("LAGr_ConnectedComponents");
    MGTEST_OK(GrB_Matrix_eWiseAdd_BinaryOp(A, NULL, NULL, GrB_LOR, A, A, GrB_DESC_T1));
    MGTEST_OK(LAGraph_New(&G, &A, LAGRAPH_UNDIRECTED, NULL));
    MGTEST_OK(LAGr_ConnectedComponents(&component, G, NULL));
    LAGraph_Delete(&G, NULL);
    mgtest_assert_on_device(&sums);
    mgtest_assert_on_device(&labelling);
    ASSERT_MOVED(start, 1, 0);

    int64_t *labels = mgtest_integers(component, -1);
    assert_memory_equal(labels, expected, graph.n * sizeof *labels);
    free(labels);
    free(expected);
    GrB_Vector_free(&component);
    mg_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(cached_properties_stay_on_the_device),
                                       MGTEST_CASE(components_of_a_matrix_plus_its_transpose)};
    return cmocka_run_group_tests(tests, start_lagraph, mgtest_teardown);
}
