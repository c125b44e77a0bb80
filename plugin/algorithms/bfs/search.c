/* Direction-optimising breadth-first search (Beamer, Asanovic and Patterson, 2012).
 *
 * A push follows the frontier's out-edges. A pull lets each unvisited vertex scan its in-edges for
 * any visited vertex, which can only be one of the frontier. Both append to one queue. The only
 * random access is to the visited bits, which stay in the cache, and to the rows themselves, which
 * are prefetched. */
#include "algorithms/bfs/search.h"

#include <stdlib.h>

#include "algorithms/bfs/search_narrow.h"
#include "algorithms/native/batch.h"

enum {
    FOUND_CAPACITY = 1024, /* vertices that a thread collects before it appends them to the queue */
    PULL_WORDS = FOUND_CAPACITY / 64,
    LONG_QUEUE = 1 << 20,
    THIN_EDGES = 16,           /* a level with no more is pushed by the plainest of loops */
    PARALLEL_EDGES = 16 << 10, /* fewer are pushed by one thread, without atomics */
    /* Claiming a vertex on several threads moves a cache line between cores, which costs as much as
       following this many edges. */
    CLAIM_COST = 6
};

typedef struct {
    uint32_t vertices[FOUND_CAPACITY], parents[FOUND_CAPACITY];
} found_list;

static uint64_t words_of(const mg_search *search)
{
    return (search->out.vertices + UINT64_C(63)) / 64;
}

/* Only choices of method depend on the count, so a full list, which belongs to a large level, is
 * merely sampled. */
static uint64_t count_edges(const mg_adjacency *graph, const uint32_t *vertices, uint64_t count,
                            bool prefetching)
{
    const mg_adjacency out = *graph;
    uint64_t edges = 0, step = count == FOUND_CAPACITY ? 8 : 1;
    for (uint64_t i = 0; i < count; i += step) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it takes a new list for a full one
        edges += mg_row_length(&out, vertices[i]);
        if (prefetching)
            mg_prefetch_entry(&out, mg_row_start(&out, vertices[i]));
    }
    return edges * step;
}

/* `read_soon` starts to fetch their rows, for a level that is small enough to stay in the cache. */
static void append(mg_search *search, const found_list *found, uint32_t count, bool read_soon)
{
    uint32_t at = atomic_fetch_add(&search->tail, count);
    memcpy(search->order + at, found->vertices, count * sizeof *found->vertices);
    if (search->parents)
        memcpy(search->parents + at, found->parents, count * sizeof *found->parents);
    search->next_edges += count_edges(&search->out, found->vertices, count, read_soon);
}

/* Marks the vertex, and returns whether this call was the one to do so. */
MG_SPECIALIZED bool claim(uint64_t *visited, uint32_t vertex, bool shared)
{
    uint64_t *word = visited + vertex / 64, bit = UINT64_C(1) << vertex % 64;
    if (shared)
        return !(__atomic_load_n(word, __ATOMIC_RELAXED) & bit) &&
               !(__atomic_fetch_or(word, bit, __ATOMIC_RELAXED) & bit);
    uint64_t before = *word;
    *word = before | bit;
    return !(before & bit);
}

/* Follows one edge, without a branch on its outcome. Returns the new length of the list. */
MG_SPECIALIZED uint32_t follow(mg_search *search, uint64_t *visited, found_list *found,
                               uint32_t count, uint32_t from, uint32_t to, bool shared)
{
    found->vertices[count] = to;
    found->parents[count] = from;
    count += claim(visited, to, shared);
    if (count < FOUND_CAPACITY)
        return count;
    append(search, found, count, false);
    return 0;
}

MG_SPECIALIZED void push(mg_search *search, uint64_t first, uint64_t end, bool shared)
{
    const mg_adjacency out = search->out;
    const uint32_t *frontier = search->order + search->starts[search->levels - 1];
    uint64_t *visited = search->visited;
    found_list found;
    mg_batch batch;
    uint32_t count = 0;
    for (uint64_t at = first; at < end; at += MG_BATCH_ROWS) {
        const uint32_t *rows = frontier + at;
        mg_batch_fill(&batch, &out, rows,
                      end - at < MG_BATCH_ROWS ? (uint32_t)(end - at) : MG_BATCH_ROWS);
        for (uint64_t k = 0, listed = batch.short_entries; k < listed; k++)
            count = follow(search, visited, &found, count, rows[batch.owner[k]],
                           mg_neighbor(&out, batch.entry[k]), shared);
        for (uint32_t k = 0; k < batch.long_count; k++) {
            uint32_t i = batch.long_rows[k], from = rows[i];
            mg_batch_prefetch(&batch, &out, k);
            for (uint64_t e = batch.first[i], last = batch.end[i]; e < last; e++)
                count = follow(search, visited, &found, count, from, mg_neighbor(&out, e), shared);
        }
    }
    append(search, &found, count, true);
}

static void push_shared(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    push(context, first, end, true);
}

