/* Corners of GraphBLAS's semantics, each with literal values. */
#include "checks.h"

#define COPY(w, mask, accum, u, desc) GrB_Vector_assign(w, mask, accum, u, GrB_ALL, 8, desc)

static void a_float_saturates_as_an_integer(void)
{
    GrB_Vector u = vector_of(T_FP64, 8, "0:-1.9 1:300.7 2:nan 3:1e30 4:-inf");
    GrB_Vector w = vector_of(T_INT32, 8, "");
    GIVES(w, "0:-1 1:300 2:0 3:2147483647 4:-2147483648", COPY(w, NULL, NULL, u, NULL));
    w = vector_of(T_UINT64, 8, "");
    GIVES(w, "0:0 1:300 2:0 3:0xffffffffffffffff 4:0", COPY(w, NULL, NULL, u, NULL));
    w = vector_of(T_BOOL, 8, "");
    GIVES(w, "0:1 1:1 2:1 3:1 4:1", COPY(w, NULL, NULL, u, NULL));

    uint8_t low = 1, high = 1;
    u = vector_of(T_FP64, 8, "0:-1.9 1:300.7");
    ON_DEVICE(GrB_Vector_reduce_UINT8(&low, NULL, GrB_MIN_MONOID_FP64, u, NULL));
    ON_DEVICE(GrB_Vector_reduce_UINT8(&high, NULL, GrB_MAX_MONOID_FP64, u, NULL));
    assert_int_equal(low, 0);
    assert_int_equal(high, 255);
}

/* So short a vector has room on its list even when it is full. */
static void overwriting_a_tiny_full_vector_repeats_no_entry(void)
{
    GrB_Vector v = resident_of(T_INT32, 2, "0:1");
    int32_t sum = 0;
    OK(GrB_Vector_setElement_INT32(v, 2, 1));
    OK(GrB_Vector_wait(v, GrB_COMPLETE));
    OK(GrB_Vector_setElement_INT32(v, 5, 0));
    OK(GrB_Vector_removeElement(v, 1));
    ON_DEVICE(GrB_Vector_reduce_INT32(&sum, NULL, GrB_PLUS_MONOID_INT32, v, NULL));
    assert_int_equal(sum, 5);
}

static void integers_wrap(void)
{
    GrB_Vector u = vector_of(T_INT64, 8, "0:0x10000012c 1:-1"), w = vector_of(T_UINT32, 8, "");
    GIVES(w, "0:300 1:4294967295", COPY(w, NULL, NULL, u, NULL));
    uint8_t narrow = 0;
    ON_DEVICE(GrB_Vector_reduce_UINT8(&narrow, NULL, GrB_MIN_MONOID_UINT32, w, NULL));
    assert_int_equal(narrow, 44);
    w = vector_of(T_INT32, 8, "0:2147483647 1:5");
    GIVES(w, "0:-2147483648 1:6",
          GrB_Vector_apply_BinaryOp2nd_INT32(w, NULL, NULL, GrB_PLUS_INT32, w, 1, NULL));
}

static void integer_division_never_traps(void)
{
    GrB_Vector x = vector_of(T_INT32, 8, "0:5 1:-5 2:0 3:-2147483648 4:-7");
    GrB_Vector y = vector_of(T_INT32, 8, "0:0 1:0 2:0 3:-1 4:2");
    GIVES(x, "0:2147483647 1:-2147483648 2:0 3:-2147483648 4:-3",
          GrB_Vector_eWiseMult_BinaryOp(x, NULL, NULL, GrB_DIV_INT32, x, y, NULL));
}

