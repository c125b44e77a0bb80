/* memory.h: the memory of one native call. Only the call's leading thread allocates.
 *
 * Nothing is freed by hand. Scratch arrays go when the call ends, however it ends, and the arrays
 * of a layout go with them unless a cache has taken them over. */
#ifndef MG_NATIVE_MEMORY_H
#define MG_NATIVE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/available.h"
#include "runtime/status.h"

/* An allocation, and through it a list of older ones. */
typedef struct mg_block mg_block;

typedef struct {
    mg_block *scratch;
    mg_block *layout; /* of the layout being built; see mg_cache_keep */
    uint64_t bytes;   /* in use by the call */
    uint64_t limit;   /* on `bytes`, or 0 while the system has not been asked */
    mg_status status; /* MG_NO_HOST_MEMORY once any allocation has failed */
} mg_native_memory;

/* These return zeroed memory, aligned to 16 bytes, or NULL and set `status`. So one check serves a
 * series of them. From 1 MiB an array is in huge pages, and takes no new memory until it is
 * touched. */
void *mg_scratch_array(mg_native_memory *memory, uint64_t count, size_t size);
void *mg_layout_array(mg_native_memory *memory, uint64_t count, size_t size);

/* Scratch that is not zeroed, for an array that is written before it is read. */
void *mg_uncleared_array(mg_native_memory *memory, uint64_t count, size_t size);

/* Has `finish` called just before one of those arrays is freed, to release what the array holds,
 * such as buffers that loop bodies grow by realloc. Accepts NULL. */
void mg_array_on_free(void *array, void (*finish)(void *array, uint64_t bytes));

/* Frees the scratch arrays that were allocated since memory->scratch was `mark`. */
void mg_scratch_rewind(mg_native_memory *memory, mg_block *mark);

/* Whether the call may take this much more. It may take 3/4 of what the system had available. */
bool mg_native_affords(mg_native_memory *memory, uint64_t bytes);

/* Counts memory that the call gets elsewhere. Returns false and sets `status` if it is too much,
 * even once the idle kept layouts have been given up. */
bool mg_native_charge(mg_native_memory *memory, uint64_t bytes);

/* For the cache. All accept NULL. */
void mg_blocks_free(mg_block *blocks);
uint64_t mg_blocks_bytes(const mg_block *blocks);
mg_block *mg_blocks_join(mg_block *newer, mg_block *older);

#endif
