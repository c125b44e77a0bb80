/* Transposes, and results of which the host has no copy yet. */
#include "traps.h"

#define WIDE "1 . 2 | . 3 4"
#define TALL "1 . | . 3 | 2 4"

/* The keys of options in version 7, and from version 8 on. */
#define KEY(before, since) (mgtest_graphblas_major() < 8 ? (before) : (since))
#define HYPER_SWITCH KEY(0, 7000)
#define BITMAP_SWITCH KEY(34, 7001)
#define FORMAT KEY(1, 7002)
#define SPARSITY_CONTROL KEY(32, 7036)
enum { NAME = 10, ORIENTATION_HINT = 100, TYPE_STRING = 106 }; /* since version 9 */

typedef GrB_Info string_option(GrB_Matrix, char *, int);
typedef GrB_Info integer_getter(GrB_Matrix, int32_t *, int);

static int integer_option(GrB_Matrix A, int key)
{
    int32_t value = -1;
    OK(GxB_Matrix_Option_get_INT32(A, key, &value));
    return value;
}

static double real_option(GrB_Matrix A, int key)
{
    double value = -1;
    OK(GxB_Matrix_Option_get_FP64(A, key, &value));
    return value;
}

/* LAGraph_CheckGraph asks these of every matrix. */
static void asking_about_a_transpose_downloads_nothing(void)
{
    GrB_Matrix A = grid(T_INT32, WIDE), T = new_empty(T_INT32, 3, 2);
    int by_column = integer_option(T, FORMAT);
    transfers start = transfers_now();
    DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));

    char text[256] = "";
    GrB_Index rows, columns;
    OK(GrB_Matrix_wait(T, GrB_COMPLETE));
    OK(GrB_Matrix_wait(T, GrB_MATERIALIZE));
    OK(GrB_Matrix_nrows(&rows, T));
    OK(GrB_Matrix_ncols(&columns, T));
    assert_true(rows == 3 && columns == 2 && count_of(T) == 4);
    assert_int_equal(integer_option(T, FORMAT), by_column);
    OK(GxB_Matrix_type_name(text, T));
    assert_string_equal(text, "int32_t");
    if (mgtest_graphblas_major() >= 9) {
        int32_t hint = -1;
        OK(((integer_getter *)mgtest_function("GrB_Matrix_get_INT32"))(T, &hint, ORIENTATION_HINT));
        assert_int_equal(hint, by_column);
        OK(((string_option *)mgtest_function("GrB_Matrix_get_String"))(T, text, TYPE_STRING));
        assert_string_equal(text, "GrB_INT32");
    }
    AT_MOST(start, matrix_downloads, 0);
    HOLDS(T, TALL);
    HOLDS(T, TALL);
    AT_MOST(start, matrix_downloads, 1);
}

static void changing_a_matrix_leaves_its_transpose(void)
{
    enum { SET, REMOVE, CLEAR, RESIZE, REORIENT, ON_THE_DEVICE, ON_THE_CPU, CHANGES };
    for (int change = 0; change < CHANGES; change++) {
        GrB_Matrix A = grid(T_INT32, WIDE), T = new_empty(T_INT32, 3, 2);
        DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
        if (change == SET)
            OK(GrB_Matrix_setElement_INT32(A, 9, 0, 0));
        else if (change == REMOVE)
            OK(GrB_Matrix_removeElement(A, 1, 2));
        else if (change == CLEAR)
            OK(GrB_Matrix_clear(A));
        else if (change == RESIZE)
            OK(GrB_Matrix_resize(A, 1, 2));
        else if (change == REORIENT)
            mgtest_matrix_by_column(A, !integer_option(A, FORMAT));
        else if (change == ON_THE_DEVICE)
            DEVICE(GrB_Matrix_apply(A, NULL, NULL, GrB_AINV_INT32, A, NULL));
        else
            OK(GrB_Matrix_apply(A, NULL, NULL, GrB_BNOT_INT32, A, NULL));
        /* A product takes the change to the device, where the two may share their arrays. */
        GrB_Vector sums = vector_of(T_INT32, change == RESIZE ? 1 : 2, "");
        DEVICE(GrB_Matrix_reduce_Monoid(sums, NULL, NULL, GrB_PLUS_MONOID_INT32, A, NULL));
        OK(GrB_Vector_wait(sums, GrB_MATERIALIZE));
        HOLDS(T, TALL);
    }
}

static void changing_a_transpose_leaves_its_matrix(void)
{
    GrB_Matrix A = grid(T_INT32, WIDE), T = new_empty(T_INT32, 3, 2),
               back = new_empty(T_INT32, 2, 3);
    DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
    OK(GrB_Matrix_setElement_INT32(T, 9, 0, 1));
    DEVICE(GrB_transpose(back, NULL, NULL, T, NULL));
    DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
    HOLDS(back, "1 . 2 | 9 3 4");
    HOLDS(T, TALL);
    HOLDS(A, WIDE);
}

