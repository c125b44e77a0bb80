/* Plans a device run: proves that it fits, and chooses its route, first by the planner's rule and
 * then by the times that have been observed under its plan key. */
#include <inttypes.h>

#include "algorithms/device/device_run.h"
#include "runtime/options.h"
#include "runtime/report.h"

static void take_route(mg_device_run *run, int route)
{
    run->route = route;
    run->topology = route == MG_ROUTE_CUSPARSE ? MGrB_TOPOLOGY_DENSE : (MGrB_Topology)route;
    run->layouts = run->call->algorithm->device->choose_layouts(run);
}

MGrB_PlanRequest mg_run_request(const mg_device_run *run)
{
    /* The key comes from the model alone. If observed times could move it, they would be lost. */
    const mg_work *work = &run->choice->work;
    MGrB_Analysis analysis = run->call->algorithm->analysis;
    double kernel_ns = mg_cost_kernel_ns(&mg_costs, analysis, work, run->device->multiprocessors);
    MGrB_PlanRequest request = {.layout_hash = run->mirror->layout_hash,
                                .analysis = analysis,
                                .shape = {run->vertices, run->entries},
                                .telemetry = {.frontier_density = work->peak_density,
                                              .readback_bytes = sizeof(mg_outcome),
                                              .dispatch_ns = kernel_ns / work->steps},
                                .fusion_pressure = mg_cost_fusion_pressure(work->steps)};
    mg_device_run trial = *run;
    for (int topology = 0; topology < MGrB_TOPOLOGIES; topology++) {
        take_route(&trial, topology);
        request.footprints[topology] = mg_run_footprint(&trial);
    }
    return request;
}

/* Whether the route fits, and runs differently from those that come before it. */
static bool is_open(const mg_device_run *trial)
{
    if (trial->topology == MGrB_TOPOLOGY_FUSED && !mg_device.limits.cooperative)
        return false;
    if (trial->route == MG_ROUTE_CUSPARSE) {
        mg_device_run dense = *trial;
        take_route(&dense, MGrB_TOPOLOGY_DENSE);
        if (dense.layouts == trial->layouts)
            return false;
    }
    return mg_run_fits(trial, trial->layouts);
}

static mg_route_choice choose_route(const mg_device_run *run, MGrB_Topology ruled)
{
    double run_ns[MG_ROUTES] = {0}, build_ns[MG_ROUTES] = {0};
    mg_device_run trial = *run;
    for (int route = 0; route < MG_ROUTES; route++) {
        take_route(&trial, route);
        if (route != (int)ruled && !is_open(&trial))
            continue;
        run_ns[route] =
            mg_cost_device_ns(&mg_costs, run->call->algorithm->analysis, &run->choice->work,
                              run->device->multiprocessors, trial.topology == MGrB_TOPOLOGY_FUSED);
        /* A sort on the device takes about as long as sixteen threads take to upload. */
        if (!mg_mirror_holds(run->mirror, trial.layouts))
            build_ns[route] = mg_cost_upload_ns(&mg_costs, run->entries * sizeof(uint32_t), 16);
    }
    return mg_choose_route(&mg_costs, run->history, (int)ruled, run->choice->model_ns[MG_ON_DEVICE],
                           run_ns, build_ns);
}

/* An earlier copy of this matrix may have shown that the device loses on it. */
static mg_status recall_history(mg_device_run *run, const MGrB_PlanKey *key)
{
    const mg_choice *choice = run->choice;
    run->history = mg_plan_history_of(&mg_device.caches.histories, key);
    mg_registry_lock();
    mg_matrix_history *of_matrix = &run->mirror->history;
    mg_observed *seen = of_matrix->executors[key->analysis];
    mg_history_share(seen, run->history);
    bool preferred = mg_prefers_device(&mg_costs, seen, choice->model_ns, choice->cpu);
    of_matrix->missed_by_algorithms_ns = 0;
    mg_registry_unlock();
    return preferred || mg_options.mode != MG_AUTO ? MG_OK : MG_CPU_CHEAPER;
}

/* The key needs the layout hash, which comes with the upload that every plan needs. So the sparse
 * plan, the least of them, is proved to fit before anything is uploaded. */
static mg_status upload_if_it_fits(MGrB_PlanRequest *request, mg_device_run *run, char *decision,
                                   size_t size)
{
    if (!mg_mirror_holds(run->mirror, mg_uploaded_layouts(run->call)))
        mg_memory_refresh();
    run->budget = mg_memory_budget();
    *request = mg_run_request(run);
    uint64_t least = UINT64_MAX;
    MGrB_Footprint_bytes(&least, &request->footprints[MGrB_TOPOLOGY_SPARSE], request->shape);
    if (least > run->budget) {
        snprintf(decision, size,
                 "the smallest needs %" PRIu64 " bytes, and %" PRIu64 " are available", least,
                 run->budget);
        return MG_NO_FIT;
    }
    MG_CHECK(mg_mirror_build(run->mirror, mg_layout(MG_STORED, MG_PATTERN)));
    request->layout_hash = run->mirror->layout_hash;
    return MG_OK;
}

mg_status mg_run_plan(mg_device_run *run, char *decision, size_t size)
{
    MGrB_PlanRequest request;
    MGrB_Execution execution;
    MG_CHECK(upload_if_it_fits(&request, run, decision, size));
    MG_CHECK(mg_plan(&execution, &request));
    MG_CHECK(recall_history(run, &execution.key));

    mg_route_choice chosen = {(int)execution.topology, MG_BY_RULE};
    if (!request.forced)
        chosen = choose_route(run, execution.topology);
    take_route(run, chosen.route);
    mg_plan_count(run->topology,
                  chosen.reason == MG_BY_RULE && execution.reason == MGrB_REASON_DOWNGRADED);

    const mg_device_form *form = run->call->algorithm->device;
    MGrB_Footprint footprint = mg_run_footprint(run);
    MGrB_Footprint_bytes(&execution.bytes, &footprint, request.shape);
    snprintf(decision, size, "%s plan%s%s in %s: %s", MGrB_Topology_name(run->topology),
             form->method ? " " : "", form->method ? form->method(run) : "",
             mg_size_in_words(execution.bytes).text,
             chosen.reason == MG_ON_TRIAL   ? "it is being timed against the usual plan"
             : chosen.reason == MG_BY_TIMES ? "it has been the quickest on this layout"
                                            : MGrB_PlanReason_message(execution.reason));
    run->on_trial = chosen.reason == MG_ON_TRIAL;
    return MG_OK;
}

void mg_run_observe(const mg_device_run *run, uint64_t nanoseconds)
{
    MGrB_Analysis analysis = run->call->algorithm->analysis;
    double model_ns = run->choice->model_ns[MG_ON_DEVICE];
    mg_observe(run->history->routes, MG_ROUTES, run->route, (double)nanoseconds, model_ns);
    if (run->on_trial)
        return; /* a trial says nothing of what the device can do at its best */
    mg_registry_lock();
    mg_observed *seen = run->mirror->history.executors[analysis];
    mg_observe(seen, MG_EXECUTORS, MG_ON_DEVICE, (double)nanoseconds, model_ns);
    mg_history_share(seen, run->history);
    mg_registry_unlock();
}
