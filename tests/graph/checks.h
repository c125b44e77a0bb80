/* checks.h: what must hold of every graph, and of every attempt to read one. */
#ifndef MG_TEST_GRAPH_CHECKS_H
#define MG_TEST_GRAPH_CHECKS_H

#include "graph.h"

/* The position of an edge in the graph's columns, or -1. */
int64_t find_edge(const mg_graph *graph, uint64_t source, uint64_t target);

/* Rows are sorted and in range, ids lead back to their vertices, and claimed symmetry is real. */
bool is_well_formed(const mg_graph *graph);

/* Any bytes give a well-formed graph or a named error. The low 16 bits of `choices` pick the
 * options. */
bool reads_or_refuses(const void *bytes, size_t size, unsigned choices);

#endif
