/* The device budget: eviction, and smaller plans as it shrinks. */
#include "support.h"

#include <string.h>

/* Device memory that a GPU's backend holds is not seen from here. */
static void forget_peak(void)
{
    if (mgtest_sim())
        mgtest_sim()->statistics->peak_bytes = mgtest_sim()->statistics->live_bytes;
}

static void assert_peak_within(uint64_t budget)
{
    if (mgtest_sim())
        assert_in_range(mgtest_sim()->statistics->peak_bytes, 0, budget);
}

typedef enum { FUSED, SPARSE, CPU } stage;

static stage run_within(uint64_t budget, GrB_Matrix A, const mg_graph *graph, bool ranks)
{
    const uint64_t fused = mgtest_counter("topologies.fused");
    const uint64_t sparse = mgtest_counter("topologies.sparse");
    const mgtest_watch watch = mgtest_watch_calls("*");
    mg_tool_drop_device_copies();
    mgtest_budget(budget);
    forget_peak();
    if (ranks)
        mgtest_check_pagerank(A, graph, 0);
    else
        mgtest_check_bfs(A, graph, 1, 0);
    assert_peak_within(budget);

    if (mgtest_counter("topologies.fused") > fused) {
        mgtest_assert_on_device(&watch);
        return FUSED;
    }
    if (mgtest_counter("topologies.sparse") > sparse) {
        mgtest_assert_on_device(&watch);
        assert_non_null(strstr(mg_tool_last_decision(), "sparse plan"));
        return SPARSE;
    }
    mgtest_assert_on_cpu(&watch, MG_NO_FIT);
    assert_non_null(strstr(mg_tool_last_decision(), "are available"));
    return CPU;
}

static void a_shrinking_budget(void **state)
{
    (void)state;
    mg_graph graph = mgtest_generate("dkron:9", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    for (int ranks = 0; ranks < 2; ranks++) {
        int seen[3] = {0};
        stage latest = FUSED;
        for (uint64_t budget = 64 << 20; budget > 1000;
             budget = budget > 1 << 20 ? budget / 4 : budget * 4 / 5) {
            const stage now = run_within(budget, A, &graph, ranks);
            assert_true(now >= latest);
            seen[latest = now]++;
        }
        assert_true(seen[FUSED] && seen[SPARSE] && seen[CPU]);
        assert_int_equal(run_within(0, A, &graph, ranks), CPU);
        assert_int_equal(run_within(64 << 20, A, &graph, ranks), FUSED);
    }
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

/* About 4 bytes for each entry and 48 for each vertex. */
static uint64_t room_for_one(const mg_graph *graph)
{
    return graph->entries * 4 + graph->n * 48;
}

static void a_forced_plan_is_downgraded_while_resident(void **state)
{
    (void)state;
    mg_graph graph = mgtest_generate("urand:10", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    const mgtest_watch watch = mgtest_watch_calls("*");
    const uint64_t downgrades = mgtest_counter("downgrades");
    mgtest_option("topology", "fused");
    mgtest_check_bfs(A, &graph, 1, 0);
    assert_int_equal(mgtest_counter("downgrades"), downgrades);
    mgtest_budget(room_for_one(&graph));
    mgtest_check_bfs(A, &graph, 1, 0);
    assert_int_equal(mgtest_counter("downgrades"), downgrades + 1);
    mgtest_assert_on_device(&watch);
    if (mgtest_sim())
        assert_in_range(mgtest_sim()->statistics->live_bytes, 1, room_for_one(&graph));
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

static void the_least_recently_used_is_evicted(void **state)
{
    (void)state;
    static const char *const names[] = {"urand:10:1", "urand:10:2", "urand:10:3"};
    static const struct {
        int matrix, uploads;
    } calls[] = {{0, 1}, {1, 1}, {0, 0}, {2, 1}, {0, 0}, {1, 1}, {0, 0}, {2, 1}};
    mg_graph graphs[3];
    GrB_Matrix A[3];
    for (int i = 0; i < 3; i++) {
        graphs[i] = mgtest_generate(names[i], NULL);
        A[i] = mgtest_matrix_of(&graphs[i], NULL);
    }
    const uint64_t budget = 2 * room_for_one(&graphs[0]), evictions = mgtest_counter("evictions");
    const mgtest_watch watch = mgtest_watch_calls("*");
    mg_tool_drop_device_copies();
    mgtest_budget(budget);
    forget_peak();
    for (size_t i = 0; i < MGTEST_COUNT(calls); i++) {
        const uint64_t uploads = mgtest_counter("matrix_uploads");
        mgtest_check_bfs(A[calls[i].matrix], &graphs[calls[i].matrix], 1, MGrB_SYMMETRIC);
        assert_int_equal(mgtest_counter("matrix_uploads") - uploads, calls[i].uploads);
    }
    mgtest_assert_on_device(&watch);
    assert_int_equal(mgtest_counter("evictions") - evictions, 3);
    assert_peak_within(budget);
    for (int i = 0; i < 3; i++) {
        GrB_Matrix_free(&A[i]);
        mg_graph_free(&graphs[i]);
    }
}

static void nothing_is_left_behind(void **state)
{
    (void)state;
    const mgsim_statistics *statistics = mgtest_need_sim()->statistics;
    mg_tool_drop_device_copies();
    assert_int_equal(statistics->live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(a_shrinking_budget), MGTEST_CASE(a_forced_plan_is_downgraded_while_resident),
        MGTEST_CASE(the_least_recently_used_is_evicted), MGTEST_CASE(nothing_is_left_behind)};
    return MGTEST_RUN(tests);
}
