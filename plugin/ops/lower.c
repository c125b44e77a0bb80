/* Turns a planned chain into instructions, and finds where they need barriers. */
#include "ops/chain.h"

/* The latest instructions, counted from 1, that touched something: in any way, and other than by a
 * sweep.
 */
typedef struct {
    uint32_t any, scattered;
} touches;

/* A vector as the instructions so far leave it. */
typedef struct {
    mg_operand operand;
    touches read, written;
} tracked;

typedef struct {
    mg_program *program;
    const mg_chain_plan *plan;
    tracked vectors[MG_MAX_VECTORS], accumulators;
    uint32_t dirty;
    uint32_t fence; /* instructions up to this one, counted from 1, are behind a barrier */
} lowering;

static uint16_t add_header(lowering *l, mg_header header)
{
    l->program->headers[l->program->header_count] = header;
    return (uint16_t)l->program->header_count++;
}

static mg_instruction *add_instruction(lowering *l, mg_instruction_kind kind, uint32_t size)
{
    mg_instruction *instruction = &l->program->instructions[l->program->instruction_count++];
    *instruction = (mg_instruction){
        .kind = (uint8_t)kind, .size = size, .header = add_header(l, (mg_header){0})};
    return instruction;
}

/* The newest instruction must wait for instruction `earlier`, counted from 1. */
static void wait_for(lowering *l, uint32_t earlier)
{
    uint32_t newest = l->program->instruction_count;
    if (earlier <= l->fence || earlier == newest)
        return;
    l->program->instructions[newest - 1].barrier = true;
    l->program->barriers++;
    l->fence = newest - 1;
}

static void note(touches *of, uint32_t instruction, bool by_sweep)
{
    of->any = instruction;
    if (!by_sweep)
        of->scattered = instruction;
}

/* Two sweeps give each index to the same thread, so they need no barrier between them. An
 * instruction does its reads before its write, so the write must look at the reads as they stood
 * before it. */
static void write_to(lowering *l, tracked *v, touches read_before, bool by_sweep)
{
    wait_for(l, by_sweep ? v->written.scattered : v->written.any);
    wait_for(l, by_sweep ? read_before.scattered : read_before.any);
    note(&v->written, l->program->instruction_count, by_sweep);
}

static mg_operand read_from(lowering *l, tracked *v, bool by_sweep)
{
    if (v->operand.source >= MG_FROM_HEADER) {
        by_sweep &= v->operand.source != MG_FROM_HEADER;
        wait_for(l, by_sweep ? v->written.scattered : v->written.any);
        note(&v->read, l->program->instruction_count, by_sweep);
    }
    return v->operand;
}

static mg_operand read_input(lowering *l, const mg_input *input, bool by_sweep)
{
    if (!input->vector)
        return (mg_operand){.source = input->is_constant ? MG_ONE_VALUE : MG_NO_ENTRIES,
                            .word = input->word,
                            .type = (uint8_t)input->type};
    mg_operand operand = read_from(l, &l->vectors[input->vector->position], by_sweep);
    if (operand.source == MG_SOME_STORED && input->bounds.least == input->vector->size)
        operand.source = MG_ALL_STORED;
    return operand;
}

static void read_mask(lowering *l, mg_instruction *instruction, const mg_op *op)
{
    const mg_input *mask = &op->inputs[MG_MASK];
    instruction->operands[MG_MASK] = mask->vector ? read_input(l, mask, instruction->sweeps)
                                                  : (mg_operand){.source = MG_ONE_VALUE, .word = 1};
    instruction->complement = op->flags.complement;
    instruction->structural = op->flags.structural;
}

/* The inputs from which t is made. */
static void read_terms(lowering *l, mg_instruction *instruction, const mg_op *op)
{
    for (int role = MG_A; role < MG_OPERANDS; role++)
        instruction->operands[role] =
            read_input(l, &op->inputs[role],
                       instruction->sweeps && (role != MG_A || op->region != MG_BY_INDICES));
    instruction->make = (uint8_t)op->make;
    instruction->op = op->op;
}

static mg_operand lower_reduction(lowering *l, const mg_op *op)
{
    mg_instruction *instruction = add_instruction(l, MG_DO_REDUCE, op->inputs[MG_A].vector->size);
    instruction->sweeps = op->sweeps;
    instruction->monoid = op->monoid;
    read_terms(l, instruction, op);
    return (mg_operand){.source = MG_FROM_HEADER, .header = instruction->header};
}

