/* rows.cuh: steps that pull, walking the rows of a matrix. */
#ifndef MG_ROWS_CUH
#define MG_ROWS_CUH

#include "backend/layouts.h"
#include "steps/team.cuh"
#include "steps/words.cuh"

MG_DEVICE u64 mg_offset(const mg_csr &A, u32 row)
{
    return A.wide ? mg_load_constant((const u64 *)A.offsets + row)
                  : mg_load_constant((const u32 *)A.offsets + row);
}

MG_DEVICE u32 mg_degree(const mg_csr &A, u32 row)
{
    return (u32)(mg_offset(A, row + 1) - mg_offset(A, row));
}

MG_DEVICE u32 mg_column(const mg_csr &A, u64 entry)
{
    return mg_load_constant(A.indices + entry);
}

/* An entry's value, as a word of A.type. */
MG_DEVICE u64 mg_value(const mg_csr &A, u64 entry)
{
    return A.values ? mg_load_word(A.values, entry, A.type) : A.iso_value;
}

/* The first entry of a row whose column is at least `column`, or the row's end. */
MG_DEVICE u64 mg_find_entry(const mg_csr &A, u32 row, u32 column)
{
    return mg_search(mg_offset(A, row), mg_offset(A, row + 1),
                     [&](u64 entry) { return mg_column(A, entry) >= column; });
}

/* Folds entries first, first + stride, ... of a row, and then across `lanes` neighbouring lanes. */
template <class Fold>
MG_DEVICE typename Fold::Sum mg_fold_run(const mg_csr &A, const Fold &fold, u32 row, u64 first,
                                         u32 length, u32 lanes)
{
    typename Fold::Sum sum = fold.nothing();
    u32 k = mg_lane() & (lanes - 1);
    for (; k + 3 * lanes < length; k += 4 * lanes) { /* four loads in flight */
        u32 columns[4];
        MG_UNROLL
        for (u32 j = 0; j < 4; j++)
            columns[j] = mg_column(A, first + (k + j * lanes));
        MG_UNROLL
        for (u32 j = 0; j < 4; j++)
            fold.add(sum, row, columns[j], first + (k + j * lanes));
    }
    for (; k < length; k += lanes)
        fold.add(sum, row, mg_column(A, first + k), first + k);
    for (u32 distance = lanes / 2; distance; distance /= 2)
        fold.merge(sum, mg_lane() ^ distance);
    return sum;
}

/* Folds each wanted row that has entries. A Fold has:
 *
 *   Sum, nothing()                  a partial result, and the one of no entries
 *   wants(row)
 *   add(sum, row, column, entry)
 *   merge(sum, lane)                adds in that lane's sum, by shuffles
 *   emit(row, sum, partial)         one lane calls it; if `partial`, others emit this row too
 *
 * A row gets a few lanes, by the mean degree. One that is far longer gets the whole warp, and a hub
 * is shared among many warps, so skew costs little. */
template <class Fold> MG_DEVICE void mg_fold_rows(mg_team team, const mg_csr &A, const Fold &fold)
{
    u32 lanes = 1;
    while (lanes < MG_WARP && A.entries > (u64)A.rows * lanes * 4)
        lanes *= 2;
    u32 rows_at_once = MG_WARP / lanes, longest = mg_least<u32>(lanes * 16, MG_HUB_EDGES);

    for (u32 i = team.warp, count = *A.hub_count; i < count; i += team.warps) {
        mg_chunk hub = A.hubs[i];
        if (!fold.wants(hub.row))
            continue;
        u64 first = mg_offset(A, hub.row) + (u64)hub.part * MG_HUB_EDGES;
        u32 length = (u32)mg_least<u64>(mg_offset(A, hub.row + 1) - first, MG_HUB_EDGES);
        typename Fold::Sum sum = mg_fold_run(A, fold, hub.row, first, length, MG_WARP);
        if (mg_lane() == 0)
            fold.emit(hub.row, sum, true);
    }

    for (u64 base = (u64)(team.rank / MG_WARP) * rows_at_once; base < A.rows;
         base += (u64)team.warps * rows_at_once) {
        u32 row = (u32)base + mg_lane() / lanes, length = 0;
        u64 first = 0;
        if (row < A.rows && fold.wants(row)) {
            first = mg_offset(A, row);
            length = (u32)(mg_offset(A, row + 1) - first);
        }
        bool leads = (mg_lane() & (lanes - 1)) == 0, is_short = length <= longest;
        typename Fold::Sum sum = mg_fold_run(A, fold, row, first, is_short ? length : 0, lanes);
        if (leads && is_short && length)
            fold.emit(row, sum, false);

        for (u32 left = mg_ballot(leads && !is_short && length <= MG_HUB_EDGES); left;
             left &= left - 1) {
            u32 owner = mg_lowest_bit(left), long_row = (u32)base + owner / lanes;
            sum = mg_fold_run(A, fold, long_row, mg_shuffle(first, owner),
                              mg_shuffle(length, owner), MG_WARP);
            if (mg_lane() == 0)
                fold.emit(long_row, sum, false);
        }
    }
}

