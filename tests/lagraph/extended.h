/* extended.h: calls LAGr_BreadthFirstSearch_Extended as a program of either signature would, and
 * checks it against the reference. */
#ifndef MGTEST_LAGRAPH_EXTENDED_H
#define MGTEST_LAGRAPH_EXTENDED_H

#include "support.h"

#include "lagraph_abi.h"

#define EXTENDED "LAGr_BreadthFirstSearch_Extended"

typedef struct {
    int arguments; /* 7 or 8 */
    void *library; /* a stand-in for liblagraphx, or NULL */
    const int *searches;
    const bool *many_expected;
} lagraphx;

/* Loads the stand-in that goes with LAGraph 1.minor, locally. */
lagraphx lagraphx_open(int minor, int arguments);
void lagraphx_close(lagraphx *x);

typedef struct {
    mg_graph graph;
    LAGraph_Graph G;
} subject;

/* Takes over the graph. */
subject subject_of(mg_graph graph);
void subject_free(subject *s);

typedef struct {
    GrB_Index source;
    int64_t max_level, dest;
    bool skip[2]; /* the levels, the parents */
    bool many_expected;
} query;

typedef struct {
    int info;
    GrB_Vector vectors[2];
    char message[LAGRAPH_MSG_LEN]; /* "stale" before the call */
} answer;

answer search(const lagraphx *x, LAGraph_Graph G, query q);

/* The search succeeds, with the levels that the limits allow and valid parents for them. */
void check_search(const lagraphx *x, const subject *s, query q);

#endif
