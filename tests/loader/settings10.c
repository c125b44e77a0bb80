/* GraphBLAS 10's settings that change a vector's arrays. A vector that the device wrote must end as
 * the one that the CPU wrote does. The build's header may be older, so the keys are spelt out. */
#include "support.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { N = 1000, NAME = 10, ISO = 7079 };
enum {
    ROW_HINT = 7053,
    COLUMN_HINT = 7054,
    OFFSET_HINT = 7056,
    ROW_BITS = 7057,
    OFFSET_BITS = 7059
};

#define CALL(name, parameters, ...) ((int(*) parameters)mgtest_function(#name))(__VA_ARGS__)

static int get(GrB_Vector v, int field)
{
    int value = -1;
    MGTEST_OK(CALL(GrB_Vector_get_INT32, (GrB_Vector, int *, int), v, &value, field));
    return value;
}

/* By any of the three functions that can. */
static void set(GrB_Vector v, int field, int value, int function)
{
    MGTEST_OK(function == 0   ? CALL(GrB_Vector_set_INT32, (GrB_Vector, int, int), v, value, field)
              : function == 1 ? GxB_Vector_Option_set_INT32(v, field, value)
                              : GxB_Vector_Option_set(v, field, value));
}

static void set_global(int field, int value)
{
    void **global = dlsym(RTLD_DEFAULT, "GrB_GLOBAL");
    MGTEST_OK(CALL(GrB_Global_set_INT32, (void *, int, int), *global, value, field));
}

static void need_version_10(void)
{
    if (mgtest_graphblas_major() < 10)
        skip();
}

typedef struct {
    int global, before, after; /* hints: of the library, and of the vector around its product */
    bool named;
} history;

/* w = A u, with entries at 6 and 8. */
static GrB_Vector product_after(history h, int function)
{
    GrB_Matrix A = mgtest_matrix(N, "6>7(2) 8>9(3) 1>2(4)", GrB_FP64);
    GrB_Vector u = NULL, w = NULL;
    MGTEST_OK(GrB_Vector_new(&u, GrB_FP64, N));
    MGTEST_OK(GrB_Vector_new(&w, GrB_FP64, N));
    mgtest_vector_sparsity(w, GxB_SPARSE);
    if (h.named)
        MGTEST_OK(CALL(GrB_Vector_set_String, (GrB_Vector, const char *, int), w, "w", NAME));
    MGTEST_OK(GrB_Vector_setElement_FP64(u, 1, 7));
    MGTEST_OK(GrB_Vector_setElement_FP64(u, 1, 9));
    set(w, ROW_HINT, h.before, function);
    set(w, OFFSET_HINT, h.before, function);
    MGTEST_OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, u, NULL));
    if (h.after)
        set(w, ROW_HINT, h.after, function);
    GrB_Vector_free(&u);
    GrB_Matrix_free(&A);
    return w;
}

static void assert_hints(GrB_Vector w, history h)
{
    GrB_Index indices[2], count = 2;
    char name[64] = "";
    MGTEST_OK(CALL(GrB_Vector_get_String, (GrB_Vector, char *, int), w, name, NAME));
    assert_string_equal(name, h.named ? "w" : "");
    const int row_hint = h.after ? h.after : h.before;
    assert_int_equal(get(w, ROW_HINT), row_hint);
    assert_int_equal(get(w, OFFSET_HINT), h.before);
    assert_int_equal(get(w, ROW_BITS), row_hint ? row_hint : h.global);
    assert_int_equal(get(w, OFFSET_BITS), h.before ? h.before : h.global);
    MGTEST_OK(GrB_Vector_extractTuples_FP64(indices, NULL, &count, w));
    assert_true(count == 2 && indices[0] == 6 && indices[1] == 8);
}

static void integers_have_the_widths_that_were_asked_for(void **state)
{
    (void)state;
    need_version_10();
    for (int i = 0; i < 36; i++) {
        const history h = {i / 18 ? 32 : 64, i % 3 * 32, i / 3 % 3 * 32, i / 9 % 2};
        int copy_bits[2];
        set_global(ROW_HINT, h.global);
        set_global(COLUMN_HINT, h.global);
        set_global(OFFSET_HINT, h.global);
        for (int on_device = 0; on_device < 2; on_device++) {
            mgtest_option("mode", on_device ? "always" : "off");
            const mgtest_watch watch = mgtest_watch_calls("GrB_mxv");
            GrB_Vector w = product_after(h, i % 4 % 3), copy = NULL;
            MGTEST_OK(GrB_Vector_dup(&copy, w));
            copy_bits[on_device] = get(copy, ROW_BITS) * 100 + get(copy, ROW_HINT);
            assert_hints(w, h);
            if (on_device)
                mgtest_assert_on_device(&watch);
            GrB_Vector_free(&w);
            GrB_Vector_free(&copy);
        }
        assert_int_equal(copy_bits[1], copy_bits[0]);
    }
}

static void an_iso_vector_is_expanded_on_request(void **state)
{
    (void)state;
    need_version_10();
    for (int function = 0; function < 3; function++) {
        GrB_Vector v = NULL;
        int64_t *values = NULL;
        GrB_Index bytes = 0;
        bool iso = true;
        const mgtest_watch watch = mgtest_watch_calls("GrB_Vector_assign_INT64");
        MGTEST_OK(GrB_Vector_new(&v, GrB_INT64, N));
        MGTEST_OK(GrB_Vector_assign_INT64(v, NULL, NULL, 42, GrB_ALL, N, NULL));
        set(v, ISO, false, function);
        assert_false(get(v, ISO));
        mgtest_assert_on_device(&watch);
        MGTEST_OK(GxB_Vector_unpack_Full(v, (void **)&values, &bytes, &iso, NULL));
        assert_true(!iso && bytes >= N * sizeof *values && values[N - 1] == 42);
        free(values);
        GrB_Vector_free(&v);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(integers_have_the_widths_that_were_asked_for),
                                       MGTEST_CASE(an_iso_vector_is_expanded_on_request)};
    return MGTEST_RUN(tests);
}
