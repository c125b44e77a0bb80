#include "runtime/status.h"

static const struct {
    const char *key, *words;
} texts[] = {
#define TEXT(name, key, words) {key, words},
    MG_STATUSES(TEXT)};

const char *mg_status_key(mg_status status)
{
    return texts[status].key;
}

const char *mg_status_words(mg_status status)
{
    return texts[status].words;
}
