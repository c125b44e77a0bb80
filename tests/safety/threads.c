/* Many threads at once, and GraphBLAS's own threads calling back in. */
#include "workloads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 8 };

/* CMocka's assertions are for the main thread, so the others count their failures. */
static atomic_int failures;

static void run_threads(void *(*body)(void *))
{
    pthread_t threads[THREADS];
    failures = 0;
    for (intptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_int_equal(failures, 0);
}

static subject shared, own[THREADS];

static void *run_workloads(void *thread)
{
    const intptr_t id = (intptr_t)thread;
    for (int i = 0; i < 2 * WORKLOADS; i++) {
        const int workload = (int)(i / 2 + id) % WORKLOADS;
        subject fresh = own[id];
        failures += GrB_Matrix_dup(&fresh.A, own[id].A) != GrB_SUCCESS;
        const int info = workload_run(workload, i % 2 ? &shared : &fresh);
        if (info != GrB_SUCCESS) {
            fprintf(stderr, "%s gave %d\n", workload_name(workload), info);
            failures++;
        }
        GrB_Matrix_free(&fresh.A);
    }
    return NULL;
}

static void shared_and_private_matrices(void **state)
{
    (void)state;
    const mgtest_watch bfs = mgtest_watch_calls("MGrB_bfs"), vxm = mgtest_watch_calls("GrB_vxm");
    MGTEST_EACH_TOPOLOGY (topology)
        run_threads(run_workloads);
    mgtest_assert_on_device(&bfs);
    mgtest_assert_on_device(&vxm);
}

static void evicting_each_other(void **state)
{
    (void)state;
    const uint64_t evictions = mgtest_counter("evictions");
    for (uint64_t budget = 64 << 10; budget >= 8 << 10; budget /= 2) {
        mgtest_budget(budget);
        run_threads(run_workloads);
    }
    assert_true(mgtest_counter("evictions") > evictions);
}

static GrB_Matrix path;

static void *search_the_path(void *thread)
{
    const GrB_Index source = (uintptr_t)thread % 2;
    GrB_Vector level = NULL;
    failures += MGrB_bfs(&level, NULL, path, source, 0) != GrB_SUCCESS;
    for (GrB_Index v = 0; v < 3; v++) {
        int64_t found = -1;
        GrB_Vector_extractElement_INT64(&found, level, v);
        failures += found != (int64_t)(v - source);
    }
    GrB_Vector_free(&level);
    return NULL;
}

static void one_matrix_from_two_sources(void **state)
{
    (void)state;
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    MGTEST_EACH_TOPOLOGY (topology) {
        path = mgtest_matrix(3, "0>1 1>2", NULL);
        run_threads(search_the_path);
        GrB_Matrix_free(&path);
    }
    mgtest_assert_on_device(&watch);
}

/* Entry i is i + 100. */
static GrB_Vector table;

static void queue_the_table(void)
{
    MGTEST_OK(GrB_Vector_new(&table, GrB_INT64, VERTICES));
    MGTEST_OK(GrB_Vector_assign_INT64(table, NULL, NULL, 0, GrB_ALL, VERTICES, NULL));
    MGTEST_OK(
        GrB_Vector_apply_IndexOp_INT64(table, NULL, NULL, GrB_ROWINDEX_INT64, table, 100, NULL));
}

static void *read_the_table(void *unused)
{
    for (GrB_Index i = 0; i < VERTICES; i++) {
        GrB_Index count = 0;
        uint64_t value = 0;
        failures += GrB_Vector_nvals(&count, table) != GrB_SUCCESS || count != VERTICES;
        failures += GrB_Vector_extractElement_UINT64(&value, table, i) || value != i + 100;
    }
    return unused;
}

static void one_vector_that_only_the_device_has(void **state)
{
    (void)state;
    for (int round = 0; round < 20; round++) {
        const uint64_t downloads = mgtest_counter("vector_downloads");
        queue_the_table();
        MGTEST_OK(GrB_Vector_wait(table, GrB_MATERIALIZE));
        run_threads(read_the_table);
        assert_int_equal(mgtest_counter("vector_downloads") - downloads, 1);
        GrB_Vector_free(&table);
    }
}

static void look_up(void *result, const void *key)
{
    const int64_t i = *(const int64_t *)key;
    failures += GrB_Vector_extractElement_INT64(result, table, (GrB_Index)i % VERTICES) != 0;
    if (i % 20011 == 0)
        failures += workload_run((int)(i % WORKLOADS), &shared) != GrB_SUCCESS;
}

/* The vector is long enough for GraphBLAS to share it among OpenMP workers. */
static void an_operator_that_calls_graphblas(void **state)
{
    (void)state;
    enum { LENGTH = 200000 };
    GrB_UnaryOp operation = NULL;
    GrB_Vector keys = NULL;
    MGTEST_OK(GrB_UnaryOp_new(&operation, look_up, GrB_INT64, GrB_INT64));
    MGTEST_OK(GrB_Vector_new(&keys, GrB_INT64, LENGTH));
    for (int64_t i = 0; i < LENGTH; i++)
        MGTEST_OK(GrB_Vector_setElement_INT64(keys, i, (GrB_Index)i));
    const mgtest_watch watch = mgtest_watch_calls("GrB_Vector_apply_IndexOp_INT64");
    queue_the_table();
    MGTEST_OK(GrB_Vector_wait(table, GrB_MATERIALIZE));
    mgtest_assert_on_device(&watch);

    failures = 0;
    MGTEST_OK(GrB_Vector_apply(keys, NULL, NULL, operation, keys, NULL));
    int64_t *values = mgtest_integers(keys, -1);
    assert_int_equal(failures, 0);
    for (int64_t i = 0; i < LENGTH; i++)
        assert_int_equal(values[i], i % VERTICES + 100);
    free(values);
    GrB_Vector_free(&keys);
    GrB_Vector_free(&table);
    GrB_UnaryOp_free(&operation);
}

static int make_subjects(void **state)
{
    mgtest_setup(state);
    shared = subject_make(THREADS);
    for (int i = 0; i < THREADS; i++)
        own[i] = subject_make(i);
    return 0;
}

static int free_subjects(void **state)
{
    GrB_Matrix_free(&shared.A);
    for (int i = 0; i < THREADS; i++)
        GrB_Matrix_free(&own[i].A);
    return mgtest_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(shared_and_private_matrices), MGTEST_CASE(evicting_each_other),
        MGTEST_CASE(one_matrix_from_two_sources), MGTEST_CASE(one_vector_that_only_the_device_has),
        MGTEST_CASE(an_operator_that_calls_graphblas)};
    return cmocka_run_group_tests(tests, make_subjects, free_subjects);
}
