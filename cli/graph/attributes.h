/* attributes.h: the weight among an edge's attributes, which NetworkX writes as {'weight': 3}. */
#ifndef MG_GRAPH_ATTRIBUTES_H
#define MG_GRAPH_ATTRIBUTES_H

#include "text.h"

#include <string.h>

/* Finds the value of `key`, which may be in either kind of quotes. */
static inline bool mg_find_attribute(mg_text dictionary, mg_text key, mg_text *value)
{
    const char *end = dictionary.start + dictionary.size;
    for (const char *at = dictionary.start + 1;
         at < end && (at = memmem(at, (size_t)(end - at), key.start, key.size)); at++) {
        const char *after = at + key.size;
        if (after + 2 > end || (at[-1] != '\'' && at[-1] != '"') || *after != at[-1])
            continue;
        after += 1 + (after[1] == '"'); /* doubled, in a quoted field */
        if (after == end || *after != ':')
            continue;
        const char *stop = ++after;
        while (stop < end && *stop != ',' && *stop != '}')
            stop++;
        *value = mg_trim((mg_text){after, (size_t)(stop - after)});
        return true;
    }
    return false;
}

#endif
