/* Where mode auto puts calls on matrices. The cost model's constants are set so that a ring which
 * the simulator can afford counts as large. */
#include "rings.h"

static int in_auto_mode(void **state)
{
    mgtest_reset(state);
    mg_tool_drop_device_copies();
    mgtest_threads(1);
    mgtest_option("mode", "auto");
    mgtest_cost("recorded_entries", 1000);
    mgtest_cost("device_entries", 1000);
    mgtest_cost("known_answer_ns", 0);
    mgtest_cost("device_matrix_call_ns", 1e3);
    mgtest_cost("upload_bytes_per_ns", 1000);
    mgtest_cost("download_bytes_per_ns", 1000);
    mgtest_cost("mask_entry_ns", 1e5); /* far more than the simulator's copies can take */
    return 0;
}

static void a_masked_product_moves_and_its_result_is_followed(void **state)
{
    (void)state;
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    int64_t sum = 0;
    const uint64_t downloads = mgtest_counter("matrix_downloads");
    const mgtest_watch watch = mgtest_watch_calls("*");
    OK(count_support(C, A));
    OK(GrB_Matrix_select_INT32(C, NULL, NULL, GrB_VALUEGE_INT32, C, 3, NULL));
    OK(GrB_Matrix_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, C, NULL));
    mgtest_assert_on_device(&watch);
    assert_int_equal(sum, 2 * (4 + 3) * RING);
    assert_int_equal(mgtest_counter("matrix_downloads"), downloads);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

static void assert_support_stays_on_cpu(mg_status reason)
{
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    const uint64_t sent = mgtest_counter("bytes_to_device");
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(count_support(C, A));
    mgtest_assert_on_cpu(&watch, reason);
    assert_int_equal(mgtest_counter("bytes_to_device"), sent);
    assert_int_equal(sum_on_host(C), RING_SUPPORT);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

static void a_small_product_stays(void **state)
{
    (void)state;
    mgtest_cost("recorded_entries", RING_ENTRIES + 1);
    assert_support_stays_on_cpu(MG_SMALL);
}

static void a_product_that_cannot_repay_its_upload_stays(void **state)
{
    (void)state;
    mgtest_cost("upload_bytes_per_ns", 1e-6);
    assert_support_stays_on_cpu(MG_CPU_CHEAPER);
}

static void a_product_that_cannot_repay_its_download_stays(void **state)
{
    (void)state;
    mgtest_cost("download_bytes_per_ns", 1e-6);
    assert_support_stays_on_cpu(MG_CPU_CHEAPER);
}

static void one_hop_stays_and_a_wide_level_moves(void **state)
{
    (void)state;
    mgtest_cost("device_matrix_call_ns", 60e3);
    const double edge_ns = mgtest_cost("product_edge_ns", 100);
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, 16, RING);
    GrB_Matrix hop = new_frontier(16, 1), wide = new_frontier(16, 200);
    mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(C, NULL, NULL, GxB_PLUS_PAIR_INT32, hop, A, NULL));
    mgtest_assert_on_cpu(&watch, MG_CPU_CHEAPER);
    assert_int_equal(sum_on_host(C), 16 * 2 * REACH);

    watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(C, NULL, NULL, GxB_PLUS_PAIR_INT32, wide, A, NULL));
    mgtest_assert_on_device(&watch);
    assert_int_equal(sum_on_host(C), 16 * 200 * 2 * REACH);
    mgtest_cost("product_edge_ns", edge_ns);
    GrB_Matrix *all[] = {&A, &C, &hop, &wide};
    for (size_t i = 0; i < MGTEST_COUNT(all); i++)
        GrB_Matrix_free(all[i]);
}

static void a_select_of_host_data_stays(void **state)
{
    (void)state;
    GrB_Matrix A = new_ring(), L = new_matrix(GrB_INT32, RING, RING);
    const mgtest_watch watch = mgtest_watch_calls("GrB_Matrix_select_INT64");
    OK(GrB_Matrix_select_INT64(L, NULL, NULL, GrB_TRIL, A, -1, NULL));
    mgtest_assert_on_cpu(&watch, MG_HOST_DATA);
    assert_int_equal(sum_on_host(L), RING_ENTRIES / 2);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&L);
}

static void a_hypersparse_operand_stays(void **state)
{
    (void)state;
    enum { WIDE = 1 << 24 };
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    GrB_Matrix far = new_matrix(GrB_INT32, RING, WIDE), result = new_matrix(GrB_INT32, RING, WIDE);
    OK(GrB_Matrix_setElement_INT32(far, 1, 0, WIDE - 1));
    OK(count_support(C, A));
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(result, far, NULL, GxB_PLUS_PAIR_INT32, C, far, GrB_DESC_S));
    mgtest_assert_on_cpu(&watch, MG_SMALL);
    GrB_Matrix *all[] = {&A, &C, &far, &result};
    for (size_t i = 0; i < MGTEST_COUNT(all); i++)
        GrB_Matrix_free(all[i]);
}

