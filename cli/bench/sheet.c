#include "sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[96];
} words;

/* Three significant digits, or more before the point. */
static words rounded(double number)
{
    words result = {"unmeasured"};
    const double size = fabs(number);
    if (isfinite(number))
        snprintf(result.text, sizeof result.text, size >= 100 ? "%.0f" : "%.3g", number);
    return result;
}

static FILE *stream_of(mg_sheet *sheet)
{
    if (!sheet->stream && !(sheet->stream = open_memstream(&sheet->text, &sheet->length))) {
        mg_bench_error("out of memory");
        exit(EXIT_FAILURE);
    }
    return sheet->stream;
}

/* Starts a JSON member. */
static FILE *member(mg_sheet *sheet, const char *key)
{
    const char *opening = sheet->single ? "{" : sheet->rows ? ",\n    {" : "\n    {";
    fprintf(stream_of(sheet), "%s\"%s\": ", sheet->column++ ? ", " : opening, key);
    return sheet->stream;
}

static void cell(mg_sheet *sheet, const char *heading, const char *text)
{
    if (!heading || sheet->column == MG_SHEET_COLUMNS)
        return;
    const int width = (int)(strlen(text) > strlen(heading) ? strlen(text) : strlen(heading));
    if (width > sheet->widths[sheet->column])
        sheet->widths[sheet->column] = width;
    sheet->headings[sheet->column++] = heading;
    fwrite(text, 1, strlen(text) + 1, stream_of(sheet));
}

static void put_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    fputc('"', out);
}

void mg_sheet_text(mg_sheet *sheet, const char *key, const char *heading, const char *text)
{
    if (!sheet->json)
        cell(sheet, heading, text ? text : "");
    else if (text)
        put_string(member(sheet, key), text);
    else
        fputs("null", member(sheet, key));
}

void mg_sheet_count(mg_sheet *sheet, const char *key, const char *heading, uint64_t count)
{
    words digits;
    snprintf(digits.text, sizeof digits.text, "%" PRIu64, count);
    if (sheet->json)
        fputs(digits.text, member(sheet, key));
    else
        cell(sheet, heading, digits.text);
}

void mg_sheet_number(mg_sheet *sheet, const char *key, const char *heading, double number)
{
    if (!sheet->json)
        cell(sheet, heading, rounded(number).text);
    else if (isfinite(number))
        fprintf(member(sheet, key), "%.6g", number);
    else
        fputs("null", member(sheet, key));
}

void mg_sheet_spread(mg_sheet *sheet, const char *key, const char *heading, mg_spread spread)
{
    if (spread.samples == 0 || (spread.samples == 1 && !sheet->json)) {
        mg_sheet_number(sheet, key, heading, spread.median);
    } else if (sheet->json) {
        fprintf(member(sheet, key),
                "{\"median\": %.6g, \"min\": %.6g, \"max\": %.6g, \"samples\": %zu}", spread.median,
                spread.least, spread.most, spread.samples);
    } else {
        char text[4 * sizeof(words)];
        snprintf(text, sizeof text, "%s (%s to %s)", rounded(spread.median).text,
                 rounded(spread.least).text, rounded(spread.most).text);
        cell(sheet, heading, text);
    }
}

void mg_sheet_end_row(mg_sheet *sheet)
{
    if (sheet->json)
        fputc('}', stream_of(sheet));
    sheet->columns = sheet->column;
    sheet->column = 0;
    sheet->rows++;
}

/* Pads only before a cell that has text, so that no line ends in spaces. */
static void print_line(const mg_sheet *sheet, const char *const *cells)
{
    int padding = 0;
    for (int column = 0; column < sheet->columns; column++) {
        if (*cells[column]) {
            printf("%*s%s", padding, "", cells[column]);
            padding = -(int)strlen(cells[column]);
        }
        padding += sheet->widths[column] + 2;
    }
    putchar('\n');
}

static void print_table(const mg_sheet *sheet)
{
    const char *next = sheet->text, *cells[MG_SHEET_COLUMNS];
    puts(sheet->title);
    if (!sheet->single)
        print_line(sheet, sheet->headings);
    for (int row = 0; row < sheet->rows; row++) {
        for (int column = 0; column < sheet->columns; column++) {
            cells[column] = next;
            next += strlen(next) + 1;
            if (sheet->single && *cells[column])
                printf("  %-18s%s\n", sheet->headings[column], cells[column]);
        }
        if (!sheet->single)
            print_line(sheet, cells);
    }
}

bool mg_sheets_print(mg_sheet *sheets, int count)
{
    bool whole = true;
    int printed = 0;
    for (mg_sheet *sheet = sheets; sheet < sheets + count; sheet++) {
        if (!sheet->stream)
            continue;
        if (fclose(sheet->stream) != 0) {
            whole = false;
        } else if (sheet->json) {
            printf(sheet->single ? "%s  \"%s\": %s" : "%s  \"%s\": [%s\n  ]",
                   printed++ ? ",\n" : "{\n", sheet->key, sheet->text);
        } else {
            fputs(printed++ ? "\n" : "", stdout);
            print_table(sheet);
        }
        free(sheet->text);
    }
    if (printed && sheets->json)
        puts("\n}");
    return whole || mg_bench_error("out of memory");
}
