/* Weakly connected components, each labelled with its smallest vertex. */
#include <megagrb.h>
#include <stdlib.h>

#include "algorithms/arrays.h"
#include "algorithms/device_run.h"
#include "backend/components_args.h"
#include "runtime/messages.h"

static mg_type label_type(const mg_call *call)
{
    return call->vertices > INT32_MAX ? MG_UINT64 : call->signed_labels ? MG_INT32 : MG_UINT32;
}

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    mg_components_args *args = argument;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    args->labels = mg_carve(arena, MG_FOR_OUTPUT, run->vertices, sizeof *args->labels);
    if (run->topology != MGrB_TOPOLOGY_SPARSE)
        args->in_giant = mg_carve(arena, MG_FOR_SCRATCH, run->vertices / 32 + 1, sizeof(uint32_t));
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    mg_components_args *args = argument;
    args->graph = mg_run_csr(run, MG_STORED);
    args->symmetric = run->call->symmetric;

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "components", .argument_bytes = sizeof *args};
    MG_CHECK(mg_run_steps(&outcome, run, spec, &args->loop));
    return mg_run_deliver(run, 0, label_type(run->call), args->labels, NULL, run->vertices);
}

static uint64_t find_root(void *forest, uint64_t vertex)
{
    uint64_t *parents = forest;
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* Links a vertex to its first neighbours, at most `most` of them. */
static void link_row(uint64_t *parents, const mg_view *graph, uint64_t row, uint64_t most)
{
    uint64_t first = mg_integer(graph->offsets, row), end = mg_integer(graph->offsets, row + 1);
    uint64_t root = find_root(parents, row);
    for (uint64_t entry = first; entry < end && entry - first < most; entry++) {
        uint64_t other = find_root(parents, mg_integer(graph->indices, entry));
        uint64_t low = other < root ? other : root;
        root = parents[other] = parents[root] = low;
    }
}

/* The root of most vertices that have edges, if there is one, by Boyer and Moore's vote. */
static uint64_t find_giant(uint64_t *parents, const mg_view *graph)
{
    uint64_t giant = 0, lead = 0;
    for (uint64_t row = 0; row < graph->rows; row++) {
        if (mg_integer(graph->offsets, row) == mg_integer(graph->offsets, row + 1))
            continue;
        uint64_t root = find_root(parents, row);
        giant = lead ? giant : root;
        lead = root == giant ? lead + 1 : lead - 1;
    }
    return giant;
}

/* The same method as the device's. Union-find takes two passes however long the paths are. */
static GrB_Info run_on_cpu(mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    mg_adjacency adjacency;
    uint64_t *parents = NULL;
    INFO_TRY(mg_adjacency_open(&adjacency, call->A, true));
    parents = calloc(n + 1, sizeof *parents);
    INFO_TRY(parents ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    for (uint64_t row = 0; row < n; row++)
        parents[row] = row;
    for (uint64_t row = 0; row < n; row++)
        link_row(parents, &adjacency.view, row, 2);
    uint64_t giant = find_giant(parents, &adjacency.view);
    for (uint64_t row = 0; row < n; row++)
        if (!call->symmetric || find_root(parents, row) != find_root(parents, giant))
            link_row(parents, &adjacency.view, row, UINT64_MAX);
    info = mg_vector_from_words(&call->results[0], label_type(call), n, find_root, parents);
done:
    free(parents);
    mg_adjacency_close(&adjacency);
    return info;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    return mg_verify_result(call, copy, MG_EXACTLY);
}

const mg_algorithm mg_components = {.command = "cc",
                                    .analysis = MGrB_ANALYSIS_COMPONENTS,
                                    .cpu_ns = 10,
                                    .choose_layouts = mg_stored_pattern,
                                    .carve = carve,
                                    .launch = launch,
                                    .run_on_cpu = run_on_cpu,
                                    .verify = verify};

GrB_Info MGrB_connected_components(GrB_Vector *component, GrB_Matrix A, int flags)
{
    if (!component)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the labels");
    mg_call call = {.algorithm = &mg_components,
                    .function = MG_F_MGrB_connected_components,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC};
    GrB_Info info = mg_call_run(&call);
    *component = call.results[0];
    return info;
}
