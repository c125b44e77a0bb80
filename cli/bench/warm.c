/* The main table: each workload on the CPU, then its first call on the device, then warm calls. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "runtime/status.h"
#include "tool/tool.h"

/* A row's fixed parts, and its verdict so far. */
typedef struct {
    const char *name;
    const mg_workload *workload;
    const mg_bench_settings *settings;
    const mg_machine *machine;
    mg_operands operands;
    GrB_Index *sources;
    int trials;
    mg_checker *checker;
} subject;

/* The plugin's counters. */
typedef struct {
    uint64_t kernel_ns, on_device, on_cpu, products_on_cpu;
    uint64_t topologies[MGrB_TOPOLOGIES], reasons[MG_STATUS_COUNT];
} counts;

/* A run of calls under the same options. */
typedef struct {
    mg_spread whole, device;
    counts counted; /* within the timed calls, so not by the checks */
    uint64_t checked, wrong;
    bool failed, fell_back;
    char topology[32], note[512];
} series;

static const struct {
    const char *counter, *words;
} reasons[] = {
#define REASON(name, key, words) {"calls.*.reasons." key, words},
    MG_STATUSES(REASON)};

/* Subtracting before a call and adding after it leaves what the call counted. */
static void add_counters(counts *sum, int sign)
{
    const uint64_t factor = (uint64_t)sign;
    sum->kernel_ns += factor * mg_counter("kernel_ns");
    sum->on_device += factor * mg_counter("calls.*.device");
    sum->on_cpu += factor * mg_counter("calls.*.cpu");
    sum->products_on_cpu +=
        factor * (mg_counter("calls.GrB_mxv.cpu") + mg_counter("calls.GrB_vxm.cpu"));
    for (int i = 0; i < MGrB_TOPOLOGIES; i++) {
        char name[32];
        snprintf(name, sizeof name, "topologies.%s", MGrB_Topology_name((MGrB_Topology)i));
        sum->topologies[i] += factor * mg_counter(name);
    }
    for (int i = MG_OK + 1; i < MG_STATUS_COUNT; i++)
        sum->reasons[i] += factor * mg_counter(reasons[i].counter);
}

static void append(char *text, size_t size, const char *joint, const char *more)
{
    const size_t used = strlen(text);
    if (*more)
        snprintf(text + used, size - used, "%s%s", used ? joint : "", more);
}

/* A loop may set its vectors up on the CPU; it has fallen back only if a product ran there. */
static void say_where_it_ran(series *result, const mg_workload *workload)
{
    const counts *counted = &result->counted;
    for (int i = 0; i < MGrB_TOPOLOGIES; i++)
        if (counted->topologies[i])
            append(result->topology, sizeof result->topology, "+",
                   MGrB_Topology_name((MGrB_Topology)i));
    const bool wholly = counted->on_device == 0;
    result->fell_back = wholly || (workload->loop ? counted->products_on_cpu : counted->on_cpu);
    if (!result->fell_back)
        return;
    char why[400] = "";
    for (int i = MG_OK + 1; i < MG_STATUS_COUNT; i++)
        if (counted->reasons[i])
            append(why, sizeof why, "; ", reasons[i].words);
    append(result->note, sizeof result->note, "; ",
           wholly ? "fell back to the CPU" : "partly fell back to the CPU");
    append(result->note, sizeof result->note, ": ", why);
}

/* Times one call, then checks it. */
static void sample(series *result, double *whole, double *device, subject *row, int trial)
{
    mg_answer answer;
    const uint64_t kernel_ns = result->counted.kernel_ns;
    add_counters(&result->counted, -1);
    const double began = mg_now_ms();
    result->failed = !mg_workload_call(&answer, row->workload, &row->operands,
                                       row->sources + (ptrdiff_t)trial * row->workload->sources);
    *whole = mg_now_ms() - began;
    add_counters(&result->counted, 1);
    *device = (double)(result->counted.kernel_ns - kernel_ns) / 1e6;
    const char *fault =
        result->failed ? "the call failed" : mg_check_answer(row->checker, &answer, trial);
    result->checked++;
    if (fault && result->wrong++ == 0)
        append(result->note, sizeof result->note, "; ", fault);
    GrB_Vector_free(&answer.vector);
}

/* The first `untimed` calls are checked too. */
static series run_series(subject *row, const char *mode, int trials, int repeats, int untimed)
{
    series result = {0};
    const size_t count = (size_t)trials * (size_t)repeats;
    double *whole = mg_bench_allocate(2 * count + 2, sizeof *whole), *device = whole + count + 1;
    MGrB_set_option("mode", mode);
    for (int i = 0; i < untimed && !result.failed; i++)
        sample(&result, whole, device, row, i % trials);
    result.counted = (counts){0};
    for (size_t i = 0; i < count && !result.failed; i++)
        sample(&result, &whole[i], &device[i], row, (int)(i % (size_t)trials));

    const bool on_cpu = strcmp(mode, "off") == 0;
    if (!on_cpu)
        say_where_it_ran(&result, row->workload);
    const bool timed = !result.wrong && (on_cpu || row->machine->kind == MG_REAL_GPU);
    result.whole = mg_spread_of(whole, timed ? count : 0);
    result.device = mg_spread_of(device, timed && *result.topology ? count : 0);
    free(whole);
    return result;
}

typedef struct {
    series cpu, first, warm;
    const char *forced, *skipped;
    double planner_ms;
} line;

