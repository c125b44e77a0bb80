/* listing.h: a result as a table with one row a vertex, which is ordered, cut and printed. */
#ifndef MG_LISTING_H
#define MG_LISTING_H

#include "input.h"

typedef enum { MG_INTEGERS, MG_VERTICES, MG_FLOATS, MG_DOUBLES } mg_column_kind;

typedef union {
    int64_t integer; /* also a vertex */
    double real;
} mg_cell;

typedef struct {
    const char *title;
    mg_column_kind kind;
    mg_cell *cells;
} mg_column;

enum { MG_MAX_COLUMNS = 3 };

/* Starts zeroed. Functions that return an exit status have complained unless it is 0. */
typedef struct {
    uint64_t rows;
    int count;
    mg_column columns[MG_MAX_COLUMNS];

    uint64_t *order; /* the rows to print, or NULL for all; freed with the listing */
    uint64_t shown;  /* how many are in `order` */

    bool bare;          /* the default format has no header for it */
    const char *source; /* the id of a source that the user did not choose, or NULL */
    char source_buffer[MG_GRAPH_ID_SIZE];
} mg_listing;

/* Adds a column of listing->rows zeros and returns its cells, or NULL after a complaint. */
mg_cell *mg_listing_add(mg_listing *listing, const char *title, mg_column_kind kind);

/* Adds a vector's values, and before the first such column one of its indices, in increasing order.
 * All the vectors have the same pattern. */
int mg_listing_add_vector(mg_listing *listing, const char *title, mg_column_kind kind,
                          GrB_Vector vector);

/* The row of a vertex in the first column, or listing->rows if it has none. */
uint64_t mg_listing_find(const mg_listing *listing, uint64_t vertex);

/* Shows only the `top` rows with the largest values in the second column, or the smallest, from the
 * best down. Ties keep their order. */
int mg_listing_keep_top(mg_listing *listing, uint64_t top, bool largest);

int mg_listing_print(const mg_listing *listing, const mg_graph *graph);

void mg_listing_free(mg_listing *listing);

#endif
