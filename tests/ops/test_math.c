/* The operators of the maths library, and FP64 division, against the host's own arithmetic. */
#include <float.h>

#include "checks.h"

enum { COUNT = 1024 };

/* Dense operands are swept, and sparse ones take the general path. */
static const GrB_Index sizes[] = {COUNT, (GrB_Index)COUNT * 32};
static const double edges[] = {0,    -0.0, 1,    -1,   0.5,     -0.5,      1.5,      2.5,
                               -2.5, 2,    3,    -3,   10,      27,        1e-40,    -1e-310,
                               88.8, 710,  -750, 1e22, FLT_MAX, -INFINITY, INFINITY, NAN};
enum { EDGES = MGTEST_COUNT(edges) };

static uint64_t seed;

static uint64_t random_bits(void)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return seed ^ seed >> 29;
}

static double of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double random_real(void)
{
    return ldexp((double)(int64_t)random_bits(), (int)(random_bits() % 12) - 69);
}

/* Its values are left in `values`, as the type holds them. */
static GrB_Vector vector_from(double *values, type_id type, GrB_Index size)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, type_handle(type), size));
    for (GrB_Index i = 0; i < COUNT; i++)
        OK(GrB_Vector_setElement_FP64(v, values[i], i));
    for (GrB_Index i = 0; i < COUNT; i++)
        OK(GrB_Vector_extractElement_FP64(&values[i], v, i));
    return v;
}

/* Whether `got` is `exact` rounded to the type, give or take some units in the last place. */
static bool is_near(double got, long double exact, type_id type, int ulps)
{
    double want = type == T_FP32 ? (float)exact : (double)exact;
    if (isnan(want) || isnan(got))
        return isnan(want) && isnan(got);
    for (; ulps > 0 && got != want && isfinite(want) && want != 0; ulps--)
        got = type == T_FP32 ? nextafterf((float)got, (float)want) : nextafter(got, want);
    return got == want && !signbit(got) == !signbit(want);
}

/* w is the result of the calls since `watch`. It is freed. */
static void check(const char *name, GrB_Vector w, const mgtest_watch *watch,
                  const long double *exact, type_id type, int ulps)
{
    GrB_Index count;
    OK(GrB_Vector_nvals(&count, w));
    if (device_in_use())
        mgtest_assert_on_device(watch);
    assert_int_equal(count, COUNT);
    for (GrB_Index i = 0; i < COUNT; i++) {
        double got;
        OK(GrB_Vector_extractElement_FP64(&got, w, i));
        if (!is_near(got, exact[i], type, ulps))
            fail_msg("%s_%s at %" PRIu64 ": %a, not %La", name, type_name(type), i, got, exact[i]);
    }
    GrB_Vector_free(&w);
}

/* A maths library errs by a few units. The device rounds an FP64 result to FP32, which hides that.
 */
static int ulps_allowed(type_id type)
{
    return type == T_FP32 && device_in_use() ? 1 : 4;
}

static long double signum(long double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : fabsl(x);
}

static long double is_nan(long double x)
{
    return x != x;
}

static long double is_infinite(long double x)
{
    return fabsl(x) > LDBL_MAX;
}

static long double is_finite(long double x)
{
    return fabsl(x) <= LDBL_MAX;
}

static const struct {
    const char *name;
    long double (*reference)(long double);
    bool exact;
} functions[] = {
    {"CEIL", ceill, true},        {"FLOOR", floorl, true},       {"ROUND", roundl, true},
    {"TRUNC", truncl, true},      {"SIGNUM", signum, true},      {"ISNAN", is_nan, true},
    {"ISINF", is_infinite, true}, {"ISFINITE", is_finite, true}, {"EXP", expl, false},
    {"EXP2", exp2l, false},       {"EXPM1", expm1l, false},      {"CBRT", cbrtl, false},
    {"LOG", logl, false},         {"LOG2", log2l, false},        {"LOG10", log10l, false},
    {"LOG1P", log1pl, false},     {"SIN", sinl, false},          {"COS", cosl, false},
    {"TAN", tanl, false},         {"ASIN", asinl, false},        {"ACOS", acosl, false},
    {"ATAN", atanl, false},       {"SINH", sinhl, false},        {"COSH", coshl, false},
    {"TANH", tanhl, false},       {"ASINH", asinhl, false},      {"ACOSH", acoshl, false},
    {"ATANH", atanhl, false}};

