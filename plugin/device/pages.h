/* pages.h: the pages that the driver shares among our small buffers. One buffer keeps a whole page
 * reserved, so they can take far more of the device than their sizes add up to. */
#ifndef MG_PAGES_H
#define MG_PAGES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uintptr_t number; /* its address over MG_PAGE_BYTES */
    uint64_t bytes;   /* of our buffers in it */
} mg_shared_page;

/* A zeroed one is empty. */
typedef struct {
    mg_shared_page *list;
    size_t count, capacity;
    uint64_t bytes; /* of our buffers in all of them */
} mg_shared_pages;

/* Both ignore a buffer that has pages of its own. If the host has no memory to list a page, that
 * page goes uncounted. */
void mg_pages_add(mg_shared_pages *pages, const void *buffer, uint64_t bytes);
void mg_pages_remove(mg_shared_pages *pages, const void *buffer, uint64_t bytes);

/* The bytes that they reserve and do not use, less one page, so that a small budget is usable. */
uint64_t mg_pages_unused(const mg_shared_pages *pages);

#endif
