/* Which calls are due on the device, and whether they ran there. */
#include "objects.h"

static bool has_no_places(const object *o)
{
    return o->model.rows == 0 || o->model.columns == 0;
}

static bool divides(operator_id op)
{
    return op.family == OP_DIV || op.family == OP_RDIV;
}

bool call_is_for_device(const call *c)
{
    enum { WIDEST_BATCH = 1024 };
    if (has_no_places(c->C) || (c->A && has_no_places(c->A)) || c->listed ||
        (c->complement && !c->M))
        return false;
    bool has_one_place = c->C->model.rows == 1 && c->C->model.columns == 1;
    if (c->kind == ASSIGN_SCALAR && has_one_place && !c->M) /* GraphBLAS's own setElement */
        return false;
    /* Of a column, only an inner product. */
    if ((c->kind == MXV || c->kind == VXM) && c->A && c->B) {
        const table *matrix = &(c->kind == MXV ? c->A : c->B)->model;
        return matrix->columns > 1 || (c->kind == MXV ? c->transpose_a : !c->transpose_b);
    }
    bool thin = c->C->model.rows <= WIDEST_BATCH || c->C->model.columns <= WIDEST_BATCH;
    bool bounded = thin || (c->M && !c->complement);
    if (c->kind == MXM && c->A && c->B)
        return !divides(c->op) &&
               (bounded || table_is_diagonal(&c->A->model) || table_is_diagonal(&c->B->model));
    return bounded || c->kind != ASSIGN_SCALAR;
}

ledger ledger_open(void)
{
    return (ledger){.device_at_start = mgtest_counter("calls.*.device")};
}

void ledger_before_call(ledger *l)
{
    l->cpu_before_call = mgtest_counter("calls.*.cpu");
}

bool ledger_after_call(ledger *l)
{
    l->due++;
    return mgtest_counter("calls.*.cpu") == l->cpu_before_call;
}

bool ledger_close(const ledger *l)
{
    mg_tool_drop_device_copies(); /* which runs the calls whose results were never read */
    return mgtest_counter("calls.*.device") - l->device_at_start >= l->due;
}
