#include "claims.h"

#include "numbers.h"

#include <string.h>

/* "% sym unweighted", and then perhaps "% ROWS SOURCES TARGETS". */
static void note_konect(mg_claims *claims, const mg_row *row, mg_text rest, uint64_t number)
{
    static const char kinds[] = "  unweighted positive posweighted signed multisigned weighted "
                                "multiweighted dynamic multiposweighted ";
    const mg_text structure = mg_field(row, 0), weights = mg_field(row, 1);
    if (row->count > 2 || !mg_text_among(structure, " sym asym bip ") ||
        !mg_text_among(weights, kinds))
        return;
    claims->dialect = "KONECT";
    claims->undirected = !mg_text_is(structure, "asym");
    claims->bipartite = mg_text_is(structure, "bip");
    claims->events = mg_text_is(weights, "dynamic");

    mg_text line;
    if (!mg_take_line(&rest, &line) || !mg_text_starts(line, "%"))
        return;
    mg_row sizes;
    mg_split(&sizes, mg_text_after(line, 1), ' ');
    uint64_t rows, sources, targets;
    if (sizes.count != 3 || !mg_parse_digits(sizes.fields[0], &rows) ||
        !mg_parse_digits(sizes.fields[1], &sources) || !mg_parse_digits(sizes.fields[2], &targets))
        return;
    /* A row of a "positive" file may stand for several edges, so their count says nothing of rows.
     */
    claims->rows = mg_text_is(weights, "positive") ? 0 : rows;
    claims->rows_line = number + 1;
    claims->vertices = claims->bipartite ? 0 : sources > targets ? sources : targets;
}

/* SNAP's "Undirected graph: ..." and "Nodes: 7115 Edges: 103689", and "directed: false". */
static void note_comment(mg_claims *claims, mg_text comment, const mg_row *row, uint64_t number)
{
    const mg_text first = mg_field(row, 0);
    if (mg_text_is(first, "Nodes:") && mg_text_is(mg_field(row, 2), "Edges:") &&
        mg_parse_digits(mg_field(row, 3), &claims->rows))
        claims->rows_line = number;
    for (int i = 0; i < row->count; i++)
        claims->mentions_undirected |= mg_text_among(row->fields[i], " undirected ");
    claims->undirected |=
        (mg_text_among(first, " undirected ") &&
         mg_text_among(mg_field(row, 1), "  graph network weighted unweighted ")) ||
        mg_text_among(comment,
                      " directedfalse directedno directed0 undirectedtrue typeundirected ");
}

/* "<NUMBER OF NODES> 24", and "~ init_node term_node ..." */
static void note_tntp(mg_claims *claims, mg_text line, uint64_t number)
{
    static const char nodes[] = "<NUMBER OF NODES>", links[] = "<NUMBER OF LINKS>";
    if (mg_text_starts(line, nodes))
        mg_parse_digits(mg_trim(mg_text_after(line, strlen(nodes))), &claims->vertices);
    if (mg_text_starts(line, links) &&
        mg_parse_digits(mg_trim(mg_text_after(line, strlen(links))), &claims->rows))
        claims->rows_line = number;
    if (mg_text_starts(line, "~"))
        claims->tntp_header = mg_text_after(line, 1);
    claims->dialect = "TNTP";
}

mg_claims mg_find_claims(const mg_file *file)
{
    const char *format = file->load->options.format;
    mg_claims claims = {.tntp = format && strcmp(format, "tntp") == 0, .tntp_header = {"", 0}};
    bool directed = false;
    mg_text rest = file->start, line;
    for (uint64_t number = 1; mg_take_line(&rest, &line); number++) {
        line = mg_trim(line);
        claims.tntp |= mg_text_starts(line, "<NUMBER OF ");
        if (claims.tntp && (mg_text_starts(line, "<") || mg_text_starts(line, "~"))) {
            note_tntp(&claims, line, number);
            continue;
        }
        if (!mg_is_remark(line))
            break;
        const bool percent = mg_text_starts(line, "%");
        while (mg_text_starts(line, "#") || mg_text_starts(line, "%"))
            line = mg_text_after(line, 1);
        mg_row row;
        mg_split(&row, line, ' ');
        if (percent)
            note_konect(&claims, &row, rest, number);
        note_comment(&claims, line, &row, number);
        directed |= mg_text_among(mg_field(&row, 0), " directed asym ");
    }
    claims.mentions_undirected &= !directed;
    return claims;
}
