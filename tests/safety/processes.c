/* Forks, exit handlers and signals while the device is in use. Each case has a process of its own.
 */
#include "workloads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static subject graph;
static GrB_Vector queued;

static void start(void)
{
    mgtest_setup(NULL);
    mgtest_threads(1); /* OpenMP's workers do not survive a fork */
    graph = subject_make(6);
}

static void stop(void)
{
    GrB_Vector_free(&queued);
    GrB_Matrix_free(&graph.A);
    mgtest_teardown(NULL);
}

/* Entry i becomes 2 * (i + 1): the first step is run on the device, and the second only queued. */
static void queue_work(void)
{
    MGTEST_OK(GrB_Vector_new(&queued, GrB_INT64, VERTICES));
    MGTEST_OK(GrB_Vector_assign_INT64(queued, NULL, NULL, 0, GrB_ALL, VERTICES, NULL));
    MGTEST_OK(
        GrB_Vector_apply_IndexOp_INT64(queued, NULL, NULL, GrB_ROWINDEX_INT64, queued, 1, NULL));
    MGTEST_OK(GrB_Vector_wait(queued, GrB_COMPLETE));
    const uint64_t calls = mgtest_counter("calls.*.device") + mgtest_counter("calls.*.cpu");
    MGTEST_OK(
        GrB_Vector_eWiseAdd_BinaryOp(queued, NULL, NULL, GrB_PLUS_INT64, queued, queued, NULL));
    assert_int_equal(mgtest_counter("calls.*.device") + mgtest_counter("calls.*.cpu"), calls);
}

static void check_queued_work(void)
{
    int64_t *values = mgtest_integers(queued, -1);
    for (int64_t i = 0; i < VERTICES; i++)
        assert_int_equal(values[i], 2 * (i + 1));
    free(values);
}

static void go_on_in_the_child(void *unused)
{
    (void)unused;
    const mgtest_watch bfs = mgtest_watch_calls("MGrB_bfs"), vxm = mgtest_watch_calls("GrB_vxm");
    check_queued_work();
    workloads_check(&graph);
    mgtest_assert_on_cpu(&bfs, MG_FORKED);
    mgtest_assert_on_cpu(&vxm, MG_FORKED);
    stop();
    if (MGTEST_SANITIZED)
        _exit(EXIT_SUCCESS); /* what the parent's other threads held would count as leaks */
}

static void fork_and_go_on(void)
{
    queue_work();
    mgtest_in_child(go_on_in_the_child, NULL);
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    check_queued_work();
    workloads_check(&graph);
    mgtest_assert_on_device(&watch);
    GrB_Vector_free(&queued);
}

static void fork_alone(void *unused)
{
    (void)unused;
    start();
    MGTEST_EACH_TOPOLOGY (topology)
        fork_and_go_on();
    stop();
}

static void fork_with_work_queued(void **state)
{
    mgtest_in_child(fork_alone, state);
}

static atomic_bool finished;
static atomic_int rounds;

static void *compute(void *failed)
{
    for (; !finished; rounds++)
        *(bool *)failed |= workload_run(rounds % WORKLOADS, &graph) != GrB_SUCCESS;
    return NULL;
}

static void run_in_the_child(void *unused)
{
    (void)unused;
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    workloads_check(&graph);
    mgtest_assert_on_cpu(&watch, MG_FORKED);
    if (MGTEST_SANITIZED)
        _exit(EXIT_SUCCESS);
}

static void fork_beside_a_thread(void *unused)
{
    (void)unused;
    start();
    pthread_t thread;
    bool failed = false;
    assert_int_equal(pthread_create(&thread, NULL, compute, &failed), 0);
    for (int i = 0; i < 10; i++) {
        for (const int seen = rounds; rounds == seen;)
            usleep(500);
        mgtest_in_child(run_in_the_child, NULL);
    }
    finished = true;
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_false(failed);
    stop();
}

static void fork_while_another_thread_computes(void **state)
{
    mgtest_in_child(fork_beside_a_thread, state);
}

static void read_at_exit(void)
{
    if (!queued)
        return;
    check_queued_work();
    workloads_check(&graph);
    fputs("read at exit\n", stderr);
    stop();
}

/* The handler is older than the device, so it runs after the device's own have. */
static void exit_with_work_queued(void *unused)
{
    (void)unused;
    atexit(read_at_exit);
    start();
    queue_work();
}

static void an_exit_handler_reads_queued_work(void **state)
{
    assert_string_equal(mgtest_in_child(exit_with_work_queued, state).errors, "read at exit\n");
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    interrupted = number;
}

static void exit_on_interrupt(int number)
{
    exit(128 + number); /* NOLINT(bugprone-signal-handler): unsafe, but programs do it */
}

typedef struct {
    void (*handler)(int);
    uint64_t launch_ms;
} interruption;

static void interrupt_a_long_call(void *context)
{
    const interruption *how = context;
    timer_t timer;
    start();
    mgtest_option("topology", "fused");
    MGTEST_OK(workload_run(0, &graph));
    sigaction(SIGINT, &(struct sigaction){.sa_handler = how->handler}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 200000000}, NULL);

    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    mgtest_sim()->settings->launch_ms = how->launch_ms;
    MGTEST_OK(workload_run(0, &graph));
    mgtest_assert_on_device(&watch);
    assert_int_equal(interrupted, SIGINT);
    timer_delete(timer);
    stop();
}

static void control_c(void **state)
{
    (void)state;
    mgtest_need_sim();
    assert_int_equal(mgtest_fork(interrupt_a_long_call, &(interruption){SIG_DFL, 60000}, 30).status,
                     -SIGINT);
    mgtest_in_child(interrupt_a_long_call, &(interruption){note_interrupt, 400});
    if (!MGTEST_SANITIZED) /* ThreadSanitizer objects to the handler itself */
        assert_int_equal(
            mgtest_fork(interrupt_a_long_call, &(interruption){exit_on_interrupt, 60000}, 30)
                .status,
            128 + SIGINT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fork_with_work_queued),
                                       cmocka_unit_test(fork_while_another_thread_computes),
                                       cmocka_unit_test(an_exit_handler_reads_queued_work),
                                       cmocka_unit_test(control_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
