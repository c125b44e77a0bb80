/* declared.c: what a file says of its size and kind, in comments (SNAP, KONECT, TNTP) or on a line
 * of its own (Matrix Market, DIMACS, METIS, Pajek), and the checks of its rows against that. */
#include "load.h"

/* "% sym unweighted", and then perhaps "% ROWS SOURCES TARGETS" at the start of `rest`. */
static void note_konect(mg_load *load, const char *words, mg_text rest, size_t number)
{
    char structure[8] = "", weights[24] = "", more;
    if (sscanf(words, "%7s %23s %c", structure, weights, &more) > 2 ||
        !mg_match(mg_text_of(structure), "sym|asym|bip") ||
        !mg_match(mg_text_of(weights), "|*weighted|*signed|positive|dynamic"))
        return;
    load->declared.konect = true;
    load->declared.bipartite = strcmp(structure, "bip") == 0;
    load->declared.events = strcmp(weights, "dynamic") == 0;
    load->edges.undirected = strcmp(structure, "asym") != 0;

    mg_text line;
    size_t rows, sources, targets;
    if (!mg_take_line(&rest, &line) || !mg_match(line, "%*") ||
        sscanf(mg_words_of(line, " ").text, "%zu%zu%zu %c", &rows, &sources, &targets, &more) != 3)
        return;
    /* A row of a "positive" file may stand for several of the edges that are counted. */
    load->declared.entries = strcmp(weights, "positive") == 0 ? 0 : rows;
    load->declared.vertices = load->declared.bipartite ? 0 : MAX(sources, targets);
    load->declared.line = number + 1;
}

void mg_read_comments(mg_load *load)
{
    const char *format = load->options.format ? load->options.format : "";
    load->declared.konect = strcasecmp(format, "konect") == 0;
    load->declared.tntp = strcasecmp(format, "tntp") == 0;
    load->declared.comment = (mg_text){load->start.start, 0};
    mg_text rest = load->start, line;
    int titles = 0;
    for (size_t number = 1; titles < MG_TOP_ROWS && mg_take_line(&rest, &line); number++) {
        line = mg_trim(line);
        if (mg_match(line, "\"*")) /* as a spreadsheet saves a comment */
            line = (mg_text){line.start + 1, line.size - 1};
        const mg_words words = mg_words_of(line, " ");
        size_t *entries = &load->declared.entries;
        if (mg_match(line, "<NUMBER OF *")) {
            load->declared.tntp = true;
            sscanf(words.text, "number of nodes %zu", &load->declared.vertices);
            if (sscanf(words.text, "number of links %zu", entries) == 1)
                load->declared.line = number;
        } else if (mg_kind_of(line) == MG_COMMENT_LINE ||
                   (load->declared.tntp && mg_match(line, "~*"))) {
            if (*line.start == '%')
                note_konect(load, words.text, rest, number);
            if (sscanf(words.text, "nodes %*u edges %zu", entries) == 1)
                load->declared.line = number;
            load->edges.undirected |= mg_match(
                mg_text_of(words.text),
                "undirected |undirected graph *|undirected network *|undirected weighted *|"
                "undirected unweighted *|undirected true |type undirected |directed false |"
                "directed no |directed 0 |un directed *");
            if (*words.text)
                load->declared.comment = (mg_text){line.start + 1, line.size - 1};
        } else if (mg_is_number((mg_text){line.start, strcspn(line.start, " \t,;|\"\r\n")})) {
            break; /* titles may stand among the comments, so only this ends them */
        } else {
            titles += *words.text != '\0';
        }
    }
}

size_t mg_parse_count(mg_load *load, int column, const char *what)
{
    const mg_text text = mg_field(&load->row, column);
    uint64_t count;
    if (!mg_parse_digits(text, &count))
        MG_REFUSE(load, "the number of %s, '%.*s', is not a whole number within the limits", what,
                  MG_SHOW(text));
    return count;
}

void mg_declare(mg_load *load, size_t vertices, size_t entries)
{
    mg_check_size(load, load->row.number, vertices, entries);
    load->graph = (mg_graph){.n = vertices, .first_id = 1};
    load->declared.entries = entries;
    load->declared.line = load->row.number;
}

uint32_t mg_parse_vertex(mg_load *load, int column)
{
    const size_t vertex = mg_parse_id(load, mg_field(&load->row, column)), n = load->graph.n;
    if (vertex < 1 || vertex > n)
        MG_REFUSE(load, "vertex %zu is outside the declared range, 1 to %zu", vertex, n);
    return (uint32_t)(vertex - 1);
}

void mg_count_entry(mg_load *load, int least_fields, int most_fields)
{
    const int count = load->row.count;
    if (load->declared.seen++ == load->declared.entries)
        MG_REFUSE(load, "more entries than the %zu that line %zu declares", load->declared.entries,
                  load->declared.line);
    if (count < least_fields || count > most_fields)
        MG_REFUSE(load, "expected %d fields, found %d%s",
                  count < least_fields ? least_fields : most_fields, count,
                  count < least_fields && load->lines.unterminated ? ": the file is cut short"
                                                                   : "");
}

void mg_check_complete(mg_load *load)
{
    if (load->declared.seen < load->declared.entries)
        MG_REFUSE(load,
                  "the file is cut short: it ends after %zu of the %zu entries that line %zu "
                  "declares%s",
                  load->declared.seen, load->declared.entries, load->declared.line,
                  load->graph.first_id ? "" : " (remove that line from an excerpt)");
}
