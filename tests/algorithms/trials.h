/* trials.h: the ways in which every algorithm is put to the test. */
#ifndef MGTEST_TRIALS_H
#define MGTEST_TRIALS_H

#include "support.h"

typedef struct {
    const char *function; /* MGrB_... */
    GrB_Type type;        /* of the matrix, as for mgtest_matrix_of */
    /* Calls the function on A, which holds `graph`, and compares with the reference. */
    void (*check)(GrB_Matrix A, const mg_graph *graph, int flags);
} trial;

/* By row and by column, with MGrB_SYMMETRIC too if it holds: on each topology, and on the CPU. */
void trial_everywhere(const trial *t, const mg_graph *graph);
/* For a graph that the simulator is slow over: by row, on the usual topology and on the CPU. */
void trial_once(const trial *t, const mg_graph *graph);
/* As trial_everywhere, for a list of edges as for mgtest_graph. */
void trial_edges(const trial *t, uint64_t n, const char *edges);

/* What follows are test cases, whose state is a trial. */
#define TRIAL_CASE(function, t)                                                                    \
    cmocka_unit_test_prestate_setup_teardown(function, mgtest_reset, NULL, t)
#define TRIAL_CASES(t)                                                                             \
    TRIAL_CASE(trial_generated, t), TRIAL_CASE(trial_formats, t),                                  \
        TRIAL_CASE(trial_real_graphs, t), TRIAL_CASE(trial_budgets, t),                            \
        TRIAL_CASE(trial_verified, t)

/* Every generator everywhere, and under several schedules. */
void trial_generated(void **state);
/* Hypersparse and bitmap storage. */
void trial_formats(void **state);
/* The graphs in MGTEST_DATA, on the device and on the CPU. */
void trial_real_graphs(void **state);
/* Lowers the budget to just under each plan: the fused one gives way to the sparse one, and that to
 * the CPU. The fused one takes one launch. */
void trial_budgets(void **state);
/* Verification runs, and finds no mismatch. */
void trial_verified(void **state);

/* A hub joined to every vertex of a cycle, whose other vertices are 1 to n - 1. */
mg_graph trial_wheel(uint64_t n);
/* A path, one way, through the vertices in steps of `stride`, which shares no factor with n. */
mg_graph trial_path(uint64_t n, uint64_t stride);
/* Loads a Graphalytics graph, and gives its published answer as an array from malloc. */
double *trial_published(mg_graph *graph, const char *name, const char *algorithm);

#endif
