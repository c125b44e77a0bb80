/* Random products and reductions. */
#include "program.h"

static bool columns_are_constant(GrB_Matrix terms, type_id type)
{
    GrB_Index columns, count;
    OK(GrB_Matrix_ncols(&columns, terms));
    OK(GrB_Matrix_nvals(&count, terms));
    GrB_Index *column = mgtest_array(count + 1, sizeof *column),
              *first = mgtest_array(columns, sizeof *first);
    double *reals = mgtest_array(count + 1, sizeof *reals);
    uint64_t *words = mgtest_array(count + 1, sizeof *words);
    OK(GrB_Matrix_extractTuples_UINT64(NULL, column, words, &count, terms));
    OK(GrB_Matrix_extractTuples_FP64(NULL, NULL, reals, &count, terms));
    bool constant = true;
    for (GrB_Index k = count; k-- > 0;)
        first[column[k]] = k;
    for (GrB_Index k = 0; k < count; k++) {
        GrB_Index other = first[column[k]];
        constant &= is_float(type) ? reals[k] == reals[other] : words[k] == words[other];
    }
    free(column);
    free(first);
    free(reals);
    free(words);
    return constant;
}

/* Whether folding each column of `terms` has one right answer. */
static bool is_determined(const char *monoid, type_id type, GrB_Matrix terms)
{
    if (strcmp(monoid, "ANY") == 0)
        return columns_are_constant(terms, type);
    return strcmp(monoid, "PLUS") != 0 || !is_float(type) || sum_is_exact(terms);
}

typedef struct {
    GrB_Matrix A;
    const vector *u;
    bool vxm, transposed;
    binary multiply;
} product;

/* The product's terms come from a product with diag(u), a column for each entry of the result. */
static bool product_is_determined(const product *q, const char *monoid)
{
    GrB_Index rows, columns;
    OK(GrB_Matrix_nrows(q->transposed ? &columns : &rows, q->A));
    OK(GrB_Matrix_ncols(q->transposed ? &rows : &columns, q->A));
    type_id type = q->multiply.output;
    GrB_Matrix diagonal, terms, flipped;
    GrB_Semiring each;
    OK(GrB_Matrix_diag(&diagonal, q->u->handle, 0));
    OK(GrB_Matrix_new(&terms, type_handle(type), rows, columns));
    OK(GrB_Matrix_new(&flipped, type_handle(type), columns, rows));
    OK(GrB_Semiring_new(&each, monoid_of("ANY", type), q->multiply.handle));
    /* If this fails, so will the product. */
    if (q->vxm) {
        GrB_mxm(terms, NULL, NULL, each, diagonal, q->A, q->transposed ? GrB_DESC_T1 : NULL);
    } else {
        GrB_mxm(terms, NULL, NULL, each, q->A, diagonal, q->transposed ? GrB_DESC_T0 : NULL);
        OK(GrB_transpose(flipped, NULL, NULL, terms, NULL));
    }
    /* A fused multiply-add does not round its term, so the inputs must be short as well. */
    bool determined = is_determined(monoid, type, q->vxm ? terms : flipped) &&
                      (strcmp(monoid, "PLUS") != 0 || is_determined(monoid, type, diagonal));
    GrB_Matrix_free(&diagonal);
    GrB_Matrix_free(&terms);
    GrB_Matrix_free(&flipped);
    GrB_Semiring_free(&each);
    return determined;
}

static binary pick_multiplier(program *p)
{
    if (chance(p, 85))
        return pick_binary(p);
    type_id type = chance(p, 50) ? T_INT32 : T_INT64;
    const char *family = one_of(p, positional_families);
    return (binary){operator_of(family, type), family, type, type};
}

/* The semiring is built in, or else assembled for this call and freed straight after it. */
static void multiply(program *p, vector *w, const product *q, const char *name, int flags)
{
    type_id type = q->multiply.output;
    const char *family = one_of(p, monoid_families);
    if (!decide(p, p->recording && product_is_determined(q, family)))
        family = "MIN";
    GrB_Monoid monoid = monoid_of(family, type), own_monoid = NULL;
    GrB_Semiring own = NULL;
    GrB_Semiring semiring =
        built_in("%s_%s_%s", family, q->multiply.family, type_name(q->multiply.input));
    if (!semiring || type != q->multiply.input || chance(p, 20)) {
        if (type != T_BOOL && strcmp(family, "PLUS") == 0) {
            GrB_Info made;
            TYPED_CALL(made, type, 0, GrB_Monoid_new, &own_monoid, operator_of(family, type), x)
            OK(made);
        }
        OK(GrB_Semiring_new(&own, own_monoid ? own_monoid : monoid, q->multiply.handle));
        semiring = own;
    }
    if (q->transposed)
        flags |= q->vxm ? TRANSPOSE_SECOND : TRANSPOSE_FIRST;
    call c = begin_call(p, w, flags | (is_float(type) ? LOOSE_ZERO : 0));
    say(p, "%s %s%s_%s_%s(%s, %s)", q->vxm ? "vxm" : "mxv", own ? "own " : "", family,
        q->multiply.family, type_name(q->multiply.input), q->vxm ? q->u->name : name,
        q->vxm ? name : q->u->name);
    GrB_Info info = q->vxm ? GrB_vxm(c.w, c.mask, c.accum, semiring, q->u->handle, q->A, c.desc)
                           : GrB_mxv(c.w, c.mask, c.accum, semiring, q->A, q->u->handle, c.desc);
    OK(GrB_Semiring_free(&own));
    OK(GrB_Monoid_free(&own_monoid));
    end_call(p, &c, info);
}

