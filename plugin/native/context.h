/* context.h: one call that our own ("native") CPU code runs, be it a single operation or a whole
 * algorithm: its threads, its memory, and the arrays of its results.
 *
 * The body makes no call to GraphBLAS and takes none of our locks. Operands are viewed before it
 * starts (host/view.h), and its arrays become GraphBLAS objects after it ends (host/contents.h). */
#ifndef MG_NATIVE_CONTEXT_H
#define MG_NATIVE_CONTEXT_H

#include "host/contents.h"
#include "native/cache.h"
#include "native/tuning.h"
#include "runtime/team.h"

enum { MG_MAX_RESULTS = 4 };

typedef struct {
    mg_thread_team *team;
    mg_native_memory memory;
    mg_contents results[MG_MAX_RESULTS];
} mg_native_context;

typedef mg_status mg_native_body(mg_native_context *context, void *argument);

/* Sets up *context and runs the body in it, on the calling thread. `serial_ns` is the body's time
 * on one thread, to within a factor of a few, which decides the size of the team.
 *
 * It gives the body's status, or else MG_NO_HOST_MEMORY or MG_INTERRUPTED. All scratch is then
 * gone. After MG_OK the caller passes context->results to mg_contents_install, and then calls
 * mg_native_results_free. After a failure there is nothing to free. No lock may be held. */
mg_status mg_native_context_run(mg_native_context *context, double serial_ns, mg_native_body *body,
                                void *argument);

void mg_native_results_free(mg_native_context *context);

/* Allocates one of the arrays in context->results, not zeroed, so that GraphBLAS can adopt it
 * without a copy. A failure returns NULL and sets context->memory.status. */
void *mg_result_array(mg_native_context *context, mg_host_array *array, uint64_t count,
                      size_t size);

/* The arrays of a sparse matrix result. The body fills them all, with each row sorted. */
typedef struct {
    uint64_t *offsets, *indices;
    void *values;
} mg_result_rows;

/* Makes context->results[which] a sparse matrix of this many stored rows and entries, with values
 * of this size, or with just one if it is `iso`. `by_row` is false if the stored rows are the
 * matrix's columns. A failure sets context->memory.status. */
mg_result_rows mg_result_csr(mg_native_context *context, int which, uint64_t rows, uint64_t entries,
                             size_t value_bytes, bool iso, bool by_row);

/* The same in two steps, for a body that counts the entries in the offsets. */
uint64_t *mg_result_offsets(mg_native_context *context, int which, uint64_t rows, bool by_row);
mg_result_rows mg_result_entries(mg_native_context *context, int which, uint64_t entries,
                                 size_t value_bytes, bool iso);

/* Makes context->results[0] a bitmap matrix of this many places. The body fills its arrays, and
 * sets its count. A failure sets context->memory.status. */
void mg_result_bitmap(mg_native_context *context, uint64_t places, size_t value_bytes, bool iso,
                      bool by_row);

/* A zeroed scratch array for each thread of the team. No two share a cache line. */
typedef struct {
    char *first;
    uint64_t stride;
} mg_thread_arrays;

mg_thread_arrays mg_scratch_per_thread(mg_native_context *context, uint64_t count, size_t size);

static inline void *mg_thread_array(mg_thread_arrays arrays, unsigned thread)
{
    return arrays.first + thread * arrays.stride;
}

/* The iterations of a cheap loop, of a few nanoseconds each, that make one chunk. */
static inline uint64_t mg_vertex_grain(void)
{
    return mg_threshold(16 << 10);
}

/* memset on all threads. */
void mg_team_fill(mg_thread_team *team, void *array, int byte, uint64_t bytes);

/* Replaces each of counts[0..n) by the sum of those before it, and stores the total in counts[n].
 * Returns the total. */
uint64_t mg_prefix_sum(mg_thread_team *team, uint64_t *counts, uint64_t n);

#endif
