/* The device memory that a chain needs besides its matrices and vectors. */
#include "ops/chain.h"

static mg_accumulators accumulators;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a < b ? b : a;
}

void mg_room_add(mg_chain_room *room, const mg_op *op, uint32_t index)
{
    /* A power of two, so that one chain's ring serves the next. */
    uint64_t calls = 1;
    while (calls <= index)
        calls *= 2;
    room->ring_bytes =
        mg_aligned(calls * MG_SLOTS_PER_OP * sizeof(mg_slot) +
                   (calls * (MG_OPERANDS + MG_SLOTS_PER_OP) + 1) * sizeof(mg_header));
    if (op->kind != MG_PRODUCT)
        return;
    uint64_t items =
        mg_queue_capacity(op->inputs[MG_A].vector->size, op->matrix.mirror->view.entries);
    room->accumulators = (uint32_t)larger(room->accumulators, mg_op_output(op)->size);
    room->work_bytes = larger(room->work_bytes, mg_aligned(items * sizeof(mg_chunk)));
}

uint64_t mg_room_bytes(const mg_chain_room *room)
{
    return room->ring_bytes + room->work_bytes +
           (room->accumulators ? mg_storage_bytes(room->accumulators, MG_UINT64) : 0);
}

void mg_accumulators_release(void)
{
    mg_memory_release(&accumulators.buffer);
    mg_holding_drop(&accumulators.holding);
    accumulators.size = 0;
}

static mg_status evict(mg_holding *holding)
{
    (void)holding;
    mg_accumulators_release();
    return MG_OK;
}

mg_status mg_accumulators_get(mg_accumulators **got, uint32_t size)
{
    /* Longer ones will do, unless they take room that the plan did not count. */
    if (accumulators.size < size ||
        (accumulators.size > size && accumulators.buffer.bytes > mg_memory_budget() / 16)) {
        mg_accumulators_release();
        MG_CHECK(mg_memory_allocate(&accumulators.buffer, mg_storage_bytes(size, MG_UINT64)));
        accumulators.size = accumulators.dirty = size;
        accumulators.header = (mg_header){0}; /* no list, so the first product clears them all */
        accumulators.holding.evict = evict;
    }
    mg_holding_pin(&accumulators.holding);
    *got = &accumulators;
    return MG_OK;
}
