/* Connected components by union-find over the arrays of the matrix. */
#include <stdlib.h>

#include "algorithms/library/arrays.h"
#include "algorithms/library/library.h"

static uint64_t find_root(void *forest, uint64_t vertex)
{
    uint64_t *parents = forest;
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* Links a vertex to its first neighbours, at most `most` of them. */
static void link_row(uint64_t *parents, const mg_view *graph, uint64_t row, uint64_t most)
{
    uint64_t first = mg_integer(graph->offsets, row), end = mg_integer(graph->offsets, row + 1);
    uint64_t root = find_root(parents, row);
    for (uint64_t entry = first; entry < end && entry - first < most; entry++) {
        uint64_t other = find_root(parents, mg_integer(graph->indices, entry));
        uint64_t low = other < root ? other : root;
        root = parents[other] = parents[root] = low;
    }
}

/* The root of most vertices that have edges, if there is one, by Boyer and Moore's vote. */
static uint64_t find_giant(uint64_t *parents, const mg_view *graph)
{
    uint64_t giant = 0, lead = 0;
    for (uint64_t row = 0; row < graph->rows; row++) {
        if (mg_integer(graph->offsets, row) == mg_integer(graph->offsets, row + 1))
            continue;
        uint64_t root = find_root(parents, row);
        giant = lead ? giant : root;
        lead = root == giant ? lead + 1 : lead - 1;
    }
    return giant;
}

/* Union-find takes two passes however long the paths are. */
static GrB_Info run(mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    mg_adjacency adjacency;
    uint64_t *parents = NULL;
    INFO_TRY(mg_adjacency_open(&adjacency, call->A, true));
    parents = calloc(n + 1, sizeof *parents);
    INFO_TRY(parents ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    for (uint64_t row = 0; row < n; row++)
        parents[row] = row;
    for (uint64_t row = 0; row < n; row++)
        link_row(parents, &adjacency.view, row, 2);
    uint64_t giant = find_giant(parents, &adjacency.view);
    for (uint64_t row = 0; row < n; row++)
        if (!call->symmetric || find_root(parents, row) != find_root(parents, giant))
            link_row(parents, &adjacency.view, row, UINT64_MAX);
    info = mg_vector_from_words(&call->results[0], mg_label_type(call), n, find_root, parents);
done:
    free(parents);
    mg_adjacency_close(&adjacency);
    return info;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    return mg_verify_result(call, copy, MG_EXACTLY);
}

const mg_library_form mg_components_in_library = {.run = run, .verify = verify};
