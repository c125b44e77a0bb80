/* Betweenness centrality from a list of sources. */
#include <megagrb.h>
#include <stdlib.h>

#include "algorithms/job.h"
#include "algorithms/worth.h"
#include "backend/betweenness_args.h"
#include "device/transfer.h"
#include "runtime/messages.h"

static mg_status admit(const mg_task *task, const mg_mirror *mirror)
{
    bool fits = task->source_count <= UINT32_MAX &&
                mg_queue_capacity(task->vertices, mirror->view.entries) <= UINT32_MAX;
    return fits ? MG_OK : MG_NO_FIT;
}

static void carve(const mg_job *job, mg_arena *arena, void *argument)
{
    mg_betweenness_args *args = argument;
    uint64_t n = job->vertices;
    args->drive.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    if (mg_job_pushes(job)) {
        args->queue =
            mg_carve(arena, MG_FOR_FRONTIER, mg_queue_capacity(n, job->entries), sizeof(mg_chunk));
        args->spans = mg_carve(arena, MG_FOR_FRONTIER, n, sizeof *args->spans);
    }
    if (mg_job_pulls(job))
        args->frontier = mg_carve(arena, MG_FOR_FRONTIER, n / 32 + 1, sizeof *args->frontier);
    args->levels = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->levels);
    args->counts = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->counts);
    args->sources = mg_carve(arena, MG_FOR_SCRATCH, job->task->source_count, sizeof *args->sources);
    args->centrality = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->centrality);
}

static mg_status run(const mg_job *job, void *argument)
{
    mg_betweenness_args *args = argument;
    const mg_task *task = job->task;
    if (mg_job_pushes(job))
        args->out = mg_job_csr(job, job->out);
    if (mg_job_pulls(job))
        args->in = mg_job_csr(job, job->in);
    args->vertices = job->vertices;
    args->source_count = (uint32_t)task->source_count;
    MG_CHECK(
        mg_upload((void *)args->sources, task->sources, task->source_count * sizeof(uint64_t)));

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "betweenness", .argument_bytes = sizeof *args};
    MG_CHECK(mg_job_drive(&outcome, job, spec, &args->drive));
    return mg_job_deliver(job, 0, MG_FP64, args->centrality, NULL, job->vertices);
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
static GrB_Info sweep_forward(level_stack *levels, const mg_task *task, GrB_Index source)
{
    GrB_Info info;
    GrB_Index n = task->vertices, found = 1;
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
        INFO_TRY(REAL(GrB_vxm, next, seen, NULL, BUILT_IN(GxB_PLUS_FIRST_FP64), last, task->A,
                      BUILT_IN(GrB_DESC_RSC)));
        INFO_TRY(REAL(GrB_Vector_nvals, &found, next));
    }
done:
    REAL(GrB_Vector_free, &seen);
    return info;
}

static GrB_Info sweep_back(GrB_Vector centrality, const level_stack *levels, const mg_task *task)
{
    GrB_Info info;
    GrB_Index n = task->vertices;
    GrB_Vector shares = NULL, sums = NULL;
    GrB_BinaryOp plus = BUILT_IN(GrB_PLUS_FP64);
    INFO_TRY(REAL(GrB_Vector_new, &shares, mg_type_handle(MG_FP64), n));
    INFO_TRY(REAL(GrB_Vector_new, &sums, mg_type_handle(MG_FP64), n));
    for (size_t level = levels->count - 1; level-- > 2;) {
        /* shares = 1 ./ paths + sums; sums<above> = A plus.second shares */
        GrB_Vector paths = levels->paths[level], above = levels->paths[level - 1];
        INFO_TRY(REAL(GrB_Vector_apply, shares, NULL, NULL, BUILT_IN(GrB_MINV_FP64), paths, NULL));
        INFO_TRY(REAL(GrB_Vector_eWiseAdd_BinaryOp, shares, NULL, NULL, plus, shares, sums, NULL));
        INFO_TRY(REAL(GrB_mxv, sums, above, NULL, BUILT_IN(GxB_PLUS_SECOND_FP64), task->A, shares,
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

static GrB_Info run_on_cpu(mg_task *task)
{
    GrB_Index n = task->vertices;
    level_stack levels = {0};
    GrB_Info info = REAL(GrB_Vector_new, &task->results[0], mg_type_handle(MG_FP64), n);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Vector_assign_FP64, task->results[0], NULL, NULL, 0, mg_all(), n, NULL);
    for (size_t i = 0; i < task->source_count && info == GrB_SUCCESS; i++) {
        info = sweep_forward(&levels, task, task->sources[i]);
        if (info == GrB_SUCCESS)
            info = sweep_back(task->results[0], &levels, task);
        while (levels.count > 0)
            REAL(GrB_Vector_free, &levels.paths[--levels.count]);
    }
    free(levels.paths);
    return info;
}

static GrB_Info verify(const mg_task *task, mg_task *copy)
{
    return mg_verify_result(task, copy, MG_WITHIN_ROUNDING);
}

const mg_algorithm mg_betweenness = {.command = "betweenness",
                                     .analysis = MGrB_ANALYSIS_BETWEENNESS,
                                     .has_sources = true,
                                     .cpu_ns = 27,
                                     .is_trivial = mg_reach_is_tiny,
                                     .admit = admit,
                                     .choose_layouts = mg_traversal_layouts,
                                     .carve = carve,
                                     .run = run,
                                     .run_on_cpu = run_on_cpu,
                                     .verify = verify};

GrB_Info MGrB_betweenness(GrB_Vector *centrality, GrB_Matrix A, const GrB_Index *sources,
                          size_t source_count, int flags)
{
    if (!centrality)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the centralities");
    mg_task task = {.algorithm = &mg_betweenness,
                    .function = MG_F_MGrB_betweenness,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .sources = sources,
                    .source_count = source_count};
    GrB_Info info = mg_task_run(&task);
    *centrality = task.results[0];
    return info;
}
