/* Breadth-first search on the device: its memory, its launches and its results. */
#include "algorithms/device/device_run.h"
#include "backend/bfs_args.h"

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    mg_bfs_args *args = argument;
    uint64_t n = run->vertices;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    for (int i = 0; mg_run_pushes(run) && i < 2; i++)
        args->queues[i] =
            mg_carve(arena, MG_FOR_FRONTIER, mg_queue_capacity(n, run->entries), sizeof(mg_chunk));
    for (int i = 0; i <= mg_run_pulls(run); i++)
        args->visited[i] = mg_carve(arena, MG_FOR_FRONTIER, n / 32 + 1, sizeof(uint32_t));
    if (!run->call->skip[MG_LEVELS])
        args->level = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->level);
    if (!run->call->skip[MG_PARENTS])
        args->parent = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->parent);
    args->reached = mg_carve(arena, MG_FOR_OUTPUT, n / 4 + 1, sizeof *args->reached);
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    mg_bfs_args *args = argument;
    if (mg_run_pushes(run))
        args->out = mg_run_csr(run, run->out);
    if (mg_run_pulls(run))
        args->in = mg_run_csr(run, run->in);
    args->vertices = run->vertices;
    args->source = (uint32_t)run->call->sources[0];

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "bfs", .argument_bytes = sizeof *args};
    MG_CHECK(mg_run_steps(&outcome, run, spec, &args->loop));
    const uint32_t *outputs[] = {args->level, args->parent};
    for (int i = MG_LEVELS; i <= MG_PARENTS; i++)
        if (outputs[i])
            MG_CHECK(
                mg_run_deliver(run, i, MG_INT32, outputs[i], args->reached, outcome.result[0]));
    return MG_OK;
}

const mg_device_form mg_bfs_on_device = {
    .choose_layouts = mg_traversal_layouts, .carve = carve, .launch = launch};
