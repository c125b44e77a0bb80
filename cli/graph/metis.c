/* metis.c: METIS graphs, as the 10th DIMACS Challenge publishes them.
 *
 * After "VERTICES EDGES [FORMAT [CONSTRAINTS]]", line i lists the neighbours of vertex i, so a
 * blank line is an isolated vertex and each edge is listed from both of its ends. The digits of
 * FORMAT say whether a line starts with a size, whether CONSTRAINTS vertex weights come next, and
 * whether each neighbour is followed by an edge weight. The Challenge marks a multigraph with the
 * FORMAT 100, and then has no sizes, and counts the entries of the lists as EDGES. */
#include "load.h"

typedef struct {
    size_t entries, loops; /* counted apart */
    uint64_t balance;      /* a hash of each entry, less that of each reverse: 0 if symmetric */
} totals;

static void add_entry(mg_load *load, totals *sum, uint32_t from, uint32_t to, mg_number weight)
{
    const mg_value bits = {.real = weight.real};
    const uint64_t hash =
        mg_mix(mg_mix((uint64_t)MIN(from, to) << 32 | MAX(from, to)) + (uint64_t)bits.integer);
    sum->balance += from < to ? hash : from > to ? 0 - hash : 0;
    sum->entries += from != to;
    sum->loops += from == to;
    if (from <= to)
        mg_add_edge(load, from, to, weight);
}

/* Writers differ on whether a self loop counts. */
static bool has_edges(const totals *sum, size_t edges)
{
    return edges >= sum->entries / 2 && edges <= sum->entries / 2 + sum->loops;
}

void mg_read_metis(mg_load *load)
{
    const mg_row *row = &load->row;
    /* A name's extension is weak evidence, so an error that may come of it says so. */
    if (!load->options.format)
        load->hint = " (for a plain list of edges, give --input-format edges)";
    uint64_t header[4] = {0, 0, 0, 1};
    bool valid = mg_next_row(load, ' ') && row->count >= 2 && row->count <= 4;
    for (int i = 0; valid && i < row->count; i++)
        valid = mg_parse_digits(row->fields[i], &header[i]);
    const size_t n = header[0], edges = header[1], format = header[2], constraints = header[3];
    if (!valid || format / 100 > 1 || format / 10 % 10 > 1 || format % 10 > 1 || constraints > 999)
        MG_REFUSE(load, "expected METIS's first line, 'VERTICES EDGES [FORMAT [CONSTRAINTS]]'");
    const int leading = (int)(format / 100 + format / 10 % 10 * constraints);
    const bool weighted = format % 10;
    mg_declare(load, n, edges);
    load->edges.undirected = true;

    /* Under FORMAT 100, only the totals will show whether these are sizes or neighbours. */
    uint64_t *firsts = format == 100 ? mg_zeroed(load, n * sizeof *firsts) : NULL;
    totals sum = {0};
    size_t rows = 0;
    while (mg_next_line(load)) {
        if (mg_kind_of(row->line) == MG_COMMENT_LINE)
            continue;
        mg_split(load, &load->row, row->line, ' ');
        const size_t from = rows++;
        if (row->count > 0 && from >= n)
            MG_REFUSE(load, "more rows than the %zu vertices that line %zu declares", n,
                      load->declared.line);
        if (row->count > 0 && firsts && (firsts[from] = mg_parse_id(load, row->fields[0])) > n)
            firsts = NULL;
        for (int i = leading; i < row->count; i += 1 + weighted) {
            if (i + weighted == row->count)
                MG_REFUSE(load, "the last neighbour has no weight");
            add_entry(load, &sum, (uint32_t)from, mg_parse_vertex(load, i),
                      weighted ? mg_parse_weight(load, row->fields[i + 1]) : MG_NO_WEIGHT);
        }
    }
    const bool multigraph = firsts && (sum.balance != 0 || !has_edges(&sum, edges));
    for (uint32_t from = 0; multigraph && from < n; from++)
        if (firsts[from] > 0)
            add_entry(load, &sum, from, (uint32_t)(firsts[from] - 1), MG_NO_WEIGHT);

    if (!has_edges(&sum, edges) && !(multigraph && edges == sum.entries + sum.loops))
        MG_REFUSE(load,
                  "%sit lists %zu neighbours, and line %zu declares %zu edges, each of which "
                  "METIS lists twice",
                  rows < n ? "the file is cut short: " : "", sum.entries, load->declared.line,
                  edges);
    if (sum.balance != 0)
        mg_refuse_at(load, 0, "an edge is not listed alike from both ends, as METIS requires");
    load->hint = NULL;
}
