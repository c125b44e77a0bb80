/* Calls on matrices of one column, in which Julia and Octave keep their vectors. */
#include "checks.h"

#define WHOLE(n) GrB_ALL, n, GrB_ALL, 1

static GrB_Matrix new_column(GrB_Type type, GrB_Index n)
{
    GrB_Matrix column;
    OK(GrB_Matrix_new(&column, type, n, 1));
    return column;
}

/* A real GrB_Matrix, with the entries of vector_of. */
static GrB_Matrix column_of(type_id type, GrB_Index n, const char *text)
{
    GrB_Matrix column = new_column(type_handle(type), n);
    OK(GrB_Col_assign(column, NULL, NULL, vector_of(type, n, text), GrB_ALL, n, 0, NULL));
    OK(GrB_Matrix_wait(column, GrB_MATERIALIZE));
    return column;
}

static void expect_column(GrB_Matrix column, type_id type, const char *text)
{
    GrB_Index n;
    OK(GrB_Matrix_nrows(&n, column));
    GrB_Vector v = vector_of(type, n, "");
    OK(GrB_Col_extract(v, NULL, NULL, column, GrB_ALL, n, 0, NULL));
    EXPECT(v, text);
}

static void pagerank_takes_one_launch_an_iteration(void **state)
{
    (void)state;
    enum { WARM = 2, ITERATIONS = 8 };
    mg_graph graph = mgtest_generate("dkron:8", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    const GrB_Index n = graph.n;
    mgtest_option("topology", "fused");
    GrB_Matrix rank = new_column(GrB_FP32, n), degree = new_column(GrB_FP32, n);
    OK(GrB_Matrix_assign_FP32(rank, NULL, NULL, 1 / (float)n, WHOLE(n), NULL));
    OK(GrB_mxm(degree, NULL, NULL, GxB_PLUS_PAIR_FP32, A, rank, NULL));
    OK(GrB_Matrix_apply_BinaryOp2nd_FP32(degree, NULL, NULL, GrB_DIV_FP32, degree, 0.85F, NULL));
    traffic start = {0};
    float change = 0;
    for (int k = 0; k < ITERATIONS; k++) {
        if (k == WARM)
            start = traffic_now();
        GrB_Matrix share = new_column(GrB_FP32, n), next = new_column(GrB_FP32, n);
        OK(GrB_Matrix_eWiseMult_BinaryOp(share, NULL, NULL, GrB_DIV_FP32, rank, degree, NULL));
        OK(GrB_Matrix_assign_FP32(next, NULL, NULL, 0.15F / (float)n, WHOLE(n), NULL));
        OK(GrB_mxm(next, NULL, GrB_PLUS_FP32, GxB_PLUS_SECOND_FP32, A, share, GrB_DESC_T0));
        OK(GrB_Matrix_eWiseAdd_BinaryOp(rank, NULL, NULL, GrB_MINUS_FP32, rank, next, NULL));
        OK(GrB_Matrix_apply(rank, NULL, NULL, GrB_ABS_FP32, rank, NULL));
        OK(GrB_Matrix_reduce_FP32(&change, NULL, GrB_PLUS_MONOID_FP32, rank, NULL));
        OK(GrB_Matrix_free(&share));
        OK(GrB_Matrix_free(&rank));
        rank = next;
    }
    assert_stayed(&start);
    assert_int_equal(traffic_since(&start).launches, ITERATIONS - WARM);
    assert_int_equal(traffic_since(&start).matrix_uploads, 0);
    assert_in_range(traffic_since(&start).bytes_to_host, 0, n * sizeof(float) - 1);
    assert_true(change > 0 && change < 0.1F);
    mgtest_assert_ranks((GrB_Vector)rank, &graph, ITERATIONS, true);
    GrB_Matrix_free(&rank);
    GrB_Matrix_free(&degree);
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

static void auto_moves_a_loop_on_columns(void **state)
{
    (void)state;
    enum { N = 1 << 17, DEGREE = 4, PATIENCE = 4000 };
    if (!mgtest_is_primary())
        skip();
    mgtest_threads(1);
    mgtest_option("mode", "auto");
    GrB_Matrix A, x = new_column(GrB_FP64, N);
    OK(GrB_Matrix_new(&A, GrB_FP64, N, N));
    for (GrB_Index k = 0; k < (GrB_Index)N * DEGREE; k++)
        OK(GrB_Matrix_setElement_FP64(A, 1, k / DEGREE, (k / DEGREE + k % DEGREE) % N));
    OK(GrB_Matrix_assign_FP64(x, NULL, NULL, 1, WHOLE(N), NULL));
    OK(GrB_Matrix_setElement_FP64(x, 2, 0, 0));
    bool settled = false;
    for (int k = 0; k < PATIENCE && !settled; k++) {
        const traffic start = traffic_now();
        double sum = 0;
        OK(GrB_mxm(x, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, x, NULL));
        OK(GrB_Matrix_apply_BinaryOp2nd_FP64(x, NULL, NULL, GrB_DIV_FP64, x, DEGREE, NULL));
        OK(GrB_Matrix_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, x, NULL));
        assert_true(fabs(sum - (N + 1)) < 1e-9 * N);
        const traffic since = traffic_since(&start);
        settled = since.on_device == 3 && since.vector_crossings == 0;
    }
    assert_true(settled);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&x);
}