template <class Visit> struct mg_visiting_fold {
    struct Sum {
    };
    Visit visit;

    MG_DEVICE Sum nothing() const
    {
        return {};
    }
    MG_DEVICE bool wants(u32) const
    {
        return true;
    }
    MG_DEVICE void add(Sum &, u32 row, u32 column, u64 entry) const
    {
        visit(row, column, entry);
    }
    MG_DEVICE void merge(Sum &, u32) const
    {
    }
    MG_DEVICE void emit(u32, Sum, bool) const
    {
    }
};

/* Calls visit(row, column, entry) once for every entry, balanced in the same way. */
template <class Visit> MG_DEVICE void mg_visit_entries(mg_team team, const mg_csr &A, Visit visit)
{
    mg_fold_rows(team, A, mg_visiting_fold<Visit>{visit});
}

#define MG_NO_COLUMN UINT32_MAX

/* A column of this lane's row for which hit(column) holds, or MG_NO_COLUMN. Every lane must call
 * it, with `wanted` false if it has no row.
 *
 * Most searches end within a few entries, so each lane starts alone. The warp then finishes the
 * long rows together. It loses to a push when few columns hit, since rows are read to their end. */
template <class Hit> MG_DEVICE u32 mg_first_hit(const mg_csr &A, u32 row, bool wanted, Hit hit)
{
    constexpr u32 BATCH = 4, ALONE = 48;
    u64 first = wanted ? mg_offset(A, row) : 0;
    u32 length = wanted ? (u32)(mg_offset(A, row + 1) - first) : 0, found = MG_NO_COLUMN;
    for (u32 k = 0; k < mg_least(length, ALONE) && found == MG_NO_COLUMN; k += BATCH) {
        u32 columns[BATCH];
        MG_UNROLL
        for (u32 j = 0; j < BATCH; j++)
            columns[j] = mg_column(A, first + mg_least(k + j, length - 1));
        MG_UNROLL
        for (u32 j = 0; j < BATCH; j++)
            found = hit(columns[j]) ? columns[j] : found;
    }
    for (u32 left = mg_ballot(found == MG_NO_COLUMN && length > ALONE); left; left &= left - 1) {
        u32 owner = mg_lowest_bit(left), its_length = mg_shuffle(length, owner), hits = 0;
        u64 its_first = mg_shuffle(first, owner);
        u32 candidate = MG_NO_COLUMN;
        for (u32 k = ALONE; k < its_length && !hits; k += BATCH * MG_WARP) {
            MG_UNROLL
            for (u32 j = 0; j < BATCH; j++) {
                u32 at = mg_least(k + j * MG_WARP + mg_lane(), its_length - 1);
                u32 column = mg_column(A, its_first + at);
                candidate = hit(column) ? column : candidate;
            }
            hits = mg_ballot(candidate != MG_NO_COLUMN);
        }
        candidate = mg_shuffle(candidate, hits ? mg_lowest_bit(hits) : 0);
        found = mg_lane() == owner ? candidate : found;
    }
    return found;
}

#endif
