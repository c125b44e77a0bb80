/* The check that a device passes as it starts: one sum, carried through every kind of primitive
 * that kernels rely on. */
#include "backend/self_check_args.h"
#include "device.cuh"

/* The warp's part of the answer, in every lane. */
static MG_DEVICE u64 self_check_warp_part(u32 seed)
{
    u32 lane = mg_thread() % MG_WARP;
    u64 thread = (u64)mg_block_index() * mg_block_size() + mg_thread();
    u64 number = (thread + seed + 1) * MG_SELF_CHECK_MULTIPLIER;
    u64 sum = number * (lane + 1);
    for (u32 distance = MG_WARP / 2; distance > 0; distance /= 2)
        sum += mg_shuffle(sum, lane ^ distance);
    return sum + mg_popcount(mg_ballot(number >> 63 != 0));
}

MG_KERNEL(self_check, mg_self_check_args, args)
{
    u64 *block_sum = (u64 *)mg_shared();
    bool last = mg_thread() == mg_block_size() - 1;

    if (mg_thread() == 0)
        *block_sum = 0;
    mg_block_barrier();
    u64 part = self_check_warp_part(args.seed);
    if (mg_thread() % MG_WARP == 0)
        mg_atomic_add(block_sum, part);
    mg_block_barrier();
    if (last)
        mg_atomic_add(args.answer, *block_sum);
    if (!args.grid_barrier)
        return;

    mg_grid_barrier();
    u64 total = *args.answer;
    mg_grid_barrier();
    if (last)
        mg_atomic_add(args.answer, 2 * total);
}
