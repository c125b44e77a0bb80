/* What the plugin costs a program that it does not speed up. None of this needs a GPU. */
#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph_matrix.h"
#include "tool/tool.h"
#include "workload.h"

/* Times one sample, with the plugin or without. NaN if it failed. */
typedef double sampler(bool with_plugin, const void *context);

/* The two sides take turns, and what is added is the difference within each pair, so that a drift
 * in the machine's speed cancels. */
static bool add_pairs(mg_table *table, const char *what, const char *unit, sampler *sample,
                      const void *context, size_t pairs)
{
    double *without = mg_bench_allocate(3 * pairs, sizeof *without);
    double *with = without + pairs, *added = with + pairs;
    for (size_t i = 0; i < pairs; i++) {
        for (size_t turn = i; turn < i + 2; turn++)
            (turn % 2 ? with : without)[i] = sample(turn % 2, context);
        added[i] = with[i] - without[i];
        if (isnan(added[i]))
            pairs = 0;
    }
    mg_table_text(table, "row", "row", what);
    mg_table_text(table, "unit", "unit", unit);
    mg_table_spread(table, "without", "without", mg_spread_of(without, pairs));
    mg_table_spread(table, "with", "with", mg_spread_of(with, pairs));
    mg_table_number(table, "added", "added", mg_spread_of(added, pairs).median);
    mg_table_end_row(table);
    free(without);
    return pairs > 0;
}

/* The plugin's wrapper, or the function in the library that defines GrB_getVersion. */
static void *find_function(bool with_plugin, const char *name)
{
    Dl_info where;
    if (with_plugin)
        return dlsym(RTLD_DEFAULT, name);
    if (!dladdr(dlsym(RTLD_DEFAULT, "GrB_getVersion"), &where))
        return NULL;
    void *library = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *function = library ? dlsym(library, name) : NULL;
    if (library)
        dlclose(library);
    return function;
}

/* ---- Starting ---- */

static double sample_process(bool with_plugin, const void *preload)
{
    char program[] = "true", *arguments[] = {program, NULL};
    char *environment[] = {with_plugin ? (char *)preload : NULL, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = -1;
    const double began = mg_now_ms();
    if (posix_spawnp(&child, program, &quiet, NULL, arguments, environment) == 0)
        waitpid(child, &status, 0);
    const double elapsed = mg_now_ms() - began;
    posix_spawn_file_actions_destroy(&quiet);
    return status == 0 ? elapsed : NAN;
}

static bool time_init(void *milliseconds, const void *function)
{
    const double began = mg_now_ms();
    const GrB_Info info = ((__typeof__(GrB_init) *)function)(GrB_NONBLOCKING);
    *(double *)milliseconds = mg_now_ms() - began;
    return info == GrB_SUCCESS;
}

static double sample_init(bool with_plugin, const void *unused)
{
    (void)unused;
    double milliseconds;
    const void *init = find_function(with_plugin, "GrB_init");
    return init && mg_in_child(time_init, &milliseconds, sizeof milliseconds, init) ? milliseconds
                                                                                    : NAN;
}

static bool add_start(mg_table *table, size_t repeats)
{
    Dl_info plugin;
    char *preload;
    if (!dladdr(find_function(true, "MGrB_version"), &plugin) ||
        asprintf(&preload, "LD_PRELOAD=%s", plugin.dli_fname) < 0)
        return mg_bench_error("cannot find libmegagrb");
    /* A sanitized library cannot be preloaded alone, which leaves this row unmeasured. */
    add_pairs(table, "process start", "ms", sample_process, preload, 20 * repeats);
    free(preload);
    return add_pairs(table, "GrB_init", "ms", sample_init, NULL, 4 * repeats);
}

/* ---- Forwarded calls ---- */

enum { SIDE = 32, BATCH = 20000 };

typedef struct {
    const char *name;
    GrB_Vector vector; /* one of the two is set */
    GrB_Matrix matrix;
    bool sets;
} element_call;

static double sample_calls(bool with_plugin, const void *context)
{
    const element_call *call = context;
    void *function = find_function(with_plugin, call->name);
    __typeof__(GrB_Vector_setElement_FP64) *set_vector = function;
    __typeof__(GrB_Matrix_setElement_FP64) *set_matrix = function;
    __typeof__(GrB_Vector_extractElement_FP64) *get_vector = function;
    __typeof__(GrB_Matrix_extractElement_FP64) *get_matrix = function;
    if (!function)
        return NAN;
    double value = 1;
    int failures = 0;
    const double began = mg_now_ms();
    for (GrB_Index i = 0; i < BATCH; i++) {
        const GrB_Index row = i / SIDE % SIDE, column = i % SIDE;
        if (call->vector)
            failures |= call->sets ? set_vector(call->vector, (double)i, column)
                                   : get_vector(&value, call->vector, column);
        else
            failures |= call->sets ? set_matrix(call->matrix, (double)i, row, column)
                                   : get_matrix(&value, call->matrix, row, column);
    }
    return failures ? NAN : (mg_now_ms() - began) * 1e6 / BATCH;
}

static int make_full(GrB_Vector *v, GrB_Matrix *A)
{
    MG_GRB(GrB_Vector_new(v, GrB_FP64, SIDE));
    MG_GRB(GrB_Matrix_new(A, GrB_FP64, SIDE, SIDE));
    MG_GRB(GrB_Vector_assign_FP64(*v, NULL, NULL, 1, GrB_ALL, SIDE, NULL));
    return GrB_Matrix_assign_FP64(*A, NULL, NULL, 1, GrB_ALL, SIDE, GrB_ALL, SIDE, NULL);
}

static bool add_calls(mg_table *table, size_t repeats)
{
    GrB_Vector v = NULL;
    GrB_Matrix A = NULL;
    bool measured = make_full(&v, &A) == GrB_SUCCESS;
    const element_call calls[] = {{"GrB_Vector_setElement_FP64", v, NULL, true},
                                  {"GrB_Vector_extractElement_FP64", v, NULL, false},
                                  {"GrB_Matrix_setElement_FP64", NULL, A, true},
                                  {"GrB_Matrix_extractElement_FP64", NULL, A, false}};
    for (size_t i = 0; measured && i < sizeof calls / sizeof *calls; i++)
        measured = add_pairs(table, calls[i].name, "ns", sample_calls, &calls[i], 20 * repeats);
    GrB_Vector_free(&v);
    GrB_Matrix_free(&A);
    return measured;
}

/* ---- Growth ---- */

enum { SMALL_VERTICES = 1 << 17, DEGREE = 16 };

/* Generators come in powers of two, and this needs a factor of ten. */
static GrB_Matrix make_regular(uint64_t n)
{
    GrB_Matrix A = NULL;
    mg_graph graph = {.n = n,
                      .entries = n * DEGREE,
                      .offsets = mg_bench_allocate(n + 1, sizeof(uint64_t)),
                      .columns = mg_bench_allocate(n * DEGREE, sizeof(uint64_t))};
    const uint64_t stride = n / DEGREE;
    for (uint64_t row = 0; row < n; row++) {
        graph.offsets[row + 1] = (row + 1) * DEGREE;
        for (uint64_t k = 0; k < DEGREE; k++)
            graph.columns[row * DEGREE + k] = k * stride + row * 7919 % stride;
    }
    mg_graph_into_matrix(&A, &graph, NULL);
    mg_graph_free(&graph);
    return A;
}

/* Hashes the layout and plans a BFS for an H100. Gives the fused plan's bytes, or 0. */
static uint64_t plan_once(double *milliseconds, GrB_Matrix A)
{
    char text[4096] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out)
        return 0;
    const double began = mg_now_ms();
    const GrB_Info info = mg_tool_explain(out, A, "bfs", 0, "h100");
    *milliseconds = mg_now_ms() - began;
    fclose(out);
    const char *line = info == GrB_SUCCESS ? strstr(text, "\nfused ") : NULL;
    return line ? strtoull(line + strlen("\nfused "), NULL, 10) : 0;
}

