#include "device/memory.h"

#include <string.h>

#include "runtime/counters.h"
#include "runtime/options.h"

enum {
    SPARES = 32,
    HEADROOM = 32 /* one part in this many of the device is left for others, and for rounding */
};

static mg_lru_entry lru_list = {.older = &lru_list, .newer = &lru_list};
static uint64_t epoch = 1;

static mg_buffer spares[SPARES]; /* the oldest is first */
static size_t spare_count;

static uint64_t used;    /* spares included */
static uint64_t ceiling; /* what we held plus what was free, when last asked */
static bool asked;

void mg_lru_drop(mg_lru_entry *lru)
{
    if (!lru->older)
        return;
    lru->older->newer = lru->newer;
    lru->newer->older = lru->older;
    lru->older = lru->newer = NULL;
}

void mg_lru_pin(mg_lru_entry *lru)
{
    mg_lru_drop(lru);
    lru->epoch = epoch;
    lru->older = lru_list.older;
    lru->newer = &lru_list;
    lru_list.older->newer = lru;
    lru_list.older = lru;
}

void mg_memory_unpin_all(void)
{
    epoch++;
}

void mg_memory_refresh(void)
{
    uint64_t free_bytes = 0, headroom = mg_device.info.memory / HEADROOM;
    if (MG_BACKEND(free_memory(&free_bytes)) != MG_OK)
        return;
    ceiling = used + (free_bytes > headroom ? free_bytes - headroom : 0);
    asked = true;
}

uint64_t mg_memory_budget(void)
{
    if (!asked)
        mg_memory_refresh();
    uint64_t allowed = mg_options_budget(mg_device.info.memory);
    return allowed < ceiling ? allowed : ceiling;
}

void mg_memory_release(mg_buffer *buffer)
{
    mg_status device = mg_device_status_now();
    if (buffer->at && (device == MG_OK || device == MG_LOST))
        mg_device.backend->release(buffer->at);
    used -= buffer->bytes;
    *buffer = (mg_buffer){0};
}

static mg_buffer take_spare(size_t i)
{
    mg_buffer spare = spares[i];
    memmove(spares + i, spares + i + 1, (--spare_count - i) * sizeof *spares);
    return spare;
}

static bool release_oldest_spare(void)
{
    if (spare_count == 0)
        return false;
    mg_buffer spare = take_spare(0);
    mg_memory_release(&spare);
    return true;
}

void mg_memory_release_spares(void)
{
    while (release_oldest_spare()) {
    }
}

void mg_memory_recycle(mg_buffer *buffer)
{
    if (!buffer->at)
        return;
    if (spare_count == SPARES)
        release_oldest_spare();
    spares[spare_count++] = *buffer;
    *buffer = (mg_buffer){0};
}

/* Frees something, or returns false. */
static bool free_some(void)
{
    if (release_oldest_spare())
        return true;
    for (mg_lru_entry *h = lru_list.newer; h != &lru_list && h->epoch != epoch; h = h->newer)
        if (h->evict(h) == MG_OK) {
            mg_count(MG_N_EVICTIONS, 1);
            return true;
        }
    return false;
}

static bool make_room(uint64_t bytes)
{
    if (bytes > mg_memory_budget())
        return false;
    while (used + bytes > mg_memory_budget())
        if (!free_some())
            return false;
    return true;
}

void mg_memory_trim(void)
{
    make_room(0);
}

mg_status mg_memory_allocate(mg_buffer *buffer, uint64_t bytes)
{
    bytes = mg_aligned(bytes ? bytes : 1);
    for (size_t i = spare_count; i-- > 0;)
        if (spares[i].bytes == bytes) {
            *buffer = take_spare(i);
            return MG_OK;
        }
    void *at = NULL;
    mg_status status;
    do {
        if (!make_room(bytes))
            return MG_NO_FIT;
        status = MG_BACKEND(allocate(&at, bytes));
        if (status == MG_NO_FIT)
            mg_memory_refresh();
    } while (status == MG_NO_FIT && free_some());
    MG_CHECK(status);
    *buffer = (mg_buffer){at, bytes};
    used += bytes;
    mg_count_peak(MG_N_PEAK_DEVICE_BYTES, used);
    return MG_OK;
}
