/* lines.h: a source as numbered lines of UTF-8, whatever its byte-order mark and line ends. */
#ifndef MG_GRAPH_LINES_H
#define MG_GRAPH_LINES_H

#include "load.h"
#include "source.h"
#include "text.h"

typedef struct {
    mg_load *load;
    mg_source *source;
    uint64_t number;   /* of the line last returned */
    bool unterminated; /* that line ended the input without a line end */

    size_t longest; /* a longer line is refused */
    char *buffer;
    size_t capacity;
    size_t begin, end; /* the text not yet returned */
    bool started, finished, after_cr;
    enum { MG_UTF8, MG_UTF16_LITTLE, MG_UTF16_BIG } encoding;
    uint32_t high_surrogate;
} mg_lines;

/* Call mg_lines_close even if this fails. */
bool mg_lines_open(mg_lines *lines, mg_load *load, mg_source *source);
void mg_lines_close(mg_lines *lines);

/* Raises the limit on a line from 1 MiB, for formats in which one may list every vertex. */
void mg_lines_allow_long(mg_lines *lines);

/* The next line, valid until the next call. False at the end, or when load->failed is set. */
bool mg_lines_next(mg_lines *lines, mg_text *line);

/* Adds the following line to *line, the one last returned. False if there is none. */
bool mg_lines_extend(mg_lines *lines, mg_text *line);

/* The next line that is not blank or a comment. */
bool mg_lines_next_data(mg_lines *lines, mg_text *line);

/* The same, split at blanks. */
bool mg_lines_next_row(mg_lines *lines, mg_row *row);

/* Whole lines that are still to come: about a megabyte, or all there are if lines->finished.
 * Only a first line that is longer than that comes cut. Valid until a line is taken. */
mg_text mg_lines_peek(mg_lines *lines);

#endif
