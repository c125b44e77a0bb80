/* Connected components by Afforest (Sutton, Ben-Nun and Barak, 2018), on a lock-free union-find in
 * which a parent is never larger than its child. So a root is the smallest vertex of its tree.
 *
 * Two edges of each vertex are linked first, which in most graphs forms one giant tree. If the
 * pattern is symmetric, the giant's vertices can then skip their other edges, since an edge that
 * leaves the giant is also stored at its other end. */
#include "algorithms/components/components.h"
#include "algorithms/native/graph.h"

enum { SAMPLES = 64 };

typedef struct {
    mg_adjacency graph;
    uint32_t *parents; /* and in the end the labels */
    uint32_t *second;  /* the other neighbour that each vertex links early, or itself */
    uint32_t skipped;  /* the root of the tree whose vertices skip their edges, or UINT32_MAX */
} forest;

static inline uint32_t parent_of(const uint32_t *parents, uint32_t vertex)
{
    return __atomic_load_n(parents + vertex, __ATOMIC_RELAXED);
}

/* Halves the path as it climbs. Any ancestor is a valid parent, so a stale store does no harm. */
static inline uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    for (;;) {
        uint32_t parent = parent_of(parents, vertex), grandparent = parent_of(parents, parent);
        if (parent == grandparent)
            return parent;
        __atomic_store_n(parents + vertex, grandparent, __ATOMIC_RELAXED);
        vertex = grandparent;
    }
}

static inline void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    while ((a = find_root(parents, a)) != (b = find_root(parents, b))) {
        uint32_t larger = a > b ? a : b, smaller = a > b ? b : a, expected = larger;
        if (__atomic_compare_exchange_n(parents + larger, &expected, smaller, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return;
    }
}

/* The vertex's k-th neighbour, or the vertex itself if it has too few. That case reads entry 0 and
 * masks it out, since a branch would often be mispredicted. */
static inline uint32_t neighbor_or_self(const mg_adjacency *graph, uint32_t vertex, uint32_t k)
{
    uint64_t exists = -(uint64_t)(k < mg_row_length(graph, vertex));
    uint32_t neighbor = mg_neighbor(graph, (mg_row_start(graph, vertex) + k) & exists);
    return (uint32_t)((neighbor & exists) | (vertex & ~exists));
}

/* Rows are sorted, so a vertex's first neighbour is its smallest. Where that is smaller than the
 * vertex, it can simply be its parent. Where it is not, the second edge to link is the first. */
static void link_first_edges(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    enum { AHEAD = 24 };
    const forest f = *(const forest *)context;
    for (uint32_t v = (uint32_t)first; v < end; v++) {
        if (v + AHEAD < end)
            mg_prefetch_entry(&f.graph, mg_row_start(&f.graph, v + AHEAD));
        uint32_t smallest = neighbor_or_self(&f.graph, v, 0);
        f.parents[v] = smallest < v ? smallest : v;
        f.second[v] = neighbor_or_self(&f.graph, v, smallest <= v);
    }
}

static void link_second_edges(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const forest f = *(const forest *)context;
    for (uint32_t v = (uint32_t)first; v < end; v++)
        unite(f.parents, v, f.second[v]);
}

/* Each row's first entry has been linked. Its second may have been, and then costs little. */
static void link_other_edges(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const forest f = *(const forest *)context;
    for (uint32_t v = (uint32_t)first; v < end; v++) {
        uint32_t parent = parent_of(f.parents, v);
        uint64_t e = mg_row_start(&f.graph, v) + 1, last = mg_row_start(&f.graph, v + 1);
        if ((parent == f.skipped) | (e >= last))
            continue;
        for (; e < last; e++) {
            uint32_t other = mg_neighbor(&f.graph, e);
            if (parent_of(f.parents, other) != parent) {
                unite(f.parents, v, other);
                parent = parent_of(f.parents, v);
            }
        }
    }
}

/* Points each vertex at its root. Smaller vertices come first, so the climb is usually one step. */
static void flatten(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    uint32_t *parents = ((const forest *)context)->parents;
    for (uint32_t v = (uint32_t)first; v < end; v++) {
        uint32_t root = parent_of(parents, parent_of(parents, v));
        for (uint32_t above; (above = parent_of(parents, root)) != root;)
            root = above;
        __atomic_store_n(parents + v, root, __ATOMIC_RELAXED);
    }
}

/* The commonest root among the ends of evenly spaced entries, and whether it is the only one. */
static uint32_t find_giant(bool *is_alone, const forest *f)
{
    uint32_t roots[SAMPLES], giant = 0, most = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        uint32_t votes = 1;
        roots[i] = f->parents[mg_neighbor(&f->graph, f->graph.entries * i / SAMPLES)];
        for (uint64_t j = 0; j < i; j++)
            votes += roots[j] == roots[i];
        if (votes > most) {
            most = votes;
            giant = roots[i];
        }
    }
    *is_alone = most == SAMPLES;
    return giant;
}

mg_status mg_label_components(uint32_t *labels, uint32_t *scratch, mg_native_run *run)
{
    uint32_t n = run->vertices;
    uint64_t grain = mg_vertex_grain();
    forest f;
    f.parents = labels;
    f.second = scratch;
    MG_CHECK(mg_adjacency_get(&f.graph, run, mg_stored_direction(run)));
    if (f.graph.entries == 0) {
        for (uint32_t v = 0; v < n; v++)
            f.parents[v] = v;
        return MG_OK;
    }
    mg_team_for(run->team, n, grain, link_first_edges, &f);
    mg_team_for(run->team, n, grain, flatten, &f);
    mg_team_for(run->team, n, grain, link_second_edges, &f);
    mg_team_for(run->team, n, grain, flatten, &f);
    bool skips_most = false; /* the time then goes by the vertices, and not by their edges */
    f.skipped = run->call->symmetric ? find_giant(&skips_most, &f) : UINT32_MAX;
    if (skips_most)
        mg_team_for(run->team, n, grain, link_other_edges, &f);
    else
        mg_team_for_rows(run->team, &f.graph, link_other_edges, &f);
    mg_team_for(run->team, n, grain, flatten, &f);
    return MG_OK;
}

mg_status mg_native_components(mg_native_run *run)
{
    uint32_t *labels = mg_result_values(run, 0, mg_label_type(run->call), run->vertices);
    uint32_t *scratch = mg_scratch_array(&run->memory, run->vertices, sizeof *scratch);
    MG_CHECK(run->memory.status);
    return mg_label_components(labels, scratch, run);
}
