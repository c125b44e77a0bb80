/* Runs a chain on the device, and records what it did to each vector. */
#include <string.h>

#include "device/launch.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "runtime/counters.h"

static mg_status build_layouts(mg_chain_runner *runner, const mg_chain *chain)
{
    /* What is there already comes first, so that building the rest does not evict it. */
    for (int held = 1; held >= 0; held--)
        for (uint32_t k = 0; k < chain->op_count; k++) {
            mg_mirror *mirror = chain->ops[k].matrix.mirror;
            if (mirror && mg_mirror_holds(mirror, runner->plan.layouts[k]) == held)
                MG_CHECK(mg_mirror_build(mirror, runner->plan.layouts[k]));
        }
    return MG_OK;
}

static mg_status allocate(mg_chain_runner *runner, mg_buffer *program_memory, mg_buffer *work,
                          const mg_chain *chain)
{
    MG_CHECK(build_layouts(runner, chain));
    runner->plan.accumulators = NULL;
    if (runner->plan.workspace.accumulators) {
        runner->plan.accumulators = &runner->accumulators;
        MG_CHECK(
            mg_accumulators_get(runner->plan.accumulators, runner->plan.workspace.accumulators));
        MG_CHECK(mg_memory_allocate(work, runner->plan.workspace.work_bytes));
    }
    runner->plan.work = work->at;
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (runner->plan.roots[i] == i && runner->plan.bytes[i] && !runner->plan.storage[i].at)
            MG_CHECK(mg_memory_allocate(&runner->plan.storage[i], runner->plan.bytes[i]));
    return mg_memory_allocate(program_memory, runner->plan.workspace.program_bytes);
}

static void commit(mg_chain_runner *runner, const mg_op *op, const mg_instruction *map)
{
    mg_vector *w = mg_op_output(op);
    uint32_t root = runner->plan.roots[w->position];
    mg_vector *donor = runner->holders[root];
    if (donor && donor != w) { /* the program has freed it, and no later call uses it */
        donor->storage = (mg_buffer){0};
        donor->device_current = false;
        mg_lru_drop(&donor->lru);
    }
    runner->holders[root] = w;
    mg_vector_set_storage(w, runner->plan.storage[root]);
    w->header = runner->program.headers[map->header];
    w->iso = op->result.iso;
    w->host_current = false;
    w->device_current = true;
    if (op->kind != MG_PRODUCT)
        return;
    const mg_instruction *multiply = map - 1;
    runner->plan.accumulators->header = runner->program.headers[multiply->header];
    runner->plan.accumulators->dirty = w->size;
    if (multiply->product.is_sum)
        mg_count(multiply->product.blocks.blocks ? MG_N_SPMV_ROW_BLOCKS : MG_N_SPMV_CSR, 1);
}

/* One copy takes the instructions and, after them, the headers. */
static mg_status send_program(mg_chain_runner *runner, mg_program_args *args, void *memory)
{
    size_t instruction_bytes = runner->program.instruction_count * sizeof(mg_instruction);
    size_t header_bytes = runner->program.header_count * sizeof(mg_header);
    memcpy(runner->image, runner->program.instructions, instruction_bytes);
    memcpy(runner->image + instruction_bytes, runner->program.headers, header_bytes);
    *args = (mg_program_args){.instructions = memory,
                              .headers = (mg_header *)((char *)memory + instruction_bytes)};
    return mg_upload(memory, runner->image, instruction_bytes + header_bytes);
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

static mg_status launch(mg_chain_runner *runner, uint32_t *ran, const mg_chain *chain,
                        mg_program_args args)
{
    bool fused = runner->plan.topology == MGrB_TOPOLOGY_FUSED;
    for (; args.first < runner->program.instruction_count; args.first = args.end) {
        args.end = fused ? runner->program.instruction_count : args.first + 1;
        mg_launch_spec spec = fused
                                  ? (mg_launch_spec){.variant = runner->plan.variant,
                                                     .work = runner->plan.threads,
                                                     .shared_bytes = runner->program.shared_bytes,
                                                     .persistent = true,
                                                     .tuning_bytes = runner->plan.tuning_bytes}
                                  : spec_of_instruction(&runner->program.instructions[args.first]);
        spec.argument = &args;
        spec.argument_bytes = sizeof args;
        /* Instructions' headers are numbered in order. */
        uint32_t first = runner->program.instructions[args.first].header,
                 count = args.end - args.first;
        MG_CHECK(mg_launch_and_read(&spec, runner->program.headers + first, args.headers + first,
                                    count * sizeof(mg_header)));
        mg_count(MG_N_INSTRUCTIONS, count);
        for (; *ran < chain->op_count && runner->program.last_instructions[*ran] < args.end; ++*ran)
            commit(runner, &chain->ops[*ran],
                   &runner->program.instructions[runner->program.last_instructions[*ran]]);
    }
    mg_count(MG_N_BARRIERS, fused ? runner->program.barriers : 0);
    mg_count(MG_N_BYTES_SAVED, runner->plan.buffers.bytes_saved);
    mg_count(MG_N_BUFFERS_REUSED, runner->plan.buffers.buffers_reused);
    return MG_OK;
}

mg_status mg_chain_run(uint32_t *ran, mg_chain_runner *runner, const mg_chain *chain)
{
    mg_status status;
    mg_buffer program_memory = {0}, work = {0};
    mg_program_args args;
    *ran = 0;
    for (uint32_t i = 0; i < chain->vector_count; i++) {
        runner->plan.storage[i] = chain->vectors[i]->storage;
        runner->holders[i] = runner->plan.storage[i].at ? chain->vectors[i] : NULL;
    }
    MG_TRY(mg_device_status_now());
    MG_TRY(mg_chain_plan_make(&runner->plan, chain));
    MG_TRY(allocate(runner, &program_memory, &work, chain));
    mg_chain_lower(&runner->program, chain, &runner->plan);
    MG_TRY(send_program(runner, &args, program_memory.at));
    MG_TRY(launch(runner, ran, chain, args));
done:
    if (status != MG_OK)
        mg_accumulators_release(&runner->accumulators); /* a product may have stopped halfway */
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (!runner->holders[i])
            mg_memory_recycle(&runner->plan.storage[i]);
    mg_memory_recycle(&work);
    mg_memory_recycle(&program_memory);
    return status;
}
