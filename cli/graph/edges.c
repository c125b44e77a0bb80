/* edges.c: the growing list of edges. */
#include "load.h"

static void grow(mg_load *load, mg_edges *edges)
{
    mg_check_size(load, 0, 0, edges->count);
    edges->capacity += edges->capacity / 2 + 1024;
    edges->ends = mg_resize(load, edges->ends, 2 * edges->capacity * sizeof *edges->ends);
    if (edges->weights)
        edges->weights = mg_resize(load, edges->weights, edges->capacity * sizeof *edges->weights);
}

/* An edge without a weight weighs 1. Weights are integers until one is not whole. */
static void store_weight(mg_load *load, mg_edges *edges, mg_number weight)
{
    if (!edges->weights) {
        edges->weights = mg_resize(load, NULL, edges->capacity * sizeof *edges->weights);
        for (size_t i = 0; i < edges->count; i++)
            edges->weights[i].integer = 1;
    }
    weight = isnan(weight.real) ? (mg_number){1, 1} : weight;
    if (!edges->real && (weight.real != (double)weight.integer || load->options.strengths)) {
        for (size_t i = 0; i < edges->count; i++)
            edges->weights[i].real = (double)edges->weights[i].integer;
        edges->real = true;
    }
    edges->weights[edges->count] =
        edges->real ? (mg_value){.real = weight.real} : (mg_value){.integer = weight.integer};
}

void mg_add_edge(mg_load *load, uint32_t source, uint32_t target, mg_number weight)
{
    mg_edges *edges = &load->edges;
    if (edges->count == edges->capacity)
        grow(load, edges);
    if (load->options.weights && (edges->weights || !isnan(weight.real)))
        store_weight(load, edges, weight);
    edges->ends[2 * edges->count] = source;
    edges->ends[2 * edges->count++ + 1] = target;
}

void mg_mark_two_way(mg_load *load)
{
    mg_edges *edges = &load->edges;
    edges->two_way = mg_grow(load, edges->two_way, &edges->two_way_size, edges->count, 1);
    edges->two_way[edges->count - 1] = true;
    edges->two_way_count++;
}

void mg_map_ends(mg_load *load, const uint32_t *sources, const uint32_t *targets)
{
    uint32_t *ends = load->edges.ends;
    for (size_t i = 0; i < 2 * load->edges.count; i++)
        ends[i] = (i % 2 ? targets : sources)[ends[i]];
}
