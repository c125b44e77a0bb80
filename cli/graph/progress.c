/* progress.c: draws the progress line. */
#include "progress.h"

#include "runtime/threads.h"

#include <stdarg.h>
#include <unistd.h>

static const char ERASE_LINE[] = "\r\033[K";
enum { INTERVAL_NS = 100000000 };

mg_progress mg_progress_begin(FILE *stream, double delay)
{
    const uint64_t next = mg_now_ns() + (uint64_t)(1e9 * delay);
    return (mg_progress){stream && isatty(fileno(stream)) ? stream : NULL, next, false};
}

void mg_progress_show(mg_progress *progress, const char *format, ...)
{
    if (!progress->terminal || mg_now_ns() < progress->next)
        return;
    progress->next = mg_now_ns() + INTERVAL_NS;
    progress->shown = true;
    fputs(ERASE_LINE, progress->terminal);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(progress->terminal, format, arguments);
    va_end(arguments);
    fflush(progress->terminal);
}

void mg_progress_end(const mg_progress *progress)
{
    if (!progress->shown)
        return;
    fputs(ERASE_LINE, progress->terminal);
    fflush(progress->terminal);
}
