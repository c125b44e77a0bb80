/* triangle_lists.h: the lists that triangles are counted from (backend/triangles_args.h). Sorted,
 * they are a layout of the matrix; unsorted, they take a third of the memory and last one call. */
#ifndef MG_TRIANGLE_LISTS_H
#define MG_TRIANGLE_LISTS_H

#include "backend/triangles_args.h"
#include "residency/mirror.h"

/* The most edges that a matrix of this many entries can have. It must be below 2^32. */
static inline uint64_t mg_most_edges(uint64_t entries, bool symmetric)
{
    return symmetric ? entries / 2 : entries;
}

/* The passes that sorting the lists, or counting from them, is cut into. It is 1 unless the GPU's
 * display has a watchdog; each pass then has about the most work that a launch should. */
uint32_t mg_triangle_passes(uint64_t entries, const mg_device_info *device);

mg_triangle_lists mg_carve_triangle_lists(mg_arena *arena, const mg_view *view, bool symmetric,
                                          bool sorted, const mg_device_info *device);

/* The sorted lists, in the layout's buffer. */
mg_triangle_lists mg_mirror_triangle_lists(const mg_mirror *mirror, bool symmetric);

/* Builds the lists from the stored pattern, which must be on the device. Gives MG_UNSUPPORTED_FORM
 * if a false claim of symmetry has left too little memory for the edges. */
mg_status mg_build_triangle_lists(const mg_triangle_lists *lists, const mg_mirror *mirror,
                                  bool symmetric);

/* The size of the hash table that a block keeps in shared memory. */
uint32_t mg_block_buckets(const mg_device_info *device);

#endif
