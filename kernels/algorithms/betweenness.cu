/* Betweenness centrality (Brandes, 2001), from each source in turn.
 *
 * The forward sweep counts shortest paths level by level: by a push, or by a pull when the frontier
 * has more edges than the rest of the graph. Each level is appended to one queue, which the
 * backward sweep reads from its end. That sweep keeps each dependency divided by the vertex's
 * paths,
 *
 *     dependency(u) = the sum of 1 / paths(v) + dependency(v) over the successors v of u,
 *
 * so a level is complete after one step. With in-edges alone there is no queue: every level is a
 * pull, and the backward sweep scatters from the rows of the successors. */
#include "backend/betweenness_args.h"
#include "steps/bits.cuh"
#include "steps/frontier.cuh"
#include "steps/step_loop.cuh"
#include "steps/visit.cuh"

namespace
{

constexpr u32 UNSEEN = UINT32_MAX;

enum { FOUND, ITEMS, EDGES }; /* the counters's counts */

/* The paths that reach each unseen vertex from the frontier. */
struct path_fold {
    typedef double Sum;
    const mg_betweenness_args &a;

    MG_DEVICE Sum nothing() const
    {
        return 0;
    }
    MG_DEVICE bool wants(u32 row) const
    {
        return a.levels[row] == UNSEEN;
    }
    MG_DEVICE void add(Sum &sum, u32, u32 column, u64) const
    {
        if (mg_has_bit(a.frontier, column))
            sum += a.counts[column].paths;
    }
    MG_DEVICE void merge(Sum &sum, u32 lane) const
    {
        sum += mg_shuffle(sum, lane);
    }
    MG_DEVICE void emit(u32 row, Sum sum, bool) const
    {
        if (sum > 0)
            mg_atomic_add(&a.counts[row].paths, sum);
    }
};

/* Adds each lane's term to the dependency of its vertex, with one atomic for each run of lanes that
 * have the same vertex. */
MG_DEVICE void add_dependencies(mg_path_counts *counts, u32 vertex, double term)
{
    if (!mg_ballot(term != 0))
        return;
    u32 ends = mg_ballot(mg_shuffle(vertex, mg_lane() + 1) != vertex) | 1U << (MG_WARP - 1);
    u32 followers = mg_lowest_bit(ends >> mg_lane());
    MG_UNROLL
    for (u32 distance = 1; distance < MG_WARP; distance *= 2) {
        double later = mg_shuffle(term, mg_lane() + distance);
        term += distance <= followers ? later : 0;
    }
    bool leads = (ends << 1 | 1) >> mg_lane() & 1;
    if (leads && term != 0)
        mg_atomic_add(&counts[vertex].dependency, term);
}

struct betweenness {
    typedef mg_betweenness_args Args;
    enum Phase : u8 { SEED, PUSH, MARK, PULL, COLLECT, BACKWARD };

    struct State {
        u64 unexplored;        /* edges that leave no level so far */
        u32 first, end, edges; /* of the current level, in the queue */
        u32 level, sources_done;
        Phase phase;
        bool done;
    };

    static MG_DEVICE State start(const Args &)
    {
        return {};
    }

    /* Adds up the last source's dependencies, and starts from the next if there is one. */
    static MG_DEVICE void seed(const Args &a, mg_team team, const State &s,
                               mg_step_counters *counters)
    {
        u32 source = s.sources_done < a.source_count ? (u32)a.sources[s.sources_done] : UNSEEN;
        for (u32 vertex = team.rank; vertex < a.vertices; vertex += team.size) {
            mg_path_counts &counts = a.counts[vertex];
            a.centrality[vertex] =
                s.sources_done ? a.centrality[vertex] + counts.paths * counts.dependency : 0;
            if (source == UNSEEN)
                continue;
            counts = {vertex == source ? 1.0 : 0.0, 0};
            a.levels[vertex] = vertex == source ? 0 : UNSEEN;
        }
        if (team.rank < MG_WARP && a.queue)
            mg_warp_add(&counters->count[EDGES],
                        mg_enqueue(a.out, a.queue, &counters->count[ITEMS], source,
                                   !team.rank && source != UNSEEN));
    }

    static MG_DEVICE void push(const Args &a, mg_team team, const State &s,
                               mg_step_counters *counters)
    {
        u32 found = 0;
        u64 edges = 0;
        mg_push(team, a.out, a.queue + s.first, s.end - s.first, [&](const mg_edges &e) {
            u32 levels[MG_BATCH];
            bool won[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                levels[j] = e.live[j] ? mg_load_racy(a.levels + e.to[j]) : 0;
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                if (levels[j] > s.level)
                    mg_atomic_add(&a.counts[e.to[j]].paths, a.counts[e.from[j]].paths);
                if (levels[j] == UNSEEN)
                    levels[j] = mg_atomic_exchange(a.levels + e.to[j], s.level + 1);
            }
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                won[j] = levels[j] == UNSEEN;
                found += won[j];
            }
            edges += mg_enqueue(a.out, a.queue + s.end, &counters->count[ITEMS], e.to, won);
        });
        mg_warp_add<u64>(&counters->count[FOUND], found);
        mg_warp_add(&counters->count[EDGES], edges);
    }

