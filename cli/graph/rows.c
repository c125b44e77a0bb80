/* rows.c: splits lines into fields, and finds a file's first rows and their separator.
 *
 * The separator ' ' stands for any run of spaces and tabs, and then a lone '#' starts a comment.
 * Python's tuples, (...), and a dictionary that ends the line, {...}, are one field each. */
#include "load.h"

static const char SEPARATORS[] = "\t;,|";

mg_line_kind mg_kind_of(mg_text line)
{
    if (line.size > 0 && (mg_is_digit(*line.start) || mg_is_letter(*line.start)))
        return MG_DATA_LINE;
    line = mg_trim(line);
    /* The backquotes are the fence of a pasted code block. */
    if (line.size > 0 && (*line.start == '#' || *line.start == '%' ||
                          (*line.start == '`' && mg_match(line, "```*"))))
        return MG_COMMENT_LINE;
    /* DOS ends a file with the byte 1a. Markdown and psql rule off a header with dashes. */
    const bool empty =
        strspn(line.start, " \t,;|\"\x1a") >= line.size ||
        (strspn(line.start, " |-+:") >= line.size && memmem(line.start, line.size, "---", 3));
    return empty ? MG_EMPTY_LINE : MG_DATA_LINE;
}

/* Returns the end of the tuple or dictionary that starts at `at`, or `at` if there is none. */
static const char *skip_python_value(const char *at, const char *end, char separator, int column)
{
    enum { LONGEST_TUPLE = 256 };
    if (*at == '{')
        return column >= 2 && end[-1] == '}' ? end : at;
    int depth = 0;
    for (const char *c = at; *at == '(' && c < end && c - at < LONGEST_TUPLE && *c != '\t'; c++) {
        depth += (*c == '(') - (*c == ')');
        if (depth == 0)
            return c + 1 == end || c[1] == separator || mg_is_blank(c[1]) ? c + 1 : at;
    }
    return at;
}

/* Reads any field that starts at `at`, and returns where it ends; or NULL if none is left. */
__attribute__((noinline)) static const char *scan_field(mg_row *row, int column, const char *at,
                                                        const char *end, char separator)
{
    const bool blanks = separator == ' ';
    while (at < end && mg_is_blank(*at) && (blanks || *at != separator))
        at++;
    if (blanks && (at == end || (*at == '#' && (at + 1 == end || mg_is_blank(at[1])))))
        return NULL;
    const char *start = at;
    const bool quoted = at < end && *at == '"';
    if (quoted) {
        for (at++; at < end && (*at != '"' || (at + 1 < end && at[1] == '"'));)
            at += *at == '"' ? 2 : 1;
        row->fields[column] = mg_trim(mg_between(start + 1, at));
        row->open_quote = at == end;
        start = at += at < end;
    } else if (at < end && (blanks || separator == ',')) {
        at = skip_python_value(at, end, separator, column);
    }
    while (at < end && (blanks ? !mg_is_blank(*at) : *at != separator))
        at++;
    const mg_text rest = mg_trim(mg_between(start, at));
    if (!quoted)
        row->fields[column] = rest;
    row->stray_quote |= quoted && rest.size > 0;
    /* Between blanks, text after a closing quote is another field. */
    return blanks && quoted && rest.size > 0 ? start - 1 : at;
}

/* The first byte from `at` on that is the separator, or comes before ')' in ASCII, as zeros, line
 * ends, blanks, quotes, '#' and '(' do. Tests eight at a time: x - y borrows only if x < y. */
static inline const char *find_stop(const char *at, char separator)
{
    static const uint64_t ONES = 0x0101010101010101;
    for (uint64_t word;; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        word = le64toh(word);
        const uint64_t borrows = (word - ONES * ')') | ((word ^ ONES * (uint8_t)separator) - ONES);
        const uint64_t stops = borrows & ~word & ONES << 7;
        if (stops)
            return at + __builtin_ctzll(stops) / 8;
    }
}

void mg_split(mg_load *load, mg_row *row, mg_text line, char separator)
{
    const char *at = line.start, *end = at + line.size;
    while (separator == ' ' && end > at && mg_is_blank(end[-1]))
        end--;
    row->open_quote = row->stray_quote = false;
    int width = 0;
    do {
        if ((size_t)width == row->capacity) {
            mg_check_size(load, row->number, 0, (size_t)width);
            row->fields = mg_grow(load, row->fields, &row->capacity, width + 4U, sizeof(mg_text));
        }
        const char *start = at;
        at = find_stop(at, separator);
        if (at > start && *start != '{' && (at == end || (at < end && *at == separator)))
            row->fields[width] = mg_between(start, at);
        else if (!(at = scan_field(row, width, start, end, separator)))
            break;
        width++;
    } while (at++ < end);
    row->count = row->width = width;
    while (separator != ' ' && row->count > 0 && row->fields[row->count - 1].size == 0)
        row->count--;
}

bool mg_next_row(mg_load *load, char separator)
{
    while (mg_next_line(load)) {
        if (mg_kind_of(load->row.line) == MG_DATA_LINE)
            mg_split(load, &load->row, load->row.line, separator);
        if (load->row.count > 0)
            return true;
    }
    return false;
}

