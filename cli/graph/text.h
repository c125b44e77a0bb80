/* text.h: pieces of text that point into a line, and ways to compare them. */
#ifndef MG_GRAPH_TEXT_H
#define MG_GRAPH_TEXT_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t size;
} mg_text;

/* The arguments for "%.*s" in a message. */
#define MG_SHOW(text) (int)((text).size < 60 ? (text).size : 60), (text).start
#define MG_DIGITS "0123456789"

static inline mg_text mg_between(const char *start, const char *end)
{
    return (mg_text){start, (size_t)(end - start)};
}

static inline mg_text mg_text_of(const char *string)
{
    return (mg_text){string, strlen(string)};
}

static inline bool mg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool mg_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool mg_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Reads from four to eight digits without a loop, whose length the processor could not predict. Two
 * loads, which may overlap, put them at the end of a word; then neighbours are joined into pairs,
 * fours and the whole. */
static inline bool mg_parse_digit_word(const char *text, size_t size, uint64_t *value)
{
    uint32_t first, last;
    memcpy(&first, text, sizeof first);
    memcpy(&last, text + size - sizeof last, sizeof last);
    uint64_t word = (uint64_t)(le32toh(first) ^ 0x30303030) << 8 * (8 - size) |
                    (uint64_t)(le32toh(last) ^ 0x30303030) << 32;
    const uint64_t others = (word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return others == 0;
}

/* Digits alone, within 64 bits. */
static inline bool mg_parse_digits(mg_text text, uint64_t *value)
{
    enum { SAFE_DIGITS = 19 };
    if (text.size >= 4 && text.size <= 8)
        return mg_parse_digit_word(text.start, text.size, value);
    uint64_t sum = 0;
    if (text.size > 8 && !mg_parse_digit_word(text.start, 8, &sum))
        return false;
    for (size_t i = text.size > 8 ? 8 : 0; i < text.size; i++) {
        const uint64_t digit = (uint64_t)(text.start[i] - '0');
        if (digit > 9 || (i >= SAFE_DIGITS && sum > (UINT64_MAX - digit) / 10))
            return false;
        sum = sum * 10 + digit;
    }
    *value = sum;
    return text.size > 0;
}

mg_text mg_trim(mg_text text);
mg_text mg_after_last(mg_text text, char mark); /* all of the text if it has no mark */
bool mg_same(mg_text a, mg_text b);
bool mg_has_any(mg_text text, const char *characters);

/* Whether the text fits one of the patterns in a list such as "yes|no|*.csv", in whatever case.
 * A pattern may have one '*', which stands for any text. */
bool mg_match(mg_text text, const char *patterns);

typedef struct {
    char text[128];
} mg_words;

/* The first words of a text in lower case, each followed by `gap`. Punctuation only parts them. */
mg_words mg_words_of(mg_text text, const char *gap);

/* mg_match, but without the text's blanks and punctuation: "Is_Directed" fits "isdirected". */
bool mg_match_letters(mg_text text, const char *patterns);

/* Takes the first line off *rest, which must lie in a string. False if *rest is empty. */
bool mg_take_line(mg_text *rest, mg_text *line);

/* Appends to a string in a buffer of `size` bytes, as much as fits. */
void mg_add_text(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Turns control codes into spaces, so that text from a file cannot command the terminal. */
void mg_make_printable(char *text);

#endif
