/* Breadth-first search. The results are the levels, then the parents. */
#include <inttypes.h>
#include <megagrb.h>

#include "algorithms/device_run.h"
#include "algorithms/worth.h"
#include "backend/bfs_args.h"
#include "host/compare.h"
#include "runtime/messages.h"

enum { LEVEL, PARENT };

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
    if (!run->call->skip[LEVEL])
        args->level = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->level);
    if (!run->call->skip[PARENT])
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
    for (int i = LEVEL; i <= PARENT; i++)
        if (outputs[i])
            MG_CHECK(
                mg_run_deliver(run, i, MG_INT32, outputs[i], args->reached, outcome.result[0]));
    return MG_OK;
}

static GrB_Info run_on_cpu(mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices, source = call->sources[0], entries, found = 1;
    GrB_Vector frontier = NULL, *results = call->results;
    bool wide = n > INT32_MAX;
    GrB_Type type = mg_type_handle(wide ? MG_INT64 : MG_INT32);
    GrB_Semiring any_parent =
        wide ? BUILT_IN(GxB_ANY_SECONDI_INT64) : BUILT_IN(GxB_ANY_SECONDI_INT32);
    GrB_Descriptor unseen = BUILT_IN(GrB_DESC_RSC), structure = BUILT_IN(GrB_DESC_S);

    INFO_TRY(REAL(GrB_Matrix_nvals, &entries, call->A));
    for (int i = LEVEL; i <= PARENT; i++) {
        if (call->skip[i])
            continue;
        INFO_TRY(REAL(GrB_Vector_new, &results[i], type, n));
        if (n / 16 <= entries) /* a bitmap is quick to add to, but takes room for every vertex */
            INFO_TRY(REAL(GxB_Vector_Option_set_INT32, results[i], mg_host.control_key,
                          MG_BITMAP + MG_FULL));
        INFO_TRY(REAL(GrB_Vector_setElement_UINT64, results[i], i == LEVEL ? 0 : source, source));
    }
    GrB_Vector seen = results[LEVEL] ? results[LEVEL] : results[PARENT];
    INFO_TRY(REAL(GrB_Vector_new, &frontier, type, n));
    INFO_TRY(REAL(GrB_Vector_setElement_UINT64, frontier, source, source));

    for (int64_t level = 1; found > 0; level++) {
        /* frontier<!seen, replace> = frontier any.secondi A, by a pull if it is dense */
        if (call->symmetric && found > n / 16)
            INFO_TRY(REAL(GrB_mxv, frontier, seen, NULL, any_parent, call->A, frontier, unseen));
        else
            INFO_TRY(REAL(GrB_vxm, frontier, seen, NULL, any_parent, frontier, call->A, unseen));
        INFO_TRY(REAL(GrB_Vector_nvals, &found, frontier));
        if (results[PARENT])
            INFO_TRY(REAL(GrB_Vector_assign, results[PARENT], frontier, NULL, frontier, mg_all(), n,
                          structure));
        if (results[LEVEL])
            INFO_TRY(REAL(GrB_Vector_assign_INT64, results[LEVEL], frontier, NULL, level, mg_all(),
                          n, structure));
    }
done:
    REAL(GrB_Vector_free, &frontier);
    return info;
}

/* Any neighbour one level up is a right parent, so parents are checked and not compared. */
static GrB_Info verify_parents(const mg_call *call, GrB_Vector levels)
{
    mg_view view;
    if (mg_view_take(&view, call->results[PARENT]) != MG_OK)
        return GrB_INVALID_OBJECT;
    for (mg_cursor at = {.view = &view}; mg_cursor_advance(&at);) {
        int64_t level = -1, parent_level = -1;
        REAL(GrB_Vector_extractElement_INT64, &level, levels, at.index);
        REAL(GrB_Vector_extractElement_INT64, &parent_level, levels, at.word);
        if (level == 0 ? at.word == at.index
                       : parent_level == level - 1 && REAL(GxB_Matrix_isStoredElement, call->A,
                                                           at.word, at.index) == GrB_SUCCESS)
            continue;
        mg_warn("mismatch in %s at entry %" PRIu64 ": the device's parent %" PRIu64
                " is not a neighbour one level up",
                mg_function_name(call->function), at.index, at.word);
        return GrB_NO_VALUE;
    }
    return GrB_SUCCESS;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    copy->skip[LEVEL] = false;
    copy->skip[PARENT] = true;
    GrB_Info info = run_on_cpu(copy);
    for (int i = LEVEL; i <= PARENT && info == GrB_SUCCESS; i++)
        if (call->results[i] &&
            !mg_vectors_agree(mg_function_name(call->function), call->results[i],
                              copy->results[LEVEL], i == LEVEL ? MG_EXACTLY : MG_IN_PATTERN))
            info = GrB_NO_VALUE;
    return info == GrB_SUCCESS && call->results[PARENT] ? verify_parents(call, copy->results[LEVEL])
                                                        : info;
}

const mg_algorithm mg_bfs = {.command = "bfs",
                             .analysis = MGrB_ANALYSIS_BFS,
                             .has_sources = true,
                             .cpu_ns = 6,
                             .is_trivial = mg_reach_is_tiny,
                             .choose_layouts = mg_traversal_layouts,
                             .carve = carve,
                             .launch = launch,
                             .run_on_cpu = run_on_cpu,
                             .verify = verify};

GrB_Info MGrB_bfs(GrB_Vector *level, GrB_Vector *parent, GrB_Matrix A, GrB_Index source, int flags)
{
    if (!level && !parent)
        return mg_fail(GrB_NULL_POINTER, "neither levels nor parents are asked for");
    mg_call call = {.algorithm = &mg_bfs,
                    .function = MG_F_MGrB_bfs,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .sources = &source,
                    .source_count = 1,
                    .skip = {!level, !parent}};
    GrB_Info info = mg_call_run(&call);
    if (level)
        *level = call.results[LEVEL];
    if (parent)
        *parent = call.results[PARENT];
    return info;
}
