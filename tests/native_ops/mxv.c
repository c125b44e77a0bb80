/* Native products of a matrix and a vector, and the masked assign of a search: each kernel against
 * the library, the values that trap a shortcut, and the choices of auto mode. */
#include <math.h>
#include <stdlib.h>

#include "graph.h"
#include "support.h"

static void run_on(const char *cpu)
{
    mgtest_option("mode", "auto");
    mgtest_option("cpu", cpu);
}

/* Small whole numbers, so that sums are exact, at `percent` of the indices. */
static GrB_Vector random_vector(GrB_Type type, GrB_Index n, unsigned percent, uint64_t seed)
{
    GrB_Vector v;
    MGTEST_OK(GrB_Vector_new(&v, type, n));
    for (GrB_Index i = 0; i < n; i++)
        if (mg_mix(seed << 32 | i) % 100 < percent)
            MGTEST_OK(GrB_Vector_setElement_INT64(v, (int64_t)(mg_mix(i + seed) % 5), i));
    MGTEST_OK(GrB_Vector_wait(v, GrB_MATERIALIZE));
    return v;
}

static void assert_same(GrB_Vector got, GrB_Vector expected)
{
    GrB_Index n;
    MGTEST_OK(GrB_Vector_size(&n, got));
    double *a = mgtest_reals(got, -1), *b = mgtest_reals(expected, -1);
    assert_memory_equal(a, b, n * sizeof *a);
    free(a);
    free(b);
}

typedef struct {
    GrB_Vector w, mask, u;
    GrB_BinaryOp accum;
    GrB_Semiring semiring;
    GrB_Matrix A;
    GrB_Descriptor desc;
    bool by_vxm;
} product;

static GrB_Vector multiply(const product *p)
{
    GrB_Vector w;
    MGTEST_OK(GrB_Vector_dup(&w, p->w));
    MGTEST_OK(p->by_vxm ? GrB_vxm(w, p->mask, p->accum, p->semiring, p->u, p->A, p->desc)
                        : GrB_mxv(w, p->mask, p->accum, p->semiring, p->A, p->u, p->desc));
    return w;
}

static void check_product(const product *p)
{
    run_on("library");
    GrB_Vector expected = multiply(p);
    run_on("native");
    mgtest_watch watch = mgtest_watch_calls(p->by_vxm ? "GrB_vxm" : "GrB_mxv");
    GrB_Vector got = multiply(p);
    mgtest_assert_native(&watch);
    assert_same(got, expected);
    GrB_Vector_free(&got);
    GrB_Vector_free(&expected);
}

/* The first two rows are hubs, and the last row and the last column are empty. */
static GrB_Matrix random_matrix(GrB_Index rows, GrB_Index columns, uint64_t entries)
{
    GrB_Matrix A;
    MGTEST_OK(GrB_Matrix_new(&A, GrB_FP64, rows, columns));
    for (uint64_t k = 0; k < entries; k++)
        MGTEST_OK(GrB_Matrix_setElement_FP64(A, (double)(k % 7),
                                             mg_mix(2 * k) % (k % 3 ? rows - 1 : 2),
                                             mg_mix(2 * k + 1) % (columns - 1)));
    return A;
}

static void check_products(GrB_Matrix A, GrB_Index rows, GrB_Index columns, int count)
{
    const struct {
        GrB_Semiring semiring;
        GrB_BinaryOp monoid;
        GrB_Type type;
    } rings[] = {{GrB_PLUS_TIMES_SEMIRING_FP64, GrB_PLUS_FP64, GrB_FP64},
                 {GxB_PLUS_SECOND_FP32, GrB_PLUS_FP32, GrB_FP32},
                 {GxB_PLUS_PAIR_INT64, GrB_PLUS_INT64, GrB_INT64},
                 {GrB_MIN_PLUS_SEMIRING_INT32, GrB_MIN_INT32, GrB_INT32},
                 {GxB_MIN_SECONDI1_INT64, GrB_MIN_INT64, GrB_INT64},
                 {GrB_LOR_LAND_SEMIRING_BOOL, GrB_LOR, GrB_BOOL},
                 {GxB_ANY_PAIR_BOOL, GrB_LOR, GrB_BOOL}};
    const GrB_Descriptor descs[] = {NULL, GrB_DESC_RSC, GrB_DESC_RC, GrB_DESC_S};
    static const unsigned percents[] = {1, 10, 60, 100};
    static uint64_t seed;
    for (int k = 0; k < count; k++) {
        const uint64_t bits = mg_mix(++seed), ring = (uint64_t)k % MGTEST_COUNT(rings);
        const bool by_vxm = bits & 1, is_masked = bits & 2;
        const GrB_Index inputs = by_vxm ? rows : columns, outputs = by_vxm ? columns : rows;
        product p = {
            .w = random_vector(rings[ring].type, outputs, percents[bits >> 2 & 3], seed + 1),
            .mask = is_masked ? random_vector(GrB_INT32, outputs, percents[bits >> 4 & 3], seed + 2)
                              : NULL,
            .u = random_vector(rings[ring].type, inputs, percents[bits >> 6 & 3], seed + 3),
            .accum = bits >> 8 & 1 ? rings[ring].monoid : NULL,
            .semiring = rings[ring].semiring,
            .A = A,
            .desc = is_masked ? descs[bits >> 9 & 3] : NULL,
            .by_vxm = by_vxm};
        /* GraphBLAS itself can crash in C<M> += T where M or T is full. Without its JIT,
         * version 9 is wrong if it adds to a full w and has to cast A. */
        if ((is_masked && (!p.desc || p.desc == GrB_DESC_S)) ||
            (mgtest_graphblas_major() == 9 && ring > 0 && percents[bits >> 2 & 3] == 100))
            p.accum = NULL;
        check_product(&p);
        GrB_Vector_free(&p.w);
        GrB_Vector_free(&p.mask);
        GrB_Vector_free(&p.u);
    }
}