static void min_and_max_pass_over_nan(void)
{
    GrB_Vector x = vector_of(T_FP64, 8, "0:nan 1:2 2:nan"), w = vector_of(T_FP64, 8, "");
    GrB_Vector y = vector_of(T_FP64, 8, "0:1 1:nan 2:nan");
    GIVES(w, "0:1 1:2 2:nan",
          GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, GrB_MIN_FP64, x, y, NULL));
    GIVES(w, "0:1 1:2 2:nan",
          GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, GrB_MAX_FP64, x, y, NULL));

    GrB_Matrix A = matrix_of(T_FP64, 8, "0>0 0>1 1>0 1>2");
    GIVES(w, "0:3 1:nan", GrB_mxv(w, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, A, x, NULL));
    GIVES(w, "0:3 1:nan", GrB_mxv(w, NULL, NULL, GrB_MAX_PLUS_SEMIRING_FP64, A, x, NULL));
    A = matrix_of(T_FP64, 8, "0>0 1>0 0>1 2>1");
    GIVES(w, "0:3 1:nan", GrB_vxm(w, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, x, A, NULL));
}

static void boolean_plus_is_or_and_minus_is_xor(void)
{
    GrB_Vector x = vector_of(T_BOOL, 8, "0:0 1:0 2:1 3:1"), w = vector_of(T_INT32, 8, "");
    GrB_Vector y = vector_of(T_BOOL, 8, "0:0 1:1 2:0 3:1");
    GIVES(w, "0:0 1:1 2:1 3:1",
          GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, GrB_PLUS_BOOL, x, y, NULL));
    GIVES(w, "0:0 1:1 2:1 3:0",
          GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, GrB_MINUS_BOOL, x, y, NULL));
}

static void zeros_remain_entries(void)
{
    GrB_Matrix A = matrix_of(T_INT32, 8, "0>0(0) 1>0(2) 1>1(-2) 2>5");
    GrB_Vector u = vector_of(T_INT32, 8, "0:1 1:1"), w = vector_of(T_INT32, 8, "");
    GIVES(w, "0:0 1:0", GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, u, NULL));
}

/* u is too dense for a list, so these are floating-point sums. A is iso in the second. */
static void a_product_that_underflows_remains_an_entry(void)
{
    const GrB_Semiring semirings[] = {GrB_PLUS_TIMES_SEMIRING_FP32, GrB_PLUS_TIMES_SEMIRING_FP64};
    const type_id types[] = {T_FP32, T_FP64};
    const double tiny[] = {1e-30, 1e-200};
    for (int k = 0; k < 2; k++) {
        GrB_Matrix A = matrix_of(types[k], 8, "0>0(3) 1>1(2)");
        GrB_Vector u = vector_of(types[k], 8, "1:0 2:0 3:0 4:0 5:0"), w = vector_of(T_BOOL, 8, "");
        OK(GrB_Vector_setElement_FP64(u, tiny[k], 0));
        OK(GrB_Matrix_setElement_FP64(A, -tiny[k], 0, 0));
        GIVES(w, "0:0 1:0", GrB_mxv(w, NULL, NULL, semirings[k], A, u, NULL));
        OK(GrB_Matrix_assign_FP64(A, A, NULL, -tiny[k], GrB_ALL, 8, GrB_ALL, 8, GrB_DESC_S));
        GIVES(w, "0:0 1:0", GrB_mxv(w, NULL, NULL, semirings[k], A, u, NULL));
    }
}

static void a_valued_mask_tests_bits(void)
{
    GrB_Vector mask = vector_of(T_FP64, 8, "0:0 1:-0 2:nan 3:1"), w = vector_of(T_INT32, 8, "");
    GrB_Vector u = vector_of(T_INT32, 8, "0:1 1:2 2:3 3:4 4:5");
    GIVES(w, "1:2 2:3 3:4", GrB_Vector_apply(w, mask, NULL, GrB_ABS_INT32, u, GrB_DESC_R));
    GIVES(w, "0:1 4:5", GrB_Vector_apply(w, mask, NULL, GrB_ABS_INT32, u, GrB_DESC_RC));
}

static void the_complement_of_no_mask_allows_nothing(void)
{
    GrB_Vector w = vector_of(T_INT32, 8, "0:1"), u = vector_of(T_INT32, 8, "1:2");
    GIVES(w, "0:1", GrB_Vector_apply(w, NULL, NULL, GrB_ABS_INT32, u, GrB_DESC_C));
    GIVES(w, "", GrB_Vector_apply(w, NULL, NULL, GrB_ABS_INT32, u, GrB_DESC_RC));
}

