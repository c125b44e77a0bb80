/* Caches the layouts that our CPU code derives from a matrix, such as its transpose, and evicts the
 * least recently used. The registry lock guards every cache's slots, and the list of those that
 * hold memory. Blocks are freed outside it, since unmapping them is slow. */
#include "native/cache.h"

#include <stdlib.h>
#include <string.h>

#include "host/contents.h"
#include "native/pages.h"
#include "runtime/counters.h"
#include "runtime/options.h"
#include "runtime/threads.h"

enum {
    SLOTS = 32,
    KEY_BYTES = 40,
    /* Asking the system what is available takes about 100 microseconds. So less than this is kept
     * without asking, and an answer serves for a while. */
    UNCHECKED_BYTES = 4 << 20,
    ANSWER_LIFE_NS = 100000000
};

typedef struct {
    char key[KEY_BYTES];
    const void *layout;
    uint64_t count;
} slot;

struct mg_native_cache {
    atomic_uint references;
    unsigned pins, slot_count;
    bool ends_with_call;
    mg_block *blocks; /* of all its layouts; it is in the list if it has any */
    uint64_t bytes;
    mg_native_cache *newer, *older;
    slot slots[SLOTS];
};

/* A circular list, in which the least recently used cache is `newer` than this head. */
static mg_native_cache list = {.newer = &list, .older = &list};
static _Atomic uint64_t kept_bytes;

uint64_t mg_kept_bytes(void)
{
    return kept_bytes;
}

static void unlist(mg_native_cache *cache)
{
    cache->newer->older = cache->older;
    cache->older->newer = cache->newer;
}

static void list_as_newest(mg_native_cache *cache)
{
    cache->older = list.older;
    cache->newer = &list;
    list.older->newer = cache;
    list.older = cache;
}

/* Returns its blocks. The counts go too, so a layout must be repaid again before it is rebuilt. */
static mg_block *empty(mg_native_cache *cache)
{
    mg_block *blocks = cache->blocks;
    if (blocks)
        unlist(cache);
    kept_bytes -= cache->bytes;
    cache->blocks = NULL;
    cache->bytes = cache->slot_count = 0;
    return blocks;
}

/* Empties idle caches until at most this much is kept. Returns whether there was any to empty. */
static bool trim_to(uint64_t bytes)
{
    mg_block *freed = NULL;
    mg_registry_lock();
    uint64_t before = kept_bytes;
    for (mg_native_cache *cache = list.newer; cache != &list && kept_bytes > bytes;
         cache = cache->newer)
        if (!cache->pins)
            freed = mg_blocks_join(empty(cache), freed);
    uint64_t given_up = before - kept_bytes;
    mg_registry_unlock();
    mg_blocks_free(freed);
    if (given_up)
        mg_count(MG_N_KEPT_GIVEN_UP, given_up);
    return given_up > 0;
}

bool mg_kept_give_up(void)
{
    bool freed = kept_bytes && trim_to(0);
    freed |= mg_pages_release_spares(); /* which now include those of the layouts */
    freed |= mg_contents_release_spares();
    return freed;
}

/* Whether this much may be kept, and if not, how much may. A share is one of the memory that the
 * program would have left if nothing were kept. */
static uint64_t budget_for(uint64_t wanted)
{
    static _Atomic uint64_t headroom, asked_ns;
    double share = mg_options.kept_share;
    if (share <= 0)
        return mg_options.kept_memory;
    if (wanted <= UNCHECKED_BYTES)
        return UNCHECKED_BYTES;
    uint64_t now = mg_now_ns();
    if (!asked_ns || now - asked_ns > ANSWER_LIFE_NS) {
        uint64_t available = mg_available_memory("");
        headroom = (available < UINT64_MAX / 4 ? available : UINT64_MAX / 4) + kept_bytes;
        asked_ns = now;
    }
    return (uint64_t)(share * (double)headroom);
}

mg_native_cache *mg_native_cache_new(void)
{
    mg_native_cache *cache = calloc(1, sizeof *cache);
    if (cache)
        cache->references = 1;
    return cache;
}

void mg_native_cache_retain(mg_native_cache *cache)
{
    cache->references++;
}

void mg_native_cache_release(mg_native_cache *cache)
{
    if (!cache || --cache->references > 0)
        return;
    mg_registry_lock();
    mg_block *blocks = empty(cache);
    mg_registry_unlock();
    mg_blocks_free(blocks);
    free(cache);
}

