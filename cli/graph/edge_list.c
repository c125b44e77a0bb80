/* edge_list.c: tables with one edge a row: CSV, TSV, SNAP, KONECT, TNTP, NetworkX, Graphalytics. */
#include "attributes.h"
#include "formats.h"
#include "labels.h"
#include "layout.h"
#include "sample.h"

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
    bool warned_of_mark;
    bool attributes;         /* the weights are in dictionaries */
    uint64_t keyed, unkeyed; /* rows whose attributes have the weight's key, and have only others */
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

    if (layout->header_width > 0 && !layout->any_width && row->count > layout->header_width)
        return MG_REFUSE(list->load, list->line,
                         "%d fields under a header of %d: quote those that hold a separator; if "
                         "the header is just too short, give --columns by number",
                         row->count, layout->header_width);
    const bool fragile = layout->separator == ' '
                             ? layout->named || layout->direction_rule == MG_BY_ARROW
                             : layout->separator == ',' && list->edges->weighted;
    if (fragile && width != list->first_width && layout->header_width == 0 && row->count >= 2 &&
        (row->count > list->first_width || width < list->first_width) &&
        !list->load->options.columns)
        return MG_REFUSE(list->load, list->line,
                         "%d fields, but line %" PRIu64 " has %d: quote those that hold a "
                         "separator; if the extra fields are to be ignored, give --columns",
                         width, list->first_row, list->first_width);
    return true;
}

/* As NetworkX does, takes an edge whose attributes lack the key to weigh 1. */
static mg_text weight_text(edge_list *list, mg_text field)
{
    if (field.size == 0 || field.start[0] != '{')
        return field;
    list->attributes = true;
    mg_text value = mg_text_of("1");
    if (mg_find_attribute(field, mg_text_of(list->layout.weight_key), &value))
        list->keyed++;
    else
        list->unkeyed += field.size > strlen("{}");
    return value;
}