/* Any quote closes, unless it is doubled, but only one that starts a field opens. */
bool mg_ends_in_quotes(mg_text line, size_t from, bool open, const char *separators)
{
    for (const char *at = line.start + from; at < line.start + line.size; at++)
        if (*at == '"' && open && at[1] == '"')
            at++;
        else if (*at == '"')
            open = !open && (at == line.start || strchr(separators, at[-1]));
    return open;
}

void mg_check_quotes(mg_load *load)
{
    if (load->row.open_quote)
        MG_REFUSE(load, "a quote is never closed");
    if (load->row.stray_quote)
        MG_REFUSE(load, "text follows a closing quote");
}

/* A bit for each of SEPARATORS that the line has outside quotes and Python's brackets. */
static unsigned separators_in(mg_text line)
{
    /* Blanks alone separate "1 2 0,5" and "1<TAB>2 0.5", but not "1<TAB>2 Main Street". */
    const char *end = line.start + line.size, *gap = line.start + strspn(line.start, MG_DIGITS);
    const char *next = mg_is_blank(*gap) ? gap + 1 + strspn(gap + 1, MG_DIGITS) : gap;
    if (gap > line.start && next > gap + 1 && next < end && mg_is_blank(*next) &&
        (*gap == ' ' || (*next == ' ' && strchr(MG_DIGITS "+-.{#", next[1]))))
        return 0;
    unsigned found = 0;
    for (const char *at = line.start; at < end; at++) {
        const char *separator = strchr(SEPARATORS, *at), *close = NULL;
        if (separator)
            found |= 1U << (separator - SEPARATORS);
        else if (*at == '"' || *at == '(')
            close = memchr(at + 1, *at == '(' ? ')' : '"', MIN((size_t)(end - at - 1), 4096));
        else if (*at == '{' && end[-1] == '}')
            break;
        at = close ? close : at;
    }
    return found;
}

/* The one that most rows have, the earliest of SEPARATORS if they tie. It must be in more than half
 * of the rows that could be split, or, since titles may outnumber those, in the last two. */
static char choose_separator(const mg_load *load)
{
    int votes[sizeof SEPARATORS] = {0}, best = 0, voters = 0;
    unsigned last = ~0U, last_two = 0;
    for (const mg_row *row = load->top; row < load->top + load->top_count; row++) {
        const unsigned found = separators_in(mg_trim(row->line));
        voters += found || mg_has_any(mg_trim(row->line), " \t");
        last_two = last & found;
        last = found;
        for (int i = 0; SEPARATORS[i]; i++)
            votes[i] += (found >> i & 1) != 0;
    }
    for (int i = 0; SEPARATORS[i]; i++)
        best = votes[i] > votes[best] ? i : best;
    return (char)(2 * votes[best] > voters || last_two >> best & 1 ? SEPARATORS[best] : ' ');
}

/* Runs of tabs align the columns, and leave no empty cells, if every row has equally many words. */
static bool is_aligned_by_tabs(mg_load *load)
{
    bool has_run = false;
    for (mg_row *row = load->top; row < load->top + load->top_count; row++) {
        mg_split(load, row, row->line, ' ');
        if (row->count != load->top->count || mg_has_any(row->line, " "))
            return false;
        has_run |= memmem(row->line.start, mg_trim(row->line).size, "\t\t", 2) != NULL;
    }
    return has_run && !load->options.columns && !load->options.format;
}

void mg_read_top(mg_load *load)
{
    for (int i = 0; i < MG_TOP_ROWS + 2; i++)
        load->top[i].line = mg_text_of("");
    mg_text rest = load->start, line;
    for (size_t number = 1; load->top_count < MG_TOP_ROWS && mg_take_line(&rest, &line); number++) {
        if (mg_kind_of(line) != MG_DATA_LINE)
            continue;
        bool open = mg_ends_in_quotes(line, 0, false, SEPARATORS);
        for (mg_text next; open && mg_take_line(&rest, &next); number++) {
            line = mg_between(line.start, next.start + next.size);
            open = mg_ends_in_quotes(line, line.size - next.size, true, SEPARATORS);
        }
        load->top[load->top_count++] = (mg_row){.line = line, .number = number};
    }
    load->separator = choose_separator(load);
    if (load->separator == '\t' && is_aligned_by_tabs(load))
        load->separator = ' ';
    for (mg_row *row = load->top; row < load->top + load->top_count; row++) {
        /* "1 2" above rows with tabs is no title. */
        const bool spaced = load->separator == '\t' && !mg_has_any(row->line, "\t") &&
                            strspn(row->line.start, MG_DIGITS " .") >= row->line.size;
        mg_split(load, row, row->line, (char)(spaced ? ' ' : load->separator));
    }
}

bool mg_is_dictionary(mg_text field)
{
    return field.size >= 2 && field.start[0] == '{' && field.start[field.size - 1] == '}';
}

bool mg_find_attribute(mg_text dictionary, mg_text key, mg_text *value)
{
    const char *end = dictionary.start + dictionary.size;
    for (const char *at = dictionary.start + 1;
         at < end && (at = memmem(at, (size_t)(end - at), key.start, key.size)); at++) {
        const char *after = at + key.size;
        if (after + 2 > end || (at[-1] != '\'' && at[-1] != '"') || *after != at[-1])
            continue;
        after += 1 + (after[1] == '"'); /* doubled, in a quoted field */
        if (*after == ':') {
            *value = mg_trim((mg_text){after + 1, strcspn(after + 1, ",}")});
            return true;
        }
    }
    return false;
}
