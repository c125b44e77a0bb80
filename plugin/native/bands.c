/* A stable radix sort of entries into CSR, in two passes: into "bands" of consecutive rows, and
 * then each band by row, within the cache. */
#include "native/bands.h"

enum { MOST_BANDS = 512, SLICES_PER_THREAD = 4, PADDING = 64 /* for prefetching */ };

typedef struct {
    const mg_bands *bands;
    void *source;
    mg_band_visit *visit;
    uint64_t slice_work;
    uint64_t *cursors; /* for each slice and each band: a count, and then a position */
} dealing;

static void visit_slice(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const dealing *d = context;
    d->visit(d->source, d->bands, d->cursors + first / d->slice_work * d->bands->count, first, end);
}

mg_status mg_bands_deal(mg_bands *bands, mg_native_context *context, void *source, uint64_t work,
                        mg_band_visit *count, mg_band_visit *put)
{
    mg_native_memory *memory = &context->memory;
    uint64_t wanted = bands->entries / mg_threshold(4096) + 1;
    for (bands->shift = 0;
         (bands->rows - 1) >> bands->shift >= (wanted < MOST_BANDS ? wanted : MOST_BANDS);)
        bands->shift++;
    bands->count = ((bands->rows - 1) >> bands->shift) + 1;
    dealing d = {bands, source, count, work / mg_team_size(context->team) / SLICES_PER_THREAD + 1,
                 NULL};
    uint64_t slices = (work + d.slice_work - 1) / d.slice_work;

    d.cursors = mg_scratch_array(memory, slices * bands->count, sizeof *d.cursors);
    bands->starts = mg_scratch_array(memory, bands->count, sizeof *bands->starts);
    bands->lengths = mg_scratch_array(memory, bands->count, sizeof *bands->lengths);
    bands->coordinates =
        mg_uncleared_array(memory, bands->entries + PADDING, sizeof(mg_coordinates));
    bands->values = mg_uncleared_array(memory, bands->entries + PADDING, bands->value_bytes);
    MG_CHECK(memory->status);

    mg_team_for(context->team, work, d.slice_work, visit_slice, &d);
    for (uint64_t band = 0, at = 0; band < bands->count; band++) {
        bands->starts[band] = at;
        for (uint64_t slice = 0; slice < slices; slice++) {
            uint64_t counted = d.cursors[slice * bands->count + band];
            d.cursors[slice * bands->count + band] = at;
            at += counted;
        }
        bands->lengths[band] = at - bands->starts[band];
    }
    d.visit = put;
    mg_team_for(context->team, work, d.slice_work, visit_slice, &d);
    return MG_OK;
}

typedef struct {
    mg_bands bands;
    mg_row_arrays rows;
    uint64_t destinations[MOST_BANDS]; /* of each band's first entry */
} sorting;

/* offsets[row + 1] is first the row's count, then its cursor, and so at last its end. */
static void sort_band(void *context, uint64_t band, uint64_t next_band, unsigned thread)
{
    (void)thread;
    const sorting *s = context;
    const mg_bands bands = s->bands;
    const mg_row_arrays rows = s->rows;
    const size_t value_bytes = rows.values ? bands.value_bytes : 0;
    const uint64_t first = bands.starts[band], end = first + bands.lengths[band];
    const uint64_t first_row = band << bands.shift;
    const uint64_t end_row = next_band < bands.count ? next_band << bands.shift : bands.rows;
    uint64_t *cursors = rows.offsets + 1;
    memset(cursors + first_row, 0, (end_row - first_row) * sizeof *cursors);

    /* Meanwhile the band's part of the result is fetched in order, ahead of the scattered writes.
     */
    const size_t index_bytes = rows.indices ? 4 : 8;
    const char *indices = rows.indices ? (char *)rows.indices : (char *)rows.wide_indices;
    for (uint64_t i = first, at = s->destinations[band]; i < end; i++, at++) {
        cursors[bands.coordinates[i].row]++;
        __builtin_prefetch(indices + at * index_bytes, 1, 2);
        if (value_bytes)
            __builtin_prefetch((char *)rows.values + at * value_bytes, 1, 2);
    }
    for (uint64_t row = first_row, at = s->destinations[band]; row < end_row; row++) {
        uint64_t count = cursors[row];
        cursors[row] = at;
        at += count;
    }
    for (uint64_t i = first; i < end; i++) {
        const mg_coordinates entry = bands.coordinates[i];
        uint64_t at = cursors[entry.row]++;
        if (rows.indices)
            rows.indices[at] = entry.column;
        else
            rows.wide_indices[at] = entry.column;
        if (value_bytes)
            mg_copy_value(rows.values, at, bands.values, i, value_bytes);
    }
}

void mg_bands_to_rows(mg_row_arrays rows, mg_thread_team *team, const mg_bands *bands)
{
    sorting s = {.bands = *bands, .rows = rows};
    for (uint64_t band = 1; band < bands->count; band++)
        s.destinations[band] = s.destinations[band - 1] + bands->lengths[band - 1];
    rows.offsets[0] = 0;
    mg_team_for(team, bands->count, 1, sort_band, &s);
}
