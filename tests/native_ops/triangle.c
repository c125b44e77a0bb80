/* Native tril and triu against the library, and the choices of auto mode. */
#include "matrix_checks.h"

typedef struct {
    GrB_Matrix A;
    GrB_IndexUnaryOp op;
    int64_t diagonal;
    bool transposed, by_column;
} selection;

static GrB_Matrix select_part(selection s, const char *cpu, bool is_native)
{
    GrB_Matrix C;
    GrB_Type type;
    GrB_Index size[2];
    MGTEST_OK(GxB_Matrix_type(&type, s.A));
    MGTEST_OK(GrB_Matrix_nrows(&size[s.transposed], s.A));
    MGTEST_OK(GrB_Matrix_ncols(&size[!s.transposed], s.A));
    MGTEST_OK(GrB_Matrix_new(&C, type, size[0], size[1]));
    mgtest_matrix_by_column(C, s.by_column);
    use_cpu(cpu);
    mgtest_watch watch = mgtest_watch_calls("GrB_Matrix_select_INT64");
    MGTEST_OK(GrB_Matrix_select_INT64(C, NULL, NULL, s.op, s.A, s.diagonal,
                                      s.transposed ? GrB_DESC_T0 : NULL));
    (is_native ? mgtest_assert_native : mgtest_assert_in_library)(&watch);
    return C;
}

static void check(selection s, const char *cpu, bool is_native)
{
    assert_same_matrix(select_part(s, cpu, is_native), select_part(s, "library", false));
}

static void every_diagonal_and_orientation(void **state)
{
    (void)state;
    static const int64_t diagonals[] = {0, -1, 1, 57, -130, 299, -199, INT64_C(1) << 40, -5000};
    GrB_Matrix inputs[] = {with_hubs(200, 300, 3000, 1), generate("kron:7", GrB_INT32),
                           generate("road:8", NULL), NULL};
    MGTEST_OK(GrB_Matrix_new(&inputs[3], GrB_BOOL, 200, 300));
    MGTEST_OK(GrB_Matrix_apply(inputs[3], NULL, NULL, GrB_IDENTITY_BOOL, inputs[0], NULL));
    for (size_t input = 0; input < MGTEST_COUNT(inputs); input++) {
        MGTEST_EACH_NATIVE_SETTING (setting)
            for (size_t k = 0; k < 16 * MGTEST_COUNT(diagonals); k++) {
                mgtest_matrix_by_column(inputs[input], k & 8);
                check((selection){inputs[input], k & 1 ? GrB_TRIL : GrB_TRIU, diagonals[k / 16],
                                  k & 2, k & 4},
                      "native", true);
            }
        GrB_Matrix_free(&inputs[input]);
    }
}

static void auto_mode_takes_only_large_triangles(void **state)
{
    (void)state;
    GrB_Matrix large = generate("urand:13", GrB_FP64), small = generate("urand:6", GrB_FP64);
    check((selection){large, GrB_TRIL, -1, false, false}, "auto", mgtest_graphblas_major() < 10);
    check((selection){large, GrB_TRIL, -1, true, false}, "auto", false);
    check((selection){large, GrB_OFFDIAG, 0, false, false}, "auto", false);
    check((selection){small, GrB_TRIL, -1, false, false}, "auto", false);
    GrB_Matrix_free(&large);
    GrB_Matrix_free(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(every_diagonal_and_orientation),
                                       MGTEST_CASE(auto_mode_takes_only_large_triangles)};
    return MGTEST_RUN(tests);
}
