/* Random operations: their operands and operators, and the check of each against the model. */
#include "program.h"

/* ---- Operators ---- */

static family_id family_between(program *p, family_id first, family_id last)
{
    return (family_id)(first + below(p, last - first + 1));
}

static type_id index_type(program *p)
{
    return chance(p, 50) ? T_INT32 : T_INT64;
}

static operator_id random_binary(program *p)
{
    static const family_id usual[] = {OP_PLUS, OP_TIMES, OP_MIN, OP_FIRST, OP_SECOND, OP_PAIR};
    family_id family =
        chance(p, 55) ? usual[below(p, MGTEST_COUNT(usual))] : family_between(p, OP_PLUS, OP_LXNOR);
    return (operator_id){family, family == OP_LXNOR ? T_BOOL : random_type(p)};
}

static operator_id random_monoid(program *p, type_id type)
{
    family_id last = type == T_BOOL ? OP_LAND : OP_ANY;
    return (operator_id){chance(p, 25) ? OP_PLUS : family_between(p, OP_PLUS, last), type};
}

static void choose_semiring(program *p, call *c)
{
    c->op = random_binary(p);
    if (chance(p, 15)) {
        c->op.family = family_between(p, OP_FIRSTI, OP_SECONDJ1);
        c->op.type = index_type(p);
    }
    c->monoid = random_monoid(p, output_type(c->op));
}

static typed random_scalar(program *p)
{
    type_id type = random_type(p);
    return (typed){random_value(p, type), type};
}

/* ---- Operands ---- */

static GrB_Index rows_of(const object *o, bool transposed)
{
    return transposed ? o->model.columns : o->model.rows;
}

static GrB_Index columns_of(const object *o, bool transposed)
{
    return rows_of(o, !transposed);
}

/* A matrix that has this shape once the flag, which is chosen here, has been applied. */
static object *input_shaped(program *p, bool *transposed, GrB_Index rows, GrB_Index columns)
{
    *transposed = chance(p, 35);
    return matrix_shaped(p, *transposed ? columns : rows, *transposed ? rows : columns);
}

static void choose_first_input(program *p, call *c)
{
    c->A = any_matrix(p);
    c->transpose_a = chance(p, 30);
}

static bool holds_zero(const table *t)
{
    for (size_t k = 0; k < t->count; k++)
        if (t->cells[k].value == 0)
            return true;
    return false;
}

static void choose_output(program *p, call *c, bool is_vector, GrB_Index rows, GrB_Index columns)
{
    c->C = is_vector ? vector_sized(p, rows) : matrix_shaped(p, rows, columns);
    if (chance(p, c->kind == MXM || c->kind == ASSIGN_SCALAR ? 70 : 50))
        c->M = is_vector ? vector_sized(p, rows) : matrix_shaped(p, rows, columns);
    if (chance(p, 30))
        c->accum = random_binary(p);
    c->replace = chance(p, 35);
    c->structural = chance(p, 50);
    c->complement = chance(p, c->M ? 35 : 2);
    /* A value mask takes -0.0 for true. */
    if (c->M && is_float(c->M->model.type) && p->computed[c->M - p->pool])
        c->structural |= holds_zero(&c->M->model);
}

static void choose_output_like_input(program *p, call *c)
{
    bool transposed = c->transpose_a != (c->kind == TRANSPOSE);
    choose_output(p, c, false, rows_of(c->A, transposed), columns_of(c->A, transposed));
}

/* ---- Calls ---- */

static void matrix_product(program *p, call *c)
{
    bool scales = chance(p, 15);
    c->kind = MXM;
    if (chance(p, 50)) {
        choose_first_input(p, c);
        GrB_Index inner = columns_of(c->A, c->transpose_a);
        c->B = scales ? new_diagonal(p, inner)
                      : input_shaped(p, &c->transpose_b, inner, random_dimension(p));
    } else {
        c->B = any_matrix(p);
        c->transpose_b = chance(p, 40);
        GrB_Index inner = rows_of(c->B, c->transpose_b);
        c->A = scales ? new_diagonal(p, inner)
                      : input_shaped(p, &c->transpose_a, random_dimension(p), inner);
    }
    choose_semiring(p, c);
    choose_output(p, c, false, rows_of(c->A, c->transpose_a), columns_of(c->B, c->transpose_b));
}

