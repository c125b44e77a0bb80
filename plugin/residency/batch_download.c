/* Turns a batch into GraphBLAS's arrays. The bits come whole, and the values in runs of vertices,
 * of which those without an entry are skipped. */
#include <stdlib.h>
#include <string.h>

#include "device/transfer.h"
#include "residency/batch.h"
#include "runtime/threads.h"

enum {
    /* From one entry in this many places, a bitmap takes no more memory than indices would. */
    BITMAP_SHARE = 8,
    RUN_ENTRIES = 4 << 20,        /* the places whose values one copy brings, at most */
    SPARSE_RUN_ENTRIES = 1 << 16, /* for a result that may leave most runs empty */
    TASK_VERTICES = 512           /* that one thread turns round at a time */
};

typedef struct {
    mg_contents *contents;
    mg_batch_shape shape;
    bool by_source; /* the host stores each source's entries together */
    size_t value_bytes;
    const uint64_t *bits;
    const char *values;  /* of the current run; NULL if the matrix is iso */
    uint64_t first, end; /* its vertices */
    uint64_t
        next[MG_MAX_SOURCES]; /* where each source's next entry goes, if sparse and by source */
} conversion;

static uint64_t cell_of(const conversion *c, uint64_t vertex, uint32_t plane)
{
    return c->bits[(uint64_t)plane * c->shape.vertices + vertex];
}

static void copy_value(const conversion *c, uint64_t place, uint64_t vertex, uint32_t source)
{
    char *to = (char *)c->contents->values.at + place * c->value_bytes;
    const char *from =
        c->values + ((vertex - c->first) * c->shape.sources + source) * c->value_bytes;
    if (c->value_bytes == 8)
        memcpy(to, from, 8);
    else if (c->value_bytes == 4)
        memcpy(to, from, 4);
    else
        *to = *from;
}

static void fill_bitmap(void *context, uint64_t task)
{
    const conversion *c = context;
    uint8_t *present = c->contents->pattern.at;
    uint64_t first = c->first + task * TASK_VERTICES;
    uint64_t end = first + TASK_VERTICES < c->end ? first + TASK_VERTICES : c->end;
    for (uint32_t source = 0; source < c->shape.sources; source++)
        for (uint64_t vertex = first; vertex < end; vertex++) {
            uint64_t place = c->by_source ? (uint64_t)source * c->shape.vertices + vertex
                                          : vertex * c->shape.sources + source;
            bool has =
                cell_of(c, vertex, source / MG_PLANE_SOURCES) >> source % MG_PLANE_SOURCES & 1;
            if (present)
                present[place] = has;
            if (c->values)
                copy_value(c, place, vertex, source);
        }
}

/* Runs its body for each source that has an entry at this vertex, in ascending order. */
#define FOR_SOURCES(source, c, vertex)                                                             \
    for (uint32_t plane_ = 0, (source); plane_ < mg_planes((c)->shape.sources); plane_++)          \
        for (uint64_t left_ = cell_of(c, vertex, plane_);                                          \
             left_ &&                                                                              \
             ((source) = plane_ * MG_PLANE_SOURCES + (uint32_t)__builtin_ctzll(left_), 1);         \
             left_ &= left_ - 1)

static void fill_offsets(conversion *c)
{
    uint64_t *offsets = c->contents->offsets.at;
    uint64_t rows = c->by_source ? c->shape.sources : c->shape.vertices;
    memset(offsets, 0, (rows + 1) * sizeof *offsets);
    for (uint64_t vertex = 0; vertex < c->shape.vertices; vertex++)
        FOR_SOURCES(source, c, vertex)
    offsets[(c->by_source ? source : vertex) + 1]++;
    for (uint64_t row = 0; row < rows; row++)
        offsets[row + 1] += offsets[row];
    if (c->by_source)
        memcpy(c->next, offsets, rows * sizeof *offsets);
}

static void fill_sparse(conversion *c)
{
    uint64_t *indices = c->contents->pattern.at;
    uint64_t next = c->by_source ? 0 : ((const uint64_t *)c->contents->offsets.at)[c->first];
    for (uint64_t vertex = c->first; vertex < c->end; vertex++)
        FOR_SOURCES(source, c, vertex)
        {
            uint64_t place = c->by_source ? c->next[source]++ : next++;
            indices[place] = c->by_source ? vertex : source;
            if (c->values)
                copy_value(c, place, vertex, source);
        }
}

static bool run_has_entries(const conversion *c)
{
    for (uint32_t plane = 0; plane < mg_planes(c->shape.sources); plane++)
        for (uint64_t vertex = c->first; vertex < c->end; vertex++)
            if (cell_of(c, vertex, plane))
                return true;
    return false;
}

static mg_status allocate(mg_contents *contents, const mg_view *view)
{
    uint64_t places = view->rows * view->columns;
    bool sparse = view->entries < places / BITMAP_SHARE || view->entries == 0;
    contents->format = sparse ? MG_SPARSE : view->entries == places ? MG_FULL : MG_BITMAP;
    uint64_t values = contents->iso ? 1 : sparse ? view->entries : places;
    MG_CHECK(mg_host_array_allocate(&contents->values, values * mg_type_bytes(view->type)));
    if (!sparse)
        return contents->format == MG_FULL ? MG_OK
                                           : mg_host_array_allocate(&contents->pattern, places);
    MG_CHECK(mg_host_array_allocate(&contents->offsets, (view->rows + 1) * sizeof(uint64_t)));
    return mg_host_array_allocate(&contents->pattern, view->entries * sizeof(uint64_t));
}

mg_status mg_batch_download(mg_contents *contents, const mg_batch *batch, const mg_view *view)
{
    mg_status status;
    mg_batch_shape shape = batch->shape;
    MG_CHECK(allocate(contents, view));
    bool sparse = contents->format == MG_SPARSE, has_values = !contents->iso && view->entries;
    uint64_t run = (sparse ? SPARSE_RUN_ENTRIES : RUN_ENTRIES) / shape.sources;
    run = run < shape.vertices ? run : shape.vertices;
    size_t vertex_bytes = (size_t)shape.sources * mg_type_bytes(view->type);
    uint64_t *bits = calloc(mg_batch_cells(shape), sizeof *bits);
    char *values = has_values ? calloc(run, vertex_bytes) : NULL;
    conversion c = {.contents = contents,
                    .shape = shape,
                    .by_source = shape.rows_are_sources != view->by_column,
                    .value_bytes = mg_type_bytes(view->type),
                    .bits = bits,
                    .values = values};
    MG_TRY(bits && (values || !has_values) ? MG_OK : MG_NO_HOST_MEMORY);
    if (view->entries)
        MG_TRY(mg_download(bits, batch->pattern.at, mg_batch_cells(shape) * sizeof *bits));
    if (sparse)
        fill_offsets(&c);
    for (; c.first < shape.vertices; c.first = c.end) {
        c.end = c.first + run < shape.vertices ? c.first + run : shape.vertices;
        if (has_values && run_has_entries(&c))
            MG_TRY(mg_download(values, (const char *)batch->values.at + c.first * vertex_bytes,
                               (c.end - c.first) * vertex_bytes));
        if (sparse)
            fill_sparse(&c);
        else
            mg_parallel((c.end - c.first - 1) / TASK_VERTICES + 1, fill_bitmap, &c);
    }
done:
    free(bits);
    free(values);
    return status;
}
