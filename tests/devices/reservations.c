/* The memory budget on a device whose driver reserves more than it is asked for. */
#include "support.h"

#include "backend/backend.h"

enum { MIB = 1 << 20 };

static const mgsim_control *start_paged(void)
{
    const mgsim_control *sim = mgtest_need_sim();
    sim->settings->paged = 1;
    mgtest_setup(NULL);
    return sim;
}

/* The first shared page is not charged, so that a budget below 2 MiB can still be used. */
static void assert_reserved_within(uint64_t budget)
{
    assert_in_range(mgtest_sim()->statistics->peak_reserved_bytes, 0, budget + MG_PAGE_BYTES);
}

static void lower_the_budget(void *unused)
{
    (void)unused;
    const mgsim_control *sim = start_paged();
    mg_graph graph = mgtest_generate("urand:14", &(mg_graph_options){.weights = true});
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    int served = 0, declined = 0;
    for (uint64_t budget = 24 * (uint64_t)MIB; budget > MIB; budget -= budget / 7) {
        mg_tool_drop_device_copies();
        mgtest_budget(budget);
        sim->clear_counts();
        const uint64_t uploads = mgtest_counter("matrix_uploads");
        const uint64_t calls = mgtest_counter("calls.*.device");
        mgtest_check_bfs(A, &graph, 1, 0);
        assert_reserved_within(budget);

        /* A plan that was proved to fit does fit: nothing is uploaded in vain. */
        const bool on_device = mgtest_counter("calls.*.device") > calls;
        assert_int_equal(mgtest_counter("matrix_uploads") > uploads, on_device);
        *(on_device ? &served : &declined) += 1;
    }
    assert_true(served > 0 && declined > 0);
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
    mgtest_teardown(NULL);
}

static void large_buffers_count_as_whole_pages(void **state)
{
    mgtest_in_child(lower_the_budget, state);
}

/* A vector of 1 to `size`, on the device alone. */
static GrB_Vector make_on_device(GrB_Index size)
{
    GrB_Vector v;
    MGTEST_OK(GrB_Vector_new(&v, GrB_INT64, size));
    MGTEST_OK(GrB_Vector_assign_INT64(v, NULL, NULL, 0, GrB_ALL, size, NULL));
    MGTEST_OK(GrB_Vector_apply_IndexOp_INT64(v, NULL, NULL, GrB_ROWINDEX_INT64, v, 1, NULL));
    MGTEST_OK(GrB_Vector_wait(v, GrB_COMPLETE));
    return v;
}

static void check_and_free(GrB_Vector v, GrB_Index size)
{
    int64_t last = 0;
    MGTEST_OK(GrB_Vector_extractElement_INT64(&last, v, size - 1));
    assert_int_equal(last, size);
    GrB_Vector_free(&v);
}

/* Each tiny vector keeps a page from being returned, once the larger ones beside it have gone. */
static void scatter_small_vectors(void *unused)
{
    (void)unused;
    enum { KEPT = 24, TINY = 100, LARGER = 60000, BUDGET = 6 * MIB };
    const mgsim_control *sim = start_paged();
    const mgtest_watch watch = mgtest_watch_calls("GrB_Vector_apply_IndexOp_INT64");
    GrB_Vector kept[KEPT];
    mgtest_budget(BUDGET);
    for (GrB_Index i = 0; i < KEPT; i++) {
        kept[i] = make_on_device(TINY);
        check_and_free(make_on_device(LARGER + 100 * i), LARGER + 100 * i);
        assert_in_range(sim->statistics->reserved_bytes, 0, BUDGET + MG_PAGE_BYTES);
    }
    mgtest_assert_on_device(&watch);
    for (int i = 0; i < KEPT; i++)
        check_and_free(kept[i], TINY);
    mgtest_teardown(NULL);
}

static void half_empty_pages_count_too(void **state)
{
    mgtest_in_child(scatter_small_vectors, state);
}

static void fill_the_device_and_change_kernel(void *unused)
{
    (void)unused;
    enum { SIZE = 200000, VECTORS = 12 };
    mgsim_settings *settings = mgtest_need_sim()->settings;
    settings->memory = 24 * (uint64_t)MIB;
    start_paged();
    GrB_Vector vectors[VECTORS];
    for (int i = 0; i < VECTORS; i++)
        vectors[i] = make_on_device(SIZE);

    settings->kernel_bytes = 4 * (uint64_t)MIB;
    mg_graph graph = mgtest_generate("kron:6", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    const uint64_t evictions = mgtest_counter("evictions");
    mgtest_check_bfs(A, &graph, 1, MGrB_SYMMETRIC);
    mgtest_assert_on_device(&watch);
    assert_true(mgtest_counter("evictions") > evictions);

    for (int i = 0; i < VECTORS; i++)
        check_and_free(vectors[i], SIZE);
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
    mgtest_teardown(NULL);
}

static void a_new_kernel_gets_memory_by_eviction(void **state)
{
    mgtest_in_child(fill_the_device_and_change_kernel, state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(large_buffers_count_as_whole_pages),
                                       cmocka_unit_test(half_empty_pages_count_too),
                                       cmocka_unit_test(a_new_kernel_gets_memory_by_eviction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
