/* A GPU serves a warp's load or store as one request, and moves each 32-byte sector that its lanes
 * touch. Here the lanes run one after another, so it is not known which of their accesses would be
 * simultaneous. The counts are the least that any lockstep execution could need: between two points
 * at which the warp converges, an instruction makes as many requests as its busiest lane executes
 * it, and moves a sector as often as any one lane touches it. */
#include "sim/trace/counts.h"

#include "sim/state.h"
#include "sim/trace/chains.h"
#include "sim/trace/table.h"

enum { SECTOR_BYTES = 32 };

struct mgsim_warp_counts {
    uint64_t step;       /* in which `touches` was filled */
    mgsim_table touches; /* since the warp last converged */
    mgsim_warp_chains chains;
};

static uint64_t step;
static mgsim_table atomics; /* on each address, in this step */
static uint32_t busiest;

void mgsim_counts_launch(const void *argument, size_t bytes)
{
    mgsim_chains_launch(argument, bytes);
}

void mgsim_counts_warp_start(mgsim_warp *warp)
{
    if (!warp->counts)
        warp->counts = mgsim_trace_allocate(1, sizeof *warp->counts);
    if (!warp->counts)
        return;
    mgsim_table_empty(&warp->counts->touches);
    mgsim_chains_warp_start(&warp->counts->chains);
}

void mgsim_counts_converge(mgsim_warp *const *warps, uint32_t count)
{
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < count; i++)
        if (warps[i]->counts->chains.deepest > deepest)
            deepest = warps[i]->counts->chains.deepest;
    for (uint32_t i = 0; i < count; i++) {
        mgsim_table_empty(&warps[i]->counts->touches);
        mgsim_chains_converge(&warps[i]->counts->chains, deepest);
    }
}

static void record_step(uint64_t *maximum, uint64_t *sum, uint64_t value)
{
    *sum += value;
    if (value > *maximum)
        *maximum = value;
}

void mgsim_counts_step_end(void)
{
    record_step(&mgsim_count.busiest_address, &mgsim_count.busiest_address_sum, busiest);
    record_step(&mgsim_count.longest_chain, &mgsim_count.longest_chain_sum,
                mgsim_chains_step_end());
    mgsim_table_empty(&atomics);
    busiest = 0;
    step++;
}

/* Counts a touch of something by one lane. True if no other lane has touched it as often. */
static bool leads_warp(mgsim_table *touches, uint64_t what, uint32_t lane)
{
    uint64_t key = mgsim_mix(what);
    uint32_t own = ++*mgsim_table_at(touches, key + lane);
    uint32_t *most = mgsim_table_at(touches, key + MGSIM_LANES);
    if (own <= *most)
        return false;
    *most = own;
    return true;
}

static void count_traffic(mgsim_table *touches, const mgsim_access *access)
{
    uint32_t lane = access->thread->position.thread % MGSIM_LANES;
    uint64_t instruction = mgsim_mix(access->site);
    uint64_t *sectors =
        mgsim_writes(access->kind) ? &mgsim_count.store_sectors : &mgsim_count.load_sectors;
    mgsim_count.requests += leads_warp(touches, instruction, lane);
    for (uint64_t sector = access->address / SECTOR_BYTES;
         sector * SECTOR_BYTES < access->address + access->bytes; sector++)
        *sectors += leads_warp(touches, instruction + sector, lane);
}

void mgsim_counts_access(const mgsim_access *access)
{
    struct mgsim_warp_counts *warp = access->thread->warp->counts;
    mgsim_chains_access(&warp->chains, access);
    if (access->shared) {
        mgsim_count.shared_atomics += mgsim_is_atomic(access->kind);
        return;
    }
    if (warp->step != step)
        mgsim_table_empty(&warp->touches);
    warp->step = step;
    count_traffic(&warp->touches, access);

    if (mgsim_is_atomic(access->kind)) {
        uint32_t here = ++*mgsim_table_at(&atomics, access->address);
        busiest = here > busiest ? here : busiest;
        mgsim_count.atomics++;
    } else if (mgsim_writes(access->kind)) {
        mgsim_count.stores++;
    } else {
        mgsim_count.loads++;
    }
}
