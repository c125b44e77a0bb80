/* layout.h: works out from the first rows of an edge list how to read it. */
#ifndef MG_GRAPH_LAYOUT_H
#define MG_GRAPH_LAYOUT_H

#include "claims.h"
#include "edges.h"
#include "headings.h"

/* How a row gives its own direction. */
typedef enum {
    MG_ALWAYS_FORWARD,
    MG_BY_ARROW, /* "a -> b" */
    MG_BY_TYPE,  /* "Undirected", as Gephi writes */
    MG_BY_FLAG   /* "false" in a column called "directed" */
} mg_direction_rule;

typedef struct {
    mg_claims claims;
    char separator;
    int columns[3];      /* by MG_SOURCE, MG_TARGET and MG_WEIGHT */
    char weight_key[64]; /* where the weight is among attributes, as in {'weight': 3} */
    mg_direction_rule direction_rule;
    int direction_column;
    bool named;         /* ids are text */
    char ranges[2][32]; /* if not "", sources and targets have separate ranges of ids, so called */

    uint64_t first_line;  /* of the edges: titles and the header come before it */
    uint64_t header_line; /* 0 if there is none, or it is a comment */
    int header_width;     /* in fields; 0 unless there is a header with names */
    bool any_width; /* rows may be wider than the header, since --columns counts from the left */
    bool header_in_doubt; /* the first row is taken for an edge, but nothing shows that it is one */
    bool numbered_row; /* the first row is taken for an edge, but is also pandas' default header */
    uint64_t third_number; /* in the first row, if it has one */

    /* Below the header of a CSV file, a row may start with '#' or '%'. It differs from a comment by
     * having the header's width, and numbers in the columns of this mask. */
    bool marks_start_names;
    uint64_t numeric_columns;
} mg_layout;

/* Also describes the columns in the load's summary. */
bool mg_find_layout(const mg_file *file, mg_layout *layout);

typedef enum { MG_NOT_AN_ARROW, MG_FORWARD, MG_BACKWARD, MG_BOTH_WAYS } mg_arrow;
mg_arrow mg_arrow_of(mg_text field);

/* Only the whole file can show that its first row, of `width` fields on `line`, was not an edge.
 * The edges still hold the tokens of their ids. */
bool mg_check_first_row(mg_load *load, const mg_layout *layout, const mg_edges *edges,
                        uint64_t line, int width);

#endif
