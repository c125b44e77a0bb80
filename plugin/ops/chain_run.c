/* Runs a chain on the device, and records what it did to each vector. */
#include <string.h>

#include "device/launch.h"
#include "device/transfer.h"
#include "ops/chain.h"
#include "runtime/counters.h"

static mg_chain_plan plan;
static mg_ring ring;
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

static mg_status allocate(mg_buffer *ring_memory, mg_buffer *work, const mg_chain *chain)
{
    MG_CHECK(build_layouts(chain));
    plan.accumulators = NULL;
    if (plan.room.accumulators) {
        MG_CHECK(mg_accumulators_get(&plan.accumulators, plan.room.accumulators));
        MG_CHECK(mg_memory_allocate(work, plan.room.work_bytes));
    }
    plan.work = work->at;
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (plan.roots[i] == i && plan.bytes[i] && !plan.storage[i].at)
            MG_CHECK(mg_memory_allocate(&plan.storage[i], plan.bytes[i]));
    return mg_memory_allocate(ring_memory, plan.room.ring_bytes);
}

static void commit(const mg_op *op, const mg_slot *map)
{
    mg_vector *w = mg_op_output(op);
    uint32_t root = plan.roots[w->place];
    mg_vector *donor = holders[root];
    if (donor && donor != w) { /* the program has freed it, and no later call uses it */
        donor->storage = (mg_buffer){0};
        donor->device_current = false;
        mg_holding_drop(&donor->holding);
    }
    holders[root] = w;
    mg_vector_set_storage(w, plan.storage[root]);
    w->header = ring.headers[map->header];
    w->iso = op->result.iso;
    w->host_current = false;
    w->device_current = true;
    if (op->kind != MG_PRODUCT)
        return;
    const mg_slot *multiply = map - 1;
    plan.accumulators->header = ring.headers[multiply->header];
    plan.accumulators->dirty = w->size;
    if (multiply->product.is_sum)
        mg_count(multiply->product.blocks.blocks ? MG_N_SPMV_ROW_BLOCKS : MG_N_SPMV_CSR, 1);
}

/* One copy takes the slots and, after them, the headers. */
static mg_status send_ring(mg_ring_args *args, void *memory)
{
    static char parcel[sizeof ring.slots + sizeof ring.headers];
    size_t slot_bytes = ring.slot_count * sizeof(mg_slot);
    size_t header_bytes = ring.header_count * sizeof(mg_header);
    memcpy(parcel, ring.slots, slot_bytes);
    memcpy(parcel + slot_bytes, ring.headers, header_bytes);
    *args = (mg_ring_args){.slots = memory, .headers = (mg_header *)((char *)memory + slot_bytes)};
    return mg_upload(memory, parcel, slot_bytes + header_bytes);
}

static mg_launch_spec spec_of_slot(const mg_slot *slot)
{
    const mg_product *product = &slot->product;
    if (slot->kind != MG_SLOT_MULTIPLY)
        return (mg_launch_spec){.variant = slot->sweeps ? "ring/sweep" : "ring/step",
                                .work = (uint64_t)slot->size + product->dirty,
                                .tuning_bytes = slot->sweeps ? (uint64_t)slot->size * 24 : 0};
    uint64_t entries = product->pull.offsets ? product->pull.entries : product->push.entries;
    bool tunable = product->is_sum && !product->blocks.blocks;
    return (mg_launch_spec){.variant = tunable ? "ring/sum" : "ring/product",
                            .work = (uint64_t)slot->size + product->pull.rows + entries / 4,
                            .shared_bytes = mg_blocks_shared_bytes(&product->blocks),
                            .tuning_bytes = tunable ? (entries + 1) * 8 : 0};
}

static mg_status launch(uint32_t *ran, const mg_chain *chain, mg_ring_args args)
{
    bool fused = plan.topology == MGrB_TOPOLOGY_FUSED;
    for (; args.first < ring.slot_count; args.first = args.end) {
        args.end = fused ? ring.slot_count : args.first + 1;
        mg_launch_spec spec = fused ? (mg_launch_spec){.variant = plan.variant,
                                                       .work = plan.threads,
                                                       .shared_bytes = ring.shared_bytes,
                                                       .persistent = true,
                                                       .tuning_bytes = plan.tuning_bytes}
                                    : spec_of_slot(&ring.slots[args.first]);
        spec.argument = &args;
        spec.argument_bytes = sizeof args;
        /* Slots' headers are numbered in order. */
        uint32_t first = ring.slots[args.first].header, count = args.end - args.first;
        MG_CHECK(mg_launch_and_read(&spec, ring.headers + first, args.headers + first,
                                    count * sizeof(mg_header)));
        mg_count(MG_N_SLOTS, count);
        for (; *ran < chain->op_count && ring.last_slots[*ran] < args.end; ++*ran)
            commit(&chain->ops[*ran], &ring.slots[ring.last_slots[*ran]]);
    }
    mg_count(MG_N_BARRIERS, fused ? ring.barriers : 0);
    mg_count(MG_N_BYTES_SAVED, plan.buffers.bytes_saved);
    mg_count(MG_N_BUFFERS_REUSED, plan.buffers.buffers_reused);
    return MG_OK;
}

mg_status mg_chain_run(uint32_t *ran, const mg_chain *chain)
{
    mg_status status;
    mg_buffer ring_memory = {0}, work = {0};
    mg_ring_args args;
    *ran = 0;
    for (uint32_t i = 0; i < chain->vector_count; i++) {
        plan.storage[i] = chain->vectors[i]->storage;
        holders[i] = plan.storage[i].at ? chain->vectors[i] : NULL;
    }
    MG_TRY(mg_device_status_now());
    MG_TRY(mg_chain_plan_make(&plan, chain));
    MG_TRY(allocate(&ring_memory, &work, chain));
    mg_chain_lower(&ring, chain, &plan);
    MG_TRY(send_ring(&args, ring_memory.at));
    MG_TRY(launch(ran, chain, args));
done:
    if (status != MG_OK)
        mg_accumulators_release(); /* a product may have stopped halfway */
    for (uint32_t i = 0; i < chain->vector_count; i++)
        if (!holders[i])
            mg_memory_recycle(&plan.storage[i]);
    mg_memory_recycle(&work);
    mg_memory_recycle(&ring_memory);
    return status;
}
