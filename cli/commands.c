#include "commands.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int mg_complain(int status, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fflush(stdout); /* keeps the order where both streams go to one place */
    fprintf(stderr, "megagrb: %s\n", text);
    return status;
}

int mg_finish_output(int status)
{
    int cause = fflush(stdout) != 0 ? errno : 0;
    if (!ferror(stdout) || (!cause && status != MG_EXIT_OK))
        return status;
    return mg_complain(status ? status : MG_EXIT_FAILURE, "cannot write the output%s%s",
                       cause ? ": " : "", cause ? strerror(cause) : "");
}
