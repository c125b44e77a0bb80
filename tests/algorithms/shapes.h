/* shapes.h: graphs of awkward shapes, and every way to store one. */
#ifndef MGTEST_SHAPES_H
#define MGTEST_SHAPES_H

#include "support.h"

/* Vertex 0 has an edge to and from each other vertex. */
mg_graph shape_star(uint64_t n);
/* 0>1>2... */
mg_graph shape_path(uint64_t n);
/* Every edge, self loops too. */
mg_graph shape_complete(uint64_t n);
/* Over 2^17 vertices, nearly all isolated, with neighbouring entries over 2^16 columns apart. */
mg_graph shape_far_apart(void);

typedef void shape_check(GrB_Matrix A, const mg_graph *graph, int flags);

/* Runs the check under each topology, and demands that topology and the device. Frees the graph. */
void shape_each_topology(mg_graph graph, shape_check *check);
/* The same for the graph by row and by column, in each format that can hold it. */
void shape_each_storage(mg_graph graph, shape_check *check);

/* Makes PageRank's sums by each method that the current topology allows, checks the ranks, and
 * demands that method. */
void shape_check_each_method(GrB_Matrix A, const mg_graph *graph, int flags);

#endif
