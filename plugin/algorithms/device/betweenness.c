/* Betweenness centrality on the device: its memory, its launches and its results. */
#include "algorithms/device/device_run.h"
#include "backend/betweenness_args.h"
#include "device/transfer.h"

static mg_status admit(const mg_call *call, const mg_mirror *mirror)
{
    bool fits = call->source_count <= UINT32_MAX &&
                mg_queue_capacity(call->vertices, mirror->view.entries) <= UINT32_MAX;
    return fits ? MG_OK : MG_NO_FIT;
}

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    mg_betweenness_args *args = argument;
    uint64_t n = run->vertices;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    if (mg_run_pushes(run)) {
        args->queue =
            mg_carve(arena, MG_FOR_FRONTIER, mg_queue_capacity(n, run->entries), sizeof(mg_chunk));
        args->spans = mg_carve(arena, MG_FOR_FRONTIER, n, sizeof *args->spans);
    }
    if (mg_run_pulls(run))
        args->frontier = mg_carve(arena, MG_FOR_FRONTIER, n / 32 + 1, sizeof *args->frontier);
    args->levels = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->levels);
    args->counts = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->counts);
    args->sources = mg_carve(arena, MG_FOR_SCRATCH, run->call->source_count, sizeof *args->sources);
    args->centrality = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->centrality);
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    mg_betweenness_args *args = argument;
    const mg_call *call = run->call;
    if (mg_run_pushes(run))
        args->out = mg_run_csr(run, run->out);
    if (mg_run_pulls(run))
        args->in = mg_run_csr(run, run->in);
    args->vertices = run->vertices;
    args->source_count = (uint32_t)call->source_count;
    MG_CHECK(
        mg_upload((void *)args->sources, call->sources, call->source_count * sizeof(uint64_t)));

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "betweenness", .argument_bytes = sizeof *args};
    MG_CHECK(mg_run_steps(&outcome, run, spec, &args->loop));
    return mg_run_deliver(run, 0, MG_FP64, args->centrality, NULL, run->vertices);
}

const mg_device_form mg_betweenness_on_device = {
    .admit = admit, .choose_layouts = mg_traversal_layouts, .carve = carve, .launch = launch};
