/* progress.h: one line on a terminal that is rewritten as long work goes on, and then erased. */
#ifndef MG_GRAPH_PROGRESS_H
#define MG_GRAPH_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *terminal; /* or NULL */
    uint64_t next;  /* the time, in nanoseconds, before which nothing is shown */
    bool shown;
} mg_progress;

/* Nothing is shown unless the stream, which may be NULL, is a terminal; nor for `delay` seconds. */
mg_progress mg_progress_begin(FILE *stream, double delay);

/* Shows at most ten lines a second, so it may be called often. */
__attribute__((format(printf, 2, 3))) void mg_progress_show(mg_progress *progress,
                                                            const char *format, ...);

void mg_progress_end(const mg_progress *progress);

#endif
