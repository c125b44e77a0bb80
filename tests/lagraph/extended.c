/* The extended search on LAGraph 1.2, whose liblagraphx has either signature or is not loaded. */
#include "extended.h"

#include <stdlib.h>
#include <string.h>

/* Stops at the source, in small levels, after a push or a pull, at the very end, and never. */
static void check_limits(const lagraphx *x, const subject *s)
{
    const int64_t n = (int64_t)s->graph.n;
    const int64_t limits[][2] = {{-1, -1},   {0, -1},     {1, -1}, {2, -1},
                                 {3, -1},    {-7, n - 1}, {-1, 5}, {2, n / 2},
                                 {n, n / 3}, {-1, 6},     {1, 6},  {INT64_C(1) << 32, -2}};
    for (size_t i = 0; i < MGTEST_COUNT(limits); i++)
        check_search(x, s, (query){5, limits[i][0], limits[i][1], {i % 5 == 3, i % 5 == 4}, i % 2});
}

static void limits_on_every_executor(void **state)
{
    (void)state;
    static const char *const generators[] = {"kron:9", "dkron:8", "road:9"};
    for (size_t i = 0; i < (mgtest_is_primary() ? MGTEST_COUNT(generators) : 2); i++) {
        lagraphx x = lagraphx_open(2, i % 2 ? 7 : 8);
        subject s = subject_of(mgtest_generate(generators[i], NULL));
        const int searches = *x.searches;
        mgtest_reset(NULL);
        MGTEST_EACH_TOPOLOGY (topology) {
            mgtest_watch watch = mgtest_watch_calls(EXTENDED);
            check_limits(&x, &s);
            mgtest_assert_on_device(&watch);
        }
        MGTEST_EACH_NATIVE_SETTING (setting) {
            mgtest_option("mode", "auto"); /* since mode off leaves LAGraph alone */
            mgtest_watch watch = mgtest_watch_calls(EXTENDED);
            check_limits(&x, &s);
            mgtest_assert_native(&watch);
        }
        assert_int_equal(*x.searches, searches);

        mgtest_option("mode", "off");
        mgtest_watch watch = mgtest_watch_calls(EXTENDED);
        check_limits(&x, &s);
        mgtest_assert_in_library(&watch);
        assert_true(*x.searches > searches);
        subject_free(&s);
        lagraphx_close(&x);
    }
}

static subject path_of(uint64_t n)
{
    uint64_t *vertices = mgtest_array(n, sizeof *vertices);
    for (uint64_t v = 0; v < n; v++)
        vertices[v] = v;
    subject s = subject_of(mgtest_graph_of(n, vertices, vertices + 1, n - 1));
    free(vertices);
    return s;
}

static void the_device_stops_early(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    lagraphx x = lagraphx_open(2, 8);
    subject s = path_of(400);
    mgtest_option("topology", "fused");
    const query queries[] = {{0, -1, .dest = -1}, {0, 3, .dest = -1}, {0, -1, .dest = 3}};
    for (size_t i = 0; i < MGTEST_COUNT(queries); i++) {
        sim->clear_counts();
        check_search(&x, &s, queries[i]);
        if (i == 0)
            assert_true(sim->statistics->block_barriers > UINT64_C(2) * 399);
        else
            assert_in_range(sim->statistics->block_barriers, 1, 60);
    }
    subject_free(&s);
    lagraphx_close(&x);
}

static void limits_are_free_of_races(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    if (!mgtest_is_primary() || !sim->can_trace())
        skip();
    lagraphx x = lagraphx_open(2, 8);
    subject s = subject_of(mgtest_generate("kron:9", NULL));
    sim->settings->check_races = 1;
    MGTEST_EACH_TOPOLOGY (topology)
        for (int64_t dest = 5; dest < 500; dest += 123)
            check_search(&x, &s, (query){5, -1, .dest = dest});
    sim->settings->check_races = 0;
    assert_int_equal(sim->statistics->violations, 0);
    subject_free(&s);
    lagraphx_close(&x);
}

