#include "native/native.h"

#include <stdlib.h>

struct mg_native_cache {
    atomic_uint references;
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
    if (cache && --cache->references == 0)
        free(cache);
}

mg_status mg_native_admit(const mg_call *call, const mg_view *view)
{
    (void)call;
    (void)view;
    return MG_NOT_ACCELERATED;
}

mg_status mg_native_execute(mg_call *call, const mg_view *view, mg_native_cache *cache)
{
    (void)cache;
    return mg_native_admit(call, view);
}
