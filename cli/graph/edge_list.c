/* edge_list.c: tables with one edge a row: CSV, TSV, SNAP, KONECT, TNTP, NetworkX, Graphalytics. */
#include "table.h"

typedef struct {
    mg_table table;
    int width;       /* that a row should have */
    bool any_width;  /* the format or the user has said which fields count */
    bool named;      /* the ids are not numbers */
    bool attributes; /* some edge has a dictionary that is not empty */
} edge_list;

typedef enum { FORWARD, BACKWARD, BOTH_WAYS } direction;

/* Splits a row, which goes on past the end of its line while that is inside quotes. */
static void split_row(mg_load *load, const edge_list *list)
{
    mg_row *row = &load->row;
    mg_split(load, row, row->line, load->separator);
    if (row->count == 1 && load->separator == '\t' && !list->named)
        mg_split(load, row, row->line, ' ');
    if (row->open_quote && load->separator != ' ') {
        size_t seen = row->line.size;
        while (mg_extend_line(load) &&
               mg_ends_in_quotes(row->line, seen, true, (char[]){load->separator, '\0'}))
            seen = row->line.size;
        mg_split(load, row, row->line, load->separator);
    }
    mg_check_quotes(load);
}

/* Another width can mean that the columns have shifted, by a blank in a name or a decimal comma. */
static void check_width(mg_load *load, const edge_list *list)
{
    const mg_row *row = &load->row;
    const bool header = list->table.header.count > 0, too_few = row->width < list->width;
    if (too_few && load->lines.unterminated && load->declared.seen > 1 &&
        !load->options.allow_missing && !load->declared.tntp)
        MG_REFUSE(load, "the file is cut short: its last row is incomplete");
    if (list->any_width || row->count < 2 || (row->count <= list->width && (header || !too_few)))
        return;
    if (header)
        MG_REFUSE(load,
                  "%d fields under a header of %d: quote those that hold a separator; if the "
                  "header is just too short, give --columns by number",
                  row->count, list->width);
    MG_REFUSE(load,
              "%d fields, but the first row has %d: quote those that hold a separator, or give "
              "--columns 1,2 to ignore the rest, --columns 1,2,3 --allow-missing if only some rows "
              "have a weight, or --input-format adjlist or metis if rows list neighbours",
              row->count, list->width);
}

/* Empty, or how R, pandas or a database writes a missing value. */
static inline bool is_missing(mg_text field, bool exact)
{
    static const char *const words[] = {"NA",   "N/A", "n/a", "#N/A", "<NA>", "NULL",
                                        "null", "NaN", "nan", "None", "\\N"};
    if (field.size > 4 || exact || field.size == 0 || mg_is_digit(*field.start))
        return field.size == 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (*field.start == *words[i] && mg_same(field, mg_text_of(words[i])))
            return true;
    return false;
}

static mg_number read_weight(mg_load *load, edge_list *list)
{
    mg_text field = mg_field(&load->row, list->table.columns[MG_WEIGHT]);
    /* As in NetworkX, an edge whose attributes lack the key weighs 1. */
    if (mg_is_dictionary(field)) {
        list->attributes |= field.size > strlen("{}");
        if (!mg_find_attribute(field, list->table.weight_key, &field))
            return MG_NO_WEIGHT;
    }
    if (!is_missing(field, false))
        return mg_parse_number(load, field);
    if (!load->options.allow_missing)
        MG_REFUSE(load, "the weight is missing: give --allow-missing if such edges weigh 1");
    return (mg_number){1, 1};
}

static direction read_direction(mg_load *load, const mg_table *table)
{
    const mg_text field = mg_field(&load->row, table->direction);
    const mg_direction_kind kind = table->direction_kind;
    /* Outside a column of arrows, "--" may stand for an empty cell. */
    if (field.size < 4 && mg_match(field, kind == MG_ARROWS ? MG_ARROW : "->|<-|<->"))
        return mg_match(field, "->") ? FORWARD : mg_match(field, "<-") ? BACKWARD : BOTH_WAYS;
    if (kind == MG_ONE_WAY && mg_match(field, "-1")) /* OpenStreetMap's */
        return BACKWARD;
    if (kind == MG_TYPES)
        return mg_match_letters(field, "undirected|bidirectional|both") ? BOTH_WAYS : FORWARD;
    const bool yes = mg_match_letters(field, "true|t|yes|y|1|10"); /* "10" is what 1.0 leaves */
    if (kind == MG_ARROWS ||
        (!yes && field.size > 0 && !mg_match_letters(field, "false|f|no|n|0|00")))
        MG_REFUSE(load, "expected %s as the direction, not '%.*s'",
                  kind == MG_ARROWS ? "an arrow" : "true or false", MG_SHOW(field));
    return field.size > 0 && yes == (kind == MG_TWO_WAY) ? BOTH_WAYS : FORWARD;
}

