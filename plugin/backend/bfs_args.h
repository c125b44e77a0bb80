/* bfs_args.h: the argument of the kernel "bfs". Its result[0] is the number of vertices reached. */
#ifndef MG_BFS_ARGS_H
#define MG_BFS_ARGS_H

#include "backend/layouts.h"
#include "backend/step_loop.h"

typedef struct {
    mg_step_loop loop;
    mg_csr out, in;       /* it pushes along one and pulls along the other; either may be absent */
    mg_chunk *queues[2];  /* with `out` */
    uint32_t *visited[2]; /* a bit for each vertex; the second only with `in` */
    uint32_t *level, *parent; /* either may be NULL; set for reached vertices only */
    uint32_t *reached;        /* a byte for each vertex, padded to whole words */
    uint32_t vertices, source;
} mg_bfs_args;

#endif
