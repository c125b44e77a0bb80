/* load.h: what every stage of one load shares: options, the error, progress, memory and threads. */
#ifndef MG_GRAPH_LOAD_H
#define MG_GRAPH_LOAD_H

#include "graph.h"

#include <stddef.h>

typedef struct {
    const char *name;
    mg_graph_options options; /* with threads and memory filled in */
    mg_graph_error *error;
    bool failed;
    double next_progress; /* the time before which no progress is shown */
    bool progress_shown;
} mg_load;

void mg_load_begin(mg_load *load, const char *name, const mg_graph_options *options,
                   mg_graph_error *error);

/* Erases the progress line. */
void mg_load_end(mg_load *load);

/* Records an error, unless there is one already. Line 0 means the input as a whole. */
__attribute__((format(printf, 3, 4))) void mg_load_error(mg_load *load, uint64_t line,
                                                         const char *format, ...);

/* Records an error and is false. */
#define MG_REFUSE(load, line, ...) (mg_load_error(load, line, __VA_ARGS__), false)
#define MG_OUT_OF_MEMORY(load) MG_REFUSE(load, 0, "out of memory")

/* Refuses a graph that is beyond the stated limits or cannot fit in memory. */
bool mg_load_check_size(mg_load *load, uint64_t line, uint64_t vertices, uint64_t edges);

/* Shows done / total, or done in megabytes if total is 0. For the loading thread only. */
void mg_load_progress(mg_load *load, const char *stage, uint64_t done, uint64_t total);

/* Runs task(context, i) for each i below count, in any order, on the load's threads. */
void mg_load_parallel(mg_load *load, const char *stage, size_t count,
                      void (*task)(void *context, size_t i), void *context);

/* realloc for an array of 8-byte words, never empty, on huge pages if it is large. */
void *mg_resize_words(void *words, uint64_t count);

/* SplitMix64's finalizer: a bijection that spreads every bit. */
static inline uint64_t mg_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

#endif
