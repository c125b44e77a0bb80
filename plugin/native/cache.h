/* cache.h: what native code keeps of one version of a matrix: layouts, and counts of past work.
 *
 * Both go by a key, which is any string of up to 39 bytes, such as "bfs.heads". A call builds a
 * layout privately and then publishes it, after which it never changes. Two calls may both build
 * it, and one copy wins. A layout holds no result, and no pointer into GraphBLAS's arrays, which
 * can move although the matrix has not changed.
 *
 * All caches together stay within the option "kept_memory". Beyond that, and when memory is short,
 * those that no call is using are emptied, least recently used first.
 *
 * Except where it says otherwise, the caller must not hold the registry lock. */
#ifndef MG_NATIVE_CACHE_H
#define MG_NATIVE_CACHE_H

#include "native/memory.h"

/* The matrix's record holds a reference until the matrix changes or is freed, and each running call
 * holds another. */
typedef struct mg_native_cache mg_native_cache;

/* These two may be called with any lock. A new cache has one reference, or is NULL. */
mg_native_cache *mg_native_cache_new(void);
void mg_native_cache_retain(mg_native_cache *cache);
/* Accepts NULL. It calls nothing in GraphBLAS and waits for no running call. */
void mg_native_cache_release(mg_native_cache *cache);

/* Must precede the functions below: nothing in the cache is then freed until the call ends. If
 * *cache is NULL, as for a matrix that has no record, it becomes one that ends with the call. */
mg_status mg_cache_pin(mg_native_cache **cache, mg_native_memory *memory);

/* The layout, or NULL. */
const void *mg_cache_find(mg_native_cache *cache, const char *key);

/* Takes over every mg_layout_array since the last such call, among which is `layout`. So first get
 * any other layout that this one is built from. Returns the copy to use from here on. */
const void *mg_cache_keep(mg_native_cache *cache, const char *key, const void *layout,
                          mg_native_memory *memory);

/* Adds to the key's count, and returns the total. */
uint64_t mg_cache_count(mg_native_cache *cache, const char *key, uint64_t more);

/* Whether an optional layout of this size can be built, and would stay within the budget. */
bool mg_cache_has_room(mg_native_cache *cache, mg_native_memory *memory, uint64_t bytes);

/* Whether to build an optional layout now. This call would be quicker by `gain` if it had the
 * layout, and building costs `cost`, in one unit. It is built once the gains of this and earlier
 * calls add up to the cost, so no series of calls loses more than that cost (the ski-rental rule).
 */
bool mg_cache_repays(mg_native_cache *cache, const char *key, uint64_t gain, uint64_t cost,
                     mg_native_memory *memory, uint64_t bytes);

/* The bytes that all caches hold. It takes no lock. */
uint64_t mg_kept_bytes(void);

/* Memory is short: empties every cache that is not in use, and frees the arrays that were kept of
 * freed results (host/contents.h) and scratch (native/pages.h). Returns whether that freed
 * anything. */
bool mg_kept_give_up(void);

#endif
