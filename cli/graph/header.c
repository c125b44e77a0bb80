/* header.c: tells an edge list's titles, its header and its first edge apart. */
#include "table.h"

#include <inttypes.h>

enum { MAX_TITLE_ROWS = 30 };

/* How many of the first `limit` fields that are not empty are numbers. */
static int numbers_in(const mg_row *row, int limit)
{
    int numbers = 0;
    for (int column = 0; column < row->count && limit > 0; column++) {
        limit -= row->fields[column].size > 0;
        numbers += mg_is_number(row->fields[column]);
    }
    return numbers;
}

static bool has_pair(const mg_row *row, mg_pairing least)
{
    const int count = row->count < MG_PROFILED_COLUMNS ? row->count : MG_PROFILED_COLUMNS;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            if (a != b && mg_pair_headings(row->fields[a], row->fields[b]) >= least)
                return true;
    return false;
}

/* Whether a row names the source and target columns: as the user did, or in the usual words. */
static bool names_columns(const mg_load *load, const mg_row *row)
{
    mg_row wanted;
    mg_split(&wanted, mg_text_of(load->options.columns ? load->options.columns : ""), ',');
    if (wanted.count >= 2 && !mg_is_number(wanted.fields[0]))
        return mg_find_named_column(row, wanted.fields[0]) >= 0 &&
               mg_find_named_column(row, wanted.fields[1]) >= 0;
    return mg_find_usual_column(row, MG_SOURCE) >= 0 && mg_find_usual_column(row, MG_TARGET) >= 0;
}

static int find_known_header(const mg_load *load, const mg_sample *sample)
{
    mg_row row;
    for (int i = 0; i < sample->count && i < MAX_TITLE_ROWS; i++) {
        mg_sample_row(sample, i, &row);
        if (numbers_in(&row, 2) == 2)
            break;
        if (names_columns(load, &row))
            return i;
    }
    return -1;
}

/* Skips the lines of one cell at the top. A lone number there is an error, not a title. */
static int skip_titles(const mg_sample *sample)
{
    mg_row row;
    for (int i = 0; i < sample->count && i < MAX_TITLE_ROWS; i++) {
        mg_sample_row(sample, i, &row);
        if (row.count >= 2 || numbers_in(&row, 1))
            return i;
    }
    return 0;
}

/* Above a table of numbers, lines of text are titles, and the last may be a header. Returns the
 * first line that could be a damaged edge, or -1 if this is no such table. */
static int find_numeric_table(const mg_sample *sample)
{
    mg_row row, last;
    mg_sample_row(sample, sample->count - 1, &last);
    int numeric = 0, first = -1;
    for (int i = 0; i < sample->count; i++) {
        mg_sample_row(sample, i, &row);
        numeric += numbers_in(&row, 2) == 2;
        if (first < 0 && numbers_in(&row, row.count == last.count ? 2 : 1) > 0)
            first = i;
    }
    return first >= 0 && first <= MAX_TITLE_ROWS && 2 * numeric >= sample->count - first ? first
                                                                                         : -1;
}

/* Whether a field of this row occurs again below it, as a column's name hardly would. */
static bool recurs(const mg_sample *sample, int index, const mg_row *row)
{
    mg_row later;
    for (int i = index + 1; i < sample->count; i++) {
        mg_sample_row(sample, i, &later);
        for (int a = 0; a < row->count && a < MG_PROFILED_COLUMNS; a++)
            for (int b = 0; b < later.count && b < MG_PROFILED_COLUMNS; b++)
                if (row->fields[a].size > 0 && mg_text_same(row->fields[a], later.fields[b]))
                    return true;
    }
    return false;
}

static bool is_value(mg_text field)
{
    return mg_is_number(field) || mg_is_date(field);
}

/* Whether some column has a word in this row, and a number or a date in every row below. */
static bool tops_values(const mg_sample *sample, int index, const mg_row *row)
{
    uint64_t columns = 0;
    for (int column = 0; column < row->count && column < MG_PROFILED_COLUMNS; column++)
        columns |= (uint64_t)!is_value(row->fields[column]) << column;
    mg_row later;
    for (int i = index + 1; columns && i < sample->count; i++) {
        mg_sample_row(sample, i, &later);
        for (int column = 0; column < MG_PROFILED_COLUMNS; column++)
            columns &= ~((uint64_t)!is_value(mg_field(&later, column)) << column);
    }
    return columns && sample->count > index + 2;
}

