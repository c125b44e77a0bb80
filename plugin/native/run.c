#include "native/run.h"

#include <string.h>

static void *allocate_result(mg_native_run *run, mg_host_array *array, uint64_t bytes)
{
    if (mg_native_charge(&run->memory, bytes))
        run->memory.status = mg_host_array_allocate(array, bytes);
    return array->at;
}

void *mg_result_values(mg_native_run *run, int which, mg_type type, uint64_t count)
{
    mg_contents *result = &run->results[which];
    run->result_type = type;
    result->format = MG_FULL;
    result->count = count;
    return allocate_result(run, &result->values, count * mg_type_bytes(type));
}

void *mg_result_pattern(mg_native_run *run, int which, mg_format format, uint64_t entries)
{
    mg_contents *result = &run->results[which];
    result->format = format;
    result->count = entries;
    return allocate_result(run, &result->pattern,
                           format == MG_BITMAP ? run->vertices : entries * sizeof(uint64_t));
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
