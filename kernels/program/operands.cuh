/* operands.cuh: the instruction that a block is running, and reading and writing its vectors. */
#ifndef MG_OPERANDS_CUH
#define MG_OPERANDS_CUH

#include "backend/program.h"
#include "steps/team.cuh"
#include "steps/words.cuh"

/* The lists whose indices an instruction visits. An index on an earlier list is skipped on a later
 * one, by that vector's MG_IN_LIST bit; w's own list comes last, since w's bits change meanwhile.
 */
struct mg_domain {
    const u32 *lists[3];
    const u8 *bytes[3];
    u32 lengths[3], count;
    bool everywhere; /* no lists will do */
    bool covers_old; /* every entry of w is visited */
};

/* Each block keeps this in shared memory. */
struct mg_running {
    mg_instruction instruction;
    mg_header headers[MG_OPERANDS]; /* zero where the instruction must not read one */
    mg_domain domain;
    mg_header *result;
};

static_assert(sizeof(mg_running) <= MG_SHARED_RESERVED,
              "the instruction must fit the reserved bytes");

MG_DEVICE const mg_running &mg_now()
{
    return *(const mg_running *)mg_shared();
}

struct mg_entry {
    u64 word;
    u32 byte;

    MG_DEVICE bool present() const
    {
        return byte & MG_PRESENT;
    }
};

/* The two loads do not wait for each other, so an absent entry's word is arbitrary. */
MG_DEVICE mg_entry mg_read(const mg_operand &v, u32 index, bool with_value = true)
{
    if (v.source < MG_SOME_STORED)
        return {v.word, v.source == MG_ONE_VALUE};
    return {with_value ? mg_load_word(v.storage.values, index, v.type) : 0,
            v.source == MG_ALL_STORED ? (u32)MG_PRESENT : v.storage.present[index]};
}

/* A valued mask tests bits, so -0.0 and NaN are true. */
MG_DEVICE bool mg_mask_allows(const mg_instruction &instruction, u32 index)
{
    mg_entry mask = mg_read(instruction.operands[MG_MASK], index, !instruction.structural);
    return (mask.present() && (instruction.structural || mask.word)) != instruction.complement;
}

#define MG_NO_LIST UINT32_MAX

/* The length of an operand's list, or MG_NO_LIST. */
MG_DEVICE u32 mg_list_length(const mg_running &now, u32 role)
{
    const mg_operand &v = now.instruction.operands[role];
    const mg_header &header = now.headers[role];
    if (v.source == MG_NO_ENTRIES)
        return 0;
    bool listed = v.source == MG_SOME_STORED && header.list &&
                  (u64)header.kept + header.added <= v.storage.capacity;
    return listed ? header.kept + header.added : MG_NO_LIST;
}

MG_DEVICE const u32 *mg_list_of(const mg_running &now, u32 role)
{
    return mg_list(&now.instruction.operands[role].storage, now.headers[role].list);
}

/* Calls visit(index, live) for the domain's indices. Whole warps call it together. */
template <class Visit> MG_DEVICE void mg_visit_domain(mg_team team, Visit visit)
{
    const mg_domain &domain = mg_now().domain;
    for (u32 d = 0; d < (domain.everywhere ? 1 : domain.count); d++) {
        u32 length = domain.everywhere ? mg_now().instruction.size : domain.lengths[d];
        for (u64 k = team.rank; k < mg_whole_warps(length); k += team.size) {
            bool live = k < length;
            u32 index = domain.everywhere || !live ? (u32)k : domain.lists[d][k];
            for (u32 earlier = 0; earlier < d; earlier++)
                live = live && !(domain.bytes[earlier][index] & MG_IN_LIST);
            visit(index, live);
        }
    }
}

/* Adds indices to a list. A warp that finds the list full stops trying. */
struct mg_list_writer {
    u32 *list, room;
    bool open;

    /* Every lane must call it. */
    MG_DEVICE void add(u32 index, bool take)
    {
        u32 takers = open ? mg_ballot(take) : 0, first = 0;
        if (!takers)
            return;
        if (mg_lane() == 0)
            first = mg_atomic_add(&mg_now().result->added, mg_popcount(takers));
        first = mg_shuffle(first, 0);
        u32 at = first + mg_popcount(takers & ((1U << mg_lane()) - 1));
        if (take && at < room)
            list[at] = index;
        open = first + mg_popcount(takers) <= room;
    }
};

/* Gives the result list `which`, whose first `kept` indices stay; or, if that is 0, no list. */
MG_DEVICE mg_list_writer mg_open_list(mg_team team, u32 which, u32 kept)
{
    const mg_running &now = mg_now();
    if (team.rank == 0) {
        now.result->list = which;
        now.result->kept = kept;
    }
    return {which ? mg_list(&now.instruction.out, which) + kept : nullptr,
            now.instruction.out.capacity - kept, which != 0};
}

#endif
