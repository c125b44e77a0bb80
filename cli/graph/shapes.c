/* shapes.c: refuses tables that would pass for an edge list and mean something else. */
#include "grid.h"
#include "table.h"

static bool refuse(const mg_table *table, const char *cause, const char *format)
{
    char as_edges[160] = "";
    mg_suggest_columns(table, 0, 1, as_edges, sizeof as_edges);
    return MG_REFUSE(table->load, table->sample.numbers[table->sample.first_edge],
                     "%s: give --input-format %s, or %s if each row is an edge", cause, format,
                     as_edges);
}

static bool check_matrix(const mg_table *table)
{
    const mg_sample *sample = &table->sample;
    const mg_grid grid =
        mg_survey_grid(sample, table->header_index >= 0 ? table->header_index : sample->first_edge);
    if (!grid.numeric || table->profile.widest < 3 ||
        mg_find_usual_column(&table->header, MG_WEIGHT) >= 0)
        return true;
    if ((grid.header ? grid.numbered : !grid.row_labels) && grid.columns > 4 &&
        (grid.rows == 2 || (grid.rows == 3 && grid.columns > 8) ||
         (grid.rows == 1 && !sample->file->complete)))
        return sample->file->complete
                   ? refuse(table, "a few long rows look like all the sources and all the targets",
                            "edge-index")
                   : refuse(table, "rows this long are not edges",
                            "edge-index or --input-format matrix");
    if (mg_grid_is_convincing(&grid) || (grid.square && grid.columns > 4 && !grid.header))
        return refuse(table, "a square of numbers looks like an adjacency matrix", "matrix");
    if (grid.columns > 2 &&
        ((grid.mostly_zeros && (grid.columns > 3 || grid.binary)) ||
         (grid.binary && grid.row_labels)) &&
        grid.rows > 1)
        return refuse(table, "rows of zeros and other numbers look like a matrix",
                      grid.square || grid.row_labels ? "matrix" : "matrix --bipartite");
    if (!grid.header && grid.columns == 4 && (grid.rows == 4 || grid.rows == 2))
        mg_load_warn(table->load, "each row was read as an edge; if this is %s",
                     grid.rows == 4
                         ? "an adjacency matrix, give --input-format matrix"
                         : "a row of sources and one of targets, give --input-format edge-index");
    return true;
}

/* Whether every column from the third on could be more neighbours of the first. */
static bool has_more_vertices(const mg_table *table, bool all_seen)
{
    const mg_column_profile *first = mg_values(table, 0), *second = mg_values(table, 1);
    const double largest = first->greatest > second->greatest ? first->greatest : second->greatest;
    if (mg_holds_text(first))
        return mg_shared_values(&table->profile, 0, 1) > 0 && mg_holds_text(mg_values(table, 2)) &&
               mg_shared_values(&table->profile, 0, 2) + mg_shared_values(&table->profile, 1, 2) >
                   0;
    for (int column = 2; column < table->profile.count; column++) {
        const mg_column_profile *values = mg_values(table, column);
        if (values->wholes < values->filled || values->least < 0 ||
            (all_seen && values->greatest > largest + 1))
            return false;
    }
    return true;
}

static bool check_lists(const mg_table *table)
{
    const mg_profile *profile = &table->profile;
    const mg_sample *sample = &table->sample;
    const bool named = mg_holds_text(mg_values(table, 0));
    if (profile->widest < 3 || profile->rows < 2)
        return true;
    const bool ragged = profile->narrowest < profile->widest;
    const bool uneven = profile->widest > 3 && profile->widest - profile->narrowest > 1;
    const bool one_row_each = mg_values(table, 0)->distinct == profile->rows;
    const bool all_seen = sample->file->complete && sample->count < MG_SAMPLE_ROWS;
    if (!named && uneven && has_more_vertices(table, false))
        return refuse(table, "rows of many lengths look like adjacency lists", "adjlist");
    if (!one_row_each || !has_more_vertices(table, all_seen))
        return true;
    if (named)
        return MG_REFUSE(
            table->load, sample->numbers[sample->first_edge],
            "names follow the second column: if each row is a vertex and its neighbours, give "
            "--input-format adjlist; if names hold the separator, quote them");
    /* In a large edge list, the first sources can all differ by chance, but not be in order too. */
    const bool one_range =
        mg_shared_values(profile, 0, 1) > 0 && mg_shared_values(profile, 0, 2) > 0;
    if (all_seen ? !one_range && !ragged
                 : !mg_values(table, 0)->ascending || (!one_range && !ragged))
        return true;
    const bool cut = !mg_text_ends(sample->file->start, "\n") && profile->rows < 4;
    if ((ragged && !cut) || (profile->widest > 3 && profile->rows > 4))
        return refuse(table,
                      "each vertex starts one row, and others follow it, as in adjacency lists",
                      "adjlist");
    if (profile->rows > 3 && mg_values(table, 2)->distinct > profile->rows / 2)
        mg_load_warn(table->load,
                     "each row was read as one edge; if it is a vertex and its neighbours, give "
                     "--input-format adjlist");
    return true;
}

