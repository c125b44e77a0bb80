/* The k-truss by peeling (Cohen, 2008): count each edge's triangles once, then remove the edges
 * that have too few, one at a time, and take their triangles from the edges that remain. */
#include "reference.h"

#include <stdlib.h>

/* The support of an entry that has been peeled. */
enum { REMOVED = -1 };

static uint64_t degree(const mg_graph *graph, uint64_t v)
{
    return graph->offsets[v + 1] - graph->offsets[v];
}

static int ascending(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Counts the entry into its row's offset, or, once there are columns, takes that offset a step from
 * the row's end to its start. */
static void place(mg_graph *simple, uint64_t from, uint64_t to)
{
    if (simple->columns)
        simple->columns[--simple->offsets[from]] = to;
    else
        simple->offsets[from]++;
}

static void place_all(mg_graph *simple, const mg_graph *graph)
{
    for (uint64_t u = 0; u < graph->n; u++)
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
            const uint64_t v = graph->columns[e];
            if (v == u)
                continue;
            place(simple, u, v);
            if (!graph->symmetric && !mg_reference_has_edge(graph, v, u))
                place(simple, v, u);
        }
}

/* Both directions of every edge but the self loops, each with a weight of 0. */
static bool make_simple(mg_graph *simple, const mg_graph *graph)
{
    const uint64_t n = graph->n;
    *simple = (mg_graph){.n = n, .offsets = calloc(n + 1, sizeof(uint64_t)), .symmetric = true};
    if (!simple->offsets)
        return false;
    place_all(simple, graph);
    for (uint64_t u = 0; u < n; u++)
        simple->offsets[u + 1] += simple->offsets[u];
    simple->entries = simple->offsets[n];
    simple->columns = calloc(simple->entries + 1, sizeof *simple->columns);
    simple->int_weights = calloc(simple->entries + 1, sizeof *simple->int_weights);
    if (!simple->columns || !simple->int_weights)
        return false;
    place_all(simple, graph);
    for (uint64_t u = 0; u < n; u++)
        qsort(simple->columns + simple->offsets[u], degree(simple, u), sizeof(uint64_t), ascending);
    return true;
}

static void set_support(mg_graph *graph, uint64_t u, uint64_t v, int64_t support)
{
    graph->int_weights[mg_reference_find_edge(graph, u, v)] = support;
    graph->int_weights[mg_reference_find_edge(graph, v, u)] = support;
}

/* The edges that have too little support, and are still to be removed. `u` is the end that has no
 * more neighbours than the other. */
typedef struct {
    struct weak_edge {
        uint32_t u, v;
    } * list;
    uint64_t count;
    int64_t least_support;
} weak_edges;

static void push(weak_edges *weak, const mg_graph *graph, uint64_t u, uint64_t v)
{
    const bool swap = degree(graph, u) > degree(graph, v);
    weak->list[weak->count++] =
        (struct weak_edge){(uint32_t)(swap ? v : u), (uint32_t)(swap ? u : v)};
}

/* Marks u's neighbours, and looks for them in the lists of its neighbours of lower degree. */
static void count_supports_at(mg_graph *graph, weak_edges *weak, bool *marked, uint64_t u)
{
    for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++)
        marked[graph->columns[e]] = true;
    for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
        const uint64_t v = graph->columns[e];
        if (degree(graph, v) != degree(graph, u) ? degree(graph, v) > degree(graph, u) : v > u)
            continue;
        int64_t support = 0;
        for (uint64_t f = graph->offsets[v]; f < graph->offsets[v + 1]; f++)
            support += marked[graph->columns[f]];
        set_support(graph, u, v, support);
        if (support < weak->least_support)
            push(weak, graph, u, v);
    }
    for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++)
        marked[graph->columns[e]] = false;
}

static void lose_triangle(mg_graph *graph, weak_edges *weak, uint64_t u, uint64_t entry)
{
    const int64_t support = graph->int_weights[entry];
    set_support(graph, u, graph->columns[entry], support - 1);
    if (support == weak->least_support)
        push(weak, graph, u, graph->columns[entry]);
}

static void peel(mg_graph *graph, weak_edges *weak)
{
    while (weak->count > 0) {
        const struct weak_edge edge = weak->list[--weak->count];
        set_support(graph, edge.u, edge.v, REMOVED);
        for (uint64_t e = graph->offsets[edge.u]; e < graph->offsets[edge.u + 1]; e++) {
            if (graph->int_weights[e] == REMOVED)
                continue;
            const uint64_t f = mg_reference_find_edge(graph, edge.v, graph->columns[e]);
            if (f == graph->entries || graph->int_weights[f] == REMOVED)
                continue;
            lose_triangle(graph, weak, edge.u, e);
            lose_triangle(graph, weak, edge.v, f);
        }
    }
}

static void drop_removed(mg_graph *graph)
{
    uint64_t kept = 0, e = 0;
    for (uint64_t u = 0; u < graph->n; u++) {
        for (; e < graph->offsets[u + 1]; e++)
            if (graph->int_weights[e] != REMOVED) {
                graph->columns[kept] = graph->columns[e];
                graph->int_weights[kept++] = graph->int_weights[e];
            }
        graph->offsets[u + 1] = kept;
    }
    graph->entries = kept;
}

bool mg_reference_truss(mg_graph *truss, const mg_graph *graph, int k)
{
    const bool made = make_simple(truss, graph);
    weak_edges weak = {calloc(truss->entries / 2 + 1, sizeof *weak.list), .least_support = k - 2};
    bool *marked = calloc(graph->n + 1, sizeof *marked);
    const bool allocated = made && weak.list && marked;
    if (allocated) {
        for (uint64_t u = 0; u < graph->n; u++)
            count_supports_at(truss, &weak, marked, u);
        peel(truss, &weak);
        drop_removed(truss);
    }
    free(marked);
    free(weak.list);
    return allocated;
}
