/* frontier.cuh: steps that push from a queue of vertices.
 *
 * A vertex enters the queue as one item for each MG_PUSH_EDGES of its row, so a hub is shared among
 * warps. A warp takes up to 32 items and deals their entries out evenly among its lanes, so short
 * rows waste none. A vertex with an empty row takes no item. */
#ifndef MG_FRONTIER_CUH
#define MG_FRONTIER_CUH

#include "steps/rows.cuh"

/* The edges that a lane takes at once, to keep several loads in flight. */
constexpr u32 MG_BATCH = 4;

struct mg_edges {
    u32 from[MG_BATCH], to[MG_BATCH];
    u64 entry[MG_BATCH];
    bool live[MG_BATCH]; /* the other fields are 0 where this is false */
};

/* Queues each vertices[j] for which take[j] holds, and gives the sum of their degrees in this lane.
 * Every lane must call it. */
template <u32 N>
MG_DEVICE u64 mg_enqueue(const mg_csr &A, mg_chunk *queue, u64 *length, const u32 (&vertices)[N],
                         const bool (&take)[N])
{
    u32 parts[N], items = 0;
    u64 edges = 0;
    MG_UNROLL
    for (u32 j = 0; j < N; j++) {
        u32 degree = take[j] ? mg_degree(A, vertices[j]) : 0;
        parts[j] = (degree + MG_PUSH_EDGES - 1) / MG_PUSH_EDGES;
        items += parts[j];
        edges += degree;
    }
    if (!mg_ballot(items))
        return 0;
    /* A queue has fewer than 2^32 items, and shared memory has a native add only for 32 bits. */
    u32 place = mg_warp_reserve((u32 *)length, items);
    MG_UNROLL
    for (u32 j = 0; j < N; j++)
        for (u32 part = 0; part < parts[j]; part++)
            queue[place++] = {vertices[j], part};
    return edges;
}

MG_DEVICE u64 mg_enqueue(const mg_csr &A, mg_chunk *queue, u64 *length, u32 vertex, bool take)
{
    const u32 vertices[1] = {vertex};
    const bool takes[1] = {take};
    return mg_enqueue(A, queue, length, vertices, takes);
}

/* Calls visit(edges) for the edges that leave the queued vertices. Whole warps call it together. */
template <class Visit>
MG_DEVICE void mg_push(mg_team team, const mg_csr &A, const mg_chunk *queue, u64 length,
                       Visit visit)
{
    /* A warp's items lie far apart, so that a hub's do not all fall to one warp. */
    for (u64 round = team.warp; round < length; round += (u64)team.warps * MG_WARP) {
        u64 place = round + (u64)mg_lane() * team.warps, first = 0;
        u32 row = 0, count = 0;
        if (place < length) {
            mg_chunk item = queue[place];
            row = item.row;
            first = mg_offset(A, row) + (u64)item.part * MG_PUSH_EDGES;
            count = (u32)mg_least<u64>(mg_offset(A, row + 1) - first, MG_PUSH_EDGES);
        }
        u32 through = mg_warp_scan(count), total = mg_shuffle(through, MG_WARP - 1);
        u64 origin = first - (through - count); /* edge k of the warp is entry origin + k */

        for (u32 dealt = 0; dealt < total; dealt += MG_BATCH * MG_WARP) {
            mg_edges edges = {};
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                if (dealt + j * MG_WARP >= total)
                    continue;
                u32 k = dealt + j * MG_WARP + mg_lane(), owner = mg_warp_owner(through, k);
                u32 from = mg_shuffle(row, owner);
                u64 entry = mg_shuffle(origin, owner) + k;
                if (k < total) {
                    edges.live[j] = true;
                    edges.from[j] = from;
                    edges.entry[j] = entry;
                    edges.to[j] = mg_column(A, entry);
                }
            }
            visit(edges);
        }
    }
}

/* Whether a push is so small that a block alone finishes it in about one batch, which is expected
 * to cost less than a grid barrier and the atomics of a whole grid. */
MG_DEVICE bool mg_push_is_small(u64 edges)
{
    return edges <= (u64)MG_BATCH * mg_block_size();
}

#endif
