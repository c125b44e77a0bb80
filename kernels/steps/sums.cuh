/* sums.cuh: y = A x in floating point, by CSR or by row blocks.
 *
 * -0.0 stands for "nothing". It is what a sum starts from and how x marks an absent entry, and no
 * real term is ever -0.0, so a row's sum stays -0.0 exactly when it has no term. The pattern of the
 * result thus costs nothing. A caller with a full x need not care.
 *
 * emit(row, sum, partial) is called for rows with a term; if `partial`, more than once. */
#ifndef MG_SUMS_CUH
#define MG_SUMS_CUH

#include "steps/rows.cuh"

template <typename T> MG_DEVICE T mg_no_term()
{
    return (T)-0.0;
}

template <typename T> MG_DEVICE bool mg_is_term(T value)
{
    return mg_to_word(value) != mg_to_word(mg_no_term<T>());
}

/* Turns -0.0 into +0.0. Adding +0.0 would not do: the compiler fuses that with the caller's
 * multiplication, and then a negative product that underflows stays -0.0. */
template <typename T> MG_DEVICE T mg_as_term(T value)
{
    return value == 0 ? 0 : value;
}

template <typename T> MG_DEVICE T mg_weigh(T weight, T x)
{
    return mg_is_term(x) ? mg_as_term(weight * x) : x;
}

template <typename T, bool WEIGHTED, class Emit> struct mg_sum_fold {
    typedef T Sum;
    const T *weights, *x;
    Emit deliver;

    MG_DEVICE T nothing() const
    {
        return mg_no_term<T>();
    }
    MG_DEVICE bool wants(u32) const
    {
        return true;
    }
    MG_DEVICE void add(T &sum, u32, u32 column, u64 entry) const
    {
        sum += WEIGHTED ? mg_weigh(mg_load_stream(weights + entry), x[column]) : x[column];
    }
    MG_DEVICE void merge(T &sum, u32 lane) const
    {
        sum += mg_shuffle(sum, lane);
    }
    MG_DEVICE void emit(u32 row, T sum, bool partial) const
    {
        if (mg_is_term(sum))
            deliver(row, sum, partial);
    }
};

/* A row's entries within a block, and the accumulators that they are dealt among. Each row has one,
 * and one more for each MG_SLOT_EDGES entries, which bounds both contention and rounding. */
struct mg_row_slots {
    u64 first_entry;
    u32 first, count;
    bool partial;
};

MG_DEVICE mg_row_slots mg_slots_of(const mg_csr &A, const mg_row_block *block, u32 row)
{
    u64 origin = block[0].first_entry, begin = mg_offset(A, row), end = mg_offset(A, row + 1);
    u64 first = mg_greatest(begin, origin), last = mg_least(end, block[1].first_entry);
    u32 extra = (u32)((first - origin) / MG_SLOT_EDGES);
    return {first, row - block->first_row + extra,
            1 + (u32)((last - origin) / MG_SLOT_EDGES) - extra, first != begin || last != end};
}

/* Adds the groups `group`, `group + stride`, ... into the accumulators, N of them at once. Wide
 * groups are rare and take more registers, so they go one by one. */
