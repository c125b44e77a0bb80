/* The native masked product against the library: each kernel, the inputs that trap a shortcut, and
 * the choices of auto mode. */
#include "matrix_checks.h"

typedef struct {
    GrB_Type type;
    GrB_Semiring semiring;
    GrB_Matrix M, A, B;
    GrB_Descriptor desc;
} product;

static GrB_Matrix multiply(product p)
{
    GrB_Matrix C;
    GrB_Index rows, columns;
    MGTEST_OK(GrB_Matrix_nrows(&rows, p.M));
    MGTEST_OK(GrB_Matrix_ncols(&columns, p.M));
    MGTEST_OK(GrB_Matrix_new(&C, p.type, rows, columns));
    MGTEST_OK(GrB_mxm(C, p.M, NULL, p.semiring, p.A, p.B, p.desc));
    return C;
}

static void check_in_mode(product p, const char *cpu)
{
    use_cpu("library");
    GrB_Matrix expected = multiply(p);
    use_cpu(cpu);
    mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    GrB_Matrix got = multiply(p);
    mgtest_assert_native(&watch);
    assert_same_matrix(got, expected);
}

static void check(product p)
{
    check_in_mode(p, "native");
}

static void check_supports(GrB_Matrix A)
{
    check((product){GrB_INT64, GxB_PLUS_PAIR_INT64, A, A, A, GrB_DESC_ST1});
    check((product){GrB_FP32, GxB_PLUS_PAIR_FP32, A, A, A, GrB_DESC_S});
    check((product){GrB_BOOL, GxB_ANY_PAIR_BOOL, A, A, A, GrB_DESC_ST0});
}

/* Hubs, even degrees and short rows each have a kernel. Then a few self loops, and then one entry
 * that is moved, so that only a full proof can tell that the pattern is not symmetric. */
static void undirected_graphs(void **state)
{
    (void)state;
    static const char *const graphs[] = {"kron:8", "urand:12", "road:10"};
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < MGTEST_COUNT(graphs); k++) {
            GrB_Matrix A = generate(graphs[k], NULL);
            check_supports(A);
            for (GrB_Index v = 0; v < 256; v += 3)
                MGTEST_OK(GrB_Matrix_setElement_BOOL(A, true, v, v));
            check_supports(A);
            GrB_Index count;
            MGTEST_OK(GrB_Matrix_nvals(&count, A));
            GrB_Index *tuples = tuples_of(A, count), at = count - 2;
            MGTEST_OK(GrB_Matrix_removeElement(A, tuples[at], tuples[count + at]));
            MGTEST_OK(GrB_Matrix_setElement_BOOL(A, true, tuples[at], 1));
            check_supports(A);
            free(tuples);
            GrB_Matrix_free(&A);
        }
}

/* A symmetric pattern says nothing of the values. */
static void values_of_a_symmetric_pattern(void **state)
{
    (void)state;
    GrB_Matrix A = generate("kron:7", GrB_INT32);
    MGTEST_OK(GrB_Matrix_apply_IndexOp_INT32(A, NULL, NULL, GrB_ROWINDEX_INT32, A, -3, NULL));
    check((product){GrB_INT64, GxB_PLUS_SECOND_INT64, A, A, A, GrB_DESC_S});
    check((product){GrB_INT64, GxB_PLUS_PAIR_INT64, A, A, A, NULL});
    GrB_Matrix_free(&A);
}

/* Too wide and too tall to be a thin product. */
static void different_operands(void **state)
{
    (void)state;
    const product rings[] = {{.type = GrB_FP64, GrB_PLUS_TIMES_SEMIRING_FP64},
                             {.type = GrB_INT64, GxB_PLUS_FIRST_INT64},
                             {.type = GrB_FP32, GxB_PLUS_SECOND_FP32},
                             {.type = GrB_UINT32, GrB_MIN_PLUS_SEMIRING_UINT32},
                             {.type = GrB_BOOL, GrB_LOR_LAND_SEMIRING_BOOL},
                             {.type = GrB_FP64, GxB_PLUS_PAIR_UINT32}};
    GrB_Matrix M = with_hubs(1100, 1030, 6000, 1), A = with_hubs(1100, 400, 12000, 2);
    GrB_Matrix B = with_hubs(400, 1030, 12000, 3);
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < 4 * MGTEST_COUNT(rings); k++) {
            mgtest_matrix_by_column(M, k & 1);
            mgtest_matrix_by_column(B, k % 3 == 0);
            check((product){rings[k / 4].type, rings[k / 4].semiring, M, A, B,
                            k & 2 ? GrB_DESC_S : NULL});
        }
    GrB_Matrix_free(&M);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&B);
}