static void without_an_accumulator_entries_are_deleted(void)
{
    GrB_Vector w = vector_of(T_INT32, 8, "0:1 1:1 2:1"), u = vector_of(T_INT32, 8, "1:5 3:5");
    GrB_Vector mask = vector_of(T_BOOL, 8, "0:1 1:1");
    GIVES(w, "1:5 2:1", GrB_Vector_apply(w, mask, NULL, GrB_ABS_INT32, u, NULL));
}

static void a_lone_entry_bypasses_the_accumulator(void)
{
    GrB_Vector w = vector_of(T_FP64, 8, "0:1.5 1:7.5"), u = vector_of(T_FP64, 8, "1:2.5 2:3.5");
    GIVES(w, "0:1.5 1:5 2:3.5",
          GrB_Vector_apply(w, NULL, GrB_MINUS_INT32, GrB_IDENTITY_FP64, u, NULL));
}

static void ewise_add_casts_a_lone_entry(void)
{
    GrB_Vector x = vector_of(T_FP64, 8, "0:1.5 1:7.5"), y = vector_of(T_FP64, 8, "1:2.5 2:3.5");
    GrB_Vector w = vector_of(T_FP64, 8, "");
    GIVES(w, "0:1 1:5 2:3",
          GrB_Vector_eWiseAdd_BinaryOp(w, NULL, NULL, GrB_MINUS_INT32, x, y, NULL));
    GrB_Scalar zero = scalar_of(T_FP64, "0");
    GIVES(w, "0:1 1:5 2:-3",
          GxB_Vector_eWiseUnion(w, NULL, NULL, GrB_MINUS_INT32, x, zero, y, zero, NULL));
}

static void assign_deletes(void)
{
    const GrB_Index list[] = {1, 2};
    GrB_Vector w = vector_of(T_INT32, 8, "0:1 1:1 2:1 3:1"), mask = vector_of(T_BOOL, 8, "0:1 1:1");
    GIVES(w, "0:1 1:9", GrB_Vector_assign_INT32(w, mask, NULL, 9, list, 2, GrB_DESC_R));
    GrB_Scalar nothing = scalar_of(T_INT32, "");
    GIVES(w, "0:1", GrB_Vector_assign_Scalar(w, NULL, NULL, nothing, list, 2, NULL));
}

/* GrB_ALL ought to ignore the count, but here the library does not. */
static void assigning_to_all_with_a_count_of_one_writes_one_entry(void)
{
    GrB_Vector w = vector_of(T_INT32, 8, "");
    OK(GrB_Vector_assign_INT32(w, NULL, NULL, 9, GrB_ALL, 1, NULL));
    EXPECT(w, "0:9");
}

static void reducing_nothing(void)
{
    GrB_Vector empty = vector_of(T_INT32, 8, "");
    GrB_Scalar s = scalar_of(T_INT32, "4");
    int32_t value = 4;
    ON_DEVICE(GrB_Vector_reduce_INT32(&value, NULL, GrB_MIN_MONOID_INT32, empty, NULL));
    assert_int_equal(value, INT32_MAX);
    GIVES(s, "", GrB_Vector_reduce_Monoid_Scalar(s, NULL, GrB_MIN_MONOID_INT32, empty, NULL));
}

static void positional_multipliers(void)
{
    const GrB_Semiring semirings[] = {GxB_MIN_FIRSTI_INT64, GxB_MIN_FIRSTJ_INT64,
                                      GxB_MIN_SECONDI_INT64, GxB_MIN_SECONDJ_INT64};
    const char *in_mxv[] = {"2:2", "2:3", "2:3", "2:0"}, *in_vxm[] = {"3:0", "3:2", "3:2", "3:3"};
    GrB_Matrix A = matrix_of(T_FP32, 8, "2>3");
    GrB_Vector u = vector_of(T_BOOL, 8, "2:1 3:1"), w = vector_of(T_INT64, 8, "");
    for (int k = 0; k < 4; k++) {
        GIVES(w, in_mxv[k], GrB_mxv(w, NULL, NULL, semirings[k], A, u, NULL));
        GIVES(w, in_vxm[k], GrB_vxm(w, NULL, NULL, semirings[k], u, A, NULL));
    }
    if (!device_in_use())
        return; /* the CPU can get this one wrong */
    mgtest_matrix_sparsity(A, GxB_HYPERSPARSE);
    GIVES(w, "2:2", GrB_mxv(w, NULL, NULL, GxB_MIN_FIRSTI_INT64, A, u, NULL));
}

