/* GraphBLAS 10's extract and assign with a vector in place of the index list. */
#include "checks.h"

/* Older headers lack these. The source of the third is a GrB_Scalar. */
typedef int indexed(GrB_Vector w, GrB_Vector mask, GrB_BinaryOp accum, void *source,
                    GrB_Vector indices, GrB_Descriptor descriptor);
static indexed *extract, *assign, *assign_scalar;

static const type_id index_types[] = {T_INT32, T_UINT32, T_INT64, T_UINT64};

static void extract_by_a_resident_vector(void)
{
    for (size_t i = 0; i < MGTEST_COUNT(index_types); i++) {
        GrB_Vector u = resident_of(T_FP64, 5, "0:10 1:11 4:14");
        GrB_Vector at = resident_of(index_types[i], 4, "0:4 1:2 2:0 3:4");
        GrB_Vector w = resident_of(T_INT32, 4, "1:1 3:3"), m = resident_of(T_BOOL, 4, "0:1 3:0");
        GrB_Vector all = vector_of(T_FP32, 4, "");
        traffic start = traffic_now();
        OK(extract(all, NULL, NULL, u, at, NULL));
        OK(extract(w, m, GrB_PLUS_INT32, u, at, GrB_DESC_RC));
        OK(GrB_Vector_wait(w, GrB_COMPLETE));
        assert_stayed(&start);
        EXPECT(all, "0:14 2:10 3:14");
        EXPECT(w, "1:1 2:10 3:17");
    }
}

/* Indices that are queued, that are one value, or that change before the queue has run. */
static void the_indices_are_those_at_the_call(void)
{
    GrB_Vector u = resident_of(T_INT64, 3, "0:10 1:11 2:12"), w = vector_of(T_INT64, 3, "");
    GrB_Vector at = resident_of(T_INT32, 3, "0:1 1:0 2:1");
    OK(GrB_Vector_apply_BinaryOp2nd_INT32(at, NULL, NULL, GrB_PLUS_INT32, at, 1, NULL));
    OK(extract(w, NULL, NULL, u, at, NULL));
    OK(GrB_Vector_assign_INT32(at, NULL, NULL, 1000000, GrB_ALL, 3, NULL));
    EXPECT(w, "0:12 1:11 2:12");
    OK(GrB_Vector_assign_INT32(at, NULL, NULL, 1, GrB_ALL, 3, NULL));
    GIVES(w, "0:11 1:11 2:11", extract(w, NULL, NULL, u, at, NULL));
}

/* FastSV's grandparent = parent(parent), until every vertex of a path points to its first. */
static void pointers_jump(void **state)
{
    (void)state;
    enum { N = 3000 };
    const mgsim_control *sim = mgtest_sim();
    MGTEST_EACH_TOPOLOGY (topology) {
        GrB_Vector parent, grandparent;
        OK(GrB_Vector_new(&parent, GrB_UINT32, N));
        OK(GrB_Vector_new(&grandparent, GrB_UINT32, N));
        for (uint32_t v = 0; v < N; v++)
            OK(GrB_Vector_setElement_UINT32(parent, v ? v - 1 : 0, v));
        OK(GrB_Vector_apply(parent, NULL, NULL, GrB_IDENTITY_UINT32, parent, NULL));
        traffic start = traffic_now();
        if (sim)
            sim->settings->check_races = 1;
        for (int round = 0; round < 5; round++) {
            OK(extract(grandparent, NULL, NULL, parent, parent, NULL));
            OK(GrB_Vector_assign(parent, NULL, GrB_MIN_UINT32, grandparent, GrB_ALL, N, NULL));
        }
        OK(GrB_Vector_wait(parent, GrB_COMPLETE));
        if (sim)
            sim->settings->check_races = 0;
        assert_stayed(&start);
        int64_t *got = mgtest_integers(parent, -1);
        for (int64_t v = 0; v < N; v++)
            assert_int_equal(got[v], v > 32 ? v - 32 : 0);
        free(got);
        GrB_Vector_free(&parent);
        GrB_Vector_free(&grandparent);
    }
}

