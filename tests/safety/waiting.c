/* Who waits for the device, and who must not. Each case has a process of its own. */
#include "workloads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- In a library's constructor ---- */

static void (*while_loading)(void);

void mgtest_while_loading(void);
void mgtest_while_loading(void)
{
    while_loading();
}

static void load_module(void *body)
{
    while_loading = *(void (**)(void))body;
    assert_non_null(dlopen(CONSTRUCTOR_MODULE, RTLD_NOW));
    usleep(50000);         /* until calls wait for the start again */
    mgtest_start_device(); /* it is still able to start */
    subject graph = subject_make(1);
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    workloads_check(&graph);
    mgtest_assert_on_device(&watch);
    GrB_Matrix_free(&graph.A);
    mgtest_teardown(NULL);
}

/* With these constants, auto mode wants the device for any call. */
static subject begin_eagerly(const char *mode)
{
    mgtest_choose_backend();
    mgtest_option("mode", mode);
    mgtest_option("cpu", "library");
    mgtest_cost("device_entries", 0);
    mgtest_cost("recorded_entries", 0);
    mgtest_cost("exit_allowance_ns", 1e12);
    mgtest_cost("product_edge_ns", 1e6);
    MGTEST_OK(GrB_init(GrB_NONBLOCKING));
    return subject_make(2);
}

static void run_on_the_device(void)
{
    subject graph = begin_eagerly("always");
    const mgtest_watch watch = mgtest_watch_calls("GrB_vxm");
    workloads_check(&graph);
    if (mgtest_counter("calls.*.reasons.no_device") > 0 && !mgtest_sim())
        exit(MGTEST_SKIPPED);
    mgtest_assert_on_device(&watch);
    GrB_Matrix_free(&graph.A);
}

static void make_a_long_call(void)
{
    subject graph = begin_eagerly("auto");
    mgtest_cost("product_edge_ns", 1e12);
    MGTEST_OK(workload_run(FIRST_CHAIN, &graph));
    assert_int_equal(mgtest_counter("calls.*.reasons.starting"), 0); /* it waited */
    GrB_Matrix_free(&graph.A);
}

/* The background thread cannot load the backend until this constructor returns. */
static void wait_for_a_blocked_start(void)
{
    subject graph = begin_eagerly("auto");
    MGTEST_OK(workload_run(FIRST_CHAIN, &graph));
    const double patience_ns = mgtest_cost("start_patience_ns", 50e6);
    mgtest_option("mode", "always");
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    workloads_check(&graph);
    mgtest_assert_on_cpu(&watch, MG_STARTING);
    mgtest_cost("start_patience_ns", patience_ns);
    GrB_Matrix_free(&graph.A);
}

static void calls_while_a_library_loads(void **state)
{
    (void)state;
    void (*bodies[])(void) = {run_on_the_device, make_a_long_call, wait_for_a_blocked_start};
    for (size_t i = 0; i < MGTEST_COUNT(bodies); i++)
        mgtest_in_child(load_module, &bodies[i]);
}

/* ---- At exit ---- */

static sem_t start_begun;

static void *begin_the_start(void *unused)
{
    subject graph = begin_eagerly("auto");
    MGTEST_OK(workload_run(FIRST_CHAIN, &graph));
    GrB_Matrix_free(&graph.A);
    sem_post(&start_begun);
    for (;;)
        pause(); /* idle, as in a thread pool */
    return unused;
}

/* This handler is newer than any that the start has registered, as one of CUDA's own may be. */
static void check_that_the_start_has_ended(void)
{
    const uint64_t starting = mgtest_counter("calls.*.reasons.starting");
    subject graph = subject_make(3);
    if (starting == 0 || workload_run(FIRST_CHAIN, &graph) != GrB_SUCCESS ||
        mgtest_counter("calls.*.reasons.starting") != starting)
        _exit(EXIT_FAILURE);
    GrB_Matrix_free(&graph.A);
}

static void leave_a_worker_behind(void *unused)
{
    (void)unused;
    pthread_t worker;
    setenv("MGSIM_OPEN_MS", "600", 1);
    sem_init(&start_begun, 0, 0);
    assert_int_equal(pthread_create(&worker, NULL, begin_the_start, NULL), 0);
    pthread_detach(worker);
    sem_wait(&start_begun);
    usleep(100000);
    atexit(check_that_the_start_has_ended);
}

static void exit_while_another_thread_starts_the_device(void **state)
{
    assert_string_equal(mgtest_in_child(leave_a_worker_behind, state).errors, "");
}

/* ---- The start-up policy ---- */

