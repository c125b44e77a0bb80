/* pointwise.cuh: the instructions that work index by index. */
#ifndef MG_POINTWISE_CUH
#define MG_POINTWISE_CUH

#include "program/monoids.cuh"
#include "program/operands.cuh"

/* t at `index`, from a at `source`, as a word of *type. */
MG_DEVICE mg_entry mg_make_entry(u32 *type, const mg_instruction &instruction, u32 index,
                                 u32 source)
{
    const mg_operand *A = &instruction.operands[MG_A], *B = &instruction.operands[MG_B];
    mg_entry a = mg_read(*A, source), b = mg_read(*B, index);
    *type = instruction.make == MG_MAKE_DECODED ? instruction.monoid.output : A->type;
    if (instruction.make <= MG_MAKE_DECODED)
        return {instruction.make == MG_MAKE_COPY ? a.word : mg_decode(instruction.monoid, a.word),
                a.byte};

    mg_operator op = instruction.op;
    bool both = a.present() && b.present();
    if (instruction.make > MG_MAKE_BOTH ? !a.present() && !b.present() : !both)
        return {};
    if (!both && instruction.make == MG_MAKE_EITHER) {
        *type = op.output;
        return {mg_cast(a.present() ? a.word : b.word, (a.present() ? A : B)->type, op.output),
                MG_PRESENT};
    }
    if (!a.present())
        A = &instruction.operands[MG_FILL_A];
    if (!b.present())
        B = &instruction.operands[MG_FILL_B];
    u64 x = op.on_index ? (u64)index + op.offset
                        : mg_cast(a.present() ? a.word : A->word, A->type, op.input);
    u64 y = mg_cast(b.present() ? b.word : B->word, B->type, op.input);
    /* Only an inner product has positions here, and its i and j are 0. */
    u64 z = op.code >= MG_POSITION_I ? (u64)(op.code == MG_POSITION_K ? index : 0) + op.offset
                                     : mg_apply(op, x, y);
    if (instruction.make == MG_MAKE_SELECTED)
        return {a.word, z != 0};
    *type = op.output;
    return {z, MG_PRESENT};
}

/* What w becomes at an index. Sets *changed if its value is not the old one. */
MG_DEVICE mg_entry mg_new_entry(bool *changed, const mg_instruction &instruction, u32 index,
                                mg_entry old)
{
    *changed = false;
    if (!mg_mask_allows(instruction, index))
        return instruction.replace ? mg_entry{} : old;
    u32 source = index, type;
    if (instruction.region == MG_BY_INDICES) {
        mg_entry from = mg_read(instruction.operands[MG_INDICES], index);
        if (!from.present())
            return old;
        source = (u32)from.word;
    } else if (instruction.region == MG_ONE_INDEX && index != instruction.index) {
        return old;
    }
    mg_entry t = mg_make_entry(&type, instruction, index, source);
    mg_operator accum = instruction.accum;
    if (!t.present())
        return accum.code ? old : mg_entry{};
    *changed = true;
    if (accum.code && old.present()) {
        t.word = mg_apply(accum, mg_cast(old.word, instruction.out_type, accum.input),
                          mg_cast(t.word, type, accum.input));
        type = accum.output;
    }
    return {mg_cast(t.word, type, instruction.out_type), MG_PRESENT};
}

/* If every entry of w is visited, w gets a new list. Otherwise new entries join the one it has. */
MG_DEVICE_CALL void mg_run_map()
{
    const mg_running &now = mg_now();
    const mg_instruction &instruction = now.instruction;
    mg_team team = mg_grid_team();
    bool everywhere = now.domain.everywhere, relists = everywhere || now.domain.covers_old;
    bool had_storage = instruction.operands[MG_OLD].source >= MG_SOME_STORED;
    u32 old_list = now.headers[MG_OLD].list, old_length = mg_list_length(now, MG_OLD);
    u32 which = instruction.sweeps || !instruction.out.present ? 0
                : relists                                      ? (old_list == 1 ? 2 : 1)
                : old_length != MG_NO_LIST                     ? old_list
                                                               : 0;
    mg_list_writer list = mg_open_list(team, which, which && !relists ? old_length : 0);
    u32 count = !everywhere && team.rank == 0 ? now.headers[MG_OLD].count : 0;

    mg_visit_domain(team, [&](u32 index, bool live) {
        bool joins = false;
        if (live) {
            bool changed;
            mg_entry old = mg_read(instruction.operands[MG_OLD], index, instruction.accum.code);
            mg_entry entry = mg_new_entry(&changed, instruction, index, old);
            bool present = entry.present(), stays = !relists && which && old.byte & MG_IN_LIST;
            joins = present && which && !stays;
            count += present - (!everywhere && old.present());
            u32 byte = present | (joins || stays ? MG_IN_LIST : 0);
            if (!instruction.out.present) {
                now.result->word = entry.word;
            } else {
                if (byte != old.byte || !had_storage)
                    instruction.out.present[index] = (u8)byte;
                if (present && (changed || !had_storage))
                    mg_store_word(instruction.out.values, index, instruction.out_type, entry.word);
            }
        }
        list.add(index, joins);
    });
    mg_warp_add(&now.result->count, count);
}

/* The header's count only says whether there was a term. */
MG_DEVICE_CALL void mg_run_reduce()
{
    const mg_running &now = mg_now();
    mg_operator monoid = now.instruction.monoid;
    mg_partial sum = {};
    mg_visit_domain(mg_grid_team(), [&](u32 index, bool live) {
        u32 type = monoid.output;
        mg_entry t = live ? mg_make_entry(&type, now.instruction, index, index) : mg_entry{};
        if (t.present())
            sum.add(monoid, mg_cast(t.word, type, monoid.output));
    });
    if (!mg_ballot(sum.any))
        return;
    for (u32 distance = MG_WARP / 2; distance; distance /= 2)
        sum.merge(monoid, mg_lane() ^ distance);
    if (mg_lane() == 0) {
        mg_combine_atomically(monoid, &now.result->word, sum.key);
        mg_store_racy(&now.result->count, 1U);
    }
}

/* Zeroes whole 16-byte units, which storage is padded to. */
MG_DEVICE void mg_zero(mg_team team, void *memory, u64 bytes)
{
    for (u64 unit = team.rank; unit * sizeof(mg_u32x4) < bytes; unit += team.size)
        ((mg_u32x4 *)memory)[unit] = mg_u32x4{};
}

#endif
