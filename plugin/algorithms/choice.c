#include "algorithms/choice.h"

#include "algorithms/parameters.h"
#include "cost/profile.h"
#include "device/startup.h"
#include "device/transfer.h"
#include "native/native.h"
#include "ops/coherence.h"
#include "residency/mirror.h"
#include "runtime/options.h"
#include "selftest/selftest.h"

bool mg_may_record(const mg_view *view)
{
    return !view->read_only && !mg_unknown_function() && !mg_view_is_vector(view);
}

mg_problem mg_problem_of(const mg_call *call)
{
    mg_problem problem = {call->algorithm->analysis, (double)call->source_count, 0, 0, 0};
    if (problem.analysis == MGrB_ANALYSIS_PAGERANK) {
        problem.damping = mg_pagerank_of(call)->damping;
        problem.tolerance = mg_pagerank_of(call)->tolerance;
        problem.max_iterations = mg_pagerank_of(call)->max_iterations;
    }
    return problem;
}

static bool reaches_little(const mg_call *call, const mg_view *view)
{
    if (call->source_count == 0 || (view->by_column != call->reversed && !call->symmetric))
        return false;
    for (size_t i = 0; i < call->source_count; i++)
        if (!mg_reach_is_tiny(view, call->sources[i]))
            return false;
    return true;
}

static mg_status screen_device(const mg_view *view, bool tiny_reach)
{
    if (mg_options.mode == MG_OFF)
        return MG_MODE_OFF;
    if (mg_options.mode == MG_AUTO &&
        ((double)view->entries < mg_costs.device_entries || tiny_reach))
        return MG_SMALL;
    MG_CHECK(mg_matrix_check(view));
    if (mg_options.mode == MG_AUTO && mg_cost_is_hypersparse(&mg_costs, view->rows, view->entries))
        return MG_SMALL;
    return MG_OK;
}

/* The other algorithms return a full vector, so the library's memory goes by the vertices too. */
static bool library_stays_sparse(const mg_call *call, const mg_view *view)
{
    MGrB_Analysis analysis = call->algorithm->analysis;
    return (analysis == MGrB_ANALYSIS_BFS || analysis == MGrB_ANALYSIS_TRIANGLES) &&
           mg_cost_is_hypersparse(&mg_costs, view->rows, view->entries);
}

/* A matrix that the device has made, or has the changes of, need not go through the host. */
static bool view_device_copy(mg_view *view, GrB_Matrix A)
{
    if (mg_options.mode == MG_OFF || mg_device_status_now() != MG_OK || !mg_lock_if_stale(A))
        return false;
    const mg_mirror *mirror = mg_mirror_of(mg_record_find(A));
    bool is_there = mirror && mirror->record.stale && mg_mirror_has_rows(mirror);
    if (is_there)
        *view = mirror->view;
    mg_device_unlock();
    return is_there;
}

mg_status mg_choice_fetch(mg_choice *choice, const mg_call *call)
{
    MG_CHECK(mg_status_of(mg_before_read(call->A, call->function)));
    MG_CHECK(mg_view_take(&choice->view, call->A));
    choice->stale = false;
    return MG_OK;
}

void mg_choice_screen(mg_choice *choice, const mg_call *call)
{
    const mg_view *view = &choice->view;
    mg_cpu_executor cpu = mg_options.cpu;
    bool off = mg_options.mode == MG_OFF;
    *choice = (mg_choice){.device = off ? MG_MODE_OFF : MG_CPU_CHEAPER, .cpu = MG_LIBRARY};
    if (mg_thread.forwarding || (off && (mg_call_is_lagraph(call) || cpu == MG_CPU_LIBRARY)))
        return;
    choice->stale = view_device_copy(&choice->view, call->A);
    mg_status status = choice->stale ? MG_OK : mg_choice_fetch(choice, call);
    if (status != MG_OK) {
        choice->device = off ? MG_MODE_OFF : status;
        return;
    }
    bool large = (double)view->entries >= mg_costs.recorded_entries;
    bool tiny_reach = large && !choice->stale && reaches_little(call, view);
    choice->device = screen_device(view, tiny_reach);
    choice->observed = large && !tiny_reach && mg_may_record(view);
    bool allowed = cpu == MG_CPU_NATIVE ||
                   (cpu == MG_CPU_AUTO && (double)view->entries >= mg_costs.native_entries &&
                    !library_stays_sparse(call, view));
    choice->native = allowed && mg_native_admit(call, view) == MG_OK;
}

/* The history of the call's matrix, with the registry lock taken; or else `blank`, an empty one. */
static mg_mirror *lock_history(mg_mirror *blank, const mg_choice *choice, const mg_call *call)
{
    mg_mirror *mirror;
    mg_registry_lock();
    if (choice->observed && mg_mirror_find_or_add(&mirror, call->A, &choice->view) == MG_OK)
        return mirror;
    *blank = (mg_mirror){0};
    return blank;
}

