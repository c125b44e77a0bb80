/* Shortest paths by delta-stepping (Meyer and Sanders, 2003), with a queue for each thread.
 *
 * No weight is negative, so in all six types the bits of a distance order as an unsigned key. A
 * round takes the lowest bin of every queue and scans its vertices' edges. It first collects the
 * edges that improve their targets, without a branch, so that the reads of many distances are in
 * flight at once; then it applies them. A small round runs on one thread, without atomics. */
#include "native/batch.h"
#include "native/buckets.h"
#include "native/weights.h"

enum {
    CANDIDATES = 1024,
    PARALLEL_EDGES = 8 << 10,
    QUEUE_BYTES_PER_VERTEX = 48 /* an allowance for the queues, which grow as they need to */
};

typedef struct {
    mg_adjacency graph;
    mg_type type; /* for arithmetic, in which signed integers are unsigned ones */
    void *distances;
    uint64_t infinity;
    unsigned shift;  /* from an integer distance to its bucket, */
    double scale;    /* and from a real one */
    uint64_t bucket; /* the current one */
    mg_buckets *queues;
    unsigned threads;
    bool shared;                   /* the round runs on several threads */
    bool dealing;                  /* its items are a range of buckets, to be queued again */
    uint64_t ends[MG_MAX_THREADS]; /* of each queue's items, in the numbering of the round */
} paths;

typedef struct {
    uint64_t keys[CANDIDATES];
    uint32_t vertices[CANDIDATES];
} candidate_list;

MG_SPECIALIZED uint64_t load_key(const void *distances, uint32_t vertex, mg_type type)
{
    return mg_type_bytes(type) == 4
               ? __atomic_load_n((const uint32_t *)distances + vertex, __ATOMIC_RELAXED)
               : __atomic_load_n((const uint64_t *)distances + vertex, __ATOMIC_RELAXED);
}

/* Lowers a distance to `key`, and returns whether it was higher. */
MG_SPECIALIZED bool lower_key(void *distances, uint32_t vertex, uint64_t key, mg_type type,
                              bool shared)
{
    uint32_t *narrow = (uint32_t *)distances + vertex;
    uint64_t *wide = (uint64_t *)distances + vertex;
    for (uint64_t seen; key < (seen = load_key(distances, vertex, type));) {
        if (shared) {
            if (mg_type_bytes(type) == 4
                    ? __sync_bool_compare_and_swap(narrow, (uint32_t)seen, (uint32_t)key)
                    : __sync_bool_compare_and_swap(wide, seen, key))
                return true;
        } else if (mg_type_bytes(type) == 4) {
            *narrow = (uint32_t)key;
            return true;
        } else {
            *wide = key;
            return true;
        }
    }
    return false;
}

typedef union {
    uint64_t key;
    uint32_t narrow_key;
    float fp32;
    double fp64;
} number;

/* A sum beyond the type is at least the key of "unreachable", so it improves nothing. */
MG_SPECIALIZED uint64_t add_weight(uint64_t key, const mg_adjacency *graph, uint64_t entry,
                                   mg_type type)
{
    entry &= graph->value_mask;
    if (type == MG_FP32)
        return (number){.fp32 = (number){.narrow_key = (uint32_t)key}.fp32 +
                                ((const float *)graph->values)[entry]}
            .narrow_key;
    if (type == MG_FP64)
        return (number){.fp64 = (number){key}.fp64 + ((const double *)graph->values)[entry]}.key;
    if (type == MG_UINT32)
        return key + ((const uint32_t *)graph->values)[entry];
    uint64_t sum = key + ((const uint64_t *)graph->values)[entry];
    return sum < key ? UINT64_MAX : sum;
}

/* It never falls as the key rises. Beyond 2^52 the bits of the quotient continue the order. */
MG_SPECIALIZED uint64_t bucket_of(const paths *p, uint64_t key, mg_type type)
{
    if (!mg_type_is_float(type))
        return key >> p->shift;
    double quotient = p->scale * (type == MG_FP32 ? (number){.narrow_key = (uint32_t)key}.fp32
                                                  : (number){key}.fp64);
    return quotient < 0x1p52 ? (uint64_t)(int64_t)quotient : (number){.fp64 = quotient}.key;
}

/* Two distances with one tag cost only a needless scan. */
static inline uint32_t tag_of(uint64_t key)
{
    return (uint32_t)(key ^ key >> 32);
}

