/* Shortest paths by near-far buckets (Davidson, Baxter, Garland and Owens, 2014).
 *
 * No weight is negative, so in all six types the bits of a distance order as an unsigned key. Only
 * vertices up to a limit are pushed from, and the limit rises when they have settled.
 *
 * The far pile is a bit for each vertex that has improved and is not queued, so it has no repeats
 * and needs no compaction. A thick push sets those bits for near vertices too, with atomics that it
 * need not wait for, and a gather then queues them in order. A thinner push queues them itself,
 * once each by a stamp. Either way a queue holds a vertex at most once.
 *
 * With in-edges alone it sweeps over all of them until nothing improves, as Bellman-Ford does. */
#include "backend/sssp_args.h"
#include "steps/frontier.cuh"
#include "steps/step_loop.cuh"

namespace
{

/* A bucket is at least NARROWEST mean weights over the degree of a typical neighbour, at which few
 * vertices improve twice, and at most Davidson's WIDEST mean weights over the mean degree. */
constexpr float NARROWEST = 2, WIDEST = 32;
/* Between those it doubles while its pushes leave a GPU idle and the search is not swelling, and
 * halves when they are far larger than that or it swells fast. */
constexpr float BUSY_EDGES = 1 << 18, CROWDED_EDGES = 1 << 21, STEADY = 1.5F, SWELLING = 4;
/* A push is thick if it has an edge for every THICK_VERTICES vertices, which pays for a gather. */
constexpr u64 THICK_VERTICES = 8;

enum { ITEMS, EDGES, NEARNESS }; /* the counters's counts; NEARNESS is the least key, inverted */

template <typename Key, typename Real> struct sssp {
    typedef mg_sssp_args Args;
    enum Phase : u8 { SEED, PUSH, GATHER, SWEEP };

    struct State {
        Key first, limit; /* the bucket, both ends included */
        /* Only speed depends on these. `breadth` is the bucket's width in mean weights. */
        float breadth;
        float work, last_work; /* edges pushed in this bucket, and in the one before */
        u32 items, round, first_round;
        u8 queue;
        Phase phase;
        bool thin, thick, done;
    };

    static MG_DEVICE State start(const Args &a)
    {
        State s = {};
        s.breadth = NARROWEST / a.neighbour_degree;
        return s;
    }

    static MG_DEVICE Key *distances(const Args &a)
    {
        return (Key *)a.distances;
    }

    static MG_DEVICE Key weight(const Args &a, u64 entry)
    {
        return a.graph.values ? mg_load_stream((const Key *)a.graph.values + entry)
                              : (Key)a.graph.iso_value;
    }

    /* Saturates. A sum of zeros is +0.0, since no distance is -0.0. */
    static MG_DEVICE Key plus(const Args &a, Key distance, Key length)
    {
        if (mg_type_is_float(a.graph.type))
            return (Key)mg_to_word(mg_from_word<Real>(distance) + mg_from_word<Real>(length));
        return distance + mg_least<Key>(length, (Key)a.infinity - distance);
    }

    static MG_DEVICE void seed(const Args &a, mg_team team)
    {
        for (u32 vertex = team.rank; vertex < a.graph.rows; vertex += team.size) {
            distances(a)[vertex] = vertex == a.source ? 0 : (Key)a.infinity;
            if (a.stamps)
                a.stamps[vertex] = 0;
            if (a.pending && vertex % 32 == 0)
                a.pending[vertex / 32] = vertex / 32 == a.source / 32 ? 1U << (a.source % 32) : 0;
        }
    }

    static MG_DEVICE void set_pending(const Args &a, u32 vertex)
    {
        mg_atomic_or(a.pending + vertex / 32, 1U << (vertex % 32));
    }

    /* What each edge offers its end, or infinity if that is no improvement. */
    static MG_DEVICE void find_offers(Key (&offers)[MG_BATCH], const Args &a, const mg_edges &e)
    {
        Key known[MG_BATCH];
        MG_UNROLL
        for (u32 j = 0; j < MG_BATCH; j++) {
            known[j] = offers[j] = 0;
            if (e.live[j]) {
                known[j] = mg_load_racy(distances(a) + e.to[j]);
                offers[j] = plus(a, mg_load_racy(distances(a) + e.from[j]), weight(a, e.entry[j]));
            }
        }
        MG_UNROLL
        for (u32 j = 0; j < MG_BATCH; j++)
            offers[j] = offers[j] < known[j] ? offers[j] : (Key)a.infinity;
    }

    static MG_DEVICE void push(const Args &a, mg_team team, const State &s,
                               mg_step_counters *counters)
    {
        u64 edges = 0;
        mg_push(team, a.graph, a.queues[s.queue], s.items, [&](const mg_edges &e) {
            Key offers[MG_BATCH];
            find_offers(offers, a, e);
            /* Whoever beats an offer meanwhile has made the vertex at least as near. */
            u32 stamps[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                stamps[j] = s.round;
                if (offers[j] == a.infinity)
                    continue;
                mg_atomic_min(distances(a) + e.to[j], offers[j]);
                if (s.thick || offers[j] > s.limit)
                    set_pending(a, e.to[j]);
                else
                    stamps[j] = mg_atomic_exchange(a.stamps + e.to[j], s.round);
            }
            if (s.thick)
                return;
            bool fresh[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                fresh[j] = stamps[j] != s.round;
            edges +=
                mg_enqueue(a.graph, a.queues[s.queue ^ 1], &counters->count[ITEMS], e.to, fresh);
        });
        mg_warp_add(&counters->count[EDGES], edges);
    }

    /* Queues the pending vertices of the bucket, forgets those that earlier buckets settled, and
     * finds the nearest of the rest. A warp reads 32 words, then takes each that has a bit set. */
    static MG_DEVICE void gather(const Args &a, mg_team team, const State &s,
                                 mg_step_counters *counters)
    {
        u32 words = (a.graph.rows - 1) / 32 + 1;
        u64 edges = 0;
        Key nearest = (Key)a.infinity;
        for (u32 word = team.rank; word < mg_whole_warps(words); word += team.size) {
            u32 bits = word < words ? a.pending[word] : 0, base = (word - mg_lane()) * 32;
            for (u32 left = mg_ballot(bits); left;) {
                u32 vertices[MG_BATCH];
                Key keys[MG_BATCH];
                bool take[MG_BATCH];
                MG_UNROLL
                for (u32 j = 0; j < MG_BATCH; j++) {
                    u32 owner = left ? mg_lowest_bit(left) : 0;
                    take[j] = (mg_shuffle(bits, owner) >> mg_lane() & 1) && left;
                    vertices[j] = base + owner * 32 + mg_lane();
                    keys[j] = take[j] ? distances(a)[vertices[j]] : 0;
                    left &= left - 1;
                }
                MG_UNROLL
                for (u32 j = 0; j < MG_BATCH; j++) {
                    bool far = keys[j] > s.limit;
                    u32 gone = mg_ballot(take[j] && !far);
                    if (vertices[j] / 32 == word && gone)
                        a.pending[word] = bits & ~gone;
                    nearest = far ? mg_least(nearest, keys[j]) : nearest;
                    take[j] = take[j] && !far && keys[j] >= s.first;
                }
                edges +=
                    mg_enqueue(a.graph, a.queues[s.queue], &counters->count[ITEMS], vertices, take);
            }
        }
        mg_warp_add(&counters->count[EDGES], edges);
        for (u32 distance = MG_WARP / 2; distance; distance /= 2)
            nearest = mg_least(nearest, mg_shuffle(nearest, mg_lane() ^ distance));
        if (mg_lane() == 0 && nearest != a.infinity)
            mg_atomic_max(&counters->count[NEARNESS], ~(u64)nearest);
    }

    static MG_DEVICE void sweep(const Args &a, mg_team team, mg_step_counters *counters)
    {
        bool improved = false;
        mg_visit_entries(team, a.graph, [&](u32 to, u32 from, u64 entry) {
            Key offer = plus(a, mg_load_racy(distances(a) + from), weight(a, entry));
            if (offer < mg_load_racy(distances(a) + to)) {
                mg_atomic_min(distances(a) + to, offer);
                improved = true;
            }
        });
        mg_warp_add<u64>(&counters->count[EDGES], improved);
    }

    static MG_DEVICE void run(const Args &a, mg_team team, const State &s,
                              mg_step_counters *counters)
    {
        if (s.phase == PUSH)
            push(a, team, s, counters);
        else if (s.phase == GATHER)
            gather(a, team, s, counters);
        else if (s.phase == SWEEP)
            sweep(a, team, counters);
        else
            seed(a, team);
    }

    static MG_DEVICE void resize_bucket(const Args &a, State &s)
    {
        float pushes = (float)(s.round - s.first_round);
        if (s.work > CROWDED_EDGES * pushes || s.work > SWELLING * s.last_work)
            s.breadth /= 2;
        else if (s.work < BUSY_EDGES * pushes && s.work < STEADY * s.last_work)
            s.breadth *= 2;
        float widest = WIDEST * (float)a.graph.rows / (float)(a.graph.entries + 1);
        s.breadth = mg_greatest(mg_least(s.breadth, widest), NARROWEST / a.neighbour_degree);
        s.last_work = s.work;
        s.work = 0;
        s.first_round = s.round;
    }

    /* Opens the bucket that starts at `first`, which lies above the last one. */
    static MG_DEVICE void open_bucket(const Args &a, State &s, Key first)
    {
        if (s.round != s.first_round)
            resize_bucket(a, s);
        u64 width = mg_cast_float((double)s.breadth * a.mean_weight, a.graph.type);
        s.first = first;
        s.limit = mg_greatest(first, plus(a, first - 1, (Key)width));
        s.phase = GATHER;
    }

    static MG_DEVICE void advance(const Args &a, State &s, const mg_step_counters &counters)
    {
        u64 edges = counters.count[EDGES], nearness = counters.count[NEARNESS];
        if (s.phase == SEED) {
            s.phase = a.pending ? GATHER : SWEEP;
        } else if (s.phase == SWEEP) {
            s.done = edges == 0;
        } else if (edges > 0) {
            s.queue ^= s.phase == PUSH;
            s.items = (u32)counters.count[ITEMS];
            s.work += (float)edges;
            s.round++; /* each settles a vertex, so this does not wrap */
            s.thin = mg_push_is_small(edges);
            s.thick = !a.stamps || (!s.thin && edges > a.graph.rows / THICK_VERTICES);
            s.phase = PUSH;
        } else if (s.phase == PUSH && s.thick) {
            s.phase = GATHER;
        } else if (s.phase == GATHER ? nearness == 0 : s.limit == a.infinity) {
            s.done = true;
        } else {
            open_bucket(a, s, s.phase == GATHER ? (Key)~nearness : s.limit + 1);
        }
    }

    static MG_DEVICE bool is_small(const Args &a, const State &s)
    {
        return s.phase == PUSH ? s.thin : s.phase == GATHER && a.graph.rows / 32 <= mg_block_size();
    }

    static MG_DEVICE void report(const State &, u64 *)
    {
    }
};

} // namespace

MG_KERNEL(sssp_32, mg_sssp_args, args)
{
    mg_run_step_loop<sssp<u32, float>>(args);
}

MG_KERNEL(sssp_64, mg_sssp_args, args)
{
    mg_run_step_loop<sssp<u64, double>>(args);
}
