/* Direction-optimising breadth-first search (Beamer, Asanovic and Patterson, 2012).
 *
 * A push claims each new vertex by an atomic on the visited bits, and queues it. A pull lets each
 * unvisited vertex look for a visited in-neighbour, which can only be in the last frontier. It
 * writes the other copy of the visited bits, a word from each ballot, so it needs no atomics and no
 * frontier of its own: that is the difference between the two copies. */
#include "backend/bfs_args.h"
#include "steps/bits.cuh"
#include "steps/frontier.cuh"
#include "steps/step_loop.cuh"

namespace
{

/* Pull once a growing frontier has more than 1/PULL_EDGES of the unexplored edges, and enough to
 * pay for a pass over the vertices. Push again once it shrinks to 1/PUSH_VERTICES of them. */
constexpr u64 PULL_EDGES = 24, PULL_VERTICES = 8, PUSH_VERTICES = 64;

enum { FOUND, ITEMS, EDGES }; /* the counters's counts */

struct bfs {
    typedef mg_bfs_args Args;
    enum Phase : u8 { SEED, PUSH, PULL, REQUEUE, FINISH };

    struct State {
        u64 items, edges, unexplored; /* of the queue, and of the rest of the graph */
        u32 level, frontier, reached;
        u8 bits, queue; /* which copy is current */
        Phase phase;
        bool done;
    };

    static MG_DEVICE State start(const Args &a)
    {
        State s = {};
        s.unexplored = a.out.entries;
        return s;
    }

    static MG_DEVICE void record(const Args &a, u32 vertex, u32 parent, u32 level)
    {
        if (a.parent)
            a.parent[vertex] = parent;
        if (a.level)
            a.level[vertex] = level;
    }

    static MG_DEVICE void seed(const Args &a, mg_team team, mg_step_counters *counters)
    {
        for (u32 word = team.rank; word <= (a.vertices - 1) / 32; word += team.size)
            a.visited[0][word] = word == a.source / 32 ? 1U << (a.source % 32) : 0;
        if (team.rank >= MG_WARP)
            return;
        u64 edges = a.out.offsets ? mg_enqueue(a.out, a.queues[0], &counters->count[ITEMS],
                                               a.source, team.rank == 0)
                                  : 0;
        if (team.rank == 0) {
            record(a, a.source, a.source, 0);
            counters->count[FOUND] = 1;
            counters->count[EDGES] = edges;
        }
    }

    static MG_DEVICE void push(const Args &a, mg_team team, const State &s,
                               mg_step_counters *counters)
    {
        u32 *visited = a.visited[s.bits], found = 0;
        u64 edges = 0;
        mg_push(team, a.out, a.queues[s.queue], s.items, [&](const mg_edges &e) {
            u32 seen[MG_BATCH];
            bool won[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                seen[j] = e.live[j] ? mg_load_racy(visited + e.to[j] / 32) : UINT32_MAX;
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                if (!(seen[j] >> (e.to[j] % 32) & 1))
                    seen[j] = mg_atomic_or(visited + e.to[j] / 32, 1U << (e.to[j] % 32));
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                won[j] = !(seen[j] >> (e.to[j] % 32) & 1);
                found += won[j];
                if (won[j])
                    record(a, e.to[j], e.from[j], s.level);
            }
            edges += mg_enqueue(a.out, a.queues[s.queue ^ 1], &counters->count[ITEMS], e.to, won);
        });
        mg_warp_add<u64>(&counters->count[FOUND], found);
        mg_warp_add(&counters->count[EDGES], edges);
    }

