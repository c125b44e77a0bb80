/* load.c: the errors, memory, limits and threads that all stages of a read share. */
#include "load.h"

#include "runtime/available.h"

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_THREADS = 64, HUGE_PAGE = 2 << 20 };

bool mg_load_try(mg_load *load, mg_stage *stage, void *context)
{
    jmp_buf escape, *const outer = load->escape;
    load->escape = &escape;
    if (setjmp(escape) == 0)
        stage(load, context);
    load->escape = outer;
    return !*load->error->text;
}

bool mg_load_run(const char *name, const mg_graph_options *options, mg_graph_error *error,
                 mg_stage *stage, void *context)
{
    mg_load load = {.options = options ? *options : (mg_graph_options){0}, .error = error};
    snprintf(load.name, sizeof load.name, "%.600s", strcmp(name, "-") ? name : "standard input");
    *error->text = '\0';
    cpu_set_t set;
    if (load.options.threads <= 0 && sched_getaffinity(0, sizeof set, &set) == 0)
        load.options.threads = CPU_COUNT(&set);
    if (load.options.memory == 0)
        load.options.memory = mg_available_memory("");
    load.progress = mg_progress_begin(load.options.progress, 0.5 /* seconds */);

    const bool done = mg_load_try(&load, stage, context);
    mg_progress_end(&load.progress);
    mg_close_file(&load);
    if (load.lines.converter)
        iconv_close(load.lines.converter);
    for (int i = 0; i < MG_MAX_BLOCKS; i++)
        free(load.blocks[i]);
    return done;
}

void mg_refuse_at(mg_load *load, size_t line, const char *format, ...)
{
    mg_graph_error *error = load->error, cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    /* With a precision of 0, printf writes no digit for line 0. */
    if (!*error->text)
        mg_add_text(error->text, sizeof error->text, "%s%s%.0zu: %s%s", load->name, line ? ":" : "",
                    line, cause.text, load->hint ? load->hint : "");
    mg_make_printable(error->text);
    longjmp(*load->escape, 1);
}

void mg_load_warn(mg_load *load, const char *text)
{
    if (load->summary.warning_count < MG_GRAPH_MAX_WARNINGS)
        load->summary.warnings[load->summary.warning_count++] = text;
}

/* For NULL, finds a free slot. A load has a few dozen blocks, whatever its input. */
static void **slot_of(mg_load *load, const void *block)
{
    for (int i = 0; i < MG_MAX_BLOCKS; i++)
        if (load->blocks[i] == block)
            return &load->blocks[i];
    mg_refuse_at(load, 0, "out of memory");
}

static void *own(mg_load *load, void **slot, char *block, size_t bytes)
{
    if (!block)
        mg_refuse_at(load, 0, "out of memory");
    /* Advice on only part of the mapping would split it, and realloc would have to copy. */
    const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (bytes >= (size_t)2 * HUGE_PAGE)
        madvise((void *)((uintptr_t)block - before), bytes + before, MADV_HUGEPAGE);
    return *slot = block;
}

void *mg_resize(mg_load *load, void *block, size_t bytes)
{
    void **slot = slot_of(load, block);
    return own(load, slot, realloc(block, MAX(bytes, 8)), bytes);
}

void *mg_zeroed(mg_load *load, size_t bytes)
{
    void **slot = slot_of(load, NULL);
    return own(load, slot, calloc(MAX(bytes, 8), 1), bytes);
}

void *mg_disown(mg_load *load, void *block)
{
    *slot_of(load, block) = NULL;
    return block;
}

void *mg_grow(mg_load *load, void *items, size_t *capacity, size_t count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    const size_t larger = count + *capacity / 2;
    char *bytes = mg_resize(load, items, larger * size);
    memset(bytes + *capacity * size, 0, (larger - *capacity) * size);
    *capacity = larger;
    return bytes;
}

char *mg_copy_text(mg_load *load, char *block, mg_text text)
{
    block = mg_resize(load, block, text.size + MG_PADDING);
    memset(block + text.size, 0, MG_PADDING);
    return memcpy(block, text.start, text.size);
}

void mg_check_size(mg_load *load, size_t line, size_t vertices, size_t edges)
{
    if (vertices > MG_GRAPH_MAX_VERTICES)
        mg_refuse_at(load, line, "%zu vertices is beyond the limit of 2^31 - 1", vertices);
    if (edges > MG_GRAPH_MAX_EDGES)
        mg_refuse_at(load, line, "%zu edges is beyond the limit of 2^36", edges);
    /* A vertex needs an offset and a word of any result, and an edge is held twice to be sorted. */
    const size_t bytes = 16 * vertices + 16 * edges, memory = load->options.memory;
    if (bytes > memory)
        mg_refuse_at(load, line,
                     "the graph needs at least %zu MiB of memory, beyond the limit of %zu MiB here",
                     bytes >> 20, memory >> 20);
}

bool mg_wants_weights(mg_load *load, mg_weight_origin origin)
{
    load->options.weights &= origin >= load->options.least_origin;
    load->summary.weight_origin = origin;
    return load->options.weights;
}

void mg_load_progress(mg_load *load, const char *stage, size_t done, size_t total)
{
    if (load->options.watcher && load->options.watcher(load->options.context, stage, done, total))
        mg_refuse_at(load, 0, "cancelled");
    mg_progress_show(&load->progress, "%s: %zu%s", stage,
                     total ? 100 * done / total : done / 1000000, total ? "%" : " MB");
}

typedef struct {
    const char *stage;
    void (*work)(void *context, size_t i);
    void *context;
    size_t count;
    atomic_size_t next;
} work_queue;

/* Only the loading thread is given the load, and reports progress. */
static void drain(mg_load *load, void *context)
{
    work_queue *queue = context;
    for (size_t i; (i = queue->next++) < queue->count;) {
        if (load)
            mg_load_progress(load, queue->stage, i, queue->count);
        queue->work(queue->context, i);
    }
}

static void *help(void *queue)
{
    drain(NULL, queue);
    return NULL;
}

void mg_load_parallel(mg_load *load, const char *stage, size_t count,
                      void (*work)(void *context, size_t i), void *context)
{
    work_queue queue = {.stage = stage, .work = work, .context = context, .count = count};
    pthread_t threads[MAX_THREADS];
    int started = 0;
    /* This thread works too, and does the share of any that cannot be started. */
    while (started + 1 < MIN(load->options.threads, (int)MIN(count, MAX_THREADS)) &&
           pthread_create(&threads[started], NULL, help, &queue) == 0)
        started++;
    const bool done = mg_load_try(load, drain, &queue);
    queue.next = count;
    while (started > 0)
        pthread_join(threads[--started], NULL);
    if (!done)
        mg_refuse_at(load, 0, "cancelled");
}
