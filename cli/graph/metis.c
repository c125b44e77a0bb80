/* metis.c: METIS graphs, as the 10th DIMACS Challenge publishes them.
 *
 * After "VERTICES EDGES [FORMAT [CONSTRAINTS]]", line i lists the neighbours of vertex i, so a
 * blank line is an isolated vertex and each edge is listed from both of its ends. The digits of
 * FORMAT say whether a line starts with a size, whether CONSTRAINTS vertex weights come next, and
 * whether each neighbour is followed by an edge weight. */
#include "declared.h"
#include "formats.h"

#include <inttypes.h>

typedef struct {
    uint64_t vertices, edges;
    uint64_t leading; /* fields of a line before its first neighbour */
    bool weighted;
} metis_header;

/* Sums a hash of each entry, with the opposite sign for its reverse: 0 for a symmetric graph. */
typedef struct {
    uint64_t sum, count;
} balance;

static void weigh(balance *entries, uint64_t from, uint64_t to, uint64_t weight_bits)
{
    const uint64_t pair = from < to ? mg_pair(from, to) : mg_pair(to, from);
    const uint64_t hash = mg_mix(mg_mix(pair) + weight_bits);
    entries->sum += from < to ? hash : 0 - hash;
    entries->count++;
}

static bool parse_header(mg_text line, metis_header *header)
{
    mg_row row;
    mg_split(&row, line, ' ');
    uint64_t format = 0, constraints = 1;
    if (row.count < 2 || row.count > 4 || !mg_parse_digits(row.fields[0], &header->vertices) ||
        !mg_parse_digits(row.fields[1], &header->edges) ||
        (row.count > 2 && !mg_parse_digits(row.fields[2], &format)) ||
        (row.count > 3 && !mg_parse_digits(row.fields[3], &constraints)))
        return false;
    header->weighted = format % 10;
    header->leading = format / 100 + format / 10 % 10 * constraints;
    return format / 100 <= 1 && format / 10 % 10 <= 1 && format % 10 <= 1 && constraints < 1000;
}

static bool is_comment(mg_text line)
{
    line = mg_trim(line);
    return line.size > 0 && mg_is_remark(line);
}

/* What the first lines show, if each is a valid list of neighbours. */
typedef struct {
    uint64_t rows, entries;
    uint64_t shortest, longest; /* in fields, of the lines that are not blank */
    balance among_rows;         /* the entries whose reverse would be on those lines too */
} evidence;

static bool survey_line(mg_text line, const metis_header *header, uint64_t from, evidence *seen)
{
    mg_cursor cursor = mg_fields_of(line, ' ');
    for (mg_text field; mg_next_field(&cursor, &field);) {
        uint64_t to;
        if (cursor.taken <= header->leading ||
            (header->weighted && (cursor.taken - header->leading) % 2 == 0))
            continue;
        if (!mg_parse_digits(field, &to) || to < 1 || to > header->vertices || to == from ||
            from > header->vertices)
            return false;
        seen->entries++;
        if (to <= seen->rows)
            weigh(&seen->among_rows, from, to, 0);
    }
    if (cursor.taken > 0 && cursor.taken < seen->shortest)
        seen->shortest = cursor.taken;
    if (cursor.taken > seen->longest)
        seen->longest = cursor.taken;
    return true;
}

