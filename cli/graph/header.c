/* header.c: finds where a table starts below its titles, whether its first row is a header, and
 * which headings are conventional names for the two ends of an edge. */
#include "table.h"

/* Each pair may stand alone or share a stem, before or after it: from_stop and to_stop, bus0 and
 * bus1. The first PLAIN_PAIRS, standing alone, can hardly name anything but the ends. */
static const char *const PAIRS[][2] = {{"source", "target"}, {"src", "dst"},
                                       {"from", "to"},       {"source", "destination"},
                                       {"src", "dest"},      {"startid", "endid"},
                                       {"u", "v"},           {"origin", "destination"},
                                       {"origin", "dest"},   {"start", "end"},
                                       {"init", "term"},     {"0", "1"},
                                       {"1", "2"},           {"a", "b"}};
enum { PLAIN_PAIRS = 6, PAIR_COUNT = sizeof PAIRS / sizeof *PAIRS };

static mg_words bare_letters(mg_text heading)
{
    size_t size = MIN(heading.size, 1);
    while (size < heading.size && !strchr("([:", heading.start[size]))
        size++;
    return mg_words_of((mg_text){heading.start, size}, "");
}

bool mg_is_called(const mg_table *table, int column, const char *names)
{
    return mg_match(mg_text_of(bare_letters(mg_field(&table->header, column)).text), names);
}

int mg_find_heading(const mg_row *header, mg_text name)
{
    for (int column = 0; column < header->count; column++)
        if (mg_same(header->fields[column], name))
            return column;
    const mg_words wanted = mg_words_of(name, "");
    for (int column = 0; *wanted.text && column < header->count; column++)
        if (mg_match_letters(header->fields[column], wanted.text))
            return column;
    return MG_NO_COLUMN;
}

/* One letter or digit counts only at the end, and "a" and "b" only after a stem. */
static bool is_pair(const char *a, const char *b, const char *const words[2], bool plain)
{
    const size_t size = strlen(words[0]), stem = strlen(a) - size, other = strlen(words[1]);
    if (strlen(a) < size || strlen(b) != stem + other || (plain && stem > 0))
        return false;
    return (!strncmp(a, b, stem) && !strcmp(a + stem, words[0]) && !strcmp(b + stem, words[1]) &&
            (stem > 0 || *words[0] != 'a')) ||
           (size > 1 && !strncmp(a, words[0], size) && !strncmp(b, words[1], other) &&
            !strcmp(a + size, b + other));
}

/* If any pairs are plain, only those count. */
static mg_pairs find_pairs(const mg_row *row)
{
    const int width = MIN(row->count, MG_MAX_COLUMNS);
    mg_words names[MG_MAX_COLUMNS];
    for (int column = 0; column < width; column++)
        names[column] = bare_letters(row->fields[column]);
    mg_pairs pairs = {0};
    for (int plain = 1; plain >= 0 && pairs.count == 0; plain--)
        for (int i = 0; i < width * width; i++)
            for (int k = 0; k < (plain ? PLAIN_PAIRS : PAIR_COUNT); k++)
                if (pairs.count < MG_MAX_PAIRS &&
                    is_pair(names[i / width].text, names[i % width].text, PAIRS[k], plain)) {
                    pairs.columns[pairs.count][MG_SOURCE] = i / width;
                    pairs.columns[pairs.count++][MG_TARGET] = i % width;
                    pairs.plain = plain;
                }
    return pairs;
}

/* Numbers, attributes or an arrow, which edges have and headers do not. */
static bool has_values(const mg_row *row)
{
    for (int column = 0; column < row->count; column++)
        if (mg_is_number(row->fields[column]) || mg_is_dictionary(row->fields[column]))
            return true;
    return row->count > 2 && mg_match(row->fields[1], MG_ARROW);
}

static int first_filled(const mg_row *row)
{
    int column = 0;
    while (column < row->count && row->fields[column].size == 0)
        column++;
    return column;
}

static bool starts_with_numbers(const mg_row *row)
{
    const int first = first_filled(row);
    return mg_is_number(mg_field(row, first)) && mg_is_number(mg_field(row, first + 1));
}

/* Whether the row has the source that --columns names, or the conventional names of the ends.
 * "n1,n2" and "3,4" are more likely edges than such names. */
static bool names_the_ends(const mg_table *table, const mg_row *row)
{
    if (table->given.count > 0 && !mg_is_number(table->given.fields[0]))
        return mg_find_heading(row, table->given.fields[0]) != MG_NO_COLUMN;
    const mg_pairs pairs = find_pairs(row);
    if (table->load->options.header == MG_HEADER_NO || pairs.count == 0)
        return false;
    const mg_text source = row->fields[pairs.columns[0][MG_SOURCE]];
    return pairs.plain ||
           (!has_values(row) && !mg_has_any(source, "01") && !mg_match(source, "*a"));
}

/* Whether a field of this row comes again below, as vertices do and headings do not. */
static bool recurs(const mg_table *table, const mg_row *first)
{
    for (const mg_row *row = first + 1; row < table->end; row++)
        for (int a = 0; a < MIN(first->count, MG_MAX_COLUMNS) && !mg_same(row->line, first->line);
             a++)
            for (int b = 0; b < MIN(row->count, MG_MAX_COLUMNS); b++)
                if (row->fields[b].size > 0 && mg_same(first->fields[a], row->fields[b]))
                    return true;
    return false;
}