static void a_scalar_assign_gives_an_iso_vector(void)
{
    GrB_Vector w = vector_of(T_FP64, 3, "1:5");
    GIVES(w, "0:2 1:2 2:2", GrB_Vector_assign_FP64(w, NULL, NULL, 2, GrB_ALL, 3, NULL));
    bool iso = false;
    OK(GxB_Vector_iso(&iso, w));
    assert_true(iso);
    GrB_Vector v = vector_of(T_FP64, 3, "0:1 2:5");
    GIVES(v, "0:4 2:4", GrB_Vector_assign_FP64(v, v, NULL, 4, GrB_ALL, 3, GrB_DESC_S));
    OK(GxB_Vector_iso(&iso, v));
    assert_true(iso);
    GrB_Matrix A = matrix_of(T_FP64, 3, "0>1(4) 0>2(4)");
    GIVES(w, "0:16", GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, w, NULL));
}

static void a_huge_iso_vector_stays_small(void)
{
    GrB_Vector w = vector_of(T_FP64, UINT64_C(1) << 60, "");
    traffic start = traffic_now();
    OK(GrB_Vector_assign_FP64(w, NULL, NULL, 2, GrB_ALL, UINT64_C(1) << 60, NULL));
    OK(GrB_Vector_apply(w, NULL, NULL, GrB_AINV_FP64, w, NULL));
    double value = 0;
    size_t bytes;
    OK(GrB_Vector_extractElement_FP64(&value, w, UINT64_C(1) << 59));
    OK(GxB_Vector_memoryUsage(&bytes, w));
    assert_true(value == -2 && bytes < 1000);
    assert_int_equal(traffic_since(&start).on_device, 0);
}

static void pending_work_counts(void)
{
    GrB_Matrix A = matrix_of(T_INT32, 100, "0>1(2) 0>2(3)");
    GrB_Vector u = vector_of(T_INT32, 100, "1:1 2:1 3:1"), w = vector_of(T_INT32, 100, "");
    mgtest_matrix_sparsity(A, GxB_SPARSE);
    mgtest_vector_sparsity(u, GxB_SPARSE);
    OK(GrB_Matrix_removeElement(A, 0, 1));
    OK(GrB_Matrix_setElement_INT32(A, 5, 4, 9));
    OK(GrB_Matrix_setElement_INT32(A, 7, 4, 3));
    OK(GrB_Vector_removeElement(u, 3));
    OK(GrB_Vector_setElement_INT32(u, 10, 9));
    GIVES(w, "0:3 4:50", GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, u, NULL));
}

static void orientation_keeps_the_order_of_operands(void)
{
    GrB_Matrix A = matrix_of(T_INT32, 8, "0>1(10)");
    GrB_Vector u = vector_of(T_INT32, 8, "0:1 1:2"), w = vector_of(T_INT32, 8, "");
    for (int by_column = 0; by_column < 2; by_column++) {
        mgtest_matrix_by_column(A, by_column);
        GIVES(w, "0:8", GrB_mxv(w, NULL, NULL, GxB_PLUS_MINUS_INT32, A, u, NULL));
        GIVES(w, "1:9", GrB_mxv(w, NULL, NULL, GxB_PLUS_MINUS_INT32, A, u, GrB_DESC_T0));
        GIVES(w, "1:-9", GrB_vxm(w, NULL, NULL, GxB_PLUS_MINUS_INT32, u, A, NULL));
        GIVES(w, "0:-8", GrB_vxm(w, NULL, NULL, GxB_PLUS_MINUS_INT32, u, A, GrB_DESC_T1));
    }
}

