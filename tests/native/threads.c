/* The native forms beside the program's own threads, and across fork and exit. */
#include "checks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { CALLERS = 4 };

typedef struct {
    mg_graph graph;
    GrB_Matrix A;
    atomic_int rounds;
    atomic_bool stop;
} shared_matrix;

static void make(shared_matrix *shared)
{
    *shared = (shared_matrix){.graph = native_graph("dkron:8")};
    shared->A = mgtest_matrix_of(&shared->graph, GrB_FP64);
    mgtest_matrix_by_column(shared->A, true);
    MGTEST_OK(GrB_Matrix_wait(shared->A, GrB_MATERIALIZE));
}

static void discard(shared_matrix *shared)
{
    GrB_Matrix_free(&shared->A);
    mg_graph_free(&shared->graph);
}

static void *compute(void *context)
{
    shared_matrix *shared = context;
    do {
        for (algorithm which = 0; which < ALGORITHMS; which++)
            native_compare(which, shared->A, &shared->graph, native_hub(&shared->graph));
        shared->rounds++;
    } while (!shared->stop);
    return NULL;
}

/* They race to build the same layouts. */
static void several_callers_share_a_matrix(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting) {
        shared_matrix shared;
        pthread_t callers[CALLERS];
        mgtest_watch watches[ALGORITHMS];
        make(&shared);
        shared.stop = true;
        for (algorithm which = 0; which < ALGORITHMS; which++)
            watches[which] = native_watch(which);
        for (int i = 0; i < CALLERS; i++)
            assert_int_equal(pthread_create(&callers[i], NULL, compute, &shared), 0);
        for (int i = 0; i < CALLERS; i++)
            pthread_join(callers[i], NULL);
        for (algorithm which = 0; which < ALGORITHMS; which++)
            mgtest_assert_native(&watches[which]);
        discard(&shared);
    }
}

static pthread_t start_computing(shared_matrix *shared)
{
    pthread_t caller;
    make(shared);
    assert_int_equal(pthread_create(&caller, NULL, compute, shared), 0);
    while (shared->rounds == 0)
        usleep(100);
    return caller;
}

static void check_in_child(void *context)
{
    const shared_matrix *shared = context;
    native_check_all(shared->A, &shared->graph, 0);
    _exit(EXIT_SUCCESS);
}

static void skip_if_sanitized(void)
{
    if (MGTEST_SANITIZED) {
        print_message("the sanitizers do not survive threads that a fork or an exit cuts off\n");
        skip();
    }
}

static void a_child_is_forked_while_another_thread_computes(void **state)
{
    (void)state;
    skip_if_sanitized();
    shared_matrix shared;
    const pthread_t caller = start_computing(&shared);
    for (int i = 0; i < 5; i++)
        mgtest_in_child(check_in_child, &shared);
    shared.stop = true;
    pthread_join(caller, NULL);
    discard(&shared);
}

static void leave_it_computing(void *unused)
{
    (void)unused;
    static shared_matrix shared;
    start_computing(&shared);
}

static void the_process_exits_while_another_thread_computes(void **state)
{
    (void)state;
    skip_if_sanitized();
    for (int i = 0; i < 5; i++)
        mgtest_in_child(leave_it_computing, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        NATIVE_CASE(several_callers_share_a_matrix),
        NATIVE_CASE(a_child_is_forked_while_another_thread_computes),
        NATIVE_CASE(the_process_exits_while_another_thread_computes)};
    return cmocka_run_group_tests(tests, native_setup, mgtest_teardown);
}
