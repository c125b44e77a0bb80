/* Betweenness centrality from a list of sources. */
#include <megagrb.h>
#include <stdlib.h>

#include "algorithms/device_run.h"
#include "algorithms/worth.h"
#include "backend/betweenness_args.h"
#include "device/transfer.h"
#include "runtime/messages.h"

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

/* For the CPU form: the shortest paths to the vertices of each level. */
typedef struct {
    GrB_Vector *paths;
    size_t count, room;
} level_stack;

static GrB_Info add_level(level_stack *levels, GrB_Index n)
{
    if (levels->count == levels->room) {
        GrB_Vector *larger = realloc(levels->paths, (2 * levels->room + 8) * sizeof *larger);
        if (!larger)
            return GrB_OUT_OF_MEMORY;
        levels->paths = larger;
        levels->room = 2 * levels->room + 8;
    }
    GrB_Info info = REAL(GrB_Vector_new, &levels->paths[levels->count], mg_type_handle(MG_FP64), n);
    levels->count += info == GrB_SUCCESS;
    return info;
}

/* The last level that it leaves is empty. */
static GrB_Info sweep_forward(level_stack *levels, const mg_call *call, GrB_Index source)
{
    GrB_Info info;
    GrB_Index n = call->vertices, found = 1;
    GrB_Vector seen = NULL;
    INFO_TRY(REAL(GrB_Vector_new, &seen, mg_type_handle(MG_BOOL), n));
    INFO_TRY(REAL(GxB_Vector_Option_set_INT32, seen, mg_host.control_key, MG_BITMAP + MG_FULL));
    INFO_TRY(add_level(levels, n));
    INFO_TRY(REAL(GrB_Vector_setElement_FP64, levels->paths[0], 1, source));
    while (found > 0) {
        /* seen<last> = true; next<!seen> = last plus.first A */
        INFO_TRY(add_level(levels, n));
        GrB_Vector last = levels->paths[levels->count - 2], next = levels->paths[levels->count - 1];
        INFO_TRY(REAL(GrB_Vector_assign_BOOL, seen, last, NULL, true, mg_all(), n,
                      BUILT_IN(GrB_DESC_S)));
        INFO_TRY(REAL(GrB_vxm, next, seen, NULL, BUILT_IN(GxB_PLUS_FIRST_FP64), last, call->A,
                      BUILT_IN(GrB_DESC_RSC)));
        INFO_TRY(REAL(GrB_Vector_nvals, &found, next));
    }
done:
    REAL(GrB_Vector_free, &seen);
    return info;
}

static GrB_Info sweep_back(GrB_Vector centrality, const level_stack *levels, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector shares = NULL, sums = NULL;
    GrB_BinaryOp plus = BUILT_IN(GrB_PLUS_FP64);
    INFO_TRY(REAL(GrB_Vector_new, &shares, mg_type_handle(MG_FP64), n));
    INFO_TRY(REAL(GrB_Vector_new, &sums, mg_type_handle(MG_FP64), n));
    for (size_t level = levels->count - 1; level-- > 2;) {
        /* shares = 1 ./ paths + sums; sums<above> = A plus.second shares */
        GrB_Vector paths = levels->paths[level], above = levels->paths[level - 1];
        INFO_TRY(REAL(GrB_Vector_apply, shares, NULL, NULL, BUILT_IN(GrB_MINV_FP64), paths, NULL));
        INFO_TRY(REAL(GrB_Vector_eWiseAdd_BinaryOp, shares, NULL, NULL, plus, shares, sums, NULL));
        INFO_TRY(REAL(GrB_mxv, sums, above, NULL, BUILT_IN(GxB_PLUS_SECOND_FP64), call->A, shares,
                      BUILT_IN(GrB_DESC_RS)));
        /* centrality += above .* sums */
        INFO_TRY(REAL(GrB_Vector_eWiseMult_BinaryOp, shares, NULL, NULL, BUILT_IN(GrB_TIMES_FP64),
                      above, sums, NULL));
        INFO_TRY(REAL(GrB_Vector_assign, centrality, NULL, plus, shares, mg_all(), n, NULL));
    }
done:
    REAL(GrB_Vector_free, &shares);
    REAL(GrB_Vector_free, &sums);
    return info;
}

static GrB_Info run_on_cpu(mg_call *call)
{
    GrB_Index n = call->vertices;
    level_stack levels = {0};
    GrB_Info info = REAL(GrB_Vector_new, &call->results[0], mg_type_handle(MG_FP64), n);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Vector_assign_FP64, call->results[0], NULL, NULL, 0, mg_all(), n, NULL);
    for (size_t i = 0; i < call->source_count && info == GrB_SUCCESS; i++) {
        info = sweep_forward(&levels, call, call->sources[i]);
        if (info == GrB_SUCCESS)
            info = sweep_back(call->results[0], &levels, call);
        while (levels.count > 0)
            REAL(GrB_Vector_free, &levels.paths[--levels.count]);
    }
    free(levels.paths);
    return info;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    return mg_verify_result(call, copy, MG_WITHIN_ROUNDING);
}

const mg_algorithm mg_betweenness = {.command = "betweenness",
                                     .analysis = MGrB_ANALYSIS_BETWEENNESS,
                                     .has_sources = true,
                                     .cpu_ns = 27,
                                     .is_trivial = mg_reach_is_tiny,
                                     .admit = admit,
                                     .choose_layouts = mg_traversal_layouts,
                                     .carve = carve,
                                     .launch = launch,
                                     .run_on_cpu = run_on_cpu,
                                     .verify = verify};

GrB_Info MGrB_betweenness(GrB_Vector *centrality, GrB_Matrix A, const GrB_Index *sources,
                          size_t source_count, int flags)
{
    if (!centrality)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the centralities");
    mg_call call = {.algorithm = &mg_betweenness,
                    .function = MG_F_MGrB_betweenness,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .sources = sources,
                    .source_count = source_count};
    GrB_Info info = mg_call_run(&call);
    *centrality = call.results[0];
    return info;
}
