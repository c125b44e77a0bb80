/* With a function that the table lacks, a matrix can change unseen, so nothing may be kept. */
#include "current.h"
#include "future_library.h"

static void change_unseen(void *unused)
{
    mgtest_setup(unused);
    GrB_Matrix A = mgtest_matrix(6, "0>1 1>2 2>3 3>4 4>5", NULL);
    for (GrB_Index to = 2; to < 6; to++) {
        assert_true(current_check(A) > 0);
        MGTEST_OK(GxB_Matrix_connect(A, 0, to));
    }

    GrB_Vector u = NULL;
    GrB_Index entries = 0;
    const mgtest_watch watch = mgtest_watch_calls("GrB_vxm");
    MGTEST_OK(GrB_Vector_new(&u, GrB_BOOL, 6));
    MGTEST_OK(GrB_Vector_setElement_BOOL(u, true, 0));
    MGTEST_OK(GrB_vxm(u, NULL, NULL, GrB_LOR_LAND_SEMIRING_BOOL, u, A, NULL));
    MGTEST_OK(GrB_Vector_nvals(&entries, u));
    assert_int_equal(entries, 5);
    mgtest_assert_on_cpu(&watch, MG_UNKNOWN_LIBRARY);
    GrB_Vector_free(&u);
    GrB_Matrix_free(&A);
    mgtest_teardown(unused);
}

static void one_warning_and_right_answers(void **state)
{
    const mgtest_child child = mgtest_in_child(change_unseen, state);
    assert_int_equal(mgtest_occurrences(&child, "megagrb:"), 1);
    assert_int_equal(mgtest_occurrences(&child, "GxB_Matrix_connect"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_warning_and_right_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
