/* What the queue promises besides answers: its work, its barriers, its memory and its checks. */
#include "checks.h"

enum { N = 7000, RAMP_SUM = 3 * N, RAMP_BYTES = N * sizeof(double) };

static void add_one(GrB_Vector w, GrB_Vector u)
{
    OK(GrB_Vector_apply_BinaryOp2nd_FP64(w, NULL, NULL, GrB_PLUS_FP64, u, 1, NULL));
}

static int64_t sum_of(GrB_Vector v)
{
    int64_t sum = 0;
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    return sum;
}

/* Warp collectives in ten steps of a search along a path, once it is under way. */
static uint64_t work_of_sparse_steps(GrB_Index n)
{
    const mgsim_statistics *statistics = mgtest_need_sim()->statistics;
    GrB_Matrix A;
    GrB_Vector q, level;
    OK(GrB_Matrix_new(&A, GrB_BOOL, n, n));
    for (GrB_Index i = 0; i + 1 < n; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, i, i + 1));
    OK(GrB_Vector_new(&q, GrB_BOOL, n));
    OK(GrB_Vector_new(&level, GrB_INT32, n));
    OK(GrB_Vector_setElement_BOOL(q, true, 0));
    mgtest_watch watch = mgtest_watch_calls("*");
    uint64_t before = 0;
    for (int depth = 0; depth < 15; depth++) {
        if (depth == 5)
            before = statistics->warp_collectives;
        GrB_Index count;
        OK(GrB_Vector_assign_INT32(level, q, NULL, depth, GrB_ALL, n, GrB_DESC_S));
        /* A sum, since the kernel "search_level" would take ANY_PAIR. */
        OK(GrB_vxm(q, level, NULL, GxB_PLUS_PAIR_INT32, q, A, GrB_DESC_RSC));
        OK(GrB_Vector_nvals(&count, q));
        assert_int_equal(count, 1);
    }
    uint64_t work = statistics->warp_collectives - before;
    mgtest_assert_on_device(&watch);
    EXPECT(q, "15:1");
    GrB_Matrix_free(&A);
    GrB_Vector_free(&q);
    GrB_Vector_free(&level);
    return work;
}

static void a_sparse_step_costs_its_frontier(void **state)
{
    (void)state;
    uint64_t small = work_of_sparse_steps(2000);
    assert_in_range(work_of_sparse_steps(64000), 1, 2 * small);
}

static void a_pointwise_chain_needs_few_barriers(void **state)
{
    (void)state;
    mgtest_option("topology", "fused");
    GrB_Vector x = new_ramp(N);
    add_one(x, x);
    OK(GrB_Vector_wait(x, GrB_COMPLETE));
    uint64_t slots = mgtest_counter("ring.slots"), barriers = mgtest_counter("ring.barriers");
    traffic start = traffic_now();
    for (int k = 0; k < 10; k++)
        add_one(x, x);
    assert_int_equal(traffic_since(&start).launches, 0);
    assert_int_equal(sum_of(x), RAMP_SUM + 11 * N);
    assert_int_equal(traffic_since(&start).launches, 1);
    slots = mgtest_counter("ring.slots") - slots;
    assert_true(slots >= 11);
    assert_in_range(mgtest_counter("ring.barriers") - barriers, 0, slots / 2);
    GrB_Vector_free(&x);
}

static void the_kernel_cache_settles(void **state)
{
    (void)state;
    uint64_t tuned = mgtest_counter("kernel_cache.tuned");
    uint64_t hits = mgtest_counter("kernel_cache.hits");
    GrB_Vector x = new_ramp(700); /* a size class of its own */
    for (int k = 1; k <= 60; k++) {
        add_one(x, x);
        assert_int_equal(sum_of(x), (3 + k) * 700);
    }
    assert_true(mgtest_counter("kernel_cache.tuned") > tuned);
    assert_true(mgtest_counter("kernel_cache.hits") >= hits + 50);
    GrB_Vector_free(&x);
}

enum { LINKS = 12 };

/* The device's peak over a chain of new vectors, each freed once it is used, or all at the end. */
static uint64_t peak_of_chain(bool free_early)
{
    mgsim_statistics *statistics = mgtest_need_sim()->statistics;
    mg_tool_drop_device_copies();
    uint64_t floor = statistics->peak_bytes = statistics->live_bytes;
    GrB_Vector chain[LINKS + 1] = {new_ramp(N)};
    mgtest_watch watch = mgtest_watch_calls("*");
    for (int k = 1; k <= LINKS; k++) {
        OK(GrB_Vector_new(&chain[k], GrB_FP64, N));
        add_one(chain[k], chain[k - 1]);
        if (free_early)
            OK(GrB_Vector_free(&chain[k - 1]));
    }
    assert_int_equal(sum_of(chain[LINKS]), RAMP_SUM + LINKS * N);
    mgtest_assert_on_device(&watch);
    for (int k = 0; k <= LINKS; k++)
        GrB_Vector_free(&chain[k]);
    return statistics->peak_bytes - floor;
}

static void freed_temporaries_lower_the_peak(void **state)
{
    (void)state;
    uint64_t kept = peak_of_chain(false), saved = mgtest_counter("buffer_planner.bytes_saved");
    uint64_t reused = mgtest_counter("buffer_planner.buffers_reused");
    assert_in_range(peak_of_chain(true), RAMP_BYTES, kept / 2);
    assert_true(mgtest_counter("buffer_planner.buffers_reused") >= reused + LINKS / 2);
    assert_true(mgtest_counter("buffer_planner.bytes_saved") >= saved + kept / 3);
}

