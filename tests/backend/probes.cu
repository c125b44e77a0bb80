/* Kernels, most of them wrong on purpose, that test the simulator. Only its module has them.
 * The argument of each is eight zeroed words of device memory. */
#include "device.cuh"

typedef u64 *words;

MG_KERNEL(probe_empty, words, out)
{
    (void)out;
}

/* Right, and uses the primitives that the known-answer check does not. */
MG_KERNEL(probe_primitives, words, out)
{
    u32 id = mg_block_index() * mg_block_size() + mg_thread();
    u32 *halves = (u32 *)&out[0];
    mg_atomic_max(&halves[0], id);
    mg_atomic_or(&halves[1], 1U << mg_lowest_bit(id + 1));
    mg_atomic_add((double *)&out[1], mg_shuffle(0.5 * id, mg_thread() + 1));
    mg_atomic_add(&out[2], mg_atomic_exchange(&out[3], 1));
    for (u64 seen = 0, old; (old = mg_atomic_cas(&out[4], seen, seen + 1)) != seen;)
        seen = old;
    if (id == 0)
        mg_store_racy(&out[5], 1000 + mg_load_constant(&out[6]));
    mg_grid_barrier();
    mg_atomic_min(&out[5], id + 7 + mg_load_stream((const mg_u32x4 *)&out[6]).at[3]);
}

/* Right if the grid is co-resident: each block spins until the one before it has had its turn. */
MG_KERNEL(probe_spin, words, out)
{
    if (mg_thread() != 0)
        return;
    while (mg_load_racy(out) != mg_block_index())
        continue;
    mg_store_racy(out, mg_block_index() + 1);
}

MG_KERNEL(probe_fresh_shared, words, out)
{
    if (mg_thread() == 0)
        mg_atomic_add(out, mg_shared()[MG_SHARED_RESERVED - 1]);
    mg_block_barrier();
    mg_shared()[MG_SHARED_RESERVED - 1] = 0;
}

/* Races. Each leaves 0 in the first word unless the schedule exposes it. */

MG_KERNEL(probe_lost_update, words, out)
{
    u64 seen = mg_load_racy(&out[1]);
    mg_store_racy(&out[1], seen + 1);
    mg_grid_barrier();
    *out = (u64)mg_block_count() * mg_block_size() - out[1];
}

static MG_DEVICE void probe_hand_over(words out, bool writes, bool reads)
{
    if (writes)
        out[1] = 1;
    if (reads && out[1] == 0)
        *out = 1;
}

MG_KERNEL(probe_no_warp_barrier, words, out)
{
    mg_warp_barrier();
    probe_hand_over(out, mg_block_index() + mg_thread() == 0,
                    mg_block_index() == 0 && mg_thread() == 1);
}

MG_KERNEL(probe_no_block_barrier, words, out)
{
    mg_block_barrier();
    probe_hand_over(out, mg_block_index() + mg_thread() == 0,
                    mg_block_index() == 0 && mg_thread() == 32);
}

/* The reader overtakes the writer only if its block runs a hundred barriers ahead. */
MG_KERNEL(probe_no_grid_barrier, words, out)
{
    for (u32 i = 0; i < 100 * mg_block_index(); i++)
        mg_block_barrier();
    probe_hand_over(out, mg_block_index() == 0, mg_block_index() == 1);
}

/* Launches that cannot finish. */

MG_KERNEL(probe_partial_ballot, words, out)
{
    if (mg_thread() != 5)
        *out = mg_ballot(true);
}

MG_KERNEL(probe_mixed_collectives, words, out)
{
    *out = mg_thread() % 2 ? mg_ballot(true) : mg_shuffle(1U, 0);
}

MG_KERNEL(probe_partial_block_barrier, words, out)
{
    if (mg_thread() > *out)
        mg_block_barrier();
}

MG_KERNEL(probe_partial_grid_barrier, words, out)
{
    if (mg_block_index() > *out)
        mg_grid_barrier();
}
