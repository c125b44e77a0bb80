/* Packs a sparse vector's entries for a copy to the host, or unpacks those of a copy from it. See
 * backend/vectors.h. */
#include "backend/vectors.h"
#include "steps/team.cuh"
#include "steps/words.cuh"

MG_KERNEL(pack, mg_pack_args, args)
{
    mg_team team = mg_grid_team();
    mg_storage storage = mg_storage_at(args.storage, args.size);
    u64 *words = mg_packed_entries(&storage);
    u32 *indices = (u32 *)(words + args.length),
        *list = mg_list(&storage, args.list ? args.list : 1);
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
