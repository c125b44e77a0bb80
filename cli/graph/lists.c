/* lists.c: files whose rows are lists of vertices.
 *
 *   adjacency lists   "VERTEX NEIGHBOUR...", "VERTEX: NEIGHBOUR...", or a table whose second
 *                     column is "NEIGHBOUR,..."
 *   the same, as NetworkX writes them over several lines: "VERTEX COUNT", then COUNT rows of
 *                     "NEIGHBOUR {ATTRIBUTES}"
 *   Cytoscape's SIF   "VERTEX RELATION NEIGHBOUR..."
 *   an edge index     a row of sources, one of targets, and perhaps one of weights */
#include "load.h"

typedef enum { PLAIN, COLONS, CELLS, MULTILINE, RELATIONS } list_style;

/* Its second line is a comment with the time. */
static bool is_from_networkx(const mg_load *load)
{
    mg_text rest = load->start, line;
    return mg_match(rest, "#*") && mg_take_line(&rest, &line) && mg_match(rest, "# GMT *");
}

static list_style find_style(const mg_load *load)
{
    bool colons = load->top_count > 1, counts = true, pairs = true, commas = false;
    for (const mg_row *row = load->top; row < load->top + load->top_count; row++) {
        mg_text word = mg_trim(row->line);
        word.size = strcspn(word.start, " \t\r\n");
        colons &= mg_match(word, "*:") && !mg_has_any(word, "{[,;|\"");
        pairs &= row->count <= 2;
        commas |= mg_has_any(mg_field(row, 1), ",");

        /* In the multiline form, attributes follow the first count that is not 0. */
        uint64_t count = 0;
        counts &= row->count == 2 && mg_parse_digits(row->fields[1], &count);
        if (counts && count > 0 && mg_match(mg_field(row + 1, 1), "{*") &&
            mg_match(mg_trim(row[1].line), "*}|*}\""))
            return MULTILINE;
        counts &= count == 0;
    }
    return colons ? COLONS : pairs && commas && !is_from_networkx(load) ? CELLS : PLAIN;
}

bool mg_is_lists(mg_load *load)
{
    const list_style style = find_style(load);
    return style == COLONS || style == MULTILINE ||
           (is_from_networkx(load) && load->top_count > 0 && !mg_match(load->top->line, "*}"));
}

/* What follows a row's first field. */
static mg_text after_first(const mg_row *row)
{
    const char *end = row->line.start + row->line.size;
    const char *at = row->fields[0].start + row->fields[0].size;
    at += at < end && *at == '"';
    return mg_trim(mg_between(at + (at < end), end));
}

static void read_list(mg_load *load, list_style style, mg_text vertex)
{
    mg_row *row = &load->row;
    int first = style == RELATIONS ? 2 : 1;
    if (style == RELATIONS && row->count == 2)
        MG_REFUSE(load, "expected 'SOURCE RELATION TARGET...'");
    bool python = false; /* a list in brackets may have its names in apostrophes */
    if (style == COLONS || (style == CELLS && row->count == 2)) {
        mg_text list = style == COLONS ? after_first(row) : row->fields[1];
        python = mg_match(list, "[*]");
        if (python)
            list = (mg_text){list.start + 1, list.size - 2};
        mg_split(load, row, list, style == CELLS || mg_has_any(list, ",") ? ',' : ' ');
        first = 0;
    }
    mg_check_quotes(load);
    for (int i = first; i < row->count; i++) {
        mg_text field = row->fields[i];
        if (python && mg_match(field, "'*'"))
            field = (mg_text){field.start + 1, field.size - 2};
        if (field.size > 0)
            mg_add_edge_by_id(load, vertex, field, MG_NO_WEIGHT);
    }
}

/* `vertex` must outlast its line. */
static void read_list_of_lines(mg_load *load, mg_text vertex)
{
    const mg_row *row = &load->row;
    uint64_t count;
    if (row->count != 2 || !mg_parse_digits(row->fields[1], &count))
        MG_REFUSE(load, "expected 'VERTEX COUNT'");
    while (count-- > 0) {
        if (!mg_next_row(load, load->separator))
            MG_REFUSE(load, "the file is cut short in a list of neighbours");
        mg_text weight;
        if (!mg_is_dictionary(after_first(row)) || row->fields[0].size == 0)
            MG_REFUSE(load, "expected 'NEIGHBOUR {ATTRIBUTES}'");
        const bool weighted = mg_find_attribute(after_first(row), mg_text_of("weight"), &weight);
        mg_add_edge_by_id(load, vertex, row->fields[0],
                          weighted ? mg_parse_weight(load, weight) : MG_NO_WEIGHT);
    }
}

/* Returns the number of lists. */
static size_t read_lists(mg_load *load, list_style style)
{
    if (load->options.header == MG_HEADER_YES)
        mg_next_row(load, load->separator);
    size_t lists = 0;
    for (char *copy = NULL; mg_next_row(load, (char)(style == COLONS ? ' ' : load->separator));
         lists++) {
        mg_text vertex = load->row.fields[0];
        vertex.size -= style == COLONS && mg_match(vertex, "*:");
        if (vertex.size == 0)
            MG_REFUSE(load, "the row's vertex is missing");
        mg_add_vertex_by_id(load, vertex);
        if (style == MULTILINE) {
            copy = mg_copy_text(load, copy, vertex);
            read_list_of_lines(load, mg_text_of(copy));
        } else {
            read_list(load, style, vertex);
        }
    }
    mg_number_ids(load, load->edges.ends, 2 * load->edges.count);
    return lists;
}

void mg_read_lists(mg_load *load)
{
    const size_t lists = read_lists(load, find_style(load)), n = load->graph.n;
    if (is_from_networkx(load) && lists != n)
        mg_refuse_at(
            load, 0,
            "NetworkX writes a row for each vertex, but there are %zu for %zu: the file is "
            "cut short, or names hold blanks (write it with delimiter='\\t')",
            lists, n);
}

void mg_read_sif(mg_load *load)
{
    load->separator = mg_has_any(load->start, "\t") ? '\t' : ' ';
    read_lists(load, RELATIONS);
}

void mg_read_edge_index(mg_load *load)
{
    /* pandas puts a header above the rows and an index before them, which leaves a corner empty. */
    const bool labelled = load->separator != ' ' && *load->top->line.start == load->separator;
    if (labelled || load->options.header == MG_HEADER_YES)
        mg_next_row(load, load->separator);
    mg_row rows[3] = {0};
    int count = 0;
    for (; count <= 3 && mg_next_line(load); count += mg_kind_of(load->row.line) == MG_DATA_LINE)
        if (count < 3 && mg_kind_of(load->row.line) == MG_DATA_LINE)
            mg_split(load, &rows[count], mg_text_of(mg_copy_text(load, NULL, load->row.line)),
                     load->separator);
    if (count < 2 || count > 3)
        MG_REFUSE(load, "expected a row of sources, a row of targets, and at most a row of weights "
                        "(--header skips a row)");
    for (int i = labelled; i < MAX(rows[0].width, MAX(rows[1].width, rows[2].width)); i++) {
        for (int row = 0; row < count; row++)
            if (mg_field(&rows[row], i).size == 0)
                MG_REFUSE(load, "the rows are not of one length");
        mg_add_edge_by_id(load, mg_field(&rows[0], i), mg_field(&rows[1], i),
                          count == 3 ? mg_parse_weight(load, mg_field(&rows[2], i)) : MG_NO_WEIGHT);
    }
    mg_number_ids(load, load->edges.ends, 2 * load->edges.count);
}
