#include "device/pages.h"

#include <stdlib.h>

#include "backend/backend.h"

/* A linear search, since each one goes with a far slower call of the driver's allocator. */
static mg_shared_page *find(const mg_shared_pages *pages, const void *buffer)
{
    for (size_t i = pages->count; i-- > 0;)
        if (pages->list[i].number == (uintptr_t)buffer / MG_PAGE_BYTES)
            return &pages->list[i];
    return NULL;
}

static mg_shared_page *append(mg_shared_pages *pages, const void *buffer)
{
    if (pages->count == pages->capacity) {
        size_t capacity = 2 * pages->capacity + 16;
        mg_shared_page *grown = realloc(pages->list, capacity * sizeof *grown);
        if (!grown)
            return NULL;
        pages->list = grown;
        pages->capacity = capacity;
    }
    pages->list[pages->count] = (mg_shared_page){(uintptr_t)buffer / MG_PAGE_BYTES, 0};
    return &pages->list[pages->count++];
}

void mg_pages_add(mg_shared_pages *pages, const void *buffer, uint64_t bytes)
{
    if (bytes > MG_PAGE_BYTES / 2)
        return;
    mg_shared_page *page = find(pages, buffer);
    if (!page)
        page = append(pages, buffer);
    if (!page)
        return;
    page->bytes += bytes;
    pages->bytes += bytes;
}

void mg_pages_remove(mg_shared_pages *pages, const void *buffer, uint64_t bytes)
{
    mg_shared_page *page = bytes > MG_PAGE_BYTES / 2 ? NULL : find(pages, buffer);
    if (!page)
        return;
    uint64_t counted = bytes < page->bytes ? bytes : page->bytes;
    page->bytes -= counted;
    pages->bytes -= counted;
    if (page->bytes == 0)
        *page = pages->list[--pages->count];
}

uint64_t mg_pages_unused(const mg_shared_pages *pages)
{
    uint64_t reserved = (uint64_t)pages->count * MG_PAGE_BYTES;
    return reserved > pages->bytes + MG_PAGE_BYTES ? reserved - pages->bytes - MG_PAGE_BYTES : 0;
}
