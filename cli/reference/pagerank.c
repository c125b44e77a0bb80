/* PageRank by power iteration from the uniform vector. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>

/* One iteration; returns the L1 change. `inflow` is all zero before and after. */
static double step(double *rank, double *inflow, const mg_graph *graph, mg_reference_ranking how)
{
    double at_sinks = 0, change = 0;
    for (uint64_t u = 0; u < graph->n; u++) {
        const uint64_t begin = graph->offsets[u], end = graph->offsets[u + 1];
        if (begin == end) {
            at_sinks += how.gap ? 0 : rank[u];
            continue;
        }
        const double share = rank[u] / (double)(end - begin);
        for (uint64_t e = begin; e < end; e++)
            inflow[graph->columns[e]] += share;
    }
    const double teleport = (1 - how.damping + how.damping * at_sinks) / (double)graph->n;
    for (uint64_t v = 0; v < graph->n; v++) {
        const double next = teleport + how.damping * inflow[v];
        change += fabs(next - rank[v]);
        rank[v] = next;
        inflow[v] = 0;
    }
    return change;
}

bool mg_reference_pagerank(double *rank, int *iterations, const mg_graph *graph,
                           mg_reference_ranking how)
{
    double *inflow = calloc(graph->n + 1, sizeof *inflow);
    if (!inflow)
        return false;
    for (uint64_t v = 0; v < graph->n; v++)
        rank[v] = 1 / (double)graph->n;
    int done = 0;
    for (double change = 1; change > how.tolerance && done < how.max_iterations; done++)
        change = step(rank, inflow, graph, how);
    if (iterations)
        *iterations = done;
    free(inflow);
    return true;
}
