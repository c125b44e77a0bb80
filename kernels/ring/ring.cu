/* The operation megakernel. Persistent workers run through the ring's slots, with a grid barrier
 * only before those that the host has marked. See backend/ring.h. */
#include "ring/domain.cuh"
#include "ring/product.cuh"

namespace
{

/* Copies the slot into shared memory, and settles what depends on earlier slots' headers. */
MG_DEVICE void load_slot(const mg_slot *slot, mg_header *headers)
{
    mg_running &now = *(mg_running *)mg_shared();
    for (u32 word = mg_thread(); word < sizeof *slot / sizeof(u64); word += mg_width())
        ((u64 *)&now.slot)[word] = mg_load_constant((const u64 *)slot + word);
    mg_block_barrier();
    if (mg_thread() < MG_WARP) {
        if (mg_thread() < MG_OPERANDS) {
            mg_operand &v = now.slot.operands[mg_thread()];
            bool reads =
                v.source == MG_FROM_HEADER || (v.source >= MG_SOME_STORED && !now.slot.sweeps);
            mg_header header = reads ? headers[v.header] : mg_header{};
            now.headers[mg_thread()] = header;
            if (v.source == MG_FROM_HEADER) {
                v.source = header.count ? MG_ONE_VALUE : MG_NO_ENTRIES;
                v.word = header.word;
            }
        }
        mg_warp_barrier();
        if (mg_thread() == 0) {
            now.result = headers + now.slot.header;
            mg_choose_domain(now);
        }
    }
    mg_block_barrier();
}

} // namespace

MG_KERNEL(ring, mg_ring_args, args)
{
    for (u32 i = args.first; i < args.end; i++) {
        if (i > args.first) /* either way, the block has finished with the last slot's copy */
            args.slots[i].barrier ? mg_grid_barrier() : mg_block_barrier();
        load_slot(args.slots + i, args.headers);
        const mg_slot &slot = mg_now().slot;
        if (slot.kind == MG_SLOT_MAP)
            mg_run_map();
        else if (slot.kind == MG_SLOT_REDUCE)
            mg_run_reduce();
        else if (slot.kind == MG_SLOT_PREPARE)
            mg_run_prepare();
        else if (slot.kind == MG_SLOT_MULTIPLY)
            mg_run_multiply();
        else
            mg_zero(mg_grid_team(), slot.out.bytes, slot.size);
    }
}
