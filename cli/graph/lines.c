/* lines.c: a file's bytes as numbered lines of UTF-8, whatever their encoding and line ends. */
#include "load.h"

#include <errno.h>

/* ROOM is for a chunk once it has been converted. */
enum { MAX_LINE = 1 << 20, MAX_LONG_LINE = 1 << 30, CHUNK = 1 << 17, ROOM = 4 * CHUNK };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A byte-order mark names the encoding, or else --encoding does. NULL is UTF-8. */
static const char *find_encoding(mg_load *load)
{
    static const struct {
        mg_text bytes;
        const char *encoding;
    } marks[] = {{{"\xff\xfe\0\0", 4}, "UTF-32LE"},
                 {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
                 {{"\xff\xfe", 2}, "UTF-16LE"},
                 {{"\xfe\xff", 2}, "UTF-16BE"},
                 {{BYTE_ORDER_MARK, 3}, NULL}};
    const mg_text head = mg_first_bytes(load);
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (mg_same((mg_text){head.start, MIN(head.size, marks[i].bytes.size)}, marks[i].bytes))
            return marks[i].encoding;
    return load->options.encoding;
}

/* Puts the next chunk at `text` as UTF-8, and returns its size. */
static size_t read_chunk(mg_load *load, char *text)
{
    char *in = load->lines.converter ? load->lines.raw : text, *out = text;
    size_t size = load->lines.raw_size, room = ROOM;
    size += mg_read_bytes(load, in + size, CHUNK - size);
    load->lines.finished = size < CHUNK;
    if (!load->lines.converter)
        return size;
    /* A chunk may end inside a character, whose bytes wait for the next. */
    if (iconv(load->lines.converter, &in, &size, &out, &room) == (size_t)-1 &&
        (errno == EILSEQ || load->lines.finished))
        mg_refuse_at(load, 0,
                     "the text is cut short, or not in the encoding that its byte-order mark or "
                     "--encoding gives");
    if (load->lines.finished) /* windows-1255 holds a letter back, in case an accent follows */
        iconv(load->lines.converter, NULL, NULL, &out, &room);
    memmove(load->lines.raw, in, size);
    load->lines.raw_size = size;
    return (size_t)(out - text);
}

/* Drops the lines that have been taken, and adds a chunk. */
static void fill(mg_load *load)
{
    const size_t kept = load->lines.end - load->lines.begin;
    char *text = load->lines.text =
        mg_grow(load, load->lines.text, &load->lines.capacity, kept + ROOM + MG_PADDING, 1);
    if (load->lines.begin > 0)
        memmove(text, text + load->lines.begin, kept);
    const size_t size = read_chunk(load, text + kept);
    text[kept + size] = '\0';
    load->lines.begin = 0;
    load->lines.end = kept + size;
    load->lines.has_cr |= memchr(text + kept, '\r', size) != NULL;
    if (strlen(text + kept) < size) {
        mg_check_not_foreign(load, MG_BY_BYTES, mg_first_bytes(load));
        mg_refuse_at(load, 0,
                     "a zero byte: this is not a text file, or it needs --encoding UTF-16LE or the "
                     "like");
    }
}

/* Files that were joined with cat have a mark at the start of each part. */
static const char *skip_mark(const char *text)
{
    return *text == *BYTE_ORDER_MARK && strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? text + 3 : text;
}

/* Takes the text up to the first line end that lies at least `skip` bytes on. */
static inline bool take(mg_load *load, size_t skip)
{
    const char *start;
    size_t size = skip;
    for (;; fill(load)) {
        start = load->lines.text + load->lines.begin;
        size = load->lines.has_cr ? size + strcspn(start + size, "\r\n")
                                  : (size_t)(strchrnul(start + size, '\n') - start);
        /* A CR at the very end may be half of a CRLF. */
        if (load->lines.finished || load->lines.begin + size + 1 < load->lines.end)
            break;
        if (skip > 0 && size > MAX_LINE)
            MG_REFUSE(load, "a quote is not closed within 1 MiB");
        if (size > (load->lines.allow_long ? MAX_LONG_LINE : MAX_LINE))
            mg_refuse_at(load, load->lines.number + 1, "the line is longer than 1 %s",
                         load->lines.allow_long ? "GiB" : "MiB");
    }
    const char *end = start + size;
    load->row.line = mg_between(skip_mark(start), end);
    load->lines.begin += size + 1;
    if (*end != '\n') {
        load->lines.begin += *end ? end[1] == '\n' : -1;
        load->lines.unterminated = !*end;
        if (!*end && size == skip)
            return false;
    }
    load->lines.number++;
    return true;
}

bool mg_next_line(mg_load *load)
{
    const bool found = take(load, 0);
    load->row.number = load->lines.number;
    load->row.count = load->row.width = 0;
    return found;
}

bool mg_extend_line(mg_load *load)
{
    const size_t next = load->lines.begin;
    load->lines.begin = (size_t)(load->row.line.start - load->lines.text);
    return take(load, next - load->lines.begin);
}

void mg_open_lines(mg_load *load)
{
    const char *encoding = find_encoding(load);
    if (load->lines.converter)
        iconv_close(load->lines.converter);
    memset(&load->lines, 0, sizeof load->lines);
    iconv_t converter = encoding ? iconv_open("UTF-8", encoding) : NULL;
    if ((intptr_t)converter == -1)
        mg_refuse_at(load, 0, "the encoding '%s' is unknown: 'iconv -l' lists them", encoding);
    load->lines.converter = converter;
    load->lines.raw = converter ? mg_resize(load, NULL, CHUNK) : NULL;
    do
        fill(load);
    while (!load->lines.finished && load->lines.end <= MAX_LINE);

    /* If the first line is longer than that, a part of it must do. */
    const char *start = skip_mark(load->lines.text), *end = load->lines.text + load->lines.end;
    while (!load->lines.finished && end > start && end[-1] != '\n' && end[-1] != '\r')
        end--;
    const mg_text lines = end > start ? mg_between(start, end) : mg_text_of(start);
    load->start = (mg_text){mg_copy_text(load, NULL, lines), lines.size};
}
