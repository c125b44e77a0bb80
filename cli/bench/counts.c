/* What one warm call makes the simulated device do, beside the least that any method could.
 * These are counts of work. None of them is a time. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "backend/device_counts.h"
#include "prefix.h"
#include "reference.h"
#include "series.h"

enum { SECTOR_BYTES = 32, INDEX_BYTES = 4 };

/* What the sources of a call reach between them. */
typedef struct {
    uint64_t levels, vertices, entries;
} reach;

static reach reach_of(const mg_graph *graph, const GrB_Index *sources, int count)
{
    reach result = {0};
    int64_t *level = mg_bench_allocate(graph->n, sizeof *level);
    bool *seen = mg_bench_allocate(graph->n, sizeof *seen);
    for (int i = 0; i < count && mg_reference_bfs(level, graph, sources[i]); i++)
        for (uint64_t v = 0; v < graph->n; v++) {
            if (level[v] >= (int64_t)result.levels)
                result.levels = (uint64_t)level[v] + 1;
            if (level[v] == MG_UNREACHED || seen[v])
                continue;
            seen[v] = true;
            result.vertices++;
            result.entries += graph->offsets[v + 1] - graph->offsets[v];
        }
    free(seen);
    free(level);
    return result;
}

/* `rounds` must follow one another: the levels of a traversal, or PageRank's iterations. */
typedef struct {
    uint64_t rounds, waits, bytes_loaded, bytes_to_host;
} least_work;

static uint64_t result_bytes(const mg_answer *answer)
{
    GrB_Index entries = 0;
    GrB_Type type = NULL;
    size_t size = 0;
    if (!answer->vector)
        return sizeof answer->count;
    GrB_Vector_nvals(&entries, answer->vector);
    GxB_Vector_type(&type, answer->vector);
    GxB_Type_size(&size, type);
    return entries * size;
}

/* Only the loads of the matrix are counted, each of them once a round at most. A BFS or a search
 * for components may get by with one edge a vertex, and triangles with one direction of each. */
static least_work least_work_of(const mg_subject *subject, const mg_answer *answer)
{
    const mg_operands *on = &subject->operands;
    const mg_workload *workload = on->workload;
    const reach reached = reach_of(on->graph, subject->sources, workload->sources);
    size_t entry_bytes = 0;
    if (workload->form == MG_WEIGHTED_FORM)
        GxB_Type_size(&entry_bytes, on->type);
    entry_bytes += INDEX_BYTES;
    GrB_Index entries = 0;
    GrB_Matrix_nvals(&entries, on->A);

    uint64_t rounds = reached.levels, entries_loaded = reached.entries;
    if (workload->answer == MG_PARENTS || workload->answer == MG_LEVELS) {
        entries_loaded = reached.vertices - 1;
    } else if (workload->answer == MG_CENTRALITIES) {
        rounds = 2 * reached.levels - 1; /* out, and back */
    } else if (workload->answer == MG_LABELS) {
        rounds = 1;
        entries_loaded = entries / 2 < on->graph->n ? entries / 2 : on->graph->n;
    } else if (workload->answer == MG_TRIANGLES) {
        rounds = 1;
        entries_loaded = entries / 2;
    } else if (workload->answer != MG_DISTANCES) {
        rounds = (uint64_t)answer->iterations;
        entries_loaded = rounds * entries;
    }
    /* A loop reads one value a round to decide whether to go on, and then its result. */
    return (least_work){rounds, workload->loop ? rounds + 1 : 1, entries_loaded * entry_bytes,
                        result_bytes(answer)};
}

static void add_access_count(mg_table *table, const char *key, const char *heading,
                             const mg_device_counts *counts, uint64_t count)
{
    if (counts->has_accesses)
        mg_table_count(table, key, heading, count);
    else
        mg_table_number(table, key, heading, NAN);
}

static uint64_t sectors_of(uint64_t bytes)
{
    return (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

static void add_counts(mg_table *table, const mg_device_counts *counts, least_work least)
{
    mg_table_count(table, "rounds", "rounds", least.rounds);
    mg_table_count(table, "launches", "launches", counts->launches);
    mg_table_count(table, "copies", "copies", counts->copies);
    mg_table_count(table, "waits", "waits", counts->waits);
    mg_table_count(table, "least_waits", "least", least.waits);
    mg_table_count(table, "grid_barriers", "grid barriers", counts->grid_barriers);
    mg_table_count(table, "block_barriers", "block barriers", counts->block_barriers);
    add_access_count(table, "busiest_address", "busiest address", counts, counts->busiest_address);
    add_access_count(table, "longest_chain", "longest chain", counts, counts->longest_chain);
    add_access_count(table, "load_sectors", "sectors loaded", counts, counts->load_sectors);
    mg_table_count(table, "least_load_sectors", "least", sectors_of(least.bytes_loaded));
    add_access_count(table, "store_sectors", "sectors stored", counts, counts->store_sectors);
    mg_table_count(table, "least_store_sectors", "least", sectors_of(least.bytes_to_host));
    mg_table_count(table, "bytes_to_host", "bytes to host", counts->bytes_to_host);
    mg_table_count(table, "least_bytes_to_host", "least", least.bytes_to_host);
    mg_table_end_row(table);
}

static const mg_device_counter *find_counter(void)
{
    char path[PATH_MAX];
    void *module =
        mg_prefix_file(path, "libmegagrb_sim.so") ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    const mg_device_counter *counter = module ? dlsym(module, MG_DEVICE_COUNTER_SYMBOL) : NULL;
    if (module)
        dlclose(module); /* the plugin keeps it loaded */
    return counter;
}

/* The first call uploads the matrix and builds its layouts, and is not counted. */
static bool count_row(mg_table *table, const char *name, mg_subject *subject)
{
    const mg_operands *on = &subject->operands;
    const mg_device_counter *counter = find_counter();
    if (!counter)
        return mg_bench_error("the simulated device cannot count");
    const mg_series first = mg_run_series(subject, MG_FIRST_CALLS);
    if (first.wrong || first.fell_back)
        return mg_bench_error("%s on %s: %s", on->workload->name, name, first.note);

    mg_answer answer;
    mg_set_executors("always", subject->settings->cpu);
    counter->begin();
    const bool ran = mg_workload_call(&answer, on, subject->sources, 0);
    const mg_device_counts counts = counter->end();
    const char *fault =
        ran ? mg_check_answer(subject->checker, &answer, 0, false) : "the call failed";
    if (!fault) {
        mg_table_subject(table, name, on->graph, on->workload);
        add_counts(table, &counts, least_work_of(subject, &answer));
    }
    GrB_Vector_free(&answer.vector);
    return !fault || mg_bench_error("wrong answer: %s on %s: %s", on->workload->name, name, fault);
}

bool mg_bench_counts(mg_bench *bench, const char *name, const mg_graph *graph)
{
    bool right = true;
    double never = 1e9; /* so that no counted call is the planner's trial of another topology */
    mg_tool_exchange_cost("trial_patience", &never);
    for (int i = 0; mg_workloads[i].name; i++) {
        const mg_workload *workload = &mg_workloads[i];
        if (!(bench->settings.rows >> i & 1) || !workload->run ||
            mg_workload_obstacle(workload, graph))
            continue;
        mg_subject subject;
        mg_set_executors("off", "library");
        right &= mg_subject_open(&subject, workload, graph, &bench->settings, &bench->machine) &&
                 count_row(&bench->tables[MG_COUNTS_TABLE], name, &subject);
        mg_subject_close(&subject);
    }
    return right;
}
