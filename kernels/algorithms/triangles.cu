/* Triangle counting by hashing each vertex's neighbours, as in TRUST (Pandey and others, 2021).
 *
 * Each edge is listed once, at its end of lower degree, which keeps every list within about the
 * square root of the number of edges. A triangle is then a vertex u, a v on u's list, and a w on
 * both lists. u's list goes into a hash table in shared memory, and the lists of its members stream
 * past it. A warp does that for a short list, and a whole block for a long one, in several parts if
 * it must. The lists need no order, so building them takes no sort. */
#include "backend/triangles_args.h"
#include "steps/frontier.cuh"
#include "steps/step_loop.cuh"

namespace
{

constexpr u32 EMPTY = UINT32_MAX;

enum { TOTAL, CROWDED }; /* the counters's counts; TOTAL is of edges, or of triangles */

struct list {
    u32 first, length;
};

/* Open addressing, with linear probing. */
struct table {
    u32 *slots;
    u32 size; /* a power of two */

    MG_DEVICE u32 home(u32 vertex) const
    {
        return (u32)((u64)(vertex * 0x9e3779b1U) * size >> 32);
    }

    MG_DEVICE void insert(u32 vertex) const
    {
        for (u32 at = home(vertex); mg_atomic_cas(slots + at, EMPTY, vertex) != EMPTY;)
            at = (at + 1) & (size - 1);
    }

    MG_DEVICE bool has(u32 vertex) const
    {
        for (u32 at = home(vertex);; at = (at + 1) & (size - 1)) {
            u32 held = slots[at];
            if (held == EMPTY || held == vertex)
                return held != EMPTY;
        }
    }
};

/* How many members of the lanes' lists are in the table. The warp reads a long list together, and
 * deals the members of the short ones out evenly among its lanes. */
MG_DEVICE u64 count_hits(const u32 *higher, const table &wanted, list mine)
{
    u64 hits = 0;
    auto probe = [&](u32 count, auto place_of) {
        for (u32 dealt = 0; dealt < count; dealt += MG_BATCH * MG_WARP) {
            u32 vertices[MG_BATCH];
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++) {
                u32 k = dealt + j * MG_WARP + mg_lane();
                u32 place = dealt + j * MG_WARP < count ? place_of(k) : 0;
                vertices[j] = k < count ? higher[place] : EMPTY;
            }
            MG_UNROLL
            for (u32 j = 0; j < MG_BATCH; j++)
                hits += vertices[j] != EMPTY && wanted.has(vertices[j]);
        }
    };
    bool is_long = mine.length >= 2 * MG_WARP;
    for (u32 left = mg_ballot(is_long); left; left &= left - 1) {
        u32 owner = mg_lowest_bit(left), first = mg_shuffle(mine.first, owner);
        probe(mg_shuffle(mine.length, owner), [&](u32 k) { return first + k; });
    }
    u32 length = is_long ? 0 : mine.length, through = mg_warp_scan(length);
    u32 origin = mine.first - (through - length);
    probe(mg_shuffle(through, MG_WARP - 1),
          [&](u32 k) { return mg_shuffle(origin, mg_warp_owner(through, k)) + k; });
    return hits;
}

struct triangles {
    typedef mg_triangles_args Args;
    enum Phase : u8 { SEED, IN_DEGREES, MEASURE, RESERVE, FILL, COUNT };

    struct State {
        u64 triangles;
        u32 crowded;
        Phase phase;
        bool overflowed, done;
    };

    static MG_DEVICE State start(const Args &)
    {
        return {};
    }

    static MG_DEVICE list list_of(const Args &a, u32 vertex)
    {
        u64 packed = a.lists[vertex];
        return {(u32)(packed >> 32), (u32)packed};
    }

    static MG_DEVICE bool is_crowded(const Args &a, u32 length)
    {
        return length > a.warp_slots / MG_SLOTS_PER_VERTEX;
    }

    static MG_DEVICE u64 rank_of(const Args &a, u32 vertex)
    {
        return (u64)(a.degrees ? a.degrees[vertex] : mg_degree(a.graph, vertex)) << 32 | vertex;
    }

    static MG_DEVICE bool has_entry(const mg_csr &A, u32 row, u32 column)
    {
        u64 entry = mg_find_entry(A, row, column);
        return entry < mg_offset(A, row + 1) && mg_column(A, entry) == column;
    }

    static MG_DEVICE void seed(const Args &a, mg_team team)
    {
        for (u32 vertex = team.rank; vertex < a.graph.rows; vertex += team.size) {
            a.lists[vertex] = 0;
            if (a.degrees)
                a.degrees[vertex] = mg_degree(a.graph, vertex);
        }
    }

    /* Lengthens a list for each edge. An entry that points down the ranks stands for its edge only
     * if the opposite entry is missing, so the search is in the shorter row. */
    template <bool fill> static MG_DEVICE void orient(const Args &a, mg_team team)
    {
        mg_visit_entries(team, a.graph, [&](u32 row, u32 column, u64) {
            bool up = rank_of(a, row) < rank_of(a, column);
            if (!up && (a.symmetric || has_entry(a.graph, column, row)))
                return;
            u64 before = mg_atomic_add(a.lists + (up ? row : column), (u64)1);
            if (fill)
                a.higher[(before >> 32) + (u32)before] = up ? column : row;
        });
    }

