/* The calls that would otherwise break a loop: single elements, subassign, and GrB_get. */
#include "checks.h"

#define ALL(n) GrB_ALL, n

static void expect_element(GrB_Vector v, GrB_Index place, double expected)
{
    double value = -77;
    GrB_Info info = isnan(expected) ? GrB_NO_VALUE : GrB_SUCCESS;
    assert_int_equal(GrB_Vector_extractElement_FP64(&value, v, place), info);
    assert_int_equal(GxB_Vector_isStoredElement(v, place), info);
    assert_true(value == (isnan(expected) ? -77 : expected));
}

static void elements_are_read_in_place(void)
{
    for (type_id type = T_INT32; type < DEVICE_TYPE_COUNT; type++) {
        GrB_Vector sparse = resident_of(type, 500, "0:4 77:0 499:9");
        GrB_Vector full = resident_of(type, 3, "0:4 1:5 2:6");
        GrB_Vector iso = resident_of(type, 9, "1:7 8:7");
        traffic start = traffic_now();
        expect_element(sparse, 0, 4);
        expect_element(sparse, 77, 0);
        expect_element(sparse, 78, NAN);
        expect_element(sparse, 499, 9);
        expect_element(full, 2, 6);
        OK(GrB_Vector_assign_INT32(iso, iso, NULL, 3, ALL(9), GrB_DESC_S)); /* still queued */
        expect_element(iso, 8, 3);
        expect_element(iso, 7, NAN);
        OK(GrB_Vector_assign_INT32(iso, NULL, NULL, 2, ALL(9), NULL));
        expect_element(iso, 7, 2);
        OK(GrB_Vector_clear(full));
        expect_element(full, 2, NAN);
        assert_stayed(&start);
    }
}

static void elements_are_cast(void)
{
    GrB_Vector v = resident_of(T_FP64, 4, "0:-1.9 1:300.7 2:nan");
    GrB_Vector flags = resident_of(T_BOOL, 4, "0:1 1:0"),
               negative = resident_of(T_INT32, 4, "1:-5");
    GrB_Scalar s = scalar_of(T_INT32, "8");
    traffic start = traffic_now();
    uint8_t byte = 9;
    bool truth = false;
    OK(GrB_Vector_extractElement_UINT8(&byte, v, 0));
    assert_int_equal(byte, 0);
    OK(GrB_Vector_extractElement_UINT8(&byte, v, 1));
    assert_int_equal(byte, 255);
    OK(GrB_Vector_extractElement_BOOL(&truth, v, 2));
    assert_true(truth);
    expect_element(flags, 0, 1);
    expect_element(flags, 1, 0);
    expect_element(negative, 1, -5);
    OK(GrB_Vector_reduce_Monoid_Scalar(s, NULL, GrB_PLUS_MONOID_INT32, negative, NULL));
    OK(GrB_Vector_extractElement_Scalar(s, v, 1)); /* after the queued write of s */
    expect_element((GrB_Vector)s, 0, 300);
    OK(GrB_Vector_extractElement_Scalar(s, v, 3));
    expect_element((GrB_Vector)s, 0, NAN);
    assert_stayed(&start);
}