    static MG_DEVICE void pull(const Args &a, mg_team team, const State &s,
                               mg_step_counters *counters)
    {
        const u32 *visited = a.visited[s.bits];
        u32 found = 0;
        for (u64 i = team.rank; i < mg_whole_warps(a.vertices); i += team.size) {
            u32 vertex = (u32)i, seen = visited[vertex / 32];
            u32 parent = mg_first_hit(a.in, vertex, vertex < a.vertices && !(seen >> mg_lane() & 1),
                                      [&](u32 u) { return mg_has_bit(visited, u); });
            if (parent != MG_NO_COLUMN)
                record(a, vertex, parent, s.level);
            u32 fresh = mg_ballot(parent != MG_NO_COLUMN);
            if (mg_lane() == 0)
                a.visited[s.bits ^ 1][vertex / 32] = seen | fresh;
            found += mg_popcount(fresh);
        }
        if (mg_lane() == 0 && found)
            mg_atomic_add(&counters->count[FOUND], (u64)found);
    }

    /* Queues what the last pull found. A lane takes a word, since few bits are set. */
    static MG_DEVICE void requeue(const Args &a, mg_team team, const State &s,
                                  mg_step_counters *counters)
    {
        u64 edges = 0, words = mg_whole_warps(a.vertices) / 32;
        for (u64 word = team.rank; word < mg_whole_warps(words); word += team.size) {
            u32 fresh = word < words ? a.visited[0][word] ^ a.visited[1][word] : 0;
            for (; mg_ballot(fresh); fresh &= fresh - 1)
                edges += mg_enqueue(a.out, a.queues[s.queue], &counters->count[ITEMS],
                                    (u32)word * 32 + (fresh ? mg_lowest_bit(fresh) : 0), fresh);
        }
        mg_warp_add(&counters->count[EDGES], edges);
    }

    /* Spreads the visited bits into the bytes of a GraphBLAS bitmap, four at a time. */
    static MG_DEVICE void finish(const Args &a, mg_team team, const State &s)
    {
        for (u32 i = team.rank; i <= (a.vertices - 1) / 4; i += team.size)
            a.reached[i] = (a.visited[s.bits][i / 8] >> (i % 8 * 4) & 15) * 0x204081 & 0x01010101;
    }

    static MG_DEVICE void run(const Args &a, mg_team team, const State &s,
                              mg_step_counters *counters)
    {
        if (s.phase == PUSH)
            push(a, team, s, counters);
        else if (s.phase == PULL)
            pull(a, team, s, counters);
        else if (s.phase == REQUEUE)
            requeue(a, team, s, counters);
        else if (s.phase == SEED)
            seed(a, team, counters);
        else
            finish(a, team, s);
    }

    static MG_DEVICE void advance(const Args &a, State &s, const mg_step_counters &counters)
    {
        s.done = s.phase == FINISH;
        s.items = counters.count[ITEMS];
        s.edges = counters.count[EDGES];
        s.unexplored -= mg_least(s.unexplored, s.edges);
        if (s.phase >= REQUEUE) {
            s.phase = PUSH;
            return;
        }
        u32 found = (u32)counters.count[FOUND];
        bool growing = found > s.frontier;
        s.frontier = found;
        s.reached += found;
        s.level++;
        s.bits ^= s.phase == PULL;
        s.queue ^= s.phase == PUSH;

        if (found == 0 || s.reached == a.vertices)
            s.phase = FINISH;
        else if (!a.in.offsets || !a.out.offsets)
            s.phase = a.in.offsets ? PULL : PUSH;
        else if (s.phase == PULL)
            s.phase = growing || found > a.vertices / PUSH_VERTICES ? PULL : REQUEUE;
        else
            s.phase = growing && s.edges > s.unexplored / PULL_EDGES &&
                              s.edges > a.vertices / PULL_VERTICES
                          ? PULL
                          : PUSH;
    }

    static MG_DEVICE bool is_small(const Args &, const State &s)
    {
        return s.phase == PUSH && mg_push_is_small(s.edges);
    }

    static MG_DEVICE void report(const State &s, u64 *result)
    {
        result[0] = s.reached;
    }
};

} // namespace

MG_KERNEL(bfs, mg_bfs_args, args)
{
    mg_run_step_loop<bfs>(args);
}
