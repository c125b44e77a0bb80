/* listing.h: prints results as one tab-separated line a vertex, the input's own id first. */
#ifndef MG_LISTING_H
#define MG_LISTING_H

#include "input.h"

typedef enum { MG_INTEGERS, MG_VERTICES, MG_FLOATS, MG_DOUBLES } mg_column_kind;

/* A list of columns ends with {0}. All the vectors have the same pattern. */
typedef struct {
    const char *title;
    GrB_Vector vector;
    mg_column_kind kind;
} mg_column;

/* Prints a header and the vertices that have entries, except those whose first value is
 * INT64_MAX or infinity, which mean "unreached". Returns an exit status. */
int mg_listing_print(const mg_input *input, const mg_column *columns);

#endif