static void small_calls_leave_a_column_on_the_device(void)
{
    GrB_Matrix A = matrix_of(T_INT32, 4, "0>1(2) 1>2(3) 3>1(5)"), copy = NULL;
    GrB_Matrix x = column_of(T_INT32, 4, "1:10 2:1"), y = new_column(GrB_INT32, 4);
    GrB_Index count = 0;
    int32_t value = 0;
    OK(GrB_mxm(y, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, x, NULL));
    traffic start = traffic_now();
    OK(GrB_Matrix_setElement_INT32(y, 7, 2, 0));
    OK(GrB_Matrix_removeElement(y, 0, 0));
    OK(GrB_Matrix_extractElement_INT32(&value, y, 3, 0));
    assert_int_equal(value, 50);
    assert_int_equal(GxB_Matrix_isStoredElement(y, 0, 0), GrB_NO_VALUE);
    OK(GrB_Matrix_dup(&copy, y));
    OK(GrB_Matrix_select_INT32(y, NULL, NULL, GrB_VALUEGT_INT32, y, 3, NULL));
    OK(GxB_Matrix_subassign_INT32(y, x, NULL, 4, WHOLE(4), GrB_DESC_S));
    OK(GrB_Matrix_nvals(&count, y));
    assert_int_equal(count, 3);
    assert_stayed(&start);
    assert_int_equal(GrB_Matrix_extractElement_INT32(&value, copy, 3, 1), GrB_INVALID_INDEX);
    assert_int_equal(GrB_Matrix_setElement_INT32(y, 7, 2, 1), GrB_INVALID_INDEX);
    expect_column(y, T_INT32, "1:4 2:4 3:50");
    expect_column(copy, T_INT32, "1:3 2:7 3:50");
    /* The copy of a matrix is a matrix. */
    OK(GrB_Matrix_resize(copy, 4, 3));
    OK(GrB_Matrix_setElement_INT32(copy, 1, 0, 2));
    OK(GrB_Matrix_nvals(&count, copy));
    assert_int_equal(count, 4);
    GrB_Matrix_free(&x);
    GrB_Matrix_free(&y);
    GrB_Matrix_free(&copy);
}