static void verification_has_the_same_limits(void **state)
{
    (void)state;
    lagraphx x = lagraphx_open(2, 8);
    subject s = subject_of(mgtest_generate("road:6", NULL));
    const uint64_t verified = mgtest_counter("verified"), mismatches = mgtest_counter("mismatches");
    mgtest_option("verify", "1");
    check_limits(&x, &s);
    assert_int_equal(mgtest_counter("verified"), verified + 12);
    assert_int_equal(mgtest_counter("mismatches"), mismatches);
    subject_free(&s);
    lagraphx_close(&x);
}

static void check_failures(const lagraphx *x, const subject *s)
{
    const struct {
        LAGraph_Graph G;
        query q;
        int info;
    } cases[] = {{s->G, {4, -1, .dest = -1}, GrB_INVALID_INDEX},
                 {s->G, {0, -1, .dest = 4}, GrB_INVALID_INDEX},
                 {s->G, {0, -1, -1, .skip = {true, true}}, GrB_NULL_POINTER},
                 {NULL, {0, -1, .dest = -1}, GrB_NULL_POINTER}};
    for (size_t i = 0; i < MGTEST_COUNT(cases); i++) {
        answer a = search(x, cases[i].G, cases[i].q);
        assert_int_equal(a.info, cases[i].info);
        assert_null(a.vectors[0]);
        assert_true(*a.message);
        assert_int_equal(strcmp(a.message, "stale") != 0, x->library != NULL);
    }
}

static void failures_are_lagraphs(void **state)
{
    (void)state;
    subject s = path_of(4);
    for (int arguments = 7; arguments <= 8; arguments++) {
        lagraphx x = lagraphx_open(2, arguments);
        mgtest_watch watch = mgtest_watch_calls(EXTENDED);
        check_failures(&x, &s);
        check_search(&x, &s,
                     (query){0, 0, .dest = 4}); /* which stops before it looks for the vertex */
        mgtest_assert_on_cpu(&watch, MG_WOULD_FAIL);
        lagraphx_close(&x);
    }
    subject_free(&s);
}

static void a_program_that_probes_gets_an_answer(void **state)
{
    (void)state;
    subject s = subject_of(mgtest_generate("road:6", NULL)), path = path_of(4);
    for (lagraphx none = {.arguments = 7}; none.arguments <= 8; none.arguments++) {
        mgtest_option("mode", "always");
        mgtest_watch watch = mgtest_watch_calls(EXTENDED);
        check_limits(&none, &s);
        mgtest_assert_on_device(&watch);
        check_failures(&none, &path);
        mgtest_option("mode", "off");
        watch = mgtest_watch_calls(EXTENDED);
        check_limits(&none, &s);
        mgtest_assert_in_library(&watch);
    }
    subject_free(&s);
    subject_free(&path);
}

static double expected_entries(const lagraphx *x, const subject *s, query q)
{
    mg_estimates estimates;
    check_search(x, s, q);
    assert_true(mg_tool_last_estimates(&estimates));
    return estimates.work.entries;
}

static void the_cost_model_sees_the_limits(void **state)
{
    (void)state;
    lagraphx x = lagraphx_open(2, 8);
    subject s = subject_of(mgtest_generate("kron:9", NULL));
    const double whole = expected_entries(&x, &s, (query){5, -1, .dest = -1});
    assert_true(expected_entries(&x, &s, (query){5, 1, .dest = -1}) < whole / 100);
    assert_true(expected_entries(&x, &s, (query){5, -1, .dest = 6}) == whole / 2);
    assert_true(expected_entries(&x, &s, (query){5, 1000, .dest = -1}) == whole);
    subject_free(&s);
    lagraphx_close(&x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(limits_on_every_executor),
                                       MGTEST_CASE(the_device_stops_early),
                                       MGTEST_CASE(limits_are_free_of_races),
                                       MGTEST_CASE(verification_has_the_same_limits),
                                       MGTEST_CASE(failures_are_lagraphs),
                                       MGTEST_CASE(a_program_that_probes_gets_an_answer),
                                       MGTEST_CASE(the_cost_model_sees_the_limits)};
    return MGTEST_RUN(tests);
}
