/* hash_table.cuh: a set of vertices in shared memory, by open addressing with linear probing. */
#ifndef MG_HASH_TABLE_CUH
#define MG_HASH_TABLE_CUH

#include "backend/triangles_args.h"
#include "steps/team.cuh"

struct mg_hash_table {
    static constexpr u32 EMPTY = UINT32_MAX;

    u32 *buckets;
    u32 size; /* a power of two */

    MG_DEVICE u32 capacity() const
    {
        return size / MG_BUCKETS_PER_MEMBER;
    }

    /* Gives up the buckets that this many members do not need, so that fewer are cleared. */
    MG_DEVICE void shrink_to(u32 members)
    {
        while (size / 2 / MG_BUCKETS_PER_MEMBER >= members)
            size /= 2;
    }

    MG_DEVICE u32 first_bucket(u32 vertex) const
    {
        return (u32)((u64)(vertex * 0x9e3779b1U) * size >> 32);
    }

    /* Replaces its members. `team` owns the table, and barrier() is that team's. */
    template <class Barrier>
    MG_DEVICE void fill(mg_team team, const u32 *members, u32 count, Barrier barrier) const
    {
        barrier();
        for (u32 at = team.rank; at < size; at += team.size)
            buckets[at] = EMPTY;
        barrier();
        for (u32 k = team.rank; k < count; k += team.size) {
            u32 vertex = members[k], at = first_bucket(vertex);
            while (mg_atomic_cas(buckets + at, EMPTY, vertex) != EMPTY)
                at = (at + 1) & (size - 1);
        }
        barrier();
    }

    MG_DEVICE bool has(u32 vertex) const
    {
        for (u32 at = first_bucket(vertex);; at = (at + 1) & (size - 1)) {
            u32 held = buckets[at];
            if (held == EMPTY || held == vertex)
                return held != EMPTY;
        }
    }
};

#endif
