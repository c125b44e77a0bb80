/* --verify on single operations. Each case runs in a child, whose stderr is the evidence. */
#include "checks.h"

enum { N = 1000 };

static void negate_a_vector(void *flip)
{
    mgtest_setup(NULL);
    mgtest_option("verify", "1");
    GrB_Vector x = new_ramp(N);
    if (flip) {
        mgsim_settings *settings = mgtest_need_sim()->settings;
        settings->flip_download = 1;
        settings->flip_min_bytes = N * sizeof(double);
        settings->flip_byte = 123 * sizeof(double) + 6;
    }
    double sum = 0;
    OK(GrB_Vector_apply(x, NULL, NULL, GrB_AINV_FP64, x, NULL));
    OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, x, NULL));
    assert_true(flip || sum == -2997);
    assert_int_equal(mgtest_counter("calls.*.device"), 2);
    assert_int_equal(mgtest_counter("verified"), 2);
    assert_int_equal(mgtest_counter("mismatches") > 0, flip != NULL);
    GrB_Vector_free(&x);
    mgtest_teardown(NULL);
}

static void right_answers_pass_in_silence(void **state)
{
    (void)state;
    assert_string_equal(mgtest_in_child(negate_a_vector, NULL).errors, "");
}

static void a_flipped_byte_names_the_call_and_the_entry(void **state)
{
    mgtest_child child = mgtest_in_child(negate_a_vector, state);
    assert_int_equal(mgtest_occurrences(&child, "mismatch in GrB_Vector_apply at entry 123:"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_pass_in_silence),
        cmocka_unit_test(a_flipped_byte_names_the_call_and_the_entry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
