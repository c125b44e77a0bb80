#include "native/graph.h"

/* Right for the indices and values of a sparse or hypersparse view, and the offsets of the first.
 */
static mg_adjacency in_place(const mg_view *view)
{
    return (mg_adjacency){.vertices = (uint32_t)view->rows,
                          .entries = view->entries,
                          .offsets = view->offsets,
                          .indices = view->indices.at,
                          .stride = view->indices.wide ? 2 : 1,
                          .values = view->values,
                          .value_mask = view->iso ? 0 : UINT64_MAX};
}

/* The size of the values that a derived layout must copy, or 0. */
static size_t copied_value_bytes(const mg_native_run *run)
{
    return run->call->weighted && !run->matrix->iso ? mg_type_bytes(run->matrix->type) : 0;
}

static void expand_offsets(uint64_t *offsets, const mg_view *view)
{
    uint64_t stored = 0;
    for (uint64_t row = 0; row <= view->rows; row++) {
        offsets[row] = mg_integer(view->offsets, stored);
        stored += stored < view->stored_rows && mg_integer(view->row_ids, stored) == row;
    }
}

/* A bitmap or full matrix on its way to compressed rows. */
typedef struct {
    const mg_view *view;
    uint64_t *offsets;
    uint32_t *indices;
    char *values;
    size_t value_bytes;
} compression;

static void count_present(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const compression *c = context;
    uint64_t n = c->view->columns;
    for (uint64_t row = first; row < end; row++) {
        uint64_t count = c->view->format == MG_FULL ? n : 0;
        for (uint64_t column = 0; c->view->format == MG_BITMAP && column < n; column++)
            count += c->view->present[row * n + column] != 0;
        c->offsets[row + 1] = count;
    }
}

static void copy_present(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const compression c = *(const compression *)context;
    const int8_t *present = c.view->format == MG_BITMAP ? c.view->present : NULL;
    uint64_t n = c.view->columns;
    for (uint64_t row = first; row < end; row++)
        for (uint64_t at = row * n, entry = c.offsets[row]; entry < c.offsets[row + 1]; at++) {
            c.indices[entry] = (uint32_t)(at - row * n);
            if (c.value_bytes)
                mg_copy_value(c.values, entry, c.view->values, at, c.value_bytes);
            entry += !present || present[at];
        }
}

static mg_status compress(mg_adjacency *graph, mg_native_run *run, size_t value_bytes)
{
    const mg_view *view = run->matrix;
    compression c = {.view = view, .value_bytes = value_bytes};
    c.offsets = mg_layout_array(&run->memory, view->rows + 1, sizeof *c.offsets);
    c.indices = mg_layout_array(&run->memory, view->entries, sizeof *c.indices);
    c.values = mg_layout_array(&run->memory, view->entries, value_bytes);
    MG_CHECK(run->memory.status);
    uint64_t grain = 4 * mg_vertex_grain() / view->rows + 1;
    mg_team_for(run->team, view->rows, grain, count_present, &c);
    for (uint64_t row = 0; row < view->rows; row++)
        c.offsets[row + 1] += c.offsets[row];
    mg_team_for(run->team, view->rows, grain, copy_present, &c);
    *graph = mg_adjacency_of(run->vertices, c.offsets, c.indices, c.values);
    return MG_OK;
}

/* A layout with values serves a call without them too. */
static const mg_adjacency *find_kept(const mg_native_run *run, mg_kept_kind pattern,
                                     mg_kept_kind weighted)
{
    const mg_adjacency *kept = mg_cache_find(run->cache, weighted);
    return kept || copied_value_bytes(run) ? kept : mg_cache_find(run->cache, pattern);
}

/* GraphBLAS may move its arrays without changing the matrix, so a kept layout's pointers into them
 * are never used: they are taken from the view on every call. */
