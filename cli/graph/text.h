/* text.h: pieces of text that point into a line, and the splitting of a line into fields. */
#ifndef MG_GRAPH_TEXT_H
#define MG_GRAPH_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *start;
    size_t size;
} mg_text;

/* The arguments for "%.*s" in a message. */
#define MG_SHOW(text) (int)((text).size < 60 ? (text).size : 60), (text).start

enum { MG_MAX_FIELDS = 256 };

typedef enum { MG_QUOTES_OK, MG_QUOTES_OPEN, MG_QUOTES_STRAY } mg_quotes;

typedef struct {
    int count;        /* without the empty fields at the end */
    int separators;   /* those outside quotes; 0 when splitting at blanks */
    mg_quotes quotes; /* OPEN: the line ends inside quotes. STRAY: text follows a closing quote. */
    mg_text fields[MG_MAX_FIELDS]; /* trimmed and unquoted; a doubled quote stays doubled */
} mg_row;

/* Splits at `separator`; ' ' stands for any run of spaces and tabs, and then a lone '#' starts a
 * comment and {...} is one field. Fields past MG_MAX_FIELDS are left out. */
void mg_split(mg_row *row, mg_text line, char separator);

/* Empty if the row has no such column. */
static inline mg_text mg_field(const mg_row *row, int column)
{
    return column >= 0 && column < row->count ? row->fields[column] : (mg_text){"", 0};
}

static inline bool mg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

mg_text mg_text_of(const char *string);
mg_text mg_trim(mg_text text);
bool mg_text_same(mg_text a, mg_text b);

/* These three ignore ASCII case. */
bool mg_text_is(mg_text text, const char *word);
bool mg_text_starts(mg_text text, const char *prefix);
bool mg_text_ends(mg_text text, const char *suffix);

/* Whether the text, without its case, spaces and punctuation, is in the list " one two ". */
bool mg_text_among(mg_text text, const char *words);

/* Takes the first line off *rest. False if *rest is empty. */
bool mg_take_line(mg_text *rest, mg_text *line);

/* A line that is empty, a comment, or the fence of a pasted code block. */
static inline bool mg_is_remark(mg_text line)
{
    return line.size == 0 || line.start[0] == '#' || line.start[0] == '%' ||
           (line.start[0] == '`' && mg_text_starts(line, "```"));
}

#endif
