/* Native products with a thin matrix, and the masked assign of a search from many sources: each
 * kernel against the library, the cases that trap a shortcut, and the choices of auto mode. */
#include <math.h>
#include <stdlib.h>

#include "graph.h"
#include "support.h"

enum { HYPERSPARSE = 1, SPARSE = 2, BITMAP = 4, FULL = 8, ANY_FORMAT = 15 };

static uint64_t draws;

static uint64_t draw(uint64_t below)
{
    return mg_mix(++draws) % below;
}

static void use_cpu(const char *executor)
{
    mgtest_option("mode", "auto");
    mgtest_option("cpu", executor);
}

static GrB_Index entries_of(GrB_Matrix X)
{
    GrB_Index entries;
    MGTEST_OK(GrB_Matrix_nvals(&entries, X));
    return entries;
}

static GrB_Matrix copy_of(GrB_Matrix X)
{
    GrB_Matrix copy;
    MGTEST_OK(GrB_Matrix_dup(&copy, X));
    return copy;
}

/* In any format and orientation. Its values are small whole numbers, so that sums are exact. */
static GrB_Matrix random_thin(GrB_Type type, GrB_Index rows, GrB_Index columns, uint64_t per_mille)
{
    GrB_Matrix X;
    MGTEST_OK(GrB_Matrix_new(&X, type, rows, columns));
    const bool iso = draw(3) == 0;
    for (GrB_Index place = 0; place < rows * columns; place++)
        if (draw(1000) < per_mille)
            MGTEST_OK(GrB_Matrix_setElement_INT64(X, iso ? 2 : (int64_t)draw(5), place / columns,
                                                  place % columns));
    mgtest_matrix_by_column(X, draw(3) == 0);
    mgtest_matrix_sparsity(X, (int[]){HYPERSPARSE, SPARSE, BITMAP, ANY_FORMAT}[draw(4)]);
    return X;
}

static uint64_t random_density(void)
{
    return (uint64_t[]){0, 3, 30, 30, 400, 1000}[draw(6)];
}

/* It also checks that the count of entries is that of the entries that are there. */
static void assert_same_matrix(GrB_Matrix got, GrB_Matrix expected)
{
    GrB_Index entries = entries_of(expected), rows, columns;
    assert_int_equal(entries_of(got), entries);
    MGTEST_OK(GrB_Matrix_nrows(&rows, got));
    MGTEST_OK(GrB_Matrix_ncols(&columns, got));
    GrB_Matrix equal;
    int64_t matches = 0;
    use_cpu("library");
    MGTEST_OK(GrB_Matrix_new(&equal, GrB_INT64, rows, columns));
    MGTEST_OK(GrB_Matrix_eWiseMult_BinaryOp(equal, NULL, NULL, GrB_EQ_FP64, got, expected, NULL));
    MGTEST_OK(GrB_Matrix_reduce_INT64(&matches, NULL, GrB_PLUS_MONOID_INT64, equal, NULL));
    assert_int_equal(matches, entries);
    GrB_Matrix_free(&equal);
}

