#include "edges.h"

#include <stdlib.h>
#include <string.h>

static bool grow(mg_load *load, mg_edges *edges)
{
    if (!mg_load_check_size(load, 0, 0, edges->count))
        return false;
    const uint64_t capacity = edges->capacity + edges->capacity / 2 + 1024;
    uint64_t *pairs = mg_resize_words(edges->pairs, capacity);
    if (!pairs)
        return MG_OUT_OF_MEMORY(load);
    edges->pairs = pairs;
    if (edges->weighted) {
        int64_t *weights = mg_resize_words(edges->weights, capacity);
        if (!weights)
            return MG_OUT_OF_MEMORY(load);
        edges->weights = weights;
    }
    edges->capacity = capacity;
    return true;
}

static int64_t ordered(double real)
{
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return mg_real_order(bits);
}

bool mg_edges_add(mg_load *load, mg_edges *edges, uint64_t source, uint64_t target,
                  const mg_number *weight)
{
    if (edges->count == edges->capacity && !grow(load, edges))
        return false;
    if (edges->weighted) {
        if (!weight->is_integer && !edges->real) {
            for (uint64_t i = 0; i < edges->count; i++)
                edges->weights[i] = ordered((double)edges->weights[i]);
            edges->real = true;
        }
        edges->weights[edges->count] = edges->real ? ordered(weight->real) : weight->integer;
    }
    edges->pairs[edges->count++] = mg_pair(source, target);
    return true;
}

void mg_edges_free(mg_edges *edges)
{
    free(edges->pairs);
    free(edges->weights);
    edges->pairs = NULL;
    edges->weights = NULL;
}
