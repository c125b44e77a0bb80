/* Native GrB_Matrix_build and GrB_transpose against the library, the errors that a build leaves to
 * the library, and the choices of auto mode. */
#include <math.h>

#include "graph.h"
#include "matrix_checks.h"

enum { MOST_TUPLES = 20000 };

static GrB_Index is[MOST_TUPLES], js[MOST_TUPLES];
static double xs[MOST_TUPLES];

typedef struct {
    GrB_Type type;
    GrB_Index rows, columns, count;
    GrB_BinaryOp dup;
    GrB_Scalar scalar; /* in place of the values */
    bool by_column;
} job;

/* A third repeat an earlier position, and sums of the values depend on their order. */
static void make_tuples(GrB_Index rows, GrB_Index columns)
{
    for (uint64_t k = 0; k < MOST_TUPLES; k++) {
        uint64_t place = mg_mix(k % 3 == 2 ? mg_mix(k) % k : k);
        is[k] = place % 5 == 0 ? rows - 1 : place % rows;
        js[k] = (place >> 32) % columns;
        xs[k] = (double)(mg_mix(~k) % 1000) / 7 - 20;
    }
}

static GrB_Matrix new_output(job j)
{
    GrB_Matrix C;
    MGTEST_OK(GrB_Matrix_new(&C, j.type, j.rows, j.columns));
    mgtest_matrix_by_column(C, j.by_column);
    return C;
}

static GrB_Info fill(GrB_Matrix C, job j)
{
    return j.scalar ? GxB_Matrix_build_Scalar(C, is, js, j.scalar, j.count)
                    : GrB_Matrix_build_FP64(C, is, js, xs, j.count, j.dup);
}

static GrB_Matrix build(job j, const char *cpu, bool natively)
{
    GrB_Matrix C = new_output(j);
    use_cpu(cpu);
    mgtest_watch watch =
        mgtest_watch_calls(j.scalar ? "GxB_Matrix_build_Scalar" : "GrB_Matrix_build_FP64");
    MGTEST_OK(fill(C, j));
    (natively ? mgtest_assert_native : mgtest_assert_in_library)(&watch);
    return C;
}

static void check(job j)
{
    assert_same_matrix(build(j, "native", true), build(j, "library", false));
}

static void repeats_combine_in_order(void **state)
{
    (void)state;
    const GrB_BinaryOp dups[] = {GrB_PLUS_FP64, GrB_PLUS_FP32,  GrB_FIRST_FP64, GrB_SECOND_INT32,
                                 GrB_MAX_INT64, GrB_MIN_UINT32, GrB_LAND,       GxB_IGNORE_DUP};
    const GrB_Index sizes[][2] = {{300, 70}, {2, 9000}, {5000, 200000}};
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < MGTEST_COUNT(dups); k++) {
            const GrB_Index *size = sizes[k % MGTEST_COUNT(sizes)];
            make_tuples(size[0], size[1]);
            check((job){k % 4 ? GrB_FP64 : GrB_INT32, size[0], size[1], MOST_TUPLES, dups[k],
                        .by_column = k % 2});
            check((job){GrB_FP64, size[0], size[1], MOST_TUPLES, .dup = dups[k]});
        }
}

static void casts_saturate(void **state)
{
    (void)state;
    const double values[] = {NAN, INFINITY, -INFINITY, -1.9, 3e9, -3e9, 1e19, 1e30, -0.0, 0.5};
    const GrB_BinaryOp dups[] = {GrB_FIRST_BOOL,  GrB_FIRST_INT32,  GrB_FIRST_UINT32,
                                 GrB_FIRST_INT64, GrB_FIRST_UINT64, GrB_FIRST_FP32};
    for (size_t k = 0; k < MGTEST_COUNT(values); k++) {
        is[k] = js[k] = MGTEST_COUNT(values) - k;
        xs[k] = values[k];
    }
    for (size_t k = 0; k < MGTEST_COUNT(dups); k++)
        check((job){GrB_FP64, 20, 20, MGTEST_COUNT(values), .dup = dups[k]});
}

/* Equal values give an iso matrix, unless their repeats add up to different ones. */
static void iso_results(void **state)
{
    (void)state;
    GrB_Scalar scalar;
    make_tuples(300, 500);
    for (size_t k = 0; k < MOST_TUPLES; k++)
        xs[k] = 2.5;
    MGTEST_OK(GrB_Scalar_new(&scalar, GrB_FP32));
    MGTEST_OK(GrB_Scalar_setElement_FP32(scalar, 7.5F));
    MGTEST_EACH_NATIVE_SETTING (setting) {
        check((job){GrB_FP64, 300, 500, MOST_TUPLES, .dup = GrB_MIN_FP64});
        check((job){GrB_FP64, 300, 500, MOST_TUPLES, .dup = GrB_PLUS_FP64});
        check((job){GrB_FP32, 300, 500, MOST_TUPLES, .scalar = scalar});
        check((job){GrB_INT64, 300, 500, MOST_TUPLES, .scalar = scalar, .by_column = true});
    }
    GrB_Scalar_free(&scalar);
}