/* A cache that is over the budget by itself goes first, rather than after all the others. */
static void unpin(void *array, uint64_t bytes)
{
    (void)bytes;
    mg_native_cache *cache = *(mg_native_cache **)array;
    bool lasts = !cache->ends_with_call;
    uint64_t budget = lasts ? budget_for(kept_bytes) : UINT64_MAX, given_up = 0;
    mg_block *freed = NULL;
    mg_registry_lock();
    if (--cache->pins == 0 && cache->bytes > budget) {
        given_up = cache->bytes;
        freed = empty(cache);
    } else if (cache->blocks) {
        unlist(cache);
        list_as_newest(cache);
    }
    mg_registry_unlock();
    mg_blocks_free(freed);
    mg_native_cache_release(cache);
    if (given_up)
        mg_count(MG_N_KEPT_GIVEN_UP, given_up);
    if (kept_bytes > budget)
        trim_to(budget);
    if (lasts)
        mg_count_peak(MG_N_KEPT_PEAK, kept_bytes);
}

mg_status mg_cache_pin(mg_native_cache **cache, mg_native_memory *memory)
{
    mg_native_cache **pinned = mg_scratch_array(memory, 1, sizeof(mg_native_cache *));
    MG_CHECK(memory->status);
    *pinned = *cache ? *cache : mg_native_cache_new();
    if (!*pinned)
        return MG_NO_HOST_MEMORY;
    if (*cache)
        mg_native_cache_retain(*cache);
    else
        (*pinned)->ends_with_call = true;
    *cache = *pinned;
    mg_registry_lock();
    (*cache)->pins++;
    mg_registry_unlock();
    mg_array_on_free(pinned, unpin);
    return MG_OK;
}

/* NULL if the key has no slot, and none is wanted or left. */
static slot *slot_of(mg_native_cache *cache, const char *key, bool adding)
{
    for (unsigned i = 0; i < cache->slot_count; i++)
        if (strcmp(cache->slots[i].key, key) == 0)
            return &cache->slots[i];
    size_t bytes = strlen(key) + 1;
    if (!adding || cache->slot_count == SLOTS || bytes > KEY_BYTES)
        return NULL;
    slot *added = &cache->slots[cache->slot_count++];
    *added = (slot){0};
    memcpy(added->key, key, bytes);
    return added;
}

const void *mg_cache_find(mg_native_cache *cache, const char *key)
{
    mg_registry_lock();
    const slot *found = slot_of(cache, key, false);
    const void *layout = found ? found->layout : NULL;
    mg_registry_unlock();
    return layout;
}

/* A layout that gets no slot is still held, and counted, until the cache is emptied. */
const void *mg_cache_keep(mg_native_cache *cache, const char *key, const void *layout,
                          mg_native_memory *memory)
{
    mg_block *blocks = memory->layout;
    uint64_t bytes = mg_blocks_bytes(blocks);
    memory->layout = NULL;
    mg_registry_lock();
    slot *place = slot_of(cache, key, true);
    const void *earlier = place ? place->layout : NULL;
    if (!earlier) {
        if (place)
            place->layout = layout;
        if (blocks && !cache->blocks)
            list_as_newest(cache);
        cache->blocks = mg_blocks_join(blocks, cache->blocks);
        cache->bytes += bytes;
        kept_bytes += bytes;
    }
    mg_registry_unlock();
    if (earlier)
        mg_blocks_free(blocks);
    else if (!cache->ends_with_call)
        mg_count(MG_N_KEPT_BUILT, bytes);
    return earlier ? earlier : layout;
}

uint64_t mg_cache_count(mg_native_cache *cache, const char *key, uint64_t more)
{
    mg_registry_lock();
    slot *place = slot_of(cache, key, more > 0);
    uint64_t total = place ? place->count += more : more;
    mg_registry_unlock();
    return total;
}

bool mg_cache_has_room(mg_native_cache *cache, mg_native_memory *memory, uint64_t bytes)
{
    mg_registry_lock();
    uint64_t wanted = cache->bytes + bytes;
    mg_registry_unlock();
    return wanted <= budget_for(wanted) && mg_native_affords(memory, bytes);
}

bool mg_cache_repays(mg_native_cache *cache, const char *key, uint64_t gain, uint64_t cost,
                     mg_native_memory *memory, uint64_t bytes)
{
    if (gain >= cost) /* within this call, so it need not be kept */
        return mg_native_affords(memory, bytes);
    return mg_cache_count(cache, key, gain) >= cost && mg_cache_has_room(cache, memory, bytes);
}
