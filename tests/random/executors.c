/* The executors that can run a program, and the calls that each must serve. */
#include "program.h"

static bool device_has_type(const object *o)
{
    return !o || o->model.type < DEVICE_TYPE_COUNT;
}

/* The matrix of a product with a vector may have any type, if its values are not used. */
static bool device_has_types(const call *c)
{
    const family_id f = c->op.family;
    const bool uses_neither = f == OP_PAIR || f == OP_ONEB || is_positional(f);
    const bool skips_a = c->kind == MXV && !c->transpose_a && (uses_neither || f == OP_SECOND);
    const bool skips_b = c->kind == VXM && (uses_neither || f == OP_FIRST);
    if ((c->boxed || c->kind == EWISE_UNION) &&
        (c->x.type >= DEVICE_TYPE_COUNT || c->y.type >= DEVICE_TYPE_COUNT))
        return false;
    return (device_has_type(c->A) || (skips_a && c->A->model.columns > 1)) &&
           (device_has_type(c->B) || (skips_b && c->B->model.columns > 1)) &&
           (device_has_type(c->C) || c->kind == REDUCE_TO_VALUE) && device_has_type(c->M);
}

static bool device_must_serve(const call *c)
{
    if (!device_has_types(c) || c->op.family == OP_BXOR || c->accum.family == OP_BXOR)
        return false;
    if (c->kind <= VXM || !(c->A ? c->A : c->C)->is_vector)
        return call_is_for_device(c);
    if (c->C->model.rows == 0 || c->as_range || (c->list && c->A == c->C))
        return false;
    /* An empty list is left to the CPU, and so is GrB_ALL with a count of 1. */
    return c->kind != ASSIGN_SCALAR || (c->list ? c->list_length > 0 : c->C->model.rows > 1);
}

/* The commonest products through a mask, unless both inputs are full. */
static bool native_must_serve_masked(const call *c)
{
    const table *A = &c->A->model, *B = &c->B->model;
    const family_id add = c->monoid.family, multiply = c->op.family;
    return device_has_types(c) && c->accum.family != OP_BXOR && c->C->model.columns > 1 &&
           c->C->model.rows > 0 && A->count < A->rows * A->columns && B->rows * B->columns > 0 &&
           c->op.type < DEVICE_TYPE_COUNT && c->op.type != T_BOOL &&
           (add == OP_PLUS || add == OP_MIN || add == OP_ANY) &&
           (multiply == OP_FIRST || multiply == OP_SECOND || multiply == OP_PAIR ||
            multiply == (add == OP_PLUS ? OP_TIMES : OP_PLUS));
}

static bool is_thin_product(const call *c)
{
    const table *C = &c->C->model, *A = &c->A->model;
    return C->rows > 1 && C->columns > 1 && C->rows != C->columns && A->rows > 1 &&
           A->columns > 1 && C->rows + C->columns + A->rows + A->columns < 1024;
}

/* tril and triu of a matrix, unless a dimension is 0, or too large for dense arrays. */
static bool native_must_serve_selection(const call *c)
{
    const table *A = &c->A->model;
    return (c->op.family == OP_TRIL || c->op.family == OP_TRIU) && !c->A->is_vector &&
           A->rows > 0 && A->columns > 0 && A->rows + A->columns < 1 << 18 &&
           (!c->X || device_has_type(c->X)) && device_has_types(c) && c->accum.family != OP_BXOR;
}

/* Sums across the stored lines of a sparse matrix that is not iso, with no cast. The model does not
 * know how a matrix is stored, so GraphBLAS is asked, once it has done the pending work. */
static bool native_must_serve_sums(const call *c)
{
    const int format_key = mgtest_graphblas_major() < 8 ? 1 : 7002; /* GxB_FORMAT */
    const table *A = &c->A->model;
    const family_id add = c->monoid.family;
    if ((add != OP_PLUS && add != OP_MIN && add != OP_MAX) || c->monoid.type != A->type ||
        !A->count || A->rows + A->columns >= 1 << 18 || !device_has_types(c) ||
        c->accum.family == OP_BXOR)
        return false;
    int32_t by_column;
    bool iso;
    OK(GrB_Matrix_wait(c->A->handle, GrB_MATERIALIZE));
    OK(GxB_Matrix_Option_get_INT32(c->A->handle, format_key, &by_column));
    OK(GxB_Matrix_iso(&iso, c->A->handle));
    return by_column != c->transpose_a && !iso && mgtest_matrix_format(c->A->handle) <= GxB_SPARSE;
}

/* Those, and the commonest products with a vector or a thin matrix, unless a dimension is too large
 * for dense arrays. */
static bool native_must_serve(const call *c)
{
    if (c->kind == SELECT)
        return native_must_serve_selection(c);
    if (c->kind == REDUCE_ROWS)
        return native_must_serve_sums(c);
    if (c->kind == MXM && c->M && !c->complement && native_must_serve_masked(c))
        return true;
    if ((c->kind != MXV && c->kind != VXM && (c->kind != MXM || !is_thin_product(c))) ||
        !device_has_types(c) || c->accum.family == OP_BXOR)
        return false;
    const table *matrix = &(c->kind == MXV ? c->A : c->B)->model;
    const family_id add = c->monoid.family, multiply = c->op.family;
    return matrix->rows > 1 && matrix->columns > 1 && matrix->rows + matrix->columns < 1 << 18 &&
           c->op.type < DEVICE_TYPE_COUNT && c->op.type != T_BOOL &&
           (add == OP_PLUS || add == OP_MIN || add == OP_ANY) &&
           (multiply == OP_FIRST || multiply == OP_SECOND || multiply == OP_PAIR ||
            (multiply == OP_SECONDI && (c->kind != MXM || add != OP_PLUS)) ||
            multiply == (add == OP_PLUS ? OP_TIMES : OP_PLUS));
}

/* "library" holds the model itself to GraphBLAS. */
static const executor executors[] = {
    {"device", "always", "library", "calls.*.device", device_must_serve, 3},
    {"native", "auto", "native", "calls.*.native", native_must_serve, 0.5},
    {"library", "off", "library", "calls.*.cpu", NULL, 3}};

const executor *executor_named(const char *name)
{
    for (size_t k = 0; k < MGTEST_COUNT(executors); k++)
        if (strcmp(name, executors[k].name) == 0)
            return &executors[k];
    return NULL;
}