/* Whatever is not a vector's: columns of the indices, transposes, rows and other storage. */
static void a_column_is_still_a_matrix(void)
{
    GrB_Matrix x = column_of(T_INT64, 3, "0:1 2:3"), y = new_column(GrB_INT64, 3), row;
    GrB_Matrix one = column_of(T_INT64, 1, "0:5");
    OK(GrB_Matrix_new(&row, GrB_INT64, 1, 3));
    OK(GrB_Matrix_apply(x, NULL, NULL, GrB_AINV_INT64, x, NULL));
    OK(GrB_Matrix_apply_IndexOp_INT64(y, NULL, NULL, GrB_ROWINDEX_INT64, x, 4, NULL));
    expect_column(y, T_INT64, "0:4 2:6");
    OK(GrB_Matrix_apply_IndexOp_INT64(y, NULL, NULL, GrB_COLINDEX_INT64, x, 4, NULL));
    expect_column(y, T_INT64, "0:4 2:4");
    OK(GrB_Matrix_select_INT64(y, NULL, NULL, GrB_OFFDIAG, x, 0, NULL));
    expect_column(y, T_INT64, "2:-3");
    OK(GrB_mxm(y, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, x, one, NULL));
    expect_column(y, T_INT64, "0:-5 2:-15");
    OK(GrB_mxm(one, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, x, y, GrB_DESC_T0));
    expect_column(one, T_INT64, "0:50");
    OK(GrB_transpose(row, NULL, NULL, x, NULL));
    OK(GrB_mxm(one, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, row, x, NULL));
    expect_column(one, T_INT64, "0:10");
    OK(GrB_Matrix_eWiseAdd_BinaryOp(y, NULL, NULL, GrB_PLUS_INT64, x, row, GrB_DESC_T1));
    expect_column(y, T_INT64, "0:-2 2:-6");
    OK(GrB_Matrix_apply(y, NULL, NULL, GrB_ABS_INT64, row, GrB_DESC_T0));
    expect_column(y, T_INT64, "0:1 2:3");

    assert_int_equal(GrB_Matrix_apply(y, NULL, NULL, GrB_ABS_INT64, row, NULL),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(GrB_Matrix_apply(y, NULL, NULL, GrB_ABS_INT64, x, GrB_DESC_T0),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(GrB_Matrix_apply(y, NULL, NULL, GrB_ABS_INT64, one, NULL),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(GrB_transpose(y, NULL, NULL, x, NULL), GrB_DIMENSION_MISMATCH);

    OK(GrB_Matrix_apply(y, NULL, NULL, GrB_AINV_INT64, y, NULL));
    mgtest_matrix_by_column(y, false);
    OK(GrB_Matrix_eWiseAdd_BinaryOp(y, NULL, NULL, GrB_PLUS_INT64, y, x, NULL));
    OK(GrB_Matrix_eWiseAdd_BinaryOp(x, NULL, NULL, GrB_PLUS_INT64, y, x, NULL));
    expect_column(x, T_INT64, "0:-3 2:-9");
    GrB_Matrix_free(&x);
    GrB_Matrix_free(&y);
    GrB_Matrix_free(&row);
    GrB_Matrix_free(&one);
}

/* A vector is never hypersparse, but a matrix of one column may be told to be. */
static void a_column_keeps_its_settings(void)
{
    const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP};
    for (size_t i = 0; i < 2 * MGTEST_COUNT(formats); i++) {
        GrB_Matrix x = column_of(T_FP64, 60, "0:1 7:3");
        if (i % 2)
            mgtest_matrix_sparsity(x, formats[i / 2]);
        OK(GrB_Matrix_apply(x, NULL, NULL, GrB_AINV_FP64, x, NULL));
        mgtest_matrix_sparsity(x, formats[i / 2]);
        OK(GrB_Matrix_apply_BinaryOp2nd_FP64(x, NULL, NULL, GrB_TIMES_FP64, x, 2, NULL));
        expect_column(x, T_FP64, "0:-2 7:-6");
        OK(GrB_Matrix_apply(x, NULL, NULL, GrB_AINV_FP64, x, NULL));
        expect_column(x, T_FP64, "0:2 7:6");
        if (formats[i / 2] != GxB_HYPERSPARSE) /* which GraphBLAS may not grant one column */
            assert_int_equal(mgtest_matrix_format(x), formats[i / 2]);
        GrB_Matrix_free(&x);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(pagerank_takes_one_launch_an_iteration),
                                       MGTEST_CASE(auto_moves_a_loop_on_columns),
                                       EVERYWHERE(small_calls_leave_a_column_on_the_device),
                                       EVERYWHERE(a_column_is_still_a_matrix),
                                       EVERYWHERE(a_column_keeps_its_settings)};
    return MGTEST_RUN(tests);
}