static void freeing_a_matrix_leaves_its_transpose(void)
{
    GrB_Matrix A, T = new_empty(T_INT32, 3, 2);
    OK(GrB_Matrix_dup(&A, grid(T_INT32, WIDE)));
    DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
    OK(GrB_Matrix_free(&A));

    /* This is likely to get the freed one's address and device memory. */
    GrB_Matrix other = grid(T_INT32, "7 7 . | 7 . 7");
    DEVICE(GrB_Matrix_apply(other, NULL, NULL, GrB_AINV_INT32, other, NULL));
    HOLDS(other, "-7 -7 . | -7 . -7");
    HOLDS(T, TALL);
}

static void the_transpose_flag_makes_a_masked_copy(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 | . 3"), M = grid(T_BOOL, ". 1 | . .");
    GrB_Matrix C = grid(T_INT32, "9 9 | 9 .");
    DEVICE(GrB_transpose(C, M, NULL, A, GrB_DESC_ST0));
    HOLDS(C, "9 2 | 9 .");
    DEVICE(GrB_transpose(A, M, NULL, A, GrB_DESC_RSCT0)); /* as FalkorDB deletes edges */
    HOLDS(A, "1 . | . 3");
}

static void adding_the_transpose_copies_what_one_side_lacks(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 . | 5 . 3 | . . ."), C = new_empty(T_INT32, 3, 3);
    DEVICE(GrB_Matrix_eWiseAdd_BinaryOp(C, NULL, NULL, GrB_MINUS_INT32, A, A, GrB_DESC_T1));
    HOLDS(C, "0 -3 . | 3 . 3 | . 3 .");
    DEVICE(GrB_Matrix_eWiseAdd_BinaryOp(A, NULL, NULL, GrB_PLUS_INT32, A, A, GrB_DESC_T1));
    HOLDS(A, "2 7 . | 7 . 3 | . 3 .");
}

static bool is_symmetric(const char *text)
{
    GrB_Matrix A = grid(T_INT32, text), T = new_empty(T_INT32, 3, 3),
               both = new_empty(T_BOOL, 3, 3);
    bool equal = false;
    DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
    DEVICE(GrB_Matrix_eWiseMult_BinaryOp(both, NULL, NULL, GrB_EQ_INT32, A, T, NULL));
    DEVICE(GrB_Matrix_reduce_BOOL(&equal, NULL, GrB_LAND_MONOID_BOOL, both, NULL));
    return equal && count_of(both) == count_of(A);
}

static void the_symmetry_test_downloads_nothing(void)
{
    transfers start = transfers_now();
    assert_true(is_symmetric("1 2 . | 2 . 3 | . 3 ."));
    assert_false(is_symmetric("1 2 . | 2 . 3 | . 4 ."));
    assert_false(is_symmetric("1 2 . | 2 . 3 | 3 . ."));
    AT_MOST(start, matrix_downloads, 0);
}

static void a_result_keeps_its_name_and_settings(void)
{
    string_option *set = (string_option *)mgtest_function("GrB_Matrix_set_String");
    string_option *get = (string_option *)mgtest_function("GrB_Matrix_get_String");
    for (int by_column = 0; by_column < 2; by_column++) {
        GrB_Matrix T = new_empty(T_INT32, 3, 2);
        int control = by_column ? GxB_BITMAP : GxB_HYPERSPARSE;
        char name[256] = "reversed";
        mgtest_matrix_by_column(T, by_column);
        mgtest_matrix_sparsity(T, control);
        OK(GxB_Matrix_Option_set_FP64(T, HYPER_SWITCH, 0.25));
        OK(GxB_Matrix_Option_set_FP64(T, BITMAP_SWITCH, 0.75));
        if (set)
            OK(set(T, name, NAME));

        GrB_Matrix A = grid(T_INT32, WIDE);
        DEVICE(GrB_transpose(T, NULL, NULL, A, NULL));
        HOLDS(T, TALL);
        assert_int_equal(integer_option(T, FORMAT), by_column);
        assert_int_equal(integer_option(T, SPARSITY_CONTROL), control);
        assert_int_equal(mgtest_matrix_format(T), control);
        assert_true(real_option(T, HYPER_SWITCH) == 0.25 && real_option(T, BITMAP_SWITCH) == 0.75);
        if (get) {
            *name = 0;
            OK(get(T, name, NAME));
            assert_string_equal(name, "reversed");
        }
    }
}

static void a_result_of_one_column_stays_by_column(void)
{
    object column = {.model = table_new(T_INT32, 3, 1)};
    object_build(&column, (storage){0});
    GrB_Matrix row = grid(T_INT32, "1 . 2");
    DEVICE(GrB_transpose(column.handle, NULL, NULL, row, NULL));
    HOLDS(column.handle, "1 | . | 2");
    assert_int_equal(integer_option(column.handle, FORMAT), true);
    object_free(&column);
}

int test_transposes(void)
{
    const struct CMUnitTest tests[] = {
        TRAP(asking_about_a_transpose_downloads_nothing),
        TRAP(changing_a_matrix_leaves_its_transpose),
        TRAP(changing_a_transpose_leaves_its_matrix),
        TRAP(freeing_a_matrix_leaves_its_transpose),
        TRAP(the_transpose_flag_makes_a_masked_copy),
        TRAP(adding_the_transpose_copies_what_one_side_lacks),
        TRAP(the_symmetry_test_downloads_nothing),
        TRAP(a_result_keeps_its_name_and_settings),
        TRAP(a_result_of_one_column_stays_by_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