    /* Makes the next level of the vertices that the pull gave paths to. */
    static MG_DEVICE void collect(const Args &a, mg_team team, const State &s,
                                  mg_step_counters *counters)
    {
        u32 found = 0;
        u64 edges = 0;
        for (u32 base = team.rank; base < mg_whole_warps(a.vertices);
             base += MG_BATCH * team.size) {
            u32 vertices[MG_BATCH];
            bool fresh[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                u32 vertex = vertices[j] = base + j * team.size;
                fresh[j] =
                    vertex < a.vertices && a.levels[vertex] == UNSEEN && a.counts[vertex].paths > 0;
                found += fresh[j];
            }
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                if (fresh[j])
                    a.levels[vertices[j]] = s.level + 1;
            if (a.queue)
                edges +=
                    mg_enqueue(a.out, a.queue + s.end, &counters->count[ITEMS], vertices, fresh);
        }
        mg_warp_add<u64>(&counters->count[FOUND], found);
        mg_warp_add(&counters->count[EDGES], edges);
    }

    static MG_DEVICE double share_of(const Args &a, u32 successor)
    {
        return 1 / a.counts[successor].paths + a.counts[successor].dependency;
    }

    static MG_DEVICE void gather_back(const Args &a, mg_team team, const State &s)
    {
        mg_push(team, a.out, a.queue + s.first, s.end - s.first, [&](const mg_edges &e) {
            bool follows[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                follows[j] = e.live[j] && a.levels[e.to[j]] == s.level + 1;
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                add_dependencies(a.counts, e.from[j], follows[j] ? share_of(a, e.to[j]) : 0);
        });
    }

    static MG_DEVICE void scatter_back(const Args &a, mg_team team, const State &s)
    {
        mg_visit_rows(
            team, a.in, [&](u32 row) { return a.levels[row] == s.level + 1; },
            [&](u32 row, u32 column, u64) {
                if (a.levels[column] == s.level)
                    mg_atomic_add(&a.counts[column].dependency, share_of(a, row));
            });
    }

    static MG_DEVICE void run(const Args &a, mg_team team, const State &s,
                              mg_step_counters *counters)
    {
        if (team.rank == 0 && (s.phase == PUSH || (s.phase == MARK && a.queue)))
            a.spans[s.level] = {s.first, s.edges};
        if (s.phase == PUSH)
            push(a, team, s, counters);
        else if (s.phase == BACKWARD && a.queue)
            gather_back(a, team, s);
        else if (s.phase == BACKWARD)
            scatter_back(a, team, s);
        else if (s.phase == MARK)
            mg_fill_bits(team, a.frontier, a.vertices,
                         [&](u32 vertex) { return a.levels[vertex] == s.level; });
        else if (s.phase == PULL)
            mg_fold_rows(team, a.in, path_fold{a});
        else if (s.phase == COLLECT)
            collect(a, team, s, counters);
        else
            seed(a, team, s, counters);
    }

    /* Moves to the level that the last step queued. A pull also passes over all the vertices. */
    static MG_DEVICE void step_forward(const Args &a, State &s, const mg_step_counters &counters)
    {
        u64 edges = counters.count[EDGES];
        s.first = s.end;
        s.end += (u32)counters.count[ITEMS];
        s.edges = (u32)mg_least<u64>(edges, UINT32_MAX);
        s.unexplored -= edges;
        s.phase = !a.queue || (a.frontier && edges > s.unexplored + a.vertices) ? MARK : PUSH;
    }

    /* Neither the last level nor the source has a dependency to find. */
    static MG_DEVICE void step_back(const Args &a, State &s)
    {
        if (s.level <= 1) {
            s.sources_done++;
            s.phase = SEED;
            return;
        }
        s.level--;
        s.phase = BACKWARD;
        if (a.queue) {
            s.end = s.first;
            s.first = a.spans[s.level].first;
            s.edges = a.spans[s.level].edges;
        }
    }

    static MG_DEVICE void advance(const Args &a, State &s, const mg_step_counters &counters)
    {
        if (s.phase == MARK || s.phase == PULL) {
            s.phase = (Phase)(s.phase + 1);
        } else if (s.phase == SEED) {
            s.done = s.sources_done == a.source_count;
            s.level = s.end = 0;
            s.unexplored = a.out.entries;
            step_forward(a, s, counters);
        } else if (s.phase != BACKWARD && counters.count[FOUND] > 0) {
            s.level++;
            step_forward(a, s, counters);
        } else {
            step_back(a, s);
        }
    }

    static MG_DEVICE bool is_small(const Args &a, const State &s)
    {
        return a.queue && (s.phase == PUSH || s.phase == BACKWARD) && mg_push_is_small(s.edges);
    }

    static MG_DEVICE void report(const State &, u64 *)
    {
    }
};

} // namespace

MG_KERNEL(betweenness, mg_betweenness_args, args)
{
    mg_run_step_loop<betweenness>(args);
}
