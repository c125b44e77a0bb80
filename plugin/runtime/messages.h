/* messages.h: words for the user, on stderr or for the caller to fetch. */
#ifndef MG_MESSAGES_H
#define MG_MESSAGES_H

#define MG_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* One line on stderr. Only the first few dozen are printed. */
void mg_warn(const char *format, ...) MG_PRINTF(1);

/* Sets this thread's MGrB_last_error, and returns `code`. */
int mg_fail(int code, const char *format, ...) MG_PRINTF(2);

#endif
