/* csr.c: sorts edges into CSR.
 *
 * Slices of the edges are scattered into buckets of consecutive rows. Each bucket, small enough to
 * stay in cache, is radix sorted on the key row << bits | column and loses its repeats. The keys
 * turn into the column indices where they lie, and the gaps between buckets are closed last. */
#include "load.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKET_EDGES = 1 << 15, MAX_BUCKET_BITS = 11, SLICE_EDGES = 1 << 18, MAX_SLICES = 256 };
enum { MAX_DIGIT_BITS = 12 };

typedef struct {
    uint64_t *keys;
    mg_value *weights; /* or NULL */
} entries;

typedef struct {
    const mg_load *load;
    int bits;     /* of a vertex */
    int row_bits; /* of a row within its bucket */
    size_t slices, buckets;
    size_t *cursors; /* slices x buckets: first a count, then where the next entry goes */
    size_t starts[(1 << MAX_BUCKET_BITS) + 1];
    size_t kept[1 << MAX_BUCKET_BITS]; /* without repeats */
    entries all;
    atomic_size_t loops;
    atomic_bool out_of_memory;
} builder;

static int bits_for(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

/* Counts a slice's entries in each bucket, or, once there is room for them, puts them there. */
static void deal_slice(void *context, size_t slice)
{
    const builder *build = context;
    const mg_edges edges = build->load->edges;
    const entries all = build->all;
    const int bits = build->bits, row_bits = build->row_bits;
    size_t *cursors = build->cursors + slice * build->buckets;
    const size_t end = edges.count * (slice + 1) / build->slices;
    for (size_t i = edges.count * slice / build->slices; i < end; i++) {
        const uint64_t ends[2] = {edges.ends[2 * i], edges.ends[2 * i + 1]};
        const bool two_way = edges.undirected || (i < edges.two_way_size && edges.two_way[i]);
        const int copies = ends[0] == ends[1] ? !edges.drop_loops : 1 + two_way;
        for (int from = 0; from < copies; from++) {
            const size_t position = cursors[ends[from] >> row_bits]++;
            if (all.keys)
                all.keys[position] = ends[from] << bits | ends[!from];
            if (all.weights)
                all.weights[position] = edges.weights[i];
        }
    }
}

static size_t lay_out_buckets(builder *build)
{
    size_t total = 0;
    for (size_t bucket = 0; bucket < build->buckets; bucket++) {
        for (size_t slice = 0; slice < build->slices; slice++) {
            size_t *cursor = &build->cursors[slice * build->buckets + bucket];
            total += *cursor;
            *cursor = total - *cursor;
        }
        build->starts[bucket + 1] = total;
    }
    return total;
}

/* Sorts on the low `bits` of the keys. Returns whichever of the two arrays ends up sorted. */
static entries radix_sort(entries from, entries to, size_t count, int bits)
{
    const int passes = howmany(bits, MAX_DIGIT_BITS), digit_bits = howmany(bits, MAX(passes, 1));
    const uint64_t mask = (UINT64_C(1) << digit_bits) - 1;
    for (int shift = 0; shift < bits; shift += digit_bits) {
        size_t positions[(1 << MAX_DIGIT_BITS) + 1];
        memset(positions, 0, (mask + 2) * sizeof *positions);
        for (size_t i = 0; i < count; i++)
            positions[(from.keys[i] >> shift & mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++)
            positions[digit] += positions[digit - 1];
        for (size_t i = 0; i < count; i++) {
            const size_t position = positions[from.keys[i] >> shift & mask]++;
            to.keys[position] = from.keys[i];
            if (to.weights && from.weights)
                to.weights[position] = from.weights[i];
        }
        const entries sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static mg_value merge_weights(const mg_load *load, mg_value a, mg_value b)
{
    if (!load->edges.real)
        return a.integer < b.integer ? a : b;
    return (mg_value){.real = load->options.strengths ? a.real + b.real : MIN(a.real, b.real)};
}

/* Writes columns and merged weights to `out`, which may be `sorted`, and counts each row. */
static size_t keep_distinct(builder *build, entries out, entries sorted, size_t count)
{
    const int bits = build->bits;
    const bool keep_repeats = build->load->options.keep_repeats && out.weights;
    uint64_t *degrees = build->load->graph.offsets + 1, previous = UINT64_MAX;
    size_t kept = 0, loops = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = sorted.keys[i], column = key & ((UINT64_C(1) << bits) - 1);
        const bool fresh = key != previous || keep_repeats;
        if (fresh) {
            out.keys[kept++] = column;
            degrees[key >> bits]++;
            loops += key >> bits == column;
        }
        if (out.weights && sorted.weights)
            out.weights[kept - 1] =
                fresh ? sorted.weights[i]
                      : merge_weights(build->load, out.weights[kept - 1], sorted.weights[i]);
        previous = key;
    }
    build->loops += loops;
    return kept;
}

static void finish_bucket(void *context, size_t bucket)
{
    builder *build = context;
    const size_t start = build->starts[bucket], count = build->starts[bucket + 1] - start;
    const bool weighted = build->all.weights != NULL;
    uint64_t *scratch = malloc((count * (1 + weighted) + 1) * sizeof *scratch);
    if (!scratch) {
        build->out_of_memory = true;
        return;
    }
    const entries own = {build->all.keys + start, weighted ? build->all.weights + start : NULL};
    const entries spare = {scratch, weighted ? (mg_value *)scratch + count : NULL};
    const entries sorted = radix_sort(own, spare, count, build->bits + build->row_bits);
    build->kept[bucket] = keep_distinct(build, own, sorted, count);
    free(scratch);
}

/* Moves the buckets of one array of words together, and frees what is left over. */
static void *close_gaps(mg_load *load, const builder *build, void *array)
{
    uint64_t *words = array;
    size_t total = 0;
    for (size_t bucket = 0; bucket < build->buckets; total += build->kept[bucket++])
        if (total != build->starts[bucket])
            memmove(words + total, words + build->starts[bucket],
                    build->kept[bucket] * sizeof *words);
    return mg_resize(load, words, total * sizeof *words);
}

void mg_build_csr(mg_load *load)
{
    mg_edges *edges = &load->edges;
    mg_graph *graph = &load->graph;
    edges->undirected |=
        load->options.undirected || (edges->two_way && edges->two_way_count == edges->count);
    mg_check_size(load, 0, graph->n, edges->count);

    builder build = {.load = load, .bits = bits_for(graph->n)};
    const int bucket_bits = bits_for((edges->count << edges->undirected) / BUCKET_EDGES);
    build.row_bits = MAX(build.bits - MIN(bucket_bits, MAX_BUCKET_BITS), 0);
    build.buckets = (size_t)1 << (build.bits - build.row_bits);
    build.slices = MIN(edges->count / SLICE_EDGES + 1, MAX_SLICES);
    build.cursors = mg_zeroed(load, build.slices * build.buckets * sizeof *build.cursors);
    mg_load_parallel(load, "counting edges", build.slices, deal_slice, &build);

    const size_t total = lay_out_buckets(&build), bytes = total * sizeof(uint64_t);
    build.all.keys = mg_resize(load, NULL, bytes);
    build.all.weights = edges->weights ? mg_resize(load, NULL, bytes) : NULL;
    mg_load_parallel(load, "grouping edges", build.slices, deal_slice, &build);
    free(mg_disown(load, edges->ends));
    free(mg_disown(load, edges->weights));

    graph->offsets = mg_zeroed(load, (graph->n + 1) * sizeof *graph->offsets);
    mg_load_parallel(load, "sorting edges", build.buckets, finish_bucket, &build);
    if (build.out_of_memory)
        mg_refuse_at(load, 0, "out of memory");
    for (uint64_t row = 0; row < graph->n; row++)
        graph->offsets[row + 1] += graph->offsets[row];
    graph->entries = graph->offsets[graph->n];
    graph->symmetric = edges->undirected || edges->symmetric;
    graph->columns = close_gaps(load, &build, build.all.keys);
    void *weights = build.all.weights ? close_gaps(load, &build, build.all.weights) : NULL;
    graph->real_weights = edges->real ? weights : NULL;
    graph->int_weights = edges->real ? NULL : weights;

    mg_graph_summary *summary = &load->summary;
    summary->undirected = edges->undirected;
    summary->mixed = edges->two_way && !edges->undirected;
    summary->edges = edges->undirected ? (graph->entries + build.loops) / 2 : graph->entries;
    summary->merged = (edges->undirected ? edges->count : total) - summary->edges;
}
