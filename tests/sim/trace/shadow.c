#include "sim/trace/shadow.h"

#include <stdlib.h>
#include <string.h>

#include "sim/trace/table.h"
#include "sim/trace/trace.h"

enum { PAGE_BYTES = 256, WORD_BYTES = 4, FIRST_CAPACITY = 1024, RECENT_PAGES = 256 };

typedef struct {
    uintptr_t key;
    mgsim_cell *cells;
    bool by_byte;
} shadow_page;

static mgsim_table numbers;           /* of each page in `pages`, from 1 */
static uint32_t recent[RECENT_PAGES]; /* indices in `pages` to try before that table */
static shadow_page *pages;
static uint32_t page_count, capacity;
static uint64_t cell_count;

static bool grow(void)
{
    uint32_t larger = capacity ? 2 * capacity : FIRST_CAPACITY;
    shadow_page *grown = mgsim_trace_allocate(larger, sizeof *grown);
    if (!grown)
        return false;
    if (pages)
        memcpy(grown, pages, page_count * sizeof *pages);
    free(pages);
    pages = grown;
    capacity = larger;
    return true;
}

static shadow_page *page_at(uintptr_t address)
{
    uintptr_t key = address / PAGE_BYTES;
    uint32_t *cached = &recent[key % RECENT_PAGES];
    if (*cached < page_count && pages[*cached].key == key)
        return &pages[*cached];
    uint32_t *number = mgsim_table_at(&numbers, key);
    if (*number == 0) {
        if (page_count == capacity && !grow())
            return NULL;
        pages[page_count] = (shadow_page){.key = key};
        *number = ++page_count;
    }
    *cached = *number - 1;
    return &pages[*cached];
}

/* Gives a new page its cells, or gives each byte of a page a copy of its word's. */
static bool make_cells(shadow_page *page, bool by_byte)
{
    size_t count = by_byte ? PAGE_BYTES : PAGE_BYTES / WORD_BYTES;
    mgsim_cell *cells = mgsim_trace_allocate(count, sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; page->cells && i < count; i++)
        cells[i] = page->cells[i / WORD_BYTES];
    cell_count += count - (page->cells ? PAGE_BYTES / WORD_BYTES : 0);
    free(page->cells);
    *page = (shadow_page){page->key, cells, by_byte};
    return true;
}

mgsim_cell *mgsim_shadow_at(uintptr_t address, bool whole_words, uint32_t *bytes)
{
    shadow_page *page = page_at(address);
    if (!page)
        return NULL;
    if ((!page->cells || (!whole_words && !page->by_byte)) && !make_cells(page, !whole_words))
        return NULL;
    *bytes = page->by_byte ? 1 : WORD_BYTES;
    return &page->cells[page->by_byte ? address % PAGE_BYTES : address % PAGE_BYTES / WORD_BYTES];
}

uint64_t mgsim_shadow_bytes(void)
{
    return cell_count * sizeof(mgsim_cell);
}

void mgsim_shadow_clear(void)
{
    while (page_count > 0)
        free(pages[--page_count].cells);
    mgsim_table_empty(&numbers);
    cell_count = 0;
}