MG_SPECIALIZED void apply(const paths *p, mg_buckets *queue, const candidate_list *list,
                          uint64_t count, mg_type type)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = list->keys[i];
        uint32_t vertex = list->vertices[i];
        if (lower_key(p->distances, vertex, key, type, p->shared))
            mg_buckets_add(queue, mg_bin_of(bucket_of(p, key, type), p->bucket),
                           (mg_queued){vertex, tag_of(key)});
    }
}

/* Appends the edge's target to the list, and keeps it there if the edge improves it. */
MG_SPECIALIZED uint64_t consider(candidate_list *list, uint64_t count, const mg_adjacency *graph,
                                 const void *distances, uint64_t key, uint64_t entry, mg_type type)
{
    uint32_t target = mg_neighbor(graph, entry);
    uint64_t sum = add_weight(key, graph, entry, type);
    list->keys[count] = sum;
    list->vertices[count] = target;
    return count + (sum < load_key(distances, target, type));
}

MG_SPECIALIZED void prefetch_edges(const mg_adjacency *graph, uint64_t entry, mg_type type)
{
    mg_prefetch_entry(graph, entry);
    __builtin_prefetch((const void *)((uintptr_t)graph->values +
                                      (entry & graph->value_mask) * mg_type_bytes(type)));
}

/* Scans the vertices of up to MG_BATCH_ROWS items. */
MG_SPECIALIZED void scan(const paths *p, mg_buckets *queue, const mg_queued *items,
                         uint64_t item_count, mg_type type)
{
    enum { AHEAD = 4, LINES_AHEAD = 4 };
    const mg_adjacency graph = p->graph;
    const void *distances = p->distances;
    uint64_t keys[MG_BATCH_ROWS], live = 0, listed = 0, count = 0;
    uint32_t vertices[MG_BATCH_ROWS];
    candidate_list list;
    mg_batch batch;
    for (uint64_t i = 0; i < item_count; i++) {
        vertices[live] = items[i].vertex;
        keys[live] = load_key(distances, items[i].vertex, type);
        live += tag_of(keys[live]) == items[i].tag;
    }
    uint64_t firsts[MG_BATCH_ROWS], lasts[MG_BATCH_ROWS];
    for (uint64_t i = 0; i < live; i++) {
        firsts[i] = mg_row_start(&graph, vertices[i]);
        lasts[i] = mg_row_start(&graph, vertices[i] + 1);
        prefetch_edges(&graph, firsts[i], type);
    }
    for (uint64_t i = 0; i < live; i++) {
        uint64_t e = firsts[i], last = lasts[i];
        if (last - e <= MG_SHORT_ROW) {
            listed = mg_batch_add(&batch, listed, (uint32_t)i, e, last);
            continue;
        }
        for (uint64_t line = 1; i + AHEAD < live && line <= LINES_AHEAD; line++)
            prefetch_edges(&graph, firsts[i + AHEAD] + 8 * line, type);
        while (e < last) {
            uint64_t stop = last - e < CANDIDATES / 2 ? last : e + CANDIDATES / 2;
            for (uint64_t key = keys[i]; e < stop; e++)
                count = consider(&list, count, &graph, distances, key, e, type);
            if (count >= CANDIDATES / 2) {
                apply(p, queue, &list, count, type);
                count = 0;
            }
        }
    }
    _Static_assert(MG_BATCH_ENTRIES <= CANDIDATES / 2, "a batch must fit the rest of the list");
    for (uint64_t k = 0; k < listed; k++)
        count = consider(&list, count, &graph, distances, keys[batch.row[k]], batch.entry[k], type);
    apply(p, queue, &list, count, type);
}

/* Queues again the items that are not stale. */
MG_SPECIALIZED void deal(const paths *p, mg_buckets *queue, const mg_queued *items, uint64_t count,
                         mg_type type)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = load_key(p->distances, items[i].vertex, type);
        uint64_t bucket = bucket_of(p, key, type);
        if (tag_of(key) == items[i].tag && bucket >= p->bucket)
            mg_buckets_add(queue, mg_bin_of(bucket, p->bucket), items[i]);
    }
}

MG_SPECIALIZED void process(const paths *p, uint64_t first, uint64_t end, unsigned thread,
                            mg_type type)
{
    for (unsigned owner = 0; first < end;) {
        while (first >= p->ends[owner])
            owner++;
        const mg_bin *taken = &p->queues[owner].taken;
        const mg_queued *items = taken->items + (taken->count - (p->ends[owner] - first));
        uint64_t count = (end < p->ends[owner] ? end : p->ends[owner]) - first;
        count = count < MG_BATCH_ROWS ? count : MG_BATCH_ROWS;
        if (p->dealing)
            deal(p, &p->queues[thread], items, count, type);
        else
            scan(p, &p->queues[thread], items, count, type);
        first += count;
    }
}

