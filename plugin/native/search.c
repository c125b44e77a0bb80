/* Direction-optimising breadth-first search (Beamer, Asanovic and Patterson, 2012).
 *
 * A push follows the frontier's out-edges. A pull lets each unvisited vertex scan its in-edges for
 * any visited vertex, which can only be one of the frontier. Both append to one queue. The only
 * random access is to the visited bits, which stay in the cache, and to the rows themselves, which
 * are prefetched. */
#include "native/search.h"

#include "native/batch.h"

enum {
    FOUND_CAPACITY = 1024, /* vertices that a thread collects before it appends them to the queue */
    PULL_WORDS = FOUND_CAPACITY / 64,
    PARALLEL_EDGES = 16 << 10 /* fewer are pushed by one thread, without atomics */
};

typedef struct {
    uint32_t vertices[FOUND_CAPACITY], parents[FOUND_CAPACITY];
} found_list;

static uint64_t words_of(const mg_search *search)
{
    return (search->out.vertices + UINT64_C(63)) / 64;
}

/* Also starts to fetch their rows, which the next level reads. */
static uint64_t count_edges(const mg_adjacency *graph, const uint32_t *vertices, uint64_t count)
{
    const mg_adjacency out = *graph;
    uint64_t edges = 0;
    for (uint64_t i = 0; i < count; i++)
        edges += mg_row_length(&out, vertices[i]);
    return edges;
}

static void append(mg_search *search, const found_list *found, uint32_t count)
{
    uint32_t at = atomic_fetch_add(&search->tail, count);
    memcpy(search->order + at, found->vertices, count * sizeof *found->vertices);
    if (search->parents)
        memcpy(search->parents + at, found->parents, count * sizeof *found->parents);
    search->next_edges += count_edges(&search->out, found->vertices, count);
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
    append(search, found, count);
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
    for (uint64_t i = first; i < end;) {
        uint64_t listed = 0;
        for (uint64_t stop = end - i < MG_BATCH_ROWS ? end : i + MG_BATCH_ROWS; i < stop; i++) {
            mg_prefetch_rows(&out, frontier, i, end);
            uint32_t from = frontier[i];
            uint64_t e = mg_row_start(&out, from), last = mg_row_start(&out, from + 1);
            if (last - e <= MG_SHORT_ROW)
                listed = mg_batch_add(&batch, listed, from, e, last);
            else
                for (; e < last; e++)
                    count =
                        follow(search, visited, &found, count, from, mg_neighbor(&out, e), shared);
        }
        for (uint64_t k = 0; k < listed; k++)
            count = follow(search, visited, &found, count, batch.row[k],
                           mg_neighbor(&out, batch.entry[k]), shared);
    }
    append(search, &found, count);
}

static void push_shared(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    push(context, first, end, true);
}

static void push_level(mg_search *search, uint64_t vertices, uint64_t edges)
{
    unsigned threads = mg_team_size(search->team);
    if (threads == 1 || edges < mg_threshold(PARALLEL_EDGES)) {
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
    uint32_t listed = list_candidates(candidates, search, first, end);
    memcpy(next + first, visited + first, (end - first) * sizeof *next);
    for (uint32_t i = 0; i < listed && i < AHEAD; i++)
        mg_prefetch_entry(&in, mg_row_start(&in, candidates[i]));
    for (uint32_t i = 0; i < listed; i++) {
        if (i + AHEAD < listed) {
            uint64_t later = mg_row_start(&in, candidates[i + AHEAD]);
            mg_prefetch_entry(&in, later);
            mg_prefetch_entry(&in, later + 4);
        }
        uint32_t to = candidates[i];
        for (uint64_t e = mg_row_start(&in, to), last = mg_row_start(&in, to + 1); e < last; e++) {
            uint32_t from = mg_neighbor(&in, e);
            if (visited[from / 64] >> from % 64 & 1) {
                next[to / 64] |= UINT64_C(1) << to % 64;
                found.vertices[count] = to;
                found.parents[count++] = from;
                break;
            }
        }
    }
    append(search, &found, count);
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
    while (search->tail > search->starts[search->levels]) {
        uint64_t vertices = search->tail - search->starts[search->levels];
        uint64_t edges = atomic_exchange(&search->next_edges, 0);
        search->starts[++search->levels] = search->tail;
        unexplored_edges -= edges;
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

mg_status mg_search_prepare(mg_search *search, mg_native_run *run, mg_thread_team *team,
                            const mg_adjacency *out, const mg_adjacency *in, bool with_parents)
{
    mg_native_memory *memory = &run->memory;
    uint64_t n = out->vertices;
    *search = (mg_search){.team = team, .out = *out, .in = in ? *in : *out, .can_pull = in};
    search->order = mg_scratch_array(memory, n, sizeof *search->order);
    search->starts = mg_scratch_array(memory, n + 1, sizeof *search->starts);
    if (with_parents)
        search->parents = mg_scratch_array(memory, n, sizeof *search->parents);
    search->visited = mg_scratch_array(memory, words_of(search), sizeof(uint64_t));
    if (in)
        search->next_visited = mg_scratch_array(memory, words_of(search), sizeof(uint64_t));
    return memory->status;
}