/* An edge list can have the same shape, but it is not also symmetric when read in this way. */
bool mg_is_metis(const mg_file *file)
{
    enum { CONVINCING = 8 };
    mg_text rest = file->start, line = {"", 0};
    while (mg_is_remark(mg_trim(line)) && mg_take_line(&rest, &line))
        continue;
    metis_header header;
    if (!parse_header(line, &header) || header.vertices == 0)
        return false;
    evidence seen = {.shortest = UINT64_MAX};
    for (mg_text all = rest; mg_take_line(&all, &line);)
        seen.rows += !is_comment(line);
    for (uint64_t from = 1; mg_take_line(&rest, &line);)
        if (!is_comment(line) && !survey_line(line, &header, from++, &seen))
            return false;

    const bool ragged =
        seen.shortest < seen.longest && (seen.longest > 3 || header.leading + header.weighted == 0);
    /* Only a list of neighbours makes a second line too long to be among the first lines. */
    if (seen.rows == 0 && !file->complete)
        return true;
    if (ragged && seen.longest > 2 && mg_text_ends(file->name, ".graph"))
        return true;
    const bool as_declared = seen.entries == 2 * header.edges &&
                             seen.among_rows.count == seen.entries && seen.entries > 0;
    return seen.among_rows.sum == 0 && (as_declared || seen.among_rows.count >= CONVINCING ||
                                        (ragged && seen.longest > 3 && !file->complete));
}

typedef struct {
    mg_declared declared;
    metis_header header;
    mg_edges *edges;
    balance entries;
    uint64_t loops;
} metis_file;

static bool read_neighbours(metis_file *file, mg_text line, uint64_t from)
{
    const mg_lines *lines = file->declared.lines;
    mg_cursor cursor = mg_fields_of(line, ' ');
    for (mg_text field; mg_next_field(&cursor, &field);) {
        if (from >= file->header.vertices)
            return MG_REFUSE(lines->load, lines->number,
                             "more rows than the %" PRIu64 " vertices that line %" PRIu64
                             " declares",
                             file->header.vertices, file->declared.line);
        if (cursor.taken <= file->header.leading)
            continue;
        uint64_t to;
        mg_number weight = {0};
        if (!mg_declared_vertex(&file->declared, field, &to))
            return false;
        if (file->header.weighted && !mg_next_field(&cursor, &field))
            return MG_REFUSE(lines->load, lines->number, "the last neighbour has no weight");
        if (file->header.weighted && !mg_declared_weight(&file->declared, field, &weight))
            return false;
        if (from == to)
            file->loops++;
        else
            weigh(&file->entries, from, to, (uint64_t)mg_ordered(weight.real));
        if (from <= to && !mg_edges_add(lines->load, file->edges, from, to, &weight))
            return false;
    }
    return true;
}

static bool check_totals(metis_file *file, uint64_t rows)
{
    const mg_lines *lines = file->declared.lines;
    const uint64_t found = file->entries.count / 2, declared = file->header.edges;
    /* Writers differ on whether a self loop counts. */
    if (declared < found || declared > found + file->loops)
        return MG_REFUSE(lines->load, lines->number,
                         "%sit lists %" PRIu64 " neighbours, and line %" PRIu64 " declares %" PRIu64
                         " edges, each of which METIS lists twice",
                         rows < file->header.vertices ? "the file is cut short: " : "",
                         file->entries.count, file->declared.line, declared);
    if (file->entries.sum != 0)
        return MG_REFUSE(lines->load, 0,
                         "an edge is not listed alike from both ends, as METIS requires");
    return !lines->load->failed && mg_settle_decimals(lines->load, &file->declared.decimals, false);
}

bool mg_read_metis(mg_file *input, mg_edges *edges, mg_graph *graph)
{
    mg_lines *lines = &input->lines;
    metis_file file = {.declared.lines = lines, .edges = edges};
    mg_lines_allow_long(lines);
    mg_text line;
    if (!mg_lines_next_data(lines, &line) || !parse_header(line, &file.header))
        return MG_REFUSE(lines->load, lines->number,
                         "expected METIS's first line, 'VERTICES EDGES [FORMAT [CONSTRAINTS]]'");
    file.declared.vertices = file.header.vertices;
    file.declared.entries = file.header.edges;
    edges->undirected = true;
    edges->weighted = file.header.weighted && lines->load->options.weights;
    if (!mg_declared_begin(&file.declared, graph))
        return false;
    uint64_t rows = 0;
    while (mg_lines_next(lines, &line))
        if (!is_comment(line) && !read_neighbours(&file, line, rows++))
            return false;
    return check_totals(&file, rows);
}
