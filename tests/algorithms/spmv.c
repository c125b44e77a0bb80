/* The product that the benchmark times, by each method, with and without weights. */
#include "shapes.h"

#include <stdlib.h>

/* Small whole numbers, so that every order of summation gives the same sum. */
static void check_products(mg_graph graph, bool by_column)
{
    float *x = mgtest_array(graph.n, sizeof *x), *y = mgtest_array(graph.n, sizeof *y);
    graph.int_weights = mgtest_array(graph.entries, sizeof *graph.int_weights);
    for (uint64_t e = 0; e < graph.entries; e++)
        graph.int_weights[e] = (int64_t)(e * 7 % 11) - 5;
    for (uint64_t v = 0; v < graph.n; v++)
        x[v] = (float)(v % 13 + 1);
    GrB_Matrix A = mgtest_matrix_of(&graph, GrB_FP32);
    mgtest_matrix_by_column(A, by_column);

    for (int weighted = 0; weighted < 2; weighted++)
        for (int method = MG_SPMV_CSR; method <= MG_SPMV_CUSPARSE; method++) {
            double times[2] = {-1, -1};
            MGTEST_OK(mg_tool_time_spmv(y, times, 2, A, x, weighted, (mg_spmv_method)method));
            assert_true(times[0] >= 0 && times[1] >= 0);
            for (uint64_t v = 0; v < graph.n; v++) {
                int64_t sum = 0;
                for (uint64_t e = graph.offsets[v]; e < graph.offsets[v + 1]; e++)
                    sum += (weighted ? graph.int_weights[e] : 1) * (int64_t)x[graph.columns[e]];
                assert_true(y[v] == (float)sum);
                y[v] = -1;
            }
        }
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
    free(x);
    free(y);
}

static void both_orientations(void **state)
{
    (void)state;
    check_products(mgtest_generate("dkron:9", NULL), false);
    check_products(mgtest_generate("dkron:9", NULL), true);
}

static void hubs_and_wide_gaps(void **state)
{
    (void)state;
    check_products(shape_star(9000), true);
    check_products(shape_far_apart(), false);
}

static void bad_arguments(void **state)
{
    (void)state;
    float x[3] = {0}, y[3];
    double time;
    GrB_Matrix A = mgtest_matrix(3, "0>1(2) 1>2(3)", GrB_INT32);
    assert_int_equal(mg_tool_time_spmv(y, &time, 1, A, x, true, MG_SPMV_CSR), GrB_INVALID_VALUE);
    assert_int_equal(mg_tool_time_spmv(y, &time, 0, A, x, false, MG_SPMV_CSR), GrB_INVALID_VALUE);
    GrB_Matrix_free(&A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(both_orientations),
                                       MGTEST_CASE(hubs_and_wide_gaps), MGTEST_CASE(bad_arguments)};
    return MGTEST_RUN(tests);
}