static void apply_each_function(type_id type, GrB_Index size)
{
    double x[COUNT];
    long double exact[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        x[i] = i < EDGES ? edges[i] : random_real();
    GrB_Vector u = vector_from(x, type, size), w;
    for (size_t f = 0; f < MGTEST_COUNT(functions); f++) {
        for (size_t i = 0; i < COUNT; i++)
            exact[i] = functions[f].reference(x[i]);
        OK(GrB_Vector_new(&w, type_handle(type), size));
        mgtest_watch watch = mgtest_watch_calls("*");
        OK(GrB_Vector_apply(w, NULL, NULL, operator_of(functions[f].name, type), u, NULL));
        check(functions[f].name, w, &watch, exact, type,
              functions[f].exact ? 0 : ulps_allowed(type));
    }
    GrB_Vector_free(&u);
}

static void unary_functions(void)
{
    seed = 1;
    for (size_t k = 0; k < MGTEST_COUNT(sizes); k++) {
        apply_each_function(T_FP32, sizes[k]);
        apply_each_function(T_FP64, sizes[k]);
    }
}

/* An integer power is made by multiplying. It truncates and saturates. */
static long double power(double x, double y, type_id type)
{
    if (is_float(type))
        return isnan(x) || isnan(y) ? NAN : powl(x, y);
    long double z = fmod(y, 2) != 0 ? x : 1;
    for (int k = 2; k <= fmin(fabs(y), 64); k += 2)
        z *= (long double)x * x;
    z = truncl(y < 0 ? 1 / z : z) + 0.0L;
    return type == T_BOOL    ? z
           : type == T_INT32 ? fmaxl(INT32_MIN, fminl(z, INT32_MAX))
                             : fminl(z, UINT32_MAX);
}

typedef enum { BY_VECTOR, BY_ACCUMULATOR, BY_PRODUCT, BY_SCALAR } power_form;

static void raise_to_power(power_form form, double exponent, type_id type, GrB_Index size)
{
    double x[COUNT], y[COUNT];
    long double exact[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        bool edge = i < (size_t)EDGES * EDGES;
        x[i] = edge ? edges[i % EDGES] : random_real();
        y[i] = form == BY_SCALAR ? exponent : edge ? edges[i / EDGES] : random_real();
    }
    GrB_Vector u = vector_from(x, type, size), v = vector_from(y, type, size), w;
    for (size_t i = 0; i < COUNT; i++)
        exact[i] = power(x[i], y[i], type);
    GrB_BinaryOp op = operator_of("POW", type);
    GrB_Matrix diagonal;
    GrB_Semiring semiring;
    OK(GrB_Matrix_diag(&diagonal, u, 0));
    OK(GrB_Semiring_new(&semiring, monoid_of("ANY", type), op));
    OK(GrB_Vector_dup(&w, u));
    mgtest_watch watch = mgtest_watch_calls("*");
    if (form == BY_VECTOR)
        OK(GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, op, u, v, NULL));
    else if (form == BY_ACCUMULATOR)
        OK(GrB_Vector_assign(w, NULL, op, v, GrB_ALL, size, NULL));
    else if (form == BY_PRODUCT)
        OK(GrB_mxv(w, NULL, NULL, semiring, diagonal, v, NULL));
    else
        OK(GrB_Vector_apply_BinaryOp2nd_FP64(w, NULL, NULL, op, u, exponent, NULL));
    bool is_exact = !is_float(type) || (form == BY_SCALAR && exponent == 0);
    check("POW", w, &watch, exact, type, is_exact ? 0 : ulps_allowed(type));
    GrB_Semiring_free(&semiring);
    GrB_Matrix_free(&diagonal);
    GrB_Vector_free(&u);
    GrB_Vector_free(&v);
}

static void powers(void)
{
    static const type_id types[] = {T_BOOL, T_INT32, T_UINT32, T_FP32, T_FP64};
    static const double exponents[] = {2, 0, 0.3, -3, NAN};
    seed = 2;
    for (size_t t = 0; t < MGTEST_COUNT(types); t++)
        for (size_t k = 0; k < MGTEST_COUNT(sizes); k++) {
            for (int form = BY_VECTOR; form < BY_SCALAR; form++)
                raise_to_power((power_form)form, 0, types[t], sizes[k]);
            for (size_t e = 0; e < MGTEST_COUNT(exponents); e++)
                raise_to_power(BY_SCALAR, exponents[e], types[t], sizes[k]);
        }
}

/* The host's pow() decides how such a square is rounded. */
static void powers_of_64_bit_integers_stay_on_the_cpu(void)
{
    GrB_Vector v = vector_of(T_INT64, 2, "0:3 1:94908261");
    traffic start = traffic_now();
    OK(GrB_Vector_apply_BinaryOp2nd_INT64(v, NULL, NULL, GxB_POW_INT64, v, 2, NULL));
    OK(GrB_Vector_wait(v, GrB_COMPLETE));
    assert_int_equal(traffic_since(&start).on_device, 0);
}

/* Any exponent, or one at the edge of the fast path or of the range, with a significand that may be
 * a run of ones or of zeros. */
static double hard_operand(void)
{
    static const uint64_t exponents[] = {0, 1, 30, 522, 523, 1022, 1023, 1024, 1522, 1523, 2046};
    uint64_t choice = random_bits(), ones = (UINT64_C(1) << 52) - 1, bits = random_bits();
    uint64_t run = ones >> random_bits() % 53;
    const uint64_t significands[] = {bits, bits, bits & ~run,    bits | run,
                                     run,  ~run, ones - bits % 3};
    uint64_t exponent =
        choice & 256 ? exponents[random_bits() % MGTEST_COUNT(exponents)] : random_bits() % 2047;
    return of_bits(choice << 63 | exponent << 52 |
                   (significands[random_bits() % MGTEST_COUNT(significands)] & ones));
}

static void quotients_are_correctly_rounded(void)
{
    double x[COUNT], y[COUNT];
    long double exact[COUNT];
    seed = 3;
    for (int round = 0; round < 30; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            x[i] = round ? hard_operand() : edges[i % EDGES];
            y[i] = round ? hard_operand() : edges[i / EDGES % EDGES];
            exact[i] = x[i] / y[i];
        }
        GrB_Vector w = vector_from(x, T_FP64, COUNT), v = vector_from(y, T_FP64, COUNT);
        mgtest_watch watch = mgtest_watch_calls("*");
        OK(GrB_Vector_eWiseMult_BinaryOp(w, NULL, NULL, GrB_DIV_FP64, w, v, NULL));
        check("DIV", w, &watch, exact, T_FP64, 0);
        GrB_Vector_free(&v);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {EVERYWHERE(unary_functions), EVERYWHERE(powers),
                                       EVERYWHERE(powers_of_64_bit_integers_stay_on_the_cpu),
                                       EVERYWHERE(quotients_are_correctly_rounded)};
    return MGTEST_RUN(tests);
}
