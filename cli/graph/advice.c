/* advice.c: refuses a table that does not say what its columns are, and lists the flags that could
 * be meant. Nothing here chooses a column. */
#include "table.h"

#define ADVISE(table, ...) mg_add_text((table)->advice, sizeof(table)->advice, __VA_ARGS__)

/* Adds "--columns a,b,c", with names where a shell would leave them alone and they are unique. */
static void advise_columns(mg_table *table, int source, int target, int weight)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" MG_DIGITS;
    const int columns[] = {source, target, weight};
    ADVISE(table, "%s--columns ", *table->advice ? " or " : "");
    for (int role = 0; role < 3 && columns[role] != MG_NO_COLUMN; role++) {
        const mg_text name = mg_field(&table->header, columns[role]);
        if (name.size > 0 && name.size < 30 && strspn(name.start, safe) >= name.size &&
            !mg_is_number(name) && mg_find_heading(&table->header, name) == columns[role])
            ADVISE(table, "%s%.*s", role ? "," : "", MG_SHOW(name));
        else
            ADVISE(table, "%s%d", role ? "," : "", columns[role] + 1);
    }
}

/* The same for two ends, with the weight that would go with them, if weights are wanted. */
void mg_advise_ends(mg_table *table, int source, int target)
{
    const mg_graph_options *options = &table->load->options;
    int weight = mg_called_weight(table, source, target);
    if (weight == MG_NO_COLUMN && mg_is_number(mg_field(table->first, MAX(source, target) + 1)))
        weight = MAX(source, target) + 1;
    const bool wanted = options->weights && (options->least_origin == MG_WEIGHTS_NONE ||
                                             mg_is_called(table, weight, "weight"));
    advise_columns(table, source, target, wanted ? weight : MG_NO_COLUMN);
}

void mg_refuse_table(const mg_table *table, const char *cause, const char *advice)
{
    const mg_row *row = table->header.count ? &table->header : table->first;
    char list[480] = "";
    for (int i = 0; i < MIN(row->count, 16); i++)
        mg_add_text(list, sizeof list, "%s%d '%.*s'", i ? ", " : "", i + 1,
                    MG_SHOW(row->fields[i]));
    mg_refuse_at(table->load, row->number ? row->number : table->first->number,
                 "%s: give %s; the %s %s%s", cause, advice,
                 table->header.count ? "columns are" : "first row has", list,
                 row->count > 16 ? ", ..." : "");
}

/* Three rows of three numbers are a matrix if it is symmetric, binary, or zero on the diagonal. */
static bool is_small_matrix(const mg_row rows[3])
{
    bool numbers = true, symmetric = true, binary = true, hollow = true;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const mg_text cell = mg_field(&rows[i], j);
            numbers &= mg_is_number(cell);
            symmetric &= mg_same(cell, mg_field(&rows[j], i));
            binary &= mg_match(cell, "0|1|0.0|1.0|0,0|1,0|0.|1.");
            hollow &= i != j || !mg_has_any(cell, "123456789");
        }
    return numbers && (symmetric || binary || hollow);
}

/* Whether the table is numbers, in as many rows as columns. */
bool mg_may_be_matrix(const mg_table *table)
{
    const mg_row *first = table->first, *end = table->end;
    for (int column = 1; column < first->count; column++)
        if (!mg_is_number(first->fields[column]))
            return false;
    const int columns = table->width - table->skipped;
    const bool pandas_header = end - first > columns && mg_match(mg_field(first, 0), "0") &&
                               mg_match(mg_field(first, 1), "1") &&
                               mg_match(mg_field(first, 2), "2");
    const int rows = (int)(end - first) - pandas_header;
    const bool row_labels = table->skipped == 0 && !mg_is_number(mg_field(first, 0));
    if (table->load->top_count == MG_TOP_ROWS)
        return columns >= rows;
    if (columns <= 3 && table->header.count == 0)
        return columns == 3 && rows == 3 && is_small_matrix(end - 3);
    return rows == columns - row_labels && (columns > 2 || table->skipped > 0);
}

void mg_refuse_ends(mg_table *table)
{
    const bool matrix = mg_may_be_matrix(table);
    const int first = table->skipped, pairs = table->pairs.count;
    if (matrix)
        ADVISE(table, "--input-format matrix");
    for (int i = 0; i < pairs; i++)
        mg_advise_ends(table, table->pairs.columns[i][0], table->pairs.columns[i][1]);
    for (int source = first; pairs == 0 && source < MIN(first + 3, table->width - 1); source++)
        mg_advise_ends(table, source, source + 1);
    if (pairs == 1 && table->pairs.plain) /* from and to, which hold dates */
        mg_advise_ends(table, first, first + 1);
    if (pairs == 0 && table->width == first + 3)
        mg_advise_ends(table, first, first + 2);
    ADVISE(table, ", or any other SOURCE,TARGET[,WEIGHT]");
    if (table->header.count == 0 && !matrix)
        ADVISE(table, ", or --input-format adjlist if rows list neighbours");
    if (table->end - table->first <= 3 && table->width > 3 &&
        mg_is_number(mg_field(table->first, 1)) && pairs != 1)
        ADVISE(table, ", or --input-format edge-index if each column is an edge");
    mg_refuse_table(table,
                    matrix ? "this may be an adjacency matrix"
                           : "the file does not say which columns are the ends",
                    table->advice);
}

/* Where weights are wanted and no column is called one, other numbers may be meant. */
void mg_check_no_weight(mg_table *table, int source, int target)
{
    for (int column = table->skipped, count = 0; column < table->width && count < 4; column++) {
        bool numbers = false;
        for (const mg_row *row = table->first; row < table->end; row++) {
            const mg_text field = mg_field(row, column); /* "4 km" and "$4" count, but not "p4" */
            numbers |= mg_has_any(field, MG_DIGITS) && !mg_is_letter(*field.start);
        }
        if (numbers && column != source && column != target && column != table->direction) {
            advise_columns(table, source, target, column);
            count++;
        }
    }
    if (!*table->advice)
        return;
    advise_columns(table, source, target, MG_NO_COLUMN);
    ADVISE(table, " for none");
    mg_refuse_table(table, "the file does not say which column is the weight", table->advice);
}

/* Targets such as b,c or [b, c] may be lists, unless sources have commas too. "Doe, J" is none. */
void mg_check_no_lists(const mg_table *table)
{
    bool lists = false;
    for (const mg_row *row = table->first; row < table->end; row++) {
        const mg_text cell = mg_field(row, 1), last = mg_after_last(cell, ',');
        if (mg_has_any(mg_field(row, 0), ","))
            return;
        lists |= last.size < cell.size && !mg_is_number(cell) && !mg_match(cell, "(*)") &&
                 (!mg_match(last, "| *") || mg_match(cell, "[*]"));
    }
    if (lists)
        mg_refuse_table(table, "the second column may list neighbours",
                        table->header.number
                            ? "--input-format adjlist --header, or --columns 1,2 if it has names"
                            : "--input-format adjlist, or --columns 1,2 if it has names");
}
