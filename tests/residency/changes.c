/* A matrix that changes between two calls gives the new answer; one that is only read stays put. */
#include "current.h"

#include <stdlib.h>
#include <string.h>

enum { N = 6 };
static const char BEFORE[] = "0>1 1>2 2>3 3>4 4>5", OTHER[] = "0>5 5>4 4>3 3>2 2>1";

/* Each changes the pattern of A. B is another matrix, with as many entries. */
#define CHANGES(X)                                                                                 \
    X(set_element, GrB_Matrix_setElement_INT32(A, 1, 0, 4))                                        \
    X(set_element_from_scalar, GrB_Matrix_setElement_Scalar(A, one, 0, 4))                         \
    X(remove_element, GrB_Matrix_removeElement(A, 2, 3))                                           \
    X(move_element, GrB_Matrix_removeElement(A, 2, 3) || GrB_Matrix_setElement_INT32(A, 1, 0, 3))  \
    X(clear, GrB_Matrix_clear(A))                                                                  \
    X(clear_and_build,                                                                             \
      GrB_Matrix_clear(A) || GrB_Matrix_build_INT32(A, some, more, ones, 2, NULL))                 \
    X(shrink, GrB_Matrix_resize(A, 4, 4))                                                          \
    X(grow, GrB_Matrix_resize(A, 9, 9))                                                            \
    X(assign, GrB_Matrix_assign(A, NULL, NULL, B, GrB_ALL, N, GrB_ALL, N, NULL))                   \
    X(assign_scalar, GrB_Matrix_assign_INT32(A, NULL, NULL, 1, some, 2, more, 2, NULL))            \
    X(assign_masked, GrB_Matrix_assign_INT32(A, B, NULL, 1, GrB_ALL, N, GrB_ALL, N, NULL))         \
    X(subassign, GxB_Matrix_subassign_INT32(A, NULL, NULL, 1, some, 2, more, 2, NULL))             \
    X(assign_row, GrB_Row_assign(A, NULL, NULL, v, 0, GrB_ALL, N, NULL))                           \
    X(assign_column, GrB_Col_assign(A, NULL, NULL, v, GrB_ALL, N, 5, NULL))                        \
    X(extract, GrB_Matrix_extract(A, NULL, NULL, B, GrB_ALL, N, GrB_ALL, N, NULL))                 \
    X(transpose, GrB_transpose(A, NULL, NULL, A, NULL))                                            \
    X(square, GrB_mxm(A, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, NULL))                   \
    X(add, GrB_Matrix_eWiseAdd_BinaryOp(A, NULL, NULL, GrB_PLUS_INT32, A, B, NULL))                \
    X(multiply, GrB_Matrix_eWiseMult_BinaryOp(A, NULL, NULL, GrB_PLUS_INT32, A, B, NULL))          \
    X(unite, GxB_Matrix_eWiseUnion(A, NULL, NULL, GrB_PLUS_INT32, A, one, B, one, NULL))           \
    X(apply, GrB_Matrix_apply(A, NULL, NULL, GrB_ABS_INT32, B, NULL))                              \
    X(select_rows, GrB_Matrix_select_INT64(A, NULL, NULL, GrB_ROWLE, A, 2, NULL))                  \
    X(kronecker, GrB_Matrix_kronecker_BinaryOp(A, NULL, NULL, GrB_TIMES_INT32, B, unit, NULL))     \
    X(diagonal, GxB_Matrix_diag(A, v, 0, NULL))                                                    \
    X(concatenate, copy_as_one_tile(A))                                                            \
    X(sort, GxB_Matrix_sort(A, NULL, GrB_LT_INT32, B, NULL))                                       \
    X(repack, edit_unpacked(A))

static const GrB_Index some[] = {0, 3}, more[] = {3, 5};
static const int32_t ones[] = {1, 1};
static GrB_Matrix B, unit;
static GrB_Vector v;
static GrB_Scalar one;

/* The same arrays go back, at the same addresses and of the same lengths. */
static GrB_Info edit_unpacked(GrB_Matrix A)
{
    GrB_Index *offsets = NULL, *columns = NULL, bytes[3];
    void *values = NULL;
    bool iso;
    MGTEST_OK(GxB_Matrix_unpack_CSR(A, &offsets, &columns, &values, &bytes[0], &bytes[1], &bytes[2],
                                    &iso, NULL, NULL));
    columns[0] = 3;
    return GxB_Matrix_pack_CSR(A, &offsets, &columns, &values, bytes[0], bytes[1], bytes[2], iso,
                               false, NULL);
}

/* GraphBLAS corrupts a bitmap that has entries when it concatenates into it. */
static GrB_Info copy_as_one_tile(GrB_Matrix A)
{
    if (mgtest_matrix_format(A) == GxB_BITMAP)
        MGTEST_OK(GrB_Matrix_clear(A));
    return GxB_Matrix_concat(A, &B, 1, 1, NULL);
}

#define DEFINE_CHANGE(name, call)                                                                  \
    static int name(GrB_Matrix A)                                                                  \
    {                                                                                              \
        return call;                                                                               \
    }
CHANGES(DEFINE_CHANGE)

static bool same_pattern(const mg_graph *a, const mg_graph *b)
{
    return a->n == b->n && memcmp(a->offsets, b->offsets, (a->n + 1) * sizeof(uint64_t)) == 0 &&
           memcmp(a->columns, b->columns, a->entries * sizeof(uint64_t)) == 0;
}

