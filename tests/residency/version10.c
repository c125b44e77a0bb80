/* What GraphBLAS 10 added: 32-bit indices, containers and read-only arrays. The build's header may
 * be older, so what is needed of them is spelt out here. */
#include "current.h"

#include <stdlib.h>

enum { ROW_HINT = 7053, COLUMN_HINT = 7054, OFFSET_HINT = 7056 };
enum { COLUMN_BITS = 7058, OFFSET_BITS = 7059, READ_ONLY = 7078, OUTPUT_IS_READ_ONLY = -7003 };

/* The start of GxB_Container_struct. */
typedef struct {
    uint64_t counts[16];
    int32_t settings[16];
    GrB_Vector p, h, b, i, x;
} container;

#define CALL(name, parameters, ...) ((int(*) parameters)mgtest_function(#name))(__VA_ARGS__)

static void set_widths(GrB_Matrix A, int indices, int offsets)
{
    MGTEST_OK(CALL(GrB_Matrix_set_INT32, (GrB_Matrix, int, int), A, indices, ROW_HINT));
    MGTEST_OK(CALL(GrB_Matrix_set_INT32, (GrB_Matrix, int, int), A, indices, COLUMN_HINT));
    MGTEST_OK(CALL(GrB_Matrix_set_INT32, (GrB_Matrix, int, int), A, offsets, OFFSET_HINT));
}

static int width(GrB_Matrix A, int field)
{
    int bits = 0;
    MGTEST_OK(CALL(GrB_Matrix_get_INT32, (GrB_Matrix, int *, int), A, &bits, field));
    return bits;
}

static void each_index_width(void **state)
{
    (void)state;
    mg_graph graph = mgtest_generate("dkron:8", NULL);
    uint64_t misses = 0;
    for (int i = 0; i < 8; i++) {
        const int indices = i & 1 ? 32 : 64, offsets = i & 2 ? 32 : 64;
        GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
        mgtest_matrix_sparsity(A, i & 4 ? GxB_HYPERSPARSE : GxB_SPARSE);
        set_widths(A, indices, offsets);
        assert_int_equal(width(A, COLUMN_BITS), indices);
        assert_int_equal(width(A, OFFSET_BITS), offsets);
        assert_int_equal(current_check(A), 1);
        /* The layout hash is the same, so the first matrix's plans serve them all. */
        if (i == 0)
            misses = mgtest_counter("plan_cache.misses");
        assert_int_equal(mgtest_counter("plan_cache.misses"), misses);
        GrB_Matrix_free(&A);
    }
    mg_graph_free(&graph);
}

static GrB_Matrix new_path(void)
{
    GrB_Matrix A = mgtest_matrix(5, "0>1 1>2 2>3 3>4", NULL);
    mgtest_matrix_sparsity(A, GxB_SPARSE);
    set_widths(A, 32, 32);
    return A;
}

static container *unload(GrB_Matrix A)
{
    container *box = NULL;
    MGTEST_OK(CALL(GxB_Container_new, (container **), &box));
    MGTEST_OK(CALL(GxB_unload_Matrix_into_Container, (GrB_Matrix, void *, void *), A, box, NULL));
    return box;
}

static void reload(GrB_Matrix A, container *box)
{
    MGTEST_OK(CALL(GxB_load_Matrix_from_Container, (GrB_Matrix, void *, void *), A, box, NULL));
    MGTEST_OK(CALL(GxB_Container_free, (container **), &box));
}

static void load(GrB_Vector v, void *array, GrB_Type type, uint64_t count, uint64_t bytes,
                 int handling)
{
    MGTEST_OK(CALL(GxB_Vector_load,
                   (GrB_Vector, void **, GrB_Type, uint64_t, uint64_t, int, void *), v, &array,
                   type, count, bytes, handling, NULL));
}

