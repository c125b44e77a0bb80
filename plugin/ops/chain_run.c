/* Runs a chain on the device, and records what it did to each vector. */
#include <string.h>

#include "device/launch.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "runtime/counters.h"

static mg_chain_plan plan;
static mg_program program;
/* The vector that owns each root's storage, or NULL while the chain does. */
static mg_vector *holders[MG_MAX_VECTORS];

static mg_status build_layouts(const mg_chain *chain)
{
    /* What is there already comes first, so that building the rest does not evict it. */
    for (int held = 1; held >= 0; held--)
        for (uint32_t k = 0; k < chain->op_count; k++) {
            mg_mirror *mirror = chain->ops[k].matrix.mirror;
            if (mirror && mg_mirror_holds(mirror, plan.layouts[k]) == held)
                MG_CHECK(mg_mirror_build(mirror, plan.layouts[k]));
        }
    return MG_OK;
}

static mg_status allocate(mg_buffer *program_memory, mg_buffer *work, const mg_chain *chain)
{
    MG_CHECK(build_layouts(chain));
    plan.accumulators = NULL;
    if (plan.workspace.accumulators) {
        MG_CHECK(mg_accumulators_get(&plan.accumulators, plan.workspace.accumulators));
        MG_CHECK(mg_memory_allocate(work, plan.workspace.work_bytes));
    }
    plan.work = work->at;
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (plan.roots[i] == i && plan.bytes[i] && !plan.storage[i].at)
            MG_CHECK(mg_memory_allocate(&plan.storage[i], plan.bytes[i]));
    return mg_memory_allocate(program_memory, plan.workspace.program_bytes);
}

static void commit(const mg_op *op, const mg_instruction *map)
{
    mg_vector *w = mg_op_output(op);
    uint32_t root = plan.roots[w->position];
    mg_vector *donor = holders[root];
    if (donor && donor != w) { /* the program has freed it, and no later call uses it */
        donor->storage = (mg_buffer){0};
        donor->device_current = false;
        mg_lru_drop(&donor->lru);
    }
    holders[root] = w;
    mg_vector_set_storage(w, plan.storage[root]);
    w->header = program.headers[map->header];
    w->iso = op->result.iso;
    w->host_current = false;
    w->device_current = true;
    if (op->kind != MG_PRODUCT)
        return;
    const mg_instruction *multiply = map - 1;
    plan.accumulators->header = program.headers[multiply->header];
    plan.accumulators->dirty = w->size;
    if (multiply->product.is_sum)
        mg_count(multiply->product.blocks.blocks ? MG_N_SPMV_ROW_BLOCKS : MG_N_SPMV_CSR, 1);
}

/* One copy takes the instructions and, after them, the headers. */
static mg_status send_program(mg_program_args *args, void *memory)
{
    static char image[sizeof program.instructions + sizeof program.headers];
    size_t instruction_bytes = program.instruction_count * sizeof(mg_instruction);
    size_t header_bytes = program.header_count * sizeof(mg_header);
    memcpy(image, program.instructions, instruction_bytes);
    memcpy(image + instruction_bytes, program.headers, header_bytes);
    *args = (mg_program_args){.instructions = memory,
                              .headers = (mg_header *)((char *)memory + instruction_bytes)};
    return mg_upload(memory, image, instruction_bytes + header_bytes);
}

static mg_launch_spec spec_of_instruction(const mg_instruction *instruction)
{
    const mg_product *product = &instruction->product;
    if (instruction->kind != MG_DO_MULTIPLY)
        return (mg_launch_spec){.variant = instruction->sweeps ? "program/sweep" : "program/step",
                                .work = (uint64_t)instruction->size + product->dirty,
                                .tuning_bytes =
                                    instruction->sweeps ? (uint64_t)instruction->size * 24 : 0};
    uint64_t entries = product->pull.offsets ? product->pull.entries : product->push.entries;
    bool tunable = product->is_sum && !product->blocks.blocks;
    return (mg_launch_spec){.variant = tunable ? "program/sum" : "program/product",
                            .work = (uint64_t)instruction->size + product->pull.rows + entries / 4,
                            .shared_bytes = mg_blocks_shared_bytes(&product->blocks),
                            .tuning_bytes = tunable ? (entries + 1) * 8 : 0};
}

static mg_status launch(uint32_t *ran, const mg_chain *chain, mg_program_args args)
{
    bool fused = plan.topology == MGrB_TOPOLOGY_FUSED;
    for (; args.first < program.instruction_count; args.first = args.end) {
        args.end = fused ? program.instruction_count : args.first + 1;
        mg_launch_spec spec = fused ? (mg_launch_spec){.variant = plan.variant,
                                                       .work = plan.threads,
                                                       .shared_bytes = program.shared_bytes,
                                                       .persistent = true,
                                                       .tuning_bytes = plan.tuning_bytes}
                                    : spec_of_instruction(&program.instructions[args.first]);
        spec.argument = &args;
        spec.argument_bytes = sizeof args;
        /* Instructions' headers are numbered in order. */
        uint32_t first = program.instructions[args.first].header, count = args.end - args.first;
        MG_CHECK(mg_launch_and_read(&spec, program.headers + first, args.headers + first,
                                    count * sizeof(mg_header)));
        mg_count(MG_N_INSTRUCTIONS, count);
        for (; *ran < chain->op_count && program.last_instructions[*ran] < args.end; ++*ran)
            commit(&chain->ops[*ran], &program.instructions[program.last_instructions[*ran]]);
    }
    mg_count(MG_N_BARRIERS, fused ? program.barriers : 0);
    mg_count(MG_N_BYTES_SAVED, plan.buffers.bytes_saved);
    mg_count(MG_N_BUFFERS_REUSED, plan.buffers.buffers_reused);
    return MG_OK;
}

mg_status mg_chain_run(uint32_t *ran, const mg_chain *chain)
{
    mg_status status;
    mg_buffer program_memory = {0}, work = {0};
    mg_program_args args;
    *ran = 0;
    for (uint32_t i = 0; i < chain->vector_count; i++) {
        plan.storage[i] = chain->vectors[i]->storage;
        holders[i] = plan.storage[i].at ? chain->vectors[i] : NULL;
    }
    MG_TRY(mg_device_status_now());
    MG_TRY(mg_chain_plan_make(&plan, chain));
    MG_TRY(allocate(&program_memory, &work, chain));
    mg_chain_lower(&program, chain, &plan);
    MG_TRY(send_program(&args, program_memory.at));
    MG_TRY(launch(ran, chain, args));
done:
    if (status != MG_OK)
        mg_accumulators_release(); /* a product may have stopped halfway */
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (!holders[i])
            mg_memory_recycle(&plan.storage[i]);
    mg_memory_recycle(&work);
    mg_memory_recycle(&program_memory);
    return status;
}
