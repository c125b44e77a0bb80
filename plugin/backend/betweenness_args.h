/* betweenness_args.h: the argument of the kernel "betweenness". */
#ifndef MG_BETWEENNESS_ARGS_H
#define MG_BETWEENNESS_ARGS_H

#include "backend/layouts.h"
#include "backend/step_loop.h"

/* Of one vertex, for the current source. Side by orientation, since they are read together. */
typedef struct {
    double paths;      /* the shortest ones that end here */
    double dependency; /* Brandes', over `paths` */
} mg_path_counts;

/* Where a level starts in the queue, and the edges that leave it, up to UINT32_MAX. */
typedef struct {
    uint32_t first, edges;
} mg_level_span;

typedef struct {
    mg_step_loop loop;
    mg_csr out, in;       /* it pushes along one and pulls along the other; either may be absent */
    mg_chunk *queue;      /* with `out`: every level in turn */
    mg_level_span *spans; /* with `out`: one for each vertex */
    uint32_t *frontier;   /* with `in`: a bit for each vertex */
    uint32_t *levels;
    mg_path_counts *counts;
    double *centrality;
    const uint64_t *sources;
    uint32_t vertices, source_count;
} mg_betweenness_args;

#endif