static void check_change(const char *name, int (*change)(GrB_Matrix), int format)
{
    mg_graph before = mgtest_graph(N, BEFORE);
    GrB_Matrix A = mgtest_matrix_of(&before, GrB_INT32);
    mgtest_matrix_sparsity(A, format);
    current_check(A);
    MGTEST_OK(change(A));
    current_check(A);
    mg_graph after = current_graph(A);
    if (same_pattern(&before, &after))
        fail_msg("%s changed nothing", name);
    GrB_Matrix_free(&A);
    mg_graph_free(&before);
    mg_graph_free(&after);
}

static void every_kind_of_update(void **state)
{
    (void)state;
    B = mgtest_matrix(N, OTHER, GrB_INT32);
    unit = mgtest_matrix(1, "0>0", GrB_INT32);
    MGTEST_OK(GrB_Scalar_new(&one, GrB_INT32));
    MGTEST_OK(GrB_Scalar_setElement_INT32(one, 1));
    MGTEST_OK(GrB_Vector_new(&v, GrB_INT32, N));
    MGTEST_OK(GrB_Vector_build_INT32(v, more, ones, 2, NULL));
    for (int format = GxB_HYPERSPARSE; format <= GxB_BITMAP; format *= 2) {
        mgtest_option("topology", format == GxB_SPARSE ? "sparse" : "fused");
#define CHECK_CHANGE(name, call) check_change(#name, name, format);
        CHANGES(CHECK_CHANGE)
    }
    GrB_Matrix_free(&B);
    GrB_Matrix_free(&unit);
    GrB_Scalar_free(&one);
    GrB_Vector_free(&v);
}

static void only_a_weight_changes(void **state)
{
    (void)state;
    GrB_Matrix A = mgtest_matrix(N, BEFORE, GrB_INT32);
    const mgtest_watch watch = mgtest_watch_calls("MGrB_sssp");
    for (int32_t weight = 1; weight <= 3; weight++) { /* the first keeps the matrix iso */
        GrB_Vector distance = NULL;
        int32_t last = 0;
        MGTEST_OK(GrB_Matrix_setElement_INT32(A, weight, 2, 3));
        MGTEST_OK(MGrB_sssp(&distance, A, 0));
        MGTEST_OK(GrB_Vector_extractElement_INT32(&last, distance, N - 1));
        assert_int_equal(last, N - 2 + weight);
        GrB_Vector_free(&distance);
    }
    mgtest_assert_on_device(&watch);
    GrB_Matrix_free(&A);
}

static void another_orientation_or_format(void **state)
{
    (void)state;
    GrB_Matrix A = mgtest_matrix(N, BEFORE, NULL);
    for (int i = 0; i < 6; i++) {
        mgtest_option("topology", i < 3 ? "sparse" : "dense");
        mgtest_matrix_by_column(A, i % 2);
        current_check(A);
        mgtest_matrix_sparsity(A, 1 << i % 3);
        current_check(A);
    }
    GrB_Matrix_free(&A);
}

static GrB_Info export_and_drop(GrB_Matrix *A)
{
    GrB_Index *offsets = NULL, *columns = NULL, n, bytes[3];
    GrB_Type type;
    void *values = NULL;
    const GrB_Info info = GxB_Matrix_export_CSR(A, &type, &n, &n, &offsets, &columns, &values,
                                                &bytes[0], &bytes[1], &bytes[2], NULL, NULL, NULL);
    free(offsets);
    free(columns);
    free(values);
    return info;
}

/* A sanitizer's allocator does not reuse addresses soon, so there only the answers are checked. */
static void a_reused_address(void **state)
{
    (void)state;
    uintptr_t addresses[24];
    int reused = 0;
    for (size_t i = 0; i < MGTEST_COUNT(addresses); i++) {
        GrB_Matrix A = mgtest_matrix(N, i % 2 ? BEFORE : OTHER, NULL);
        addresses[i] = (uintptr_t)A;
        for (size_t earlier = 0; earlier < i; earlier++)
            reused += addresses[earlier] == addresses[i];
        assert_int_equal(current_check(A), 1);
        MGTEST_OK(i % 3 ? GrB_Matrix_free(&A) : export_and_drop(&A));
    }
    if (!MGTEST_SANITIZED)
        assert_true(reused > 0);
}

static void reads_keep_the_device_copy(void **state)
{
    (void)state;
    GrB_Matrix A = mgtest_matrix(N, BEFORE, GrB_INT32), copy = NULL;
    int32_t value = 0;
    assert_int_equal(current_check(A), 1);
    MGTEST_OK(GrB_Matrix_dup(&copy, A));
    MGTEST_OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    MGTEST_OK(GrB_Matrix_extractElement_INT32(&value, A, 0, 1));
    MGTEST_OK(GrB_Matrix_reduce_INT32(&value, NULL, GrB_PLUS_MONOID_INT32, A, NULL));
    MGTEST_OK(GrB_mxm(copy, A, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, A, NULL));
    mgtest_matrix_format(A);
    assert_int_equal(current_check(A), 0);
    assert_int_equal(current_check(copy), 0); /* the device made it */
    mg_tool_drop_device_copies();
    assert_int_equal(current_check(A), 1);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(every_kind_of_update), MGTEST_CASE(only_a_weight_changes),
        MGTEST_CASE(another_orientation_or_format), MGTEST_CASE(a_reused_address),
        MGTEST_CASE(reads_keep_the_device_copy)};
    return MGTEST_RUN(tests);
}
