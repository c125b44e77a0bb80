/* grid.h: what the first rows of a table show when it is seen as an adjacency matrix. */
#ifndef MG_GRAPH_GRID_H
#define MG_GRAPH_GRID_H

#include "sample.h"

typedef struct {
    bool size_line; /* the first line holds only the number of vertices, and is not surveyed */
    bool header, row_labels;
    bool corner;      /* the header has a cell above the row labels */
    uint64_t rows;    /* in the file's `start`, without the header */
    uint64_t columns; /* without the row labels */

    /* Of the top left cells. */
    bool numeric; /* the rows are of one length, and each cell is a number or stands for no edge */
    bool square;  /* or may be, if the file goes on */
    bool zero_diagonal, binary, symmetric;
    bool fractions;    /* in the first two columns, where an edge list has its ids */
    bool mostly_zeros; /* the same columns are both zero in many rows */
    bool same_labels;  /* each row's label is also a column's */
    bool numbered;     /* the header is 0, 1, 2..., as pandas' default is */
} mg_grid;

/* Surveys the sample from its line `top` on. */
mg_grid mg_survey_grid(const mg_sample *sample, int top);

/* Whether the values are those of a matrix more likely than of a list of edges. */
bool mg_grid_is_convincing(const mg_grid *grid);

/* Cells that are not numbers: 0 for one that means no edge, 1 for "true", and otherwise -1. */
int mg_cell_word(mg_text cell);

#endif
