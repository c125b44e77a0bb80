#include "source.h"

#include <errno.h>
#include <string.h>

static size_t read_stored(mg_source *source, void *out, size_t size)
{
    if (source->file) {
        size = feof(source->file) ? 0 : fread(out, 1, size, source->file);
        if (ferror(source->file))
            source->error = strerror(errno);
    } else {
        if (size > source->size - source->position)
            size = source->size - source->position;
        if (size > 0)
            memcpy(out, source->memory + source->position, size);
    }
    source->position += size;
    return size;
}

static bool has_input(mg_source *source)
{
    if (source->stream.avail_in == 0) {
        source->stream.next_in = source->stored;
        source->stream.avail_in = (uInt)read_stored(source, source->stored, sizeof source->stored);
    }
    return source->stream.avail_in > 0;
}

static void start(mg_source *source)
{
    source->started = true;
    if (!has_input(source) || source->stored[0] != 0x1f || source->stored[1] != 0x8b)
        return;
    source->gzip = inflateInit2(&source->stream, MAX_WBITS + 16) == Z_OK;
    if (!source->gzip)
        source->error = "out of memory";
}

/* A gzip file is any number of members, perhaps padded with zeros. */
static size_t read_gzip(mg_source *source, char *out, size_t size)
{
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)size;
    while (stream->avail_out > 0 && !source->error) {
        const bool more = has_input(source);
        if (!source->inside_member && !more)
            break;
        if (!source->inside_member && *stream->next_in == 0) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        const int status = inflate(stream, Z_NO_FLUSH);
        source->inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_BUF_ERROR)
            source->error = "the gzip stream ends early: the file is cut short";
        else if (status != Z_OK)
            source->error = status == Z_MEM_ERROR ? "out of memory" : "the gzip stream is corrupt";
    }
    return size - stream->avail_out;
}

size_t mg_source_read(mg_source *source, char *out, size_t size)
{
    if (!source->started)
        start(source);
    if (source->error)
        return 0;
    if (source->gzip)
        return read_gzip(source, out, size);

    z_stream *stream = &source->stream;
    const size_t held = stream->avail_in < size ? stream->avail_in : size;
    memcpy(out, stream->next_in, held);
    stream->next_in += held;
    stream->avail_in -= (uInt)held;
    return held + read_stored(source, out + held, size - held);
}

void mg_source_free(mg_source *source)
{
    if (source->gzip)
        inflateEnd(&source->stream);
}