static void check_random_product(void)
{
    const struct {
        GrB_Semiring semiring;
        GrB_Type type;
    } rings[] = {{GxB_ANY_PAIR_BOOL, GrB_BOOL},
                 {GxB_ANY_PAIR_FP32, GrB_FP32},
                 {GrB_LOR_LAND_SEMIRING_BOOL, GrB_BOOL},
                 {GxB_PLUS_PAIR_INT32, GrB_INT32},
                 {GxB_MIN_SECONDI_INT32, GrB_INT32},
                 {GxB_MIN_FIRSTJ1_INT64, GrB_INT64},
                 {GxB_PLUS_FIRST_FP64, GrB_FP64},
                 {GrB_MIN_SECOND_SEMIRING_UINT32, GrB_UINT32},
                 {GrB_MIN_PLUS_SEMIRING_INT64, GrB_INT64},
                 {GrB_PLUS_TIMES_SEMIRING_FP32, GrB_FP32}};
    const GrB_Descriptor masked[][3] = {{GrB_DESC_RSC, GrB_DESC_RSCT0, GrB_DESC_RSCT1},
                                        {GrB_DESC_SC, GrB_DESC_SCT0, GrB_DESC_SCT1},
                                        {GrB_DESC_RC, GrB_DESC_RCT0, GrB_DESC_RCT1},
                                        {GrB_DESC_RS, GrB_DESC_RST0, GrB_DESC_RST1},
                                        {NULL, GrB_DESC_T0, GrB_DESC_T1}};
    const uint64_t ring = draw(MGTEST_COUNT(rings)), masking = draw(5), transposed = draw(3);
    const GrB_Index k = (GrB_Index[]){2, 9, 64, 70}[draw(4)], n = 101 + draw(130);
    const GrB_Index inner = draw(3) ? n : 40 + draw(200);
    const bool on_right = draw(3) == 0;
    const GrB_Index rows = on_right ? n : k, columns = on_right ? k : n;
    GrB_Type type = rings[ring].type, input = draw(3) ? type : GrB_FP64;

    use_cpu("library");
    const uint64_t left = on_right ? 20 : random_density(),
                   right = on_right ? random_density() : 20;
    GrB_Matrix A = transposed == 1 ? random_thin(input, inner, rows, left)
                                   : random_thin(input, rows, inner, left);
    GrB_Matrix B = transposed == 2 ? random_thin(input, columns, inner, right)
                                   : random_thin(input, inner, columns, right);
    GrB_Matrix M = masking < 4 ? random_thin(GrB_INT32, rows, columns, random_density()) : NULL;
    GrB_Matrix expected = random_thin(type, rows, columns, 20), got = copy_of(expected);
    GrB_BinaryOp accum = draw(6) ? NULL : GrB_PLUS_INT64;
    GrB_Descriptor desc = masked[masking][transposed];
    MGTEST_OK(GrB_mxm(expected, M, accum, rings[ring].semiring, A, B, desc));
    use_cpu("native");
    mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
    MGTEST_OK(GrB_mxm(got, M, accum, rings[ring].semiring, A, B, desc));
    mgtest_assert_native(&watch);
    assert_same_matrix(got, expected);
    GrB_Matrix *all[] = {&A, &B, &M, &expected, &got};
    for (size_t i = 0; i < MGTEST_COUNT(all); i++)
        GrB_Matrix_free(all[i]);
}

static void products_agree_with_the_library(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (int i = 0; i < (mgtest_is_primary() ? 200 : 70); i++)
            check_random_product();
}

/* C<M> = value, or C<M> = M if the value is negative. */
static void assign_under(GrB_Matrix C, GrB_Matrix M, int value)
{
    GrB_Index rows, columns;
    MGTEST_OK(GrB_Matrix_nrows(&rows, C));
    MGTEST_OK(GrB_Matrix_ncols(&columns, C));
    MGTEST_OK(value < 0
                  ? GrB_Matrix_assign(C, M, NULL, M, GrB_ALL, rows, GrB_ALL, columns, GrB_DESC_S)
                  : GrB_Matrix_assign_INT32(C, M, NULL, value, GrB_ALL, rows, GrB_ALL, columns,
                                            GrB_DESC_S));
}

