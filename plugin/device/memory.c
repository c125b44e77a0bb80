#include "device/memory.h"

#include <string.h>

#include "runtime/counters.h"
#include "runtime/options.h"

/* One part in this many of the device is left for other programs, and for what the driver
 * reserves between one look at the free memory and the next. */
enum { HEADROOM = 32 };

static mg_memory_pool *const pool = &mg_device.memory;

void mg_lru_drop(mg_lru_entry *lru)
{
    if (!lru->older)
        return;
    lru->older->newer = lru->newer;
    lru->newer->older = lru->older;
    lru->older = lru->newer = NULL;
    lru->pinned = false;
}

static void move_to_newest(mg_lru_entry *head, mg_lru_entry *lru)
{
    mg_lru_drop(lru);
    lru->older = head->older;
    lru->newer = head;
    head->older->newer = lru;
    head->older = lru;
}

void mg_lru_pin(mg_lru_entry *lru)
{
    if (lru->pinned)
        return;
    move_to_newest(pool->scope ? &pool->scope->pinned : &pool->lru, lru);
    lru->pinned = pool->scope != NULL;
}

void mg_pins_open(mg_pin_scope *scope)
{
    *scope = (mg_pin_scope){{.older = &scope->pinned, .newer = &scope->pinned}, pool->scope};
    pool->scope = scope;
}

void mg_pins_close(mg_pin_scope *scope)
{
    while (scope->pinned.newer != &scope->pinned)
        move_to_newest(&pool->lru, scope->pinned.newer);
    pool->scope = scope->outer;
}

void mg_memory_refresh(void)
{
    uint64_t free_bytes = 0, headroom = mg_device.info.memory / HEADROOM;
    if (MG_BACKEND(free_memory(&free_bytes)) != MG_OK)
        return;
    pool->ceiling = pool->used + (free_bytes > headroom ? free_bytes - headroom : 0);
    pool->asked = true;
}

void mg_memory_refresh_later(void)
{
    pool->asked = false;
}

uint64_t mg_memory_budget(void)
{
    if (!pool->asked)
        mg_memory_refresh();
    uint64_t allowed = mg_options_budget(mg_device.info.memory);
    return allowed < pool->ceiling && !pool->unlimited ? allowed : pool->ceiling;
}

void mg_memory_release(mg_buffer *buffer)
{
    mg_status device = mg_device_status_now();
    if (buffer->at && (device == MG_OK || device == MG_LOST))
        mg_device.backend->release(buffer->at);
    pool->used -= buffer->bytes;
    if (buffer->at && mg_device.info.paged)
        mg_pages_remove(&pool->pages, buffer->at, buffer->bytes);
    *buffer = (mg_buffer){0};
}

static mg_buffer take_spare(size_t i)
{
    mg_buffer spare = pool->spares[i];
    memmove(pool->spares + i, pool->spares + i + 1,
            (--pool->spare_count - i) * sizeof *pool->spares);
    return spare;
}

static bool release_oldest_spare(void)
{
    if (pool->spare_count == 0)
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
    if (pool->spare_count == MG_SPARE_BUFFERS)
        release_oldest_spare();
    pool->spares[pool->spare_count++] = *buffer;
    *buffer = (mg_buffer){0};
}

/* Frees something, or returns false. */
static bool free_some(void)
{
    if (release_oldest_spare())
        return true;
    for (mg_lru_entry *entry = pool->lru.newer; entry != &pool->lru; entry = entry->newer)
        if (entry->evict(entry) == MG_OK) {
            mg_count(MG_N_EVICTIONS, 1);
            return true;
        }
    return false;
}

static bool evict_for(uint64_t bytes)
{
    if (bytes > mg_memory_budget())
        return false;
    while (pool->used + bytes > mg_memory_budget())
        if (!free_some())
            return false;
    return true;
}

/* A plan cannot know where the driver will put its small buffers, so the gaps between them never
 * make it fail: they only cause evictions. The device's free memory excludes them already. */
static void evict_for_gaps(void)
{
    uint64_t allowed = mg_options_budget(mg_device.info.memory);
    while (!pool->unlimited && pool->used + mg_pages_unused(&pool->pages) > allowed &&
           free_some()) {
    }
}

void mg_memory_trim(void)
{
    evict_for(0);
    evict_for_gaps();
}

bool mg_memory_reclaim(void)
{
    mg_memory_refresh_later();
    return free_some();
}

mg_status mg_memory_allocate(mg_buffer *buffer, uint64_t bytes)
{
    bytes = mg_reserved_bytes(bytes ? bytes : 1);
    for (size_t i = pool->spare_count; i-- > 0;)
        if (pool->spares[i].bytes == bytes) {
            *buffer = take_spare(i);
            return MG_OK;
        }
    void *at = NULL;
    mg_status status;
    do {
        if (!evict_for(bytes))
            return MG_NO_FIT;
        status = MG_BACKEND(allocate(&at, bytes));
        if (status == MG_NO_FIT)
            mg_memory_refresh();
    } while (status == MG_NO_FIT && free_some());
    MG_CHECK(status);
    *buffer = (mg_buffer){at, bytes};
    pool->used += bytes;
    mg_count_peak(MG_N_PEAK_DEVICE_BYTES, pool->used);
    if (mg_device.info.paged) {
        mg_pages_add(&pool->pages, at, bytes);
        evict_for_gaps();
    }
    return MG_OK;
}
