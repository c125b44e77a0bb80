/* run.h: one native call, as the algorithms see it. They make no call to GraphBLAS: its objects are
 * viewed before they start, and their arrays become vectors after they end. */
#ifndef MG_NATIVE_RUN_H
#define MG_NATIVE_RUN_H

#include "host/contents.h"
#include "native/cache.h"
#include "native/team.h"
#include "native/tuning.h"

typedef struct {
    mg_call *call;
    uint32_t vertices;
    const mg_view *matrix;
    const mg_view *transpose; /* the caller's, if its rows can be read in place; or NULL */
    const mg_view *input;     /* or NULL */
    mg_native_cache *cache;   /* never NULL, but it may end with the call */
    mg_thread_team *team;
    mg_native_memory memory;
    mg_contents results[2];
    mg_type result_type;
} mg_native_run;

/* The iterations of a cheap loop over vertices that make one chunk. */
static inline uint64_t mg_vertex_grain(void)
{
    return mg_threshold(16 << 10);
}

/* Allocates the values of a result, not zeroed, and makes it a full vector. A failure returns NULL
 * and sets run->memory.status. */
void *mg_result_values(mg_native_run *run, int which, mg_type type, uint64_t count);

/* The same for its presence flags or indices, which give it this format and number of entries. */
void *mg_result_pattern(mg_native_run *run, int which, mg_format format, uint64_t entries);

/* Sets the bytes of a large array on all threads. */
void mg_team_fill(mg_thread_team *team, void *array, int byte, uint64_t bytes);

mg_status mg_native_bfs(mg_native_run *run);
mg_status mg_native_pagerank(mg_native_run *run);
mg_status mg_native_sssp(mg_native_run *run);
mg_status mg_native_components(mg_native_run *run);
mg_status mg_native_betweenness(mg_native_run *run);
mg_status mg_native_triangles(mg_native_run *run);

#endif
