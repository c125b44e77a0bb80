/* monoids.cuh: accumulators that serve every monoid and type with three kinds of atomic.
 *
 * A sum is kept as a 64-bit integer or a double. MIN, MAX and ANY keep a key, of which the largest
 * wins. All-zero bits are the identity in each case; for floats that key is NaN, so a NaN loses to
 * any number, and is the result only if every term is NaN. */
#ifndef MG_MONOIDS_CUH
#define MG_MONOIDS_CUH

#include "steps/team.cuh"
#include "steps/words.cuh"

constexpr u64 MG_TOP_BIT = UINT64_C(1) << 63;

MG_DEVICE u64 mg_encode(mg_operator monoid, u64 word)
{
    u32 type = monoid.output;
    u64 key = mg_type_is_float(type) ? mg_to_word(mg_float_of(word, type)) : mg_widen(word, type);
    if (monoid.code == MG_PLUS)
        return key;
    if (mg_type_is_float(type)) {
        if (isnan(mg_from_word<double>(key)))
            return 0;
        key = key & MG_TOP_BIT ? ~key : key | MG_TOP_BIT;
    } else if (mg_is_signed(type)) {
        key ^= MG_TOP_BIT;
    }
    return monoid.code == MG_MIN ? ~key : key;
}

MG_DEVICE u64 mg_decode(mg_operator monoid, u64 key)
{
    u32 type = monoid.output;
    if (monoid.code == MG_MIN)
        key = ~key;
    if (monoid.code != MG_PLUS && mg_type_is_float(type))
        key = key & MG_TOP_BIT ? key ^ MG_TOP_BIT : ~key;
    else if (monoid.code != MG_PLUS && mg_is_signed(type))
        key ^= MG_TOP_BIT;
    return mg_type_is_float(type) ? mg_cast_float(mg_from_word<double>(key), type)
                                  : mg_narrow(key, type);
}

MG_DEVICE u64 mg_combine(mg_operator monoid, u64 a, u64 b)
{
    if (monoid.code != MG_PLUS)
        return mg_greatest(a, b);
    return mg_type_is_float(monoid.output)
               ? mg_to_word(mg_from_word<double>(a) + mg_from_word<double>(b))
               : a + b;
}

MG_DEVICE void mg_combine_atomically(mg_operator monoid, u64 *accumulator, u64 key)
{
    if (monoid.code != MG_PLUS)
        mg_atomic_max(accumulator, key);
    else if (mg_type_is_float(monoid.output))
        mg_atomic_add((double *)accumulator, mg_from_word<double>(key));
    else
        mg_atomic_add(accumulator, key);
}

/* An accumulator that knows whether it has had a term. */
struct mg_partial {
    u64 key;
    bool any;

    MG_DEVICE void add(mg_operator monoid, u64 word)
    {
        key = mg_combine(monoid, key, mg_encode(monoid, word));
        any = true;
    }

    /* Every lane must call it. */
    MG_DEVICE void merge(mg_operator monoid, u32 lane)
    {
        key = mg_combine(monoid, key, mg_shuffle(key, lane));
        any |= mg_shuffle((u32)any, lane) != 0;
    }
};

#endif
