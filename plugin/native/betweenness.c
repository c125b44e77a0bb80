/* Betweenness centrality by Brandes' algorithm (2001), as two sweeps of sums over the levels that a
 * breadth-first search has found.
 *
 * Going down, a vertex's number of shortest paths is the sum of its in-neighbours' numbers. Going
 * up, its dependency is that number times the sum, over its out-neighbours on the next level, of
 * (1 + dependency) / paths. In each sweep a level's terms are published only when the level is
 * complete, and every other neighbour's term is still zero. So a sum tests no levels and needs no
 * atomics, and its bits do not depend on the threads.
 *
 * Path counts overflow FP64 on a chain of 1,024 diamonds or on a large grid, and within one level
 * they can differ by more than its range. When one grows too large, the source is counted again
 * with an exponent beside each number. */
#include "native/batch.h"
#include "native/search.h"

/* mantissa * STEP^exponent. The mantissa is 0, or from 1 up to STEP. */
typedef struct {
    double mantissa;
    int32_t exponent;
} big_real;

static const double STEP = 0x1p256, LARGEST_PLAIN = 0x1p900;

/* For a mantissa that is out of range by less than a step. */
static big_real normalized(double mantissa, int32_t exponent)
{
    if (mantissa >= STEP)
        return (big_real){mantissa / STEP, exponent + 1};
    return mantissa < 1 ? (big_real){mantissa * STEP, exponent - 1}
                        : (big_real){mantissa, exponent};
}

/* Not normalized. A term two steps down is below the other's last digit. */
static inline big_real big_sum(big_real a, big_real b)
{
    if (a.mantissa == 0 || b.mantissa == 0)
        return a.mantissa == 0 ? b : a;
    big_real larger = a.exponent > b.exponent ? a : b, smaller = a.exponent > b.exponent ? b : a;
    int32_t gap = larger.exponent - smaller.exponent;
    larger.mantissa += gap == 0 ? smaller.mantissa : gap == 1 ? smaller.mantissa / STEP : 0;
    return larger;
}

/* For a product that is at most the number of vertices, so its exponent is not above 0. */
static double plain_product(big_real a, big_real b)
{
    double product = a.mantissa * b.mantissa;
    for (int32_t exponent = a.exponent + b.exponent; exponent < 0 && product > 0; exponent++)
        product /= STEP;
    return product;
}

/* The memory for one source at a time. */
typedef struct {
    mg_search search;
    double *terms;      /* by vertex; all zero between sweeps */
    double *paths;      /* by position in the search's order; going up, the term replaces it */
    double *centrality; /* the sum over this sweeper's sources */
    int32_t *term_exponents, *path_exponents;
    uint32_t base; /* the position of the level in progress */
    bool upward;
    atomic_bool big; /* numbers have exponents; it stays set for later sources */
    bool was_big;    /* as the sweep began */
} sweeper;

static inline double sum_row(const mg_adjacency *graph, const double *terms, uint64_t e,
                             uint64_t last)
{
    double even = 0, odd = 0;
    for (; e + 2 <= last; e += 2) {
        even += terms[mg_neighbor(graph, e)];
        odd += terms[mg_neighbor(graph, e + 1)];
    }
    return e < last ? even + odd + terms[mg_neighbor(graph, e)] : even + odd;
}

