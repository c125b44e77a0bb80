#include "lines.h"

#include "foreign.h"

#include <stdlib.h>
#include <string.h>

/* The buffer holds the text that is waiting and a new chunk, which UTF-16 makes half as long
 * again; such a chunk is read into the far end and decoded from there. */
enum { MAX_LINE = 1 << 20, MAX_LONG_LINE = 1 << 30, CHUNK = 1 << 17, SPARE = 3 * CHUNK };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool mg_lines_open(mg_lines *lines, mg_load *load, mg_source *source)
{
    *lines = (mg_lines){
        .load = load, .source = source, .longest = MAX_LINE, .capacity = MAX_LINE + SPARE};
    lines->buffer = malloc(lines->capacity);
    return lines->buffer || MG_OUT_OF_MEMORY(load);
}

void mg_lines_close(mg_lines *lines)
{
    free(lines->buffer);
}

void mg_lines_allow_long(mg_lines *lines)
{
    lines->longest = MAX_LONG_LINE;
}

static bool detect_encoding(mg_lines *lines, const char *bytes, size_t size)
{
    lines->started = true;
    if (!mg_check_not_binary_format(lines->load, (mg_text){bytes, size}))
        return false;
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        lines->encoding = MG_UTF16_LITTLE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        lines->encoding = MG_UTF16_BIG;
    return true;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[more] | code >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
    return out;
}

static size_t decode_utf16(mg_lines *lines, char *out, const unsigned char *in, size_t size)
{
    const size_t high = lines->encoding == MG_UTF16_LITTLE;
    char *at = out;
    for (size_t i = 0; i + 1 < size; i += 2) {
        const uint32_t unit = (uint32_t)in[i + high] << 8 | in[i + 1 - high];
        const bool is_high = unit >> 10 == 0x36, is_low = unit >> 10 == 0x37;
        if (is_low && lines->high_surrogate)
            at = put_utf8(at, 0x10000 + ((lines->high_surrogate & 0x3ff) << 10 | (unit & 0x3ff)));
        else if (!is_high)
            at = put_utf8(at, unit);
        lines->high_surrogate = is_high ? unit : 0;
    }
    if (size % 2)
        mg_load_error(lines->load, 0,
                      "the UTF-16 text ends inside a character: the file is cut short");
    return (size_t)(at - out);
}

/* Turns CR and CRLF into LF, in place. Returns the new size. */
static size_t unify_line_ends(mg_lines *lines, char *text, size_t size)
{
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        at += lines->after_cr && text[at] == '\n';
        const char *cr = memchr(text + at, '\r', size - at);
        const size_t length = cr ? (size_t)(cr - text) - at : size - at;
        if (kept != at)
            memmove(text + kept, text + at, length);
        kept += length;
        at += length + (cr != NULL);
        lines->after_cr = cr != NULL;
        if (cr)
            text[kept++] = '\n';
    }
    return kept;
}

static uint64_t line_at(const mg_lines *lines, const char *position)
{
    uint64_t number = lines->number + 1;
    for (const char *c = lines->buffer + lines->begin; c < position; c++)
        number += *c == '\n';
    return number;
}

static bool grow_buffer(mg_lines *lines)
{
    char *larger = realloc(lines->buffer, 2 * lines->capacity);
    if (!larger)
        return MG_OUT_OF_MEMORY(lines->load);
    lines->buffer = larger;
    lines->capacity *= 2;
    return true;
}

/* Reads one more chunk. */
static bool fill(mg_lines *lines)
{
    if (lines->begin > 0)
        memmove(lines->buffer, lines->buffer + lines->begin, lines->end - lines->begin);
    lines->end -= lines->begin;
    lines->begin = 0;
    if (lines->end + SPARE > lines->capacity && !grow_buffer(lines))
        return false;

    char *text = lines->buffer + lines->end, *chunk = lines->buffer + lines->capacity - CHUNK;
    if (lines->started && lines->encoding == MG_UTF8)
        chunk = text;
    size_t size = mg_source_read(lines->source, chunk, CHUNK);
    lines->finished = size < CHUNK;
    if (!lines->started && !detect_encoding(lines, chunk, size))
        return false;
    if (lines->encoding != MG_UTF8)
        size = decode_utf16(lines, text, (const unsigned char *)chunk, size);
    else if (chunk != text)
        memcpy(text, chunk, size);
    size = unify_line_ends(lines, text, size);
    lines->end += size;

    if (lines->load->failed)
        return false;
    const char *zero = memchr(text, '\0', size);
    if (zero)
        return MG_REFUSE(lines->load, line_at(lines, zero), "a zero byte: this is not a text file");
    return true;
}

/* Takes the text up to the first line end that lies at least `skip` bytes on. */
static bool take(mg_lines *lines, mg_text *line, size_t skip)
{
    for (size_t searched = skip;;) {
        const char *start = lines->buffer + lines->begin;
        const size_t waiting = lines->end - lines->begin;
        const char *end = memchr(start + searched, '\n', waiting - searched);
        if (end || (lines->finished && waiting > skip)) {
            *line = (mg_text){start, end ? (size_t)(end - start) : waiting};
            lines->begin += line->size + (end != NULL);
            lines->unterminated = !end;
            lines->number++;
            return true;
        }
        if (lines->finished)
            return false;
        if (waiting > lines->longest)
            return MG_REFUSE(lines->load, lines->number + 1, "the line is longer than %s",
                             lines->longest > MAX_LINE ? "1 GiB" : "1 MiB");
        searched = waiting;
        if (!fill(lines))
            return false;
    }
}

/* Files that were joined with cat have a mark at the start of each part. */
static mg_text without_mark(mg_text text)
{
    const size_t size = sizeof BYTE_ORDER_MARK - 1;
    if (text.size >= size && memcmp(text.start, BYTE_ORDER_MARK, size) == 0)
        return (mg_text){text.start + size, text.size - size};
    return text;
}

bool mg_lines_next(mg_lines *lines, mg_text *line)
{
    if (lines->load->failed || !take(lines, line, 0))
        return false;
    *line = without_mark(*line);
    return true;
}

bool mg_lines_extend(mg_lines *lines, mg_text *line)
{
    if (lines->unterminated)
        return false;
    lines->begin = (size_t)(line->start - lines->buffer);
    return take(lines, line, line->size + 1);
}

bool mg_lines_next_data(mg_lines *lines, mg_text *line)
{
    while (mg_lines_next(lines, line))
        if (!mg_is_remark(mg_trim(*line)))
            return true;
    return false;
}

bool mg_lines_next_row(mg_lines *lines, mg_row *row)
{
    for (mg_text line; mg_lines_next(lines, &line);) {
        if (mg_split_plain(row, line, ' '))
            return true;
        if (mg_is_remark(line))
            continue;
        mg_split(row, line, ' ');
        if (row->count > 0 && !mg_is_remark(row->fields[0]))
            return true;
    }
    return false;
}

mg_text mg_lines_peek(mg_lines *lines)
{
    while (!lines->load->failed && !lines->finished && lines->end - lines->begin <= MAX_LINE)
        fill(lines);
    mg_text text = {lines->buffer + lines->begin, lines->end - lines->begin};
    const char *last = lines->finished ? NULL : memrchr(text.start, '\n', text.size);
    if (last)
        text.size = (size_t)(last + 1 - text.start);
    return without_mark(text);
}
