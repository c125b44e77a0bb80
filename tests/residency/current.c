#include "current.h"

#include <stdlib.h>

mg_graph current_graph(GrB_Matrix A)
{
    GrB_Index n = 0, count = 0;
    MGTEST_OK(GrB_Matrix_nrows(&n, A));
    MGTEST_OK(GrB_Matrix_nvals(&count, A));
    GrB_Index *from = mgtest_array(count, sizeof *from), *to = mgtest_array(count, sizeof *to);
    MGTEST_OK(GrB_Matrix_extractTuples_BOOL(from, to, NULL, &count, A));
    mg_graph graph = mgtest_graph_of(n, from, to, count);
    free(from);
    free(to);
    return graph;
}

/* The matrix is read last, so that the plugin is the first to meet its pending work. */
uint64_t current_check(GrB_Matrix A)
{
    GrB_Vector level = NULL, parent = NULL;
    const uint64_t uploads = mgtest_counter("matrix_uploads");
    const mgtest_watch watch = mgtest_watch_calls("*");
    MGTEST_OK(MGrB_bfs(&level, &parent, A, 0, 0));
    mg_graph graph = current_graph(A);
    mgtest_assert_bfs(level, parent, &graph, 0);
    mgtest_check_pagerank(A, &graph, 0);
    mgtest_assert_on_device(&watch);
    GrB_Vector_free(&level);
    GrB_Vector_free(&parent);
    mg_graph_free(&graph);
    return mgtest_counter("matrix_uploads") - uploads;
}