/* sums[i] = the sum of the terms of rows[i], for up to MG_BATCH_ROWS rows. */
static void sum_rows(double *sums, const mg_adjacency *adjacency, const double *terms,
                     const uint32_t *rows, uint32_t count)
{
    enum { AHEAD = 4, LINES_AHEAD = 4 };
    const mg_adjacency graph = *adjacency;
    uint64_t firsts[MG_BATCH_ROWS], lasts[MG_BATCH_ROWS], listed = 0;
    mg_batch batch;
    for (uint32_t i = 0; i < count; i++) {
        firsts[i] = mg_row_start(&graph, rows[i]);
        lasts[i] = mg_row_start(&graph, rows[i] + 1);
        mg_prefetch_entry(&graph, firsts[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        sums[i] = 0;
        if (lasts[i] - firsts[i] <= MG_SHORT_ROW) {
            listed = mg_batch_add(&batch, listed, i, firsts[i], lasts[i]);
            continue;
        }
        for (uint64_t line = 1; i + AHEAD < count && line <= LINES_AHEAD; line++)
            mg_prefetch_entry(&graph, firsts[i + AHEAD] + 8 * line);
        sums[i] = sum_row(&graph, terms, firsts[i], lasts[i]);
    }
    for (uint64_t k = 0; k < listed; k++)
        sums[batch.row[k]] += terms[mg_neighbor(&graph, batch.entry[k])];
}

static void sum_plain(sweeper *s, uint64_t first, uint64_t end)
{
    const uint32_t *order = s->search.order;
    double sums[MG_BATCH_ROWS], *paths = s->paths, *centrality = s->centrality;
    bool overflows = false;
    for (uint64_t at = first; at < end; at += MG_BATCH_ROWS) {
        uint32_t count = end - at < MG_BATCH_ROWS ? (uint32_t)(end - at) : MG_BATCH_ROWS;
        sum_rows(sums, s->upward ? &s->search.out : &s->search.in, s->terms, order + at, count);
        if (s->upward)
            for (uint32_t i = 0; i < count; i++) {
                double dependency = paths[at + i] * sums[i];
                centrality[order[at + i]] += dependency;
                paths[at + i] = (1 + dependency) / paths[at + i];
            }
        else
            for (uint32_t i = 0; i < count; i++) {
                paths[at + i] = sums[i];
                overflows |= sums[i] > LARGEST_PLAIN;
            }
    }
    if (overflows)
        s->big = true;
}

static void sum_big(const sweeper *s, uint64_t first, uint64_t end)
{
    const mg_adjacency graph = s->upward ? s->search.out : s->search.in;
    for (uint64_t at = first; at < end; at++) {
        mg_prefetch_rows(&graph, s->search.order, at, end);
        uint32_t vertex = s->search.order[at];
        big_real sum = {0, 0};
        for (uint64_t e = mg_row_start(&graph, vertex), last = mg_row_start(&graph, vertex + 1);
             e < last; e++) {
            uint32_t other = mg_neighbor(&graph, e);
            sum = big_sum(sum, (big_real){s->terms[other], s->term_exponents[other]});
        }
        if (s->upward) {
            big_real paths = {s->paths[at], s->path_exponents[at]};
            double dependency = plain_product(paths, sum);
            s->centrality[vertex] += dependency;
            sum = (big_real){(1 + dependency) / paths.mantissa, -paths.exponent};
        }
        sum = normalized(sum.mantissa, sum.exponent);
        s->paths[at] = sum.mantissa;
        s->path_exponents[at] = sum.exponent;
    }
}

static void sum_level(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    sweeper *s = context;
    if (s->was_big)
        sum_big(s, s->base + first, s->base + end);
    else
        sum_plain(s, s->base + first, s->base + end);
}

static void publish_level(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const sweeper *s = context;
    const uint32_t *order = s->search.order;
    for (uint64_t at = s->base + first; at < s->base + end; at++)
        s->terms[order[at]] = s->paths[at];
    for (uint64_t at = s->base + first; s->was_big && at < s->base + end; at++)
        s->term_exponents[order[at]] = s->path_exponents[at];
}

static void sweep_level(sweeper *s, uint32_t level)
{
    const mg_search *search = &s->search;
    s->base = search->starts[level];
    uint64_t count = search->starts[level + 1] - s->base;
    /* The first levels of a graph with hubs have few vertices, and many edges for each. */
    uint64_t degree = mg_row_length(&search->out, search->order[s->base]) / 2 +
                      search->out.entries / search->out.vertices + MG_ROW_WORK;
    uint64_t grain = mg_threshold(8 << 10) / degree + 1;
    uint64_t coarse = count / mg_team_size(search->team) / 64;
    mg_team_for(search->team, count, grain > coarse ? grain : coarse, sum_level, s);
    mg_team_for(search->team, count, mg_vertex_grain(), publish_level, s);
}

static void clear_terms(sweeper *s)
{
    const mg_search *search = &s->search;
    if (search->reached > search->out.vertices / 16)
        mg_team_fill(search->team, s->terms, 0, search->out.vertices * sizeof *s->terms);
    else
        for (uint32_t at = 0; at < search->reached; at++)
            s->terms[search->order[at]] = 0;
}

/* Returns false if plain numbers turned out too small. */
static bool count_paths(sweeper *s)
{
    uint32_t source = s->search.order[0];
    s->upward = false;
    s->was_big = s->big;
    s->terms[source] = 1;
    if (s->was_big)
        s->term_exponents[source] = 0;
    for (uint32_t level = 1; level < s->search.levels && s->was_big == s->big; level++)
        sweep_level(s, level);
    clear_terms(s);
    return s->was_big == s->big;
}

static void add_source(sweeper *s, uint32_t source)
{
    mg_search_run(&s->search, source);
    if (!count_paths(s))
        count_paths(s);
    s->upward = true;
    for (uint32_t level = s->search.levels - 1; level > 0; level--)
        sweep_level(s, level);
    clear_terms(s);
}

typedef struct {
    const mg_call *call;
    sweeper *sweepers;
    uint64_t count;
} sweeper_set;

/* The sources are dealt in turn, so the sums do not depend on which thread runs a sweeper. */
static void add_sources(void *context, uint64_t index, uint64_t end, unsigned thread)
{
    (void)end;
    (void)thread;
    const sweeper_set *set = context;
    for (uint64_t i = index; i < set->call->source_count; i += set->count)
        add_source(&set->sweepers[index], (uint32_t)set->call->sources[i]);
}

static void gather_centrality(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const sweeper_set *set = context;
    double *total = set->sweepers[0].centrality;
    for (uint64_t i = 1; i < set->count; i++)
        for (uint64_t v = first; v < end; v++)
            total[v] += set->sweepers[i].centrality[v];
}

/* The levels of a small graph, or of one with few edges a vertex, are too small to share among
 * threads. Each thread then takes its own sources, which costs memory for each. */
static uint64_t count_sweepers(mg_native_run *run, const mg_adjacency *out)
{
    enum { BYTES_PER_VERTEX = 44, LOW_DEGREE = 8, SMALL_WORK = 1 << 20 };
    uint64_t threads = mg_team_size(run->team), sources = run->call->source_count;
    uint64_t count = sources < threads ? sources : threads;
    bool thin = out->entries < (uint64_t)LOW_DEGREE * out->vertices ||
                mg_graph_work(out) < mg_threshold(SMALL_WORK) * threads;
    if (!thin || count == 0)
        return 1;
    while (count > 1 &&
           !mg_native_affords(&run->memory, 2 * count * BYTES_PER_VERTEX * out->vertices))
        count /= 2;
    return count;
}

mg_status mg_native_betweenness(mg_native_run *run)
{
    mg_native_memory *memory = &run->memory;
    uint64_t n = run->vertices;
    mg_adjacency out, in;
    MG_CHECK(mg_adjacency_get(&out, run, MG_OUT_EDGES));
    MG_CHECK(mg_adjacency_get(&in, run, MG_IN_EDGES));
    sweeper_set set = {.call = run->call, .count = count_sweepers(run, &out)};
    set.sweepers = mg_scratch_array(memory, set.count, sizeof *set.sweepers);
    MG_CHECK(memory->status);
    for (uint64_t i = 0; i < set.count; i++) {
        sweeper *s = &set.sweepers[i];
        s->terms = mg_scratch_array(memory, n, sizeof *s->terms);
        s->paths = mg_scratch_array(memory, n, sizeof *s->paths);
        /* Their pages are not touched, and so take no memory, unless numbers grow big. */
        s->term_exponents = mg_scratch_array(memory, n, sizeof *s->term_exponents);
        s->path_exponents = mg_scratch_array(memory, n, sizeof *s->path_exponents);
        s->centrality = i ? mg_scratch_array(memory, n, sizeof *s->centrality)
                          : mg_result_values(run, 0, MG_FP64, n);
        MG_CHECK(mg_search_prepare(&s->search, run, set.count == 1 ? run->team : NULL, &out, &in,
                                   false));
    }
    mg_team_fill(run->team, set.sweepers[0].centrality, 0, n * sizeof(double));
    if (set.count == 1) {
        add_sources(&set, 0, 1, 0);
        return MG_OK;
    }
    mg_team_for(run->team, set.count, 1, add_sources, &set);
    mg_team_for(run->team, n, mg_vertex_grain(), gather_centrality, &set);
    return MG_OK;
}