static void products_match_the_library(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting) {
        GrB_Matrix A = random_matrix(300, 700, 3000);
        check_products(A, 300, 700, 280);
        GrB_Matrix_free(&A);
    }
}

/* Long enough for several tiles of the real size in each direction. */
static void long_products_match_the_library(void **state)
{
    (void)state;
    mgtest_set("test.native", 0);
    GrB_Matrix A = random_matrix(70001, 140003, 300000);
    check_products(A, 70001, 140003, MGTEST_SANITIZED ? 7 : mgtest_is_primary() ? 42 : 14);
    GrB_Matrix_free(&A);
}

/* t = A*u for u = [a, b], where row 0 has both entries and row 1 none. */
static double sum_of_two(GrB_Semiring semiring, double a, double b)
{
    GrB_Matrix A = mgtest_matrix(2, "0>0 0>1", NULL);
    GrB_Vector u, t;
    GrB_Index entries;
    double sum;
    MGTEST_OK(GrB_Vector_new(&u, GrB_FP64, 2));
    MGTEST_OK(GrB_Vector_new(&t, GrB_FP64, 2));
    MGTEST_OK(GrB_Vector_build_FP64(u, (GrB_Index[]){0, 1}, (double[]){a, b}, 2, GrB_PLUS_FP64));
    mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    MGTEST_OK(GrB_mxv(t, NULL, NULL, semiring, A, u, NULL));
    mgtest_assert_native(&watch);
    MGTEST_OK(GrB_Vector_nvals(&entries, t));
    assert_int_equal(entries, 1);
    MGTEST_OK(GrB_Vector_extractElement_FP64(&sum, t, 0));
    GrB_Vector_free(&u);
    GrB_Vector_free(&t);
    GrB_Matrix_free(&A);
    return sum;
}

static void no_identity_leaks_into_a_sum(void **state)
{
    (void)state;
    MGTEST_EACH_NATIVE_SETTING (setting) {
        run_on("native");
        assert_true(isnan(sum_of_two(GrB_MIN_SECOND_SEMIRING_FP64, NAN, NAN)));
        assert_true(sum_of_two(GrB_MIN_SECOND_SEMIRING_FP64, NAN, 3) == 3);
        assert_true(sum_of_two(GrB_MIN_SECOND_SEMIRING_FP64, INFINITY, NAN) == INFINITY);
        assert_true(signbit(sum_of_two(GxB_PLUS_SECOND_FP64, -0.0, -0.0)));
        assert_true(sum_of_two(GxB_PLUS_SECOND_FP64, 2, -2) == 0);
    }
}

/* LAGraph's loop, in which the frontier is input and output, and the parents are the mask. */
static void search(GrB_Matrix A, const mg_graph *graph, uint64_t source)
{
    GrB_Vector q, level, parent;
    MGTEST_OK(GrB_Vector_new(&q, GrB_INT32, graph->n));
    MGTEST_OK(GrB_Vector_new(&level, GrB_INT32, graph->n));
    MGTEST_OK(GrB_Vector_new(&parent, GrB_INT32, graph->n));
    MGTEST_OK(GrB_Vector_setElement_INT32(q, (int32_t)source, source));
    GrB_Index size = 1;
    for (int32_t depth = 0; size > 0; depth++) {
        MGTEST_OK(GrB_Vector_assign_INT32(level, q, NULL, depth, GrB_ALL, graph->n, GrB_DESC_S));
        MGTEST_OK(GrB_Vector_assign(parent, q, NULL, q, GrB_ALL, graph->n, GrB_DESC_S));
        MGTEST_OK(GrB_vxm(q, parent, NULL, GxB_ANY_SECONDI_INT32, q, A, GrB_DESC_RSC));
        MGTEST_OK(GrB_Vector_nvals(&size, q));
    }
    mgtest_assert_bfs(level, parent, graph, source);
    GrB_Vector_free(&q);
    GrB_Vector_free(&level);
    GrB_Vector_free(&parent);
}