template <typename T, bool WEIGHTED, u32 N>
MG_DEVICE void mg_add_groups(T *sums, const mg_row_blocks &B, const T *x, u32 group, u32 stride)
{
    mg_u32x4 packed[N];
    u32 bases[N], flags = 0;
    T terms[N][4];
    MG_UNROLL
    for (u32 g = 0; g < N; g++) {
        u64 at = group + g * stride;
        packed[g] = mg_load_stream((const mg_u32x4 *)B.packed + at * MG_WARP + mg_lane());
        bases[g] = mg_load_constant(B.bases + at);
        flags |= bases[g];
    }
    bool wide = flags & MG_WIDE_GROUP;
    if constexpr (N > 1) {
        for (u32 g = 0; wide && g < N; g++)
            mg_add_groups<T, WEIGHTED, 1>(sums, B, x, group + g * stride, 0);
        if (wide)
            return;
    }
    MG_UNROLL
    for (u32 g = 0; g < N; g++) {
        u64 place = (u64)(bases[g] & ~MG_WIDE_GROUP) * MG_GROUP + (u64)mg_lane() * 4;
        MG_UNROLL
        for (u32 j = 0; j < 4; j++)
            terms[g][j] = x[N == 1 && wide ? mg_load_constant(B.wide_columns + place + j)
                                           : bases[g] + (packed[g].at[j] >> 16)];
    }
    if (WEIGHTED) {
        constexpr u32 LOADS = sizeof(T) / 4;
        MG_UNROLL
        for (u32 g = 0; g < N; g++) {
            mg_u32x4 loaded[LOADS];
            T weights[4];
            u64 at = ((u64)(group + g * stride) * MG_WARP + mg_lane()) * LOADS;
            MG_UNROLL
            for (u32 j = 0; j < LOADS; j++)
                loaded[j] = mg_load_stream((const mg_u32x4 *)B.weights + at + j);
            memcpy(weights, loaded, sizeof weights);
            MG_UNROLL
            for (u32 j = 0; j < 4; j++)
                terms[g][j] = mg_weigh(weights[j], terms[g][j]);
        }
    }
    MG_UNROLL
    for (u32 g = 0; g < N; g++) {
        MG_UNROLL
        for (u32 j = 0; j < 4; j++)
            mg_atomic_add(sums + (packed[g].at[j] & 0xffff), terms[g][j]);
    }
}

/* Each block of the grid takes row blocks in turn, and keeps their sums in shared memory. It loses
 * to CSR where x is read locally anyway, as on road networks. */
template <typename T, bool WEIGHTED, class Emit>
MG_DEVICE void mg_sum_row_blocks(const mg_csr &A, const mg_row_blocks &B, const T *x, Emit emit)
{
    constexpr u32 AT_ONCE = sizeof(T) == 4 && !WEIGHTED ? 4 : 2; /* what 64 registers hold */
    T *sums = (T *)(mg_shared() + MG_SHARED_RESERVED);
    mg_team team = mg_block_team();
    for (u32 b = mg_block_index(); b < B.counts[0]; b += mg_block_count()) {
        const mg_row_block *block = B.blocks + b;
        mg_row_slots last = mg_slots_of(A, block, block->last_row);
        for (u32 slot = team.rank; slot < last.first + last.count; slot += team.size)
            sums[slot] = mg_no_term<T>();
        mg_block_barrier();

        u32 group = (u32)block[0].first_group + team.warp, end = (u32)block[1].first_group;
        for (; group + (AT_ONCE - 1) * team.warps < end; group += AT_ONCE * team.warps)
            mg_add_groups<T, WEIGHTED, AT_ONCE>(sums, B, x, group, team.warps);
        for (; group < end; group += team.warps)
            mg_add_groups<T, WEIGHTED, 1>(sums, B, x, group, 0);
        mg_block_barrier();

        for (u32 row = block->first_row + team.rank; row <= block->last_row; row += team.size) {
            mg_row_slots slots = mg_slots_of(A, block, row);
            T sum = sums[slots.first];
            for (u32 k = 1; k < slots.count; k++)
                sum += sums[slots.first + k];
            if (mg_is_term(sum))
                emit(row, sum, slots.partial);
        }
        mg_block_barrier();
    }
}

/* The whole grid calls it. If WEIGHTED, the row blocks, or else A, have values of type T. */
template <typename T, bool WEIGHTED, class Emit>
MG_DEVICE void mg_sum_rows(const mg_csr &A, const mg_row_blocks &B, const T *x, Emit emit)
{
    if (B.blocks)
        mg_sum_row_blocks<T, WEIGHTED>(A, B, x, emit);
    else
        mg_fold_rows(mg_grid_team(), A,
                     mg_sum_fold<T, WEIGHTED, Emit>{(const T *)A.values, x, emit});
}

/* Emits into an array that starts at zero. */
struct mg_into_array {
    float *y;

    MG_DEVICE void operator()(u32 row, float sum, bool partial) const
    {
        if (partial)
            mg_atomic_add(y + row, sum);
        else
            y[row] = sum;
    }
};

#endif