static void expect_error(GrB_Matrix C, job j, GrB_Info error, GrB_Index entries)
{
    GrB_Index left;
    mgtest_watch watch = mgtest_watch_calls("GrB_Matrix_build_FP64");
    assert_int_equal(fill(C, j), error);
    mgtest_assert_in_library(&watch);
    if (entries) { /* otherwise GraphBLAS itself may leave C invalid */
        MGTEST_OK(GrB_Matrix_nvals(&left, C));
        assert_int_equal(left, entries);
    }
    GrB_Matrix_free(&C);
}

static void errors_are_the_librarys(void **state)
{
    (void)state;
    job j = {GrB_FP64, 300, 500, MOST_TUPLES, .dup = NULL};
    use_cpu("native");
    make_tuples(j.rows, j.columns);
    expect_error(new_output(j), j, GrB_INVALID_VALUE, 0);
    j.dup = GrB_LT_FP64;
    expect_error(new_output(j), j, GrB_DOMAIN_MISMATCH, 0);
    j.dup = GrB_PLUS_FP64;
    GrB_Matrix used = new_output(j);
    MGTEST_OK(GrB_Matrix_setElement_FP64(used, 1, 2, 3));
    expect_error(used, j, GrB_OUTPUT_NOT_EMPTY, 1);
    const GrB_Index outside[][2] = {
        {300, 0}, {0, 500}, {UINT64_C(1) << 32, 0}, {0, UINT64_C(1) << 32}};
    for (size_t k = 0; k < MGTEST_COUNT(outside); k++) {
        is[777] = outside[k][0];
        js[777] = outside[k][1];
        expect_error(new_output(j), j, GrB_INDEX_OUT_OF_BOUNDS, 0);
    }
}

static void auto_mode_takes_only_what_needs_sorting(void **state)
{
    (void)state;
    job j = {GrB_FP64, 3000, 3000, MOST_TUPLES, .dup = GrB_PLUS_FP64}, few = j, vast = j;
    few.count = 100;
    vast.rows = vast.columns = UINT64_C(1) << 40;
    make_tuples(j.rows, j.columns);
    assert_same_matrix(build(j, "auto", true), build(j, "library", false));
    assert_same_matrix(build(few, "auto", false), build(few, "native", true));
    assert_same_matrix(build(vast, "auto", false), build(vast, "native", false));
    for (uint64_t k = 0; k < MOST_TUPLES; k++) {
        is[k] = k / 10;
        js[k] = k % 10;
    }
    j.dup = NULL;
    assert_same_matrix(build(j, "auto", false), build(j, "native", true));
}

static GrB_Matrix transpose(GrB_Matrix A, job j, const char *cpu)
{
    GrB_Matrix C = new_output((job){j.type, j.columns, j.rows, .by_column = j.by_column});
    use_cpu(cpu);
    MGTEST_OK(GrB_transpose(C, NULL, NULL, A, NULL));
    return C;
}

static void transposes(void **state)
{
    (void)state;
    const job jobs[] = {{GrB_FP64, 700, 9000, MOST_TUPLES, .dup = GrB_PLUS_FP64},
                        {GrB_INT32, 90000, 40, 900, GrB_PLUS_FP64, .by_column = true},
                        {GrB_BOOL, 90000, 40, 900, .dup = GrB_PLUS_FP64}};
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < MGTEST_COUNT(jobs); k++) {
            make_tuples(jobs[k].rows, jobs[k].columns);
            GrB_Matrix A = build(jobs[k], "library", false),
                       expected = transpose(A, jobs[k], "library");
            mgtest_watch watch = mgtest_watch_calls("GrB_transpose");
            GrB_Matrix got = transpose(A, jobs[k], "native");
            mgtest_assert_native(&watch);
            assert_same_matrix(got, expected);
            GrB_Matrix_free(&A);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(repeats_combine_in_order),
                                       MGTEST_CASE(casts_saturate),
                                       MGTEST_CASE(iso_results),
                                       MGTEST_CASE(errors_are_the_librarys),
                                       MGTEST_CASE(auto_mode_takes_only_what_needs_sorting),
                                       MGTEST_CASE(transposes)};
    return MGTEST_RUN(tests);
}
