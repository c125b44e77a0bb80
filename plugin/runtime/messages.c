#include "runtime/messages.h"

#include <megagrb.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum { MAX_WARNINGS = 32 };

static _Thread_local char last_error[256];

void mg_warn(const char *format, ...)
{
    static atomic_ulong warnings;
    unsigned long earlier = atomic_fetch_add(&warnings, 1);
    if (earlier > MAX_WARNINGS)
        return;
    char text[512] = "further warnings are not shown";
    if (earlier < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    fprintf(stderr, "megagrb: %s\n", text);
}

int mg_fail(int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return code;
}

const char *MGrB_last_error(void)
{
    return last_error;
}