/* "0,1,2", after the index if there is one: what pandas calls columns that have no names.
 */
static bool is_numbered(const mg_sample *sample, const mg_row *row)
{
    const int first = mg_names_a_row_number(mg_field(row, 0));
    uint64_t number;
    for (int column = first; column < row->count; column++)
        if (!mg_parse_digits(row->fields[column], &number) || number != (uint64_t)(column - first))
            return false;
    return row->count >= first + 2 && sample->separator != ' ' && sample->comment.size == 0;
}

/* Decides on a first row that has none of the usual names, and is not above a table of numbers. */
static bool is_unusual_header(const mg_sample *sample, int top, mg_layout *layout)
{
    mg_row row, next;
    mg_sample_row(sample, top, &row);
    mg_sample_row(sample, top + 1, &next);
    if (next.count == 0 || row.count == 0)
        return false;
    if (is_numbered(sample, &row)) {
        const bool indexed = mg_names_a_row_number(row.fields[0]) && next.fields[0].size > 0;
        const bool above_names = numbers_in(&next, 2) < 2 && !recurs(sample, top, &row);
        layout->numbered_row = !indexed && !above_names;
        return !layout->numbered_row;
    }
    if (numbers_in(&row, MG_MAX_FIELDS) > 0 || mg_is_dictionary(row.fields[row.count - 1]) ||
        mg_is_tuple(row.fields[0]) || mg_arrow_of(mg_field(&row, 1)) != MG_NOT_AN_ARROW)
        return false;
    if (numbers_in(&next, MG_MAX_FIELDS) > 0 && numbers_in(&next, 2) == 0 &&
        row.count >= next.count)
        return true;
    if (recurs(sample, top, &row))
        return false;
    layout->header_in_doubt = !has_pair(&row, MG_PAIRED_BY_WORD) && !tops_values(sample, top, &row);
    return !layout->header_in_doubt;
}

/* Sets sample->first_edge. Returns the header's index in the sample, or -1. */
static int find_header_row(const mg_load *load, mg_sample *sample, mg_layout *layout)
{
    const mg_graph_header given = load->options.header;
    const int top = sample->first_edge = skip_titles(sample);
    if (given == MG_HEADER_NO)
        return -1;
    int header = find_known_header(load, sample);
    const int table = find_numeric_table(sample);
    if (header < 0 && table > top) {
        mg_row row, next;
        sample->first_edge = table;
        mg_sample_row(sample, table - 1, &row);
        mg_sample_row(sample, table, &next);
        /* Split at blanks, a title has a width of its own. */
        const bool fits = sample->separator == ' ' ? row.count == next.count : row.count >= 2;
        return fits ? table - 1 : -1;
    }
    if (header < 0 && top < sample->count &&
        (given == MG_HEADER_YES || is_unusual_header(sample, top, layout)))
        header = top;
    if (header >= 0)
        sample->first_edge = header + 1;
    return header;
}

/* TNTP fixes the order of its columns, so a header that cannot be split is not needed. */
static void find_tntp_header(mg_table *table)
{
    const mg_text line = mg_tntp_row(table->layout->claims.tntp_header);
    mg_split(&table->header, line, mg_text_has(line, "\t") ? '\t' : ' ');
    if (table->header.count != table->first.count)
        mg_split(&table->header,
                 mg_text_of("init_node term_node capacity length free_flow_time b "
                            "power speed toll link_type"),
                 ' ');
    table->layout->header_width = MG_MAX_FIELDS;
}

static void find_commented_header(mg_table *table)
{
    const mg_text comment = table->sample.comment;
    mg_split(&table->header, mg_text_after(comment, comment.size > 0), table->sample.separator);
    if (table->header.count > 0 && table->header.count == table->first.count &&
        names_columns(table->load, &table->header)) {
        table->layout->header_width = table->header.count;
        table->layout->header_in_doubt = false;
    } else {
        table->header.count = 0;
    }
}