/* Returns whether every answer was right. */
static bool add_line(mg_table *table, const subject *row, const mg_graph *graph, const line *l)
{
    const uint64_t wrong = l->cpu.wrong + l->first.wrong + l->warm.wrong;
    char note[1600] = "";
    if (l->skipped)
        snprintf(note, sizeof note, "skipped: %s", l->skipped);
    else if (l->cpu.wrong)
        snprintf(note, sizeof note, "on the CPU, %s", l->cpu.note);
    if (strcmp(l->first.note, l->warm.note) != 0 && *l->first.note) {
        append(note, sizeof note, "; ", "first call");
        append(note, sizeof note, ": ", l->first.note);
    }
    append(note, sizeof note, "; ", l->warm.note);
    append(note, sizeof note, "; ", mg_checker_caveat(row->checker));
    const uint64_t checked = l->cpu.checked + l->first.checked + l->warm.checked;
    const bool compared = row->settings->topologies;

    mg_table_subject(table, row->name, graph, row->workload);
    mg_table_text(table, "forced", compared ? "forced" : NULL, l->forced);
    mg_table_spread(table, "cpu_ms", "CPU", l->cpu.whole);
    mg_table_spread(table, "warm_ms", "warm", l->warm.whole);
    mg_table_number(table, "first_ms", "first", l->first.fell_back ? NAN : l->first.whole.median);
    mg_table_spread(table, "device_ms", "device", l->warm.device);
    mg_table_number(table, "speedup", "speed-up", l->cpu.whole.median / l->warm.whole.median);
    mg_table_number(table, "planner_over_this", compared ? "planner/this" : NULL,
                    l->planner_ms / l->warm.whole.median);
    mg_table_text(table, "topology", "topology", *l->warm.topology ? l->warm.topology : NULL);
    mg_table_text(table, "ran_on", NULL,
                  !l->warm.checked     ? NULL
                  : !l->warm.fell_back ? "device"
                  : *l->warm.topology  ? "both"
                                       : "cpu");
    mg_table_count(table, "checked", "checked", checked);
    mg_table_count(table, "wrong", "wrong", wrong);
    mg_table_text(table, "note", "note", *note ? note : NULL);
    mg_table_end_row(table);
    return wrong == 0 ||
           mg_bench_error("wrong answer: %s on %s: %s", row->workload->name, row->name, note);
}

/* The first call is forced on to the device; in auto mode the plugin would put the upload off. */
static void run_on_device(line *result, subject *row, const char *topology)
{
    MGrB_set_option("topology", topology);
    mg_tool_drop_device_copies();
    result->first = run_series(row, "always", 1, 1, 0);
    const int untimed = row->machine->kind == MG_REAL_GPU ? 2 : 0;
    result->warm =
        run_series(row, row->settings->mode, row->trials, row->settings->repeats, untimed);
}

static bool run_row(mg_table *table, subject *row, const mg_graph *graph, line result)
{
    const mg_bench_settings *settings = row->settings;
    const bool has_device = row->machine->kind != MG_NO_GPU && strcmp(settings->mode, "off") != 0;
    if (settings->cpu_repeats > 0)
        result.cpu = run_series(row, "off", row->trials, settings->cpu_repeats, 0);
    if (has_device)
        run_on_device(&result, row, settings->topologies ? "auto" : settings->topology);
    result.planner_ms = result.warm.whole.median;
    bool right = add_line(table, row, graph, &result);

    result.cpu.checked = result.cpu.wrong = 0;
    for (int i = 0; has_device && settings->topologies && i < MGrB_TOPOLOGIES; i++) {
        result.forced = MGrB_Topology_name((MGrB_Topology)i);
        run_on_device(&result, row, result.forced);
        right &= add_line(table, row, graph, &result);
    }
    return right;
}

static bool bench_row(mg_table *table, subject *row, const mg_graph *graph)
{
    const series none = {.whole = MG_UNMEASURED, .device = MG_UNMEASURED};
    const mg_workload *workload = row->workload;
    const line blank = {none, none, none, .skipped = mg_workload_obstacle(workload, graph),
                        .planner_ms = NAN};
    if (blank.skipped)
        return add_line(table, row, graph, &blank);
    row->trials = workload->sources && !workload->tiny ? row->settings->sources : 1;
    row->sources = mg_workload_sources(workload, graph, row->trials, row->settings->seed);
    row->checker = mg_checker_new(workload, graph, row->sources, row->trials);
    const bool right = mg_operands_make(&row->operands, workload, graph, row->settings->delta) &&
                       run_row(table, row, graph, blank);
    mg_operands_free(&row->operands);
    mg_checker_free(row->checker);
    free(row->sources);
    return right;
}

bool mg_bench_warm(mg_table *calls, mg_table *products, const char *name, const mg_graph *graph,
                   const mg_bench_settings *settings, const mg_machine *machine)
{
    bool right = true;
    for (int i = 0; mg_workloads[i].name; i++) {
        subject row = {name, &mg_workloads[i], settings, .machine = machine};
        if (!(settings->rows >> i & 1))
            continue;
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "%s: %s\n", name, row.workload->name);
        if (row.workload->run) {
            right &= bench_row(calls, &row, graph);
        } else {
            mg_table_subject(products, name, graph, row.workload);
            right &= mg_bench_product(products, row.workload, graph, settings, machine);
        }
    }
    return right;
}
