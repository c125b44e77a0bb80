/* settings.h: what the benchmark was asked to do, and the parts that do it. */
#ifndef MG_BENCH_SETTINGS_H
#define MG_BENCH_SETTINGS_H

#include "graph.h"
#include "table.h"

enum { MG_MAX_CALL_COUNTS = 8 };

typedef struct {
    const char *const *graphs; /* ends with NULL */
    mg_graph_options load;
    uint32_t rows; /* bit i picks mg_workloads[i] */
    int sources, repeats, cpu_repeats;
    uint64_t seed;
    const char *mode, *topology; /* of the warm calls */
    bool topologies;
    const char *lagraph; /* a library, "none", or NULL to search */
    double delta;        /* 0: chosen from the graph */
    double bandwidth;    /* GB/s; 0: the GPU's nominal peak */
    int calls[MG_MAX_CALL_COUNTS], call_counts;
} mg_bench_settings;

typedef enum { MG_NO_GPU, MG_SIMULATED_GPU, MG_REAL_GPU } mg_gpu_kind;

/* Plain data, so that a child process can fill it in. */
typedef struct {
    mg_gpu_kind kind;
    char device[256]; /* its description, or why there is none */
    char graphblas[512], lagraph[512], driver[32];
    bool has_lagraph;
    int threads;
    double start_ms, bandwidth; /* NaN if unknown */
} mg_machine;

/* Starts GraphBLAS and the device in this process, and describes them. False after an error. */
bool mg_machine_start(mg_machine *machine, const mg_bench_settings *settings);
void mg_machine_describe(mg_table *table, const mg_machine *machine,
                         const mg_bench_settings *settings);

/* Each adds rows to its tables, and returns false after a wrong answer or an error. */
bool mg_bench_warm(mg_table *calls, mg_table *products, const char *name, const mg_graph *graph,
                   const mg_bench_settings *settings, const mg_machine *machine);

/* These two fork, so this process must not have started GraphBLAS. */
bool mg_bench_cold(mg_table *table, const char *name, const mg_graph *graph,
                   const mg_bench_settings *settings, const mg_machine *machine);
bool mg_bench_overhead(mg_table *overhead, mg_table *growth, const mg_bench_settings *settings,
                       const mg_machine *machine);

#endif