static void a_product_under_a_tiny_mask_stays(void **state)
{
    (void)state;
    mgtest_cost("mask_entry_ns", 40);
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    OK(GrB_Matrix_setElement_INT32(C, 1, 0, 1));
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    OK(GrB_mxm(C, C, NULL, GxB_PLUS_PAIR_INT32, A, A, GrB_DESC_ST1));
    mgtest_assert_on_cpu(&watch, MG_CPU_CHEAPER);
    assert_int_equal(sum_on_host(C), 4);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

static void a_transpose_moves_if_it_repays_both_copies(void **state)
{
    (void)state;
    GrB_Matrix A = new_ring(), T = new_matrix(GrB_INT32, RING, RING);
    mgtest_cost("upload_bytes_per_ns", 1e-3);
    mgtest_watch watch = mgtest_watch_calls("GrB_transpose");
    OK(GrB_transpose(T, NULL, NULL, A, NULL));
    mgtest_assert_on_cpu(&watch, MG_CPU_CHEAPER);
    mgtest_cost("upload_bytes_per_ns", 1000);
    watch = mgtest_watch_calls("GrB_transpose");
    OK(GrB_transpose(T, NULL, NULL, A, NULL));
    mgtest_assert_on_device(&watch);
    assert_int_equal(sum_on_host(T), RING_ENTRIES);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&T);
}

static void a_loop_leaves_a_device_that_is_slower_than_the_cpu(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    mgtest_cost("mask_entry_ns", 1000);
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    const uint64_t on_device = mgtest_counter("calls.GrB_mxm.device");
    sim->settings->launch_ms = 100;
    for (int round = 0; round < 6; round++)
        OK(count_support(C, A));
    sim->settings->launch_ms = 0;
    assert_in_range(mgtest_counter("calls.GrB_mxm.device") - on_device, 1, 2);
    assert_int_equal(sum_on_host(C), RING_SUPPORT);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

/* What the device would have saved must outlast a change. */
static void a_graph_that_keeps_changing_is_uploaded_once(void **state)
{
    (void)state;
    GrB_Matrix A = new_ring(), C = new_matrix(GrB_INT32, RING, RING);
    const uint64_t uploads = mgtest_counter("matrix_uploads");
    mgtest_cost("upload_bytes_per_ns", 1e-6);
    OK(count_support(C, A));
    OK(GrB_Matrix_setElement_INT32(A, 1, 0, RING / 2));
    assert_int_equal(mgtest_counter("matrix_uploads"), uploads);

    /* The upload now costs more than these calls take the CPU, but less than the first missed. */
    mgtest_cost("upload_bytes_per_ns", 1e-2);
    mgtest_cost("device_matrix_call_ns", 0);
    mgtest_cost("device_product_ns", 0);
    for (GrB_Index round = 1; round < 4; round++) {
        OK(count_support(C, A));
        OK(GrB_Matrix_setElement_INT32(A, 1, round * 10, RING / 2 + round * 10));
    }
    assert_int_equal(mgtest_counter("matrix_uploads"), uploads + 1);
    assert_int_equal(sum_on_host(C), RING_SUPPORT);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&C);
}

int main(void)
{
    /* The first needs a visit that has saved nothing yet. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_loop_leaves_a_device_that_is_slower_than_the_cpu, in_auto_mode),
        cmocka_unit_test_setup(a_masked_product_moves_and_its_result_is_followed, in_auto_mode),
        cmocka_unit_test_setup(a_small_product_stays, in_auto_mode),
        cmocka_unit_test_setup(a_product_that_cannot_repay_its_upload_stays, in_auto_mode),
        cmocka_unit_test_setup(a_product_that_cannot_repay_its_download_stays, in_auto_mode),
        cmocka_unit_test_setup(one_hop_stays_and_a_wide_level_moves, in_auto_mode),
        cmocka_unit_test_setup(a_hypersparse_operand_stays, in_auto_mode),
        cmocka_unit_test_setup(a_product_under_a_tiny_mask_stays, in_auto_mode),
        cmocka_unit_test_setup(a_transpose_moves_if_it_repays_both_copies, in_auto_mode),
        cmocka_unit_test_setup(a_select_of_host_data_stays, in_auto_mode),
        cmocka_unit_test_setup(a_graph_that_keeps_changing_is_uploaded_once, in_auto_mode)};
    return MGTEST_RUN(tests);
}
