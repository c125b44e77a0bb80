/* Turns a planned chain into slots, and finds where they need barriers. */
#include "ops/chain.h"

/* The latest slots, counted from 1, that touched something: in any way, and other than by a sweep.
 */
typedef struct {
    uint32_t any, scattered;
} touches;

/* A vector as the slots so far leave it. */
typedef struct {
    mg_operand operand;
    touches read, written;
} tracked;

typedef struct {
    mg_ring *ring;
    const mg_chain_plan *plan;
    tracked vectors[MG_MAX_VECTORS], accumulators;
    uint32_t dirty;
    uint32_t fence; /* slots up to this one, counted from 1, are behind a barrier */
} lowering;

static uint16_t add_header(lowering *l, mg_header header)
{
    l->ring->headers[l->ring->header_count] = header;
    return (uint16_t)l->ring->header_count++;
}

static mg_slot *add_slot(lowering *l, mg_slot_kind kind, uint32_t size)
{
    mg_slot *slot = &l->ring->slots[l->ring->slot_count++];
    *slot = (mg_slot){.kind = (uint8_t)kind, .size = size, .header = add_header(l, (mg_header){0})};
    return slot;
}

/* The newest slot must wait for slot `earlier`, counted from 1. */
static void wait_for(lowering *l, uint32_t earlier)
{
    uint32_t newest = l->ring->slot_count;
    if (earlier <= l->fence || earlier == newest)
        return;
    l->ring->slots[newest - 1].barrier = true;
    l->ring->barriers++;
    l->fence = newest - 1;
}

static void note(touches *of, uint32_t slot, bool by_sweep)
{
    of->any = slot;
    if (!by_sweep)
        of->scattered = slot;
}

/* Two sweeps give each place to the same thread, so they need no barrier between them. A slot does
 * its reads before its write, so the write must look at the reads as they stood before it. */
static void write_to(lowering *l, tracked *v, touches read_before, bool by_sweep)
{
    wait_for(l, by_sweep ? v->written.scattered : v->written.any);
    wait_for(l, by_sweep ? read_before.scattered : read_before.any);
    note(&v->written, l->ring->slot_count, by_sweep);
}

static mg_operand read_from(lowering *l, tracked *v, bool by_sweep)
{
    if (v->operand.source >= MG_FROM_HEADER) {
        by_sweep &= v->operand.source != MG_FROM_HEADER;
        wait_for(l, by_sweep ? v->written.scattered : v->written.any);
        note(&v->read, l->ring->slot_count, by_sweep);
    }
    return v->operand;
}

static mg_operand read_input(lowering *l, const mg_input *input, bool by_sweep)
{
    if (!input->vector)
        return (mg_operand){.source = input->is_constant ? MG_ONE_VALUE : MG_NO_ENTRIES,
                            .word = input->word,
                            .type = (uint8_t)input->type};
    mg_operand operand = read_from(l, &l->vectors[input->vector->place], by_sweep);
    if (operand.source == MG_SOME_STORED && input->outlook.least == input->vector->size)
        operand.source = MG_ALL_STORED;
    return operand;
}

static void read_mask(lowering *l, mg_slot *slot, const mg_op *op)
{
    const mg_input *mask = &op->inputs[MG_MASK];
    slot->operands[MG_MASK] = mask->vector ? read_input(l, mask, slot->sweeps)
                                           : (mg_operand){.source = MG_ONE_VALUE, .word = 1};
    slot->complement = op->flags.complement;
    slot->structural = op->flags.structural;
}

/* The inputs from which t is made. */
static void read_terms(lowering *l, mg_slot *slot, const mg_op *op)
{
    for (int role = MG_A; role < MG_OPERANDS; role++)
        slot->operands[role] = read_input(
            l, &op->inputs[role], slot->sweeps && (role != MG_A || op->region != MG_BY_PLACES));
    slot->make = (uint8_t)op->make;
    slot->op = op->op;
}

static mg_operand lower_reduction(lowering *l, const mg_op *op)
{
    mg_slot *slot = add_slot(l, MG_SLOT_REDUCE, op->inputs[MG_A].vector->size);
    slot->sweeps = op->sweeps;
    slot->monoid = op->monoid;
    read_terms(l, slot, op);
    return (mg_operand){.source = MG_FROM_HEADER, .header = slot->header};
}

static mg_product describe_product(lowering *l, const mg_op *op, mg_layouts layouts)
{
    const mg_mirror *mirror = op->matrix.mirror;
    mg_side pull = op->matrix.pull, push = pull == MG_STORED ? MG_TRANSPOSED : MG_STORED;
    mg_product product = {.pull = mg_mirror_csr(mirror, layouts, pull),
                          .push = mg_mirror_csr(mirror, layouts, push),
                          .work = l->plan->work,
                          .dirty = l->dirty,
                          .matrix_first = op->matrix.first,
                          .uses_matrix = op->matrix.used,
                          .uses_vector = op->matrix.vector_used};
    if (!mg_op_is_sum(op) || !product.pull.offsets)
        return product;
    if (layouts & mg_layout(pull, mg_op_blocks_kind(op)))
        product.blocks = mg_mirror_blocks(mirror, pull, mg_op_blocks_kind(op));
    /* Row blocks hold their weights in the sum's type; CSR holds them as the matrix does. */
    product.is_sum =
        product.blocks.blocks || !product.pull.values || product.pull.type == op->monoid.output;
    if (mg_blocks_shared_bytes(&product.blocks) > l->ring->shared_bytes)
        l->ring->shared_bytes = mg_blocks_shared_bytes(&product.blocks);
    return product;
}