static void push_level(mg_search *search, uint64_t vertices, uint64_t edges)
{
    unsigned threads = mg_team_size(search->team);
    uint64_t unvisited = search->out.vertices - search->tail;
    uint64_t claims = mg_native_is_eager() ? 0 : edges < unvisited ? edges : unvisited;
    if ((threads - 1) * edges <= CLAIM_COST * claims || edges < mg_threshold(PARALLEL_EDGES)) {
        push(search, 0, vertices, false);
        return;
    }
    uint64_t chunks = edges / mg_threshold(PARALLEL_EDGES / 4);
    chunks = chunks < threads * UINT64_C(16) ? chunks : threads * UINT64_C(16);
    mg_team_for(search->team, vertices, vertices / chunks + 1, push_shared, search);
}

/* Lists the unvisited vertices of some words that have in-edges. */
static uint32_t list_candidates(uint32_t *candidates, const mg_search *search, uint64_t first,
                                uint64_t end)
{
    const mg_adjacency in = search->in;
    uint32_t count = 0;
    for (uint64_t word = first; word < end; word++) {
        uint64_t unvisited = ~search->visited[word], beyond = in.vertices - word * 64;
        if (beyond < 64)
            unvisited &= (UINT64_C(1) << beyond) - 1;
        for (; unvisited; unvisited &= unvisited - 1) {
            uint32_t vertex = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(unvisited);
            candidates[count] = vertex;
            count += mg_row_length(&in, vertex) > 0;
        }
    }
    return count;
}

/* The same, for those whose heads meet no visited vertex. The others go straight to `found`, which
 * has room for both. Whether a head meets one is a coin toss, so nothing branches on it. */
static uint32_t pull_heads(uint32_t *candidates, found_list *found, uint32_t *found_count,
                           const mg_search *search, uint64_t first, uint64_t end)
{
    const uint64_t *visited = search->visited;
    uint32_t count = 0, met = 0;
    for (uint64_t word = first; word < end; word++) {
        uint64_t unvisited = ~visited[word], beyond = search->in.vertices - word * 64, reached = 0;
        if (beyond < 64)
            unvisited &= (UINT64_C(1) << beyond) - 1;
        for (; unvisited; unvisited &= unvisited - 1) {
            uint32_t vertex = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(unvisited);
            const uint32_t *head = search->heads + (uint64_t)vertex * MG_HEAD;
            uint32_t meets = 0;
            for (int k = 0; k < MG_HEAD; k++)
                meets |= (uint32_t)(visited[head[k] / 64] >> head[k] % 64 & 1) << k;
            found->vertices[met] = vertex;
            found->parents[met] = head[__builtin_ctz(meets | 1U << (MG_HEAD - 1))];
            met += meets != 0;
            reached |= (uint64_t)(meets != 0) << vertex % 64;
            candidates[count] = vertex;
            count += (meets == 0) & (mg_row_length(&search->in, vertex) > MG_HEAD);
        }
        search->next_visited[word] |= reached;
    }
    *found_count = met;
    return count;
}

/* A chunk owns its words of next_visited, so there are no atomics. */
static void pull_words(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    enum { AHEAD = 16 };
    mg_search *search = context;
    const mg_adjacency in = search->in;
    const uint64_t *visited = search->visited;
    uint64_t *next = search->next_visited;
    found_list found;
    uint32_t candidates[FOUND_CAPACITY], count = 0;
    memcpy(next + first, visited + first, (end - first) * sizeof *next);
    uint32_t listed = search->heads ? pull_heads(candidates, &found, &count, search, first, end)
                                    : list_candidates(candidates, search, first, end);
    uint64_t skipped = search->heads ? MG_HEAD : 0;
    /* NOLINTBEGIN(clang-analyzer-core.*): `listed` grows by 0 or 1 for each candidate written */
    for (uint32_t i = 0; i < listed && i < AHEAD; i++)
        mg_prefetch_entry(&in, mg_row_start(&in, candidates[i]) + skipped);
    for (uint32_t i = 0; i < listed; i++) {
        if (i + AHEAD < listed) {
            uint64_t later = mg_row_start(&in, candidates[i + AHEAD]) + skipped;
            mg_prefetch_entry(&in, later);
            mg_prefetch_entry(&in, later + 4);
        }
        uint32_t to = candidates[i];
        for (uint64_t e = mg_row_start(&in, to) + skipped, last = mg_row_start(&in, to + 1);
             e < last; e++) {
            uint32_t from = mg_neighbor(&in, e);
            if (visited[from / 64] >> from % 64 & 1) {
                next[to / 64] |= UINT64_C(1) << to % 64;
                found.vertices[count] = to;
                found.parents[count++] = from;
                break;
            }
        }
    }
    /* NOLINTEND(clang-analyzer-core.*) */
    append(search, &found, count, false);
}

static void pull_level(mg_search *search)
{
    mg_team_for(search->team, words_of(search), mg_native_is_eager() ? 1 : PULL_WORDS, pull_words,
                search);
    uint64_t *before = search->visited;
    search->visited = search->next_visited;
    search->next_visited = before;
}

/* Compares costs in units of one pushed edge. A pull looks at every word and unvisited vertex, and
 * scans a row until it meets the frontier, which holds about `edges` of the entries that are left.
 * Demanding a fixed share of those also bounds the number of pulls. */