/* As python-graphblas does it: a scalar for the output, and a vector for the matrix. */
static void inner_product(program *p, product *q)
{
    q->u = pick_vector(p, (int)below(p, SIDES));
    const vector *v = pick_vector(p, q->u->side);
    q->A = (GrB_Matrix)v->handle;
    q->transposed = !q->vxm;
    multiply(p, pick_scalar(p), q, v->name, NO_MASK);
}

static bool uses_matrix_values(const product *q)
{
    const char *family = q->multiply.family;
    return strcmp(family, "ONEB") != 0 && strcmp(family, q->vxm ? "FIRST" : "SECOND") != 0 &&
           !is_among(family, positional_families);
}

void product_step(program *p)
{
    product q = {.vxm = chance(p, 50)};
    q.multiply = pick_multiplier(p);
    if (chance(p, 12)) {
        inner_product(p, &q);
        return;
    }
    const matrix *A = &p->matrices[below(p, MATRICES)];
    /* GraphBLAS gives the rank of a hypersparse matrix's row among those stored, not its index. */
    if (is_among(q.multiply.family, positional_families) &&
        decide(p, p->recording && mgtest_matrix_format(A->handle) == GxB_HYPERSPARSE))
        q.multiply = (binary){GxB_SECONDI_INT64, "SECONDI", T_INT64, T_INT64};
    q.A = A->handle;
    q.transposed = chance(p, 40);
    bool from_rows = q.vxm != q.transposed;
    q.u = pick_vector(p, from_rows ? A->row_side : A->column_side);
    /* A matrix of one column is stored as a vector is, and mostly left to the CPU. */
    p->supported &= p->sizes[A->column_side] > 1;
    p->supported &= A->type < DEVICE_TYPE_COUNT || !uses_matrix_values(&q);
    multiply(p, pick_vector(p, from_rows ? A->column_side : A->row_side), &q, A->name, 0);
}

static bool reduction_is_determined(const vector *u, const char *monoid, type_id type)
{
    GrB_Index size;
    GrB_Vector terms;
    OK(GrB_Vector_size(&size, u->handle));
    OK(GrB_Vector_new(&terms, type_handle(type), size));
    OK(GrB_Vector_assign(terms, NULL, NULL, u->handle, GrB_ALL, size, NULL));
    bool determined = is_determined(monoid, type, (GrB_Matrix)terms);
    GrB_Vector_free(&terms);
    return determined;
}

#define REDUCE_CASE(NAME, ctype, ...)                                                              \
    case T_##NAME: {                                                                               \
        ctype x = 1;                                                                               \
        info = GrB_Vector_reduce_##NAME(&x, c.accum, monoid, u->handle, c.desc);                   \
        real = (double)x;                                                                          \
        word = is_float(T_##NAME) ? 0 : (uint64_t)x;                                               \
        break;                                                                                     \
    }

static void reduce_to_value(program *p, const vector *u, GrB_Monoid monoid, const char *text)
{
    type_id type = chance(p, 70) ? random_type(p) : (type_id)below(p, TYPE_COUNT);
    call c = begin_call(p, &(vector){.name = "value"}, NO_MASK | LOOSE_ZERO);
    say(p, "(%s) reduce %s", type_name(type), text);
    GrB_Info info = GrB_DOMAIN_MISMATCH;
    double real = 0;
    uint64_t word = 0;
    switch (type) {
        REAL_TYPES(REDUCE_CASE, _)
    default:
        break;
    }
    end_call(p, &c, info);
    if (is_float(type) && real != 0)
        memcpy(&word, isnan(real) ? &(double){NAN} : &real, sizeof word);
    observe(p, "the value", word);
}

void reduce_step(program *p)
{
    vector *u = pick_vector(p, (int)below(p, SIDES));
    type_id type = random_type(p);
    const char *family = one_of(p, monoid_families);
    /* GraphBLAS reduces an emptied iso bitmap to the value that it once held. */
    if (may_reach_cpu(p) && is_empty(u)) {
        OK(GrB_Vector_free(&u->handle));
        OK(GrB_Vector_new(&u->handle, type_handle(u->type), p->sizes[u->side]));
    }
    if (!decide(p, p->recording && reduction_is_determined(u, family, type)))
        family = "MAX";
    GrB_Monoid monoid = monoid_of(family, type);
    char text[48];
    snprintf(text, sizeof text, "%s_%s(%s)", family, type_name(type), u->name);
    if (chance(p, 40)) {
        reduce_to_value(p, u, monoid, text);
        return;
    }
    bool by_operator = chance(p, 25);
    call c = begin_call(p, pick_scalar(p), NO_MASK | (is_float(type) ? LOOSE_ZERO : 0));
    GrB_Scalar s = (GrB_Scalar)c.w;
    say(p, "reduce %s%s", by_operator ? "by operator " : "", text);
    end_call(p, &c,
             by_operator ? GrB_Vector_reduce_BinaryOp_Scalar(s, c.accum, operator_of(family, type),
                                                             u->handle, c.desc)
                         : GrB_Vector_reduce_Monoid_Scalar(s, c.accum, monoid, u->handle, c.desc));
}
