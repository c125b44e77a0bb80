/* Works out what can be known of a call's result before it runs. The bounds and `iso` must be true:
 * a vector that is known to be full has its bytes skipped. `thick` is only a guess. */
#include "ops/op.h"

static uint32_t smaller(uint64_t a, uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a < b ? b : a;
}

/* A scalar stands at every place. */
static mg_outlook spread(const mg_input *input, uint32_t size)
{
    mg_outlook o = input->outlook;
    return input->is_scalar ? (mg_outlook){o.least * size, o.most * size, o.most > 0, true} : o;
}

static mg_outlook either(mg_outlook a, mg_outlook b, uint32_t size)
{
    return (mg_outlook){larger(a.least, b.least), smaller((uint64_t)a.most + b.most, size),
                        a.thick || b.thick, false};
}

/* Of t, made place by place from vectors of this size. */
static mg_outlook made(const mg_op *op, uint32_t size)
{
    mg_outlook a = spread(&op->inputs[MG_A], size), b = spread(&op->inputs[MG_B], size);
    uint64_t sure = (uint64_t)a.least + b.least;
    switch (op->make) {
    case MG_MAKE_COPY:
        return a;
    case MG_MAKE_SELECTED:
        return (mg_outlook){0, a.most, false, a.iso};
    case MG_MAKE_BOTH:
        return (mg_outlook){sure > size ? (uint32_t)(sure - size) : 0, smaller(a.most, b.most),
                            a.thick && b.thick,
                            !op->op.on_index && (op->op.code == MG_PAIR || (a.iso && b.iso))};
    default:
        return either(a, b, size);
    }
}

static mg_outlook of_t(const mg_op *op, uint32_t size)
{
    const mg_input *a = &op->inputs[MG_A];
    if (op->kind == MG_PRODUCT)
        return (mg_outlook){0, a->outlook.most ? size : 0, a->outlook.thick,
                            op->op.code == MG_PAIR && op->monoid.code != MG_PLUS};
    if (op->kind == MG_REDUCTION) {
        mg_outlook terms = made(op, a->vector->size);
        return (mg_outlook){terms.least > 0, terms.most > 0, terms.thick, true};
    }
    if (op->region == MG_BY_PLACES && !a->is_scalar)
        return (mg_outlook){a->outlook.least == a->vector->size ? size : 0, size, op->extracts,
                            a->outlook.iso};
    return made(op, size);
}

/* w<w, structural> = t replaces or deletes every entry of w. */
static bool overwrites_own_pattern(const mg_op *op)
{
    return op->inputs[MG_MASK].vector == mg_op_output(op) && op->flags.structural &&
           !op->flags.complement && !op->accum.code && op->region == MG_EVERY_PLACE;
}

void mg_op_foresee(mg_op *op)
{
    uint32_t size = mg_op_output(op)->size;
    mg_outlook old = op->inputs[MG_OLD].outlook, mask = op->inputs[MG_MASK].outlook;
    mg_outlook t = of_t(op, size);
    bool everywhere = !mg_op_is_masked(op) && (op->region == MG_EVERY_PLACE || op->extracts);
    op->sweeps = t.thick && (everywhere || op->kind == MG_REDUCTION);
    if (everywhere) {
        op->result = op->accum.code ? either(old, t, size) : t;
    } else {
        bool loses_none = !op->flags.replace && (op->accum.code || t.least == size);
        bool thick_mask = mask.thick && op->flags.structural && !op->flags.complement;
        op->result =
            (mg_outlook){loses_none ? old.least : 0, size,
                         (old.thick && !op->flags.replace) || (t.thick && thick_mask), false};
    }
    op->result.iso = t.iso && (!mg_op_keeps_old(op) || old.most == 0 || overwrites_own_pattern(op));
    op->result.thick &= size > 1;
}
