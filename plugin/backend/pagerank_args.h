/* pagerank_args.h: the arguments of the kernels "pagerank" and "spmv".
 * PageRank's result[0] is the number of iterations, and result[1] whether it converged. */
#ifndef MG_PAGERANK_ARGS_H
#define MG_PAGERANK_ARGS_H

#include "backend/layouts.h"
#include "backend/step_loop.h"
#include "backend/vectors.h"

typedef struct {
    mg_step_loop loop;
    mg_csr out, in;       /* without `in`, each vertex scatters its share along `out` */
    mg_row_blocks blocks; /* of `in`; optional */

    /* Out-degrees come from this INT64 vector if `has_degrees`, and otherwise from the matrix. */
    void *degree_storage;
    mg_header degree_header;
    uint32_t has_degrees;

    float *rank;
    float *scale; /* damping over degree */
    uint8_t *is_sink;
    float *share;      /* what a vertex gives each neighbour */
    float *sums;       /* of the shares that reach a vertex, with `in`; */
    double *scattered; /* and without, where a hub takes its terms one by one */

    uint32_t vertices;
    uint32_t library_sums; /* the host computes `sums` between launches */
    uint32_t keep_sink_rank;
    int32_t max_iterations;
    float damping, tolerance;
} mg_pagerank_args;

/* y += A x in FP32: the step that PageRank and the ring use, alone, to be timed. */
typedef struct {
    mg_csr matrix;
    mg_row_blocks blocks; /* optional */
    const float *x;
    float *y;
} mg_spmv_args;

#endif
