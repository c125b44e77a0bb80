/* columns.c: decides which columns of an edge list hold the source, the target and the weight. */
#include "layout.h"
#include "numbers.h"

#include <string.h>
#include <strings.h>

static const char *const USUAL_NAMES[] = {
    [MG_SOURCE] = " source src from sourceid srcid fromid sourcenode srcnode fromnode fromnodeid "
                  "sourcenodeid sourcevertex fromvertex start startid startnode origin sender "
                  "node1 nodea vertex1 id1 ",
    [MG_TARGET] = " target dst dest to targetid dstid destid toid targetnode dstnode tonode "
                  "tonodeid targetnodeid targetvertex tovertex end endid endnode destination "
                  "destinationid receiver recipient node2 nodeb vertex2 id2 ",
    [MG_WEIGHT] = " weight weights edgeweight wgt wt w "};
static const char OTHER_WEIGHTS[] = " cost distance dist length value rating capacity ";
static const char ROW_NUMBERS[] = "  id index idx row no edge edgeid unnamed0 ";
static const char NEVER_WEIGHTS[] = " time timestamp ts date year key type label ";

/* "start" and "end" also name times, so the names that come first in a list win. */
static int find_usual(const mg_row *header, int role)
{
    static const char *const best[] = {" source src from ", " target dst to ", " weight "};
    for (int pass = 0; pass < 2; pass++)
        for (int column = 0; column < header->count; column++)
            if (mg_text_among(header->fields[column], pass ? USUAL_NAMES[role] : best[role]))
                return column;
    return MG_NO_COLUMN;
}

static int find_named(const mg_row *header, mg_text name)
{
    for (int column = 0; column < header->count; column++)
        if (header->fields[column].size == name.size &&
            strncasecmp(header->fields[column].start, name.start, name.size) == 0)
            return column;
    return MG_NO_COLUMN;
}

bool mg_names_columns(const mg_load *load, const mg_row *row)
{
    mg_row wanted;
    mg_split(&wanted, mg_text_of(load->options.columns ? load->options.columns : ""), ',');
    if (wanted.count >= 2 && !mg_is_number(wanted.fields[0]))
        return find_named(row, wanted.fields[0]) >= 0 && find_named(row, wanted.fields[1]) >= 0;
    return find_usual(row, MG_SOURCE) >= 0 && find_usual(row, MG_TARGET) >= 0;
}

static bool use_given_columns(mg_load *load, const mg_row *header, mg_layout *layout)
{
    mg_row wanted;
    mg_split(&wanted, mg_text_of(load->options.columns), ',');
    if (wanted.count < 2 || wanted.count > 3)
        return MG_REFUSE(load, 0, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    for (int role = 0; role < wanted.count; role++) {
        uint64_t number;
        if (mg_parse_digits(wanted.fields[role], &number) && number <= MG_MAX_FIELDS) {
            layout->columns[role] = (int)number - 1;
            layout->header_width = 0;
        } else {
            layout->columns[role] = find_named(header, wanted.fields[role]);
        }
        if (layout->columns[role] < 0)
            return MG_REFUSE(load, layout->header_line,
                             "there is no column '%.*s': --columns takes names from the header, or "
                             "numbers from 1",
                             MG_SHOW(wanted.fields[role]));
    }
    return layout->columns[MG_SOURCE] != layout->columns[MG_TARGET] ||
           MG_REFUSE(load, 0, "--columns gives one column as both source and target");
}

static bool is_filled(mg_text field)
{
    return field.size > 0 && !mg_text_is(field, "{}");
}

static bool some_field(const mg_sample *sample, int column, bool (*test)(mg_text))
{
    mg_row row;
    for (int i = sample->first_edge; i < sample->count; i++) {
        mg_split(&row, sample->lines[i], sample->separator);
        if (test(mg_field(&row, column)))
            return true;
    }
    return false;
}

static bool is_weight(mg_text field)
{
    return is_filled(field) && (field.start[0] == '{' || mg_is_number(field));
}

/* A stray word in a later row does not make a column of weights. */
static bool holds_weights(const mg_sample *sample, int column)
{
    if (sample->first_edge >= sample->count)
        return false;
    mg_row first;
    mg_split(&first, sample->lines[sample->first_edge], sample->separator);
    return is_filled(mg_field(&first, column)) || some_field(sample, column, is_weight);
}

static bool is_end(const mg_layout *layout, int column)
{
    return column == layout->columns[MG_SOURCE] || column == layout->columns[MG_TARGET];
}

/* Without the usual names, the ends are the first two columns that can be. */
static void choose_ends(const mg_sample *sample, const mg_row *header, mg_layout *layout)
{
    int *columns = layout->columns;
    columns[MG_SOURCE] = find_usual(header, MG_SOURCE);
    columns[MG_TARGET] = find_usual(header, MG_TARGET);
    if (columns[MG_SOURCE] >= 0 && columns[MG_TARGET] >= 0)
        return;

    int first = 0;
    while (first < MG_MAX_FIELDS && !some_field(sample, first, is_filled))
        first++;
    if (first == MG_MAX_FIELDS)
        first = 0;
    const mg_text name = mg_field(header, first);
    const int weight = find_usual(header, MG_WEIGHT);
    if (header->count - first > 2 + (weight > first) &&
        (weight == first || mg_text_among(name, ROW_NUMBERS)))
        first++;
    const bool reversed = columns[MG_TARGET] == first || columns[MG_SOURCE] == first + 1;
    columns[MG_SOURCE] = first + reversed;
    columns[MG_TARGET] = first + !reversed;
}

/* Looks among the other columns for those with a weight's name or, failing that, with numbers. */
static bool choose_weight(mg_load *load, const mg_sample *sample, const mg_row *header,
                          mg_layout *layout)
{
    int *weight = &layout->columns[MG_WEIGHT];
    const int usual = find_usual(header, MG_WEIGHT);
    if (usual >= 0 && !is_end(layout, usual))
        *weight = usual;
    for (int pass = 0; pass < 2 && *weight < 0; pass++)
        for (int column = 0; column < header->count; column++) {
            const mg_text name = header->fields[column];
            const bool fits = pass == 0 ? mg_text_among(name, OTHER_WEIGHTS)
                                        : !mg_text_among(name, ROW_NUMBERS) &&
                                              !mg_text_among(name, NEVER_WEIGHTS) &&
                                              some_field(sample, column, mg_is_number);
            if (!fits || is_end(layout, column))
                continue;
            if (*weight >= 0)
                return MG_REFUSE(load, layout->header_line,
                                 "the weight could be '%.*s' or '%.*s': choose with --columns "
                                 "SOURCE,TARGET,WEIGHT",
                                 MG_SHOW(header->fields[*weight]), MG_SHOW(name));
            *weight = column;
        }
    return true;
}

bool mg_choose_columns(mg_load *load, const mg_sample *sample, const mg_row *header,
                       mg_layout *layout)
{
    int *columns = layout->columns;
    columns[MG_WEIGHT] = MG_NO_COLUMN;
    if (load->options.columns)
        return use_given_columns(load, header, layout);
    choose_ends(sample, header, layout);
    if (!load->options.weights)
        return true;
    if (layout->header_width > 0)
        return choose_weight(load, sample, header, layout);
    if (holds_weights(sample, columns[MG_TARGET] + 1))
        columns[MG_WEIGHT] = columns[MG_TARGET] + 1;
    return true;
}
