/* sssp_args.h: the argument of the kernels "sssp_32" and "sssp_64", by the bits of a weight.
 *
 * Its result[0] is not 0 if a weight is negative or NaN, and there are then no distances.
 * result[1] and result[2] are the bits of the survey's two doubles. */
#ifndef MG_SSSP_ARGS_H
#define MG_SSSP_ARGS_H

#include "backend/drive.h"
#include "backend/layouts.h"

typedef struct {
    mg_drive drive;
    mg_csr graph;        /* with values */
    void *distances;     /* in the type of the weights */
    uint32_t *pending;   /* a bit for each vertex. NULL: the rows of `graph` list in-edges */
    mg_chunk *queues[2]; /* the first comes with `pending`, and the second with `stamps` */
    uint32_t *stamps;    /* for each vertex, or NULL */
    double mean_weight, neighbour_degree; /* from an earlier survey, if `surveyed` */
    uint64_t infinity;                    /* the word of an unreachable vertex */
    uint32_t source, surveyed;
} mg_sssp_args;

#endif
