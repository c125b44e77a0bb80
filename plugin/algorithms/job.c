#include "algorithms/job.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/report.h"

typedef union {
    uint64_t alignment;
    char bytes[MG_MAX_ARGUMENT_BYTES];
} any_argument;

mg_job mg_job_make(mg_task *task, mg_mirror *mirror, const mg_device_info *device, uint64_t budget)
{
    const mg_view *view = &mirror->view;
    return (mg_job){.task = task,
                    .mirror = mirror,
                    .device = device,
                    .budget = budget,
                    .vertices = (uint32_t)view->rows,
                    .entries = view->entries,
                    .out = task->symmetric ? MG_STORED : mg_side_of(view, task->reversed),
                    .in = task->symmetric ? MG_STORED : mg_side_of(view, !task->reversed)};
}

static mg_arena measure_workspace(const mg_job *job)
{
    mg_arena arena = {0};
    any_argument argument = {.bytes = {0}};
    job->task->algorithm->carve(job, &arena, &argument);
    return arena;
}

/* Layouts are built, and their scratch is freed, before the workspace is allocated. */
static MGrB_Footprint footprint_of(const mg_job *job)
{
    mg_mirror_size matrix = mg_mirror_measure(job->mirror, job->layouts, job->device);
    mg_arena arena = measure_workspace(job);
    uint64_t total = matrix.bytes + (job->degrees ? mg_vector_bytes(job->degrees) : 0) +
                     (arena.bytes > matrix.build_bytes ? arena.bytes : matrix.build_bytes);
    MGrB_Footprint footprint = {.per_vertex = matrix.per_row,
                                .per_edge = matrix.per_entry,
                                .frontier = arena.by_purpose[MG_FOR_FRONTIER],
                                .output = arena.by_purpose[MG_FOR_OUTPUT]};
    footprint.scratch = total - footprint.per_vertex * job->vertices -
                        footprint.per_edge * job->entries - footprint.frontier - footprint.output;
    return footprint;
}

bool mg_job_fits(const mg_job *job, mg_layouts layouts)
{
    mg_job trial = *job;
    trial.layouts = layouts;
    MGrB_Footprint footprint = footprint_of(&trial);
    uint64_t bytes;
    return MGrB_Footprint_bytes(&bytes, &footprint, (MGrB_Shape){job->vertices, job->entries}) ==
               MGrB_PLAN_OK &&
           bytes <= job->budget;
}

MGrB_PlanRequest mg_job_request(const mg_job *job)
{
    /* The thickest frontier is taken to be about a vertex's share of the entries, over the sixteen
     * at which traversals are seen to cover the graph in a level or two. A step that touches every
     * entry takes an H100 about three picoseconds for each. */
    double density = job->task->source_count ? (double)job->entries / job->vertices / 16 : 1;
    MGrB_PlanRequest request = {.layout_hash = job->mirror->layout_hash,
                                .analysis = job->task->algorithm->analysis,
                                .shape = {job->vertices, job->entries},
                                .telemetry = {.frontier_density = density,
                                              .readback_bytes = sizeof(mg_outcome),
                                              .dispatch_ns = (double)job->entries * 0.003},
                                .fusion_pressure = 1};
    mg_job trial = *job;
    for (int topology = 0; topology < MGrB_TOPOLOGIES; topology++) {
        trial.topology = (MGrB_Topology)topology;
        trial.layouts = job->task->algorithm->choose_layouts(&trial);
        request.footprints[topology] = footprint_of(&trial);
    }
    return request;
}

static mg_status plan(mg_job *job, char *decision, size_t size)
{
    /* The key needs the layout hash, which comes with the upload that every plan needs. So the
     * sparse plan, the least of them, is proved to fit before anything is uploaded. */
    mg_layouts stored = mg_layout(MG_STORED, MG_PATTERN);
    if (!mg_mirror_holds(job->mirror, mg_uploaded_layouts(job->task)))
        mg_memory_refresh();
    job->budget = mg_memory_budget();
    MGrB_PlanRequest request = mg_job_request(job);
    uint64_t least = UINT64_MAX;
    MGrB_Footprint_bytes(&least, &request.footprints[MGrB_TOPOLOGY_SPARSE], request.shape);
    if (least > job->budget) {
        snprintf(decision, size,
                 "the smallest needs %" PRIu64 " bytes, and %" PRIu64 " are available", least,
                 job->budget);
        return MG_NO_FIT;
    }
    MG_CHECK(mg_mirror_build(job->mirror, stored));

    MGrB_Execution execution;
    request.layout_hash = job->mirror->layout_hash;
    MG_CHECK(mg_plan(&execution, &request));
    const mg_algorithm *algorithm = job->task->algorithm;
    job->topology = execution.topology;
    job->layouts = algorithm->choose_layouts(job);
    snprintf(decision, size, "%s plan%s%s in %s: %s", MGrB_Topology_name(job->topology),
             algorithm->method ? " " : "", algorithm->method ? algorithm->method(job) : "",
             mg_size_in_words(execution.bytes).text, MGrB_PlanReason_message(execution.reason));
    return MG_OK;
}

