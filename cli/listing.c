#include "listing.h"

#include <errno.h>
#include <math.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"

enum { NUMBER_SIZE = 32 };

typedef union {
    int64_t integer;
    double real;
} value;

static bool is_real(mg_column_kind kind)
{
    return kind == MG_FLOATS || kind == MG_DOUBLES;
}

static void put_text(const char *text)
{
    fputs_unlocked(text, stdout);
}

static void put_integer(int64_t number)
{
    char text[NUMBER_SIZE], *end = text + sizeof text, *at = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    fwrite_unlocked(at, 1, (size_t)(end - at), stdout);
}

/* Nine digits always read back as the same float, and seventeen as the same double. Fifteen come
 * first, so that a distance of 0.3 does not print as 0.29999999999999999. */
static void put_real(double number, mg_column_kind kind)
{
    char text[NUMBER_SIZE];
    if (fabs(number) < 1e9 && number == (double)(int64_t)number) {
        put_integer((int64_t)number);
        return;
    }
    strfromd(text, sizeof text, kind == MG_FLOATS ? "%.9g" : "%.15g", number);
    if (kind == MG_DOUBLES && strtod(text, NULL) != number)
        strfromd(text, sizeof text, "%.17g", number);
    put_text(text);
}

static void put_id(const mg_graph *graph, uint64_t vertex)
{
    char buffer[MG_GRAPH_ID_SIZE];
    const uint64_t number = graph->ids ? graph->ids[vertex] : graph->first_id + vertex;
    if (graph->names || number > INT64_MAX)
        put_text(mg_graph_id(graph, vertex, buffer));
    else
        put_integer((int64_t)number);
}

static void put_value(const mg_graph *graph, value cell, mg_column_kind kind)
{
    putchar_unlocked('\t');
    if (is_real(kind))
        put_real(cell.real, kind);
    else if (kind == MG_VERTICES)
        put_id(graph, (uint64_t)cell.integer);
    else
        put_integer(cell.integer);
}

static bool extract(GrB_Index *vertices, value *cells, GrB_Index count, const mg_column *column)
{
    GrB_Vector v = column->vector;
    return GrB_Vector_wait(v, GrB_MATERIALIZE) == GrB_SUCCESS &&
           (is_real(column->kind) ? GrB_Vector_extractTuples_FP64(vertices, &cells->real, &count, v)
                                  : GrB_Vector_extractTuples_INT64(vertices, &cells->integer,
                                                                   &count, v)) == GrB_SUCCESS;
}

/* `cells` holds `count` values of each column in turn. */
static int put_rows(const mg_graph *graph, const mg_column *columns, const GrB_Index *vertices,
                    const value *cells, GrB_Index count)
{
    put_text("# vertex");
    for (const mg_column *column = columns; column->title; column++)
        printf("\t%s", column->title);
    putchar_unlocked('\n');
    for (GrB_Index row = 0; row < count; row++) {
        if (is_real(columns->kind) ? cells[row].real == INFINITY : cells[row].integer == INT64_MAX)
            continue;
        put_id(graph, vertices[row]);
        for (size_t i = 0; columns[i].title; i++)
            put_value(graph, cells[i * count + row], columns[i].kind);
        putchar_unlocked('\n');
        if (ferror_unlocked(stdout)) {
            const int cause = errno;
            __fpurge(stdout);
            return mg_complain(MG_EXIT_FAILURE, "cannot write the output: %s", strerror(cause));
        }
    }
    return MG_EXIT_OK;
}

int mg_listing_print(const mg_input *input, const mg_column *columns)
{
    GrB_Index count = 0;
    size_t width = 1;
    while (columns[width].title)
        width++;
    bool ready = GrB_Vector_nvals(&count, columns->vector) == GrB_SUCCESS;
    GrB_Index *vertices = calloc(count + 1, sizeof *vertices);
    value *cells = calloc(count + 1, width * sizeof *cells);
    ready = ready && vertices && cells;
    for (size_t i = 0; ready && i < width; i++)
        ready = extract(vertices, cells + i * count, count, &columns[i]);
    const int status = ready ? put_rows(&input->graph, columns, vertices, cells, count)
                             : mg_complain(MG_EXIT_FAILURE, "%s: out of memory", input->name);
    free(vertices);
    free(cells);
    return status;
}