/* "ann<TAB>bob,cy", where bob has a row of his own. */
static bool check_lists_in_cells(const mg_table *table)
{
    const mg_sample *sample = &table->sample;
    if (table->profile.widest != 2 || mg_values(table, 0)->distinct < table->profile.rows)
        return true;
    for (int i = sample->first_edge; i < sample->count; i++) {
        mg_row row, items;
        mg_sample_row(sample, i, &row);
        mg_split(&items, mg_unbracketed(mg_field(&row, 1)), ',');
        for (int j = sample->first_edge; items.count > 1 && j < sample->count; j++) {
            mg_sample_row(sample, j, &row);
            if (mg_text_same(mg_field(&row, 0), items.fields[0]))
                return refuse(table, "the second column looks like lists of neighbours",
                              table->header_index >= 0 ? "adjlist --header" : "adjlist");
        }
    }
    return true;
}

static bool has_short_first_row(const mg_table *table)
{
    return table->first.count == 2 && table->profile.rows > 2 && table->header_index < 0 &&
           mg_values(table, 2)->numbers == table->profile.rows - 1 &&
           !mg_holds_text(mg_values(table, 0)) && table->load->options.header == MG_HEADER_DETECT;
}

/* The first of some adjacency lists can be the shortest too, but it does not count the others. */
static bool check_rows(const mg_table *table)
{
    const bool short_first = has_short_first_row(table);
    uint64_t count;
    const bool counts_rows = short_first && mg_parse_digits(table->first.fields[1], &count) &&
                             count + 1 == (uint64_t)table->profile.rows;
    const bool indexed = table->header.count > 0 && table->header.fields[0].size == 0;
    if (!counts_rows && !indexed && !check_lists(table))
        return false;
    return !short_first ||
           MG_REFUSE(table->load, table->sample.numbers[table->sample.first_edge],
                     "this row is shorter than the rest, and may hold counts: give --header to "
                     "skip it, or --no-header if it is an edge");
}

static bool check_arrows(const mg_table *table)
{
    const mg_row *row = &table->first;
    const bool blanks = table->sample.separator == ' ';
    bool stray =
        table->layout->direction_rule == MG_BY_ARROW && blanks && mg_text_has(row->fields[2], ",");
    for (int column = 0; column < row->count; column++)
        stray |= (column != 1 && mg_text_is(row->fields[column], "->")) ||
                 (column == 0 && memmem(row->fields[0].start, row->fields[0].size, " -> ", 4));
    return !stray ||
           MG_REFUSE(table->load, table->sample.numbers[table->sample.first_edge],
                     "an arrow is understood only as 'SOURCE -> TARGET', between two names without "
                     "blanks or commas: write one edge a row, with a tab between its names");
}

/* Nothing shows where one name ends and the next begins, so no flag can help. */
static bool check_names_with_blanks(const mg_table *table)
{
    const mg_sample *sample = &table->sample;
    for (int i = sample->first_edge; i < sample->count; i++) {
        mg_row row;
        mg_sample_row(sample, i, &row);
        const bool attributes = row.count > 3 && mg_is_dictionary(row.fields[row.count - 1]);
        if (attributes && sample->separator == ' ' && !mg_is_number(row.fields[2]))
            return MG_REFUSE(
                table->load, sample->numbers[i],
                "%d words come before the attributes, so the names hold blanks: write the "
                "file with tabs (in NetworkX, delimiter='\\t')",
                row.count - 1);
    }
    bool all_words = sample->separator == ' ' && table->profile.narrowest >= 4;
    for (int column = 0; column < 4; column++)
        all_words &= mg_holds_text(mg_values(table, column));
    return !all_words || mg_shared_values(&table->profile, 0, 1) > 0 ||
           MG_REFUSE(
               table->load, sample->numbers[sample->first_edge],
               "four words a row may be two names with blanks: if so, quote them or write the file "
               "with tabs; if not, give --columns SOURCE,TARGET");
}

bool mg_check_shape(const mg_table *table)
{
    const mg_layout *layout = table->layout;
    const bool usual = mg_find_usual_column(&table->header, MG_SOURCE) >= 0 &&
                       mg_find_usual_column(&table->header, MG_TARGET) >= 0;
    if (usual || layout->claims.dialect || table->profile.rows == 0)
        return true;
    if (!check_lists_in_cells(table))
        return false;
    if (layout->header_width > 0)
        return check_matrix(table);
    return check_arrows(table) &&
           (layout->direction_rule == MG_BY_ARROW ||
            (check_matrix(table) && check_names_with_blanks(table) && check_rows(table)));
}