static void the_output_is_the_mask_and_the_input(void)
{
    GrB_Matrix A = matrix_of(T_BOOL, 3, "0>1 1>2");
    GrB_Vector q = vector_of(T_BOOL, 3, "0:1 1:1");
    GIVES(q, "2:1", GrB_vxm(q, q, NULL, GrB_LOR_LAND_SEMIRING_BOOL, q, A, GrB_DESC_RC));
}

static void errors_come_at_once_and_spare_the_output(void)
{
    GrB_Vector w = vector_of(T_INT32, 8, "0:1"), shorter = vector_of(T_INT32, 7, "0:1");
    OK(GrB_Vector_apply(w, NULL, NULL, GrB_AINV_INT32, w, NULL));
    assert_int_equal(GrB_Vector_apply(w, NULL, NULL, GrB_ABS_INT32, shorter, NULL),
                     GrB_DIMENSION_MISMATCH);
    const char *text;
    OK(GrB_Vector_error(&text, w));
    assert_true(*text);
    assert_int_equal(GrB_Vector_assign_INT32(w, NULL, NULL, 5, (GrB_Index[]){1, 8}, 2, NULL),
                     GrB_INDEX_OUT_OF_BOUNDS);
    GIVES(w, "0:-2", COPY(w, NULL, GrB_PLUS_INT32, w, NULL));
    OK(GrB_Vector_error(&text, w));
    assert_string_equal(text, "");
}

static void a_long_sum_is_within_rounding(void)
{
    enum { N = 20000 };
    GrB_Vector u = vector_of(T_FP32, N, "");
    double exact = 0;
    for (int i = 0; i < N; i++) {
        float term = 1.0f / (float)(i + 1);
        OK(GrB_Vector_setElement_FP32(u, term, i));
        exact += term;
    }
    float sum = 0;
    traffic start = traffic_now();
    OK(GrB_Vector_reduce_FP32(&sum, NULL, GrB_PLUS_MONOID_FP32, u, NULL));
    assert_int_equal(traffic_since(&start).on_device, device_in_use());
    assert_true(fabs(sum - exact) < 1e-5 * exact);
}

static void empty_operands_under_a_mask(void)
{
    GrB_Matrix A = matrix_of(T_FP32, 8, "");
    GrB_Vector u = vector_of(T_FP32, 8, ""), w = vector_of(T_FP32, 8, "");
    GrB_Vector mask = vector_of(T_BOOL, 8, "0:1 1:1 2:1 3:1 5:1 7:1");
    GIVES(w, "", GrB_mxv(w, mask, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, A, u, NULL));
    GIVES(w, "", GrB_vxm(w, mask, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, u, A, NULL));
}

static void zero_dimensions(void)
{
    GrB_Matrix A;
    GrB_Vector w = vector_of(T_FP32, 0, "");
    OK(GrB_Matrix_new(&A, GrB_FP32, 0, 0));
    OK(GrB_Matrix_assign_FP32(A, NULL, NULL, 1, GrB_ALL, 0, GrB_ALL, 0, NULL));
    OK(GrB_Vector_assign_FP32(w, NULL, NULL, 1, GrB_ALL, 0, NULL));
    OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, A, w, NULL));
    EXPECT(w, "");
    GrB_Matrix_free(&A);
}

static void stored_zeros_are_edges(void)
{
    GrB_Matrix A = matrix_of(T_BOOL, 3, "0>1(1) 0>2(0) 1>2(1)");
    GrB_Vector q = vector_of(T_BOOL, 3, "0:1");
    GIVES(q, "1:1 2:0", GrB_vxm(q, NULL, NULL, GrB_LOR_LAND_SEMIRING_BOOL, q, A, NULL));
}

static void relax_to(GrB_Matrix A, GrB_Index size, const char *distances)
{
    GrB_Vector d = vector_of(T_INT64, size, "0:0");
    for (GrB_Index round = 0; round < size; round++)
        OK(GrB_vxm(d, NULL, GrB_MIN_INT64, GrB_MIN_PLUS_SEMIRING_INT64, d, A, NULL));
    GIVES(d, distances, GrB_vxm(d, NULL, GrB_MIN_INT64, GrB_MIN_PLUS_SEMIRING_INT64, d, A, NULL));
}

