/* PageRank by power iteration. An iteration is two steps: the shares are summed along the edges,
 * and then one pass over the vertices makes the new ranks, their change, the rank held by sinks and
 * the next shares. Ranks are FP32; the change and the sinks' rank are summed in FP64. */
#include "backend/pagerank_args.h"
#include "steps/step_loop.cuh"
#include "steps/sums.cuh"

namespace
{

enum { CHANGE, SINK_RANK }; /* the counters's sums */

struct pagerank {
    typedef mg_pagerank_args Args;
    enum Phase : u8 { CLEAR_DEGREES, COUNT_DEGREES, SEED, SUM, UPDATE };

    struct State {
        float teleport;
        int32_t iterations;
        Phase phase;
        bool converged, done;
    };

    /* With only in-edges at hand, out-degrees are counted where the scales will go. */
    static MG_DEVICE State start(const Args &a)
    {
        State s = {};
        s.phase = a.has_degrees || a.out.offsets ? SEED : CLEAR_DEGREES;
        return s;
    }

    /* Whether the vertex has an out-degree. One that has none is a sink. */
    static MG_DEVICE bool degree_of(float *degree, const Args &a, u32 vertex)
    {
        if (!a.has_degrees) {
            *degree = (float)(a.out.offsets ? mg_degree(a.out, vertex) : ((u32 *)a.scale)[vertex]);
            return *degree > 0;
        }
        if (!a.degree_storage) {
            *degree = (float)(int64_t)a.degree_header.word;
            return a.degree_header.count;
        }
        mg_storage storage = mg_storage_at(a.degree_storage, a.vertices);
        *degree = (float)((const int64_t *)storage.values)[vertex];
        return storage.present[vertex] & MG_PRESENT;
    }

    static MG_DEVICE void set_rank(const Args &a, u32 vertex, float rank, float scale)
    {
        a.rank[vertex] = rank;
        a.share[vertex] = rank * scale;
        if (a.sums)
            a.sums[vertex] = 0;
        else
            a.scattered[vertex] = 0;
    }

    static MG_DEVICE void seed(const Args &a, mg_team team, mg_step_counters *counters)
    {
        float rank = (float)(1.0 / a.vertices);
        double sink_rank = 0;
        for (u32 vertex = team.rank; vertex < a.vertices; vertex += team.size) {
            float degree;
            bool is_sink = !degree_of(&degree, a, vertex);
            float scale = a.damping / (is_sink || degree < 1 ? 1 : degree);
            a.scale[vertex] = scale;
            a.is_sink[vertex] = is_sink;
            set_rank(a, vertex, rank, scale);
            sink_rank += is_sink ? rank : 0;
        }
        mg_warp_add(&counters->sum[SINK_RANK], sink_rank);
    }

    static MG_DEVICE void update(const Args &a, mg_team team, const State &s,
                                 mg_step_counters *counters)
    {
        double change = 0, sink_rank = 0;
        for (u32 vertex = team.rank; vertex < a.vertices; vertex += team.size) {
            float rank = s.teleport + (a.sums ? a.sums[vertex] : (float)a.scattered[vertex]);
            change += fabsf(rank - a.rank[vertex]);
            sink_rank += a.is_sink[vertex] ? rank : 0;
            set_rank(a, vertex, rank, a.scale[vertex]);
        }
        mg_warp_add(&counters->sum[CHANGE], change);
        mg_warp_add(&counters->sum[SINK_RANK], sink_rank);
    }

    static MG_DEVICE void run(const Args &a, mg_team team, const State &s,
                              mg_step_counters *counters)
    {
        if (s.phase == UPDATE)
            update(a, team, s, counters);
        else if (s.phase == SUM && a.sums)
            mg_sum_rows<float, false>(a.in, a.blocks, a.share, mg_into_array{a.sums});
        else if (s.phase == SUM)
            mg_visit_entries(team, a.out, [&](u32 from, u32 to, u64) {
                mg_atomic_add(a.scattered + to, (double)a.share[from]);
            });
        else if (s.phase == SEED)
            seed(a, team, counters);
        else if (s.phase == COUNT_DEGREES)
            mg_visit_entries(team, a.in,
                             [&](u32, u32 from, u64) { mg_atomic_add((u32 *)a.scale + from, 1U); });
        else
            for (u32 vertex = team.rank; vertex < a.vertices; vertex += team.size)
                a.scale[vertex] = 0;
    }

    static MG_DEVICE void advance(const Args &a, State &s, const mg_step_counters &counters)
    {
        if (s.phase != SEED && s.phase != UPDATE) {
            s.phase = (Phase)(s.phase + 1);
            return;
        }
        float change = s.phase == SEED ? 1 : (float)counters.sum[CHANGE];
        double sink_rank = a.keep_sink_rank ? counters.sum[SINK_RANK] : 0;
        s.iterations += s.phase == UPDATE;
        s.teleport = (float)((1 - (double)a.damping + a.damping * sink_rank) / a.vertices);
        s.converged = !(change > a.tolerance);
        s.done = s.converged || s.iterations >= a.max_iterations;
        s.phase = a.library_sums ? UPDATE : SUM;
    }

    static MG_DEVICE bool is_small(const Args &, const State &)
    {
        return false;
    }

    static MG_DEVICE void report(const State &s, u64 *result)
    {
        result[0] = (u64)s.iterations;
        result[1] = s.converged;
    }
};

} // namespace

MG_KERNEL(pagerank, mg_pagerank_args, args)
{
    mg_run_step_loop<pagerank>(args);
}

MG_KERNEL(spmv, mg_spmv_args, args)
{
    if (args.blocks.blocks ? args.blocks.weights : args.matrix.values)
        mg_sum_rows<float, true>(args.matrix, args.blocks, args.x, mg_into_array{args.y});
    else
        mg_sum_rows<float, false>(args.matrix, args.blocks, args.x, mg_into_array{args.y});
}