static mg_graph_profile profile_of(const mg_choice *choice, const mg_call *call)
{
    if ((double)choice->view.entries < mg_costs.recorded_entries ||
        (!choice->observed && choice->device != MG_OK))
        return mg_profile_guess(&choice->view);
    mg_mirror blank;
    mg_matrix_history *history = &lock_history(&blank, choice, call)->history;
    bool profiled = history->profiled;
    mg_graph_profile profile = history->profile;
    mg_registry_unlock();
    if (profiled || choice->stale)
        return profiled ? profile : mg_profile_guess(&choice->view);
    profile = mg_profile_take(&choice->view);
    history = &lock_history(&blank, choice, call)->history;
    history->profile = profile;
    history->profiled = true;
    mg_registry_unlock();
    return profile;
}

/* A search is taken to meet its destination halfway. Each level multiplies the edges that it
 * follows by the degree at an edge's end, unless the graph is as deep as a mesh, where they grow as
 * the square of the radius. */
static void apply_limits(mg_work *work, mg_bfs_limits limits, const mg_graph_profile *graph)
{
    enum { MOST_FACTORS = 64 };
    double share = limits.destination < 0 ? 1 : 0.5, levels = (double)limits.last_level;
    work->steps *= share;
    if (levels >= 0 && levels < work->steps) {
        double degree = graph->entries / graph->vertices, spread = degree / graph->entries;
        for (int level = 1; level < levels && level < MOST_FACTORS && spread < 1; level++)
            spread *= degree * graph->skew > 2 ? degree * graph->skew : 2;
        double disc = levels * levels / (graph->depth * graph->depth);
        share = spread < disc ? spread : disc;
        work->steps = levels + 1;
    }
    work->vertices *= share;
    work->entries *= share;
    work->scattered *= share;
    work->result_bytes *= share;
}

void mg_choice_estimate(mg_choice *choice, const mg_call *call)
{
    mg_problem problem = mg_problem_of(call);
    mg_graph_profile profile = profile_of(choice, call);
    const mg_work *work = &choice->work;
    choice->work = mg_cost_work(&problem, &profile);
    apply_limits(&choice->work, mg_bfs_limits_of(call), &profile);
    int threads = mg_host_threads();
    uint32_t multiprocessors = mg_device_status_now() == MG_OK ? mg_device.info.multiprocessors : 0;
    choice->model_ns[MG_ON_DEVICE] =
        mg_cost_device_ns(&mg_costs, problem.analysis, work, multiprocessors, true);
    for (mg_executor cpu = MG_NATIVE; cpu <= MG_LIBRARY; cpu++)
        choice->model_ns[cpu] = mg_cost_cpu_ns(&mg_costs, problem.analysis, cpu, work, threads);

    mg_mirror blank;
    const mg_observed *seen =
        lock_history(&blank, choice, call)->history.executors[problem.analysis];
    for (int executor = 0; executor < MG_EXECUTORS; executor++)
        choice->expected_ns[executor] = mg_observed_ns(&seen[executor], choice->model_ns[executor]);
    if (choice->native)
        choice->cpu = mg_options.cpu == MG_CPU_NATIVE
                          ? MG_NATIVE
                          : mg_choose_cpu(&mg_costs, seen, choice->model_ns);
    mg_registry_unlock();
}

mg_status mg_choice_weigh_device(const mg_choice *choice, const mg_call *call)
{
    mg_status state = mg_device_status_now();
    if (state != MG_OK && state != MG_STARTING)
        return state;
    double cpu_ns = choice->expected_ns[choice->cpu], device_ns = choice->expected_ns[MG_ON_DEVICE];
    mg_mirror blank, *mirror = lock_history(&blank, choice, call);
    mg_matrix_history *history = &mirror->history;
    const mg_observed *seen = history->executors[call->algorithm->analysis];
    bool preferred = mg_prefers_device(&mg_costs, seen, choice->model_ns, choice->cpu);
    if (preferred && cpu_ns > device_ns)
        history->missed_by_algorithms_ns += cpu_ns - device_ns;
    history->changes_unasked = 0;
    double missed_ns = history->missed_by_algorithms_ns;
    uint64_t missing = mg_mirror_missing_bytes(mirror, &choice->view, call->weighted);
    mg_registry_unlock();
    if (!preferred)
        return MG_CPU_CHEAPER;

    double setup_ns = mg_cost_setup_ns(&mg_costs, mg_transfer_ns(missing),
                                       mg_selftest_has_passed(call, choice->view.type));
    MG_CHECK(mg_device_request(cpu_ns, setup_ns + device_ns));
    return missed_ns >= setup_ns ? MG_OK : MG_CPU_CHEAPER;
}

void mg_choice_observe(const mg_choice *choice, const mg_call *call, mg_executor executor,
                       uint64_t nanoseconds)
{
    /* The time of a limited search depends on where it stops, and says little about the next. */
    mg_bfs_limits limits = mg_bfs_limits_of(call);
    if (!choice->observed || limits.last_level >= 0 || limits.destination >= 0)
        return;
    mg_mirror blank;
    mg_observed *seen =
        lock_history(&blank, choice, call)->history.executors[call->algorithm->analysis];
    mg_observe(seen, MG_EXECUTORS, (int)executor, (double)nanoseconds, choice->model_ns[executor]);
    mg_registry_unlock();

    /* In mode off the program would have run LAGraph, whose time we know only by the model. */
    double saved_ns = choice->expected_ns[MG_LIBRARY] / mg_costs.margin - (double)nanoseconds;
    if (executor == MG_NATIVE && mg_call_is_lagraph(call) && saved_ns > 0)
        mg_startup_credit(saved_ns);
}