static mg_product describe_product(lowering *l, const mg_op *op, mg_layouts layouts)
{
    const mg_mirror *mirror = op->matrix.mirror;
    mg_orientation pull = op->matrix.pull, push = pull == MG_STORED ? MG_TRANSPOSED : MG_STORED;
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
    if (mg_blocks_shared_bytes(&product.blocks) > l->program->shared_bytes)
        l->program->shared_bytes = mg_blocks_shared_bytes(&product.blocks);
    return product;
}

/* Both instructions write the accumulators, which orders their use of the work space too. */
static void lower_product(lowering *l, const mg_op *op, mg_layouts layouts)
{
    tracked *sums = &l->accumulators;
    mg_product product = describe_product(l, op, layouts);
    for (mg_instruction_kind kind = MG_DO_PREPARE; kind <= MG_DO_MULTIPLY; kind++) {
        mg_instruction *instruction = add_instruction(l, kind, op->inputs[MG_A].vector->size);
        instruction->operands[MG_OLD] = sums->operand;
        instruction->operands[MG_A] = read_input(l, &op->inputs[MG_A], false);
        if (kind == MG_DO_MULTIPLY)
            read_mask(l, instruction, op);
        write_to(l, sums, sums->read, false);
        instruction->out = sums->operand.storage;
        instruction->product = product;
        instruction->op = op->op;
        instruction->monoid = op->monoid;
        sums->operand.header = instruction->header;
    }
    l->dirty = mg_op_output(op)->size;
}

/* Storage that changes hands must be finished with by the calls that used it before. */
static void honour_orderings(lowering *l, uint32_t op_number)
{
    const MGrB_BufferPlan *buffers = &l->plan->buffers;
    for (size_t i = 0; i < buffers->ordering_count; i++)
        if (buffers->orderings[i].after == op_number)
            wait_for(l, l->program->last_instructions[buffers->orderings[i].before] + 1);
}

static void lower_op(lowering *l, const mg_op *op, uint32_t op_number)
{
    const mg_vector *output = mg_op_output(op);
    tracked *w = &l->vectors[output->position];
    bool sweeps = op->sweeps && output->size > 1;
    mg_storage out = {0};
    if (output->size > 1)
        out = mg_storage_at(l->plan->storage[l->plan->roots[output->position]].at, output->size);
    if (out.present && w->operand.source == MG_NO_ENTRIES && !sweeps) {
        add_instruction(l, MG_DO_CLEAR, output->size)->out = out;
        honour_orderings(l, op_number);
        write_to(l, w, w->read, false);
    }

    mg_operand reduced = {0};
    if (op->kind == MG_REDUCTION)
        reduced = lower_reduction(l, op);
    else if (op->kind == MG_PRODUCT)
        lower_product(l, op, l->plan->layouts[op_number]);

    mg_instruction *instruction = add_instruction(l, MG_DO_MAP, output->size);
    touches read_before = w->read;
    instruction->sweeps = sweeps;
    honour_orderings(l, op_number);
    if (op->kind == MG_POINTWISE) {
        read_terms(l, instruction, op);
    } else {
        wait_for(l, l->program->instruction_count - 1);
        instruction->operands[MG_A] =
            op->kind == MG_PRODUCT ? read_from(l, &l->accumulators, false) : reduced;
        instruction->make = MG_MAKE_DECODED;
    }
    read_mask(l, instruction, op);
    instruction->operands[MG_OLD] = read_input(l, &op->inputs[MG_OLD], sweeps);
    if (out.present)
        write_to(l, w, read_before, sweeps);
    else /* a scalar's new header leaves its old one alone */
        note(&w->written, l->program->instruction_count, false);
    instruction->out = out;
    instruction->out_type = (uint8_t)output->type;
    instruction->region = (uint8_t)op->region;
    instruction->index = (uint32_t)op->index;
    instruction->accum = op->accum;
    instruction->monoid = op->monoid;
    instruction->replace = op->flags.replace;

    w->operand = (mg_operand){.storage = out,
                              .header = instruction->header,
                              .source = out.present ? MG_SOME_STORED : MG_FROM_HEADER,
                              .type = (uint8_t)output->type};
    l->program->last_instructions[op_number] = l->program->instruction_count - 1;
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

void mg_chain_lower(mg_program *program, const mg_chain *chain, const mg_chain_plan *plan)
{
    lowering l;
    l.program = program;
    l.plan = plan;
    l.fence = 0;
    program->instruction_count = program->header_count = program->barriers = program->shared_bytes =
        0;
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
