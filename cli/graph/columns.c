/* columns.c: which columns of an edge list are the ends, the weight and the direction. */
#include "table.h"

#include <fnmatch.h>

int mg_called_weight(const mg_table *table, int source, int target)
{
    int found = MG_NO_COLUMN, count = 0;
    for (int column = 0; column < table->header.count; column++) {
        if (column == source || column == target)
            continue;
        if (mg_is_called(table, column, "weight"))
            return column;
        if (mg_is_called(table, column, "cost|distance|length|value|rating") && count++ == 0)
            found = column;
    }
    return count == 1 ? found : MG_NO_COLUMN;
}

static void choose(mg_table *table, int source, int target, int weight, mg_weight_origin origin)
{
    table->columns[MG_SOURCE] = source;
    table->columns[MG_TARGET] = target;
    table->columns[MG_WEIGHT] = mg_wants_weights(table->load, origin) ? weight : MG_NO_COLUMN;
}

/* Ends, and a weight or NetworkX's attributes; KONECT and Graphalytics may add more columns. */
static void choose_without_header(mg_table *table)
{
    const mg_row *row = table->first;
    const int source = table->skipped, target = source + 1 + (table->direction != MG_NO_COLUMN);
    const mg_text third = mg_field(row, target + 1);
    const bool declared = table->load->declared.konect || mg_match(table->load->file.name, "*.e");
    if (row->count > target + 2 && mg_is_dictionary(row->fields[row->count - 1]))
        mg_refuse_table(table, "names with blanks cannot be told apart",
                        "NetworkX's write_edgelist delimiter='\\t'");
    const bool alike = mg_is_number(mg_field(row, source)) == mg_is_number(mg_field(row, target));
    const bool usual = mg_is_dictionary(third) || (alike && mg_is_number(third)) ||
                       mg_match_letters(third, "inf|nan") || mg_match(third, "np.*");
    if (row->count > target + 1 && !declared &&
        (row->count > target + 2 || !usual || mg_may_be_matrix(table)))
        mg_refuse_ends(table);
    choose(table, source, target, third.size ? target + 1 : MG_NO_COLUMN,
           mg_is_dictionary(third) ? MG_WEIGHTS_BY_NAME
           : declared              ? MG_WEIGHTS_BY_FORMAT
                                   : MG_WEIGHTS_BY_CONVENTION);
}

/* Whether each of the first rows has a year in this column, alone or in a date. */
static bool holds_dates(const mg_table *table, int column)
{
    bool dates = true;
    for (const mg_row *row = table->first; row < table->end; row++)
        dates &= fnmatch("?(?(* )@(18|19|20)[0-9][0-9] *)",
                         mg_words_of(mg_field(row, column), " ").text, FNM_EXTMATCH) == 0;
    return dates && mg_field(table->first, column).size > 0;
}

static void choose_by_header(mg_table *table)
{
    const mg_row *header = &table->header;
    const int first = table->skipped, pairs = table->pairs.count, *pair = table->pairs.columns[0];
    /* With two columns before it, a pair may describe their edge, as from_date and to_date do. */
    const bool paired =
        pairs == 1 && (MIN(pair[0], pair[1]) < first + 2 ||
                       (table->pairs.plain &&
                        !(mg_is_called(table, pair[0], "from") && holds_dates(table, pair[0]))));
    const bool only_two = header->count == first + 2;
    const bool before_weight = pairs == 0 && mg_called_weight(table, first, first + 1) == first + 2;
    /* R leaves the heading of its row names out, so that the others seem to shift. */
    if (!(paired || only_two || before_weight) || (table->width > header->count && pairs == 0) ||
        (first > 0 && !(paired && table->pairs.plain) && mg_may_be_matrix(table)))
        mg_refuse_ends(table);
    const int source = paired ? pair[0] : first, target = paired ? pair[1] : first + 1;
    const int weight = only_two && mg_is_dictionary(mg_field(table->first, first + 2))
                           ? first + 2
                           : mg_called_weight(table, source, target);
    choose(table, source, target, weight,
           mg_is_called(table, weight, "weight") ? MG_WEIGHTS_BY_NAME : MG_WEIGHTS_BY_CONVENTION);
    table->two_kinds =
        !paired &&
        ((mg_match(mg_field(header, source), "*id") && mg_match(mg_field(header, target), "*id")) ||
         mg_is_called(table, weight, "rating"));
    if (weight == MG_NO_COLUMN && table->load->options.weights)
        mg_check_no_weight(table, source, target);
}

