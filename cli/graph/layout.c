#include "table.h"

mg_arrow mg_arrow_of(mg_text field)
{
    static const struct {
        const char *text;
        mg_arrow arrow;
    } arrows[] = {{"->", MG_FORWARD},           {"-->", MG_FORWARD},   {"=>", MG_FORWARD},
                  {"\xe2\x86\x92", MG_FORWARD}, {"<-", MG_BACKWARD},   {"<--", MG_BACKWARD},
                  {"--", MG_BOTH_WAYS},         {"<->", MG_BOTH_WAYS}, {"<-->", MG_BOTH_WAYS}};
    for (size_t i = 0; i < sizeof arrows / sizeof *arrows; i++)
        if (mg_text_is(field, arrows[i].text))
            return arrows[i].arrow;
    return MG_NOT_AN_ARROW;
}

static void find_direction_column(const mg_table *table)
{
    mg_layout *layout = table->layout;
    if (table->first.count >= 3 && mg_arrow_of(table->first.fields[1]) != MG_NOT_AN_ARROW) {
        layout->direction_rule = MG_BY_ARROW;
        layout->direction_column = 1;
    }
    for (int column = 0; column < table->header.count; column++) {
        const mg_text name = mg_heading(table, column), value = mg_field(&table->first, column);
        const bool flag =
            mg_text_is(name, "directed") && mg_text_among(value, " true false yes no 1 0 ");
        const bool type = mg_text_among(name, " type edgetype direction ");
        const bool settled =
            layout->direction_rule != MG_ALWAYS_FORWARD && !mg_text_ends(value, "directed");
        if (flag || (type && !settled)) {
            layout->direction_rule = flag ? MG_BY_FLAG : MG_BY_TYPE;
            layout->direction_column = column;
        }
    }
}

/* Ids are names if at least half of those in the sample are not numbers. */
static bool has_names(const mg_sample *sample, const mg_layout *layout)
{
    int balance = 0, names = 0;
    mg_row row;
    for (int i = sample->first_edge; i < sample->count; i++) {
        mg_sample_row(sample, i, &row);
        for (int end = MG_SOURCE; end <= MG_TARGET; end++) {
            const mg_text id = mg_field(&row, layout->columns[end]);
            const bool name = id.size > 0 && !mg_is_number(id);
            names += name;
            balance += name ? 1 : -1;
        }
    }
    /* One bad id in a file of one row is not a name. */
    return balance >= 0 && names > 1;
}

static void find_ranges(const mg_table *table)
{
    mg_layout *layout = table->layout;
    const int source = layout->columns[MG_SOURCE], target = layout->columns[MG_TARGET];
    mg_text ranges[2] = {mg_id_space(mg_heading(table, source)),
                         mg_id_space(mg_heading(table, target))};
    if (ranges[0].size == 0 || ranges[1].size == 0 || mg_text_same(ranges[0], ranges[1])) {
        const bool bipartite = layout->claims.bipartite || table->load->options.bipartite;
        ranges[0] = mg_text_of(bipartite ? "left" : "");
        ranges[1] = mg_text_of(bipartite ? "right" : "");
    }
    for (int end = MG_SOURCE; end <= MG_TARGET; end++) {
        snprintf(layout->ranges[end], sizeof layout->ranges[end], "%.*s", MG_SHOW(ranges[end]));
        mg_make_printable(layout->ranges[end]);
    }
    if (ranges[0].size == 0 && !layout->named &&
        mg_shared_values(&table->profile, source, target) > 0 &&
        mg_names_an_item(mg_heading(table, source)) != mg_names_an_item(mg_heading(table, target)))
        mg_load_warn(
            table->load,
            "an id in both '%.*s' and '%.*s' was read as one vertex; --bipartite keeps them apart",
            MG_SHOW(mg_heading(table, source)), MG_SHOW(mg_heading(table, target)));
}

/* Without a header, a first edge such as "#ai,bob" cannot be told from a comment. */
static void check_last_comment(const mg_table *table)
{
    const mg_text comment = table->sample.comment;
    if (!table->layout->named || table->header.count > 0 || comment.size < 2 ||
        mg_text_has((mg_text){comment.start + 1, 1}, " \t#%`"))
        return;
    mg_row row;
    mg_split(&row, comment, table->sample.separator);
    if (row.count == table->first.count)
        mg_load_warn(table->load,
                     "'%.*s' was skipped as a comment; if it is an edge, put a header above it",
                     MG_SHOW(comment));
}

