/* bits.cuh: sets of vertices, as a bit for each. */
#ifndef MG_BITS_CUH
#define MG_BITS_CUH

#include "steps/team.cuh"

/* The words that hold a bit for each of `count` vertices. */
MG_DEVICE u32 mg_bit_words(u32 count)
{
    return (count + 31) / 32;
}

MG_DEVICE bool mg_has_bit(const u32 *bits, u32 i)
{
    return bits[i / 32] >> (i % 32) & 1;
}

/* Sets bit i to holds(i) for each i below count, a word from each ballot. */
template <class Holds> MG_DEVICE void mg_fill_bits(mg_team team, u32 *bits, u32 count, Holds holds)
{
    for (u32 i = team.rank; i < mg_whole_warps(count); i += team.size) {
        u32 word = mg_ballot(i < count && holds(i));
        if (mg_lane() == 0)
            bits[i / 32] = word;
    }
}

/* Each lane brings one of 32 consecutive words. The warp takes those that are not zero, N at a
 * time, and calls visit(vertices, is_set) with this lane's bit of each. So accesses by vertex are
 * coalesced, and N of them can be in flight. Every lane must call it. */
template <u32 N, class Visit> MG_DEVICE void mg_visit_bits(u32 word, u32 bits, Visit visit)
{
    for (u32 left = mg_ballot(bits); left;) {
        u32 vertices[N];
        bool is_set[N];
        MG_UNROLL
        for (u32 j = 0; j < N; j++) {
            u32 owner = left ? mg_lowest_bit(left) : 0;
            is_set[j] = (mg_shuffle(bits, owner) >> mg_lane() & 1) && left;
            vertices[j] = (word - mg_lane() + owner) * 32 + mg_lane();
            left &= left - 1;
        }
        visit(vertices, is_set);
    }
}

#endif
