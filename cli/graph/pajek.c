/* pajek.c: Pajek's .net files. "*Vertices n" and the vertices' labels are followed by sections of
 * directed arcs and undirected edges: one a row, as lists, or as a matrix. */
#include "load.h"

typedef enum { PREAMBLE, VERTICES, PAIRS, LISTS, MATRIX, OTHER_DATA } section;

typedef struct {
    section section;
    bool undirected;    /* the current section's edges */
    bool uncounted;     /* "*Vertices" gave no number, so the labels that follow are counted */
    size_t first_mode;  /* in a two-mode network, the vertices of the first; otherwise 0 */
    size_t cell, cells; /* the next of a matrix, and all that it must have */
    uint32_t *labels;   /* each vertex's token, or 0; NULL if none has a label */
    size_t capacity;
} pajek;

static bool is_keyword(mg_text line, const char *words)
{
    line = mg_trim(line);
    return line.size > 0 && *line.start == '*' && mg_match_letters(line, words);
}

bool mg_is_pajek(mg_load *load)
{
    return is_keyword(load->top->line, "vertices*|network*") &&
           !mg_is_blank(mg_trim(load->top->line).start[1]);
}

static void end_section(mg_load *load, const pajek *file)
{
    if (file->section == MATRIX && file->cell < file->cells)
        MG_REFUSE(load, "the matrix ends after %zu of its %zu values", file->cell, file->cells);
}

static void read_size(mg_load *load, pajek *file)
{
    if (!is_keyword(load->row.fields[0], "vertices"))
        MG_REFUSE(load, "expected '*Vertices N'");
    file->section = VERTICES;
    file->uncounted = load->row.count == 1;
    const size_t n = file->uncounted ? 0 : mg_parse_count(load, 1, "vertices");
    mg_declare(load, n, 0);
    uint64_t first_mode;
    if (mg_parse_digits(mg_field(&load->row, 2), &first_mode) && first_mode < n)
        file->first_mode = first_mode;
}

static void begin_section(mg_load *load, pajek *file)
{
    const mg_text word = load->row.fields[0];
    end_section(load, file);
    if (is_keyword(word, file->section == OTHER_DATA ? "network" : "network|vertices"))
        MG_REFUSE(load, "a second network starts here: split the file");
    if (is_keyword(word, "arcs|edges"))
        file->section = PAIRS;
    else if (is_keyword(word, "arcslist|edgeslist"))
        file->section = LISTS;
    else if (is_keyword(word, "matrix"))
        file->section = MATRIX;
    else if (is_keyword(word, "partition|vector|permutation|cluster|hierarchy|vertices"))
        file->section = OTHER_DATA;
    else
        MG_REFUSE(load, "the section '%.*s' is not supported", MG_SHOW(word));
    file->undirected = file->section == MATRIX ? file->first_mode > 0 : is_keyword(word, "edges*");
    /* In a two-mode matrix, the rows are the first mode's vertices and the columns the others. */
    const size_t n = load->graph.n;
    file->cells = (file->first_mode ? file->first_mode : n) * (n - file->first_mode);
    file->cell = 0;
}

static void read_label(mg_load *load, pajek *file)
{
    if (file->uncounted)
        mg_declare(load, MAX(load->graph.n, mg_parse_id(load, load->row.fields[0])), 0);
    const uint32_t vertex = mg_parse_vertex(load, 0);
    const mg_text label = mg_field(&load->row, 1);
    if (label.size == 0)
        return;
    file->labels = mg_grow(load, file->labels, &file->capacity, vertex + 1, sizeof *file->labels);
    if (file->labels[vertex])
        MG_REFUSE(load, "vertex %u is listed twice: is '*Arcs' or '*Edges' missing?", vertex + 1);
    file->labels[vertex] = mg_add_label(load, "", label, 0);
}

static void add_edge(mg_load *load, const pajek *file, size_t from, size_t to, mg_number weight)
{
    mg_add_edge(load, (uint32_t)from, (uint32_t)to, weight);
    if (file->undirected)
        mg_mark_two_way(load);
}

/* "[RELATION:] FROM TO [WEIGHT] [DRAWING OPTIONS]" */
static void read_pair(mg_load *load, const pajek *file)
{
    const int first = mg_has_any(load->row.fields[0], ":");
    if (load->row.count < first + 2)
        MG_REFUSE(load, "expected two vertices");
    const mg_text third = mg_field(&load->row, first + 2);
    const bool weighted =
        third.size > 0 && (mg_has_any(third, MG_DIGITS) || mg_match_letters(third, "inf|nan"));
    const uint32_t from = mg_parse_vertex(load, first), to = mg_parse_vertex(load, first + 1);
    add_edge(load, file, from, to, weighted ? mg_parse_weight(load, third) : MG_NO_WEIGHT);
}

static void read_list(mg_load *load, const pajek *file)
{
    const uint32_t from = mg_parse_vertex(load, 0);
    for (int i = 1; i < load->row.count; i++)
        add_edge(load, file, from, mg_parse_vertex(load, i), MG_NO_WEIGHT);
}

static void read_cells(mg_load *load, pajek *file)
{
    const size_t columns = load->graph.n - file->first_mode;
    for (int i = 0; i < load->row.count; i++, file->cell++) {
        if (file->cell == file->cells)
            MG_REFUSE(load, "the matrix has too many values");
        const mg_number value = mg_parse_number(load, load->row.fields[i]);
        if (value.real != 0)
            add_edge(load, file, file->cell / columns, file->first_mode + file->cell % columns,
                     value);
    }
}

/* The labels become the ids, unless two vertices share one. */
static void apply_labels(mg_load *load, pajek *file)
{
    const size_t n = load->graph.n;
    uint32_t *labels = mg_grow(load, file->labels, &file->capacity, n, sizeof *labels);
    for (size_t vertex = 0; vertex < n; vertex++)
        if (!labels[vertex])
            labels[vertex] = mg_add_label(load, "", mg_text_of(""), vertex + 1);
    mg_number_ids(load, labels, n);
    if (load->graph.n == n) {
        mg_map_ends(load, labels, labels);
    } else {
        mg_load_warn(load, "some vertices share a label, so all go by their numbers");
        mg_declare(load, n, 0);
    }
}

void mg_read_pajek(mg_load *load)
{
    pajek file = {0};
    while (mg_next_row(load, ' ')) {
        if (file.section == PREAMBLE && is_keyword(load->row.fields[0], "network"))
            continue;
        if (file.section == PREAMBLE)
            read_size(load, &file);
        else if (*load->row.fields[0].start == '*')
            begin_section(load, &file);
        else if (file.section == VERTICES)
            read_label(load, &file);
        else if (file.section == PAIRS)
            read_pair(load, &file);
        else if (file.section == LISTS)
            read_list(load, &file);
        else if (file.section == MATRIX)
            read_cells(load, &file);
    }
    if (file.section <= VERTICES)
        MG_REFUSE(load, "the file is cut short: it has no '*Arcs' or '*Edges'");
    end_section(load, &file);
    if (file.labels)
        apply_labels(load, &file);
}