static void bad_reads_fail_as_on_the_cpu(void)
{
    GrB_Type pair;
    GrB_Scalar s;
    double value[2];
    OK(GrB_Type_new(&pair, sizeof value));
    OK(GrB_Scalar_new(&s, pair));
    for (GrB_Index place = 0; place < 2; place++) {
        GrB_Vector v = resident_of(T_FP64, 4, "0:1 2:3");
        assert_int_equal(GrB_Vector_extractElement_FP64(NULL, v, place), GrB_NULL_POINTER);
        assert_int_equal(GrB_Vector_extractElement_Scalar(NULL, v, place), GrB_NULL_POINTER);
        assert_int_equal(GrB_Vector_extractElement_UDT(value, v, 0), GrB_DOMAIN_MISMATCH);
        GrB_Vector on_host = vector_of(T_FP64, 4, "0:1 2:3");
        assert_int_equal(GrB_Vector_extractElement_UDT(value, v, place),
                         GrB_Vector_extractElement_UDT(value, on_host, place));
        assert_int_equal(GrB_Vector_extractElement_Scalar(s, v, place),
                         GrB_Vector_extractElement_Scalar(s, on_host, place));
        assert_int_equal(GxB_Vector_isStoredElement(v, place ? 4 : UINT64_C(1) << 32),
                         GxB_Vector_isStoredElement(on_host, 4));
        v = resident_of(T_FP64, 4, "0:1 2:3");
        assert_int_equal(GrB_Vector_extractElement_FP64(value, v, place ? 4 : UINT64_MAX),
                         GrB_INVALID_INDEX);
        EXPECT(v, "0:1 2:3");
    }
    GrB_Scalar_free(&s);
    GrB_Type_free(&pair);
}

static void many_reads_end_in_one_download(void **state)
{
    (void)state;
    GrB_Vector v = new_ramp(700);
    OK(GrB_Vector_apply(v, NULL, NULL, GrB_AINV_FP64, v, NULL));
    OK(GrB_Vector_wait(v, GrB_COMPLETE));
    traffic start = traffic_now();
    for (GrB_Index i = 0; i < 700; i++)
        expect_element(v, i, -(double)(i % 7));
    assert_int_equal(traffic_since(&start).vector_crossings, 1);
    assert_in_range(traffic_since(&start).bytes_to_host, 700 * 8, 700 * 9 + 8 * 9);
    GrB_Vector_free(&v);
}

/* As LAGraph's extended BFS does, for more levels than a vector has free reads. */
static void a_search_tests_for_its_destination(void)
{
    enum { N = 24 };
    char edges[200] = "";
    for (int i = 0; i + 1 < N; i++)
        snprintf(edges + strlen(edges), sizeof edges - strlen(edges), "%s%d>%d", i ? " " : "", i,
                 i + 1);
    GrB_Matrix A = matrix_of(T_BOOL, N, edges);
    GrB_Vector q = resident_of(T_INT32, N, "0:0"), parent = resident_of(T_INT32, N, "0:0");
    GrB_Vector level = resident_of(T_INT32, N, "0:0");
    traffic start = traffic_now();
    for (int depth = 0; GxB_Vector_isStoredElement(level, 20) == GrB_NO_VALUE; depth++)
        bfs_level(q, parent, level, depth, A, "ANY");
    expect_element(level, 20, 20);
    expect_element(parent, 20, 19);
    expect_element(level, 21, NAN);
    assert_stayed(&start);
}

static void elements_are_removed_in_place(void)
{
    GrB_Vector sparse = resident_of(T_FP32, 500, "0:4 77:0 499:9");
    GrB_Vector full = resident_of(T_INT64, 3, "0:4 1:5 2:6"), iso = resident_of(T_BOOL, 3, "0:1");
    GrB_Index count;
    int64_t sum;
    traffic start = traffic_now();
    OK(GrB_Vector_removeElement(sparse, 77));
    OK(GrB_Vector_removeElement(sparse, 77));
    OK(GrB_Vector_removeElement(sparse, 78));
    OK(GrB_Vector_removeElement(sparse, 0));
    OK(GrB_Vector_setElement_FP32(sparse, 2, 0));
    OK(GrB_Vector_nvals(&count, sparse));
    assert_int_equal(count, 2);
    OK(GrB_Vector_removeElement(full, 1));
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, full, NULL));
    assert_int_equal(sum, 10);
    OK(GrB_Vector_assign_BOOL(iso, NULL, NULL, true, ALL(3), NULL));
    OK(GrB_Vector_removeElement(iso, 2));
    expect_element(iso, 2, NAN);
    assert_stayed(&start);
    assert_int_equal(GrB_Vector_removeElement(full, 3), GrB_INVALID_INDEX);
    EXPECT(sparse, "0:2 499:9");
    EXPECT(full, "0:4 2:6");
    EXPECT(iso, "0:1 1:1");
}

