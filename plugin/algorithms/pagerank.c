/* PageRank, and the GAP benchmark's variant of it. */
#include <megagrb.h>

#include "algorithms/device_run.h"
#include "backend/pagerank_args.h"
#include "host/compare.h"
#include "residency/sums.h"
#include "runtime/counters.h"
#include "runtime/messages.h"

typedef struct {
    mg_pagerank_args args;
    void *library_scratch;
} launch_args;

static bool uses(const mg_device_run *run, mg_layout_kind kind)
{
    return run->layouts & mg_layout(run->in, kind);
}

static mg_layouts choose_layouts(const mg_device_run *run)
{
    mg_layouts pull = mg_layout(run->in, MG_PATTERN);
    mg_layouts blocks = pull | mg_layout(run->in, MG_BLOCKS_FP32);
    mg_layouts library = pull | mg_layout(run->in, MG_ONES);
    if (run->topology == MGrB_TOPOLOGY_SPARSE)
        return mg_layout(MG_STORED, MG_PATTERN);
    if (mg_wants_blocks(run->mirror, run->in, run->device) && mg_run_fits(run, blocks))
        return blocks;
    if (run->topology == MGrB_TOPOLOGY_DENSE &&
        mg_wants_library(run->mirror, run->in, run->device) && mg_run_fits(run, library))
        return library;
    return pull;
}

static const char *method(const mg_device_run *run)
{
    return uses(run, MG_BLOCKS_FP32) ? "by row blocks"
           : uses(run, MG_ONES)      ? "by cuSPARSE"
                                     : "by CSR";
}

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    launch_args *launch_state = argument;
    mg_pagerank_args *args = &launch_state->args;
    uint64_t n = run->vertices;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    args->rank = mg_carve(arena, MG_FOR_OUTPUT, n, sizeof *args->rank);
    args->scale = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->scale);
    args->is_sink = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->is_sink);
    args->share = mg_carve(arena, MG_FOR_FRONTIER, n, sizeof *args->share);
    if (uses(run, MG_PATTERN))
        args->sums = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->sums);
    else
        args->scattered = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->scattered);
    if (uses(run, MG_ONES))
        launch_state->library_scratch =
            mg_carve(arena, MG_FOR_SCRATCH, mg_library_spmv_scratch_bytes(n, run->entries), 1);
}

/* Unfused, the sums and the updates are launches of their own, so each has its width tuned. */
static mg_status iterate(mg_outcome *outcome, const mg_device_run *run, mg_pagerank_args *args,
                         void *library)
{
    uint64_t first_sum = args->has_degrees || args->out.offsets ? 1 : 3;
    for (*outcome = (mg_outcome){0}; !outcome->done;) {
        uint64_t step = args->loop.step;
        mg_launch_spec spec = {.variant = "pagerank",
                               .argument_bytes = sizeof *args,
                               .shared_bytes = mg_blocks_shared_bytes(&args->blocks)};
        if (step >= first_sum && library) {
            MG_CHECK(MG_BACKEND(spmv_run(library)));
            mg_count(MG_N_LAUNCHES, 1);
        } else if (step >= first_sum && (step - first_sum) % 2) {
            spec = (mg_launch_spec){.variant = "pagerank/update",
                                    .argument_bytes = sizeof *args,
                                    .work = run->vertices,
                                    .tuning_bytes = (uint64_t)run->vertices * 25};
        } else if (step >= first_sum && !args->blocks.blocks) {
            spec.variant = "pagerank/sum";
            spec.tuning_bytes = (run->entries + run->vertices) * 8;
        }
        MG_CHECK(mg_run_step(outcome, run, spec, &args->loop));
    }
    return MG_OK;
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    launch_args *launch_state = argument;
    mg_pagerank_args *args = &launch_state->args;
    mg_call *call = run->call;
    args->out = mg_run_csr(run, run->out);
    args->in = mg_run_csr(run, run->in);
    if (uses(run, MG_BLOCKS_FP32))
        args->blocks = mg_mirror_blocks(run->mirror, run->in, MG_BLOCKS_FP32);
    if (run->degrees) {
        args->has_degrees = true;
        args->degree_storage = run->degrees->storage.at;
        args->degree_header = run->degrees->header;
    }
    args->vertices = run->vertices;
    args->keep_sink_rank = !call->pagerank.gap;
    args->max_iterations = call->pagerank.max_iterations;
    args->damping = call->pagerank.damping;
    args->tolerance = call->pagerank.tolerance;

    void *library = NULL; /* without it, CSR runs in the same memory */
    args->library_sums =
        uses(run, MG_ONES) &&
        mg_library_prepare(&library, &args->in, run->mirror->layouts[run->in][MG_ONES].buffer.at,
                           args->share, args->sums, launch_state->library_scratch) == MG_OK;
    mg_outcome outcome;
    mg_status status = iterate(&outcome, run, args, args->library_sums ? library : NULL);
    if (args->library_sums)
        mg_device.backend->spmv_release(library);
    MG_CHECK(status);

    call->number = outcome.result[0];
    mg_count(args->library_sums    ? MG_N_SPMV_CUSPARSE
             : args->blocks.blocks ? MG_N_SPMV_ROW_BLOCKS
                                   : MG_N_SPMV_CSR,
             call->number);
    if (!outcome.result[1] && !call->pagerank.gap)
        return MG_WOULD_FAIL;
    return mg_run_deliver(run, 0, MG_FP32, args->rank, NULL, run->vertices);
}

