/* output.h: where a result goes, and in which format. A file is written whole or not at all. */
#ifndef MG_OUTPUT_H
#define MG_OUTPUT_H

#include <stdio.h>

#include "flags.h"

/* --format and --output. */
extern const mg_flag mg_output_flags[];

typedef enum { MG_TSV, MG_CSV, MG_JSON } mg_output_format;

/* Checks the flags before any work is done. `graph` is the input, which must not be overwritten.
 * Like the others here that return an exit status, it has complained unless that is 0. */
int mg_output_check(const char *graph);

mg_output_format mg_output_format_chosen(void);

/* The stream to write to, or NULL after a complaint. */
FILE *mg_output_open(void);

/* Complains that a write has just failed with errno. */
int mg_output_failed(void);

/* Gives the file its name if `status` is 0, and otherwise removes it. Returns the final status. */
int mg_output_finish(int status);

#endif
