/* bits.cuh: sets of vertices, as a bit for each. */
#ifndef MG_BITS_CUH
#define MG_BITS_CUH

#include "steps/team.cuh"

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

#endif
