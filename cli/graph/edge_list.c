/* edge_list.c: tables with one edge a row: SNAP, CSV, TSV, NetworkX and Graphalytics. */
#include "formats.h"
#include "layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    mg_lines *lines;
    mg_load *load;
    mg_edges *edges;
    mg_layout layout;
    mg_ids ids;
    mg_decimals decimals;
    char *header; /* a copy, to recognise it again in files that were joined */
    size_t header_size;
    uint64_t line;      /* where the current row starts */
    uint64_t first_row; /* its line */
    int first_width, narrowest;
} edge_list;

/* Splits a row, which goes on past the end of its line if that is inside quotes. */
static bool split_row(edge_list *list, mg_text line, mg_row *row)
{
    const char separator = list->layout.separator;
    mg_split(row, line, separator);
    if (row->count == 1 && separator == '\t' && !list->layout.named)
        mg_split(row, line, ' ');
    while (row->quotes == MG_QUOTES_OPEN && separator != ' ') {
        const size_t before = line.size;
        if (!mg_lines_extend(list->lines, &line))
            break;
        if (memchr(line.start + before, '"', line.size - before))
            mg_split(row, line, separator);
    }
    const bool in_extras =
        separator == ' ' && !list->layout.named && row->count > 2 && !list->edges->weighted;
    if (row->quotes == MG_QUOTES_OK || in_extras)
        return true;
    return MG_REFUSE(list->load, list->line, "%s",
                     row->quotes == MG_QUOTES_OPEN ? "a quote is never closed"
                                                   : "text follows a closing quote");
}

/* Rows of another width are refused where that can mean that the columns have shifted: a name
 * with a space in it, or a number with a comma. */
static bool check_width(edge_list *list, const mg_row *row)
{
    const mg_layout *layout = &list->layout;
    const int width = layout->separator == ' ' ? row->count : row->separators + 1;
    if (list->edges->count == 0) {
        list->first_row = list->line;
        list->first_width = list->narrowest = width;
    }
    if (list->lines->unterminated && width < list->narrowest && list->edges->count > 1)
        return MG_REFUSE(list->load, list->line,
                         "the file is cut short: its last row is incomplete");
    if (width < list->narrowest)
        list->narrowest = width;

    if (layout->header_width > 0 && row->count > layout->header_width)
        return MG_REFUSE(list->load, list->line,
                         "%d fields under a header of %d: quote those that hold a separator, or "
                         "give --columns by number",
                         row->count, layout->header_width);
    const bool fragile = layout->separator == ' '
                             ? layout->named
                             : layout->separator == ',' && list->edges->weighted;
    if (fragile && width != list->first_width && layout->header_width == 0 && row->count >= 2 &&
        (row->count > list->first_width || width < list->first_width) &&
        !list->load->options.columns)
        return MG_REFUSE(list->load, list->line,
                         "%d fields, but line %" PRIu64 " has %d: quote those that hold a "
                         "separator, or give --columns",
                         width, list->first_row, list->first_width);
    return true;
}

/* NetworkX writes {'weight': 3}, and takes an edge without that key to weigh 1. */
static mg_text weight_text(mg_text field)
{
    static const char key[] = "'weight':";
    if (field.size == 0 || field.start[0] != '{')
        return field;
    const char *start = memmem(field.start, field.size, key, sizeof key - 1);
    if (!start)
        return mg_text_of("1");
    const char *end = start += sizeof key - 1;
    while (end < field.start + field.size && *end != ',' && *end != '}')
        end++;
    return mg_trim((mg_text){start, (size_t)(end - start)});
}

static bool read_weight(edge_list *list, const mg_row *row, mg_number *weight)
{
    const mg_layout *layout = &list->layout;
    if (list->edges->weighted)
        return mg_read_weight(list->load, list->line, &list->decimals,
                              weight_text(mg_field(row, layout->columns[MG_WEIGHT])), weight);
    const mg_graph_options *options = &list->load->options;
    if (options->weights && !options->columns && layout->header_width == 0) {
        const mg_text extra = mg_field(row, layout->columns[MG_TARGET] + 1);
        if (extra.size > 0 && !mg_text_is(extra, "{}"))
            return MG_REFUSE(list->load, list->line,
                             "this row has a weight and those above have none (--columns 1,2 "
                             "ignores it)");
    }
    return true;
}

static bool read_edge(edge_list *list, const mg_row *row)
{
    if (!check_width(list, row))
        return false;
    uint64_t tokens[2];
    for (int end = MG_SOURCE; end <= MG_TARGET; end++) {
        const mg_text id = mg_field(row, list->layout.columns[end]);
        if (id.size == 0)
            return MG_REFUSE(list->load, list->line, "the %s is missing: expected two vertices%s",
                             end == MG_SOURCE ? "source" : "target",
                             list->lines->unterminated ? "; the file may be cut short" : "");
        if (!mg_ids_token(list->load, list->line, &list->ids, id, list->edges, end, &tokens[end]))
            return false;
    }
    mg_number weight = {0};
    return read_weight(list, row, &weight) &&
           mg_edges_add(list->load, list->edges, tokens[MG_SOURCE], tokens[MG_TARGET], &weight);
}

