/* claims.h: what a file says of itself in the comments above its first row. */
#ifndef MG_GRAPH_CLAIMS_H
#define MG_GRAPH_CLAIMS_H

#include "file.h"

typedef struct {
    const char *dialect; /* "KONECT", "TNTP" or NULL */
    bool undirected;
    bool mentions_undirected; /* in other words, and the file does not call itself directed */
    bool bipartite;           /* sources and targets have separate ranges of ids */
    bool events;              /* a row may remove an edge as well as add one */
    bool tntp;
    mg_text tntp_header;
    uint64_t rows, rows_line; /* 0 unless declared */
    uint64_t vertices;        /* if not 0, the ids run from 1 to this */
} mg_claims;

mg_claims mg_find_claims(const mg_file *file);

#endif