/* Both slots write the accumulators, which orders their use of the work space too. */
static void lower_product(lowering *l, const mg_op *op, mg_layouts layouts)
{
    tracked *sums = &l->accumulators;
    mg_product product = describe_product(l, op, layouts);
    for (mg_slot_kind kind = MG_SLOT_PREPARE; kind <= MG_SLOT_MULTIPLY; kind++) {
        mg_slot *slot = add_slot(l, kind, op->inputs[MG_A].vector->size);
        slot->operands[MG_OLD] = sums->operand;
        slot->operands[MG_A] = read_input(l, &op->inputs[MG_A], false);
        if (kind == MG_SLOT_MULTIPLY)
            read_mask(l, slot, op);
        write_to(l, sums, sums->read, false);
        slot->out = sums->operand.storage;
        slot->product = product;
        slot->op = op->op;
        slot->monoid = op->monoid;
        sums->operand.header = slot->header;
    }
    l->dirty = mg_op_output(op)->size;
}

/* Storage that changes hands must be finished with by the calls that used it before. */
static void honour_orderings(lowering *l, uint32_t index)
{
    const MGrB_BufferPlan *buffers = &l->plan->buffers;
    for (size_t i = 0; i < buffers->ordering_count; i++)
        if (buffers->orderings[i].after == index)
            wait_for(l, l->ring->last_slots[buffers->orderings[i].before] + 1);
}

static void lower_op(lowering *l, const mg_op *op, uint32_t index)
{
    const mg_vector *output = mg_op_output(op);
    tracked *w = &l->vectors[output->place];
    bool sweeps = op->sweeps && output->size > 1;
    mg_storage out = {0};
    if (output->size > 1)
        out = mg_storage_at(l->plan->storage[l->plan->roots[output->place]].at, output->size);
    if (out.bytes && w->operand.source == MG_NO_ENTRIES && !sweeps) {
        add_slot(l, MG_SLOT_CLEAR, output->size)->out = out;
        honour_orderings(l, index);
        write_to(l, w, w->read, false);
    }

    mg_operand reduced = {0};
    if (op->kind == MG_REDUCTION)
        reduced = lower_reduction(l, op);
    else if (op->kind == MG_PRODUCT)
        lower_product(l, op, l->plan->layouts[index]);

    mg_slot *slot = add_slot(l, MG_SLOT_MAP, output->size);
    touches read_before = w->read;
    slot->sweeps = sweeps;
    honour_orderings(l, index);
    if (op->kind == MG_POINTWISE) {
        read_terms(l, slot, op);
    } else {
        wait_for(l, l->ring->slot_count - 1);
        slot->operands[MG_A] =
            op->kind == MG_PRODUCT ? read_from(l, &l->accumulators, false) : reduced;
        slot->make = MG_MAKE_DECODED;
    }
    read_mask(l, slot, op);
    slot->operands[MG_OLD] = read_input(l, &op->inputs[MG_OLD], sweeps);
    if (out.bytes)
        write_to(l, w, read_before, sweeps);
    else /* a scalar's new header leaves its old one alone */
        note(&w->written, l->ring->slot_count, false);
    slot->out = out;
    slot->out_type = (uint8_t)output->type;
    slot->region = (uint8_t)op->region;
    slot->place = (uint32_t)op->place;
    slot->accum = op->accum;
    slot->monoid = op->monoid;
    slot->replace = op->flags.replace;

    w->operand = (mg_operand){.storage = out,
                              .header = slot->header,
                              .source = out.bytes ? MG_SOME_STORED : MG_FROM_HEADER,
                              .type = (uint8_t)output->type};
    l->ring->last_slots[index] = l->ring->slot_count - 1;
}

/* One that is not on the device is about to be overwritten whole, so it counts as empty. */
static mg_operand first_operand(lowering *l, const mg_vector *v)
{
    mg_operand operand = {.type = (uint8_t)v->type, .word = v->header.word};
    if (v->storage.at) {
        operand.source = MG_SOME_STORED;
        operand.storage = mg_storage_at(v->storage.at, v->size);
        operand.header = add_header(l, v->header);
    } else if (v->device_current && v->header.count) {
        operand.source = MG_ONE_VALUE;
    }
    return operand;
}

void mg_chain_lower(mg_ring *ring, const mg_chain *chain, const mg_chain_plan *plan)
{
    static lowering l;
    l.ring = ring;
    l.plan = plan;
    l.fence = 0;
    ring->slot_count = ring->header_count = ring->barriers = ring->shared_bytes = 0;
    for (uint32_t i = 0; i < chain->vector_count; i++)
        l.vectors[i] = (tracked){.operand = first_operand(&l, chain->vectors[i])};
    const mg_accumulators *sums = plan->accumulators;
    if (sums) {
        l.accumulators =
            (tracked){.operand = {.storage = mg_storage_at(sums->buffer.at, sums->size),
                                  .header = add_header(&l, sums->header),
                                  .source = MG_SOME_STORED,
                                  .type = MG_UINT64}};
        l.dirty = sums->dirty;
    }
    for (uint32_t k = 0; k < chain->op_count; k++)
        lower_op(&l, &chain->ops[k], k);
}
