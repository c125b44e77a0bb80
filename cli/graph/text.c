#include "text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

mg_text mg_text_of(const char *string)
{
    return (mg_text){string, strlen(string)};
}

static const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && is_blank(*at) && (*at != separator || separator == ' '))
        at++;
    return at;
}

mg_text mg_trim(mg_text text)
{
    const char *end = text.start + text.size, *start = skip_padding(text.start, end, ' ');
    while (end > start && is_blank(end[-1]))
        end--;
    return (mg_text){start, (size_t)(end - start)};
}

bool mg_text_same(mg_text a, mg_text b)
{
    return a.size == b.size && memcmp(a.start, b.start, a.size) == 0;
}

bool mg_text_starts(mg_text text, const char *prefix)
{
    const size_t size = strlen(prefix);
    return text.size >= size && strncasecmp(text.start, prefix, size) == 0;
}

bool mg_text_is(mg_text text, const char *word)
{
    return text.size == strlen(word) && mg_text_starts(text, word);
}

bool mg_text_ends(mg_text text, const char *suffix)
{
    const size_t size = strlen(suffix);
    return text.size >= size && mg_text_is((mg_text){text.start + text.size - size, size}, suffix);
}

bool mg_text_among(mg_text text, const char *words)
{
    char word[32] = " ";
    size_t size = 1;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = (unsigned char)text.start[i];
        if (size + 2 >= sizeof word)
            return false;
        if (isalnum(c) || c > 127)
            word[size++] = (char)tolower(c);
    }
    word[size] = ' ';
    return strstr(words, word) != NULL;
}

bool mg_take_line(mg_text *rest, mg_text *line)
{
    if (rest->size == 0)
        return false;
    const char *end = memchr(rest->start, '\n', rest->size);
    *line = (mg_text){rest->start, end ? (size_t)(end - rest->start) : rest->size};
    const size_t taken = line->size + (end != NULL);
    *rest = (mg_text){rest->start + taken, rest->size - taken};
    return true;
}

/* `at` is just past the opening quote. Returns the place just past the closing one. */
static const char *scan_quoted(mg_row *row, mg_text *field, const char *at, const char *end)
{
    const char *start = at;
    while (at < end && (*at != '"' || (at + 1 < end && at[1] == '"')))
        at += *at == '"' ? 2 : 1;
    *field = mg_trim((mg_text){start, (size_t)(at - start)});
    if (at < end)
        return at + 1;
    row->quotes = MG_QUOTES_OPEN;
    return end;
}

static void split_at_blanks(mg_row *row, const char *at, const char *end)
{
    while ((at = skip_padding(at, end, ' ')) < end && row->count < MG_MAX_FIELDS) {
        if (*at == '#' && (at + 1 == end || is_blank(at[1])))
            return;
        mg_text *field = &row->fields[row->count++];
        const char *start = at;
        if (*at == '"') {
            at = scan_quoted(row, field, at + 1, end);
            if (at < end && !is_blank(*at))
                row->quotes = MG_QUOTES_STRAY;
            continue;
        }
        if (*at == '{' && row->count > 2 && end[-1] == '}')
            at = end;
        while (at < end && !is_blank(*at))
            at++;
        *field = (mg_text){start, (size_t)(at - start)};
    }
}

static void split_at(mg_row *row, const char *at, const char *end, char separator)
{
    for (; row->separators < MG_MAX_FIELDS; row->separators++, at++) {
        mg_text *field = &row->fields[row->separators];
        at = skip_padding(at, end, separator);
        const char *start = at;
        const bool quoted = at < end && *at == '"';
        if (quoted)
            start = at = skip_padding(scan_quoted(row, field, at + 1, end), end, separator);
        while (at < end && *at != separator)
            at++;
        if (!quoted)
            *field = mg_trim((mg_text){start, (size_t)(at - start)});
        else if (at > start)
            row->quotes = MG_QUOTES_STRAY;
        if (field->size > 0)
            row->count = row->separators + 1;
        if (at == end)
            return;
    }
}

void mg_split(mg_row *row, mg_text line, char separator)
{
    row->count = row->separators = 0;
    row->quotes = MG_QUOTES_OK;
    if (separator == ' ') {
        line = mg_trim(line);
        split_at_blanks(row, line.start, line.start + line.size);
    } else {
        split_at(row, line.start, line.start + line.size, separator);
    }
}
