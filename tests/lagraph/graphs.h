/* graphs.h: the graphs that LAGraph's suites share, and what a step moved of them. */
#ifndef MGTEST_LAGRAPH_GRAPHS_H
#define MGTEST_LAGRAPH_GRAPHS_H

#include "support.h"

#include "lagraph_abi.h"

/* The group set-up of a suite: it starts LAGraph, and then the device. */
int start_lagraph(void **state);

/* The properties that are cached. */
enum { NOTHING, DEGREES, TRANSPOSE, EVERYTHING };

/* With `type` NULL it has no weights. */
LAGraph_Graph graph_of(const mg_graph *graph, GrB_Type type, int cached);

/* Most vertices are joined to most of the next few, so triangles are many; one is a hub; and gaps
 * make several components. It has no self loop, and too many vertices for its matrix to pass for a
 * batch of vectors. */
mg_graph clustered_graph(bool symmetric);

typedef struct {
    uint64_t uploads, downloads;
} matrix_traffic;

matrix_traffic traffic_now(void);

/* Since `start`, exactly this many matrices have gone each way. */
#define ASSERT_MOVED(start, up, down)                                                              \
    do {                                                                                           \
        assert_int_equal(traffic_now().uploads - (start).uploads, up);                             \
        assert_int_equal(traffic_now().downloads - (start).downloads, down);                       \
    } while (0)

#endif
