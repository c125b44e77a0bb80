/* The statistics as `megagrb bench --counts` reads them. */
#include "backend/device_counts.h"
#include "state.h"

extern const mgsim_control mgsim_control_table;

static void begin(void)
{
    mgsim_set.count_accesses = mgsim_control_table.can_trace();
    mgsim_control_table.clear_counts();
}

static mg_device_counts end(void)
{
    const mg_device_counts counts = {.launches = mgsim_count.launches,
                                     .copies = mgsim_count.copies,
                                     .waits = mgsim_count.waits,
                                     .bytes_to_host = mgsim_count.bytes_to_host,
                                     .grid_barriers = mgsim_count.grid_barriers,
                                     .block_barriers = mgsim_count.block_barriers,
                                     .has_accesses = mgsim_set.count_accesses,
                                     .load_sectors = mgsim_count.load_sectors,
                                     .store_sectors = mgsim_count.store_sectors,
                                     .busiest_address = mgsim_count.busiest_address,
                                     .longest_chain = mgsim_count.longest_chain};
    mgsim_set.count_accesses = 0;
    return counts;
}

MGSIM_EXPORT const mg_device_counter mgsim_device_counter = {begin, end};
