/* matrix_market.c: square, real-valued Matrix Market files. Entry (i, j) is the edge i > j. */
#include "load.h"

/* Some collections write it with a single percent sign. */
static bool is_banner(mg_text line)
{
    return mg_has_any(line, "%") &&
           mg_match(mg_text_of(mg_words_of(line, " ").text), "matrixmarket *");
}

/* A title may stand above the banner. */
bool mg_is_matrix_market(mg_load *load)
{
    mg_text rest = load->start, line;
    for (int i = 0; i < MG_TOP_ROWS && mg_take_line(&rest, &line); i++)
        if (is_banner(line))
            return true;
    return false;
}

/* Leaves the banner's words in the current row, whatever separates them. */
static void read_banner(mg_load *load)
{
    static const char *const parts[] = {"matrix", "coordinate|array",
                                        "real|integer|pattern|double|unsignedinteger",
                                        "general|symmetric|skewsymmetric|hermitian"};
    if (!mg_is_matrix_market(load))
        mg_refuse_at(load, 1,
                     "the %%%%MatrixMarket banner is missing (for a plain list of edges, give "
                     "--input-format edges)");
    while (mg_next_line(load) && !is_banner(load->row.line))
        continue;
    char *banner = mg_copy_text(load, NULL, load->row.line);
    for (char *mark = banner; (mark = strpbrk(mark, "%#,;|\""));)
        *mark = ' ';
    mg_split(load, &load->row, mg_text_of(banner), ' ');
    if (mg_match(mg_field(&load->row, 3), "complex"))
        MG_REFUSE(load, "the matrix is complex, and edge weights must be real");
    for (int i = 0; i < 4; i++)
        if (!mg_match_letters(mg_field(&load->row, i + 1), parts[i]))
            MG_REFUSE(load, "the banner has '%.*s' instead of %s",
                      MG_SHOW(mg_field(&load->row, i + 1)), parts[i]);
}

void mg_read_matrix_market(mg_load *load)
{
    const mg_row *row = &load->row;
    read_banner(load);
    const bool array = mg_match_letters(row->fields[2], "array");
    const bool pattern = mg_match_letters(row->fields[3], "pattern");
    const bool skew = mg_match_letters(row->fields[4], "skew*");
    const bool triangle = !mg_match_letters(row->fields[4], "general");
    if (array && pattern)
        MG_REFUSE(load, "an array cannot be a pattern");
    if (skew && load->options.strengths && load->options.weights)
        MG_REFUSE(load, "a skew-symmetric matrix has negative weights; --unweighted ignores them");
    if (load->separator == '\t') /* the size line often has spaces */
        load->separator = ' ';
    load->edges.undirected = triangle && !skew;
    load->edges.symmetric = skew;

    /* A spreadsheet puts comments in quotes. */
    while (mg_next_row(load, load->separator) && mg_kind_of(row->fields[0]) != MG_DATA_LINE)
        continue;
    if (row->count != (array ? 2 : 3))
        MG_REFUSE(load, "expected the size line: rows, columns%s", array ? "" : ", entries");
    const size_t n = mg_parse_count(load, 0, "rows"), columns = mg_parse_count(load, 1, "columns");
    if (n != columns)
        MG_REFUSE(load, "the matrix is %zu x %zu, and a graph's must be square", n, columns);
    const size_t cells = skew ? n * (n - 1) / 2 : triangle ? n * (n + 1) / 2 : n * n;
    mg_declare(load, n, array ? cells : mg_parse_count(load, 2, "entries"));

    /* An array's values run down each column, from the diagonal if only a triangle is stored. It
     * has no other way to leave an edge out than a zero, so its values are always read. */
    for (uint32_t i = skew, j = 0; mg_next_row(load, load->separator);) {
        mg_count_entry(load, array ? 1 : pattern ? 2 : 3, array ? 1 : 3);
        if (!array) {
            i = mg_parse_vertex(load, 0);
            j = mg_parse_vertex(load, 1);
        }
        const mg_number value = array     ? mg_parse_number(load, row->fields[0])
                                : pattern ? MG_NO_WEIGHT
                                          : mg_parse_weight(load, row->fields[2]);
        const bool is_edge = !array || value.real != 0;
        if (is_edge)
            mg_add_edge(load, i, j, value);
        if (is_edge && skew && i != j)
            mg_add_edge(load, j, i,
                        (mg_number){0 - value.real, (int64_t)(0 - (uint64_t)value.integer)});
        if (array && ++i == n) {
            j++;
            i = triangle ? j + skew : 0;
        }
    }
    mg_check_complete(load);
}
