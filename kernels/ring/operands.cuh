/* operands.cuh: the slot that a block is running, and reading and writing its vectors. */
#ifndef MG_OPERANDS_CUH
#define MG_OPERANDS_CUH

#include "backend/ring.h"
#include "steps/team.cuh"
#include "steps/words.cuh"

/* The lists whose places a slot visits. A place on an earlier list is skipped on a later one, by
 * that vector's MG_IN_LIST bit; w's own list comes last, since w's bits change meanwhile. */
struct mg_domain {
    const u32 *lists[3];
    const u8 *bytes[3];
    u32 lengths[3], count;
    bool everywhere; /* no lists will do */
    bool covers_old; /* every entry of w is visited */
};

/* Each block keeps this in shared memory. */
struct mg_running {
    mg_slot slot;
    mg_header headers[MG_OPERANDS]; /* zero where the slot must not read one */
    mg_domain domain;
    mg_header *result;
};

static_assert(sizeof(mg_running) <= MG_SHARED_RESERVED, "the slot must fit the reserved bytes");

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
MG_DEVICE mg_entry mg_read(const mg_operand &v, u32 place, bool with_value = true)
{
    if (v.source < MG_SOME_STORED)
        return {v.word, v.source == MG_ONE_VALUE};
    return {with_value ? mg_load_word(v.storage.values, place, v.type) : 0,
            v.source == MG_ALL_STORED ? (u32)MG_PRESENT : v.storage.bytes[place]};
}

/* A valued mask tests bits, so -0.0 and NaN are true. */
MG_DEVICE bool mg_mask_allows(const mg_slot &slot, u32 place)
{
    mg_entry mask = mg_read(slot.operands[MG_MASK], place, !slot.structural);
    return (mask.present() && (slot.structural || mask.word)) != slot.complement;
}

#define MG_NO_LIST UINT32_MAX

/* The length of an operand's list, or MG_NO_LIST. */
MG_DEVICE u32 mg_list_length(const mg_running &now, u32 role)
{
    const mg_operand &v = now.slot.operands[role];
    const mg_header &header = now.headers[role];
    if (v.source == MG_NO_ENTRIES)
        return 0;
    bool listed = v.source == MG_SOME_STORED && header.list &&
                  (u64)header.kept + header.added <= v.storage.capacity;
    return listed ? header.kept + header.added : MG_NO_LIST;
}

MG_DEVICE const u32 *mg_list_of(const mg_running &now, u32 role)
{
    return mg_list(&now.slot.operands[role].storage, now.headers[role].list);
}

/* Calls visit(place, live) for the domain's places. Whole warps call it together. */
template <class Visit> MG_DEVICE void mg_visit_domain(mg_team team, Visit visit)
{
    const mg_domain &domain = mg_now().domain;
    for (u32 d = 0; d < (domain.everywhere ? 1 : domain.count); d++) {
        u32 length = domain.everywhere ? mg_now().slot.size : domain.lengths[d];
        for (u64 k = team.rank; k < mg_whole_warps(length); k += team.size) {
            bool live = k < length;
            u32 place = domain.everywhere || !live ? (u32)k : domain.lists[d][k];
            for (u32 earlier = 0; earlier < d; earlier++)
                live = live && !(domain.bytes[earlier][place] & MG_IN_LIST);
            visit(place, live);
        }
    }
}

/* Adds places to a list. A warp that finds the list full stops trying. */
struct mg_list_writer {
    u32 *list, room;
    bool open;

    /* Every lane must call it. */
    MG_DEVICE void add(u32 place, bool take)
    {
        u32 takers = open ? mg_ballot(take) : 0, first = 0;
        if (!takers)
            return;
        if (mg_lane() == 0)
            first = mg_atomic_add(&mg_now().result->added, mg_popcount(takers));
        first = mg_shuffle(first, 0);
        u32 at = first + mg_popcount(takers & ((1U << mg_lane()) - 1));
        if (take && at < room)
            list[at] = place;
        open = first + mg_popcount(takers) <= room;
    }
};

/* Gives the result list `which`, whose first `kept` places stay; or, if that is 0, no list. */
MG_DEVICE mg_list_writer mg_open_list(mg_team team, u32 which, u32 kept)
{
    const mg_running &now = mg_now();
    if (team.rank == 0) {
        now.result->list = which;
        now.result->kept = kept;
    }
    return {which ? mg_list(&now.slot.out, which) + kept : nullptr, now.slot.out.capacity - kept,
            which != 0};
}

#endif
