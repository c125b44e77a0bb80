/* The start and end of a call that our own CPU code runs, and the small parallel loops that most
 * calls need. */
#include "native/context.h"

#include <string.h>

#include "host/openmp.h"
#include "runtime/threads.h"

/* If each thread adds about this much to a call, then serial_ns / t + t * THREAD_NS is least for
 * t = sqrt(serial_ns / THREAD_NS): 2 threads for 50 microseconds, and 9 for a millisecond. */
enum { THREAD_NS = 12000 };

static mg_team_settings choose_team(double serial_ns)
{
    if (mg_native_is_eager())
        return (mg_team_settings){.threads = (unsigned)mg_host_threads(), .eager = true};
    unsigned threads = 1, allowed = serial_ns < 4 * THREAD_NS ? 1 : (unsigned)mg_host_threads();
    while (threads < allowed && (threads + 1.0) * (threads + 1.0) * THREAD_NS <= serial_ns)
        threads++;
    return mg_openmp_team(threads);
}

typedef struct {
    mg_native_context *context;
    double serial_ns;
    mg_native_body *body;
    void *argument;
    mg_status status;
} execution;

static void lead(mg_thread_team *team, void *argument)
{
    execution *e = argument;
    e->context->team = team;
    mg_team_poll(team);
    e->status = e->body(e->context, e->argument);
}

static void execute(void *argument)
{
    execution *e = argument;
    mg_native_memory *memory = &e->context->memory;
    mg_team_settings settings = choose_team(e->serial_ns);
    settings.monitor = mg_monitor_of_thread();
    if (mg_team_run(settings, lead, e) != MG_OK)
        e->status = MG_INTERRUPTED;
    else if (e->status == MG_OK)
        e->status = memory->status;
    e->context->team = NULL;
    mg_blocks_free(memory->layout);
    memory->layout = NULL;
    mg_scratch_rewind(memory, NULL);
}

mg_status mg_native_context_run(mg_native_context *context, double serial_ns, mg_native_body *body,
                                void *argument)
{
    *context = (mg_native_context){.memory.limit = mg_native_test_limit()};
    execution e = {context, serial_ns, body, argument, MG_NO_HOST_MEMORY};
    mg_with_ample_stack(execute, &e);
    if (e.status != MG_OK)
        mg_native_results_free(context);
    return e.status;
}

void mg_native_results_free(mg_native_context *context)
{
    for (int i = 0; i < MG_MAX_RESULTS; i++)
        mg_contents_free(&context->results[i]);
}

void *mg_result_array(mg_native_context *context, mg_host_array *array, uint64_t count, size_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        context->memory.status = MG_NO_HOST_MEMORY;
    if (!mg_native_charge(&context->memory, bytes))
        return NULL;
    mg_status status = mg_host_array_allocate(array, bytes);
    if (status != MG_OK && mg_kept_give_up())
        status = mg_host_array_allocate(array, bytes);
    context->memory.status = status;
    return status == MG_OK ? array->at : NULL;
}

uint64_t *mg_result_offsets(mg_native_context *context, int which, uint64_t rows, bool by_row)
{
    mg_contents *C = &context->results[which];
    *C = (mg_contents){.format = MG_SPARSE, .is_matrix = true, .by_row = by_row, .conforms = true};
    return mg_result_array(context, &C->offsets, rows + 1, sizeof(uint64_t));
}

mg_result_rows mg_result_entries(mg_native_context *context, int which, uint64_t entries,
                                 size_t value_bytes, bool iso)
{
    mg_contents *C = &context->results[which];
    C->count = entries;
    C->iso = iso;
    return (mg_result_rows){C->offsets.at,
                            mg_result_array(context, &C->pattern, entries, sizeof(uint64_t)),
                            mg_result_array(context, &C->values, iso ? 1 : entries, value_bytes)};
}

mg_result_rows mg_result_csr(mg_native_context *context, int which, uint64_t rows, uint64_t entries,
                             size_t value_bytes, bool iso, bool by_row)
{
    mg_result_offsets(context, which, rows, by_row);
    return mg_result_entries(context, which, entries, value_bytes, iso);
}

void mg_result_bitmap(mg_native_context *context, uint64_t places, size_t value_bytes, bool iso,
                      bool by_row)
{
    mg_contents *C = &context->results[0];
    *C = (mg_contents){.format = MG_BITMAP, .iso = iso, .is_matrix = true, .by_row = by_row};
    mg_result_array(context, &C->pattern, places, 1);
    mg_result_array(context, &C->values, iso ? 1 : places, value_bytes);
}

mg_thread_arrays mg_scratch_per_thread(mg_native_context *context, uint64_t count, size_t size)
{
    enum { GAP = 2 * MG_CACHE_LINE }; /* processors fetch lines in pairs */
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        context->memory.status = MG_NO_HOST_MEMORY;
    uint64_t stride = (bytes / GAP + 2) * GAP;
    return (mg_thread_arrays){
        mg_scratch_array(&context->memory, mg_team_size(context->team), stride), stride};
}

typedef struct {
    char *array;
    int byte;
} filling;

static void fill_bytes(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const filling *f = context;
    memset(f->array + first, f->byte, end - first);
}

void mg_team_fill(mg_thread_team *team, void *array, int byte, uint64_t bytes)
{
    mg_team_for(team, bytes, mg_threshold(512 << 10), fill_bytes, &(filling){array, byte});
}

typedef struct {
    uint64_t *counts, grain;
    uint64_t sums[MG_MAX_THREADS + 1]; /* of each chunk, and then of the chunks before it */
} summation;

static uint64_t scan(uint64_t *counts, uint64_t first, uint64_t end, uint64_t sum)
{
    for (uint64_t i = first; i < end; i++) {
        uint64_t count = counts[i];
        counts[i] = sum;
        sum += count;
    }
    return sum;
}

static void sum_chunk(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    summation *s = context;
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += s->counts[i];
    s->sums[first / s->grain] = sum;
}

static void scan_chunk(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const summation *s = context;
    scan(s->counts, first, end, s->sums[first / s->grain]);
}

/* In parallel it takes two passes, so it needs more than two threads to gain. */
uint64_t mg_prefix_sum(mg_thread_team *team, uint64_t *counts, uint64_t n)
{
    if (mg_team_size(team) <= 2 || n < 8 * mg_vertex_grain())
        return counts[n] = scan(counts, 0, n, 0);
    summation s = {.counts = counts, .grain = n / MG_MAX_THREADS + mg_vertex_grain()};
    mg_team_for(team, n, s.grain, sum_chunk, &s);
    counts[n] = scan(s.sums, 0, (n + s.grain - 1) / s.grain, 0);
    mg_team_for(team, n, s.grain, scan_chunk, &s);
    return counts[n];
}
