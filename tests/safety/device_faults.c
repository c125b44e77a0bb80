/* Fails each device allocation, copy and launch in turn: once, and by losing the device. */
#include "workloads.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum { ALLOCATION, COPY, LAUNCH, KINDS } kind;

typedef struct {
    int workload;
    const char *topology;
    kind call;
    uint64_t number, how;
} fault;

static subject graph;

static void arm(const fault *f)
{
    mgsim_settings *settings = mgtest_sim()->settings;
    uint64_t *countdowns[] = {&settings->fail_allocation, &settings->fail_copy,
                              &settings->fail_launch};
    mgtest_option("topology", f->topology);
    settings->fault = f->how;
    *countdowns[f->call] = f->number;
}

static void fail_at(const fault *f, const char *what, int code)
{
    static const char *const names[] = {"allocation", "copy", "launch"};
    fail_msg("%s, %s, %s %" PRIu64 " failing in way %" PRIu64 ": %s %d", workload_name(f->workload),
             f->topology, names[f->call], f->number, f->how, what, code);
}

/* Returns whether the fault fired. Only a chain may fail, and only if the device is lost. */
static bool try_fault(const fault *f)
{
    const mgsim_statistics *statistics = mgtest_sim()->statistics;
    const uint64_t before = statistics->faults_fired;
    const mgtest_watch watch = mgtest_watch_calls("*");
    arm(f);
    int info = workload_run(f->workload, &graph);
    const bool fired = statistics->faults_fired > before;
    const bool may_fail = fired && f->how != MGSIM_FAULT_ONCE && f->workload >= FIRST_CHAIN;
    if (info != GrB_SUCCESS && !(may_fail && info == GrB_INVALID_OBJECT))
        fail_at(f, "it gave", info);
    if (!fired)
        assert_true(mgtest_counter("calls.*.device") > watch.device);

    mgtest_reset(NULL);
    mgtest_option("topology", f->topology);
    info = workload_run(f->workload, &graph);
    if (info != GrB_SUCCESS)
        fail_at(f, "the next run gave", info);
    mg_tool_drop_device_copies();
    if (statistics->live_allocations)
        fail_at(f, "leaked device allocations:", (int)statistics->live_allocations);
    return fired;
}

static void stop(void)
{
    GrB_Matrix_free(&graph.A);
    mgtest_teardown(NULL);
}

/* Calls `attempt` for each fault, or for a sample with that stride, until one does not fire. */
static void sweep(uint64_t how, uint64_t stride, bool (*attempt)(const fault *))
{
    uint64_t sweeps = 0, fired = 0;
    for (int workload = 0; workload < WORKLOADS; workload++)
        MGTEST_EACH_TOPOLOGY (topology)
            for (kind call = how == MGSIM_FAULT_LOSE_LATE; call < KINDS; call++) {
                fault f = {workload, topology, call, 1 + sweeps++ % stride, how};
                for (; attempt(&f); f.number += stride)
                    fired++;
                assert_true(stride > 1 || f.number > 1);
            }
    assert_true(fired > 0);
    print_message("%" PRIu64 " faults\n", fired);
}

static void sweep_passing_faults(void *unused)
{
    (void)unused;
    mgtest_start_device();
    sweep(MGSIM_FAULT_ONCE, mgtest_is_primary() ? 1 : 5, try_fault);
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    workloads_check(&graph);
    mgtest_assert_on_device(&watch);
    stop();
}

static void each_call_fails_once(void **state)
{
    mgtest_in_child(sweep_passing_faults, state);
}

static void lose_device(void *f)
{
    mgtest_start_device();
    const bool fired = try_fault(f);
    stop();
    exit(fired ? EXIT_SUCCESS : NEVER_FIRED);
}

/* A lost device stays lost, so each loss takes a process. */
static bool try_loss(const fault *f)
{
    const mgtest_child child = mgtest_fork(lose_device, (void *)f, 60);
    if (child.status == NEVER_FIRED)
        return false;
    if (child.status != 0)
        fail_at(f, child.errors, child.status);
    if (mgtest_occurrences(&child, "the GPU was lost") != 1)
        fail_at(f, "warnings:", mgtest_occurrences(&child, "the GPU was lost"));
    return true;
}

