/* memory.h: the memory of one native call. Only the call's leading thread uses it. */
#ifndef MG_NATIVE_MEMORY_H
#define MG_NATIVE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/status.h"

/* An allocation, and through it a list of older ones. */
typedef struct mg_block mg_block;

typedef struct {
    mg_block *scratch; /* freed when the call ends, if not before */
    mg_block *layout;  /* of the layout being built, which the cache may take over */
    uint64_t bytes;    /* in use by the call */
    uint64_t limit;    /* on `bytes`, or 0 while the system has not been asked */
    mg_status status;  /* MG_NO_HOST_MEMORY once any allocation has failed */
} mg_native_memory;

/* These return zeroed memory, or NULL and set `status`, so one check serves a series of them. */
void *mg_scratch_array(mg_native_memory *memory, uint64_t count, size_t size);
void *mg_layout_array(mg_native_memory *memory, uint64_t count, size_t size);

/* Frees the scratch arrays that were allocated since memory->scratch was `mark`. */
void mg_scratch_rewind(mg_native_memory *memory, mg_block *mark);

/* Whether the call may take this much more. It may take 3/4 of what the system had available. */
bool mg_native_affords(mg_native_memory *memory, uint64_t bytes);

/* Counts memory that the call gets elsewhere. Returns false and sets `status` if it is too much. */
bool mg_native_charge(mg_native_memory *memory, uint64_t bytes);

/* Accepts NULL. */
void mg_blocks_free(mg_block *blocks);

/* The bytes that this process can take without swapping or reaching the limit of a cgroup, or
 * UINT64_MAX if the system does not say. `root` is prefixed to the paths of the system's files. */
uint64_t mg_available_memory(const char *root);

#endif