static void choose_as_given(mg_table *table)
{
    mg_load *load = table->load;
    if (table->given.count < 2 || table->given.count > 3)
        mg_refuse_at(load, 0, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    int columns[3] = {MG_NO_COLUMN, MG_NO_COLUMN, MG_NO_COLUMN};
    for (int role = 0; role < table->given.count; role++) {
        const mg_text name = table->given.fields[role];
        const int last = table->first->count - 1;
        uint64_t number;
        const bool by_number = mg_parse_digits(name, &number) && number <= MG_MAX_COLUMNS;
        columns[role] = by_number ? (int)number - 1 : mg_find_heading(&table->header, name);
        if (columns[role] < 0 && role == MG_WEIGHT && !by_number &&
            mg_is_dictionary(mg_field(table->first, last))) {
            columns[role] = last;
            table->weight_key = name;
        }
        char cause[96];
        snprintf(cause, sizeof cause, "there is no column '%.*s'", MG_SHOW(name));
        if (columns[role] < 0)
            mg_refuse_table(table, cause, "--columns names from the header, or numbers from 1");
    }
    if (columns[MG_SOURCE] == columns[MG_TARGET])
        mg_refuse_at(load, 0, "--columns gives one column as both source and target");
    if (table->given.count == 3 && !load->options.weights)
        mg_load_warn(load, "the weight in --columns has no effect: no weights are read here");
    choose(table, columns[MG_SOURCE], columns[MG_TARGET], columns[MG_WEIGHT], MG_WEIGHTS_BY_NAME);
}

static void find_direction(mg_table *table)
{
    static const char *const names[] = {
        [MG_TYPES] = "type|direction",
        [MG_ONE_WAY] = "directed|isdirected|oneway|isoneway",
        [MG_TWO_WAY] = "undirected|isundirected|bidirectional|isbidirectional|twoway|istwoway"};
    const int second = table->skipped + 1;
    table->direction = mg_match(mg_field(table->first, second), MG_ARROW) ? second : MG_NO_COLUMN;
    for (mg_direction_kind kind = MG_TYPES; kind <= MG_TWO_WAY; kind++)
        for (int column = 0; column < table->header.count; column++)
            if (mg_is_called(table, column, names[kind]) && /* and no plainer one is known */
                !mg_match(mg_field(table->first, table->direction), "*directed|" MG_ARROW)) {
                table->direction = column;
                table->direction_kind = kind;
            }
}

static void name_column(const mg_table *table, int role, const char *before, char *text,
                        size_t size)
{
    const mg_text heading = mg_field(&table->header, table->columns[role]);
    if (heading.size > 0)
        mg_add_text(text, size, "%s'%.*s'", before, MG_SHOW(heading));
    else
        mg_add_text(text, size, "%s%d", before, table->columns[role] + 1);
    mg_make_printable(text);
}

void mg_find_columns(mg_table *table)
{
    mg_load *load = table->load;
    table->weight_key = mg_text_of("weight");
    find_direction(table);
    if (load->options.columns)
        choose_as_given(table);
    else if (load->declared.events)
        mg_refuse_at(load, 0,
                     "the rows of a dynamic network add and remove edges: give --columns 1,2 to "
                     "read every edge that ever existed");
    else if (table->header.count)
        choose_by_header(table);
    else
        choose_without_header(table);
    if (!load->options.columns && table->width == 2 && table->pairs.count == 0)
        mg_check_no_lists(table);
    if (table->direction == table->columns[MG_SOURCE] ||
        table->direction == table->columns[MG_TARGET])
        table->direction = MG_NO_COLUMN;

    mg_graph_summary *summary = &load->summary;
    name_column(table, MG_SOURCE, "columns ", summary->columns, sizeof summary->columns);
    name_column(table, MG_TARGET, " and ", summary->columns, sizeof summary->columns);
    name_column(table, MG_WEIGHT, table->header.count ? "" : "column ", summary->weights,
                sizeof summary->weights);
    if (table->width > 2)
        mg_add_text(summary->columns, sizeof summary->columns, " of %d", table->width);
    if (table->header.count == 0)
        mg_add_text(summary->columns, sizeof summary->columns, ", no header");
}
