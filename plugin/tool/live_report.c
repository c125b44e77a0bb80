/* The report of a process that is still running, for the Python package. */
#include <stdlib.h>
#include <string.h>

#include "ops/queue.h"
#include "runtime/report.h"
#include "runtime/threads.h"
#include "tool/tool.h"

char *mg_tool_live_report(void)
{
    /* A queued call is counted when it runs. */
    mg_lock();
    mg_queue_flush();
    mg_unlock();

    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    mg_report_json(out, mg_own_counters());
    bool written = !ferror(out);
    if (fclose(out) == 0 && written)
        return text;
    free(text);
    return NULL;
}

const char *mg_tool_reason_words(const char *key)
{
    for (int reason = 0; reason < MG_STATUS_COUNT; reason++)
        if (strcmp(key, mg_status_key((mg_status)reason)) == 0)
            return mg_status_words((mg_status)reason);
    return "";
}
