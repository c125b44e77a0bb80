/* triangles_args.h: the argument of the kernel "triangles". Its result[0] is the count. result[1]
 * is not 0 if the edges overflow `capacity`, which only a false claim of symmetry can cause. */
#ifndef MG_TRIANGLES_ARGS_H
#define MG_TRIANGLES_ARGS_H

#include "backend/layouts.h"
#include "backend/step_loop.h"

/* A hash table has this many slots for each vertex in it, so that most misses take one probe. */
enum { MG_SLOTS_PER_VERTEX = 8 };

typedef struct {
    mg_step_loop loop;
    mg_csr graph;      /* either orientation */
    uint32_t *degrees; /* for each vertex, or NULL to go by the lengths of the rows */
    uint64_t *lists;   /* for each vertex: its first place in `higher` << 32 | its length */
    uint32_t *higher;  /* the neighbours that rank above each vertex, in no order */
    uint32_t *crowded; /* the vertices whose lists are too long for a warp's table */
    uint32_t capacity; /* of `higher` */
    uint32_t block_slots, warp_slots; /* of shared memory; powers of two */
    uint32_t symmetric;
} mg_triangles_args;

#endif
