/* Native sums across the stored rows against the library, and the choices of auto mode. */
#include <math.h>

#include "matrix_checks.h"

static GrB_Matrix reduce(GrB_Matrix A, GrB_Monoid monoid, bool columns, const char *cpu,
                         bool is_native)
{
    GrB_Vector w;
    GrB_Type type;
    GrB_Index size;
    MGTEST_OK(GxB_Matrix_type(&type, A));
    MGTEST_OK(columns ? GrB_Matrix_ncols(&size, A) : GrB_Matrix_nrows(&size, A));
    MGTEST_OK(GrB_Vector_new(&w, type, size));
    use_cpu(cpu);
    mgtest_watch watch = mgtest_watch_calls("GrB_Matrix_reduce_Monoid");
    MGTEST_OK(GrB_Matrix_reduce_Monoid(w, NULL, NULL, monoid, A, columns ? GrB_DESC_T0 : NULL));
    (is_native ? mgtest_assert_native : mgtest_assert_in_library)(&watch);
    return (GrB_Matrix)w;
}

static void check(GrB_Matrix A, GrB_Monoid monoid, bool columns, const char *cpu, bool is_native)
{
    GrB_Matrix got = reduce(A, monoid, columns, cpu, is_native);
    assert_same_matrix(got, reduce(A, monoid, columns, "library", false));
}

/* The values are whole, from -2 up, so that every order of adding gives the same. */
static void every_monoid_and_type(void **state)
{
    (void)state;
#define OF_TYPE(T)                                                                                 \
    {GrB_##T, GrB_PLUS_MONOID_##T}, {GrB_##T, GrB_MIN_MONOID_##T},                                 \
    {                                                                                              \
        GrB_##T, GrB_MAX_MONOID_##T                                                                \
    }
    const struct {
        GrB_Type type;
        GrB_Monoid monoid;
    } sums[] = {OF_TYPE(FP64),
                OF_TYPE(FP32),
                OF_TYPE(INT64),
                OF_TYPE(INT32),
                OF_TYPE(UINT64),
                OF_TYPE(UINT32),
                {GrB_BOOL, GrB_LOR_MONOID_BOOL},
                {GrB_BOOL, GrB_LAND_MONOID_BOOL}};
    GrB_Matrix values = with_hubs(900, 700, 12000, 1), A;
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < 2 * MGTEST_COUNT(sums); k++) {
            MGTEST_OK(GrB_Matrix_new(&A, sums[k / 2].type, 900, 700));
            mgtest_matrix_by_column(A, k % 2);
            MGTEST_OK(GrB_Matrix_apply_BinaryOp2nd_INT64(A, NULL, NULL, GrB_MINUS_INT64, values, 2,
                                                         NULL));
            check(A, sums[k / 2].monoid, k % 2 == 0, "native", true);
            GrB_Matrix_free(&A);
        }
    GrB_Matrix_free(&values);
}

/* The library runs on one thread here, and adds in the order of the rows. */
static void fractions_round_alike_on_any_threads(void **state)
{
    (void)state;
    GrB_Matrix A = with_hubs(900, 700, 12000, 3);
    MGTEST_OK(GrB_Matrix_apply_BinaryOp2nd_FP64(A, NULL, NULL, GrB_DIV_FP64, A, 7, NULL));
    MGTEST_EACH_NATIVE_SETTING (setting)
        check(A, GrB_PLUS_MONOID_FP64, true, "native", true);
    GrB_Matrix_free(&A);
}

static void least_and_greatest_pass_over_nan(void **state)
{
    (void)state;
    GrB_Matrix A = with_hubs(900, 700, 12000, 2);
    MGTEST_OK(GrB_Matrix_setElement_FP64(A, NAN, 0, 2));
    MGTEST_OK(GrB_Matrix_setElement_FP64(A, NAN, 899, 2));
    MGTEST_EACH_NATIVE_SETTING (setting) {
        check(A, GrB_MIN_MONOID_FP64, true, "native", true);
        check(A, GrB_MAX_MONOID_FP64, true, "native", true);
    }
    GrB_Matrix_free(&A);
}

/* The rows of a native result are known to be sorted, and those of the library's are not. */
static void auto_mode_takes_only_what_it_need_not_sort(void **state)
{
    (void)state;
    GrB_Matrix G = generate("kron:13", NULL), results[2];
    mgtest_threads(2);
    for (int natively = 0; natively < 2; natively++) {
        use_cpu(natively ? "native" : "library");
        MGTEST_OK(GrB_Matrix_new(&results[natively], GrB_INT64, 1 << 13, 1 << 13));
        MGTEST_OK(GrB_mxm(results[natively], G, NULL, GxB_PLUS_PAIR_INT64, G, G, GrB_DESC_S));
        check(results[natively], GrB_PLUS_MONOID_INT64, true, "auto", natively);
        check(results[natively], GrB_PLUS_MONOID_INT64, false, "auto", false);
    }
    GrB_Matrix_free(&results[0]);
    GrB_Matrix_free(&results[1]);
    GrB_Matrix_free(&G);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(every_monoid_and_type),
                                       MGTEST_CASE(fractions_round_alike_on_any_threads),
                                       MGTEST_CASE(least_and_greatest_pass_over_nan),
                                       MGTEST_CASE(auto_mode_takes_only_what_it_need_not_sort)};
    return MGTEST_RUN(tests);
}