static void the_output_is_an_input(void)
{
    GrB_Vector p = resident_of(T_INT64, 4, "0:1 1:2 2:3 3:0");
    GrB_Vector u = resident_of(T_INT64, 4, "0:3 1:2 2:1 3:0");
    GIVES(p, "0:2 1:1 2:0 3:3", extract(p, NULL, NULL, u, p, NULL));
    p = resident_of(T_INT64, 4, "0:1 1:2 2:3 3:0");
    OK(extract(p, NULL, NULL, p, p, NULL));
    EXPECT(p, "0:2 1:3 2:0 3:1");
    p = resident_of(T_INT64, 4, "0:1 1:2 2:3 3:0");
    GIVES(p, "0:0 1:3 2:2 3:1", assign(p, NULL, NULL, u, p, NULL));
}

static void a_list_is_made_of_the_values(void)
{
    GrB_Vector u = vector_of(T_INT32, 5, "0:10 1:11 4:14"), w = vector_of(T_INT32, 2, "");
    GrB_Vector sparse = resident_of(T_UINT64, 90, "7:4 80:1");
    GIVES(w, "0:14 1:11", extract(w, NULL, NULL, u, sparse, NULL));
    GIVES(w, "0:10 1:10", extract(w, NULL, NULL, u, vector_of(T_INT32, 2, "0:0 1:0"), NULL));
    GIVES(u, "0:10 1:21 4:24", assign(u, NULL, GrB_PLUS_INT32, w, sparse, NULL));
    GIVES(u, "0:10 1:7 4:7", assign_scalar(u, NULL, NULL, scalar_of(T_FP64, "7"), sparse, NULL));
    GIVES(u, "0:10", assign_scalar(u, NULL, NULL, scalar_of(T_FP64, ""), sparse, NULL));
    /* No vector means every index. */
    GIVES(w, "0:3 1:3", assign_scalar(w, NULL, NULL, scalar_of(T_INT32, "3"), NULL, NULL));
    GIVES(w, "1:2", assign(w, NULL, NULL, vector_of(T_INT32, 2, "1:2"), NULL, NULL));
    GIVES(w, "0:5", extract(w, NULL, NULL, vector_of(T_INT32, 2, "0:5"), NULL, NULL));
    /* GraphBLAS casts these. */
    u = resident_of(T_INT32, 5, "0:10 1:11 4:14");
    OK(extract(w, NULL, NULL, u, resident_of(T_FP64, 2, "0:4 1:1"), NULL));
    EXPECT(w, "0:14 1:11");
}

static void descriptors_choose_the_list(void)
{
    enum { ROW_LIST = 7094, USE_VALUES = 0, USE_INDICES = 7060, IS_STRIDE = 7061 };
    typedef int setter(GrB_Descriptor, int32_t, int);
    setter *set = (setter *)mgtest_function("GrB_Descriptor_set_INT32");
    GrB_Descriptor own;
    GrB_Vector u = resident_of(T_INT32, 5, "0:10 1:11 2:12 3:13 4:14");
    GrB_Vector w = vector_of(T_INT32, 3, "");
    const char *const text = "0:0 1:4 2:2";
    OK(GrB_Descriptor_new(&own));
    OK(set(own, USE_INDICES, ROW_LIST));
    OK(extract(w, NULL, NULL, u, resident_of(T_INT64, 3, text), own));
    EXPECT(w, "0:10 1:11 2:12");
    OK(set(own, IS_STRIDE, ROW_LIST));
    OK(extract(w, NULL, NULL, u, resident_of(T_INT64, 3, text), own));
    EXPECT(w, "0:10 1:12 2:14");
    OK(set(own, USE_VALUES, ROW_LIST));
    GIVES(w, "0:10 1:14 2:12", extract(w, NULL, NULL, u, resident_of(T_INT64, 3, text), own));
    GrB_Descriptor_free(&own);
}