static void describe_columns(const mg_table *table)
{
    const mg_layout *layout = table->layout;
    mg_graph_summary *summary = &table->load->summary;
    char *text = summary->columns;
    const size_t size = sizeof summary->columns;
    mg_add_text(text, size, "columns ");
    mg_name_column(table, layout->columns[MG_SOURCE], text, size);
    mg_add_text(text, size, " and ");
    mg_name_column(table, layout->columns[MG_TARGET], text, size);
    if (table->profile.widest > 2)
        mg_add_text(text, size, " of %d",
                    table->header.count > table->profile.widest && !layout->claims.tntp
                        ? table->header.count
                        : table->profile.widest);
    const int weight = layout->columns[MG_WEIGHT];
    if (weight != MG_NO_COLUMN) {
        mg_add_text(summary->weights, sizeof summary->weights,
                    mg_heading(table, weight).size ? "" : "column ");
        mg_name_column(table, weight, summary->weights, sizeof summary->weights);
        mg_make_printable(summary->weights);
    }
    if (layout->header_width == 0)
        mg_add_text(text, size, layout->header_line ? ", below a header" : ", no header");
    mg_make_printable(text);
    if (layout->claims.dialect)
        summary->format = layout->claims.dialect;
}

static bool choose_columns(const mg_table *table)
{
    const mg_graph_options *options = &table->load->options;
    table->layout->columns[MG_WEIGHT] = MG_NO_COLUMN;
    if (options->columns)
        return mg_use_given_columns(table);
    if (table->layout->claims.events)
        return MG_REFUSE(table->load, 0,
                         "the rows of a dynamic KONECT network add and remove edges: "
                         "--columns 1,2 reads every edge that it ever had");
    return (options->format || mg_check_shape(table)) && mg_choose_ends(table) &&
           (!options->weights || mg_choose_weight(table));
}

static bool fill_layout(mg_table *table)
{
    mg_layout *layout = table->layout;
    find_direction_column(table);
    if (!choose_columns(table))
        return false;
    const int source = layout->columns[MG_SOURCE], target = layout->columns[MG_TARGET];
    const mg_text weight = mg_field(&table->first, layout->columns[MG_WEIGHT]);
    if (layout->header_in_doubt && weight.size > 0 && table->load->options.weights)
        return mg_refuse_first_row(table->load, table->sample.numbers[table->sample.first_edge]);
    if (layout->direction_column == source || layout->direction_column == target)
        layout->direction_rule = MG_ALWAYS_FORWARD;
    layout->named = table->load->options.names || has_names(&table->sample, layout);
    layout->marks_start_names &= layout->named;
    for (int column = 0; column < table->profile.count; column++) {
        const mg_column_profile *values = mg_values(table, column);
        if (column != source && column != target && values->numbers == table->profile.rows)
            layout->numeric_columns |= UINT64_C(1) << column;
    }
    mg_parse_digits(mg_field(&table->first, 2), &layout->third_number);
    if (layout->claims.mentions_undirected && !layout->claims.undirected &&
        !table->load->options.undirected)
        mg_load_warn(table->load, "the edges were read as directed; if a comment means that they "
                                  "are not, give --undirected");
    find_ranges(table);
    check_last_comment(table);
    describe_columns(table);
    return true;
}

bool mg_find_layout(const mg_file *file, mg_layout *layout)
{
    mg_load *load = file->load;
    load->used |= MG_USES_HEADER | MG_USES_COLUMNS | MG_USES_NAMES | MG_USES_BIPARTITE;
    *layout = (mg_layout){.claims = mg_find_claims(file), .weight_key = "weight"};
    mg_table table = {.load = load, .layout = layout, .sample.tntp = layout->claims.tntp};
    mg_take_sample(&table.sample, file);
    layout->separator = table.sample.separator;
    mg_find_header(&table);
    const bool done = (mg_profile_rows(&table.profile, &table.sample) || MG_OUT_OF_MEMORY(load)) &&
                      fill_layout(&table);
    mg_profile_free(&table.profile);
    return done;
}