void mg_find_header(mg_table *table)
{
    mg_sample *sample = &table->sample;
    mg_layout *layout = table->layout;
    mg_row *header = &table->header;
    const int index = table->header_index = find_header_row(table->load, sample, layout);
    mg_sample_row(sample, index, header);
    layout->first_line = sample->first_edge > 0 ? sample->numbers[sample->first_edge - 1] + 1 : 1;
    table->load->summary.dropped = (uint64_t)(sample->first_edge - (index >= 0));
    if (index >= 0) {
        layout->header_line = sample->numbers[index];
        if (numbers_in(header, 2) < 2)
            layout->header_width =
                header->count > header->separators ? header->count : header->separators + 1;
    }

    /* CSV has no comments, unless this file shows by one above its header that it uses them. */
    layout->marks_start_names =
        layout->header_width > 0 && sample->separator != ' ' && sample->comment.size == 0;
    if (layout->marks_start_names && sample->first_edge == sample->count) {
        const char separator = sample->separator;
        sample->marked_from = layout->first_line;
        mg_take_sample(sample, sample->file);
        sample->separator = separator;
    }
    mg_sample_row(sample, sample->first_edge, &table->first);
    if (index < 0 && layout->claims.tntp)
        find_tntp_header(table);
    else if (index < 0 && table->load->options.header == MG_HEADER_DETECT)
        find_commented_header(table);
}

/* What the edges after the first show of its two tokens. */
typedef struct {
    bool recur;
    uint64_t least, largest;
} later_tokens;

static later_tokens scan_later_rows(const mg_edges *edges)
{
    const uint64_t source = edges->pairs[0] >> 32, target = edges->pairs[0] & UINT32_MAX;
    later_tokens later = {.least = UINT64_MAX};
    for (uint64_t i = 1; i < edges->count; i++)
        for (int shift = 0; shift <= 32; shift += 32) {
            const uint64_t token = edges->pairs[i] >> shift & UINT32_MAX;
            later.recur |= token == source || token == target;
            later.least = token < later.least ? token : later.least;
            later.largest = token > later.largest ? token : later.largest;
        }
    return later;
}

static bool check_numbered_row(mg_load *load, const mg_edges *edges, uint64_t line, int width)
{
    static const char advice[] = "give --header if it is, or --no-header if it is an edge";
    const later_tokens later = scan_later_rows(edges);
    if (!later.recur && later.least > 2)
        return MG_REFUSE(load, line, "this row looks like pandas' default header: %s", advice);
    if (!later.recur || width > 2)
        mg_load_warn(load,
                     "line %" PRIu64 " was read as an edge, but may be pandas' default header: %s",
                     line, advice);
    return true;
}

/* "VERTICES EDGES", or "ROWS COLUMNS ENTRIES" as in a Matrix Market file that has lost its banner.
 */
static bool holds_counts(const mg_layout *layout, const mg_edges *edges, int width)
{
    const uint64_t first = edges->pairs[0] >> 32, second = edges->pairs[0] & UINT32_MAX;
    const uint64_t rows = edges->count - 1;
    if (width == 2 ? second != rows || rows < 3
                   : width != 3 || first != second || layout->third_number != rows || rows < 2)
        return false;
    const uint64_t largest = scan_later_rows(edges).largest;
    return first >= largest &&
           (width == 3 || first == largest + 1 || (first == largest && rows > largest));
}

bool mg_refuse_first_row(mg_load *load, uint64_t line)
{
    return MG_REFUSE(load, line,
                     "a header or an edge? Its names occur nowhere else: give --header if it "
                     "names the columns, or --no-header if it is an edge");
}

bool mg_check_first_row(mg_load *load, const mg_layout *layout, const mg_edges *edges,
                        uint64_t line, int width)
{
    if (load->options.header != MG_HEADER_DETECT || layout->header_width > 0 ||
        layout->header_line > 0 || layout->claims.dialect || edges->count < 2)
        return true;
    if (layout->header_in_doubt)
        return scan_later_rows(edges).recur || mg_refuse_first_row(load, line);
    if (layout->named)
        return true;
    if (layout->numbered_row)
        return check_numbered_row(load, edges, line, width);
    const uint64_t rows = edges->count - 1;
    if (width == 2 && rows > 1 && (edges->pairs[0] & UINT32_MAX) == rows &&
        edges->pairs[0] >> 32 >= scan_later_rows(edges).largest)
        mg_load_warn(
            load,
            "line %" PRIu64
            " was read as an edge; if it holds the numbers of vertices and edges, give --header",
            line);
    return !holds_counts(layout, edges, width) ||
           MG_REFUSE(load, line,
                     "this row looks like the numbers of vertices and edges: give --header to skip "
                     "it, or --no-header if it is an edge");
}
