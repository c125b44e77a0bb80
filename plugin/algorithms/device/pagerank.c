/* PageRank on the device: its memory, its launches and its results. */
#include <megagrb.h>

#include "algorithms/device/device_run.h"
#include "backend/pagerank_args.h"
#include "residency/sums.h"
#include "runtime/counters.h"

typedef struct {
    mg_pagerank_args args;
    void *library_scratch;
} launch_args;

static mg_status admit(const mg_call *call, const mg_mirror *mirror)
{
    (void)mirror;
    const mg_pagerank_parameters *parameters = mg_pagerank_of(call);
    return call->weighted || (parameters && parameters->personalized) ? MG_UNSUPPORTED_FORM : MG_OK;
}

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
    if (run->input) {
        args->has_degrees = true;
        args->degree_storage = run->input->storage.at;
        args->degree_header = run->input->header;
    }
    args->vertices = run->vertices;
    args->keep_sink_rank = !mg_pagerank_of(call)->gap;
    args->max_iterations = mg_pagerank_of(call)->max_iterations;
    args->damping = mg_pagerank_of(call)->damping;
    args->tolerance = mg_pagerank_of(call)->tolerance;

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
    if (!outcome.result[1] && !mg_pagerank_of(call)->gap)
        call->failure = MGrB_NO_CONVERGENCE;
    return mg_run_deliver(run, 0, MG_FP32, args->rank, NULL, run->vertices);
}

const mg_device_form mg_pagerank_on_device = {.admit = admit,
                                              .choose_layouts = choose_layouts,
                                              .carve = carve,
                                              .launch = launch,
                                              .method = method};
