/* Reductions to a vector, and the calls that keep or thin a pattern: scaling, apply and select. */
#include "traps.h"

#define GAPPED "1 -1 . . | . . . . | 2 5 . 3"

static void an_empty_row_reduces_to_no_entry(void)
{
    GrB_Vector w = vector_of(T_INT32, 3, "1:9");
    GrB_Matrix A = grid(T_INT32, GAPPED);
    DEVICE(GrB_Matrix_reduce_Monoid(w, NULL, NULL, GrB_PLUS_MONOID_INT32, A, NULL));
    EXPECT(w, "0:0 2:10");
}

static void a_reduction_takes_a_binary_operator(void)
{
    GrB_Vector w = vector_of(T_INT32, 3, "");
    GrB_Matrix A = grid(T_INT32, GAPPED);
    DEVICE(GrB_Matrix_reduce_BinaryOp(w, NULL, NULL, GrB_MIN_INT32, A, NULL));
    EXPECT(w, "0:-1 2:2");
}

static void a_transposed_reduction_is_of_the_columns(void)
{
    GrB_Matrix A = grid(T_INT32, GAPPED);
    GrB_Vector w = vector_of(T_INT32, 4, "0:10 2:10"), mask = vector_of(T_BOOL, 4, "1:1");
    DEVICE(
        GrB_Matrix_reduce_Monoid(w, mask, GrB_PLUS_INT32, GrB_MAX_MONOID_INT32, A, GrB_DESC_SCT0));
    EXPECT(w, "0:12 2:10 3:3");
}

static void a_missing_diagonal_entry_deletes_its_row_or_column(void)
{
    GrB_Matrix A = grid(T_FP64, "1 2 . | 3 4 5 | . 6 7"), D = grid(T_FP64, "2 . . | . . . | . . 0");
    GrB_Matrix C = new_empty(T_FP64, 3, 3);
    DEVICE(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, D, A, NULL));
    HOLDS(C, "2 4 . | . . . | . 0 0");
    DEVICE(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, D, NULL));
    HOLDS(C, "2 . . | 6 . 0 | . . 0");
}

/* Neither side is thin, so only its diagonal operand lets each product run on the device. */
static void scale_a_large_matrix(void)
{
    enum { N = 1100 };
    table band = table_new(T_INT32, N, N), diagonal = table_new(T_INT32, N, N);
    for (GrB_Index i = 0; i < N; i++) {
        table_append(&band, i, (i + 1) % N, i % 5);
        table_append(&band, i, (i * 7 + 2) % N, i % 5);
        if (i % 9)
            table_append(&diagonal, i, i, i % 4);
    }
    table_sort(&band);
    object *A = object_of(band, false), *D = object_of(diagonal, false);
    object *C = object_of(table_new(T_INT32, N, N), false);
    transfers start = transfers_now();
    run_modelled(
        (call){MXM, C, NULL, D, A, .op = {OP_MINUS, T_INT32}, .monoid = {OP_MIN, T_INT32}});
    run_modelled(
        (call){MXM, C, NULL, C, D, .op = {OP_MINUS, T_INT32}, .monoid = {OP_MIN, T_INT32}});
    assert_int_equal(count_of(C->handle), C->model.count);
    AT_MOST(start, matrix_downloads, 0);
    assert_as_modelled(C);
}

static void a_large_matrix_is_scaled_on_either_side(void **state)
{
    (void)state;
    MGTEST_EACH_TOPOLOGY (topology)
        run_stored(scale_a_large_matrix, (storage){0});
}

/* As argmin finds the places of each row's least value. */
static void a_false_comparison_is_still_an_entry(void)
{
    GrB_Matrix A = grid(T_INT32, "3 1 . | . 2 2"), least = grid(T_INT32, "1 . | . 2");
    GrB_Matrix C = new_empty(T_BOOL, 2, 3);
    DEVICE(GrB_mxm(C, NULL, NULL, GxB_ANY_EQ_INT32, least, A, NULL));
    assert_int_equal(count_of(C), 4);
    HOLDS(C, "0 1 . | . 1 1");
    DEVICE(GrB_Matrix_apply_BinaryOp2nd_INT32(C, NULL, NULL, GrB_GT_INT32, A, 2, NULL));
    HOLDS(C, "1 0 . | . 0 0");
    DEVICE(GrB_Matrix_select_BOOL(C, NULL, NULL, GrB_VALUENE_BOOL, C, false, NULL));
    HOLDS(C, "1 . . | . . .");
}

static void indices_are_those_after_the_transpose(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 3 | 4 5 6"), C = new_empty(T_INT32, 3, 2);
    DEVICE(GrB_Matrix_select_INT64(C, NULL, NULL, GrB_TRIL, A, -1, GrB_DESC_T0));
    HOLDS(C, ". . | 2 . | 3 6");
    DEVICE(GrB_Matrix_select_INT64(C, NULL, NULL, GrB_OFFDIAG, A, 0, GrB_DESC_T0));
    HOLDS(C, ". 4 | 2 . | 3 6");
    DEVICE(GrB_Matrix_apply_IndexOp_INT32(C, NULL, NULL, GrB_ROWINDEX_INT32, A, 10, GrB_DESC_T0));
    HOLDS(C, "10 10 | 11 11 | 12 12");
}

/* A result that keeps its input's pattern must not depend on that input afterwards. */
static void apply_and_select_outlast_their_input(void)
{
    GrB_Matrix A = grid(T_INT32, "7 7 | . 7"), C = new_empty(T_INT32, 2, 2),
               D = new_empty(T_INT32, 2, 2);
    DEVICE(GrB_Matrix_apply_IndexOp_INT32(C, NULL, NULL, GrB_COLINDEX_INT32, A, 0, NULL));
    DEVICE(GrB_Matrix_select_INT32(D, NULL, NULL, GrB_VALUEEQ_INT32, A, 7, NULL));
    OK(GrB_Matrix_removeElement(A, 0, 1));
    DEVICE(GrB_Matrix_apply(A, NULL, NULL, GrB_AINV_INT32, A, NULL));
    HOLDS(A, "-7 . | . -7");
    HOLDS(C, "0 1 | . 1");
    HOLDS(D, "7 7 | . 7");
}

int test_reductions_and_scaling(void)
{
    const struct CMUnitTest tests[] = {
        TRAP(an_empty_row_reduces_to_no_entry),
        TRAP(a_reduction_takes_a_binary_operator),
        TRAP(a_transposed_reduction_is_of_the_columns),
        TRAP(a_missing_diagonal_entry_deletes_its_row_or_column),
        MGTEST_CASE(a_large_matrix_is_scaled_on_either_side),
        TRAP(a_false_comparison_is_still_an_entry),
        TRAP(indices_are_those_after_the_transpose),
        TRAP(apply_and_select_outlast_their_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
