/* formats.h: one reader for each kind of input.
 *
 * A reader collects the edges and sets the graph's size and ids. The caller frees both, whether or
 * not it succeeds. */
#ifndef MG_GRAPH_FORMATS_H
#define MG_GRAPH_FORMATS_H

#include "edges.h"
#include "ids.h"
#include "lines.h"

/* `start` is the start of the file, from mg_lines_peek. */
bool mg_is_matrix_market(mg_text start);
bool mg_read_matrix_market(mg_lines *lines, mg_edges *edges, mg_graph *graph);

bool mg_is_dimacs(mg_text start);
bool mg_read_dimacs(mg_lines *lines, mg_edges *edges, mg_graph *graph);

/* `path`, if not NULL, is where to look for Graphalytics' companion files. */
bool mg_read_edge_list(mg_lines *lines, const char *path, mg_edges *edges, mg_graph *graph);

/* If `path` is NAME.e, adds the vertices in NAME.v and takes the direction from NAME.properties.
 * Either may be missing. */
bool mg_read_graphalytics(mg_load *load, const char *path, mg_ids *ids, mg_edges *edges);

/* Generators make the whole graph. */
bool mg_is_generator(const char *argument);
bool mg_generate(mg_load *load, const char *argument, mg_graph *graph);

/* datasets/demo.csv, which the build embeds. */
extern const unsigned char mg_demo_bytes[];
extern const size_t mg_demo_size;

#endif
