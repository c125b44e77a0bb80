/* checks.h: each algorithm against the reference, for the tests of the native forms. */
#ifndef MGTEST_NATIVE_CHECKS_H
#define MGTEST_NATIVE_CHECKS_H

#include "support.h"

typedef enum {
    BFS,
    PAGERANK,
    WEIGHTED_PAGERANK,
    SSSP,
    COMPONENTS,
    BETWEENNESS,
    TRIANGLES,
    ALGORITHMS
} algorithm;

#define NATIVE_CASE(function) cmocka_unit_test_setup(function, native_reset)

/* No device, the native forms on 2 threads that share even the smallest loop, and no memory limit.
 */
int native_reset(void **state);
/* Initialises GraphBLAS, and does the same. */
int native_setup(void **state);

mgtest_watch native_watch(algorithm which);

/* Runs the algorithm on A, which holds `graph` as FP64, and compares with the reference. It does
 * not check where it ran. */
void native_compare(algorithm which, GrB_Matrix A, const mg_graph *graph, uint64_t source);

/* The same, and it must have run natively. */
void native_check(algorithm which, GrB_Matrix A, const mg_graph *graph, uint64_t source);
void native_check_all(GrB_Matrix A, const mg_graph *graph, uint64_t source);

/* A generator's graph, with weights. */
mg_graph native_graph(const char *generator);

/* The vertex with the most out-edges. */
uint64_t native_hub(const mg_graph *graph);

#endif
