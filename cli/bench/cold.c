/* Auto against off in processes that start with nothing: no CUDA context, and no history.
 *
 * Each is forked from this one, which holds the graph but has started neither GraphBLAS nor CUDA.
 * It is timed from its first call until it has ended, so waiting for CUDA at exit counts. */
#include <math.h>
#include <megagrb.h>
#include <stdlib.h>

#include "check.h"

typedef struct {
    const mg_bench_settings *settings;
    const mg_graph *graph;
    const mg_workload *workload;
    const char *mode;
    int calls;
    bool checking; /* then its time means nothing */
} order;

typedef struct {
    double began;
    uint64_t on_device, checked, wrong;
} receipt;

static bool make_calls(receipt *result, const order *job, const mg_operands *operands)
{
    const mg_workload *workload = job->workload;
    const int trials = workload->sources && !workload->tiny ? job->settings->sources : 1;
    GrB_Index *sources = mg_workload_sources(workload, job->graph, trials, job->settings->seed);
    mg_checker *checker = mg_checker_new(workload, job->graph, sources, trials);
    bool ran = true;
    MGrB_set_option("mode", job->mode);
    result->began = mg_now_ms();
    for (int call = 0; ran && call < job->calls; call++) {
        mg_answer answer;
        const int trial = call % trials;
        ran = mg_workload_call(&answer, workload, operands,
                               sources + (ptrdiff_t)trial * workload->sources);
        const char *fault = ran && job->checking ? mg_check_answer(checker, &answer, trial) : NULL;
        result->checked += ran && job->checking;
        if (fault && result->wrong++ == 0)
            mg_bench_error("wrong answer: %s: %s", workload->name, fault);
        GrB_Vector_free(&answer.vector);
    }
    result->on_device = mg_counter("calls.*.device");
    mg_checker_free(checker);
    free(sources);
    return ran;
}

static bool be_the_process(void *result, const void *context)
{
    const order *job = context;
    char found[512];
    mg_operands operands;
    if (!mg_start_libraries(job->settings->lagraph, found, sizeof found))
        return false;
    const bool ran = mg_operands_make(&operands, job->workload, job->graph, job->settings->delta) &&
                     make_calls(result, job, &operands);
    mg_operands_free(&operands);
    mg_end_libraries();
    return ran;
}

typedef struct {
    mg_spread off, automatic;
    receipt checks;
    uint64_t on_device; /* in the last timed process */
} comparison;

/* One untimed process checks every answer. The timed ones alternate which mode goes first. */
static bool compare(comparison *result, order job, bool timed)
{
    static const char *const modes[] = {"off", "auto"};
    const size_t repeats = timed ? (size_t)job.settings->repeats : 0;
    double *times = mg_bench_allocate(2 * repeats, sizeof *times);
    bool ran = mg_in_child(be_the_process, &result->checks, sizeof result->checks, &job);
    result->on_device = result->checks.on_device;
    job.checking = false;
    for (size_t i = 0; ran && i < 2 * repeats; i++) {
        receipt process = {0};
        const size_t side = (i + i / 2) % 2;
        job.mode = modes[side];
        ran = mg_in_child(be_the_process, &process, sizeof process, &job);
        times[side * repeats + i / 2] = mg_now_ms() - process.began;
        if (side)
            result->on_device = process.on_device;
    }
    if (ran && !result->checks.wrong) {
        result->off = mg_spread_of(times, repeats);
        result->automatic = mg_spread_of(times + repeats, repeats);
    }
    free(times);
    return ran && !result->checks.wrong;
}

static bool add_row(mg_table *table, const char *name, order job, const mg_machine *machine)
{
    comparison result = {.off = MG_UNMEASURED, .automatic = MG_UNMEASURED};
    const char *obstacle = mg_workload_obstacle(job.workload, job.graph);
    const bool right = obstacle || compare(&result, job, machine->kind != MG_SIMULATED_GPU);
    const double limit = 1.05 * result.off.median + 5;
    mg_table_subject(table, name, job.graph, job.workload);
    mg_table_count(table, "calls", "calls", (uint64_t)job.calls);
    mg_table_spread(table, "off_ms", "off", result.off);
    mg_table_spread(table, "auto_ms", "auto", result.automatic);
    mg_table_number(table, "speedup", "speed-up", result.off.median / result.automatic.median);
    mg_table_text(table, "within_limit", "within 5% + 5 ms",
                  isnan(limit)                       ? NULL
                  : result.automatic.median <= limit ? "yes"
                                                     : "no");
    mg_table_count(table, "device_calls", "device calls", result.on_device);
    mg_table_count(table, "checked", "checked", result.checks.checked);
    mg_table_count(table, "wrong", "wrong", result.checks.wrong);
    mg_table_text(table, "note", "note", right ? obstacle : "failed");
    mg_table_end_row(table);
    return right;
}

bool mg_bench_cold(mg_table *table, const char *name, const mg_graph *graph,
                   const mg_bench_settings *settings, const mg_machine *machine)
{
    bool right = true;
    for (int i = 0; mg_workloads[i].name; i++)
        for (int k = 0; settings->rows >> i & 1 && k < settings->call_counts; k++) {
            const order job = {settings, graph, &mg_workloads[i], "auto", settings->calls[k], true};
            right &= add_row(table, name, job, machine);
        }
    return right;
}