static void many_removals_go_to_the_cpu(void)
{
    GrB_Vector v = resident_of(T_INT32, 40, "0:1 5:2 30:3 39:4");
    traffic start = traffic_now();
    for (GrB_Index i = 1; i < 39; i++)
        OK(GrB_Vector_removeElement(v, i));
    assert_int_equal(traffic_since(&start).vector_crossings, device_in_use());
    EXPECT(v, "0:1 39:4");
}

static void subassign_is_queued(void)
{
    GrB_Vector w = vector_of(T_INT32, 5, "0:1 1:2 4:5"), m = vector_of(T_BOOL, 5, "1:1 2:1 3:0");
    GrB_Vector u = vector_of(T_FP64, 5, "2:7.5 3:8"), two = vector_of(T_INT32, 2, "1:6");
    const GrB_Index list[] = {4, 0};
    GIVES(w, "0:1 1:9 2:9 3:9 4:5", GxB_Vector_subassign_INT32(w, m, NULL, 9, ALL(5), GrB_DESC_S));
    GIVES(w, "0:1 2:7 3:9 4:5", GxB_Vector_subassign(w, m, NULL, u, ALL(5), NULL));
    GIVES(w, "0:1 3:17 4:5", GxB_Vector_subassign(w, m, GrB_PLUS_INT32, u, ALL(5), GrB_DESC_RC));
    /* Without a mask, replace deletes nothing outside the list. */
    GIVES(w, "0:6 3:17", GxB_Vector_subassign(w, NULL, NULL, two, list, 2, GrB_DESC_R));
    GIVES(w, "0:8 3:17 4:2",
          GxB_Vector_subassign_Scalar(w, NULL, GrB_PLUS_INT32, scalar_of(T_FP32, "2"), list, 2,
                                      NULL));
    GIVES(w, "3:17",
          GxB_Vector_subassign_Scalar(w, NULL, NULL, scalar_of(T_INT32, ""), list, 2, NULL));
    GIVES(w, "3:4", GxB_Vector_subassign_UINT8(w, w, NULL, 4, ALL(5), NULL));
}

/* The mask has the list's length, and replace keeps to the list. */
static void subassign_under_a_mask_of_its_list(void)
{
    const GrB_Index list[] = {2, 1, 0};
    GrB_Vector w = resident_of(T_INT32, 3, "0:1 1:2 2:3"), m = vector_of(T_BOOL, 3, "0:1");
    mgtest_watch watch = mgtest_watch_calls("GxB_Vector_subassign_INT32");
    OK(GxB_Vector_subassign_INT32(w, m, NULL, 9, list, 3, NULL));
    EXPECT(w, "0:1 1:2 2:9");
    OK(GxB_Vector_subassign_INT32(w, NULL, NULL, 9, list, 2, GrB_DESC_RC));
    EXPECT(w, "0:1");
    if (device_in_use())
        mgtest_assert_on_cpu(&watch, MG_UNSUPPORTED_FORM);

    w = resident_of(T_INT32, 2, "0:1");
    assert_int_equal(GxB_Vector_subassign(w, NULL, NULL, m, ALL(2), NULL), GrB_DIMENSION_MISMATCH);
    assert_int_equal(GxB_Vector_subassign_INT32(w, NULL, NULL, 9, list, 2, NULL),
                     GrB_INDEX_OUT_OF_BOUNDS);
    EXPECT(w, "0:1");
}