static void check_random_assigns(void)
{
    GrB_Type types[] = {GrB_BOOL, GrB_INT32, GrB_FP64};
    const GrB_Index rows = 2 + draw(40), columns = 50 + draw(100);
    const bool by_column = draw(2);
    const int formats = (int[]){BITMAP, BITMAP | SPARSE, BITMAP | FULL, ANY_FORMAT}[draw(4)];
    use_cpu("library");
    GrB_Matrix expected = random_thin(types[draw(3)], rows, columns, random_density());
    mgtest_matrix_by_column(expected, by_column);
    mgtest_matrix_sparsity(expected, formats);
    GrB_Matrix got = copy_of(expected);
    for (int round = 0; round < 3; round++) {
        GrB_Matrix M = random_thin(types[draw(3)], rows, columns, random_density());
        MGTEST_OK(GrB_Matrix_setElement_INT32(M, 2, 1, 1));
        mgtest_matrix_by_column(M, by_column);
        const int value = (int)draw(4) - 1;
        assign_under(expected, M, value);
        use_cpu("native");
        mgtest_watch watch =
            mgtest_watch_calls(value < 0 ? "GrB_Matrix_assign" : "GrB_Matrix_assign_INT32");
        assign_under(got, M, value);
        mgtest_assert_native(&watch);
        assert_true(mgtest_matrix_format(got) & formats);
        assert_same_matrix(got, expected);
        GrB_Matrix_free(&M);
    }
    if (formats == BITMAP) { /* the setting has outlived the unpacking */
        MGTEST_OK(GrB_Matrix_clear(got));
        assert_int_equal(mgtest_matrix_format(got), BITMAP);
    }
    GrB_Matrix_free(&got);
    GrB_Matrix_free(&expected);
}

static void assigns_agree_with_the_library(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (int i = 0; i < 60; i++)
            check_random_assigns();
}

/* Both kernels start their sums from a value that must not show. */
static void sums_keep_nans_and_negative_zeros(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting)
        for (int kernel = 0; kernel < 2;
             kernel++) { /* eager mode picks by the parity of the entries */
            use_cpu("native");
            GrB_Matrix A =
                mgtest_matrix(3, kernel ? "0>1(2) 1>2(3)" : "0>1(2) 1>2(3) 2>0", GrB_FP64);
            GrB_Matrix F, C;
            MGTEST_OK(GrB_Matrix_new(&F, GrB_FP64, 2, 3));
            MGTEST_OK(GrB_Matrix_new(&C, GrB_FP64, 2, 3));
            MGTEST_OK(GrB_Matrix_setElement_FP64(F, NAN, 0, 0));
            MGTEST_OK(GrB_Matrix_setElement_FP64(F, -0.0, 1, 1));
            mgtest_watch watch = mgtest_watch_calls("GrB_mxm");
            double x;
            MGTEST_OK(GrB_mxm(C, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, F, A, NULL));
            MGTEST_OK(GrB_Matrix_extractElement_FP64(&x, C, 0, 1));
            assert_true(isnan(x));
            MGTEST_OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, F, A, NULL));
            MGTEST_OK(GrB_Matrix_extractElement_FP64(&x, C, 1, 2));
            assert_true(x == 0 && signbit(x));
            assert_int_equal(entries_of(C), 2);
            mgtest_assert_native(&watch);
            GrB_Matrix_free(&A);
            GrB_Matrix_free(&F);
            GrB_Matrix_free(&C);
        }
}

/* An output with a name cannot be unpacked, and one that is its own mask cannot be overwritten. */
static void assigns_that_cannot_be_in_place_go_to_the_library(void **state)
{
    (void)state;
    typedef GrB_Info set_string(GrB_Matrix, const char *, int);
    typedef GrB_Info get_string(GrB_Matrix, char *, int);
    enum { NAME = 10 };
    GrB_Matrix C = mgtest_matrix(4, "0>1(5) 2>3(6)", GrB_INT32), M = mgtest_matrix(4, "1>1", NULL);
    mgtest_matrix_sparsity(C, BITMAP);
    use_cpu("native");
    mgtest_watch watch = mgtest_watch_calls("GrB_Matrix_assign_INT32");
    assign_under(C, C, 7);
    if (mgtest_graphblas_major() >= 9) {
        char name[256];
        MGTEST_OK(((set_string *)mgtest_function("GrB_Matrix_set_String"))(C, "levels", NAME));
        assign_under(C, M, 8);
        MGTEST_OK(((get_string *)mgtest_function("GrB_Matrix_get_String"))(C, name, NAME));
        assert_string_equal(name, "levels");
        assert_int_equal(entries_of(C), 3);
    }
    mgtest_assert_in_library(&watch);
    GrB_Matrix_free(&C);
    GrB_Matrix_free(&M);
}

