#include "layout.h"
#include "numbers.h"

#include <string.h>

enum { MAX_TITLE_ROWS = 30 };

static const char SEPARATORS[] = "\t;,| "; /* in order of preference */

/* SNAP's files say "# Nodes: 7115 Edges: 103689". */
static void note_promise(mg_text comment, uint64_t number, mg_layout *layout)
{
    mg_row row;
    mg_split(&row, (mg_text){comment.start + 1, comment.size - 1}, ' ');
    if (mg_text_is(mg_field(&row, 0), "Nodes:") && mg_text_is(mg_field(&row, 2), "Edges:") &&
        mg_parse_digits(mg_field(&row, 3), &layout->promised_rows))
        layout->promise_line = number;
}

static bool only_separators(mg_text line)
{
    for (size_t i = 0; i < line.size; i++)
        if (line.start[i] != '"' && !strchr(SEPARATORS, line.start[i]))
            return false;
    return true;
}

/* Returns the last comment above the first row, without its sign. */
static mg_text take_sample(mg_text start, mg_sample *sample, mg_layout *layout)
{
    mg_text comment = {"", 0}, line;
    for (uint64_t number = 1; sample->count < MG_SAMPLE_ROWS && mg_take_line(&start, &line);
         number++) {
        const mg_text trimmed = mg_trim(line);
        if (only_separators(trimmed))
            continue;
        if (!mg_is_remark(trimmed)) {
            sample->lines[sample->count] = line;
            sample->numbers[sample->count++] = number;
        } else if (sample->count == 0) {
            note_promise(trimmed, number, layout);
            comment = (mg_text){trimmed.start + 1, trimmed.size - 1};
        }
    }
    return comment;
}

static bool holds_any(mg_text text, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(text.start, *characters, text.size))
            return true;
    return false;
}

/* How much a line looks like an edge when it is split at this separator. */
static int plausibility(mg_text line, char separator)
{
    mg_row row;
    mg_split(&row, line, separator);
    if (row.count < 2 || row.quotes == MG_QUOTES_STRAY)
        return 0;
    const mg_text source = row.fields[0], target = row.fields[1], third = mg_field(&row, 2);
    uint64_t id;
    if (mg_parse_digits(source, &id) && mg_parse_digits(target, &id))
        return 3;
    if (separator != ' ' || !holds_any(line, ";,|"))
        return 1;
    /* Another separator occurs. Blanks win only if it is inside a weight or quotes. */
    const bool plain_ends = !holds_any(source, ";,|") && !holds_any(target, ";,|");
    if (plain_ends && row.count == 3 && (mg_is_number(third) || mg_text_starts(third, "{")))
        return 2;
    return mg_text_starts(line, "\"");
}