    /* Gives each list its place, and empties it again. */
    static MG_DEVICE void reserve(const Args &a, mg_team team, mg_step_counters *counters)
    {
        for (u32 vertex = team.rank; vertex < mg_whole_warps(a.graph.rows); vertex += team.size) {
            u32 length = vertex < a.graph.rows ? list_of(a, vertex).length : 0;
            u64 first = mg_warp_reserve(&counters->count[TOTAL], length);
            if (length)
                a.lists[vertex] = first << 32;
            bool crowded = is_crowded(a, length) && first + length <= a.capacity;
            if (!mg_ballot(crowded))
                continue;
            u64 place = mg_warp_reserve(&counters->count[CROWDED], crowded);
            if (crowded)
                a.crowded[place] = vertex;
        }
    }

    /* The triangles whose lowest vertex has this list. `crew` owns the slots, and meet() is its
     * barrier. */
    template <class Meet>
    static MG_DEVICE u64 count_at(const Args &a, mg_team crew, table room, list own, Meet meet)
    {
        u64 count = 0;
        u32 part = room.size / MG_SLOTS_PER_VERTEX;
        while (room.size / 2 / MG_SLOTS_PER_VERTEX >= own.length)
            room.size /= 2;
        for (u32 taken = 0; taken < own.length; taken += part) {
            for (u32 at = crew.rank; at < room.size; at += crew.size)
                room.slots[at] = EMPTY;
            meet();
            for (u32 k = taken + crew.rank; k < mg_least(taken + part, own.length); k += crew.size)
                room.insert(a.higher[own.first + k]);
            meet();
            for (u32 round = crew.warp; round < own.length; round += crew.size) {
                u32 k = round + mg_lane() * crew.warps;
                count += count_hits(a.higher, room,
                                    k < own.length ? list_of(a, a.higher[own.first + k]) : list{});
            }
            meet();
        }
        return count;
    }

    static MG_DEVICE void count(const Args &a, mg_team team, const State &s,
                                mg_step_counters *counters)
    {
        u32 *slots = (u32 *)(mg_shared() + MG_SHARED_RESERVED);
        u64 count = 0;
        for (u32 i = mg_block_index(); i < s.crowded; i += mg_block_count())
            count += count_at(a, mg_block_team(), {slots, a.block_slots}, list_of(a, a.crowded[i]),
                              [] { mg_block_barrier(); });

        /* A warp's vertices lie far apart, since neighbouring ones often have like degrees. */
        table room = {slots + (u64)(mg_thread() / MG_WARP) * a.warp_slots, a.warp_slots};
        for (u32 round = team.warp; round < a.graph.rows; round += team.size) {
            u32 vertex = round + mg_lane() * team.warps;
            list own = vertex < a.graph.rows ? list_of(a, vertex) : list{};
            for (u32 left = mg_ballot(own.length >= 2 && !is_crowded(a, own.length)); left;
                 left &= left - 1)
                count += count_at(a, {mg_lane(), MG_WARP, 0, 1}, room,
                                  mg_shuffle(own, mg_lowest_bit(left)), [] { mg_warp_barrier(); });
        }
        mg_warp_add(&counters->count[TOTAL], count);
    }

    static MG_DEVICE void run(const Args &a, mg_team team, const State &s,
                              mg_step_counters *counters)
    {
        if (s.phase == COUNT)
            count(a, team, s, counters);
        else if (s.phase == FILL)
            orient<true>(a, team);
        else if (s.phase == RESERVE)
            reserve(a, team, counters);
        else if (s.phase == MEASURE)
            orient<false>(a, team);
        else if (s.phase == IN_DEGREES)
            mg_visit_entries(team, a.graph,
                             [&](u32, u32 column, u64) { mg_atomic_add(a.degrees + column, 1U); });
        else
            seed(a, team);
    }

    static MG_DEVICE void advance(const Args &a, State &s, const mg_step_counters &counters)
    {
        if (s.phase == COUNT) {
            s.triangles = counters.count[TOTAL];
            s.done = true;
            return;
        }
        if (s.phase == RESERVE) {
            s.crowded = (u32)counters.count[CROWDED];
            s.done = s.overflowed = counters.count[TOTAL] > a.capacity;
        }
        s.phase = s.phase == SEED && (a.symmetric || !a.degrees) ? MEASURE : (Phase)(s.phase + 1);
    }

    static MG_DEVICE bool is_small(const Args &, const State &)
    {
        return false;
    }

    static MG_DEVICE void report(const State &s, u64 *result)
    {
        result[0] = s.triangles;
        result[1] = s.overflowed;
    }
};

} // namespace

MG_KERNEL(triangles, mg_triangles_args, args)
{
    mg_run_step_loop<triangles>(args);
}
