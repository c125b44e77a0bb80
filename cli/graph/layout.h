/* layout.h: works out from the first rows of an edge list how to read it. */
#ifndef MG_GRAPH_LAYOUT_H
#define MG_GRAPH_LAYOUT_H

#include "load.h"
#include "text.h"

enum { MG_SOURCE, MG_TARGET, MG_WEIGHT, MG_NO_COLUMN = -1, MG_SAMPLE_ROWS = 200 };

typedef struct {
    char separator;
    int columns[3];       /* by MG_SOURCE, MG_TARGET and MG_WEIGHT */
    bool named;           /* ids are text */
    uint64_t first_line;  /* of the edges: titles and the header come before it */
    uint64_t header_line; /* 0 if there is none */
    int header_width;     /* 0 if rows may be of any width */
    bool header_in_doubt; /* the first row is taken for an edge, but nothing shows that it is one */
    uint64_t promised_rows, promise_line; /* from a comment such as SNAP's */
} mg_layout;

/* The first lines that are neither blank nor comments. */
typedef struct {
    mg_text lines[MG_SAMPLE_ROWS];
    uint64_t numbers[MG_SAMPLE_ROWS];
    int count;
    int first_edge;
    char separator;
} mg_sample;

/* `start` is the start of the file. */
bool mg_find_layout(mg_load *load, mg_text start, mg_layout *layout);

/* Whether a row names the source and target columns: as the user did, or in the usual words. */
bool mg_names_columns(const mg_load *load, const mg_row *row);

/* Fills layout->columns. `header` has no fields if the file has none. */
bool mg_choose_columns(mg_load *load, const mg_sample *sample, const mg_row *header,
                       mg_layout *layout);

#endif
