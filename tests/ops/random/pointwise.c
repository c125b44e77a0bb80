/* Random element-wise operations, applies and selects. */
#include "program.h"

static int zero_flag(const binary *op)
{
    return has_loose_zero(op->family, op->input) ? LOOSE_ZERO : 0;
}

/* An empty one is an error, and goes to the CPU even where a mask lets the call succeed. */
static const vector *pick_bound_scalar(program *p)
{
    const vector *s = pick_scalar(p);
    p->supported &= !decide(p, p->recording && is_empty(s));
    return s;
}

/* A GrB_Scalar, or else a C value of any real type. */
typedef struct {
    GrB_Scalar handle;
    type_id type;
    double value;
    char text[32];
} operand;

static operand pick_operand(program *p)
{
    operand y = {0};
    if (chance(p, 40)) {
        const vector *s = pick_bound_scalar(p);
        y.handle = (GrB_Scalar)s->handle;
        snprintf(y.text, sizeof y.text, "%s", s->name);
    } else {
        y.type = chance(p, 70) ? random_type(p) : (type_id)below(p, TYPE_COUNT);
        y.value = random_value(p, y.type);
        snprintf(y.text, sizeof y.text, "(%s) %g", type_name(y.type), y.value);
    }
    return y;
}

static void by_operator(program *p, vector *w, const vector *u)
{
    const vector *v = pick_vector(p, w->side);
    const vector *left = pick_bound_scalar(p), *right = pick_bound_scalar(p);
    binary op = pick_binary(p);
    uint64_t kind = below(p, 5);
    call c = begin_call(p, w, zero_flag(&op));
    GrB_Vector x = u->handle, y = v->handle;
    GrB_Info info;
    say(p, "%s_%s(%s, %s) by ", op.family, type_name(op.input), u->name, v->name);
    if (kind < 2) {
        say(p, "eWiseAdd");
        info = GrB_Vector_eWiseAdd_BinaryOp(c.w, c.mask, c.accum, op.handle, x, y, c.desc);
    } else if (kind < 4) {
        say(p, "eWiseMult");
        info = GrB_Vector_eWiseMult_BinaryOp(c.w, c.mask, c.accum, op.handle, x, y, c.desc);
    } else {
        say(p, "eWiseUnion with %s, %s", left->name, right->name);
        info = GxB_Vector_eWiseUnion(c.w, c.mask, c.accum, op.handle, x, (GrB_Scalar)left->handle,
                                     y, (GrB_Scalar)right->handle, c.desc);
    }
    end_call(p, &c, info);
}

static void by_monoid_or_semiring(program *p, vector *w, const vector *u)
{
    const vector *v = pick_vector(p, w->side);
    type_id type = random_type(p);
    const char *family = one_of(p, (const char *[]){"PLUS", "MIN", "MAX", NULL});
    bool add = chance(p, 50), whole = chance(p, 50);
    GrB_Monoid monoid = monoid_of(family, type);
    GrB_Semiring semiring;
    OK(GrB_Semiring_new(&semiring, monoid, operator_of("MINUS", type)));
    call c = begin_call(p, w, has_loose_zero(family, type) ? LOOSE_ZERO : 0);
    say(p, "%s%s_%s(%s, %s) by eWise%s", family, whole ? "_MINUS" : "_MONOID", type_name(type),
        u->name, v->name, add ? "Add" : "Mult");
    GrB_Info info = whole ? (add ? GrB_Vector_eWiseAdd_Semiring : GrB_Vector_eWiseMult_Semiring)(
                                c.w, c.mask, c.accum, semiring, u->handle, v->handle, c.desc)
                          : (add ? GrB_Vector_eWiseAdd_Monoid : GrB_Vector_eWiseMult_Monoid)(
                                c.w, c.mask, c.accum, monoid, u->handle, v->handle, c.desc);
    OK(GrB_Semiring_free(&semiring));
    end_call(p, &c, info);
}

