/* Shortest paths. One code serves all six types, since a long double holds any of their values. */
#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef long double length;
_Static_assert(LDBL_MANT_DIG >= 64, "a length must hold any 64-bit integer");

static const struct {
    length least, most;
} limits[] = {[MG_WEIGHT_INT32] = {INT32_MIN, INT32_MAX}, [MG_WEIGHT_UINT32] = {0, UINT32_MAX},
              [MG_WEIGHT_INT64] = {INT64_MIN, INT64_MAX}, [MG_WEIGHT_UINT64] = {0, UINT64_MAX},
              [MG_WEIGHT_FP32] = {-INFINITY, INFINITY},   [MG_WEIGHT_FP64] = {-INFINITY, INFINITY}};

typedef struct {
    const mg_graph *graph;
    mg_weight_type type;
    length *distance;
    uint64_t *heap, *position; /* a binary heap in heap[1..size]; position[v] is 0 outside it */
    uint64_t size;
} paths;

static length weight_of(const paths *p, uint64_t edge)
{
    const mg_graph *graph = p->graph;
    if (graph->real_weights) {
        const double real = graph->real_weights[edge];
        return p->type >= MG_WEIGHT_FP32 ? real : trunc(real);
    }
    const int64_t integer = graph->int_weights ? graph->int_weights[edge] : 1;
    return p->type == MG_WEIGHT_UINT64 ? (length)(uint64_t)integer : (length)integer;
}

/* The distance to the end of an edge out of u. */
static length through(const paths *p, uint64_t u, uint64_t edge)
{
    const length start = p->distance[u], weight = weight_of(p, edge);
    if (p->type == MG_WEIGHT_FP32)
        return (float)start + (float)weight;
    if (p->type == MG_WEIGHT_FP64)
        return (double)start + (double)weight;
    const length sum = start + weight, least = limits[p->type].least, most = limits[p->type].most;
    return sum < least ? least : sum > most ? most : sum;
}

static void put(paths *p, uint64_t at, uint64_t v)
{
    p->heap[at] = v;
    p->position[v] = at;
}

static void promote(paths *p, uint64_t v)
{
    uint64_t at = p->position[v] ? p->position[v] : ++p->size;
    for (; at > 1 && p->distance[p->heap[at / 2]] > p->distance[v]; at /= 2)
        put(p, at, p->heap[at / 2]);
    put(p, at, v);
}

static uint64_t take_nearest(paths *p)
{
    const uint64_t nearest = p->heap[1], last = p->heap[p->size--];
    uint64_t at = 1;
    for (uint64_t child = 2; child <= p->size; at = child, child *= 2) {
        child += child < p->size && p->distance[p->heap[child + 1]] < p->distance[p->heap[child]];
        if (p->distance[p->heap[child]] >= p->distance[last])
            break;
        put(p, at, p->heap[child]);
    }
    put(p, at, last);
    p->position[nearest] = 0;
    return nearest;
}

/* Shortens the paths through u, and returns whether there were any. */
static bool relax(paths *p, uint64_t u, bool in_heap)
{
    bool shortened = false;
    for (uint64_t e = p->graph->offsets[u]; e < p->graph->offsets[u + 1]; e++) {
        const uint64_t v = p->graph->columns[e];
        const length candidate = through(p, u, e);
        if (candidate < p->distance[v]) {
            p->distance[v] = candidate;
            shortened = true;
            if (in_heap)
                promote(p, v);
        }
    }
    return shortened;
}

static mg_paths_status dijkstra(paths *p, uint64_t source)
{
    for (promote(p, source); p->size > 0;)
        relax(p, take_nearest(p), true);
    return MG_PATHS_OK;
}

static mg_paths_status bellman_ford(paths *p)
{
    for (uint64_t round = 0; round < p->graph->n; round++) {
        bool shortened = false;
        for (uint64_t u = 0; u < p->graph->n; u++)
            shortened |= p->distance[u] < limits[p->type].most && relax(p, u, false);
        if (!shortened)
            return MG_PATHS_OK;
    }
    return MG_PATHS_NEGATIVE_CYCLE;
}

static bool has_negative_weight(const paths *p)
{
    for (uint64_t e = 0; e < p->graph->entries; e++)
        if (weight_of(p, e) < 0)
            return true;
    return false;
}

static void store(void *array, mg_weight_type type, uint64_t v, length value)
{
    switch (type) {
    case MG_WEIGHT_INT32:
        ((int32_t *)array)[v] = (int32_t)value;
        break;
    case MG_WEIGHT_UINT32:
        ((uint32_t *)array)[v] = (uint32_t)value;
        break;
    case MG_WEIGHT_INT64:
        ((int64_t *)array)[v] = (int64_t)value;
        break;
    case MG_WEIGHT_UINT64:
        ((uint64_t *)array)[v] = (uint64_t)value;
        break;
    case MG_WEIGHT_FP32:
        ((float *)array)[v] = (float)value;
        break;
    case MG_WEIGHT_FP64:
        ((double *)array)[v] = (double)value;
        break;
    }
}

mg_paths_status mg_reference_sssp(void *distance, mg_weight_type type, const mg_graph *graph,
                                  uint64_t source)
{
    const uint64_t n = graph->n;
    paths p = {.graph = graph,
               .type = type,
               .distance = calloc(n + 1, sizeof *p.distance),
               .heap = calloc(n + 1, sizeof *p.heap),
               .position = calloc(n + 1, sizeof *p.position)};
    mg_paths_status status = MG_PATHS_NO_MEMORY;
    if (p.distance && p.heap && p.position) {
        for (uint64_t v = 0; v < n; v++)
            p.distance[v] = v == source ? 0 : limits[type].most;
        status = has_negative_weight(&p) ? bellman_ford(&p) : dijkstra(&p, source);
        for (uint64_t v = 0; v < n; v++)
            store(distance, type, v, p.distance[v]);
    }
    free(p.distance);
    free(p.heap);
    free(p.position);
    return status;
}
