#include "device/transfer.h"

#include <string.h>

#include "runtime/counters.h"
#include "runtime/threads.h"

enum {
    FIRST_STAGE_MARKER = 2, /* those below it time launches */
    COPY_BYTES = 256 << 10, /* one thread's share of a download at a time */
    ATTEMPTS = 3
};

/* Seen in transfers large enough to tell. */
static double seen_bytes, seen_ns;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t pieces_of(uint64_t total, uint64_t piece)
{
    return (total + piece - 1) / piece;
}

double mg_transfer_ns(uint64_t bytes)
{
    /* On an H100, sixteen threads narrow and upload 27 bytes a nanosecond. */
    double rate =
        seen_bytes > 0 ? seen_bytes / seen_ns : 27.0 / 16 * (double)least(mg_processors(), 16);
    return (double)bytes / rate;
}

typedef struct {
    mg_producer produce;
    void *context;
    char *stage;
    uint64_t first, count;
    size_t element_bytes;
} filling;

static void fill_chunk(void *context, uint64_t chunk)
{
    const filling *job = context;
    uint64_t skipped = chunk * MGrB_LAYOUT_CHUNK;
    job->produce(job->context, job->stage + skipped * job->element_bytes, job->first + skipped,
                 least(MGrB_LAYOUT_CHUNK, job->count - skipped));
}

mg_status mg_upload_from(void *memory, uint64_t count, size_t element_bytes, mg_producer produce,
                         void *context)
{
    static int stage;
    uint64_t began = mg_now_ns(), bytes = count * element_bytes;
    uint64_t per_stage =
        mg_device.info.staging_bytes / element_bytes / MGrB_LAYOUT_CHUNK * MGrB_LAYOUT_CHUNK;
    for (uint64_t first = 0; first < count; first += per_stage) {
        stage = (stage + 1) % MG_STAGES;
        filling job = {
            produce,      context, mg_device.stages[stage], first, least(per_stage, count - first),
            element_bytes};
        MG_CHECK(MG_BACKEND(wait(FIRST_STAGE_MARKER + stage)));
        mg_parallel(pieces_of(job.count, MGrB_LAYOUT_CHUNK), fill_chunk, &job);
        MG_CHECK(MG_BACKEND(to_device((char *)memory + first * element_bytes, job.stage,
                                      job.count * element_bytes)));
        MG_CHECK(MG_BACKEND(mark(FIRST_STAGE_MARKER + stage)));
    }
    mg_count(MG_N_BYTES_TO_DEVICE, bytes);
    if (count > MG_STAGES * per_stage) {
        seen_bytes += (double)bytes;
        seen_ns += (double)(mg_now_ns() - began);
    }
    return MG_OK;
}

static void copy_bytes(void *source, void *out, uint64_t first, uint64_t count)
{
    memcpy(out, (const char *)source + first, count);
}

mg_status mg_upload(void *memory, const void *source, uint64_t bytes)
{
    return mg_upload_from(memory, bytes, 1, copy_bytes, (void *)source);
}

typedef struct {
    uint8_t *target;
    const uint8_t *stage;
    uint64_t bytes;
    uint8_t mask;
} emptying;

static void empty_chunk(void *context, uint64_t chunk)
{
    const emptying *job = context;
    uint64_t first = chunk * COPY_BYTES, count = least(COPY_BYTES, job->bytes - first);
    uint8_t *restrict out = job->target + first, mask = job->mask;
    const uint8_t *restrict in = job->stage + first;
    if (mask == UINT8_MAX)
        memcpy(out, in, count);
    else
        for (uint64_t i = 0; i < count; i++)
            out[i] = in[i] & mask;
}

/* Pieces are smaller than a stage, so that the threads start soon after the bus does. */
static mg_status download_once(uint8_t *target, const char *memory, uint64_t bytes, uint8_t mask)
{
    uint64_t piece = mg_device.info.staging_bytes / 4, pieces = pieces_of(bytes, piece);
    for (uint64_t asked = 0, taken = 0; taken < pieces; taken++) {
        for (; asked < pieces && asked < taken + MG_STAGES; asked++) {
            MG_CHECK(MG_BACKEND(to_host(mg_device.stages[asked % MG_STAGES], memory + asked * piece,
                                        least(piece, bytes - asked * piece))));
            MG_CHECK(MG_BACKEND(mark(FIRST_STAGE_MARKER + (int)(asked % MG_STAGES))));
        }
        MG_CHECK(MG_BACKEND(wait(FIRST_STAGE_MARKER + (int)(taken % MG_STAGES))));
        emptying job = {target + taken * piece, mg_device.stages[taken % MG_STAGES],
                        least(piece, bytes - taken * piece), mask};
        mg_parallel(pieces_of(job.bytes, COPY_BYTES), empty_chunk, &job);
    }
    return MG_OK;
}

mg_status mg_download_masked(void *target, const void *memory, uint64_t bytes, uint8_t mask)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        if (download_once(target, memory, bytes, mask) == MG_OK) {
            mg_count(MG_N_BYTES_TO_HOST, bytes);
            return MG_OK;
        }
    mg_device_retire(MG_LOST);
    return mg_device_status_now();
}
