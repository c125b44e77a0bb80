/* The extended search on a version of LAGraph that the plugin does not know. */
#include "extended.h"

static void both_signatures_pass_through(void **state)
{
    (void)state;
    subject s = subject_of(mgtest_generate("road:6", NULL));
    for (int arguments = 7; arguments <= 8; arguments++) {
        lagraphx x = lagraphx_open(99, arguments);
        for (int many = 0; many <= 1; many++) {
            const int searches = *x.searches;
            check_search(&x, &s, (query){3, 4, many ? 12 : -1, .many_expected = many});
            assert_int_equal(*x.searches, searches + 1);
            assert_int_equal(*x.many_expected, arguments == 8 && many);
        }
        answer a = search(&x, s.G, (query){64, -1, .dest = -1});
        assert_int_equal(a.info, GrB_INVALID_INDEX);
        assert_string_equal(a.message, "the extended search needs source < n");
        lagraphx_close(&x);
    }
    assert_int_equal(mgtest_counter("calls." EXTENDED ".device"), 0);
    subject_free(&s);
}

/* It is no part of the served LAGraph, so the plugin does not call it. */
static void the_liblagraphx_of_another_lagraph_is_not_used(void **state)
{
    (void)state;
    subject s = subject_of(mgtest_generate("road:6", NULL));
    lagraphx other = lagraphx_open(2, 7), x = lagraphx_open(99, 8);
    check_search(&x, &s, (query){3, 4, .dest = -1});
    assert_int_equal(*other.searches, 0);
    assert_int_equal(*x.searches, 1);
    lagraphx_close(&x);
    lagraphx_close(&other);
    subject_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(both_signatures_pass_through),
                                       MGTEST_CASE(the_liblagraphx_of_another_lagraph_is_not_used)};
    return MGTEST_RUN(tests);
}
