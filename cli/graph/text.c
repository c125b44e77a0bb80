/* text.c: compares and cuts pieces of text. */
#include "text.h"

#include <stdarg.h>
#include <stdio.h>

mg_text mg_trim(mg_text text)
{
    const char *start = text.start, *end = start + text.size;
    while (start < end && mg_is_blank(*start))
        start++;
    while (end > start && mg_is_blank(end[-1]))
        end--;
    return mg_between(start, end);
}

mg_text mg_after_last(mg_text text, char mark)
{
    const char *last = memrchr(text.start, mark, text.size);
    return last ? mg_between(last + 1, text.start + text.size) : text;
}

bool mg_same(mg_text a, mg_text b)
{
    return a.size == b.size && memcmp(a.start, b.start, a.size) == 0;
}

bool mg_has_any(mg_text text, const char *characters)
{
    while (*characters && !memchr(text.start, *characters, text.size))
        characters++;
    return *characters != '\0';
}

bool mg_match(mg_text text, const char *patterns)
{
    for (const char *pattern = patterns;; pattern++) {
        const size_t size = strcspn(pattern, "|"), head = strcspn(pattern, "*|");
        const size_t tail = head < size ? size - head - 1 : 0;
        if ((head < size ? text.size >= head + tail : text.size == size) &&
            strncasecmp(text.start, pattern, head) == 0 &&
            strncasecmp(text.start + text.size - tail, pattern + size - tail, tail) == 0)
            return true;
        pattern += size;
        if (!*pattern)
            return false;
    }
}

mg_words mg_words_of(mg_text text, const char *gap)
{
    mg_words words;
    size_t size = 0;
    for (size_t i = 0; i <= text.size && size + 1 < sizeof words.text; i++) {
        const char c = *(i < text.size ? text.start + i : " ");
        if (mg_is_letter(c) || mg_is_digit(c) || c & 0x80)
            words.text[size++] = (char)(mg_is_letter(c) ? c | 0x20 : c);
        else if (*gap && size > 0 && words.text[size - 1] != *gap)
            words.text[size++] = *gap;
    }
    words.text[size] = '\0';
    return words;
}

bool mg_match_letters(mg_text text, const char *patterns)
{
    return mg_match(mg_text_of(mg_words_of(text, "").text), patterns);
}

bool mg_take_line(mg_text *rest, mg_text *line)
{
    if (rest->size == 0)
        return false;
    const char *end = rest->start + strcspn(rest->start, "\r\n");
    *line = mg_between(rest->start, end);
    end += end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0';
    *rest = mg_between(end, rest->start + rest->size);
    return true;
}

void mg_add_text(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void mg_make_printable(char *text)
{
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\177')
            *c = ' ';
}