/* Row i has i % period entries, among 1,500 columns that include the first and the last. */
static GrB_Matrix of_every_length(GrB_Index columns, uint64_t period, uint64_t seed)
{
    enum { ROWS = 1100, USED = 1500 };
    GrB_Matrix A;
    MGTEST_OK(GrB_Matrix_new(&A, GrB_BOOL, ROWS, columns));
    for (uint64_t i = 0; i < ROWS; i++)
        for (uint64_t k = 0; k < i % period; k++) {
            const uint64_t used =
                k ? (mg_mix(seed << 32 | i) % 5 + 7 * k) % USED : i % 2 * (USED - 1);
            MGTEST_OK(GrB_Matrix_setElement_BOOL(A, true, i, used * (columns - 1) / (USED - 1)));
        }
    return A;
}

/* Lines on both sides of what fits in registers, with columns on both sides of 16 bits. Few entries
 * in the mask leave B's columns in their own width, and many have them copied. */
static void lines_of_every_length(void **state)
{
    (void)state;
    static const GrB_Index widths[] = {UINT16_MAX, UINT16_MAX + 1, UINT16_MAX + 2};
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (size_t k = 0; k < 2 * MGTEST_COUNT(widths); k++) {
            GrB_Matrix M = with_hubs(1100, 1100, k % 2 ? 60000 : 2000, k);
            GrB_Matrix A = of_every_length(widths[k / 2], 71, 1);
            GrB_Matrix B = of_every_length(widths[k / 2], k % 2 ? 97 : 1100, 2);
            check((product){GrB_INT64, GxB_PLUS_PAIR_INT64, M, A, B, GrB_DESC_ST1});
            GrB_Matrix_free(&M);
            GrB_Matrix_free(&A);
            GrB_Matrix_free(&B);
        }
}

/* Equal terms are counted only if they are 1, and give an iso result only if adding changes none.
 */
static void iso_operands(void **state)
{
    (void)state;
    GrB_Matrix M = generate("kron:6", NULL), A = generate("kron:6", GrB_FP64);
    for (int value = 1; value <= 3; value += 2) {
        MGTEST_OK(GrB_Matrix_assign_FP64(A, A, NULL, value, GrB_ALL, 64, GrB_ALL, 64, GrB_DESC_S));
        check((product){GrB_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, M, A, A, NULL});
        check((product){GrB_INT32, GrB_MIN_PLUS_SEMIRING_INT32, M, A, M, NULL});
    }
    GrB_Matrix_free(&M);
    GrB_Matrix_free(&A);
}

/* As in k-truss, where the output is also the mask and both inputs. */
static void output_is_every_operand(void **state)
{
    (void)state;
    GrB_Matrix C[2];
    for (int natively = 0; natively < 2; natively++) {
        use_cpu(natively ? "native" : "library");
        GrB_Matrix S = C[natively] = generate("kron:8", GrB_UINT32);
        mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
        for (int round = 0; round < 3; round++) {
            MGTEST_OK(GrB_mxm(S, S, NULL, GxB_PLUS_PAIR_UINT32, S, S, GrB_DESC_RST1));
            MGTEST_OK(GrB_Matrix_select_UINT32(S, NULL, NULL, GrB_VALUEGE_UINT32, S, 6, NULL));
        }
        (natively ? mgtest_assert_native : mgtest_assert_in_library)(&watch);
    }
    assert_same_matrix(C[1], C[0]);
}

static void auto_mode_takes_only_large_products(void **state)
{
    (void)state;
    GrB_Matrix large = generate("urand:12", NULL), small = generate("kron:4", NULL), C;
    check_in_mode((product){GrB_INT64, GxB_PLUS_PAIR_INT64, large, large, large, GrB_DESC_ST1},
                  "auto");
    mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    C = multiply((product){GrB_INT64, GxB_PLUS_PAIR_INT64, small, small, small, GrB_DESC_ST1});
    mgtest_assert_in_library(&watch);
    GrB_Matrix_free(&C);
    GrB_Matrix_free(&large);
    GrB_Matrix_free(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(undirected_graphs),
                                       MGTEST_CASE(values_of_a_symmetric_pattern),
                                       MGTEST_CASE(different_operands),
                                       MGTEST_CASE(lines_of_every_length),
                                       MGTEST_CASE(iso_operands),
                                       MGTEST_CASE(output_is_every_operand),
                                       MGTEST_CASE(auto_mode_takes_only_large_products)};
    return MGTEST_RUN(tests);
}
