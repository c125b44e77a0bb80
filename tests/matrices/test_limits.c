/* Calls on matrices at their limits: what stays on the CPU and why, tight memory, a watchdog, a
 * lost device, a fork and verification. Each case runs in a child, with a device of its own. */
#include "rings.h"

static void add_ints(void *z, const void *x, const void *y)
{
    *(int32_t *)z = *(const int32_t *)x + *(const int32_t *)y;
}

static void refuse(void *unused)
{
    mgtest_setup(unused);
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(C, NULL, NULL, GxB_PLUS_PAIR_INT32, A, A, NULL));
    mgtest_assert_on_cpu(&watch, MG_UNBOUNDED);
    assert_int_equal(sum_on_host(C), RING_ENTRIES * 2 * REACH);

    GrB_BinaryOp own;
    GrB_Semiring semiring;
    OK(GrB_BinaryOp_new(&own, add_ints, GrB_INT32, GrB_INT32, GrB_INT32));
    OK(GrB_Semiring_new(&semiring, GrB_PLUS_MONOID_INT32, own));
    watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(C, A, NULL, semiring, A, A, GrB_DESC_RS));
    mgtest_assert_on_cpu(&watch, MG_UNSUPPORTED_OPERATOR);
    assert_int_equal(sum_on_host(C), 2 * RING_SUPPORT);
    assert_int_equal(mgtest_counter("matrix_uploads"), 0);
    GrB_Semiring_free(&semiring);
    GrB_BinaryOp_free(&own);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
    mgtest_teardown(NULL);
}

static void use_maths(void *unused)
{
    mgtest_setup(unused);
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    GrB_Matrix Q = new_frontier(3, 1);
    const mgtest_watch watch = mgtest_watch_calls("*");
    OK(count_support(C, A));
    OK(GrB_Matrix_apply_BinaryOp2nd_FP64(C, NULL, NULL, GxB_POW_FP64, C, 2, NULL));
    OK(GrB_mxm(Q, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, Q, C, NULL));
    OK(GrB_Matrix_apply(Q, NULL, GrB_DIV_INT32, GxB_SQRT_FP64, Q, NULL));
    mgtest_assert_on_device(&watch);
    assert_int_equal(sum_on_host(C), 2 * (16 + 9 + 4) * RING);
    assert_int_equal(sum_on_host(Q), 3 * 2 * (4 + 3 + 2));
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
    GrB_Matrix_free(&Q);
    mgtest_teardown(NULL);
}

/* Under a growing budget, a level goes from the CPU to a sparse plan and then to the transpose too.
 * A plan that was accepted never runs out of memory. */
static void raise_the_budget(void *unused)
{
    mgtest_setup(unused);
    GrB_Matrix A = new_ring();
    bool was_refused = false, was_downgraded = false;
    for (uint64_t budget = 16 << 10; !mgtest_counter("topologies.fused"); budget += 16 << 10) {
        GrB_Matrix Q = new_frontier(8, 2);
        const uint64_t refusals = mgtest_counter("calls.GrB_mxm.reasons.device_memory");
        const uint64_t sent = mgtest_counter("bytes_to_device");
        mg_tool_drop_device_copies();
        mgtest_budget(budget);
        OK(GrB_mxm(Q, NULL, NULL, GxB_PLUS_PAIR_INT32, Q, A, GrB_DESC_T1));
        bool refused = mgtest_counter("calls.GrB_mxm.reasons.device_memory") > refusals;
        assert_true(refused == (mgtest_counter("bytes_to_device") == sent));
        assert_true(mgtest_counter("peak_device_bytes") <= budget);
        assert_int_equal(sum_on_host(Q), 8 * 2 * 2 * REACH);
        was_refused |= refused;
        was_downgraded |= mgtest_counter("downgrades") > 0;
        GrB_Matrix_free(&Q);
    }
    assert_true(was_refused && was_downgraded);
    GrB_Matrix_free(&A);
    mgtest_teardown(NULL);
}

static void drive_a_display(void *unused)
{
    OK(GrB_init(GrB_NONBLOCKING));
    mgtest_choose_backend();
    mgtest_need_sim()->settings->watchdog_work = 16ULL * RING_ENTRIES;
    mgtest_start_device();
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(count_support(C, A));
    mgtest_assert_on_device(&watch);
    assert_true(mgtest_counter("launches") > 6); /* five passes, and the merge */
    assert_int_equal(sum_on_host(C), RING_SUPPORT);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
    mgtest_teardown(unused);
}