static void read_edge(mg_load *load, edge_list *list)
{
    const mg_table *table = &list->table;
    load->declared.seen++;
    check_width(load, list);
    const direction way = table->direction == MG_NO_COLUMN ? FORWARD : read_direction(load, table);
    const mg_text source = mg_field(&load->row, table->columns[way == BACKWARD]),
                  target = mg_field(&load->row, table->columns[way != BACKWARD]);
    const bool no_source = is_missing(source, load->options.names),
               no_target = is_missing(target, load->options.names);
    if (!no_source && !no_target) {
        const bool weighted = table->columns[MG_WEIGHT] != MG_NO_COLUMN;
        mg_add_edge_by_id(load, source, target, weighted ? read_weight(load, list) : MG_NO_WEIGHT);
        if (way == BOTH_WAYS)
            mg_mark_two_way(load);
    } else if (!load->options.allow_missing) {
        const mg_text absent = no_source ? source : target;
        MG_REFUSE(load,
                  "the %s is missing%s%.*s%s: give --allow-missing if such a row is a vertex "
                  "without an edge%s",
                  no_source ? "source" : "target", absent.size ? " ('" : "", MG_SHOW(absent),
                  absent.size ? "')" : "", absent.size ? ", or --names if that is a name" : "");
    } else if (!no_source || !no_target) {
        mg_add_vertex_by_id(load, no_source ? target : source);
    }
}

/* Among names, a line such as "#python,#c" that is as wide as the table may be an edge. Below the
 * header of a CSV file without comments it is one; elsewhere it is in doubt, unless a blank follows
 * the mark. */
static bool is_comment(mg_load *load, const edge_list *list)
{
    const mg_row *header = &list->table.header, *row = &load->row;
    const mg_text line = mg_trim(row->line);
    const bool inside = load->declared.seen > 0 || header->number, blanks = load->separator == ' ';
    mg_split(load, &load->row, line, load->separator);
    const bool fits = list->named && *line.start != '`' && row->width == list->width &&
                      row->count > 1 && (inside || (!blanks && !header->count));
    const bool tight = line.size > 1 && !strchr(" \t#%", line.start[1]);
    const bool spreadsheet =
        header->number && !blanks && !(load->declared.comment.size && load->top->number > 1);
    if (fits && (spreadsheet || (tight && load->options.names)))
        return false;
    if (fits && tight)
        MG_REFUSE(
            load,
            "a comment or an edge? Give --names if it is an edge, or put a blank after the '%c'",
            *line.start);
    load->summary.dropped += inside;
    return true;
}

static void read_rows(mg_load *load, edge_list *list)
{
    const mg_row *first = list->table.first;
    const mg_text header = list->table.header.line;
    mg_text *line = &load->row.line;
    while (first > load->top && load->row.number < first[-1].number && mg_next_line(load))
        continue;
    while (mg_next_line(load)) {
        if (load->declared.tntp) {
            *line = mg_trim(*line);
            line->size -= mg_match(*line, "*;");
        }
        const mg_line_kind kind = mg_kind_of(*line);
        if (kind == MG_EMPTY_LINE || (kind == MG_COMMENT_LINE && is_comment(load, list)))
            continue;
        if (line->size == header.size && mg_same(*line, header)) { /* files that were joined */
            load->summary.dropped++;
            continue;
        }
        split_row(load, list);
        if (load->row.count > 0)
            read_edge(load, list);
    }
    mg_check_complete(load);
    if (list->attributes && !load->edges.weights && load->options.least_origin == MG_WEIGHTS_NONE)
        mg_refuse_at(load, 0,
                     "no edge has the attribute '%.*s': give --columns 1,2,NAME for another, or "
                     "--columns 1,2 for no weights",
                     MG_SHOW(list->table.weight_key));
}

/* Beside NAME.e, Graphalytics lists the vertices in NAME.v, and has "graph.NAME.directed = false"
 * in NAME.properties. Either may be missing. */
static void read_companion(mg_load *load, const char *extension)
{
    const mg_row *row = &load->row;
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%.*s%s", (int)(load->file.name.size - strlen(".e")),
             load->file.name.start, extension);
    const size_t named = strlen(load->name);
    mg_add_text(load->name, sizeof load->name, ", %s", path);
    const bool found = mg_open_beside(load, path), vertices = extension[1] == 'v';
    while (found && mg_next_row(load, ' '))
        if (vertices)
            mg_add_vertex_by_id(load, row->fields[0]);
        else if (mg_match(row->fields[0], "*.directed|*.directed=*"))
            load->edges.undirected |= mg_match(row->fields[row->count - 1], "*false");
    load->name[named] = '\0';
}

/* KONECT and TNTP declare the vertices 1 to n, which is believed unless an id lies outside. */
static void fill_range(mg_load *load)
{
    const mg_graph old = load->graph;
    const size_t n = load->declared.vertices;
    if (n == 0 || old.names ||
        (old.n > 0 && (mg_graph_number(&old, 0) < 1 || mg_graph_number(&old, old.n - 1) > n)))
        return;
    mg_check_size(load, load->declared.line, n, 0);
    for (size_t i = 0; i < 2 * load->edges.count; i++)
        load->edges.ends[i] = (uint32_t)(mg_graph_number(&old, load->edges.ends[i]) - 1);
    load->graph = (mg_graph){.n = n, .first_id = 1};
}

