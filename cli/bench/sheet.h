/* sheet.h: rows of named cells, printed as a table or as JSON.
 *
 * A cell has a key for JSON and a heading for the table; a NULL heading leaves it out of the table.
 * Every row of a sheet has the same cells. NaN is null in JSON and "unmeasured" in the table. */
#ifndef MG_BENCH_SHEET_H
#define MG_BENCH_SHEET_H

#include <stdio.h>

#include "measure.h"

enum { MG_SHEET_COLUMNS = 16 };

typedef struct {
    const char *key, *title;
    bool json;
    bool single; /* one row: an object in JSON, and a line for each cell in the table */

    int column, columns, rows;
    const char *headings[MG_SHEET_COLUMNS];
    int widths[MG_SHEET_COLUMNS];
    FILE *stream; /* JSON, or the table's cells, each ended by a NUL */
    char *text;
    size_t length;
} mg_sheet;

/* NULL text is null, or an empty cell. */
void mg_sheet_text(mg_sheet *sheet, const char *key, const char *heading, const char *text);
void mg_sheet_count(mg_sheet *sheet, const char *key, const char *heading, uint64_t count);
void mg_sheet_number(mg_sheet *sheet, const char *key, const char *heading, double number);
void mg_sheet_spread(mg_sheet *sheet, const char *key, const char *heading, mg_spread spread);
void mg_sheet_end_row(mg_sheet *sheet);

/* Prints the sheets that have rows on stdout, and frees them all. False after an error. */
bool mg_sheets_print(mg_sheet *sheets, int count);

#endif