/* The levels from k sources, or as many as `depth`. The frontier is the product's output too. */
static GrB_Matrix search_levels(GrB_Matrix A, GrB_Index k, int depth)
{
    GrB_Index n;
    GrB_Matrix level, frontier;
    MGTEST_OK(GrB_Matrix_nrows(&n, A));
    MGTEST_OK(GrB_Matrix_new(&level, GrB_INT32, k, n));
    MGTEST_OK(GrB_Matrix_new(&frontier, GrB_BOOL, k, n));
    for (GrB_Index i = 0; i < k; i++)
        MGTEST_OK(GrB_Matrix_setElement_BOOL(frontier, true, i, mg_mix(i) % n));
    for (int round = 0; round < depth && entries_of(frontier); round++) {
        assign_under(level, frontier, round);
        MGTEST_OK(GrB_mxm(frontier, level, NULL, GxB_ANY_PAIR_BOOL, frontier, A, GrB_DESC_RSC));
        bool iso;
        MGTEST_OK(GxB_Matrix_iso(&iso, frontier));
        assert_true(iso || !entries_of(frontier));
    }
    GrB_Matrix_free(&frontier);
    return level;
}

static void auto_mode_takes_large_searches_and_leaves_small_queries(void **state)
{
    (void)state;
    mgtest_set("test.native", 0);
    double usual_ns = mgtest_cost("device_product_edge_ns", 1e9);
    const char *const graphs[] = {"urand:13", "road:15"};
    for (size_t g = 0; g < MGTEST_COUNT(graphs); g++) {
        mg_graph graph = mgtest_generate(graphs[g], NULL);
        GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
        use_cpu("library");
        GrB_Matrix expected = search_levels(A, 64, 60);
        use_cpu("auto");
        mgtest_watch products = mgtest_watch_calls("GrB_mxm");
        GrB_Matrix one_hop = search_levels(A, 16, 1);
        mgtest_assert_in_library(&products);
        mgtest_watch assigns = mgtest_watch_calls("GrB_Matrix_assign_INT32");
        GrB_Matrix got = search_levels(A, 64, 60);
        assert_true(mgtest_watch_calls("GrB_mxm").native > products.native);
        assert_true(mgtest_watch_calls("GrB_Matrix_assign_INT32").native > assigns.native);
        assert_same_matrix(got, expected);
        GrB_Matrix *all[] = {&A, &one_hop, &expected, &got};
        for (size_t i = 0; i < MGTEST_COUNT(all); i++)
            GrB_Matrix_free(all[i]);
        mg_graph_free(&graph);
    }
    mgtest_cost("device_product_edge_ns", usual_ns);
}

/* Every frontier is too small for the size filter, which must let the assigns through on request.
 */
static void auto_mode_sees_the_small_assigns_of_a_search(void **state)
{
    (void)state;
    mgtest_set("test.native", 0);
    mg_graph graph = mgtest_generate("road:11", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    use_cpu("library");
    GrB_Matrix expected = search_levels(A, 64, 60);
    use_cpu("auto");
    mgtest_watch assigns = mgtest_watch_calls("GrB_Matrix_assign_INT32");
    GrB_Matrix got = search_levels(A, 64, 60);
    mgtest_watch now = mgtest_watch_calls(assigns.function);
    uint64_t filtered = now.reasons[MG_HOST_DATA] - assigns.reasons[MG_HOST_DATA];
    assert_true(filtered < now.cpu - assigns.cpu);
    assert_same_matrix(got, expected);
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&expected);
    GrB_Matrix_free(&got);
    mg_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(products_agree_with_the_library),
        MGTEST_CASE(assigns_agree_with_the_library),
        MGTEST_CASE(assigns_that_cannot_be_in_place_go_to_the_library),
        MGTEST_CASE(sums_keep_nans_and_negative_zeros),
        MGTEST_CASE(auto_mode_takes_large_searches_and_leaves_small_queries),
        MGTEST_CASE(auto_mode_sees_the_small_assigns_of_a_search)};
    return MGTEST_RUN(tests);
}
