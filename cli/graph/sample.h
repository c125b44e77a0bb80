/* sample.h: the first rows of a table, from which its layout is worked out, and its separator. */
#ifndef MG_GRAPH_SAMPLE_H
#define MG_GRAPH_SAMPLE_H

#include "file.h"

enum { MG_SAMPLE_ROWS = 200 };

/* Set the first two members, or leave all zero. The lines point into the file's `start`. */
typedef struct {
    bool tntp;            /* lines go through mg_tntp_row */
    uint64_t marked_from; /* from this line on, if not 0, '#' and '%' do not start comments */
    const mg_file *file;

    /* The first lines that are neither blank nor comments, and their numbers. */
    mg_text lines[MG_SAMPLE_ROWS];
    uint64_t numbers[MG_SAMPLE_ROWS];
    int count;
    int first_edge; /* the first that is not a title or a header; for the caller to set */
    char separator;
    mg_text comment; /* the last one above the first row, with its sign */
} mg_sample;

void mg_take_sample(mg_sample *sample, const mg_file *file);

/* The row has no fields if the sample has no such line. */
void mg_sample_row(const mg_sample *sample, int index, mg_row *row);

/* Goes through the rows of the file's `start`, which are more than the sample holds: *rest begins
 * as mg_sample_rest(sample, index). */
mg_text mg_sample_rest(const mg_sample *sample, int index);
bool mg_sample_next(const mg_sample *sample, mg_text *rest, mg_text *line);

/* A line of a TNTP file without the ';' that ends a row; empty if it is metadata or a comment. */
mg_text mg_tntp_row(mg_text line);

#endif
