#include "profile.h"

#include "edges.h"

#include <stdlib.h>

enum { PROFILED_ROWS = 4096 };

/* Whether the text starts with the pattern and has no more of a number after it. In a pattern, 'd'
 * is a digit, 'D' is one digit or two, and '/' is a slash or a dash. */
static bool has_form(mg_text text, const char *pattern)
{
    size_t at = 0;
    for (; *pattern; pattern++, at++) {
        if (at == text.size)
            return false;
        const char c = text.start[at];
        if (*pattern == 'd' || *pattern == 'D' ? !mg_is_digit(c)
                                               : c != *pattern && !(*pattern == '/' && c == '-'))
            return false;
        at += *pattern == 'D' && at + 1 < text.size && mg_is_digit(text.start[at + 1]);
    }
    return at == text.size || text.start[at] == ' ' || text.start[at] == 'T' ||
           text.start[at] == 'Z';
}

bool mg_is_date(mg_text text)
{
    static const char *const forms[] = {"dddd/D/D", "D/D/dddd", "D/D/dd", "D.D.dddd",
                                        "dddd-dd",  "D:dd:dd",  "dd:dd"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (has_form(text, forms[i]))
            return true;
    /* "Jan 5, 2020" and "5-Jan-20" */
    static const char months[] = " jan feb mar apr may jun jul aug sep oct nov dec ";
    size_t day = 0;
    while (day < 2 && day < text.size && mg_is_digit(text.start[day]))
        day++;
    const mg_text month = mg_text_after(text, day ? day + (day < text.size) : 0);
    return month.size > 5 && mg_text_has((mg_text){month.start + 3, 1}, " -") &&
           mg_is_digit(month.start[4]) && mg_text_among((mg_text){month.start, 3}, months);
}

/* Numbers are hashed by value, so that 7 and 7.0 are the same. */
static void add_field(mg_column_profile *column, mg_text field)
{
    uint64_t hash = field.size;
    double value;
    if (mg_parse_real(field, &value)) {
        const bool first = column->numbers++ == 0;
        column->ascending = first || (column->ascending && value >= column->greatest);
        column->consecutive = first || (column->consecutive && value == column->greatest + 1);
        column->least = first || value < column->least ? value : column->least;
        column->greatest = first || value > column->greatest ? value : column->greatest;
        column->wholes += value <= -0x1p53 || value >= 0x1p53 || value == (double)(int64_t)value;
        hash = (uint64_t)mg_ordered(value);
    } else {
        column->dates += mg_is_date(field);
        for (size_t i = 0; i < field.size; i++)
            hash = mg_mix(hash) + (unsigned char)field.start[i];
    }
    column->hashes[column->filled++] = hash;
}

static int compare_hashes(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void keep_distinct(mg_column_profile *column)
{
    qsort(column->hashes, (size_t)column->filled, sizeof *column->hashes, compare_hashes);
    for (int i = 0; i < column->filled; i++)
        if (i == 0 || column->hashes[i] != column->hashes[column->distinct - 1])
            column->hashes[column->distinct++] = column->hashes[i];
}

bool mg_profile_rows(mg_profile *profile, const mg_sample *sample)
{
    *profile = (mg_profile){.narrowest = MG_MAX_FIELDS};
    const mg_text body = mg_sample_rest(sample, sample->first_edge);
    mg_text rest = body, line;
    mg_row row;
    for (; profile->rows < PROFILED_ROWS && mg_sample_next(sample, &rest, &line); profile->rows++) {
        mg_split(&row, line, sample->separator);
        profile->narrowest = row.count < profile->narrowest ? row.count : profile->narrowest;
        profile->widest = row.count > profile->widest ? row.count : profile->widest;
    }
    profile->count = profile->widest < MG_PROFILED_COLUMNS ? profile->widest : MG_PROFILED_COLUMNS;
    const size_t rows = (size_t)profile->rows;
    profile->memory = mg_resize_words(NULL, rows * (size_t)profile->count);
    if (!profile->memory)
        return false;
    for (int column = 0; column < profile->count; column++)
        profile->columns[column].hashes = profile->memory + (size_t)column * rows;

    rest = body;
    for (size_t i = 0; i < rows && mg_sample_next(sample, &rest, &line); i++) {
        mg_split(&row, line, sample->separator);
        for (int column = 0; column < row.count && column < profile->count; column++)
            if (row.fields[column].size > 0)
                add_field(&profile->columns[column], row.fields[column]);
    }
    for (int column = 0; column < profile->count; column++)
        keep_distinct(&profile->columns[column]);
    return true;
}

void mg_profile_free(mg_profile *profile)
{
    free(profile->memory);
}

const mg_column_profile *mg_column_of(const mg_profile *profile, int column)
{
    static const mg_column_profile empty;
    return column >= 0 && column < profile->count ? &profile->columns[column] : &empty;
}

int mg_shared_values(const mg_profile *profile, int a, int b)
{
    const mg_column_profile *left = mg_column_of(profile, a), *right = mg_column_of(profile, b);
    int shared = 0;
    for (int i = 0, j = 0; i < left->distinct && j < right->distinct;) {
        const uint64_t x = left->hashes[i], y = right->hashes[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    return shared;
}
