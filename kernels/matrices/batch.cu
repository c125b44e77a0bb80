/* Calls on the thin matrices of backend/batches.h.
 *
 * C<M> accum= T is written in place. A thread works out one cell's new pattern with operations on
 * words, and the warp then shares out the entries that get a value. It visits only the cells on the
 * lists of the cover, so a small level of a search costs its frontier. */
#include "matrices/batch_product.cuh"

namespace
{

/* Those of the set bits for which keep(source) holds. */
template <class Keep> MG_DEVICE u64 filter_bits(u64 bits, u32 first_source, Keep keep)
{
    for (u64 left = bits; left; left &= left - 1)
        if (!keep(first_source + mg_lowest_bit_64(left)))
            bits &= ~(left & (0 - left));
    return bits;
}

/* What one thread has done to the result. */
struct writer {
    const mg_batch_args &args;
    u64 constant; /* the value of a, unless it stores values */
    u32 *joining; /* where cells go that join the result's list, or NULL */
    bool rebuilds_list;
    u64 gained = 0;
    bool emptied = false;
    mg_value_watch values = {};

    MG_DEVICE u64 value_of_a(u32 vertex, u32 source) const
    {
        const mg_batch_operand &A = args.operands[MG_A];
        return A.values ? mg_value_at(A, vertex, source) : constant;
    }

    MG_DEVICE u64 allowed_bits(u32 cell, mg_cell at) const
    {
        const mg_batch_operand &M = args.operands[MG_MASK];
        u64 allowed = args.one_bit ? args.one_bit : mg_plane_bits(args.result, at.first_source);
        if (!args.rule.masked)
            return allowed;
        u64 mask = mg_bits_at(M, cell);
        if (!args.rule.structural)
            mask = filter_bits(mask, at.first_source,
                               [&](u32 source) { return mg_value_at(M, at.vertex, source) != 0; });
        return allowed & (args.rule.complement ? ~mask : mask);
    }

    MG_DEVICE void write_values(mg_cell own, u64 written, u64 old, u64 a, u64 b)
    {
        const mg_entry_rule &rule = args.rule;
        mg_warp_barrier(); /* the result may be the mask, whose values other lanes have read */
        mg_deal_bits(written, [&](u32 owner, u32 bit, bool live) {
            mg_cell at = mg_shuffle(own, owner);
            bool is_union = rule.make > MG_MAKE_BOTH;
            bool has_old = rule.accum.code && mg_shuffle(old, owner) >> bit & 1;
            bool has_a = !is_union || mg_shuffle(a, owner) >> bit & 1;
            bool has_b = !is_union || mg_shuffle(b, owner) >> bit & 1;
            if (!live)
                return;
            u32 vertex = at.vertex, source = at.first_source + bit;
            u64 word = mg_written_value(
                rule, {has_old ? mg_value_at(args.operands[MG_OLD], vertex, source) : 0, has_old},
                {has_a ? value_of_a(vertex, source) : 0, has_a},
                {has_b ? mg_value_at(args.operands[MG_B], vertex, source) : 0, has_b},
                mg_position_of(rule, vertex, source));
            mg_store_word(args.result.values, mg_place_of(args.result, vertex, source),
                          args.result.type, word);
            values.see(word);
        });
    }