static GrB_Matrix build_band(GrB_Index entries)
{
    GrB_Matrix A = NULL;
    GrB_Index *indices = mgtest_array(entries, sizeof *indices);
    bool *values = mgtest_array(entries, sizeof *values);
    for (GrB_Index i = 0; i < entries; i++)
        indices[i] = i;
    MGTEST_OK(GrB_Matrix_new(&A, GrB_BOOL, entries, entries));
    MGTEST_OK(GrB_Matrix_build_BOOL(A, indices, indices, values, entries, GrB_LOR));
    free(indices);
    free(values);
    return A;
}

/* The backend can be changed until one has begun to start. */
static bool start_has_begun(void)
{
    const bool begun = MGrB_set_option("backend", mgtest_sim() ? "cuda" : "sim") != GrB_SUCCESS;
    mgtest_choose_backend();
    return begun;
}

static void build_matrices(void *unused)
{
    (void)unused;
    enum { LARGE = 1000 };
    mgtest_choose_backend();
    mgtest_cost("anticipated_entries", LARGE);
    mgtest_cost("start_ns", 1e12);
    MGTEST_OK(GrB_init(GrB_NONBLOCKING));
    GrB_Matrix made[3] = {build_band(LARGE)};
    assert_false(start_has_begun()); /* a wait at exit would be noticed */
    mgtest_cost("start_ns", 1e6);
    made[1] = build_band(LARGE - 1);
    assert_false(start_has_begun());
    made[2] = build_band(LARGE);
    assert_true(start_has_begun());
    for (size_t i = 0; i < MGTEST_COUNT(made); i++)
        GrB_Matrix_free(&made[i]);
    MGTEST_OK(GrB_finalize());
}

static void a_large_build_starts_the_device_if_exit_can_afford_it(void **state)
{
    mgtest_in_child(build_matrices, state);
}

/* ---- Beside a kernel ---- */

static subject busy;

static void *run_a_long_kernel(void *unused)
{
    workload_run(0, &busy);
    return unused;
}

/* The other thread's kernel outlasts the child's time limit, so any wait for it fails the test. */
static void work_beside_a_kernel(void *unused)
{
    (void)unused;
    mgtest_setup(NULL);
    busy = subject_make(4);
    subject resident = subject_make(5), fresh = subject_make(6);
    subject changed[] = {subject_make(7), subject_make(8), subject_make(9)};
    workloads_check(&resident);
    for (size_t i = 0; i < MGTEST_COUNT(changed); i++) {
        workloads_check(&changed[i]);
        MGTEST_OK(GrB_Matrix_setElement_FP64(changed[i].A, 7, 0, 0)); /* the change is logged */
    }
    const mgsim_control *sim = mgtest_need_sim();
    const uint64_t plans = mgtest_counter("topologies.fused");
    pthread_t thread;
    sim->settings->launch_ms = 1000000;
    assert_int_equal(pthread_create(&thread, NULL, run_a_long_kernel, NULL), 0);
    while (mgtest_counter("topologies.fused") == plans)
        usleep(1000);

    mgtest_option("mode", "auto");
    const mgtest_watch watch = mgtest_watch_calls("GrB_vxm");
    workloads_check(&fresh);
    workloads_check(&resident);
    mgtest_assert_on_cpu(&watch, MG_SMALL);
    mgtest_cost("device_entries", 0);
    mgtest_cost("product_edge_ns", 1e5);
    workloads_check(&resident);
    mgtest_assert_on_cpu(&watch, MG_BUSY);

    GrB_Monoid monoid = NULL;
    MGTEST_OK(GrB_Monoid_new_FP64(&monoid, GrB_PLUS_FP64, 0));
    MGTEST_OK(GrB_Monoid_free(&monoid));
    MGTEST_OK(GrB_Matrix_setElement_FP64(resident.A, 1, 0, 0));
    MGTEST_OK(GrB_Matrix_free(&resident.A));

    double value = 0;
    GrB_Index entries = 0;
    MGTEST_OK(GrB_Matrix_removeElement(changed[0].A, 0, 0));
    MGTEST_OK(GrB_Matrix_nvals(&entries, changed[1].A));
    MGTEST_OK(GrB_Matrix_extractElement_FP64(&value, changed[2].A, 0, 0));
    assert_true(entries > 0 && value == 7);
    _exit(EXIT_SUCCESS);
}

static void cpu_calls_pass_another_threads_kernel(void **state)
{
    mgtest_in_child(work_beside_a_kernel, state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_while_a_library_loads),
        cmocka_unit_test(exit_while_another_thread_starts_the_device),
        cmocka_unit_test(a_large_build_starts_the_device_if_exit_can_afford_it),
        cmocka_unit_test(cpu_calls_pass_another_threads_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
