/* Under a custom allocator, fails each host allocation in turn. */
#include "allocators.h"
#include "workloads.h"

#include <stdlib.h>

static subject start(bool with_realloc)
{
    MGTEST_OK(GxB_init(GrB_NONBLOCKING, custom_malloc, with_realloc ? custom_calloc : NULL,
                       with_realloc ? custom_realloc : NULL, custom_free));
    mgtest_start_device();
    return subject_make(2);
}

static void stop(subject *graph)
{
    GrB_Matrix_free(&graph->A);
    mgtest_teardown(NULL);
    assert_int_equal(custom_live_blocks, 0);
    if (mgtest_sim())
        assert_int_equal(mgtest_sim()->statistics->live_allocations, 0);
}

static void use_custom_allocator(void *with_realloc)
{
    subject graph = start(with_realloc);
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    MGTEST_EACH_TOPOLOGY (topology)
        workloads_check(&graph);
    mgtest_assert_on_device(&watch);
    assert_true(custom_live_blocks > 0);
    stop(&graph);
}

static void custom_allocators(void **state)
{
    mgtest_in_child(use_custom_allocator, state);
    mgtest_in_child(use_custom_allocator, NULL);
}

/* Running out of memory may be reported, as it is without the plugin. */
static bool is_acceptable(int info)
{
    return info == GrB_SUCCESS || info == GrB_OUT_OF_MEMORY;
}

static long sweep_workloads(atomic_long *countdown, const subject *graph, const char *where)
{
    const long stride = mgtest_is_primary() ? 1 : 3;
    long faults = 0;
    for (int workload = 0; workload < WORKLOADS; workload++)
        for (long number = 1, left = 0; left == 0; number += stride) {
            mg_tool_drop_device_copies();
            *countdown = number;
            const int info = workload_run(workload, graph);
            left = atomic_exchange(countdown, 0);
            faults += left == 0;
            const int next = workload_run(workload, graph);
            if (!is_acceptable(info) || (left && info) || next != GrB_SUCCESS)
                fail_msg("%s, %s, allocation %ld: it gave %d, and the next run %d",
                         workload_name(workload), where, number, info, next);
        }
    return faults;
}

static void sweep(void *countdown)
{
    subject graph = start(true);
    long faults = 0;
    MGTEST_EACH_TOPOLOGY (topology)
        faults += sweep_workloads(countdown, &graph, topology);
    mgtest_option("mode", "off");
    faults += sweep_workloads(countdown, &graph, "on the CPU");
    assert_true(faults > WORKLOADS);
    print_message("%ld faults\n", faults);
    stop(&graph);
}

static void each_allocation_through_graphblas(void **state)
{
    (void)state;
    mgtest_in_child(sweep, &custom_countdown);
}

/* Empty, thin, thick and full results take different ways into their vectors. */
static void repeat_failed_reads(void *unused)
{
    (void)unused;
    enum { N = 500 };
    subject graph = start(true);
    GrB_Vector ones;
    MGTEST_OK(GrB_Vector_new(&ones, GrB_INT32, N));
    MGTEST_OK(GrB_Vector_assign_INT32(ones, NULL, NULL, 1, GrB_ALL, N, NULL));
    const int64_t counts[] = {0, 5, N / 2, N};
    for (size_t c = 0; c < MGTEST_COUNT(counts); c++)
        for (long number = 1, left = 0; left == 0; number++) {
            GrB_Vector v;
            GrB_Index count = N;
            const mgtest_watch watch = mgtest_watch_calls("GrB_Vector_select_INT64");
            MGTEST_OK(GrB_Vector_new(&v, GrB_INT32, N));
            MGTEST_OK(
                GrB_Vector_apply_IndexOp_INT32(v, NULL, NULL, GrB_ROWINDEX_INT32, ones, 0, NULL));
            MGTEST_OK(GrB_Vector_select_INT64(v, NULL, NULL, GrB_ROWLE, v, counts[c] - 1, NULL));
            int32_t values[N];
            custom_countdown = number;
            const int info = GrB_Vector_extractElement_INT32(values, v, 0);
            left = atomic_exchange(&custom_countdown, 0);
            assert_true(info >= 0 || info == GrB_OUT_OF_MEMORY);
            assert_true(number > 1 || left == 0);
            MGTEST_OK(GrB_Vector_extractTuples_INT32(NULL, values, &count, v));
            mgtest_assert_on_device(&watch);
            assert_int_equal(count, counts[c]);
            for (GrB_Index i = 0; i < count; i++)
                assert_int_equal(values[i], i);
            GrB_Vector_free(&v);
        }
    GrB_Vector_free(&ones);
    stop(&graph);
}

static void a_read_that_ran_out_of_memory_loses_nothing(void **state)
{
    mgtest_in_child(repeat_failed_reads, state);
}

static void skip_if_sanitized(void)
{
    if (MGTEST_SANITIZED) {
        print_message("the sanitizer has replaced malloc\n");
        skip();
    }
}

static void each_allocation_of_the_plugin(void **state)
{
    (void)state;
    skip_if_sanitized();
    mgtest_in_child(sweep, &plugin_countdown);
}

static void fail_in_first_call(void *number)
{
    subject graph = start(true);
    plugin_countdown = *(long *)number;
    MGTEST_OK(workload_run(FIRST_CHAIN - 1, &graph));
    MGTEST_OK(workload_run(WORKLOADS - 1, &graph));
    const bool fired = atomic_exchange(&plugin_countdown, 0) == 0;
    workloads_check(&graph);
    stop(&graph);
    exit(fired ? EXIT_SUCCESS : NEVER_FIRED);
}

/* The caches are made once in a process, so the sweep above cannot fail them all. */
static void each_allocation_of_the_first_calls(void **state)
{
    (void)state;
    skip_if_sanitized();
    for (long number = 1;; number++) {
        const mgtest_child child = mgtest_fork(fail_in_first_call, &number, 60);
        if (child.status == MGTEST_SKIPPED)
            skip();
        if (child.status == NEVER_FIRED && number > 1)
            break;
        if (child.status != 0)
            fail_msg("allocation %ld: status %d: %s", number, child.status, child.errors);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(custom_allocators), cmocka_unit_test(each_allocation_through_graphblas),
        cmocka_unit_test(a_read_that_ran_out_of_memory_loses_nothing),
        cmocka_unit_test(each_allocation_of_the_plugin),
        cmocka_unit_test(each_allocation_of_the_first_calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
