/* Where mode auto puts single operations. Its estimates of the CPU depend on the thread count,
 * which these tests set in order to make the device look good or bad. */
#include "checks.h"

enum { N = 1 << 17, LARGE_DEGREE = 4, PATIENCE = 200 };

/* Each row has `degree` ones, next to the diagonal. */
static GrB_Matrix new_band(GrB_Index degree)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, N, N));
    for (GrB_Index k = 0; k < N * degree; k++)
        OK(GrB_Matrix_setElement_FP64(A, 1, k / degree, (k / degree + k % degree) % N));
    OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    return A;
}

static double sum_of(GrB_Vector v)
{
    double sum = 0;
    OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    return sum;
}

/* A step of a power iteration, which keeps the sum of x. */
static void step(GrB_Vector x, GrB_Matrix A, double degree, double sum)
{
    OK(GrB_mxv(x, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, x, NULL));
    OK(GrB_Vector_apply_BinaryOp2nd_FP64(x, NULL, NULL, GrB_DIV_FP64, x, degree, NULL));
    assert_true(fabs(sum_of(x) - sum) < 1e-9 * sum);
}

/* Steps until one runs wholly on the device and moves no vector. On a busy machine a slow copy can
 * cause a retreat first, hence the long patience. */
static void settle_on_device(GrB_Vector x, GrB_Matrix A, double sum)
{
    for (int k = 0; k < 20 * PATIENCE; k++) {
        const traffic start = traffic_now();
        step(x, A, LARGE_DEGREE, sum);
        if (traffic_since(&start).on_device == 3 && traffic_since(&start).vector_crossings == 0)
            return;
    }
    fail_msg("the loop never settled on the device");
}

static void a_loop_leaves_a_device_that_is_slower_than_the_cpu(void **state)
{
    (void)state;
    const mgsim_control *sim = mgtest_need_sim();
    mgtest_threads(1);
    mgtest_option("mode", "auto");
    GrB_Matrix A = new_band(LARGE_DEGREE);
    GrB_Vector x = new_ramp(N);
    const double sum = sum_of(x);
    settle_on_device(x, A, sum);
    sim->settings->launch_ms = 200;
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    for (int k = 0; k < 10; k++)
        step(x, A, LARGE_DEGREE, sum);
    sim->settings->launch_ms = 0;
    assert_true(mgtest_counter("calls.GrB_mxv.reasons.cpu_cheaper") >
                watch.reasons[MG_CPU_CHEAPER]);
    GrB_Matrix_free(&A);
    GrB_Vector_free(&x);
}

static void a_loop_moves_to_the_device_only_if_it_is_large(void **state)
{
    (void)state;
    mgtest_threads(1);
    mgtest_option("mode", "auto");
    GrB_Matrix small = new_band(LARGE_DEGREE - 1), large = new_band(LARGE_DEGREE);
    GrB_Vector x = new_ramp(N);
    double sum = sum_of(x);
    mgtest_watch watch = mgtest_watch_calls("*");
    for (int k = 0; k < 10; k++)
        step(x, small, LARGE_DEGREE - 1, sum);
    mgtest_assert_on_cpu(&watch, MG_SMALL);

    settle_on_device(x, large, sum);
    GrB_Matrix_free(&small);
    GrB_Matrix_free(&large);
    GrB_Vector_free(&x);
}

/* Each round brings x home, for a call that has no device form. */
static void a_loop_that_only_moves_vectors_retreats(void **state)
{
    (void)state;
    GrB_Matrix large = new_band(LARGE_DEGREE);
    GrB_Vector x = new_ramp(N);
    step(x, large, LARGE_DEGREE, sum_of(x));
    const double edge_ns = mgtest_cost("product_edge_ns", 1); /* the device wins, but narrowly */
    const uint64_t on_device = mgtest_counter("calls.GrB_mxv.device");
    mgtest_threads(1024);
    mgtest_option("mode", "auto");
    const char *declined = "calls.GrB_mxv.reasons.cpu_cheaper";
    uint64_t before = mgtest_counter(declined);
    for (int k = 0; k < PATIENCE && mgtest_counter(declined) == before; k++) {
        OK(GrB_mxv(x, NULL, NULL, GrB_MAX_SECOND_SEMIRING_FP64, large, x, NULL));
        OK(GrB_Vector_resize(x, N));
    }
    assert_true(mgtest_counter(declined) > before);
    assert_true(mgtest_counter("calls.GrB_mxv.device") > on_device);
    mgtest_cost("product_edge_ns", edge_ns);
    GrB_Matrix_free(&large);
    GrB_Vector_free(&x);
}

static GrB_Vector weights;

static void add_weights(void *z, const void *x)
{
    *(double *)z = *(const double *)x + sum_of(weights);
}

/* After a long run of short calls, a wrapper forwards most of them by itself, untimed. */
static void calls_inside_a_short_call_are_not_counted(void **state)
{
    (void)state;
    enum { CALLS = 1000 };
    GrB_UnaryOp add;
    mgtest_option("mode", "auto");
    OK(GrB_UnaryOp_new(&add, add_weights, GrB_FP64, GrB_FP64));
    weights = vector_of(T_FP64, 2, "0:1 1:2");
    GrB_Vector v = vector_of(T_FP64, 2, "0:0 1:1");
    const mgtest_watch outer = mgtest_watch_calls("GrB_Vector_apply");
    const mgtest_watch inner = mgtest_watch_calls("GrB_Vector_reduce_FP64");
    for (int call = 0; call < CALLS; call++)
        OK(GrB_Vector_apply(v, NULL, NULL, add, v, NULL));
    assert_true(sum_of(v) == 1 + 2 * 3 * CALLS);
    assert_int_equal(mgtest_watch_calls(outer.function).cpu - outer.cpu, CALLS);
    assert_int_equal(mgtest_watch_calls(inner.function).cpu - inner.cpu, 1);
    GrB_UnaryOp_free(&add);
}

int main(void)
{
    /* The retreat comes first, while the device has no savings to its credit. */
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(a_loop_that_only_moves_vectors_retreats),
        MGTEST_CASE(a_loop_moves_to_the_device_only_if_it_is_large),
        MGTEST_CASE(a_loop_leaves_a_device_that_is_slower_than_the_cpu),
        MGTEST_CASE(calls_inside_a_short_call_are_not_counted)};
    return MGTEST_RUN(tests);
}
