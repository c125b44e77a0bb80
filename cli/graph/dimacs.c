/* dimacs.c: DIMACS and PACE graphs. After "p KIND VERTICES EDGES" come arcs "a u v [w]", or
 * undirected edges "e u v [w]" (DIMACS) or "u v [w]" (PACE). */
#include "load.h"

static bool has_tag(const mg_row *row, char tag)
{
    return row->count > 0 && row->fields[0].size == 1 && (*row->fields[0].start | 0x20) == tag;
}

/* "c" may also be a vertex of an edge list, so only what follows the comments can tell. */
bool mg_is_dimacs(mg_load *load)
{
    mg_row *row = &load->row;
    for (mg_text rest = load->start, line; mg_take_line(&rest, &line);)
        if (mg_kind_of(line) == MG_DATA_LINE && !mg_match(mg_trim(line), "c*")) {
            mg_split(load, row, line, ' ');
            return row->count == 4 && mg_is_number(row->fields[2]) &&
                   mg_is_number(row->fields[3]) &&
                   has_tag(row, mg_is_number(row->fields[1]) ? 'a' : 'p');
        }
    return false;
}

/* Skips comments, and the "n" lines that describe vertices. */
static bool next_row(mg_load *load)
{
    while (mg_next_row(load, ' '))
        if ((*load->row.fields[0].start | 0x20) != 'c' && !has_tag(&load->row, 'n'))
            return true;
    return false;
}

void mg_read_dimacs(mg_load *load)
{
    const mg_row *row = &load->row;
    if (!next_row(load) || !has_tag(row, 'p') || row->count != 4)
        MG_REFUSE(load, "expected the problem line, 'p KIND VERTICES EDGES'");
    if (mg_match(row->fields[1], "cnf|wcnf|hs|min"))
        MG_REFUSE(load, "problems of kind '%.*s' are not supported", MG_SHOW(row->fields[1]));
    mg_declare(load, mg_parse_count(load, 2, "vertices"), mg_parse_count(load, 3, "edges"));

    /* Every edge has as many values as the first, 2 or 3, and the same kind. */
    for (int values = 0; next_row(load);) {
        const bool arc = has_tag(row, 'a');
        const int tag = arc || has_tag(row, 'e');
        if (values == 0) {
            values = row->count - tag > 2 ? 3 : 2;
            load->edges.undirected = !arc;
        }
        mg_count_entry(load, tag + values, tag + values);
        if (arc == load->edges.undirected)
            MG_REFUSE(load, "arcs and undirected edges are mixed");
        const uint32_t source = mg_parse_vertex(load, tag), target = mg_parse_vertex(load, tag + 1);
        mg_add_edge(load, source, target,
                    values == 3 ? mg_parse_weight(load, row->fields[tag + 2]) : MG_NO_WEIGHT);
    }
    mg_check_complete(load);
}
