/* C<M> accum= T for CSR matrices, into a new one. See backend/merge_args.h.
 *
 * A thread takes one candidate, and finds it in the other operands' rows by binary search, so a
 * skewed graph is as well balanced as any other. A position that several operands of the cover have
 * belongs to the first. An entry's place in the result is then the number of kept candidates that
 * come before it in each of those operands, which three levels of prefix sums give at once. */
#include "backend/merge_args.h"
#include "matrices/entries.cuh"
#include "steps/rows.cuh"

namespace
{

/* What the operands have at one position. */
struct lookups {
    u64 at[MG_MATRIX_ROLES]; /* the entry, or the first one after the position */
    mg_maybe entries[MG_MATRIX_ROLES];
    u32 stored; /* a bit for each role whose pattern has the position */
};

/* The position is that of entry number `entry` of the operand `own`. */
MG_DEVICE lookups look_up(const mg_merge_args &args, u32 own, u64 entry, u32 row, u32 column)
{
    lookups found = {};
    MG_UNROLL
    for (u32 role = 0; role < MG_MATRIX_ROLES; role++) {
        const mg_merge_operand &X = args.operands[role];
        found.entries[role] = {X.csr.iso_value, X.source == MG_ONE_VALUE};
        if (X.source != MG_SOME_STORED)
            continue;
        u64 at = entry;
        bool stored = true;
        if (X.csr.offsets != args.operands[own].csr.offsets || X.lookup != MG_AT_ENTRY) {
            u32 r = X.lookup == MG_AT_COLUMN ? column : row;
            u32 c = X.lookup == MG_AT_ROW ? row : column;
            at = mg_find_entry(X.csr, r, c);
            stored = at < mg_offset(X.csr, r + 1) && mg_column(X.csr, at) == c;
        }
        found.at[role] = at;
        found.stored |= (u32)stored << role;
        if (stored && (!X.present || X.present[at]))
            found.entries[role] = {mg_value(X.csr, at), true};
    }
    return found;
}

/* The result at a position. Its word is right only if `wants_value`. */
MG_DEVICE mg_maybe result_at(const mg_entry_rule &rule, const lookups &found, mg_position at,
                             bool wants_value)
{
    mg_maybe old = found.entries[MG_OLD], mask = found.entries[MG_MASK];
    mg_maybe a = found.entries[MG_A], b = found.entries[MG_B];
    if (rule.masked && (mask.present && (rule.structural || mask.word)) == rule.complement)
        return rule.replace ? mg_maybe{} : old;
    bool has_t = rule.make > MG_MAKE_BOTH    ? a.present || b.present
                 : rule.make == MG_MAKE_BOTH ? a.present && b.present
                                             : a.present;
    if (has_t && rule.make == MG_MAKE_SELECTED)
        has_t = mg_selects(rule, a.word, b.word, at);
    if (!has_t)
        return rule.accum.code ? old : mg_maybe{};
    return {wants_value ? mg_written_value(rule, old, a, b, at) : 0, true};
}

/* A tile's candidates: entries [first, end) of one operand, which lie in the given rows. */
struct tile_span {
    u32 role, first_row, last_row;
    u64 first, end;
};

MG_DEVICE tile_span span_of(const mg_merge_args &args, u64 tile)
{
    u32 role = 0;
    MG_UNROLL
    for (u32 later = 1; later < MG_MATRIX_ROLES; later++)
        role = args.cover >> later & 1 && args.operands[later].first_tile <= tile ? later : role;
    const mg_csr &X = args.operands[role].csr;
    u64 first = (tile - args.operands[role].first_tile) * MG_TILE_ENTRIES;
    u64 end = mg_least<u64>(first + MG_TILE_ENTRIES, X.entries);
    u32 first_row = mg_row_of_entry(X, 0, X.rows, first);
    return {role, first_row, first < end ? mg_row_of_entry(X, first_row, X.rows, end - 1) : 0,
            first, end};
}

/* The kept candidates of an operand of the cover that come before this entry of it. */
MG_DEVICE u64 rank_of(const mg_merge_args &args, u32 role, u64 entry)
{
    u64 first_tile = args.operands[role].first_tile;
    u64 word = first_tile * MG_TILE_WORDS + entry / 32;
    return args.tile_ranks[word / MG_TILE_WORDS] - args.tile_ranks[first_tile] +
           args.word_ranks[word] + mg_popcount(args.kept[word] & ((1U << entry % 32) - 1));
}

MG_DEVICE void write_entry(const mg_merge_args &args, const lookups &found, u32 column, u64 word)
{
    u64 place = 0;
    MG_UNROLL
    for (u32 role = 0; role < MG_MATRIX_ROLES; role++)
        place += args.cover >> role & 1 ? rank_of(args, role, found.at[role]) : 0;
    ((u32 *)args.result.indices)[place] = column;
    if (args.result.values)
        mg_store_word((void *)args.result.values, place, args.result.type, word);
}

/* A warp takes a tile, and lane k keeps its word k. One loop both marks and writes, so that the
 * kernel holds one copy of the lookups. */
MG_DEVICE void visit_tiles(const mg_merge_args &args, mg_team team, bool writes)
{
    mg_value_watch values;
    bool off_diagonal = false;
    bool wants_values = writes ? args.result.values != nullptr : args.rule.watches_values;
    for (u64 tile = team.warp; tile < args.tiles; tile += team.warps) {
        tile_span span = span_of(args, tile);
        const mg_csr &X = args.operands[span.role].csr;
        u32 own_word = 0;
        for (u32 k = 0; span.first + (u64)k * 32 < span.end; k++) {
            u64 entry = span.first + (u64)k * 32 + mg_lane();
            bool keeps =
                writes ? args.kept[tile * MG_TILE_WORDS + k] >> mg_lane() & 1 : entry < span.end;
            if (keeps) {
                u32 row = mg_row_of_entry(X, span.first_row, span.last_row, entry);
                u32 column = mg_column(X, entry);
                lookups found = look_up(args, span.role, entry, row, column);
                mg_maybe result = result_at(args.rule, found,
                                            mg_position_of(args.rule, row, column), wants_values);
                keeps = result.present && !(found.stored & args.cover & ((1U << span.role) - 1));
                if (writes)
                    write_entry(args, found, column, result.word);
                else if (keeps)
                    values.see(result.word);
                off_diagonal |= keeps && row != column;
            }
            u32 word = writes ? 0 : mg_ballot(keeps);
            own_word = mg_lane() == k ? word : own_word;
        }
        if (writes)
            continue;
        u32 count = mg_popcount(own_word), through = mg_warp_scan(count);
        args.kept[tile * MG_TILE_WORDS + mg_lane()] = own_word;
        args.word_ranks[tile * MG_TILE_WORDS + mg_lane()] = through - count;
        if (mg_lane() == MG_WARP - 1)
            args.tile_ranks[tile] = through;
    }
    if (writes || team.warp >= args.tiles)
        return;
    if (wants_values)
        values.report(&args.totals->values);
    if (mg_ballot(off_diagonal) && mg_lane() == 0)
        mg_store_racy(&args.totals->off_diagonal, 1U);
}

/* One block turns the tiles' counts into their prefix sums. Each warp takes a run of tiles. */
MG_DEVICE void scan_tiles(const mg_merge_args &args, mg_team team)
{
    u64 *run_totals = (u64 *)mg_shared();
    u64 length = mg_whole_warps(args.tiles / team.warps + 1);
    u64 first = team.warp * length, end = mg_least(first + length, args.tiles), total = 0;
    for (u64 tile = first + mg_lane(); tile < end; tile += MG_WARP)
        total += args.tile_ranks[tile];
    total = first < end ? mg_warp_sum(total) : 0;
    if (mg_lane() == 0)
        run_totals[team.warp] = total;
    mg_block_barrier();

    u64 before = 0;
    for (u32 warp = 0; warp < team.warp; warp++)
        before += run_totals[warp];
    if (team.rank == team.size - 1)
        args.totals->entries = before + total;
    for (u64 round = first; round < end; round += MG_WARP) {
        u64 tile = round + mg_lane();
        u32 count = tile < end ? (u32)args.tile_ranks[tile] : 0, through = mg_warp_scan(count);
        if (tile < end)
            args.tile_ranks[tile] = before + through - count;
        before += mg_shuffle(through, MG_WARP - 1);
    }
}

MG_DEVICE void write_offsets(const mg_merge_args &args, mg_team team)
{
    const mg_csr &C = args.result;
    for (u64 row = team.rank; row <= C.rows; row += team.size) {
        u64 offset = 0;
        MG_UNROLL
        for (u32 role = 0; role < MG_MATRIX_ROLES; role++)
            if (args.cover >> role & 1)
                offset += rank_of(args, role, mg_offset(args.operands[role].csr, (u32)row));
        mg_store_word((void *)C.offsets, row, C.wide ? MG_UINT64 : MG_UINT32, offset);
    }
}

} // namespace

MG_KERNEL(merge, mg_merge_args, args)
{
    mg_run_range(args.steps, [&](u32 step) {
        if (step != MG_MERGE_SCAN)
            visit_tiles(args, mg_grid_team(), step == MG_MERGE_WRITE);
        else if (mg_block_index() == 0)
            scan_tiles(args, mg_block_team());
        if (step == MG_MERGE_WRITE)
            write_offsets(args, mg_grid_team());
    });
}