static void vector_product(program *p, call *c)
{
    object *matrix = any_matrix(p);
    bool vxm = chance(p, 50), transposed = chance(p, 40);
    object *u = vector_sized(p, columns_of(matrix, transposed != vxm));
    *c = vxm ? (call){.kind = VXM, .A = u, .B = matrix, .transpose_b = transposed}
             : (call){.kind = MXV, .A = matrix, .B = u, .transpose_a = transposed};
    choose_semiring(p, c);
    choose_output(p, c, true, rows_of(matrix, transposed != vxm), 1);
}

static void element_wise(program *p, call *c)
{
    c->kind = (call_kind)(EWISE_ADD + below(p, 3));
    choose_first_input(p, c);
    c->B = input_shaped(p, &c->transpose_b, rows_of(c->A, c->transpose_a),
                        columns_of(c->A, c->transpose_a));
    c->op = random_binary(p);
    c->x = random_scalar(p);
    c->y = random_scalar(p);
    choose_output_like_input(p, c);
}

static void transpose(program *p, call *c)
{
    c->kind = TRANSPOSE;
    choose_first_input(p, c);
    choose_output_like_input(p, c);
}

static void apply(program *p, call *c)
{
    c->kind = (call_kind)(APPLY + below(p, 4));
    choose_first_input(p, c);
    c->op = random_binary(p);
    c->x = random_scalar(p);
    c->boxed = c->kind != APPLY && chance(p, 30);
    if (c->kind == APPLY)
        c->op.family = family_between(p, OP_IDENTITY, OP_POSITIONI1);
    if (c->kind == APPLY_INDEX)
        c->op.family = family_between(p, OP_ROWINDEX, OP_DIAGINDEX);
    if (c->op.family == OP_SQRT && !is_float(c->op.type))
        c->op.type = T_FP64;
    if (c->op.family >= OP_POSITIONI)
        c->op.type = index_type(p);
    choose_output_like_input(p, c);
}

static void select_entries(program *p, call *c)
{
    c->kind = SELECT;
    choose_first_input(p, c);
    c->op.family = family_between(p, OP_TRIL, OP_VALUEGE);
    c->op.type = c->op.family < OP_VALUEEQ ? T_INT64 : random_type(p);
    c->x = random_scalar(p);
    if (c->op.family < OP_VALUEEQ && chance(p, 50))
        c->x = (typed){(number)below(p, 2 * p->n) - p->n / 2.0L, T_FP64};
    c->boxed = chance(p, 30);
    choose_output_like_input(p, c);
}

static void assign(program *p, call *c)
{
    c->kind = chance(p, 50) ? ASSIGN : ASSIGN_SCALAR;
    c->subassign = chance(p, 35);
    c->listed = chance(p, 3);
    choose_first_input(p, c);
    choose_output_like_input(p, c);
    if (c->kind == ASSIGN)
        return;
    c->A = NULL;
    c->transpose_a = false;
    c->x = random_scalar(p);
    c->boxed = chance(p, 30);
}

static void reduce_rows(program *p, call *c)
{
    c->kind = REDUCE_ROWS;
    choose_first_input(p, c);
    c->monoid = random_monoid(p, random_type(p));
    c->by_operator = chance(p, 30);
    choose_output(p, c, true, rows_of(c->A, c->transpose_a), 1);
}

/* Gives one operand another shape. Before version 10, an empty or full mask can escape the check of
 * its dimensions, and a complemented NULL mask ends some calls before any check. */
static void spoil(program *p, call *c)
{
    object **operand = c->B && chance(p, 40) ? &c->B : c->M && chance(p, 40) ? &c->M : &c->C;
    object *other = (*operand)->is_vector ? vector_sized(p, random_dimension(p)) : any_matrix(p);
    const object *M = operand == &c->M ? other : c->M;
    if (M ? M->model.count == 0 || M->model.count == M->model.rows * M->model.columns
          : c->complement)
        return;
    *operand = other;
    c->structural = true;
}