static void process_items(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    const paths *p = context;
    if (p->type == MG_UINT32)
        process(p, first, end, thread, MG_UINT32);
    else if (p->type == MG_UINT64)
        process(p, first, end, thread, MG_UINT64);
    else if (p->type == MG_FP32)
        process(p, first, end, thread, MG_FP32);
    else
        process(p, first, end, thread, MG_FP64);
}

/* Takes the lowest bin of all the queues, and returns its number of items. */
static uint64_t begin_round(paths *p)
{
    unsigned bin = MG_BINS;
    for (unsigned t = 0; t < p->threads; t++)
        bin = mg_buckets_first(&p->queues[t], bin);
    if (bin == MG_BINS)
        return 0;
    p->bucket = mg_first_bucket_of(bin, p->bucket);
    p->dealing = bin >= MG_DIGIT_VALUES;
    uint64_t items = 0;
    for (unsigned t = 0; t < p->threads; t++) {
        mg_buckets_take(&p->queues[t], bin);
        items += p->queues[t].taken.count;
        p->ends[t] = items;
    }
    return items;
}

/* From the degrees of a few of the round's vertices. The first rounds are few hubs. */
static uint64_t estimate_edges(const paths *p, uint64_t items)
{
    enum { SAMPLES = 4 };
    uint64_t edges = 0, sampled = 0;
    for (unsigned t = 0; t < p->threads && sampled < SAMPLES; t++)
        for (uint32_t i = 0; i < p->queues[t].taken.count && sampled < SAMPLES; i++, sampled++)
            edges += mg_row_length(&p->graph, p->queues[t].taken.items[i].vertex);
    return sampled ? items * (edges / sampled + MG_ROW_WORK) : 0;
}

static void fill_unreachable(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const paths *p = context;
    uint64_t infinity = p->infinity;
    if (mg_type_bytes(p->type) == 4)
        for (uint32_t *keys = p->distances; first < end; first++)
            keys[first] = (uint32_t)infinity;
    else
        for (uint64_t *keys = p->distances; first < end; first++)
            keys[first] = infinity;
}

static void run_rounds(paths *p, mg_thread_team *team)
{
    for (uint64_t items; (items = begin_round(p));) {
        uint64_t chunks =
            p->threads == 1 ? 0 : estimate_edges(p, items) / mg_threshold(PARALLEL_EDGES / 4);
        p->shared = chunks >= 4;
        chunks = chunks < p->threads * UINT64_C(16) ? chunks : p->threads * UINT64_C(16);
        mg_team_for(team, items, p->shared ? items / chunks + 1 : items, process_items, p);
    }
}

mg_status mg_native_sssp(mg_native_run *run)
{
    mg_type type = run->matrix->type;
    paths p = {.type = type == MG_INT32   ? MG_UINT32
                       : type == MG_INT64 ? MG_UINT64
                                          : type,
               .infinity = mg_unreachable(type),
               .threads = mg_team_size(run->team)};
    double width;
    MG_CHECK(mg_type_is_weight(type) ? MG_OK : MG_UNSUPPORTED_TYPE);
    MG_CHECK(mg_bucket_width(&width, run));
    MG_CHECK(mg_adjacency_get(&p.graph, run, MG_OUT_EDGES));
    p.scale = 1 / width;
    while (p.shift < 62 && (double)(UINT64_C(3) << p.shift) <= 2 * width)
        p.shift++;
    p.distances = mg_result_values(run, 0, type, run->vertices);
    p.queues = mg_scratch_array(&run->memory, p.threads, sizeof *p.queues);
    mg_native_charge(&run->memory, (uint64_t)QUEUE_BYTES_PER_VERTEX * run->vertices);
    MG_CHECK(run->memory.status);

    uint32_t source = (uint32_t)run->call->sources[0];
    mg_team_for(run->team, run->vertices, 8 * mg_vertex_grain(), fill_unreachable, &p);
    lower_key(p.distances, source, 0, p.type, false);
    mg_buckets_add(p.queues, 0, (mg_queued){source, tag_of(0)});
    run_rounds(&p, run->team);

    bool failed = false;
    for (unsigned t = 0; t < p.threads; t++) {
        failed |= p.queues[t].failed;
        mg_buckets_free(&p.queues[t]);
    }
    return failed ? MG_NO_HOST_MEMORY : MG_OK;
}