static void bad_indices_fail_at_once(void)
{
    static const struct {
        type_id type;
        const char *text;
    } bad[] = {{T_INT32, "0:1 1:-1"},
               {T_INT64, "0:-2 1:0"},
               {T_UINT32, "0:0 1:3"},
               {T_UINT64, "0:0 1:4294967296"},
               {T_INT64, "0:3 1:3"}};
    for (size_t i = 0; i < 2 * MGTEST_COUNT(bad); i++) {
        GrB_Vector (*make)(type_id, GrB_Index, const char *) = i % 2 ? resident_of : vector_of;
        GrB_Vector three = resident_of(T_INT32, 3, "0:1 2:3"), two = resident_of(T_INT32, 2, "1:5");
        GrB_Vector at = make(bad[i / 2].type, 2, bad[i / 2].text);
        assert_int_equal(extract(two, NULL, NULL, three, at, NULL), GrB_INDEX_OUT_OF_BOUNDS);
        assert_int_equal(assign(three, NULL, NULL, two, at, NULL), GrB_INDEX_OUT_OF_BOUNDS);
        EXPECT(two, "1:5");
        EXPECT(three, "0:1 2:3");
    }
    GrB_Vector u = resident_of(T_INT32, 3, "0:1 2:3"), w = resident_of(T_INT32, 3, "1:5");
    assert_int_equal(extract(w, NULL, NULL, u, resident_of(T_INT32, 2, "0:0 1:1"), NULL),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(extract(w, NULL, NULL, u, resident_of(T_INT32, 3, "0:0 1:1"), NULL),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(assign(w, NULL, NULL, u, resident_of(T_INT32, 2, "0:0 1:1"), NULL),
                     GrB_DIMENSION_MISMATCH);
    assert_int_equal(extract(w, NULL, NULL, NULL, u, NULL), GrB_NULL_POINTER);
    EXPECT(w, "1:5");
}

static void a_user_type_stays_on_the_cpu(void)
{
    GrB_Type pair;
    GrB_Vector u, w;
    double value[2] = {1, 2};
    OK(GrB_Type_new(&pair, sizeof value));
    OK(GrB_Vector_new(&u, pair, 2));
    OK(GrB_Vector_new(&w, pair, 2));
    OK(GrB_Vector_setElement_UDT(u, value, 1));
    OK(extract(w, NULL, NULL, u, resident_of(T_INT32, 2, "0:1 1:0"), NULL));
    value[1] = 0;
    OK(GrB_Vector_extractElement_UDT(value, w, 0));
    assert_true(value[1] == 2);
    assert_int_equal(GxB_Vector_isStoredElement(w, 1), GrB_NO_VALUE);
    GrB_Vector_free(&u);
    GrB_Vector_free(&w);
    GrB_Type_free(&pair);
}

static void the_cpu_verifies_and_replays(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    const uint64_t verified = mgtest_counter("verified"), mismatches = mgtest_counter("mismatches");
    for (int fails = 0; fails < 2; fails++) {
        GrB_Vector u = resident_of(T_INT32, 3, "0:10 2:12"), w = vector_of(T_INT32, 3, "");
        GrB_Vector at = resident_of(T_INT32, 3, "0:2 1:1 2:0");
        mgtest_option("verify", fails ? "0" : "1");
        OK(extract(w, NULL, NULL, u, at, NULL));
        OK(assign_scalar(w, NULL, GrB_PLUS_INT32, scalar_of(T_INT32, "1"), NULL, NULL));
        sim->settings->fail_launch = (uint64_t)fails;
        EXPECT(w, "0:13 1:1 2:11");
        assert_int_equal(sim->settings->fail_launch, 0);
    }
    assert_true(mgtest_counter("verified") >= verified + 2);
    assert_int_equal(mgtest_counter("mismatches"), mismatches);
}

static int set_up(void **state)
{
    mgtest_setup(state);
    extract = (indexed *)mgtest_function("GxB_Vector_extract_Vector");
    assign = (indexed *)mgtest_function("GxB_Vector_assign_Vector");
    assign_scalar = (indexed *)mgtest_function("GxB_Vector_assign_Scalar_Vector");
    if (!extract)
        exit(MGTEST_SKIPPED);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(the_cpu_verifies_and_replays),
                                       EVERYWHERE(extract_by_a_resident_vector),
                                       EVERYWHERE(the_indices_are_those_at_the_call),
                                       MGTEST_CASE(pointers_jump),
                                       EVERYWHERE(the_output_is_an_input),
                                       EVERYWHERE(a_list_is_made_of_the_values),
                                       EVERYWHERE(descriptors_choose_the_list),
                                       EVERYWHERE(bad_indices_fail_at_once),
                                       EVERYWHERE(a_user_type_stays_on_the_cpu)};
    return cmocka_run_group_tests(tests, set_up, mgtest_teardown);
}