/* As in FastSV7, an operation writes into a member, which no container call names. */
static void a_member_is_an_output(void **state)
{
    (void)state;
    GrB_Matrix A = new_path();
    current_check(A);
    container *box = unload(A);
    const mgtest_watch watch = mgtest_watch_calls("GrB_Vector_apply_BinaryOp2nd_UINT32");
    MGTEST_OK(
        GrB_Vector_apply_BinaryOp2nd_UINT32(box->i, NULL, NULL, GrB_MAX_UINT32, box->i, 3, NULL));
    reload(A, box);
    mgtest_assert_on_device(&watch);
    assert_int_equal(GxB_Matrix_isStoredElement(A, 0, 3), GrB_SUCCESS);
    assert_int_equal(current_check(A), 1);
    GrB_Matrix_free(&A);
}

static void read_only_indices_change_with_no_call(void **state)
{
    (void)state;
    uint32_t columns[] = {1, 2, 3, 4};
    GrB_Matrix A = new_path();
    container *box = unload(A);
    load(box->i, columns, GrB_UINT32, 4, sizeof columns, READ_ONLY);
    reload(A, box);
    for (uint32_t first = 1; first < 5; first++) {
        columns[0] = first;
        assert_true(current_check(A) > 0);
        assert_int_equal(GxB_Matrix_isStoredElement(A, 0, first), GrB_SUCCESS);
    }
    GrB_Matrix_free(&A);
}

static void a_read_only_vector(void **state)
{
    (void)state;
    double values[] = {1, 2, 3, 4, 5};
    GrB_Matrix A = new_path();
    GrB_Vector u = NULL, w = NULL;
    GrB_Semiring sum = GrB_PLUS_TIMES_SEMIRING_FP64;
    MGTEST_OK(GrB_Vector_new(&u, GrB_INT32, 0)); /* loading gives it another type and size */
    MGTEST_OK(GrB_Vector_new(&w, GrB_FP64, 5));
    load(u, values, GrB_FP64, 5, sizeof values, READ_ONLY);
    const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
    for (int round = 0; round < 3; round++) {
        const double then = values[1];
        double got = 0;
        MGTEST_OK(GrB_mxv(w, NULL, NULL, sum, A, u, NULL));
        values[1] += 10;
        MGTEST_OK(GrB_Vector_extractElement_FP64(&got, w, 0));
        assert_true(got == then);
    }
    mgtest_assert_on_cpu(&watch, MG_READ_ONLY);
    assert_int_equal(GrB_mxv(u, NULL, NULL, sum, A, w, NULL), OUTPUT_IS_READ_ONLY);
    GrB_Vector_free(&u);
    GrB_Vector_free(&w);
    GrB_Matrix_free(&A);
}

/* It lasts for the rest of the process, so this test comes last. */
static void a_second_allocator_ends_device_use(void **state)
{
    (void)state;
    if (!mgtest_function("GxB_arena_init"))
        skip();
    mg_graph graph = mgtest_generate("dkron:6", NULL);
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    GrB_Vector v;
    MGTEST_OK(GrB_Vector_new(&v, GrB_INT32, 100));
    MGTEST_OK(GrB_Vector_assign_INT32(v, NULL, NULL, 7, GrB_ALL, 100, NULL));
    mgtest_watch watch = mgtest_watch_calls("GrB_Vector_assign_INT32");
    MGTEST_OK(CALL(GxB_arena_init, (int, void *, void *, void *, void *), 3, (void *)malloc,
                   (void *)calloc, (void *)realloc, (void *)free));
    mgtest_assert_on_device(&watch);

    int32_t sum = 0;
    watch = mgtest_watch_calls("*");
    MGTEST_OK(GrB_Vector_reduce_INT32(&sum, NULL, GrB_PLUS_MONOID_INT32, v, NULL));
    assert_int_equal(sum, 700);
    mgtest_check_bfs(A, &graph, 0, 0);
    mgtest_assert_on_cpu(&watch, MG_UNKNOWN_LIBRARY);
    GrB_Vector_free(&v);
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MGTEST_CASE(each_index_width), MGTEST_CASE(a_member_is_an_output),
        MGTEST_CASE(read_only_indices_change_with_no_call), MGTEST_CASE(a_read_only_vector),
        MGTEST_CASE(a_second_allocator_ends_device_use)};
    return mgtest_function("GxB_Container_new") ? MGTEST_RUN(tests) : MGTEST_SKIPPED;
}