static char choose_separator(const mg_sample *sample)
{
    char best = ' ';
    int best_score = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int score = 0;
        for (int i = 0; i < sample->count; i++)
            score += plausibility(sample->lines[i], *separator);
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

/* The row has no fields if the sample has no such line. */
static void sample_row(const mg_sample *sample, int index, mg_row *row)
{
    mg_split(row, index >= 0 && index < sample->count ? sample->lines[index] : mg_text_of(""),
             sample->separator);
}

/* How many of the first `limit` fields that are not empty are numbers. */
static int numbers_in(const mg_row *row, int limit)
{
    int numbers = 0;
    for (int column = 0; column < row->count && limit > 0; column++) {
        limit -= row->fields[column].size > 0;
        numbers += mg_is_number(row->fields[column]);
    }
    return numbers;
}

static int find_known_header(const mg_load *load, const mg_sample *sample)
{
    mg_row row;
    for (int i = 0; i < sample->count && i < MAX_TITLE_ROWS; i++) {
        sample_row(sample, i, &row);
        if (numbers_in(&row, 2) == 2)
            break;
        if (mg_names_columns(load, &row))
            return i;
    }
    return -1;
}

/* Skips the lines of one cell at the top. A lone number there is an error, not a title. */
static int skip_titles(const mg_sample *sample)
{
    mg_row row;
    for (int i = 0; i < sample->count && i < MAX_TITLE_ROWS; i++) {
        sample_row(sample, i, &row);
        if (row.count >= 2 || numbers_in(&row, 1))
            return i;
    }
    return 0;
}

/* Above a table of numbers, lines of text are titles, and the last may be a header. Returns the
 * first line that could be a damaged edge, or -1 if this is no such table. */
static int find_numeric_table(const mg_sample *sample)
{
    mg_row row, last;
    sample_row(sample, sample->count - 1, &last);
    int numeric = 0, first = -1;
    for (int i = 0; i < sample->count; i++) {
        sample_row(sample, i, &row);
        numeric += numbers_in(&row, 2) == 2;
        if (first < 0 && numbers_in(&row, row.count == last.count ? 2 : 1) > 0)
            first = i;
    }
    return first >= 0 && first <= MAX_TITLE_ROWS && 2 * numeric >= sample->count - first ? first
                                                                                         : -1;
}

/* Sets sample->first_edge. Returns the header's place in the sample, or -1. */
static int find_header(const mg_load *load, mg_sample *sample, mg_layout *layout)
{
    const mg_graph_header given = load->options.header;
    const int top = sample->first_edge = skip_titles(sample);
    if (given == MG_HEADER_NO)
        return -1;
    int header = find_known_header(load, sample);
    const int table = find_numeric_table(sample);
    mg_row row, next;
    if (header < 0 && table > top) {
        sample->first_edge = table;
        sample_row(sample, table - 1, &row);
        sample_row(sample, table, &next);
        /* Split at blanks, a title has a width of its own. */
        const bool fits = sample->separator == ' ' ? row.count == next.count : row.count >= 2;
        return fits ? table - 1 : -1;
    }
    if (header < 0) {
        sample_row(sample, top, &row);
        sample_row(sample, top + 1, &next);
        const bool all_text = numbers_in(&row, MG_MAX_FIELDS) == 0;
        if (given == MG_HEADER_YES || (all_text && numbers_in(&next, MG_MAX_FIELDS) > 0 &&
                                       numbers_in(&next, 2) == 0 && row.count >= next.count))
            header = top;
        else
            layout->header_in_doubt = all_text && sample->count > top + 1;
    }
    if (header >= 0)
        sample->first_edge = header + 1;
    return header;
}

/* Ids are names if at least half of those in the sample are not numbers. */
static bool has_names(const mg_sample *sample, const mg_layout *layout)
{
    int balance = 0, names = 0;
    mg_row row;
    for (int i = sample->first_edge; i < sample->count; i++) {
        sample_row(sample, i, &row);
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

/* Refuses tables of whole numbers that would pass for an edge list and mean something else. */
static bool check_shape(mg_load *load, const mg_sample *sample)
{
    mg_row row;
    int first_width = 0, narrowest = MG_MAX_FIELDS, widest = 0;
    uint64_t largest = 0, value;
    for (int i = sample->first_edge; i < sample->count; i++) {
        sample_row(sample, i, &row);
        for (int column = 0; column < row.count; column++) {
            if (!mg_parse_digits(row.fields[column], &value))
                return true;
            largest = value > largest ? value : largest;
        }
        if (i == sample->first_edge)
            first_width = row.count;
        else if (row.count < narrowest)
            narrowest = row.count;
        widest = row.count > widest ? row.count : widest;
    }
    const int rows = sample->count - sample->first_edge;
    const char *shape = NULL;
    if (rows > 1 && widest > 3 && widest - (first_width < narrowest ? first_width : narrowest) > 1)
        shape = "rows of many lengths look like adjacency lists";
    if (widest > 3 && rows == widest && narrowest == widest && largest == 1)
        shape = "a square of zeros and ones looks like an adjacency matrix";
    if (shape)
        return MG_REFUSE(load, sample->numbers[sample->first_edge],
                         "%s, not one edge a row (--columns 1,2 reads the first two columns)",
                         shape);
    if (rows > 2 && first_width == 2 && narrowest > 2 && load->options.header == MG_HEADER_DETECT)
        return MG_REFUSE(load, sample->numbers[sample->first_edge],
                         "this row is shorter than the rest, and may hold counts: give --header to "
                         "skip it, or --no-header if it is an edge");
    return true;
}

bool mg_find_layout(mg_load *load, mg_text start, mg_layout *layout)
{
    mg_sample sample = {0};
    *layout = (mg_layout){0};
    const mg_text comment = take_sample(start, &sample, layout);
    layout->separator = sample.separator = choose_separator(&sample);

    const int header_index = find_header(load, &sample, layout);
    mg_row header, first;
    sample_row(&sample, header_index, &header);
    sample_row(&sample, sample.first_edge, &first);
    if (header_index >= 0) {
        layout->header_line = sample.numbers[header_index];
        if (numbers_in(&header, 2) < 2)
            layout->header_width =
                header.count > header.separators ? header.count : header.separators + 1;
    } else if (load->options.header == MG_HEADER_DETECT) {
        /* A header may be commented out. */
        mg_split(&header, comment, sample.separator);
        if (header.count == first.count && mg_names_columns(load, &header)) {
            layout->header_width = header.count;
            layout->header_in_doubt = false;
        } else {
            header.count = 0;
        }
    }
    layout->first_line = sample.first_edge > 0 ? sample.numbers[sample.first_edge - 1] + 1 : 1;

    if (!mg_choose_columns(load, &sample, &header, layout))
        return false;
    layout->named = load->options.names || has_names(&sample, layout);
    return load->options.columns || layout->header_width > 0 || check_shape(load, &sample);
}