    /* Whole warps call it. */
    MG_DEVICE void write_cell(u32 cell, bool live)
    {
        const mg_entry_rule &rule = args.rule;
        mg_cell at = mg_cell_at(args.result, cell);
        u64 old = 0, a = 0, b = 0, written = 0, now = 0;
        if (live) {
            u64 allowed = allowed_bits(cell, at);
            old = args.result.bits[cell];
            a = mg_bits_at(args.operands[MG_A], cell);
            b = mg_bits_at(args.operands[MG_B], cell);
            written = allowed & (rule.make > MG_MAKE_BOTH    ? a | b
                                 : rule.make == MG_MAKE_BOTH ? a & b
                                                             : a);
            if (rule.make == MG_MAKE_SELECTED)
                written = filter_bits(written, at.first_source, [&](u32 source) {
                    return mg_selects(rule, value_of_a(at.vertex, source),
                                      args.operands[MG_B].iso_value,
                                      mg_position_of(rule, at.vertex, source));
                });
            now =
                written | (old & ((rule.accum.code ? allowed : 0) | (rule.replace ? 0 : ~allowed)));
            if (now != old)
                args.result.bits[cell] = now;
            gained += (u64)mg_popcount_64(now) - mg_popcount_64(old);
            emptied |= old && !now;
        }
        bool joins = joining && now && (rebuilds_list || !old);
        if (mg_ballot(joins)) {
            u32 place = mg_warp_reserve(&args.totals->joined, (u32)joins);
            if (joins)
                joining[place] = cell;
        }
        if (args.result.values)
            write_values(at, written, old, a, b);
    }
};

/* The one term of a product whose terms are all equal, or else the iso value of a. */
MG_DEVICE u64 constant_of_a(const mg_batch_args &args)
{
    if (!args.multiplies || args.operands[MG_A].values)
        return args.operands[MG_A].iso_value;
    const mg_csr &G = mg_followed(args.product);
    return mg_batch_term(args, args.product.input.iso_value, G.iso_value, G.type, 0, 0, 0);
}

/* A cell that an earlier list names is skipped on a later one. The result's own list comes last,
 * since its bits change meanwhile. */
MG_DEVICE void write_result(const mg_batch_args &args, mg_team team)
{
    const mg_batch_operand &C = args.result;
    bool everywhere = args.everywhere || (args.multiplies && mg_product_pulls(args));
    bool rebuilds = everywhere || args.cover >> MG_OLD & 1;
    u32 *joining = rebuilds ? args.new_list : C.list ? C.list + C.listed : nullptr;
    writer w = {args, constant_of_a(args), joining, rebuilds};

    u32 visited = 0;
    for (u32 role = MG_MATRIX_ROLES; role-- > 0;) {
        if (everywhere || args.one_bit ? role != MG_OLD : !(args.cover >> role & 1))
            continue;
        const mg_batch_operand &X = args.operands[role];
        u32 count = everywhere                        ? mg_cell_count(C)
                    : args.one_bit                    ? 1
                    : args.multiplies && role == MG_A ? args.totals->reached
                                                      : X.listed;
        mg_visit_cells(team, everywhere || args.one_bit ? nullptr : X.list, count,
                       [&](u32 cell, bool live) {
                           for (u32 earlier = visited; earlier; earlier &= earlier - 1)
                               live &= !args.operands[mg_lowest_bit(earlier)].bits[cell];
                           w.write_cell(cell + args.one_cell, live);
                       });
        visited |= 1U << role;
    }

    if (!C.values && team.rank == 0)
        w.values.see(mg_written_value(args.rule, {}, {w.constant, true},
                                      {args.operands[MG_B].iso_value, true}, {}));
    if (args.rule.watches_values && mg_ballot(w.values.ones || w.values.zeros))
        w.values.report(&args.totals->values);
    mg_warp_add(&args.totals->gained, w.gained);
    if (w.emptied && !rebuilds)
        mg_store_racy(&args.totals->emptied, 1U);
}

MG_DEVICE void scatter(const mg_batch_args &args, mg_team team)
{
    const mg_batch_operand &C = args.result;
    const mg_csr &A = args.product.push;
    mg_visit_entries(team, A, [&](u32 row, u32 column, u64 entry) {
        u32 source = args.rows_are_sources ? row : column;
        u32 vertex = args.rows_are_sources ? column : row;
        mg_atomic_or(C.bits + (source / MG_PLANE_SOURCES * C.vertices + vertex),
                     UINT64_C(1) << source % MG_PLANE_SOURCES);
        if (C.values)
            mg_store_word(C.values, mg_place_of(C, vertex, source), C.type, mg_value(A, entry));
    });
}

} // namespace

MG_KERNEL(batch, mg_batch_args, args)
{
    mg_team team = mg_grid_team();
    mg_run_range(args.steps, [&](u32 step) {
        if (step == MG_BATCH_PREPARE)
            mg_prepare_batch_product(args, team);
        else if (step == MG_BATCH_MULTIPLY)
            mg_multiply_batch(args, team);
        else if (step == MG_BATCH_WRITE)
            write_result(args, team);
        else if (step == MG_BATCH_SCATTER)
            scatter(args, team);
        else
            mg_visit_batch(team, args.result, [&](u32 cell, u64 bits) {
                mg_fill_values(args.result, cell, bits, args.result.iso_value);
            });
    });
}
