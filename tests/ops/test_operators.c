/* Every operator of the device in every type, on edge values, against the CPU. */
#include "checks.h"

static const char *const integers[] = {"0",
                                       "1",
                                       "-1",
                                       "2",
                                       "-7",
                                       "300",
                                       "0x7fffffff",
                                       "0x80000000",
                                       "0xffffffff",
                                       "-0x80000001",
                                       "0x1000001",
                                       "0x20000000000001",
                                       "0x7fffffffffffffff",
                                       "0x8000000000000000"};
static const char *const reals[] = {"0",      "-0",    "1",    "-1.9",   "0.3",
                                    "nan",    "inf",   "-inf", "0x1p31", "-0x1p63",
                                    "0x1p64", "1e-40", "3e38", "1e308"};
enum { EDGES = MGTEST_COUNT(reals), PAIRS = EDGES * EDGES, SIZE = PAIRS + EDGES };
_Static_assert(MGTEST_COUNT(integers) == EDGES, "both lists are indexed alike");

/* At the first size the operands are dense, and most calls are sweeps. At the second they are
 * sparse, and take the general path. */
static const GrB_Index sizes[] = {SIZE, (GrB_Index)SIZE * 32};

/* The left and the right operand meet in every pair of values; the right has lone entries too. */
static GrB_Vector operand(type_id type, bool right, GrB_Index size)
{
    char text[SIZE * 32];
    size_t length = 0;
    for (int i = 0; i < (right ? SIZE : PAIRS); i++)
        length +=
            (size_t)snprintf(text + length, sizeof text - length, " %d:%s", i,
                             (is_float(type) ? reals : integers)[right ? i % EDGES : i / EDGES]);
    return vector_of(type, size, text);
}

typedef struct {
    const char *family;
    void *op;
    type_id type;
    GrB_Vector x, y;
    GrB_Matrix diagonal; /* of x */
} trial;

typedef GrB_Info operation(GrB_Vector w, const trial *t);

static entries result_of(operation *run, const trial *t, type_id type, const char *mode)
{
    mgtest_option("mode", mode);
    GrB_Vector w;
    GrB_Index size;
    OK(GrB_Vector_size(&size, t->y));
    OK(GrB_Vector_new(&w, type_handle(type), size));
    OK(run(w, t));
    entries list = entries_of(w, type);
    GrB_Vector_free(&w);
    bool any_zero = t->diagonal || is_among(t->family, monoid_families + 1);
    for (GrB_Index k = 0; any_zero && is_float(type) && k < list.count; k++)
        if (list.words[k] << 1 == 0)
            list.words[k] = 0;
    return list;
}

static void compare(operation *run, const trial *t, type_id output)
{
    entries want = result_of(run, t, output, "off");
    traffic start = traffic_now();
    entries got = result_of(run, t, output, "always");
    char difference[200];
    if (!entries_equal(&got, &want, output, difference, sizeof difference))
        fail_msg("%s_%s into %s: %s", t->family, type_name(t->type), type_name(output), difference);
    if (traffic_since(&start).on_device == 0)
        fail_msg("%s_%s did not run on the device", t->family, type_name(t->type));
    entries_free(&got);
    entries_free(&want);
}

static void try_all(operation *run, const char *const *families, bool with_matrix)
{
    if (!device_in_use())
        return;
    for (size_t k = 0; k < DEVICE_TYPE_COUNT * (with_matrix ? 1 : MGTEST_COUNT(sizes)); k++) {
        type_id type = (type_id)(k % DEVICE_TYPE_COUNT);
        GrB_Index size = sizes[k / DEVICE_TYPE_COUNT];
        trial t = {.type = type, .x = operand(type, false, size), .y = operand(type, true, size)};
        if (with_matrix)
            OK(GrB_Matrix_diag(&t.diagonal, t.x, 0));
        for (const char *const *family = families; *family; family++) {
            t.family = *family;
            t.op = operator_of(*family, type);
            if (t.op)
                compare(run, &t, type);
        }
        GrB_Matrix_free(&t.diagonal);
    }
}

static GrB_Info apply(GrB_Vector w, const trial *t)
{
    return GrB_Vector_apply(w, NULL, NULL, t->op, t->y, NULL);
}

static GrB_Info add(GrB_Vector w, const trial *t)
{
    return GrB_Vector_eWiseAdd_BinaryOp(w, NULL, NULL, t->op, t->x, t->y, NULL);
}

static GrB_Info select_against_one(GrB_Vector w, const trial *t)
{
    return GrB_Vector_select_INT32(w, NULL, NULL, t->op, t->y, 1, NULL);
}

/* Each sum has one term, so the result shows the multiplier alone. */
static GrB_Info multiply(GrB_Vector w, const trial *t)
{
    GrB_Semiring semiring;
    OK(GrB_Semiring_new(&semiring, monoid_of("ANY", result_type(t->family, t->type)), t->op));
    GrB_Info info = GrB_mxv(w, NULL, NULL, semiring, t->diagonal, t->y, NULL);
    GrB_Semiring_free(&semiring);
    return info;
}