mg_status mg_job_run(mg_job *job, char *decision, size_t size)
{
    mg_status status;
    mg_buffer workspace = {0};
    any_argument argument = {.bytes = {0}};
    MG_TRY(plan(job, decision, size));
    MG_TRY(mg_mirror_build(job->mirror, job->layouts));
    if (job->degrees)
        MG_TRY(mg_vector_upload(job->degrees));
    MG_TRY(mg_memory_allocate(&workspace, measure_workspace(job).bytes));
    job->task->algorithm->carve(job, &(mg_arena){.base = workspace.at}, &argument);
    MG_TRY(job->task->algorithm->run(job, &argument));
done:
    if (status != MG_OK && job->layouts)
        *decision = '\0'; /* the plan was not what stopped it */
    mg_memory_recycle(&workspace);
    return status;
}

mg_layouts mg_stored_pattern(const mg_job *job)
{
    (void)job;
    return mg_layout(MG_STORED, MG_PATTERN);
}

bool mg_job_pushes(const mg_job *job)
{
    return job->topology != MGrB_TOPOLOGY_SPARSE || job->out == MG_STORED;
}

bool mg_job_pulls(const mg_job *job)
{
    return job->topology != MGrB_TOPOLOGY_SPARSE || job->out != MG_STORED;
}

mg_layouts mg_traversal_layouts(const mg_job *job)
{
    return (mg_job_pushes(job) ? mg_layout(job->out, MG_PATTERN) : 0) |
           (mg_job_pulls(job) ? mg_layout(job->in, MG_PATTERN) : 0);
}

mg_csr mg_job_csr(const mg_job *job, mg_side side)
{
    return mg_mirror_csr(job->mirror, job->layouts, side);
}

mg_status mg_job_step(mg_outcome *outcome, const mg_job *job, mg_launch_spec spec, mg_drive *drive)
{
    if (drive->step == 0)
        MG_CHECK(MG_BACKEND(zero(drive->control, sizeof *drive->control)));
    spec.argument = drive;
    spec.persistent = job->topology == MGrB_TOPOLOGY_FUSED;
    if (!spec.work)
        spec.work = job->vertices + job->entries / 4;
    drive->fused = spec.persistent;
    MG_CHECK(mg_launch_and_read(&spec, outcome, &drive->control->outcome, sizeof *outcome));
    drive->step++;
    return MG_OK;
}

mg_status mg_job_drive(mg_outcome *outcome, const mg_job *job, mg_launch_spec spec, mg_drive *drive)
{
    do
        MG_CHECK(mg_job_step(outcome, job, spec, drive));
    while (!outcome->done);
    return MG_OK;
}

/* Cheaper than having GraphBLAS convert a full vector, since the array is usually a recycled one.
 */
static mg_status keep_as_bitmap(GrB_Vector vector, mg_contents *contents)
{
    MG_CHECK(mg_host_array_allocate(&contents->pattern, contents->count));
    memset(contents->pattern.at, 1, contents->count);
    contents->format = MG_BITMAP;
    MG_CHECK(mg_contents_install(vector, contents));
    return mg_status_of(REAL(GxB_Vector_Option_set_INT32, vector, mg_host.control_key, MG_BITMAP));
}

mg_status mg_job_deliver(const mg_job *job, int which, mg_type type, const void *values,
                         const void *bytes, uint64_t count)
{
    mg_status status;
    mg_contents contents = {0};
    GrB_Vector *result = &job->task->results[which];
    mg_range_begin("megagrb hand back");
    MG_TRY(mg_status_of(REAL(GrB_Vector_new, result, mg_type_handle(type), job->vertices)));
    MG_TRY(mg_contents_download(&contents, values, bytes, type, job->vertices, count));
    MG_TRY((job->task->as_bitmap ? keep_as_bitmap : mg_contents_install)(*result, &contents));
done:
    mg_contents_free(&contents);
    mg_range_end();
    return status;
}
