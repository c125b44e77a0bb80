/* known_answers.h: the list of known-answer runs, and how each has ended. See selftest.h. */
#ifndef MG_KNOWN_ANSWERS_H
#define MG_KNOWN_ANSWERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The run, its kernel, and the runs of the other kernels that it uses, which come earlier.
 * The run of triangles also stands for triangle_lists, which nothing else uses, and that of program
 * for search_level. */
#define MG_KNOWN_ANSWERS(X)                                                                        \
    X(BUILD, build, 0)                                                                             \
    X(PACK, pack, 0)                                                                               \
    X(SURVEY, survey, MG_AFTER(BUILD))                                                             \
    X(BFS, bfs, MG_AFTER(BUILD))                                                                   \
    X(PAGERANK, pagerank, MG_AFTER(BUILD) | MG_AFTER(PACK) | MG_AFTER(SURVEY))                     \
    X(SSSP_32, sssp_32, MG_AFTER(BUILD) | MG_AFTER(SURVEY))                                        \
    X(SSSP_64, sssp_64, MG_AFTER(BUILD) | MG_AFTER(SURVEY))                                        \
    X(COMPONENTS, components, MG_AFTER(BUILD))                                                     \
    X(BETWEENNESS, betweenness, MG_AFTER(BUILD))                                                   \
    X(TRIANGLES, triangles, MG_AFTER(BUILD))                                                       \
    X(PROGRAM, program, MG_AFTER(BUILD) | MG_AFTER(PACK))                                          \
    X(SPMV, spmv, MG_AFTER(BUILD))                                                                 \
    X(MERGE, merge, MG_AFTER(BUILD))                                                               \
    X(MASKED_PRODUCT, masked_product, MG_AFTER(BUILD) | MG_AFTER(MERGE))                           \
    X(BATCH, batch, MG_AFTER(BUILD))                                                               \
    X(REDUCE, reduce, MG_AFTER(BUILD) | MG_AFTER(PACK) | MG_AFTER(PROGRAM) | MG_AFTER(BATCH))

#define MG_AFTER(run) (1U << MG_KNOWN_##run)

typedef enum {
#define MG_KNOWN_NAME(run, kernel, needs) MG_KNOWN_##run,
    MG_KNOWN_ANSWERS(MG_KNOWN_NAME)
#undef MG_KNOWN_NAME
        MG_KNOWN_COUNT
} mg_known_answer;

/* Part of the device's context. */
typedef struct {
    _Atomic uint32_t passed; /* a bit for each run */
    uint32_t failed;
    /* During a run, the launches that it may still make, plus 1. A wrong kernel may never say that
     * it is done. */
    uint32_t launches_left;
    /* A run may force an MGrB_Topology. It leaves the option alone, since another thread can set
     * that at any moment. */
    bool forces_topology;
    int topology;
} mg_verdicts;

#endif