static void unary_operators(void)
{
    try_all(apply, unary_families, false);
}

static void binary_operators(void)
{
    try_all(add, binary_families, false);
}

static void selecting_operators(void)
{
    try_all(select_against_one, comparing_families, false);
}

static void multipliers(void)
{
    try_all(multiply, binary_families, true);
    try_all(multiply, positional_families, true);
}

static void casts(void)
{
    for (type_id from = 0; device_in_use() && from < DEVICE_TYPE_COUNT; from++) {
        trial t = {.family = "IDENTITY", .op = operator_of("IDENTITY", from), .type = from};
        for (size_t k = 0; k < MGTEST_COUNT(sizes); k++) {
            t.y = operand(from, true, sizes[k]);
            for (type_id to = 0; to < DEVICE_TYPE_COUNT; to++)
                compare(apply, &t, to);
        }
    }
}

/* ANY may pick any term, so each result is checked against the graph. */
static void any_picks_one_of_the_terms(void)
{
    mg_graph graph = mgtest_generate("dkron:8", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    for (GrB_Index stride = 1; stride < graph.n; stride *= 6) {
        GrB_Vector u = vector_of(T_INT64, graph.n, ""), w = vector_of(T_INT64, graph.n, "");
        for (GrB_Index i = 0; i < graph.n; i += stride)
            OK(GrB_Vector_setElement_UINT64(u, i, i));
        for (int form = 0; form < 4; form++) {
            bool vxm = form % 2;
            GrB_Semiring any = form >= 2 ? GxB_ANY_SECONDI_INT64
                               : vxm     ? GxB_ANY_FIRST_INT64
                                         : GxB_ANY_SECOND_INT64;
            traffic start = traffic_now();
            OK(vxm ? GrB_vxm(w, NULL, NULL, any, u, A, NULL)
                   : GrB_mxv(w, NULL, NULL, any, A, u, NULL));
            int64_t *picked = mgtest_integers(w, -1);
            assert_int_equal(traffic_since(&start).on_device, device_in_use());
            for (uint64_t i = 0; i < graph.n; i++) {
                bool has_term = false, valid = false;
                for (uint64_t k = 0; k < graph.n; k += stride)
                    if (mg_reference_has_edge(&graph, vxm ? k : i, vxm ? i : k)) {
                        has_term = true;
                        valid |= picked[i] == (int64_t)k;
                    }
                assert_true(has_term ? valid : picked[i] == -1);
            }
            free(picked);
        }
    }
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

static void any_in_a_reduction_and_as_an_operator(void)
{
    GrB_Vector x = vector_of(T_INT32, 300, "7:3 200:5"), y = vector_of(T_INT32, 300, "7:9");
    int32_t value = 0;
    ON_DEVICE(GrB_Vector_reduce_INT32(&value, NULL, GxB_ANY_INT32_MONOID, x, NULL));
    assert_true(value == 3 || value == 5);
    traffic start = traffic_now();
    OK(GrB_Vector_eWiseMult_BinaryOp(x, NULL, NULL, GxB_ANY_INT32, x, y, NULL));
    OK(GrB_Vector_extractElement_INT32(&value, x, 7));
    assert_true(value == 3 || value == 9);
    assert_int_equal(traffic_since(&start).on_device, device_in_use());
}

/* The large call makes the launch take many blocks, of which the first runs the product alone. */
static void a_small_sum_before_a_large_call(void)
{
    enum { COLUMNS = 8, LARGE = 1 << 15 };
    GrB_Vector u = vector_of(T_FP64, COLUMNS, "0:1 1:2 2:3 3:4 4:5 5:6 6:7 7:8");
    GrB_Vector large = new_ramp(LARGE);
    for (GrB_Index rows = 48; rows < 4096; rows *= 2) {
        GrB_Matrix A;
        GrB_Vector w = vector_of(T_FP64, rows, "");
        OK(GrB_Matrix_new(&A, GrB_FP64, rows, COLUMNS));
        OK(GrB_Matrix_setElement_FP64(A, 3, 0, 1));
        OK(GrB_Matrix_setElement_FP64(A, 5, rows - 1, 7));
        OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
        char sums[32];
        snprintf(sums, sizeof sums, "0:6 %" PRIu64 ":40", rows - 1);
        OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, u, NULL));
        GIVES(w, sums, GrB_Vector_apply(large, NULL, NULL, GrB_AINV_FP64, large, NULL));
        GrB_Matrix_free(&A);
    }
    GrB_Vector_free(&large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVERYWHERE(unary_operators),
        EVERYWHERE(binary_operators),
        EVERYWHERE(selecting_operators),
        EVERYWHERE(multipliers),
        EVERYWHERE(casts),
        EVERYWHERE(any_picks_one_of_the_terms),
        EVERYWHERE(any_in_a_reduction_and_as_an_operator),
        EVERYWHERE(a_small_sum_before_a_large_call),
    };
    return MGTEST_RUN(tests);
}
