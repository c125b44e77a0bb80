/* cache.h: what the native forms keep of one version of a matrix.
 *
 * A layout is built privately by the call that needs it, published with one atomic exchange, and
 * never changed afterwards. So there is no lock: two calls may both build it, and one copy wins. */
#ifndef MG_NATIVE_CACHE_H
#define MG_NATIVE_CACHE_H

#include "native/memory.h"
#include "native/native.h"

typedef enum {
    MG_KEPT_OFFSETS, /* of all the rows of a hypersparse matrix */
    MG_KEPT_CSR,     /* of a bitmap or full matrix */
    MG_KEPT_WEIGHTED_CSR,
    MG_KEPT_TRANSPOSE,
    MG_KEPT_WEIGHTED_TRANSPOSE,
    MG_KEPT_RENUMBERED_ROWS,    /* for PageRank, if the stored rows hold the in-edges, */
    MG_KEPT_RENUMBERED_COLUMNS, /* and if they hold the out-edges */
    MG_KEPT_WEIGHT_SURVEY,
    MG_KEPT_NARROW_ROWS, /* for BFS: the stored rows in 32 bits, */
    MG_KEPT_HEADS,       /* or the first few entries of each */
    MG_KEPT_KINDS
} mg_kept_kind;

/* The layout, or NULL. */
const void *mg_cache_find(mg_native_cache *cache, mg_kept_kind kind);

/* Takes over memory->layout, which holds `layout`. Returns the copy to use from here on. */
const void *mg_cache_keep(mg_native_cache *cache, mg_kept_kind kind, const void *layout,
                          mg_native_memory *memory);

/* What earlier calls did, from which to tell whether a layout would pay. */
typedef enum {
    MG_MISSED_ENTRIES,    /* that searches would have skipped if they had had the transpose */
    MG_SEARCHED_VERTICES, /* that BFS has reached */
    MG_ITERATIONS,        /* of PageRank */
    MG_USE_KINDS
} mg_use_kind;

/* Adds to a count, and returns the total. */
uint64_t mg_cache_count(mg_native_cache *cache, mg_use_kind kind, uint64_t more);

#endif