/* Returns the table's first row. A row of one field is a title. So are rows above a header or a row
 * of numbers, if each differs from that in width or an empty row comes between. */
static const mg_row *skip_titles(const mg_table *table)
{
    const mg_row *top = table->load->top, *end = table->end;
    const bool blanks = table->load->separator == ' ';
    while (top + 1 < end && top->count - first_filled(top) <= 1 &&
           !(top->width > 1 && has_values(top))) /* "1," lacks its target */
        top++;
    const mg_row *anchor = top;
    while (anchor < end && !names_the_ends(table, anchor) && !starts_with_numbers(anchor))
        anchor++;
    if (anchor == end || anchor == top)
        return top;
    /* The row above numbers is the header, unless blanks split it, as they would a sentence. */
    const bool named = names_the_ends(table, anchor);
    const mg_row *above = anchor - 1, *start = anchor;
    if (!named && (above->count == anchor->count ||
                   (!blanks && above->count > 1 && above->number + 1 == anchor->number)))
        start = above;
    for (const mg_row *row = top; row < start; row++) {
        const bool set_off = start->number - row->number > (size_t)(start - row);
        const bool like_a_row =
            row->count == anchor->count || (!named && !blanks && has_values(row));
        if (like_a_row && !(set_off && named && !recurs(table, anchor)))
            return top;
    }
    return start;
}

/* table->header is still the one from a comment or title, if there is one. */
static bool is_header(const mg_table *table, const mg_row *row)
{
    const mg_row *next = row + 1;
    if (table->load->options.header != MG_HEADER_DETECT)
        return table->load->options.header == MG_HEADER_YES;
    const bool named = names_the_ends(table, row), again = recurs(table, row);
    const bool may_be_edge = again && row->count == 2 && !find_pairs(row).plain; /* u v, v w */
    if ((named && !may_be_edge) || (next->count > 0 && first_filled(row) > first_filled(next)))
        return true;
    if (has_values(row) || next->count == 0)
        return false;
    const bool is_edge = again || (table->header.count > 0 && !starts_with_numbers(next));
    if (named || (!is_edge && !has_values(next)))
        mg_refuse_at(table->load, row->number,
                     "a header or an edge? Give --header or --no-header; the row is '%.*s'",
                     MG_SHOW(row->line));
    return has_values(next) && (!is_edge || row->count > 2);
}

/* A comment or title is the header if it is as wide as some row, and names the ends or is a
 * spreadsheet's "#,a,b". Its separator may differ from that of the rows. */
static void try_as_header(mg_table *table, mg_text line)
{
    mg_row *header = &table->header;
    const char *to = memmem(line.start, line.size, " to ", 4);
    if (to && !mg_match(mg_between(line.start, to), "*from|*,")) /* prose: "from Rome to Pisa" */
        return;
    const char separators[] = {table->load->separator, ' ', ',', '\0'};
    for (const char *separator = separators; *separator && header->count == 0; separator++) {
        mg_split(table->load, header, line, *separator);
        bool fits = false;
        for (const mg_row *row = table->first; row < table->end; row++)
            fits |= row->count == header->count;
        const bool numbered = header->count > 2 && mg_match(line, ",*|;*");
        if (!fits || has_values(header) || !(numbered || names_the_ends(table, header)))
            header->count = 0;
    }
}

/* Older TNTP files have headings with blanks in them, above the standard columns. */
static void use_tntp_header(mg_table *table)
{
    static const char standard[96] = /* with padding */
        "init_node term_node capacity length free_flow_time b power speed toll link_type";
    mg_load *load = table->load;
    load->separator = ' ';
    mg_row *first = load->top;
    while (mg_has_any(first->line, "<~"))
        first++;
    if (first < table->end)
        mg_split(load, first, first->line, ' ');
    table->first = first;
    mg_text comment = mg_trim(load->declared.comment);
    comment.size -= mg_match(comment, "*;");
    mg_split(load, &table->header, mg_match(comment, "init_node*") ? comment : mg_text_of(standard),
             ' ');
}

void mg_find_header(mg_table *table)
{
    mg_load *load = table->load;
    if (load->declared.tntp) {
        use_tntp_header(table);
    } else {
        table->first = skip_titles(table);
        const bool wanted = load->options.header != MG_HEADER_NO;
        if (wanted && table->first > load->top)
            try_as_header(table, table->first[-1].line);
        load->summary.dropped = (uint64_t)(table->first - load->top) - (table->header.count > 0);
        if (wanted)
            try_as_header(table, load->declared.comment);
        if (load->top_count > 0 && is_header(table, table->first))
            table->header = *table->first++;
    }
    /* --header above numbers skips a row that gives the size, or pandas' "0,1,2". */
    if (first_filled(&table->header) == 0 && starts_with_numbers(&table->header))
        table->header.count = 0;
    table->pairs = find_pairs(&table->header);
    table->width = MAX(table->header.count, table->first->count);
    const mg_row *top = table->header.count ? &table->header : table->first;
    while (table->skipped + 2 < top->count && mg_match(top->fields[table->skipped], "|Unnamed: *"))
        table->skipped++;
}
