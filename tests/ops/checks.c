#include "checks.h"

static GrB_Matrix made[256]; /* of every kind: GrB_Matrix_free takes them all */
static size_t made_count;
static bool mode_is_off;

static void *keep(void *object)
{
    assert_true(made_count < MGTEST_COUNT(made));
    return made[made_count++] = object;
}

static void run_once(const test_body *body, bool off)
{
    mode_is_off = off;
    mgtest_option("mode", off ? "off" : "always");
    body->run();
    while (made_count)
        OK(GrB_Matrix_free(&made[--made_count]));
}

void run_everywhere(void **state)
{
    run_once(*state, true);
    MGTEST_EACH_TOPOLOGY (topology)
        run_once(*state, false);
}

bool device_in_use(void)
{
    return !mode_is_off;
}

static GrB_Vector parse(type_id type, GrB_Index size, const char *text)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, type_handle(type), size));
    for (char *end; *text; text = end) {
        GrB_Index place = strtoull(text, &end, 10);
        assert_int_equal(*end, ':');
        if (is_float(type))
            OK(GrB_Vector_setElement_FP64(v, strtod(end + 1, &end), place));
        else
            OK(GrB_Vector_setElement_UINT64(v, strtoull(end + 1, &end, 0), place));
    }
    OK(GrB_Vector_wait(v, GrB_MATERIALIZE));
    return v;
}

GrB_Vector vector_of(type_id type, GrB_Index size, const char *text)
{
    return keep(parse(type, size, text));
}

GrB_Vector resident_of(type_id type, GrB_Index size, const char *text)
{
    GrB_Vector v = vector_of(type, size, text);
    OK(GrB_Vector_apply(v, NULL, NULL, operator_of("IDENTITY", type), v, NULL));
    OK(GrB_Vector_wait(v, GrB_COMPLETE));
    return v;
}

GrB_Matrix matrix_of(type_id type, GrB_Index size, const char *edges)
{
    return keep(mgtest_matrix(size, edges, type_handle(type)));
}

GrB_Scalar scalar_of(type_id type, const char *value_or_nothing)
{
    GrB_Scalar s;
    OK(GrB_Scalar_new(&s, type_handle(type)));
    if (*value_or_nothing)
        OK(GrB_Scalar_setElement_FP64(s, strtod(value_or_nothing, NULL)));
    return keep(s);
}

void expect_at(GrB_Vector v, const char *text, const char *file, int line)
{
    GrB_Type handle;
    GrB_Index size;
    OK(GxB_Vector_type(&handle, v));
    OK(GrB_Vector_size(&size, v));
    type_id type = 0;
    while (type_handle(type) != handle)
        type++;
    GrB_Vector literal = parse(type, size, text);
    entries got = entries_of(v, type), want = entries_of(literal, type);
    char difference[200];
    bool equal = entries_equal(&got, &want, type, difference, sizeof difference);
    entries_free(&got);
    entries_free(&want);
    GrB_Vector_free(&literal);
    if (!equal)
        fail_msg("%s:%d, on the %s: %s", file, line, mode_is_off ? "CPU" : "device", difference);
}

traffic traffic_now(void)
{
    return traffic_since(&(traffic){0});
}

traffic traffic_since(const traffic *start)
{
    uint64_t crossings = mgtest_counter("vector_uploads") + mgtest_counter("vector_downloads");
    return (traffic){.launches = mgtest_counter("launches") - start->launches,
                     .vector_crossings = crossings - start->vector_crossings,
                     .matrix_uploads = mgtest_counter("matrix_uploads") - start->matrix_uploads,
                     .bytes_to_host = mgtest_counter("bytes_to_host") - start->bytes_to_host,
                     .on_cpu = mgtest_counter("calls.*.cpu") - start->on_cpu,
                     .on_device = mgtest_counter("calls.*.device") - start->on_device};
}

void assert_stayed(const traffic *start)
{
    traffic since = traffic_since(start);
    assert_int_equal(since.vector_crossings, 0);
    if (device_in_use())
        assert_int_equal(since.on_cpu, 0);
}

GrB_Vector new_ramp(GrB_Index size)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, GrB_FP64, size));
    for (GrB_Index i = 0; i < size; i++)
        OK(GrB_Vector_setElement_FP64(v, (double)(i % 7), i));
    OK(GrB_Vector_wait(v, GrB_MATERIALIZE));
    return v;
}

float pagerank_iteration(GrB_Vector *rank, GrB_Vector *old, GrB_Vector share, GrB_Vector degree,
                         GrB_Matrix A)
{
    GrB_Index n;
    GrB_Vector before = *rank, after = *old;
    float change = 0;
    OK(GrB_Vector_size(&n, before));
    OK(GrB_Vector_eWiseMult_BinaryOp(share, NULL, NULL, GrB_DIV_FP32, before, degree, NULL));
    OK(GrB_Vector_assign_FP32(after, NULL, NULL, 0.15f / (float)n, GrB_ALL, n, NULL));
    OK(GrB_mxv(after, NULL, GrB_PLUS_FP32, GxB_PLUS_SECOND_FP32, A, share, GrB_DESC_T0));
    OK(GrB_Vector_assign(before, NULL, GrB_MINUS_FP32, after, GrB_ALL, n, NULL));
    OK(GrB_Vector_apply(before, NULL, NULL, GrB_ABS_FP32, before, NULL));
    OK(GrB_Vector_reduce_FP32(&change, NULL, GrB_PLUS_MONOID_FP32, before, NULL));
    *rank = after;
    *old = before;
    return change;
}

void bfs_level(GrB_Vector q, GrB_Vector parent, GrB_Vector level, int depth, GrB_Matrix A,
               const char *monoid)
{
    GrB_Index n;
    OK(GrB_Vector_size(&n, q));
    OK(GrB_Vector_assign(parent, q, NULL, q, GrB_ALL, n, GrB_DESC_S));
    OK(GrB_Vector_assign_INT32(level, q, NULL, depth, GrB_ALL, n, GrB_DESC_S));
    OK(GrB_vxm(q, parent, NULL, built_in("%s_SECONDI_INT32", monoid), q, A, GrB_DESC_RSC));
}