/* ---- Running one ---- */

/* Whether the call was made. */
static bool issue(program *p, const call *c, verdict v, number *value)
{
    bool due = v != MISMATCHED && p->conditions == PLAIN && call_is_for_device(c);
    if (v == UNDETERMINED || v == TOO_LARGE ||
        (v != MISMATCHED && !due && !steer_round_upstream(c)))
        return false;
    if (p->log)
        call_print(p->log, c);
    ledger_before_call(&p->ledger);
    GrB_Info info = call_issue(c, value);
    if (info != (v == MISMATCHED ? GrB_DIMENSION_MISMATCH : GrB_SUCCESS))
        complain(p, "the call gave %d", info);
    if (due && !ledger_after_call(&p->ledger))
        complain(p, "the call ran on the CPU");
    return true;
}

static table read_output(const call *c, number value)
{
    if (c->C->handle)
        return object_read(c->C);
    table got = table_new(c->C->model.type, 1, 1);
    table_append(&got, 0, 0, value);
    return got;
}

static void run(program *p, call *c)
{
    table result;
    verdict v = evaluate(&result, c, NULL);
    if (v == CHOSEN && c->accum.family) { /* which would hide the choice */
        c->accum.family = OP_NONE;
        table_free(&result);
        v = evaluate(&result, c, NULL);
    }
    number value = c->C->handle ? 0 : c->C->model.cells[0].value;
    if (!issue(p, c, v, &value)) {
        table_free(&result);
        return;
    }
    if (v == CHOSEN || p->eager || c->kind >= REDUCE_TO_SCALAR) {
        table got = read_output(c, value);
        char difference[240];
        if (v == CHOSEN) {
            table_free(&result);
            evaluate(&result, c, &got);
        }
        if (!table_equal(&got, &result, difference, sizeof difference))
            complain(p, "%s: %s", c->C->name, difference);
        table_free(&got);
    }
    table_free(&c->C->model);
    c->C->model = result;
    if (v == MISMATCHED)
        forget_error(p, c->C);
}

static void reduce_all(program *p)
{
    object out = {.model = table_new(random_type(p), 1, 1), .name = "value"};
    call c = {.kind = chance(p, 50) ? REDUCE_TO_SCALAR : REDUCE_TO_VALUE, .C = &out};
    c.A = any_matrix(p);
    c.monoid = random_monoid(p, random_type(p));
    if (chance(p, 30))
        c.accum = random_binary(p);
    if (c.kind == REDUCE_TO_SCALAR) {
        strcpy(out.name, "scalar");
        c.by_operator = chance(p, 30);
        OK(GrB_Scalar_new((GrB_Scalar *)&out.handle, type_handle(out.model.type)));
    }
    if (!out.handle || chance(p, 60)) {
        number value = random_value(p, out.model.type);
        say(p, "%s = (%s) %Lg\n", out.name, type_name(out.model.type), value);
        table_append(&out.model, 0, 0, value);
        if (out.handle)
            OK(GrB_Scalar_setElement_FP64((GrB_Scalar)out.handle, (double)value));
    }
    run(p, &c);
    OK(GrB_Scalar_free((GrB_Scalar *)&out.handle));
    table_free(&out.model);
}

void operation_step(program *p)
{
    static void (*const choosers[])(program *, call *) = {
        matrix_product, matrix_product, matrix_product, matrix_product, matrix_product,
        vector_product, element_wise,   element_wise,   transpose,      apply,
        select_entries, assign,         assign,         reduce_rows};
    if (chance(p, 6)) {
        reduce_all(p);
        return;
    }
    call c = {0};
    choosers[below(p, MGTEST_COUNT(choosers))](p, &c);
    if (chance(p, 4))
        spoil(p, &c);
    run(p, &c);
    p->computed[c.C - p->pool] = true;
    if (!c.C->is_vector)
        p->latest = c.C;
}
