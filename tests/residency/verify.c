/* Verification passes right answers, and finds one wrong byte in a download. */
#include "support.h"

typedef enum { LEVELS, PARENTS, RANKS, RESULTS } result;

static void compute(result wanted, GrB_Matrix A)
{
    GrB_Vector v = NULL;
    MGTEST_OK(wanted == RANKS    ? MGrB_pagerank(&v, NULL, A, 0.85F, 1e-2F, 100, 0)
              : wanted == LEVELS ? MGrB_bfs(&v, NULL, A, 0, 0)
                                 : MGrB_bfs(NULL, &v, A, 0, 0));
    GrB_Vector_free(&v);
}

static void verify_each_result(void *flip)
{
    mgtest_setup(NULL);
    mgtest_option("verify", "1");
    mg_graph graph = mgtest_generate("urand:9", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    for (result wanted = LEVELS; wanted < RESULTS; wanted++) {
        if (flip) {
            mgsim_settings *settings = mgtest_sim()->settings;
            settings->flip_download = 1;
            settings->flip_min_bytes = graph.n * 4;
            settings->flip_byte = 4 * 77 + 2;
        }
        compute(wanted, A);
        assert_int_equal(mgtest_counter("verified"), wanted + 1);
        assert_int_equal(mgtest_counter("mismatches"), flip ? wanted + 1 : 0);
    }
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
    mgtest_teardown(NULL);
}

static void right_answers_pass(void **state)
{
    (void)state;
    assert_string_equal(mgtest_in_child(verify_each_result, NULL).errors, "");
}

static void a_flipped_byte_is_found(void **state)
{
    mgtest_need_sim();
    const mgtest_child child = mgtest_in_child(verify_each_result, state);
    assert_int_equal(mgtest_occurrences(&child, "mismatch in MGrB_bfs at entry 77"), 2);
    assert_int_equal(mgtest_occurrences(&child, "mismatch in MGrB_pagerank at entry 77"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(right_answers_pass),
                                       cmocka_unit_test(a_flipped_byte_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