/* Under a sanitizer, a process takes too long to start and end to try them all. */
static uint64_t loss_stride(void)
{
    return !mgtest_is_primary() ? 41 : MGTEST_SANITIZED ? 17 : 1;
}

static void each_call_loses_the_device(void **state)
{
    (void)state;
    sweep(MGSIM_FAULT_LOSE, loss_stride(), try_loss);
}

static void each_accepted_call_loses_it_later(void **state)
{
    (void)state;
    sweep(MGSIM_FAULT_LOSE_LATE, loss_stride(), try_loss);
}

static GrB_Vector product_on_device(GrB_Vector ones)
{
    GrB_Vector w = NULL;
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    MGTEST_OK(GrB_Vector_new(&w, GrB_INT32, VERTICES));
    MGTEST_OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, graph.A, ones, NULL));
    MGTEST_OK(GrB_Vector_wait(w, GrB_MATERIALIZE));
    mgtest_assert_on_device(&watch);
    return w;
}

static void use_lost_vectors(void *unused)
{
    (void)unused;
    mgtest_start_device();
    GrB_Vector ones = NULL, copy = NULL;
    GrB_Index count = 0;
    int32_t value = 0, expected = 0;
    MGTEST_OK(GrB_Vector_new(&ones, GrB_INT32, VERTICES));
    for (GrB_Index i = 0; i < VERTICES; i++)
        MGTEST_OK(GrB_Vector_setElement_INT32(ones, 1, i));
    GrB_Vector read = product_on_device(ones), lost = product_on_device(ones);
    free(mgtest_integers(read, 0));
    MGTEST_OK(GrB_Vector_extractElement_INT32(&expected, read, 0));

    arm(&(fault){0, "auto", COPY, 1, MGSIM_FAULT_LOSE});
    for (int again = 0; again < 2; again++) {
        assert_int_equal(GrB_Vector_extractElement_INT32(&value, lost, 0), GrB_INVALID_OBJECT);
        assert_int_equal(GrB_Vector_nvals(&count, lost), GrB_INVALID_OBJECT);
        assert_int_equal(GrB_Vector_wait(lost, GrB_COMPLETE), GrB_INVALID_OBJECT);
        assert_int_equal(GrB_Vector_dup(&copy, lost), GrB_INVALID_OBJECT);
        assert_int_equal(GrB_Vector_setElement_INT32(lost, 1, 0), GrB_INVALID_OBJECT);
        assert_int_equal(GrB_Vector_apply(read, NULL, NULL, GrB_AINV_INT32, lost, NULL),
                         GrB_INVALID_OBJECT);
    }
    MGTEST_OK(GrB_Vector_extractElement_INT32(&value, read, 0));
    assert_int_equal(value, expected);

    const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    MGTEST_OK(GrB_Vector_clear(lost));
    MGTEST_OK(GrB_mxv(lost, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, graph.A, ones, NULL));
    MGTEST_OK(GrB_Vector_extractElement_INT32(&value, lost, 0));
    assert_int_equal(value, expected);
    mgtest_assert_on_cpu(&watch, MG_LOST);
    GrB_Vector_free(&ones);
    GrB_Vector_free(&read);
    GrB_Vector_free(&lost);
    stop();
}

static void a_lost_vector_fails_until_cleared(void **state)
{
    mgtest_in_child(use_lost_vectors, state);
}

/* The device is left for the children to start. */
static int start_graphblas(void **state)
{
    (void)state;
    MGTEST_OK(GrB_init(GrB_NONBLOCKING));
    mgtest_threads(1);
    graph = subject_make(1);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_call_fails_once),
                                       cmocka_unit_test(each_call_loses_the_device),
                                       cmocka_unit_test(each_accepted_call_loses_it_later),
                                       cmocka_unit_test(a_lost_vector_fails_until_cleared)};
    if (!mgtest_sim())
        return MGTEST_SKIPPED;
    const int failures = cmocka_run_group_tests(tests, start_graphblas, NULL);
    stop();
    return failures;
}
