/* Brandes's algorithm, sequentially, for a source whose numbers of shortest paths pass the range of
 * FP64. One scale for each level would not do: on a grid, the corner of a level has one path where
 * its middle has 2^1000. So each count has an exponent of its own. */
#include "algorithms/library/brandes.h"

#include <stdlib.h>
#include <string.h>

#include "algorithms/library/arrays.h"

#define UNIT 0x1p256

typedef struct {
    double paths; /* from 1 to UNIT: the count is this times UNIT^exponent */
    int64_t exponent;
    uint64_t level; /* from 1; 0 until it is reached */
    double dependency;
} vertex_state;

/* x / UNIT^units, for units of 0 or more. */
static double scaled_down(double x, int64_t units)
{
    for (; units > 0 && x > 0; units--)
        x /= UNIT;
    return x;
}

static void add_paths(vertex_state *to, const vertex_state *from)
{
    int64_t exponent = to->exponent > from->exponent ? to->exponent : from->exponent;
    double paths = scaled_down(to->paths, exponent - to->exponent) +
                   scaled_down(from->paths, exponent - from->exponent);
    to->paths = paths < UNIT ? paths : paths / UNIT;
    to->exponent = paths < UNIT ? exponent : exponent + 1;
}

/* Returns the number of vertices that it reaches, which it lists in `order`. */
static uint64_t count_paths(vertex_state *states, uint64_t *order, const mg_view *graph,
                            uint64_t source)
{
    uint64_t reached = 1;
    order[0] = source;
    states[source] = (vertex_state){.paths = 1, .level = 1};
    for (uint64_t head = 0; head < reached; head++) {
        const vertex_state *from = &states[order[head]];
        uint64_t entry, end;
        for (mg_view_row(&entry, &end, graph, order[head]); entry < end; entry++) {
            uint64_t vertex = mg_integer(graph->indices, entry);
            if (states[vertex].level == 0) {
                states[vertex].level = from->level + 1;
                order[reached++] = vertex;
            }
            if (states[vertex].level == from->level + 1)
                add_paths(&states[vertex], from);
        }
    }
    return reached;
}

/* The source is left at 0. */
static void add_up_dependencies(vertex_state *states, const uint64_t *order, uint64_t reached,
                                const mg_view *graph)
{
    while (--reached > 0) {
        vertex_state *from = &states[order[reached]];
        uint64_t entry, end;
        for (mg_view_row(&entry, &end, graph, order[reached]); entry < end; entry++) {
            const vertex_state *to = &states[mg_integer(graph->indices, entry)];
            if (to->level == from->level + 1)
                from->dependency +=
                    scaled_down(from->paths / to->paths, to->exponent - from->exponent) *
                    (1 + to->dependency);
        }
    }
}

static uint64_t dependency_at(void *states, uint64_t vertex)
{
    uint64_t word;
    memcpy(&word, &((const vertex_state *)states)[vertex].dependency, sizeof word);
    return word;
}

GrB_Info mg_brandes_add(GrB_Vector centrality, const mg_call *call, GrB_Index source)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector dependencies = NULL;
    vertex_state *states = calloc(n, sizeof *states);
    uint64_t *order = calloc(n, sizeof *order);
    mg_adjacency adjacency;
    INFO_TRY(mg_adjacency_open(&adjacency, call->A, call->symmetric));
    if (!states || !order) {
        info = GrB_OUT_OF_MEMORY;
        goto done;
    }
    add_up_dependencies(states, order, count_paths(states, order, &adjacency.view, source),
                        &adjacency.view);
    INFO_TRY(mg_vector_from_words(&dependencies, MG_FP64, n, dependency_at, states));
    INFO_TRY(REAL(GrB_Vector_assign, centrality, NULL, BUILT_IN(GrB_PLUS_FP64), dependencies,
                  mg_all(), n, NULL));
done:
    REAL(GrB_Vector_free, &dependencies);
    mg_adjacency_close(&adjacency);
    free(states);
    free(order);
    return info;
}
