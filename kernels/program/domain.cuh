/* domain.cuh: chooses the indices that an instruction must visit. One thread of each block does
 * this, and all reach the same choice, since they read only what earlier instructions wrote.
 *
 * w changes only where the mask lets t write, or where w has an entry to lose. */
#ifndef MG_DOMAIN_CUH
#define MG_DOMAIN_CUH

#include "program/operands.cuh"

/* A set of operands, as bits, and the total length of their lists. */
struct mg_cover {
    u32 roles;
    u64 length;
};

MG_DEVICE mg_cover mg_cover_with(mg_cover cover, const mg_running &now, u32 role)
{
    return {cover.roles | 1U << role, cover.length + mg_list_length(now, role)};
}

MG_DEVICE mg_cover mg_shorter(mg_cover a, mg_cover b)
{
    return a.length <= b.length ? a : b;
}

/* Where t can have entries. */
MG_DEVICE mg_cover mg_support(const mg_running &now)
{
    mg_cover a = mg_cover_with({}, now, MG_A);
    if (now.instruction.make == MG_MAKE_BOTH)
        return mg_shorter(a, mg_cover_with({}, now, MG_B));
    return now.instruction.make > MG_MAKE_BOTH ? mg_cover_with(a, now, MG_B) : a;
}

MG_DEVICE mg_cover mg_cover_of_map(const mg_running &now)
{
    const mg_instruction &instruction = now.instruction;
    bool by_indices = instruction.region == MG_BY_INDICES;
    mg_cover by_t = by_indices ? mg_cover_with({}, now, MG_INDICES) : mg_support(now);
    if (instruction.replace || (!instruction.accum.code && !by_indices))
        by_t = mg_cover_with(by_t, now, MG_OLD);
    if (instruction.complement)
        return by_t;
    mg_cover by_mask = mg_cover_with({}, now, MG_MASK);
    return mg_shorter(by_t, instruction.replace ? mg_cover_with(by_mask, now, MG_OLD) : by_mask);
}

MG_DEVICE void mg_domain_add(mg_running &now, u32 role)
{
    mg_domain &domain = now.domain;
    const u8 *bytes = now.instruction.operands[role].storage.present;
    for (u32 d = 0; d < domain.count; d++)
        if (domain.bytes[d] == bytes)
            return;
    domain.lists[domain.count] = mg_list_of(now, role);
    domain.bytes[domain.count] = bytes;
    domain.lengths[domain.count++] = mg_list_length(now, role);
}

MG_DEVICE void mg_choose_domain(mg_running &now)
{
    const mg_instruction &instruction = now.instruction;
    mg_domain &domain = now.domain;
    bool is_map = instruction.kind == MG_DO_MAP;
    u32 old_source = instruction.operands[MG_OLD].source;
    domain.count = 0;
    domain.covers_old = old_source == MG_NO_ENTRIES;
    /* New storage for a w that had one value everywhere must be written everywhere. */
    domain.everywhere =
        instruction.sweeps || (is_map && (old_source == MG_ONE_VALUE || !instruction.out.present));
    if (domain.everywhere)
        return;
    if (is_map && instruction.region == MG_ONE_INDEX) {
        domain.lists[0] = &instruction.index;
        domain.lengths[domain.count++] = 1;
        return;
    }
    mg_cover cover = is_map                             ? mg_cover_of_map(now)
                     : instruction.kind == MG_DO_REDUCE ? mg_support(now)
                                                        : mg_cover_with({}, now, MG_A);
    domain.everywhere = cover.length >= MG_NO_LIST;
    bool has_old = false;
    for (u32 role = 0; role < MG_OPERANDS && !domain.everywhere; role++) {
        const mg_operand &v = instruction.operands[role];
        if (!(cover.roles >> role & 1) || v.source == MG_NO_ENTRIES)
            continue;
        if (is_map && v.storage.present == instruction.out.present)
            has_old = true;
        else
            mg_domain_add(now, role);
    }
    if (has_old)
        mg_domain_add(now, MG_OLD);
    domain.covers_old |= has_old;
}

#endif