static void the_header_is_read_in_place(void)
{
    enum { NAME = 10, TYPE_CODE = 102, TYPE_NAME = 106, FP32_CODE = 10, FORMAT = 7034 };
    typedef int getter(GrB_Vector, void *, int);
    GrB_Vector v = resident_of(T_FP32, 100, "3:1");
    char text[256];
    traffic start = traffic_now();
    OK(GxB_Vector_type_name(text, v));
    assert_string_equal(text, "float");
    mgtest_vector_sparsity(v, GxB_BITMAP);
    if (mgtest_graphblas_major() >= 9) {
        getter *get_string = (getter *)mgtest_function("GrB_Vector_get_String");
        getter *get_integer = (getter *)mgtest_function("GrB_Vector_get_INT32");
        int32_t number = 0;
        size_t size = 0;
        GrB_Scalar s = scalar_of(T_INT32, "");
        OK(get_string(v, text, TYPE_NAME));
        assert_string_equal(text, "GrB_FP32");
        OK(((getter *)mgtest_function("GrB_Vector_get_SIZE"))(v, &size, TYPE_NAME));
        assert_true(size > strlen(text));
        OK(get_integer(v, &number, TYPE_CODE));
        assert_int_equal(number, FP32_CODE);
        OK(((getter *)mgtest_function("GrB_Vector_get_Scalar"))(v, s, TYPE_CODE));
        expect_element((GrB_Vector)s, 0, FP32_CODE);
        OK(((getter *)mgtest_function("GrB_Vector_set_String"))(v, (char[]){"ranks"}, NAME));
        OK(get_string(v, text, NAME));
        assert_string_equal(text, "ranks");
        assert_stayed(&start);
        OK(get_integer(v, &number, FORMAT)); /* which depends on the entries */
        assert_int_equal(traffic_since(&start).vector_crossings, device_in_use());
        OK(get_string(v, text, NAME));
        assert_string_equal(text, "ranks");
    } else {
        assert_stayed(&start);
    }
    assert_int_equal(mgtest_vector_format(v), GxB_BITMAP);
    EXPECT(v, "3:1");
}

static void lose_the_device(void *unused)
{
    (void)unused;
    mgtest_setup(NULL);
    const mgsim_control *sim = mgtest_need_sim();
    GrB_Vector lost = resident_of(T_INT32, 9, "1:1 2:2"), kept = resident_of(T_INT32, 9, "1:1 2:2");
    int32_t value = 77;
    EXPECT(kept, "1:1 2:2");
    OK(GrB_Vector_removeElement(kept, 1));
    OK(GxB_Vector_subassign_INT32(kept, NULL, NULL, 5, (GrB_Index[]){7, 8}, 2, NULL));
    sim->settings->fault = MGSIM_FAULT_LOSE;
    sim->settings->fail_launch = 1;
    expect_element(kept, 1, NAN); /* the CPU replays both calls */
    EXPECT(kept, "2:2 7:5 8:5");
    assert_int_equal(GrB_Vector_extractElement_INT32(&value, lost, 1), GrB_INVALID_OBJECT);
    assert_int_equal(GxB_Vector_isStoredElement(lost, 0), GrB_INVALID_OBJECT);
    assert_int_equal(GrB_Vector_removeElement(lost, 1), GrB_INVALID_OBJECT);
    assert_int_equal(value, 77);
}

static void a_lost_device(void **state)
{
    mgtest_in_child(lose_the_device, state);
}

int main(void)
{
    /* A child can use a device only if this process has not started one. */
    const struct CMUnitTest first[] = {cmocka_unit_test(a_lost_device)};
    const struct CMUnitTest tests[] = {
        EVERYWHERE(elements_are_read_in_place),         EVERYWHERE(elements_are_cast),
        EVERYWHERE(bad_reads_fail_as_on_the_cpu),       MGTEST_CASE(many_reads_end_in_one_download),
        EVERYWHERE(a_search_tests_for_its_destination), EVERYWHERE(elements_are_removed_in_place),
        EVERYWHERE(many_removals_go_to_the_cpu),        EVERYWHERE(subassign_is_queued),
        EVERYWHERE(subassign_under_a_mask_of_its_list), EVERYWHERE(the_header_is_read_in_place)};
    const int failures = cmocka_run_group_tests(first, NULL, NULL);
    return failures + MGTEST_RUN(tests);
}