static mg_status get_stored(mg_adjacency *graph, mg_native_run *run)
{
    const mg_view *view = run->matrix;
    *graph = in_place(view);
    if (view->format == MG_SPARSE)
        return MG_OK;
    if (view->format == MG_HYPERSPARSE) {
        const uint64_t *kept = mg_cache_find(run->cache, MG_KEPT_OFFSETS);
        if (!kept) {
            uint64_t *offsets = mg_layout_array(&run->memory, view->rows + 1, sizeof *offsets);
            MG_CHECK(run->memory.status);
            expand_offsets(offsets, view);
            kept = mg_cache_keep(run->cache, MG_KEPT_OFFSETS, offsets, &run->memory);
        }
        graph->offsets = (mg_integers){kept, true};
        return MG_OK;
    }
    const mg_adjacency *kept = find_kept(run, MG_KEPT_CSR, MG_KEPT_WEIGHTED_CSR);
    if (!kept) {
        size_t value_bytes = copied_value_bytes(run);
        mg_adjacency *built = mg_layout_array(&run->memory, 1, sizeof *built);
        MG_CHECK(run->memory.status);
        MG_CHECK(compress(built, run, value_bytes));
        kept = mg_cache_keep(run->cache, value_bytes ? MG_KEPT_WEIGHTED_CSR : MG_KEPT_CSR, built,
                             &run->memory);
    }
    *graph = *kept;
    return MG_OK;
}

static mg_status get_transposed(mg_adjacency *graph, mg_native_run *run)
{
    if (run->transpose) {
        *graph = in_place(run->transpose);
        return MG_OK;
    }
    const mg_adjacency *kept = find_kept(run, MG_KEPT_TRANSPOSE, MG_KEPT_WEIGHTED_TRANSPOSE);
    if (!kept) {
        mg_adjacency stored;
        size_t value_bytes = copied_value_bytes(run);
        MG_CHECK(get_stored(&stored, run));
        mg_adjacency *built = mg_layout_array(&run->memory, 1, sizeof *built);
        MG_CHECK(run->memory.status);
        MG_CHECK(mg_adjacency_transpose(built, run, &stored, value_bytes));
        kept =
            mg_cache_keep(run->cache, value_bytes ? MG_KEPT_WEIGHTED_TRANSPOSE : MG_KEPT_TRANSPOSE,
                          built, &run->memory);
    }
    *graph = *kept;
    return MG_OK;
}

mg_direction mg_stored_direction(const mg_native_run *run)
{
    return run->matrix->by_column != run->call->reversed ? MG_IN_EDGES : MG_OUT_EDGES;
}

static bool is_stored(const mg_native_run *run, mg_direction direction)
{
    return run->call->symmetric || direction == mg_stored_direction(run);
}

bool mg_adjacency_is_at_hand(const mg_native_run *run, mg_direction direction)
{
    return is_stored(run, direction) || run->transpose ||
           find_kept(run, MG_KEPT_TRANSPOSE, MG_KEPT_WEIGHTED_TRANSPOSE);
}

mg_status mg_adjacency_get(mg_adjacency *graph, mg_native_run *run, mg_direction direction)
{
    MG_CHECK((is_stored(run, direction) ? get_stored : get_transposed)(graph, run));
    graph->value_mask = run->matrix->iso ? 0 : UINT64_MAX;
    if (run->matrix->iso)
        graph->values = run->matrix->values;
    return MG_OK;
}

uint32_t mg_row_at_work(const mg_adjacency *graph, uint64_t work)
{
    uint64_t first = 0, end = graph->vertices;
    while (first < end) {
        uint64_t middle = first + (end - first) / 2;
        if (mg_row_start(graph, middle) + middle * MG_ROW_WORK < work)
            first = middle + 1;
        else
            end = middle;
    }
    return (uint32_t)first;
}

typedef struct {
    const mg_adjacency *graph;
    mg_loop_body *body;
    void *context;
} row_loop;

static void run_rows(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    const row_loop *loop = context;
    loop->body(loop->context, mg_row_at_work(loop->graph, first), mg_row_at_work(loop->graph, end),
               thread);
}

void mg_team_for_rows(mg_thread_team *team, const mg_adjacency *graph, mg_loop_body *body,
                      void *context)
{
    uint64_t work = mg_graph_work(graph), least = mg_threshold(16 << 10);
    uint64_t grain = work / mg_team_size(team) / 32;
    mg_team_for(team, work, grain < least ? least : grain, run_rows,
                &(row_loop){graph, body, context});
}