/* The CPU form's vectors. It works in FP64, since GraphBLAS sums a hub's terms one by one. */
enum { RANK, NEXT, SCALE, SHARE, SINKS, VECTORS };

/* scale = damping / max(degree, 1); sinks<!degree> = 1 */
static GrB_Info prepare_on_cpu(GrB_Vector *v, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector degrees = call->pagerank.degrees;
    for (int i = 0; i < VECTORS; i++)
        INFO_TRY(REAL(GrB_Vector_new, &v[i], mg_type_handle(MG_FP64), n));
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[RANK], NULL, NULL, 1.0 / (double)n, mg_all(), n, NULL));
    if (!degrees) {
        degrees = v[NEXT];
        INFO_TRY(REAL(GrB_mxv, degrees, NULL, NULL, BUILT_IN(GxB_PLUS_PAIR_FP64), call->A, v[RANK],
                      call->reversed ? BUILT_IN(GrB_DESC_T0) : NULL));
    }
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[SINKS], degrees, NULL, 1, mg_all(), n,
                  BUILT_IN(GrB_DESC_SC)));
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[SCALE], NULL, NULL, 1, mg_all(), n, NULL));
    INFO_TRY(REAL(GrB_Vector_assign, v[SCALE], NULL, BUILT_IN(GrB_MAX_FP64), degrees, mg_all(), n,
                  NULL));
    INFO_TRY(REAL(GrB_Vector_apply_BinaryOp1st_FP64, v[SCALE], NULL, NULL, BUILT_IN(GrB_DIV_FP64),
                  call->pagerank.damping, v[SCALE], NULL));
done:
    return info;
}

static GrB_Info step_on_cpu(double *change, GrB_Vector *v, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_BinaryOp times = BUILT_IN(GrB_TIMES_FP64);
    GrB_Monoid sum = BUILT_IN(GrB_PLUS_MONOID_FP64);
    double damping = call->pagerank.damping, sink_rank = 0;
    if (!call->pagerank.gap) {
        INFO_TRY(REAL(GrB_Vector_eWiseMult_BinaryOp, v[NEXT], NULL, NULL, times, v[RANK], v[SINKS],
                      NULL));
        INFO_TRY(REAL(GrB_Vector_reduce_FP64, &sink_rank, NULL, sum, v[NEXT], NULL));
    }
    /* next = teleport + A' plus.second (rank .* scale) */
    INFO_TRY(
        REAL(GrB_Vector_eWiseMult_BinaryOp, v[SHARE], NULL, NULL, times, v[RANK], v[SCALE], NULL));
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[NEXT], NULL, NULL,
                  (1 - damping + damping * sink_rank) / (double)n, mg_all(), n, NULL));
    INFO_TRY(REAL(GrB_mxv, v[NEXT], NULL, BUILT_IN(GrB_PLUS_FP64), BUILT_IN(GxB_PLUS_SECOND_FP64),
                  call->A, v[SHARE],
                  call->reversed || call->symmetric ? NULL : BUILT_IN(GrB_DESC_T0)));
    /* change = sum |rank - next| */
    INFO_TRY(REAL(GrB_Vector_assign, v[RANK], NULL, BUILT_IN(GrB_MINUS_FP64), v[NEXT], mg_all(), n,
                  NULL));
    INFO_TRY(REAL(GrB_Vector_apply, v[RANK], NULL, NULL, BUILT_IN(GrB_ABS_FP64), v[RANK], NULL));
    INFO_TRY(REAL(GrB_Vector_reduce_FP64, change, NULL, sum, v[RANK], NULL));
    GrB_Vector spent = v[RANK];
    v[RANK] = v[NEXT];
    v[NEXT] = spent;