/* A first row may be "VERTICES EDGES", or "ROWS COLUMNS ENTRIES" as in Matrix Market. As an edge,
 * it may have added two vertices to those that it counts. */
static void check_not_sizes(mg_load *load, const mg_table *table)
{
    const mg_row *first = table->first;
    uint64_t vertices, edges;
    if (!table->header.count && !load->declared.line && load->options.header == MG_HEADER_DETECT &&
        (first->count == 2 || (first->count == 3 && mg_same(first->fields[0], first->fields[1]))) &&
        mg_parse_digits(first->fields[0], &vertices) &&
        mg_parse_digits(first->fields[first->count - 1], &edges) && MIN(vertices, edges) >= 3 &&
        edges == load->declared.seen - 1 && vertices + 2 >= load->graph.n)
        mg_refuse_at(load, first->number,
                     "this row may give the numbers of vertices and edges: give --header to skip "
                     "it, --no-header if it is an edge, or --input-format metis");
}

static bool is_any_vertex_both_ends(mg_load *load)
{
    unsigned char *roles = mg_zeroed(load, load->graph.n);
    for (size_t i = 0; i < 2 * load->edges.count; i++)
        roles[load->edges.ends[i]] |= 1U << i % 2;
    return memchr(roles, 3, load->graph.n) != NULL;
}

/* Where sources and targets are two ranges of ids that overlap, renames each vertex to RANGE:ID.
 * Neo4j's ":START_ID(User)" and ":END_ID(Film)" name the ranges. */
static void separate_ranges(mg_load *load, mg_table *table)
{
    const int source = table->columns[MG_SOURCE], target = table->columns[MG_TARGET];
    const mg_text headings[2] = {mg_field(&table->header, source),
                                 mg_field(&table->header, target)};
    char ranges[2][64] = {"", ""};
    for (int end = MG_SOURCE; end <= MG_TARGET; end++) {
        const mg_text name = mg_after_last(headings[end], '(');
        if (name.size > 1 && name.size < headings[end].size && mg_has_any(headings[end], ":") &&
            mg_match(name, "*)"))
            snprintf(ranges[end], sizeof *ranges, "%.*s:", (int)MIN(name.size - 1, 60), name.start);
    }
    const bool named = *ranges[0] && *ranges[1] && strcmp(ranges[0], ranges[1]) != 0;
    const bool declared = named || load->options.bipartite || load->declared.bipartite;
    if (!(declared || table->two_kinds) || !is_any_vertex_both_ends(load))
        return;
    mg_advise_ends(table, source, target);
    if (!declared)
        mg_refuse_at(load, 0,
                     "some ids are both in '%.*s' and in '%.*s': give --bipartite if those are "
                     "different vertices, or %s if they are the same",
                     MG_SHOW(headings[0]), MG_SHOW(headings[1]), table->advice);
    const char *const prefixes[2] = {named ? ranges[0] : "left:", named ? ranges[1] : "right:"};
    mg_rename_vertices(load, prefixes);
    mg_number_ids(load, load->edges.ends, 2 * load->edges.count);
    mg_add_text(load->summary.columns, sizeof load->summary.columns,
                ", ids renamed to %sID and %sID", prefixes[0], prefixes[1]);
}

static bool has_numeric_ends(const mg_table *table, const mg_row *row)
{
    return mg_is_number(mg_field(row, table->columns[MG_SOURCE])) &&
           mg_is_number(mg_field(row, table->columns[MG_TARGET]));
}

void mg_read_edge_list(mg_load *load)
{
    const mg_graph_options *options = &load->options;
    edge_list list = {.table = {.load = load, .end = load->top + load->top_count}};
    mg_table *table = &list.table;
    mg_check_size(load, load->declared.line, 0, load->declared.entries);
    if (options->columns)
        mg_split(load, &table->given,
                 mg_text_of(mg_copy_text(load, NULL, mg_text_of(options->columns))), ',');
    mg_find_header(table);
    mg_find_columns(table);

    list.width = table->header.count ? table->header.count : MAX(table->first->count, 2);
    list.width += table->columns[MG_WEIGHT] == list.width && !options->columns; /* attributes */
    list.any_width = load->declared.konect || load->declared.tntp ||
                     (options->columns && (!table->header.count || mg_is_digit(*options->columns)));
    /* A word in the first row alone is more likely a stray heading or remark than a name. */
    const mg_row *row = table->first + 1;
    while (row < table->end && has_numeric_ends(table, row))
        row++;
    list.named = options->names || !(has_numeric_ends(table, table->first) ||
                                     (row == table->end && row > table->first + 1));
    if (!list.named)
        mg_begin_ids(load, false);
    read_rows(load, &list);
    static const char *const beside[] = {".v", ".v.gz", ".v.bz2", ".v.xz", ".v.zst", ".properties"};
    for (size_t i = 0; i < sizeof beside / sizeof *beside && mg_match(load->file.name, "*.e"); i++)
        read_companion(load, beside[i]);
    mg_number_ids(load, load->edges.ends, 2 * load->edges.count);
    fill_range(load);
    check_not_sizes(load, table);
    separate_ranges(load, table);
}
