#include "sample.h"

#include "numbers.h"

#include <string.h>

static const char SEPARATORS[] = "\t;,| "; /* in order of preference */

mg_text mg_tntp_row(mg_text line)
{
    line = mg_trim(line);
    if (mg_text_starts(line, "<") || mg_text_starts(line, "~"))
        line.size = 0;
    line.size -= mg_text_ends(line, ";");
    return line;
}

static bool only_separators(mg_text line)
{
    for (size_t i = 0; i < line.size; i++)
        if (line.start[i] != '"' && !strchr(SEPARATORS, line.start[i]))
            return false;
    return true;
}

static bool is_row(const mg_sample *sample, mg_text *line, bool marks_are_names)
{
    if (sample->tntp)
        *line = mg_tntp_row(*line);
    return !only_separators(*line) && (marks_are_names || !mg_is_remark(mg_trim(*line)));
}

/* NetworkX's default: blanks between two nodes, whatever their names hold, and their attributes. */
static bool has_attributes_after_a_space(mg_text line)
{
    const char *brace = memmem(line.start, line.size, " {", 2);
    return brace && brace > line.start && !strchr(SEPARATORS, brace[-1]) &&
           mg_text_ends(mg_trim(line), "}") && (brace[2] == '}' || brace[2] == '\'') &&
           !mg_text_has(line, "\t");
}

/* How much a line looks like an edge when it is split at this separator. */
static int plausibility(mg_text line, char separator)
{
    if (separator == ' ' && has_attributes_after_a_space(line))
        return 4;
    mg_row row;
    mg_split(&row, line, separator);
    if (row.count < 2 || row.quotes == MG_QUOTES_STRAY)
        return 0;
    const mg_text source = row.fields[0], target = row.fields[1], third = mg_field(&row, 2);
    uint64_t id;
    if ((mg_parse_digits(source, &id) && mg_parse_digits(target, &id)) ||
        (mg_is_tuple(source) && mg_is_tuple(target)))
        return 3;
    if (separator != ' ' || !mg_text_has(line, ";,|"))
        return 1;
    /* Another separator occurs. Blanks win only if it is inside a weight or quotes. */
    const bool plain_ends = !mg_text_has(source, ";,|") && !mg_text_has(target, ";,|");
    if (plain_ends && row.count == 3 && (mg_is_number(third) || mg_text_starts(third, "{")))
        return 2;
    return mg_text_starts(line, "\"") || mg_is_tuple(source) || mg_is_tuple(target);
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

void mg_take_sample(mg_sample *sample, const mg_file *file)
{
    sample->file = file;
    sample->count = 0;
    sample->comment = mg_text_of("");
    mg_text rest = file->start, line;
    for (uint64_t number = 1; sample->count < MG_SAMPLE_ROWS && mg_take_line(&rest, &line);
         number++) {
        const mg_text trimmed = mg_trim(line);
        if (is_row(sample, &line, sample->marked_from && number >= sample->marked_from)) {
            sample->lines[sample->count] = line;
            sample->numbers[sample->count++] = number;
        } else if (sample->count == 0 && !only_separators(trimmed)) {
            sample->comment = trimmed;
        }
    }
    sample->separator = choose_separator(sample);
    if (sample->tntp)
        sample->separator = ' ';
}

void mg_sample_row(const mg_sample *sample, int index, mg_row *row)
{
    mg_split(row, index >= 0 && index < sample->count ? sample->lines[index] : mg_text_of(""),
             sample->separator);
}

mg_text mg_sample_rest(const mg_sample *sample, int index)
{
    const mg_text text = sample->file->start;
    return mg_text_after(text, index < sample->count
                                   ? (size_t)(sample->lines[index].start - text.start)
                                   : text.size);
}

bool mg_sample_next(const mg_sample *sample, mg_text *rest, mg_text *line)
{
    while (mg_take_line(rest, line))
        if (is_row(sample, line, sample->marked_from > 0))
            return true;
    return false;
}