static void sinks_zero_weights_and_self_loops(void)
{
    relax_to(matrix_of(T_INT64, 3, "0>1(2) 0>2(5)"), 3, "0:0 1:2 2:5");
    relax_to(matrix_of(T_INT64, 3, "0>1(4) 1>1(0) 1>2(0) 2>1(0)"), 3, "0:0 1:4 2:4");
}

static void a_huge_and_nearly_empty_graph(void)
{
    const GrB_Index n = UINT64_C(1) << 40, middle = UINT64_C(1) << 33;
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_BOOL, n, n));
    OK(GrB_Matrix_setElement_BOOL(A, true, 0, middle));
    OK(GrB_Matrix_setElement_BOOL(A, true, middle, 5));
    GrB_Vector q = vector_of(T_BOOL, n, "0:1"), level = vector_of(T_INT32, n, "");
    mgtest_watch products = mgtest_watch_calls("GrB_vxm");
    for (int depth = 0; depth < 3; depth++) {
        OK(GrB_Vector_assign_INT32(level, q, NULL, depth, GrB_ALL, n, GrB_DESC_S));
        OK(GrB_vxm(q, level, NULL, GxB_ANY_PAIR_BOOL, q, A, GrB_DESC_RSC));
    }
    EXPECT(level, "0:0 8589934592:1 5:2");
    if (device_in_use())
        mgtest_assert_on_cpu(&products, MG_UNSUPPORTED_SIZE);
    GrB_Matrix_free(&A);
}

static void an_inner_product_through_punned_handles(void)
{
    GrB_Vector x = vector_of(T_FP64, 8, "0:2 1:3 5:1"), y = vector_of(T_FP64, 8, "1:4 5:5 6:9");
    GrB_Scalar s = scalar_of(T_FP64, "");
    GIVES(s, "0:17",
          GrB_vxm((GrB_Vector)s, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, x, (GrB_Matrix)y, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(a_float_saturates_as_an_integer),
        EVERYWHERE(overwriting_a_tiny_full_vector_repeats_no_entry),
        EVERYWHERE(integers_wrap),
        EVERYWHERE(integer_division_never_traps),
        EVERYWHERE(min_and_max_pass_over_nan),
        EVERYWHERE(boolean_plus_is_or_and_minus_is_xor),
        EVERYWHERE(zeros_remain_entries),
        EVERYWHERE(a_product_that_underflows_remains_an_entry),
        EVERYWHERE(a_valued_mask_tests_bits),
        EVERYWHERE(the_complement_of_no_mask_allows_nothing),
        EVERYWHERE(without_an_accumulator_entries_are_deleted),
        EVERYWHERE(a_lone_entry_bypasses_the_accumulator),
        EVERYWHERE(ewise_add_casts_a_lone_entry),
        EVERYWHERE(assign_deletes),
        EVERYWHERE(assigning_to_all_with_a_count_of_one_writes_one_entry),
        EVERYWHERE(reducing_nothing),
        EVERYWHERE(positional_multipliers),
        EVERYWHERE(a_scalar_assign_gives_an_iso_vector),
        EVERYWHERE(a_huge_iso_vector_stays_small),
        EVERYWHERE(pending_work_counts),
        EVERYWHERE(orientation_keeps_the_order_of_operands),
        EVERYWHERE(the_output_is_the_mask_and_the_input),
        EVERYWHERE(errors_come_at_once_and_spare_the_output),
        EVERYWHERE(a_long_sum_is_within_rounding),
        EVERYWHERE(empty_operands_under_a_mask),
        EVERYWHERE(zero_dimensions),
        EVERYWHERE(stored_zeros_are_edges),
        EVERYWHERE(sinks_zero_weights_and_self_loops),
        EVERYWHERE(a_huge_and_nearly_empty_graph),
        EVERYWHERE(an_inner_product_through_punned_handles),
    };
    return MGTEST_RUN(tests);
}
