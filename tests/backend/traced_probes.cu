/* Kernels with known counts, and with planted faults for the race detector. Only the simulator has
 * them. The argument of each is 4,096 words of device memory, in which word i holds i + 64. */
#include "device.cuh"

typedef u32 *words;

static MG_DEVICE u32 probe_id()
{
    return mg_block_index() * mg_block_size() + mg_thread();
}

/* Counts. */

MG_KERNEL(probe_coalesced, words, data)
{
    for (u32 i = probe_id(); i < 1024; i += mg_block_count() * mg_block_size())
        data[2048 + i] = data[i];
}

MG_KERNEL(probe_strided, words, data)
{
    u64 i = probe_id();
    data[2048 + i] = data[8 * i];
}

MG_KERNEL(probe_vectorised, words, data)
{
    mg_u32x4 four = ((const mg_u32x4 *)data)[probe_id()];
    data[2048 + probe_id()] = four.at[0] + four.at[1] + four.at[2] + four.at[3];
}

MG_KERNEL(probe_pointer_chase, words, data)
{
    data[2048 + probe_id()] = data[data[data[probe_id()]]];
}

MG_KERNEL(probe_batch, words, data)
{
    u32 sum = 0;
    MG_UNROLL
    for (u32 j = 0; j < 4; j++)
        sum += mg_load_constant(data + probe_id() + (u64)j * 256);
    data[2048 + probe_id()] = sum;
}

/* All threads contend in the first step, and one from each block in the second. */
MG_KERNEL(probe_contention, words, data)
{
    u32 *shared = (u32 *)mg_shared();
    mg_atomic_count(data, 1U);
    mg_atomic_count(data + 1 + probe_id(), 1U);
    mg_grid_barrier();
    mg_atomic_or(shared, 1);
    mg_block_barrier();
    if (mg_thread() == 0)
        mg_atomic_count(data, 1U);
}

/* Races. Word 0 is the thread that loads what thread 0 of block 0 stores, and word 1 what lies
 * between the two: nothing, a ballot, or a warp, block or grid barrier. */
MG_KERNEL(probe_exchange, words, data)
{
    if (probe_id() == 0)
        data[2] = 66; /* what it held, so that no schedule gives a wrong answer */
    if (data[1] == 1)
        mg_ballot(true);
    else if (data[1] == 2)
        mg_warp_barrier();
    else if (data[1] == 3)
        mg_block_barrier();
    else if (data[1] == 4)
        mg_grid_barrier();
    if (probe_id() == data[0])
        data[3] = data[2];
}

/* Every thread loads, but only the storing thread's own block is known to have done so. */
MG_KERNEL(probe_early_overwrite, words, data)
{
    data[2048 + probe_id()] = data[0];
    mg_block_barrier();
    if (probe_id() == 0)
        data[0] = 64;
}

MG_KERNEL(probe_plain_beside_atomic, words, data)
{
    mg_atomic_or(data, 0);
    if (probe_id() == 0)
        data[1] = data[0];
}

MG_KERNEL(probe_shared_race, words, data)
{
    mg_shared()[mg_thread() / 2] = (u8)data[0];
}

/* Right: neighbouring bytes belong to different threads. */
MG_KERNEL(probe_own_bytes, words, data)
{
    mg_shared()[mg_thread()] = 1;
    ((u8 *)data)[probe_id()] = 1;
    mg_block_barrier();
    ((u8 *)data)[2048 + probe_id()] = mg_shared()[mg_thread() ^ 1];
}

MG_KERNEL(probe_stale_read_only, words, data)
{
    if (probe_id() == 0)
        data[0] = 64;
    mg_grid_barrier();
    data[2048 + probe_id()] = mg_load_constant(data);
}

MG_KERNEL(probe_write_after_read_only, words, data)
{
    data[2048 + probe_id()] = mg_load_stream(data);
    mg_grid_barrier();
    mg_atomic_or(data, 0);
}

MG_KERNEL(probe_read_only_shared, words, data)
{
    data[probe_id()] = mg_load_constant(mg_shared());
}

MG_KERNEL(probe_misaligned, words, data)
{
    data[2048 + probe_id()] = (u32)(*(const u64 *)(data + 1) >> 7);
}

/* For an argument that is not device memory. */
MG_KERNEL(probe_store_one, words, data)
{
    if (probe_id() == 0)
        data[0] = 1;
}

MG_KERNEL(probe_add_one, words, data)
{
    mg_atomic_add(data, 1);
}