static bool add_growth(mg_table *table, size_t repeats)
{
    const uint64_t vertices[] = {SMALL_VERTICES, UINT64_C(10) * SMALL_VERTICES};
    GrB_Matrix matrices[] = {make_regular(vertices[0]), make_regular(vertices[1])};
    double *times = mg_bench_allocate(2 * repeats, sizeof *times);
    uint64_t bytes[2] = {0, 0};
    for (size_t i = 0; matrices[0] && matrices[1] && i < 2 * repeats; i++)
        bytes[i % 2] = plan_once(&times[i % 2 * repeats + i / 2], matrices[i % 2]);
    const mg_spread spreads[] = {mg_spread_of(times, repeats),
                                 mg_spread_of(times + repeats, repeats)};
    for (int i = 0; bytes[0] && bytes[1] && i < 2; i++) {
        mg_table_count(table, "vertices", "vertices", vertices[i]);
        mg_table_count(table, "entries", "entries", vertices[i] * DEGREE);
        mg_table_spread(table, "plan_ms", "hash and plan", spreads[i]);
        mg_table_number(table, "time_growth", "growth", spreads[i].median / spreads[0].median);
        mg_table_count(table, "planned_bytes", "planned device bytes", bytes[i]);
        mg_table_number(table, "bytes_growth", "growth", (double)bytes[i] / (double)bytes[0]);
        mg_table_end_row(table);
    }
    free(times);
    GrB_Matrix_free(&matrices[0]);
    GrB_Matrix_free(&matrices[1]);
    return bytes[0] && bytes[1];
}

bool mg_bench_overhead(mg_table *overhead, mg_table *growth, const mg_bench_settings *settings)
{
    const size_t repeats = (size_t)settings->repeats;
    bool measured = add_start(overhead, repeats) && GrB_init(GrB_NONBLOCKING) == GrB_SUCCESS;
    if (measured) {
        MGrB_set_option("mode", settings->mode);
        measured = add_calls(overhead, repeats) && add_growth(growth, 2 * repeats);
        GrB_finalize();
    }
    return measured || mg_bench_error("cannot measure the overhead. %s", MGrB_last_error());
}