static bool pull_pays(const mg_search *search, uint64_t edges, uint64_t unexplored_edges)
{
    enum { LEAST_SHARE = 20 };
    if (edges < unexplored_edges / LEAST_SHARE || edges < words_of(search))
        return false;
    double unvisited = search->out.vertices - search->tail, left = (double)unexplored_edges;
    double scanned = unvisited * (left / (double)edges + 1);
    return unvisited / 2 + (scanned < left ? scanned : left) / 2 < (double)edges;
}

static void forget_visits(mg_search *search)
{
    if (search->reached > words_of(search))
        memset(search->visited, 0, words_of(search) * sizeof *search->visited);
    else
        for (uint32_t i = 0; i < search->reached; i++)
            search->visited[search->order[i] / 64] = 0;
}

void mg_search_run(mg_search *search, uint32_t source)
{
    forget_visits(search);
    claim(search->visited, source, false);
    search->order[0] = source;
    if (search->parents)
        search->parents[0] = source;
    search->tail = 1;
    search->next_edges = mg_row_length(&search->out, source);
    search->levels = 0;
    uint64_t unexplored_edges = search->out.entries;
    const uint64_t thin_edges = mg_threshold(THIN_EDGES);
    while (search->tail > search->starts[search->levels]) {
        uint64_t vertices = search->tail - search->starts[search->levels];
        uint64_t edges = atomic_exchange(&search->next_edges, 0);
        search->edges[search->levels] = (float)edges;
        search->starts[++search->levels] = search->tail;
        if (mg_search_ends_at(search, search->levels - 1, search->tail))
            break;
        mg_team_poll(search->team);
        unexplored_edges -= edges < unexplored_edges ? edges : unexplored_edges;
        if (edges <= thin_edges) {
            edges = mg_push_thin_levels(search, thin_edges);
            unexplored_edges -= edges < unexplored_edges ? edges : unexplored_edges;
            continue;
        }
        if (search->levels == 1) {
            mg_push_source(search);
            continue;
        }
        bool pays = pull_pays(search, edges, unexplored_edges);
        if (pays && search->can_pull)
            pull_level(search);
        else
            push_level(search, vertices, edges);
        if (pays && !search->can_pull)
            search->missed_entries += edges;
    }
    search->reached = search->tail;
}

void mg_search_sort_levels(mg_search *search)
{
    uint64_t words = words_of(search), *bits = search->next_visited;
    for (uint32_t level = 0; level < search->levels; level++) {
        uint32_t *vertices = search->order + search->starts[level];
        uint32_t count = search->starts[level + 1] - search->starts[level], descents = 0;
        if (count < words / 2 || count < mg_threshold(4096))
            continue;
        for (uint32_t i = 1; i < count; i++)
            descents += vertices[i] < vertices[i - 1];
        if (descents < count / 16)
            continue; /* as after a pull */
        memset(bits, 0, words * sizeof *bits);
        for (uint32_t i = 0; i < count; i++)
            claim(bits, vertices[i], false);
        for (uint64_t word = 0; word < words; word++)
            for (uint64_t rest = bits[word]; rest; rest &= rest - 1)
                *vertices++ = (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(rest);
    }
}

static void free_list(void *owner, uint64_t bytes)
{
    (void)bytes;
    free(*(void **)owner);
}

/* A list of 32-bit elements, of which a short search touches only the start. Mapping huge pages for
 * it would take many times as long as such a search. */
static void *list_in_small_pages(mg_native_memory *memory, uint64_t count)
{
    void **owner = mg_scratch_array(memory, 1, sizeof *owner);
    if (!owner || !mg_native_charge(memory, count * sizeof(uint32_t)))
        return NULL;
    mg_array_on_free(owner, free_list);
    *owner = malloc(count * sizeof(uint32_t));
    if (!*owner)
        memory->status = MG_NO_HOST_MEMORY;
    return *owner;
}

/* A long queue is worth its huge pages. */
static uint32_t *new_queue(mg_native_run *run, uint64_t count)
{
    return count < LONG_QUEUE || run->call->reaches_little
               ? list_in_small_pages(&run->memory, count)
               : mg_uncleared_array(&run->memory, count, sizeof(uint32_t));
}

mg_status mg_search_prepare(mg_search *search, mg_native_run *run, mg_thread_team *team,
                            const mg_adjacency *out, const mg_adjacency *in, bool with_parents)
{
    mg_native_memory *memory = &run->memory;
    uint64_t n = out->vertices;
    *search = (mg_search){.team = team, .out = *out, .in = in ? *in : *out, .can_pull = in};
    search->last_level = search->destination = UINT32_MAX;
    search->order = new_queue(run, n);
    search->starts = list_in_small_pages(memory, n + 1);
    search->edges = list_in_small_pages(memory, n);
    if (search->starts)
        search->starts[0] = 0;
    if (with_parents)
        search->parents = new_queue(run, n);
    search->visited = mg_scratch_array(memory, words_of(search), sizeof(uint64_t));
    if (in)
        search->next_visited = mg_scratch_array(memory, words_of(search), sizeof(uint64_t));
    return memory->status;
}
