/* What every operation has: an output, a mask, an accumulator and a descriptor. */
#include "program.h"

binary pick_binary(program *p)
{
    static const char *const usual[] = {"PLUS", "TIMES", "MIN", "FIRST", "SECOND", "ONEB", NULL};
    binary op = {.family = one_of(p, chance(p, 50) ? usual : binary_families)};
    op.input = random_type(p);
    if (chance(p, 1)) {
        op = (binary){.family = "BXOR", .input = T_UINT32};
        p->supported = false;
    }
    op.output = result_type(op.family, op.input);
    op.handle = operator_of(op.family, op.input);
    return op;
}

bool has_loose_zero(const char *family, type_id type)
{
    return is_float(type) && is_among(family, (const char *[]){"MIN", "MAX", NULL});
}

static void pick_accumulator(program *p, call *c)
{
    binary op = pick_binary(p);
    if (c->loose_zero && strstr(op.family, "DIV"))
        return;
    say(p, " %s_%s", op.family, type_name(op.input));
    c->accum = op.handle;
    c->loose_zero |= has_loose_zero(op.family, op.input);
}

static void pick_descriptor(program *p, call *c, int flags)
{
    bool plain = flags & NO_MASK;
    bool replace = !plain && chance(p, 35), structural = !plain && chance(p, 45);
    bool complement = !plain && chance(p, c->mask ? 35 : 3);
    bool first = flags & TRANSPOSE_FIRST, second = flags & TRANSPOSE_SECOND;
    char name[16];
    snprintf(name, sizeof name, "%s%s%s%s%s", replace ? "R" : "", structural ? "S" : "",
             complement ? "C" : "", first ? "T0" : "", second ? "T1" : "");
    c->own_desc = chance(p, 15);
    say(p, " [%s%s] = ", c->own_desc ? "own " : "", name);
    if (!c->own_desc) {
        c->desc = *name ? built_in("DESC_%s", name) : NULL;
        return;
    }
    OK(GrB_Descriptor_new(&c->desc));
    if (replace)
        OK(GrB_Descriptor_set(c->desc, GrB_OUTP, GrB_REPLACE));
    if (structural)
        OK(GrB_Descriptor_set(c->desc, GrB_MASK, GrB_STRUCTURE));
    if (complement)
        OK(GrB_Descriptor_set(c->desc, GrB_MASK, GrB_COMP));
    if (first)
        OK(GrB_Descriptor_set(c->desc, GrB_INP0, GrB_TRAN));
    if (second)
        OK(GrB_Descriptor_set(c->desc, GrB_INP1, GrB_TRAN));
}

/* GraphBLAS 7.4 to 10.5 can crash in w<mask> += t if one of mask and t is full and the other far
 * sparser: it searches the full one's indices, which do not exist. A bitmap mask takes another
 * route, so a call that may reach the CPU gets a bitmap copy. */
static void protect_the_cpu(program *p, call *c)
{
    c->own_mask = c->mask && c->accum && may_reach_cpu(p);
    if (!c->own_mask)
        return;
    OK(GrB_Vector_dup(&c->mask, c->mask));
    mgtest_vector_sparsity(c->mask, GxB_BITMAP);
}

static bool is_partial(const program *p, const vector *v)
{
    GrB_Index count;
    OK(GrB_Vector_nvals(&count, v->handle));
    return count > 0 && count < p->sizes[v->side];
}

call begin_call(program *p, vector *output, int flags)
{
    call c = {.output = output, .w = output->handle, .loose_zero = flags & LOOSE_ZERO};
    say(p, "%s", output->name);
    if (!(flags & NO_MASK) && chance(p, 55)) {
        const vector *mask = pick_vector(p, output->side);
        /* Before version 10, an empty or full mask can escape the check of its length. */
        if (mask->side != output->side && !decide(p, p->recording && is_partial(p, mask)))
            mask = output;
        say(p, "<%s>", mask->name);
        c.mask = mask->handle;
    }
    if (chance(p, 35))
        pick_accumulator(p, &c);
    pick_descriptor(p, &c, flags);
    protect_the_cpu(p, &c);
    c.cpu_calls = mgtest_counter("calls.*.cpu");
    return c;
}

static bool holds_zero(const vector *v)
{
    entries list = entries_of(v->handle, v->type);
    bool found = false;
    for (GrB_Index k = 0; k < list.count; k++)
        found |= list.words[k] << 1 == 0;
    entries_free(&list);
    return found;
}

/* Adding 0 makes every zero positive, before a division or a mask can tell the difference. */
static void settle_zeros(program *p, const vector *v)
{
    if (!decide(p, p->recording && holds_zero(v)))
        return;
    say(p, "%s += 0\n", v->name);
    OK(GrB_Vector_apply_BinaryOp2nd_FP64(v->handle, NULL, NULL, GrB_PLUS_FP64, v->handle, 0, NULL));
}

void end_call(program *p, call *c, GrB_Info info)
{
    say(p, info == GrB_SUCCESS ? "\n" : " fails with %d\n", info);
    observe(p, "the call's GrB_Info", (uint64_t)info);
    if (info == GrB_SUCCESS && p->supported && !p->recording && !p->tight) {
        p->device_due++;
        if (mgtest_counter("calls.*.cpu") != c->cpu_calls)
            complain(p, "the call ran on the CPU");
    }
    if (c->own_desc)
        OK(GrB_Descriptor_free(&c->desc));
    if (c->own_mask)
        OK(GrB_Vector_free(&c->mask));
    if (!c->w)
        return;
    if (c->loose_zero && is_float(c->output->type))
        settle_zeros(p, c->output);
    if (p->eager)
        observe_entries(p, c->output);
}

/* Whether FP32 can add any of these in any order without rounding. */
bool sum_is_exact(GrB_Matrix terms)
{
    GrB_Index count;
    OK(GrB_Matrix_nvals(&count, terms));
    double *values = mgtest_array(count + 1, sizeof *values), total = 0;
    OK(GrB_Matrix_extractTuples_FP64(NULL, NULL, values, &count, terms));
    for (GrB_Index k = 0; k < count; k++)
        if (isfinite(values[k]))
            total += values[k] * 16 == floor(values[k] * 16) ? fabs(values[k]) : INFINITY;
    free(values);
    return total < 0x1p20;
}
