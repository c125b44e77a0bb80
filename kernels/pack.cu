/* Packs a sparse vector's entries for a copy to the host, or unpacks those of a copy from it. See
 * backend/vectors.h. */
#include "backend/vectors.h"
#include "steps/team.cuh"
#include "steps/words.cuh"

/* For a vector without a useful list: finds its entries by their flags, four at a time. */
static MG_DEVICE void pack_by_flags(const mg_pack_args &args, const mg_storage &storage, u64 *words,
                                    u32 *indices)
{
    mg_team team = mg_grid_team();
    for (u32 first = team.rank * 4; first < args.size; first += team.size * 4) {
        u32 flags = *(const u32 *)(storage.present + first) & MG_PRESENT * 0x01010101;
        for (; flags; flags &= flags - 1) {
            u32 index = first + mg_lowest_bit(flags) / 8;
            u32 k = index < args.size ? mg_atomic_add(args.counter, 1U) : args.length;
            if (k < args.length) {
                indices[k] = index;
                words[k] = mg_load_word(storage.values, index, args.type);
            }
        }
    }
}

MG_KERNEL(pack, mg_pack_args, args)
{
    mg_team team = mg_grid_team();
    mg_storage storage = mg_storage_at(args.storage, args.size);
    u64 *words = mg_packed_entries(&storage);
    u32 *indices = (u32 *)(words + args.length),
        *list = mg_list(&storage, args.list ? args.list : 1);
    if (args.counter) {
        pack_by_flags(args, storage, words, indices);
        return;
    }
    for (u32 k = team.rank; k < args.length; k += team.size) {
        if (args.list) {
            bool present = storage.present[list[k]] & MG_PRESENT;
            indices[k] = present ? list[k] : MG_NO_INDEX;
            words[k] = present ? mg_load_word(storage.values, list[k], args.type) : 0;
        } else {
            list[k] = indices[k];
            storage.present[indices[k]] = MG_PRESENT | MG_IN_LIST;
            mg_store_word(storage.values, indices[k], args.type, words[k]);
        }
    }
}
