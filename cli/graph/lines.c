#include "lines.h"

#include <stdlib.h>
#include <string.h>

/* The buffer holds up to MAX_LINE of old text and a new chunk, which UTF-16 makes half as long
 * again; the chunk is read into the far end and decoded from there. */
enum { MAX_LINE = 1 << 20, CHUNK = 1 << 17, BUFFER = MAX_LINE + 3 * CHUNK };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool mg_lines_open(mg_lines *lines, mg_load *load, mg_source *source)
{
    *lines = (mg_lines){.load = load, .source = source, .buffer = malloc(BUFFER)};
    return lines->buffer || MG_OUT_OF_MEMORY(load);
}

void mg_lines_close(mg_lines *lines)
{
    free(lines->buffer);
}

static const char *archive_format(const char *bytes, size_t size)
{
    static const struct {
        size_t offset;
        const char *magic, *format;
    } archives[] = {{0, "PK\3\4", "zip"},    {0, "\3757zXZ", "xz"},
                    {4, "1AY&SY", "bzip2"},  {0, "\x28\xb5\x2f\xfd", "zstd"},
                    {0, "\x1f\x8b", "gzip"}, {257, "ustar", "tar"}};
    for (size_t i = 0; i < sizeof archives / sizeof *archives; i++) {
        const size_t offset = archives[i].offset, length = strlen(archives[i].magic);
        if (size >= offset + length && memcmp(bytes + offset, archives[i].magic, length) == 0 &&
            (offset < 257 || bytes[offset - 1] == '\0'))
            return archives[i].format;
    }
    return NULL;
}

static bool detect_encoding(mg_lines *lines, const char *bytes, size_t size)
{
    lines->started = true;
    const char *archive = archive_format(bytes, size);
    if (archive)
        return MG_REFUSE(lines->load, 1, "this is a %s file: unpack it, or save the graph as text",
                         archive);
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
    if (size % 2 && !lines->source->error)
        lines->source->error = "the UTF-16 text ends inside a character: the file is cut short";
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

static uint64_t line_at(const mg_lines *lines, const char *place)
{
    uint64_t number = lines->number + 1;
    for (const char *c = lines->buffer + lines->begin; c < place; c++)
        number += *c == '\n';
    return number;
}

/* Reads one more chunk. Needs no more than MAX_LINE to be waiting. */
static bool fill(mg_lines *lines)
{
    memmove(lines->buffer, lines->buffer + lines->begin, lines->end - lines->begin);
    lines->end -= lines->begin;
    lines->begin = 0;

    char *text = lines->buffer + lines->end, *chunk = lines->buffer + BUFFER - CHUNK;
    size_t size = mg_source_read(lines->source, chunk, CHUNK);
    lines->finished = size < CHUNK;
    if (!lines->started && !detect_encoding(lines, chunk, size))
        return false;
    if (lines->encoding == MG_UTF8)
        memcpy(text, chunk, size);
    else
        size = decode_utf16(lines, text, (const unsigned char *)chunk, size);
    size = unify_line_ends(lines, text, size);
    lines->end += size;

    if (lines->source->error)
        return MG_REFUSE(lines->load, line_at(lines, text + size), "%s", lines->source->error);
    const char *zero = memchr(text, '\0', size);
    if (zero)
        return MG_REFUSE(lines->load, line_at(lines, zero), "a zero byte: this is not a text file");
    mg_load_progress(lines->load, "reading", lines->source->position, lines->source->size);
    return true;
}

/* Takes the text up to the first line end that lies at least `skip` bytes on. */
static bool take(mg_lines *lines, mg_text *line, size_t skip)
{
    for (;;) {
        const char *start = lines->buffer + lines->begin;
        const size_t waiting = lines->end - lines->begin;
        const char *end = memchr(start + skip, '\n', waiting - skip);
        if (end || (lines->finished && waiting > skip)) {
            *line = (mg_text){start, end ? (size_t)(end - start) : waiting};
            lines->begin += line->size + (end != NULL);
            lines->unterminated = !end;
            lines->number++;
            return true;
        }
        if (lines->finished)
            return false;
        if (waiting > MAX_LINE)
            return MG_REFUSE(lines->load, lines->number + 1, "the line is longer than 1 MiB");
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

bool mg_lines_next_row(mg_lines *lines, mg_row *row)
{
    for (mg_text line; mg_lines_next(lines, &line);) {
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
    while (!lines->finished && text.size > 0 && text.start[text.size - 1] != '\n')
        text.size--;
    return without_mark(text);
}
