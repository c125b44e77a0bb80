/* view.h: reads the arrays of a matrix, vector or scalar in place, without changing it.
 *
 * A "row" here is what the object stores together: a column, if it is stored by column. So a
 * vector of length n is one row of n columns. */
#ifndef MG_VIEW_H
#define MG_VIEW_H

#include "host/host.h"

/* As GxB_HYPERSPARSE and the others, which are the same in every version. */
typedef enum { MG_HYPERSPARSE = 1, MG_SPARSE = 2, MG_BITMAP = 4, MG_FULL = 8 } mg_format;

/* An array of 32- or 64-bit integers. */
typedef struct {
    const void *at;
    bool wide;
} mg_integers;

static inline uint64_t mg_integer(mg_integers array, uint64_t i)
{
    return array.wide ? ((const uint64_t *)array.at)[i] : ((const uint32_t *)array.at)[i];
}

/* The first position in [first, end) of an ascending array that holds at least `value`. */
uint64_t mg_lower_bound(mg_integers array, uint64_t first, uint64_t end, uint64_t value);

/* The pointers hold until the object's next update or change of settings. */
typedef struct {
    uint64_t rows, columns, entries;
    mg_format format;
    bool by_column, iso;
    bool read_only; /* the program owns the arrays, and can change them without a call */
    mg_type type;
    uint64_t stored_rows;
    mg_integers row_ids, offsets, indices;
    const int8_t *present;
    const void *values;
} mg_view;

/* Finishes the object's pending work first. That can run user operators, so it must be done
 * without the device lock, unless the object is known to have none. */
mg_status mg_view_take(mg_view *view, void *object);

/* Vectors and scalars, and the matrices that they can be cast to. */
static inline bool mg_view_is_vector(const mg_view *view)
{
    return view->by_column && view->rows == 1 && view->format != MG_HYPERSPARSE;
}

/* Whether no entry lies off the diagonal. Most matrices show one within their first row. */
bool mg_view_is_diagonal(const mg_view *view);

/* The value at a position in `values`, as a word. Not for MG_OTHER_TYPE. */
uint64_t mg_view_value(const mg_view *view, uint64_t position);

/* The positions [*first, *end) of a row of a sparse or hypersparse view. */
void mg_view_row(uint64_t *first, uint64_t *end, const mg_view *view, uint64_t row);

#endif