static void a_search_runs_natively(void **state)
{
    (void)state;
    mg_graph graph = mgtest_generate("urand:9", NULL);
    MGTEST_EACH_NATIVE_SETTING (setting) {
        run_on("native");
        GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
        mgtest_watch products = mgtest_watch_calls("GrB_vxm");
        mgtest_watch levels = mgtest_watch_calls("GrB_Vector_assign_INT32");
        mgtest_watch parents = mgtest_watch_calls("GrB_Vector_assign");
        for (uint64_t source = 0; source < 8; source++)
            search(A, &graph, source);
        mgtest_assert_native(&products);
        mgtest_assert_native(&levels);
        mgtest_assert_native(&parents);
        GrB_Matrix_free(&A);
    }
    mg_graph_free(&graph);
}

static void one_value_stays_iso(void **state)
{
    (void)state;
    run_on("native");
    GrB_Matrix A = mgtest_matrix(4, "0-1 0-2 2-3", NULL);
    GrB_Vector q, seen;
    MGTEST_OK(GrB_Vector_new(&q, GrB_BOOL, 4));
    MGTEST_OK(GrB_Vector_new(&seen, GrB_BOOL, 4));
    MGTEST_OK(GrB_Vector_setElement_BOOL(q, true, 0));
    mgtest_watch watch = mgtest_watch_calls("GrB_vxm");
    for (int level = 0; level < 2; level++) {
        bool is_iso[2];
        MGTEST_OK(GrB_Vector_assign_BOOL(seen, q, NULL, true, GrB_ALL, 4, NULL));
        MGTEST_OK(GrB_vxm(q, seen, NULL, GrB_LOR_LAND_SEMIRING_BOOL, q, A, GrB_DESC_RC));
        MGTEST_OK(GxB_Vector_iso(&is_iso[0], q));
        MGTEST_OK(GxB_Vector_iso(&is_iso[1], seen));
        assert_true(is_iso[0] && is_iso[1]);
    }
    mgtest_assert_native(&watch);
    GrB_Vector_free(&q);
    GrB_Vector_free(&seen);
    GrB_Matrix_free(&A);
}

/* The calls that native code takes, of this many products with a full vector. */
static uint64_t repeat_product(GrB_Matrix A, GrB_Index n, int count)
{
    const uint64_t before = mgtest_counter("calls.GrB_vxm.native");
    product p = {.w = random_vector(GrB_FP64, n, 0, 1),
                 .u = random_vector(GrB_FP64, n, 100, 2),
                 .semiring = GrB_PLUS_TIMES_SEMIRING_FP64,
                 .A = A,
                 .by_vxm = true};
    for (int k = 0; k < count; k++) {
        GrB_Vector w = multiply(&p);
        GrB_Vector_free(&w);
    }
    GrB_Vector_free(&p.w);
    GrB_Vector_free(&p.u);
    return mgtest_counter("calls.GrB_vxm.native") - before;
}

static void auto_mode_builds_tiles_once_they_are_repaid(void **state)
{
    (void)state;
    run_on("auto");
    mgtest_set("test.native", 0);
    GrB_Matrix small = random_matrix(500, 500, 5000), large = random_matrix(9000, 9000, 200000);
    const uint64_t built = mgtest_counter("kept.bytes_built");
    assert_int_equal(repeat_product(small, 500, 50), 0);
    repeat_product(large, 9000, 1);
    assert_int_equal(mgtest_counter("kept.bytes_built"), built);
    assert_true(repeat_product(large, 9000, 50) > 0);
    assert_true(mgtest_counter("kept.bytes_built") > built);
    GrB_Matrix_free(&small);
    GrB_Matrix_free(&large);
}

/* The library takes a dot product for each entry of the mask, where tiles would read all of A. */
static void auto_mode_leaves_a_small_mask_to_the_library(void **state)
{
    (void)state;
    run_on("auto");
    mgtest_set("test.native", 0);
    product p = {.w = random_vector(GrB_FP64, 9000, 0, 1),
                 .u = random_vector(GrB_FP64, 9000, 100, 2),
                 .semiring = GrB_PLUS_TIMES_SEMIRING_FP64,
                 .A = random_matrix(9000, 9000, 200000)};
    check_product(&p); /* which builds the tiles */
    run_on("auto");
    p.mask = random_vector(GrB_BOOL, 9000, 1, 3);
    mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    for (int k = 0; k < 5; k++) {
        GrB_Vector w = multiply(&p);
        GrB_Vector_free(&w);
    }
    mgtest_assert_in_library(&watch);
    GrB_Vector_free(&p.w);
    GrB_Vector_free(&p.u);
    GrB_Vector_free(&p.mask);
    GrB_Matrix_free(&p.A);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(products_match_the_library),
                                       MGTEST_CASE(long_products_match_the_library),
                                       MGTEST_CASE(no_identity_leaks_into_a_sum),
                                       MGTEST_CASE(a_search_runs_natively),
                                       MGTEST_CASE(one_value_stays_iso),
                                       MGTEST_CASE(auto_mode_builds_tiles_once_they_are_repaid),
                                       MGTEST_CASE(auto_mode_leaves_a_small_mask_to_the_library)};
    return MGTEST_RUN(tests);
}