/* Among names, "#python,#c" is as likely an edge as a comment. */
static bool check_remark(const edge_list *list, mg_text line)
{
    if (!list->layout.named || line.size < 2 || strchr(" \t#%`", line.start[1]) ||
        (list->edges->count == 0 && !list->layout.header_line))
        return true;
    mg_row row;
    mg_split(&row, line, list->layout.separator);
    return row.count != (list->edges->count ? list->first_width : list->layout.header_width) ||
           MG_REFUSE(list->load, list->line,
                     "a comment or an edge? Quote a name that starts with '%c', or put a space "
                     "after a comment's",
                     line.start[0]);
}

static bool read_line(edge_list *list, mg_text line)
{
    list->line = list->lines->number;
    if (!list->header && list->line == list->layout.header_line && list->layout.header_width > 0) {
        list->header = strndup(line.start, line.size);
        list->header_size = line.size;
        return list->header || MG_OUT_OF_MEMORY(list->load);
    }
    if (list->line < list->layout.first_line ||
        (list->header && mg_text_same(line, (mg_text){list->header, list->header_size})))
        return true;
    const mg_text trimmed = mg_trim(line);
    if (mg_is_remark(trimmed))
        return check_remark(list, trimmed);
    mg_row row;
    return split_row(list, line, &row) && (row.count == 0 || read_edge(list, &row));
}

/* The largest token after the first row, and whether one of that row's occurs again. */
static uint64_t scan_later_rows(const mg_edges *edges, bool *recurs)
{
    const uint64_t source = edges->pairs[0] >> 32, target = edges->pairs[0] & UINT32_MAX;
    uint64_t largest = 0;
    *recurs = false;
    for (uint64_t i = 1; i < edges->count; i++)
        for (int shift = 0; shift <= 32; shift += 32) {
            const uint64_t token = edges->pairs[i] >> shift & UINT32_MAX;
            *recurs |= token == source || token == target;
            largest = token > largest ? token : largest;
        }
    return largest;
}

/* Only the whole file can show that its first row was not an edge. */
static bool check_first_row(const edge_list *list)
{
    const mg_edges *edges = list->edges;
    if (list->load->options.header != MG_HEADER_DETECT || list->layout.header_width > 0)
        return true;
    bool recurs;
    if (list->layout.header_in_doubt) {
        scan_later_rows(edges, &recurs);
        return recurs || MG_REFUSE(list->load, list->first_row,
                                   "a header or an edge? Its names occur nowhere else: give "
                                   "--header or --no-header");
    }
    const uint64_t vertices = edges->pairs[0] >> 32, rows = edges->pairs[0] & UINT32_MAX;
    if (list->layout.named || list->first_width != 2 || rows != edges->count - 1 || rows < 4)
        return true;
    const uint64_t largest = scan_later_rows(edges, &recurs);
    return rows <= largest || vertices < largest || vertices > largest + 1 ||
           MG_REFUSE(list->load, list->first_row,
                     "this row looks like the numbers of vertices and edges: give --header to skip "
                     "it, or --no-header if it is an edge");
}

static bool read_rows(edge_list *list)
{
    for (mg_text line; mg_lines_next(list->lines, &line);)
        if (!read_line(list, line))
            return false;
    if (list->edges->count < list->layout.promised_rows)
        return MG_REFUSE(list->load, list->lines->number,
                         "the file is cut short: it ends after %" PRIu64 " of the %" PRIu64
                         " edges that line %" PRIu64 " declares (remove that line from an excerpt)",
                         list->edges->count, list->layout.promised_rows, list->layout.promise_line);
    return !list->load->failed && mg_ids_settle(list->load, &list->ids, list->edges) &&
           (list->edges->count == 0 || check_first_row(list)) &&
           mg_settle_decimals(list->load, &list->decimals, list->layout.separator == ';');
}

bool mg_read_edge_list(mg_lines *lines, const char *path, mg_edges *edges, mg_graph *graph)
{
    mg_load *load = lines->load;
    edge_list list = {.lines = lines, .load = load, .edges = edges};
    if (!mg_find_layout(load, mg_lines_peek(lines), &list.layout) ||
        !mg_load_check_size(load, list.layout.promise_line, 0, list.layout.promised_rows))
        return false;
    list.ids.named = list.layout.named;
    edges->weighted = load->options.weights && list.layout.columns[MG_WEIGHT] != MG_NO_COLUMN;

    const bool done = read_rows(&list) &&
                      (!path || mg_read_graphalytics(load, path, &list.ids, edges)) &&
                      mg_ids_finish(load, &list.ids, edges, graph);
    mg_ids_free(&list.ids);
    free(list.header);
    return done && (graph->n > 0 || MG_REFUSE(load, lines->number, "the file has no edges"));
}
