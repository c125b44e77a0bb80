/* Triangle counting on the device: its memory, its launches and its results. */
#include "algorithms/device/device_run.h"
#include "backend/triangles_args.h"

/* The rest of an H100's shared memory serves as the cache that the lists stream through. */
enum { MOST_SLOTS = 32 << 10, LEAST_SLOTS = 256 };

static uint64_t most_edges(const mg_call *call, uint64_t entries)
{
    return call->symmetric ? entries / 2 : entries;
}

static mg_status admit(const mg_call *call, const mg_mirror *mirror)
{
    return most_edges(call, mirror->view.entries) <= UINT32_MAX ? MG_OK : MG_NO_FIT;
}

static void size_tables(mg_triangles_args *args, const mg_device_info *device)
{
    args->block_slots = MOST_SLOTS;
    while (args->block_slots > LEAST_SLOTS &&
           args->block_slots * sizeof(uint32_t) + MG_SHARED_RESERVED > device->max_shared)
        args->block_slots /= 2;
    args->warp_slots = args->block_slots;
    for (uint32_t threads = MGrB_WARP; threads < device->max_workgroup; threads *= 2)
        args->warp_slots /= 2;
}

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    mg_triangles_args *args = argument;
    uint64_t n = run->vertices, edges = most_edges(run->call, run->entries);
    size_tables(args, run->device);
    args->capacity = (uint32_t)edges;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    if (run->topology != MGrB_TOPOLOGY_SPARSE)
        args->degrees = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->degrees);
    args->lists = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->lists);
    args->higher = mg_carve(arena, MG_FOR_SCRATCH, edges, sizeof *args->higher);
    args->crowded =
        mg_carve(arena, MG_FOR_FRONTIER, edges / (args->warp_slots / MG_SLOTS_PER_VERTEX + 1),
                 sizeof(uint32_t));
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    mg_triangles_args *args = argument;
    args->graph = mg_run_csr(run, MG_STORED);
    args->symmetric = run->call->symmetric;

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "triangles",
                           .argument_bytes = sizeof *args,
                           .shared_bytes = args->block_slots * sizeof(uint32_t)};
    MG_CHECK(mg_run_steps(&outcome, run, spec, &args->loop));
    run->call->number = outcome.result[0];
    return outcome.result[1] ? MG_UNSUPPORTED_FORM : MG_OK;
}

const mg_device_form mg_triangles_on_device = {
    .admit = admit, .choose_layouts = mg_stored_pattern, .carve = carve, .launch = launch};