done:
    return info;
}

/* Leaves the ranks behind even if they have not converged. */
static GrB_Info run_on_cpu(mg_call *call)
{
    GrB_Info info;
    GrB_Vector v[VECTORS] = {NULL};
    double change = 1;
    int iterations = 0;
    INFO_TRY(prepare_on_cpu(v, call));
    for (; change > call->pagerank.tolerance && iterations < call->pagerank.max_iterations;
         iterations++)
        INFO_TRY(step_on_cpu(&change, v, call));
    call->number = (uint64_t)iterations;
    INFO_TRY(REAL(GrB_Vector_new, &call->results[0], mg_type_handle(MG_FP32), call->vertices));
    INFO_TRY(REAL(GrB_Vector_assign, call->results[0], NULL, NULL, v[RANK], mg_all(),
                  call->vertices, NULL));
    if (change > call->pagerank.tolerance && !call->pagerank.gap)
        info = MGrB_NO_CONVERGENCE;
done:
    for (int i = 0; i < VECTORS; i++)
        REAL(GrB_Vector_free, &v[i]);
    return info;
}

/* Rounding can move the last iteration, so the CPU runs as many as the device did. */
static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    copy->pagerank.max_iterations = (int)call->number;
    copy->pagerank.tolerance = -1;
    GrB_Info info = run_on_cpu(copy);
    if (info != GrB_SUCCESS && info != MGrB_NO_CONVERGENCE)
        return info;
    return mg_vectors_agree(mg_function_name(call->function), call->results[0], copy->results[0],
                            MG_WITHIN_ROUNDING)
               ? GrB_SUCCESS
               : GrB_NO_VALUE;
}

const mg_algorithm mg_pagerank = {.command = "pagerank",
                                  .analysis = MGrB_ANALYSIS_PAGERANK,
                                  .cpu_ns = 40,
                                  .choose_layouts = choose_layouts,
                                  .carve = carve,
                                  .launch = launch,
                                  .method = method,
                                  .run_on_cpu = run_on_cpu,
                                  .verify = verify};

GrB_Info MGrB_pagerank(GrB_Vector *rank, int *iterations, GrB_Matrix A, float damping,
                       float tolerance, int max_iterations, int flags)
{
    if (!rank)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the ranks");
    *rank = NULL;
    if (!(damping >= 0 && damping <= 1 && tolerance >= 0 && max_iterations >= 0))
        return mg_fail(GrB_INVALID_VALUE, "the damping must be from 0 to 1, and neither the "
                                          "tolerance nor the iterations negative");
    mg_call call = {.algorithm = &mg_pagerank,
                    .function = MG_F_MGrB_pagerank,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .pagerank = {.damping = damping,
                                 .tolerance = tolerance,
                                 .max_iterations = max_iterations,
                                 .gap = flags & MGrB_PAGERANK_GAP}};
    GrB_Info info = mg_call_run(&call);
    *rank = call.results[0];
    if (iterations)
        *iterations = (int)call.number;
    if (info == MGrB_NO_CONVERGENCE)
        return mg_fail(info, "PageRank did not converge in %d iterations", max_iterations);
    return info;
}
