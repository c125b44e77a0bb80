/* pages.h: memory in huge pages, for the large arrays of our CPU code. Any thread may call
 * these, with any lock. */
#ifndef MG_NATIVE_PAGES_H
#define MG_NATIVE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* This many bytes before the first huge page are mapped too, in small pages. */
enum { MG_LEAD_BYTES = 20 << 10 };

/* The address of the first of enough huge pages for `bytes`, or NULL. Unless `zeroed` is
 * set, they and the bytes before them may hold what an earlier user left. A page that is new to the
 * process takes no memory until it is touched. */
char *mg_pages_take(size_t bytes, bool zeroed);

/* `bytes` is as it was for mg_pages_take. The pages may be kept for a later call of that. */
void mg_pages_return(char *pages, size_t bytes);

/* Unmaps the pages that were kept, and returns whether there were any. */
bool mg_pages_release_spares(void);

#endif
