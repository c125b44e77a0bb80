/* graph_matrix.c: casts a graph's weights, and packs its CSR arrays into a GrB_Matrix. */
#include "graph_matrix.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer is a wide one's start");

typedef struct {
    GrB_Type type;
    size_t size;
    int64_t least, most; /* both 0 unless it is an integer type */
} value_type;

/* Stores entry i's weight, or 1 if there are none. False if an integer type cannot hold it. */
static bool cast_weight(void *values, const value_type *to, const mg_graph *graph, uint64_t i)
{
    int64_t integer = graph->int_weights ? graph->int_weights[i] : 1;
    const double real = graph->real_weights ? graph->real_weights[i] : (double)integer;
    if (graph->real_weights)
        integer = real >= -0x1p63 && real < 0x1p63 ? (int64_t)real : 0;
    if (to->most)
        memcpy((char *)values + i * to->size, &integer, to->size);
    else if (to->size == sizeof(bool))
        ((bool *)values)[i] = real != 0;
    else if (to->size == sizeof(float))
        ((float *)values)[i] = (float)real;
    else
        ((double *)values)[i] = real;
    return !to->most || ((double)integer == real && integer >= to->least && integer <= to->most);
}

static GrB_Index index_bytes(uint64_t count)
{
    return (count ? count : 1) * sizeof(GrB_Index);
}

/* On success the matrix has taken the graph's offsets and columns. */
static GrB_Info pack(GrB_Matrix *out, mg_graph *graph, GrB_Type type)
{
    const value_type types[] = {{GrB_BOOL, sizeof(bool), 0, 0},
                                {GrB_FP32, 4, 0, 0},
                                {GrB_FP64, 8, 0, 0},
                                {GrB_INT8, 1, INT8_MIN, INT8_MAX},
                                {GrB_UINT8, 1, 0, UINT8_MAX},
                                {GrB_INT16, 2, INT16_MIN, INT16_MAX},
                                {GrB_UINT16, 2, 0, UINT16_MAX},
                                {GrB_INT32, 4, INT32_MIN, INT32_MAX},
                                {GrB_UINT32, 4, 0, UINT32_MAX},
                                {GrB_INT64, 8, INT64_MIN, INT64_MAX},
                                {GrB_UINT64, 8, 0, INT64_MAX},
                                {0}};
    *out = NULL;
    const value_type *to = types;
    while (type && to->type != type)
        if (!(++to)->type)
            return GrB_DOMAIN_MISMATCH;
    const bool iso = !type || graph->entries == 0 || (!graph->int_weights && !graph->real_weights);
    const uint64_t count = iso ? 1 : graph->entries;
    const mg_graph weights = iso ? (mg_graph){0} : *graph;
    void *values = malloc(count * to->size);
    GrB_Info info = values && graph->offsets && graph->columns ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
    for (uint64_t i = 0; info == GrB_SUCCESS && i < count; i++)
        info = cast_weight(values, to, &weights, i) ? GrB_SUCCESS : GrB_DOMAIN_MISMATCH;
    if (info == GrB_SUCCESS)
        info = GrB_Matrix_new(out, to->type, graph->n, graph->n);
    if (info == GrB_SUCCESS)
        info = GxB_Matrix_pack_CSR(*out, &graph->offsets, &graph->columns, &values,
                                   index_bytes(graph->n + 1), index_bytes(graph->entries),
                                   count * to->size, iso, false, NULL);
    if (info != GrB_SUCCESS)
        GrB_Matrix_free(out);
    free(values);
    return info;
}

static uint64_t *copy_indices(const uint64_t *indices, uint64_t count)
{
    uint64_t *copy = indices ? malloc(index_bytes(count)) : NULL;
    return copy ? memcpy(copy, indices, count * sizeof *copy) : NULL;
}

GrB_Info mg_graph_matrix(GrB_Matrix *out, const mg_graph *graph, GrB_Type type)
{
    mg_graph copy = *graph;
    copy.offsets = copy_indices(graph->offsets, graph->n + 1);
    copy.columns = copy_indices(graph->columns, graph->entries);
    const GrB_Info info = pack(out, &copy, type);
    free(copy.offsets);
    free(copy.columns);
    return info;
}

GrB_Info mg_graph_into_matrix(GrB_Matrix *out, mg_graph *graph, GrB_Type type)
{
    const GrB_Info info = pack(out, graph, type);
    if (info == GrB_SUCCESS) {
        free(graph->int_weights);
        free(graph->real_weights);
        graph->int_weights = NULL;
        graph->real_weights = NULL;
    }
    return info;
}