static bool read_weight(edge_list *list, const mg_row *row, mg_number *weight)
{
    const mg_layout *layout = &list->layout;
    if (list->edges->weighted)
        return mg_read_weight(list->load, list->line, &list->decimals,
                              weight_text(list, mg_field(row, layout->columns[MG_WEIGHT])), weight);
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

static mg_arrow direction_of(const mg_layout *layout, const mg_row *row)
{
    if (layout->direction_rule == MG_ALWAYS_FORWARD)
        return MG_FORWARD;
    const mg_text field = mg_field(row, layout->direction_column);
    if (layout->direction_rule == MG_BY_ARROW)
        return mg_arrow_of(field);
    const char *undirected = layout->direction_rule == MG_BY_TYPE ? " undirected " : " false no 0 ";
    return mg_text_among(field, undirected) ? MG_BOTH_WAYS : MG_FORWARD;
}

static bool read_edge(edge_list *list, const mg_row *row)
{
    if (!check_width(list, row))
        return false;
    const mg_arrow direction = direction_of(&list->layout, row);
    if (direction == MG_NOT_AN_ARROW)
        return MG_REFUSE(list->load, list->line, "expected an arrow, as in the first row");
    const int *columns = list->layout.columns;
    const bool backward = direction == MG_BACKWARD;
    const mg_text source = mg_field(row, columns[backward]),
                  target = mg_field(row, columns[!backward]);
    if (source.size == 0 || target.size == 0)
        return MG_REFUSE(list->load, list->line, "the %s is missing: expected two vertices%s",
                         source.size == 0 ? "source" : "target",
                         list->lines->unterminated ? "; the file may be cut short" : "");
    mg_number weight = {0};
    return read_weight(list, row, &weight) &&
           mg_ids_add_edge(list->load, list->line, &list->ids, source, target, list->edges,
                           &weight) &&
           (direction != MG_BOTH_WAYS || mg_edges_mark_two_way(list->load, list->edges));
}

static bool is_marked_edge(const mg_layout *layout, mg_text line)
{
    if (!layout->marks_start_names || line.size == 0 || line.start[0] == '`')
        return false;
    mg_row row;
    mg_split(&row, line, layout->separator);
    for (int column = 0; column < row.count && column < 64; column++)
        if (layout->numeric_columns >> column & 1 && !mg_is_number(row.fields[column]))
            return false;
    return row.separators + 1 == layout->header_width;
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
    if (list->line < list->layout.first_line)
        return true;
    if (list->layout.claims.tntp)
        line = mg_tntp_row(line);
    uint64_t *dropped = &list->load->summary.dropped;
    if (list->header && mg_text_same(line, (mg_text){list->header, list->header_size})) {
        ++*dropped;
        return true;
    }
    mg_row row;
    if (mg_split_plain(&row, line, list->layout.separator))
        return read_edge(list, &row);
    const mg_text trimmed = mg_trim(line);
    if (mg_is_remark(trimmed) && !is_marked_edge(&list->layout, trimmed)) {
        *dropped += trimmed.size > 0 && (list->edges->count > 0 || list->header);
        return check_remark(list, trimmed);
    }
    if (mg_text_starts(trimmed, "# ") && !list->warned_of_mark) {
        mg_load_warn(list->load,
                     "line %" PRIu64
                     " starts with '# ' and was read as an edge; if it is a comment, "
                     "remove it, or put another comment above the header",
                     list->line);
        list->warned_of_mark = true;
    }
    return split_row(list, line, &row) && (row.count == 0 || read_edge(list, &row));
}

/* Attributes without the key give no weights at all, rather than weights of 1. */
static bool check_attributes(edge_list *list)
{
    const char *key = list->layout.weight_key;
    if (!list->attributes || list->keyed > 0)
        return true;
    if (strcmp(key, "weight") != 0)
        return MG_REFUSE(list->load, 0, "no edge has the attribute '%s'", key);
    if (list->unkeyed > 0)
        mg_load_warn(list->load,
                     "no edge has the attribute 'weight'; --columns 1,2,NAME takes another");
    mg_edges_drop_weights(list->edges);
    return true;
}

static bool read_rows(edge_list *list)
{
    const mg_claims *claims = &list->layout.claims;
    for (mg_text line; mg_lines_next(list->lines, &line);)
        if (!read_line(list, line))
            return false;
    if (list->edges->count < claims->rows)
        return MG_REFUSE(list->load, list->lines->number,
                         "the file is cut short: it ends after %" PRIu64 " of the %" PRIu64
                         " edges that line %" PRIu64 " declares (remove that line from an excerpt)",
                         list->edges->count, claims->rows, claims->rows_line);
    return !list->load->failed && mg_ids_settle(list->load, &list->ids, list->edges) &&
           mg_check_first_row(list->load, &list->layout, list->edges, list->first_row,
                              list->first_width) &&
           mg_ids_fill_range(list->load, claims->rows_line, &list->ids, claims->vertices) &&
           check_attributes(list) &&
           mg_settle_decimals(list->load, &list->decimals, list->layout.separator == ';');
}

bool mg_read_edge_list(mg_file *file, mg_edges *edges, mg_graph *graph)
{
    mg_load *load = file->load;
    edge_list list = {.lines = &file->lines, .load = load, .edges = edges};
    const mg_layout *layout = &list.layout;
    if (!mg_find_layout(file, &list.layout) ||
        !mg_load_check_size(load, layout->claims.rows_line, 0, layout->claims.rows))
        return false;
    list.ids.named = layout->named;
    edges->weighted = load->options.weights && layout->columns[MG_WEIGHT] != MG_NO_COLUMN;
    edges->undirected = layout->claims.undirected;

    const bool done = read_rows(&list) && mg_read_graphalytics(file, &list.ids, edges) &&
                      mg_ids_finish(load, &list.ids, edges, graph);
    mg_ids_free(&list.ids);
    free(list.header);
    if (done && graph->n == 0)
        return MG_REFUSE(load, file->lines.number, "the file has no edges");
    const char *const ranges[2] = {layout->ranges[MG_SOURCE], layout->ranges[MG_TARGET]};
    return done && (!*ranges[0] || mg_separate_ranges(load, ranges, edges, graph));
}