static void apply_unary(program *p, vector *w, const vector *u)
{
    const char *family = one_of(p, unary_families);
    type_id type = random_type(p);
    while (!operator_of(family, type))
        type = (type_id)below(p, DEVICE_TYPE_COUNT);
    /* GraphBLAS 10.5 can mark an empty vector as read-only when it is applied to itself. */
    if (u == w && mgtest_graphblas_major() >= 10 && decide(p, p->recording && is_empty(u)))
        return;
    GrB_UnaryOp op = chance(p, 1) ? NULL : operator_of(family, type);
    call c = begin_call(p, w, 0);
    say(p, "%s_%s(%s)", op ? family : "NULL", type_name(type), u->name);
    end_call(p, &c, GrB_Vector_apply(c.w, c.mask, c.accum, op, u->handle, c.desc));
}

static void bind_first(program *p, vector *w, const vector *u)
{
    binary op = pick_binary(p);
    operand y = pick_operand(p);
    call c = begin_call(p, w, zero_flag(&op));
    GrB_Info info;
    say(p, "%s_%s(%s, %s)", op.family, type_name(op.input), y.text, u->name);
    if (y.handle)
        info = GrB_Vector_apply_BinaryOp1st_Scalar(c.w, c.mask, c.accum, op.handle, y.handle,
                                                   u->handle, c.desc);
    else
        TYPED_CALL(info, y.type, y.value, GrB_Vector_apply_BinaryOp1st, c.w, c.mask, c.accum,
                   op.handle, x, u->handle, c.desc)
    end_call(p, &c, info);
}

/* The operations that take an operator, a vector and then a scalar. */
#define WITH_OPERAND(info, function, c, op, u, y)                                                  \
    if ((y).handle)                                                                                \
        (info) = function##_Scalar((c).w, (c).mask, (c).accum, op, u, (y).handle, (c).desc);       \
    else                                                                                           \
        TYPED_CALL(info, (y).type, (y).value, function, (c).w, (c).mask, (c).accum, op, u, x,      \
                   (c).desc)

static void bind_second(program *p, vector *w, const vector *u)
{
    binary op = pick_binary(p);
    operand y = pick_operand(p);
    call c = begin_call(p, w, zero_flag(&op));
    GrB_Info info;
    say(p, "%s_%s(%s, %s)", op.family, type_name(op.input), u->name, y.text);
    WITH_OPERAND(info, GrB_Vector_apply_BinaryOp2nd, c, op.handle, u->handle, y)
    end_call(p, &c, info);
}

static void select_or_apply_index(program *p, vector *w, const vector *u)
{
    static const char *const by_index[] = {"ROWLE", "ROWGT", "ROWINDEX_INT64", NULL};
    bool select = chance(p, 65);
    char name[32];
    if (chance(p, 30)) {
        /* A select by ROWINDEX_INT32 casts its scalar to INT64 instead, so only apply uses it. */
        const char *any = one_of(p, by_index);
        snprintf(name, sizeof name, "%s", !select && chance(p, 30) ? "ROWINDEX_INT32" : any);
    } else {
        const char *family = one_of(p, comparing_families);
        type_id type = random_type(p);
        /* Since version 8, a select that casts its input compares garbage. */
        if (select && mgtest_graphblas_major() > 7)
            type = u->type;
        snprintf(name, sizeof name, "%s_%s", family, type_name(type));
    }
    GrB_IndexUnaryOp op = built_in("%s", name);
    operand y = pick_operand(p);
    call c = begin_call(p, w, 0);
    GrB_Info info;
    say(p, "%s %s(%s, %s)", select ? "select" : "apply", name, u->name, y.text);
    if (select) {
        WITH_OPERAND(info, GrB_Vector_select, c, op, u->handle, y)
    } else {
        WITH_OPERAND(info, GrB_Vector_apply_IndexOp, c, op, u->handle, y)
    }
    end_call(p, &c, info);
}

void pointwise_step(program *p)
{
    static void (*const steps[])(program *, vector *, const vector *) = {
        by_operator, by_operator, by_operator,           by_monoid_or_semiring, apply_unary,
        bind_first,  bind_second, select_or_apply_index, select_or_apply_index};
    vector *w = pick_vector(p, (int)below(p, SIDES));
    const vector *u = pick_vector(p, w->side);
    steps[below(p, MGTEST_COUNT(steps))](p, w, u);
}
