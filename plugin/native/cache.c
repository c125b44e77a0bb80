#include "native/cache.h"

#include <stdlib.h>

struct mg_native_cache {
    atomic_uint references;
    _Atomic uint64_t uses[MG_USE_KINDS];
    struct {
        _Atomic(const void *) layout;
        mg_block *blocks;
    } kept[MG_KEPT_KINDS];
};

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
    for (int kind = 0; kind < MG_KEPT_KINDS; kind++)
        mg_blocks_free(cache->kept[kind].blocks);
    free(cache);
}

const void *mg_cache_find(mg_native_cache *cache, mg_kept_kind kind)
{
    return cache->kept[kind].layout;
}

const void *mg_cache_keep(mg_native_cache *cache, mg_kept_kind kind, const void *layout,
                          mg_native_memory *memory)
{
    const void *earlier = NULL;
    if (atomic_compare_exchange_strong(&cache->kept[kind].layout, &earlier, layout))
        cache->kept[kind].blocks = memory->layout;
    else
        mg_blocks_free(memory->layout);
    memory->layout = NULL;
    return earlier ? earlier : layout;
}

uint64_t mg_cache_count(mg_native_cache *cache, mg_use_kind kind, uint64_t more)
{
    return atomic_fetch_add(&cache->uses[kind], more) + more;
}