static void vectors_spill_under_a_tight_budget(void **state)
{
    (void)state;
    mg_tool_drop_device_copies();
    mgtest_budget((uint64_t)RAMP_BYTES * 8);
    GrB_Vector chain[2 * LINKS] = {new_ramp(N)};
    mgtest_watch watch = mgtest_watch_calls("*");
    uint64_t downloads = mgtest_counter("vector_downloads");
    for (int k = 1; k < 2 * LINKS; k++) {
        OK(GrB_Vector_new(&chain[k], GrB_FP64, N));
        add_one(chain[k], chain[k - 1]);
    }
    for (int k = 0; k < 2 * LINKS; k++) {
        assert_int_equal(sum_of(chain[k]), RAMP_SUM + k * N);
        GrB_Vector_free(&chain[k]);
    }
    mgtest_assert_on_device(&watch);
    assert_true(mgtest_counter("vector_downloads") > downloads);
}

static void empty_and_iso_vectors_are_not_uploaded(void **state)
{
    (void)state;
    GrB_Vector ones, w;
    OK(GrB_Vector_new(&ones, GrB_FP64, N));
    OK(GrB_Vector_new(&w, GrB_FP64, N));
    mgtest_option("mode", "off");
    OK(GrB_Vector_assign_FP64(ones, NULL, NULL, 1, GrB_ALL, N, NULL));
    mgtest_option("mode", "always");
    traffic start = traffic_now();
    OK(GrB_Vector_eWiseAdd_BinaryOp(w, NULL, NULL, GrB_PLUS_FP64, w, ones, NULL));
    assert_int_equal(sum_of(w), N);
    assert_int_equal(traffic_since(&start).on_device, 2);
    assert_int_equal(traffic_since(&start).vector_crossings, 0);
    GrB_Vector_free(&ones);
    GrB_Vector_free(&w);
}

static void names_and_settings_survive(void **state)
{
    (void)state;
    enum { NAME = 10 }; /* GrB_NAME, since version 9 */
    typedef GrB_Info accessor(GrB_Vector, char *, int);
    accessor *set = (accessor *)mgtest_function("GrB_Vector_set_String");
    accessor *get = (accessor *)mgtest_function("GrB_Vector_get_String");
    char name[256] = "ranks";
    GrB_Vector x = new_ramp(N), copy;
    mgtest_vector_sparsity(x, GxB_SPARSE);
    if (set)
        OK(set(x, name, NAME));
    mgtest_watch watch = mgtest_watch_calls("*");
    add_one(x, x);
    OK(GrB_Vector_dup(&copy, x));
    assert_int_equal(mgtest_vector_format(x), GxB_SPARSE);
    assert_int_equal(mgtest_vector_format(copy), GxB_SPARSE);
    mgtest_assert_on_device(&watch);
    for (int k = 0; get && k < 2; k++) {
        *name = 0;
        OK(get(k ? copy : x, name, NAME));
        assert_string_equal(name, "ranks");
    }
    GrB_Vector_free(&x);
    GrB_Vector_free(&copy);
}

/* Each read runs the queue, as blocking mode would. */
static void editing_element_by_element_moves_to_the_host(void **state)
{
    (void)state;
    GrB_Vector x = new_ramp(N);
    add_one(x, x);
    traffic start = traffic_now();
    for (GrB_Index i = 0; i < N; i++) {
        double value = 0;
        OK(GrB_Vector_extractElement_FP64(&value, x, i));
        OK(GrB_Vector_setElement_FP64(x, 2 * value, i));
    }
    assert_in_range(traffic_since(&start).vector_crossings, 1, 9);
    assert_int_equal(sum_of(x), 2 * (RAMP_SUM + N));
    GrB_Vector_free(&x);
}

/* A replay on the CPU would need the monoid. */
static void freeing_the_monoid_of_a_semiring_runs_the_queue(void **state)
{
    (void)state;
    GrB_Monoid plus;
    GrB_Semiring plus_times;
    OK(GrB_Monoid_new_FP64(&plus, GrB_PLUS_FP64, 0));
    OK(GrB_Semiring_new(&plus_times, plus, GrB_TIMES_FP64));
    GrB_Matrix A = mgtest_matrix(3, "0>1(2) 0>2(3)", GrB_FP64);
    GrB_Vector x = new_ramp(3);
    mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    OK(GrB_mxv(x, NULL, NULL, plus_times, A, x, NULL));
    OK(GrB_Monoid_free(&plus));
    mgtest_assert_on_device(&watch);
    OK(GrB_Semiring_free(&plus_times));
    EXPECT(x, "0:8");
    GrB_Matrix_free(&A);
    GrB_Vector_free(&x);
}

static void work_is_marked_for_a_profiler(void **state)
{
    (void)state;
    const mgsim_statistics *seen = mgtest_need_sim()->statistics;
    GrB_Vector v = new_ramp(100);
    const uint64_t before = seen->ranges;
    OK(GrB_Vector_apply(v, NULL, NULL, GrB_AINV_FP64, v, NULL));
    free(mgtest_reals(v, 0));
    assert_int_equal(seen->ranges - before, 3); /* the upload, the queue and the download */
    GrB_Vector_free(&v);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(work_is_marked_for_a_profiler),
        MGTEST_CASE(a_sparse_step_costs_its_frontier),
        MGTEST_CASE(a_pointwise_chain_needs_few_barriers),
        MGTEST_CASE(the_kernel_cache_settles),
        MGTEST_CASE(freed_temporaries_lower_the_peak),
        MGTEST_CASE(vectors_spill_under_a_tight_budget),
        MGTEST_CASE(empty_and_iso_vectors_are_not_uploaded),
        MGTEST_CASE(names_and_settings_survive),
        MGTEST_CASE(editing_element_by_element_moves_to_the_host),
        MGTEST_CASE(freeing_the_monoid_of_a_semiring_runs_the_queue),
    };
    return MGTEST_RUN(tests);
}