static void lose_the_device(void *unused)
{
    mgtest_setup(unused);
    mgsim_settings *settings = mgtest_need_sim()->settings;
    GrB_Matrix A = new_ring(), lost = new_matrix(GrB_INT32, RING, RING), copy = NULL;
    GrB_Vector levels = NULL;
    GrB_Index count;
    OK(count_support(lost, A));
    OK(GrB_Matrix_setElement_INT32(A, 1, 0, RING / 2));
    settings->fault = MGSIM_FAULT_LOSE;
    settings->fail_copy = 1;
    assert_int_equal(GrB_Matrix_extractTuples_INT32(NULL, NULL, NULL, &count, lost),
                     GrB_INVALID_OBJECT);
    assert_int_equal(GrB_Matrix_nvals(&count, lost), GrB_INVALID_OBJECT);
    assert_int_equal(GrB_Matrix_dup(&copy, lost), GrB_INVALID_OBJECT);
    assert_int_equal(GrB_Matrix_setElement_INT32(lost, 1, 0, 0), GrB_INVALID_OBJECT);
    assert_int_equal(count_support(A, lost), GrB_INVALID_OBJECT);
    assert_int_equal(MGrB_bfs(&levels, NULL, lost, 0, 0), GrB_INVALID_OBJECT);

    assert_int_equal(sum_on_host(A), RING_ENTRIES + 1); /* the host had it, change and all */
    OK(GrB_Matrix_clear(lost));
    OK(count_support(lost, A));
    assert_int_equal(sum_on_host(lost), RING_SUPPORT);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&lost);
    mgtest_teardown(NULL);
}

static void read_in_child(void *C)
{
    assert_int_equal(sum_on_host(C), RING_SUPPORT);
}

static void fork_with_a_result_on_the_device(void *unused)
{
    mgtest_setup(unused);
    mgtest_threads(1); /* a child cannot use its parent's OpenMP threads */
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    OK(count_support(C, A));
    assert_int_equal(mgtest_counter("matrix_downloads"), 0);
    mgtest_in_child(read_in_child, C);
    assert_int_equal(mgtest_counter("matrix_downloads"), 1);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
    mgtest_teardown(NULL);
}

static void verify(void *flip)
{
    mgtest_setup(NULL);
    mgtest_option("verify", "1");
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT64, RING, RING);
    if (flip) { /* the values are the one download of this size */
        mgsim_settings *settings = mgtest_need_sim()->settings;
        settings->flip_download = 1;
        settings->flip_min_bytes = RING_ENTRIES * sizeof(int64_t);
        settings->flip_byte = (size_t)2 * REACH * 10 * sizeof(int64_t);
    }
    int64_t sum = 0;
    OK(count_support(C, A));
    OK(GrB_Matrix_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, C, NULL));
    assert_int_equal(sum, RING_SUPPORT);
    assert_int_equal(mgtest_counter("verified"), 2);
    assert_int_equal(mgtest_counter("mismatches") > 0, flip != NULL);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
    mgtest_teardown(NULL);
}

static void in_child(void **body)
{
    mgtest_in_child(*(void (**)(void *)) * body, NULL);
}

static void a_flipped_byte_names_the_call_and_the_entry(void **state)
{
    mgtest_child child = mgtest_in_child(verify, state);
    assert_int_equal(mgtest_occurrences(&child, "mismatch in GrB_mxm at entry (10, 7):"), 1);
}

#define IN_CHILD(body)                                                                             \
    {                                                                                              \
        .name = #body, .test_func = in_child, .initial_state = (void (*[])(void *))                \
        {                                                                                          \
            body                                                                                   \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_CHILD(refuse),           IN_CHILD(use_maths),
        IN_CHILD(raise_the_budget), IN_CHILD(drive_a_display),
        IN_CHILD(lose_the_device),  IN_CHILD(fork_with_a_result_on_the_device),
        IN_CHILD(verify),           cmocka_unit_test(a_flipped_byte_names_the_call_and_the_entry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
