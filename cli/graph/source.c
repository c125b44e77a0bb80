#include "source.h"

#include "libarchive.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* No layer may give more than FREE_MIB, plus MAX_EXPANSION times the stored bytes read so far.
 * Edge lists compress by a factor of 3 to 30, and a bomb by 1,000 or more. */
enum { FREE_MIB = 32, MAX_EXPANSION = 200, MAX_LAYERS = 6, BLOCK = 1 << 15 };

typedef struct {
    mg_source source;
    mg_storage storage;
} stored_layer;

typedef struct {
    mg_source source;
    z_stream stream;
    bool inside_member;
    unsigned char input[BLOCK];
} gzip_layer;

void *mg_source_push(mg_source **top, mg_load *load, size_t size)
{
    mg_source *layer = calloc(1, size);
    if (!layer) {
        mg_load_error(load, 0, "out of memory");
        return NULL;
    }
    layer->load = load;
    layer->below = *top;
    return *top = layer;
}

static size_t produce_stored(mg_source *source, char *out, size_t size)
{
    const mg_storage *storage = &((stored_layer *)source)->storage;
    if (storage->file) {
        size = feof(storage->file) ? 0 : fread(out, 1, size, storage->file);
        if (ferror(storage->file))
            mg_load_error(source->load, 0, "%s", strerror(errno));
    } else {
        if (size > storage->size - source->produced)
            size = storage->size - source->produced;
        if (size > 0)
            memcpy(out, storage->memory + source->produced, size);
    }
    mg_load_progress(source->load, "reading", source->produced + size, storage->size);
    return size;
}

/* A gzip file is any number of members, perhaps padded with zeros. */
static size_t produce_inflated(mg_source *source, char *out, size_t size)
{
    gzip_layer *gzip = (gzip_layer *)source;
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)size;
    while (stream->avail_out > 0 && !source->load->failed) {
        if (stream->avail_in == 0) {
            stream->next_in = gzip->input;
            stream->avail_in = (uInt)mg_source_read(source->below, (char *)gzip->input, BLOCK);
        }
        if (!gzip->inside_member && stream->avail_in == 0)
            break;
        if (!gzip->inside_member && *stream->next_in == 0) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        const int status = inflate(stream, Z_NO_FLUSH);
        gzip->inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            mg_load_error(source->load, 0, "%s",
                          status == Z_BUF_ERROR
                              ? "the gzip stream ends early: the file is cut short"
                          : status == Z_MEM_ERROR ? "out of memory"
                                                  : "the gzip stream is corrupt");
    }
    return size - stream->avail_out;
}

static void release_gzip(mg_source *source)
{
    inflateEnd(&((gzip_layer *)source)->stream);
}

/* zlib is always there, so gzip does not need libarchive. */
static bool push_gzip(mg_source **top)
{
    mg_load *load = (*top)->load;
    gzip_layer *gzip = mg_source_push(top, load, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, MAX_WBITS + 16) != Z_OK)
        return MG_OUT_OF_MEMORY(load);
    gzip->source.produce = produce_inflated;
    gzip->source.release = release_gzip;
    return true;
}

static void check_expansion(const mg_source *source)
{
    const mg_source *stored = source;
    while (stored->below)
        stored = stored->below;
    if (source->produced > ((uint64_t)FREE_MIB << 20) + MAX_EXPANSION * stored->produced)
        mg_load_error(source->load, 0,
                      "it expands beyond the limit of %d MiB plus %d times its size; if you trust "
                      "it, unpack it first",
                      FREE_MIB, MAX_EXPANSION);
}

static size_t produce_all(mg_source *source, char *out, size_t size)
{
    size_t done = 0;
    for (size_t more = 1; done < size && more > 0 && !source->load->failed; done += more) {
        more = source->produce(source, out + done, size - done);
        source->produced += more;
        check_expansion(source);
    }
    return source->load->failed ? 0 : done;
}

size_t mg_source_read(mg_source *source, char *out, size_t size)
{
    const size_t waiting = source->head_size - source->head_taken;
    const size_t held = waiting < size ? waiting : size;
    memcpy(out, source->head + source->head_taken, held);
    source->head_taken += held;
    return held + produce_all(source, out + held, size - held);
}

mg_packing mg_source_packing(mg_source *source)
{
    static const struct {
        mg_packing packing;
        size_t offset, size;
        const char *magic;
    } marks[] = {{MG_GZIP, 0, 2, "\x1f\x8b"},
                 {MG_BZIP2, 4, 6, "1AY&SY"},
                 {MG_XZ, 0, 6, "\3757zXZ"},
                 {MG_ZSTD, 0, 4, "\x28\xb5\x2f\xfd"},
                 {MG_ZSTD, 0, 4, "\x50\x2a\x4d\x18"}, /* a skippable frame, as pzstd writes first */
                 {MG_ZIP, 0, 4, "PK\3\4"},
                 {MG_TAR, 256, 6, "\0ustar"}};
    if (!source->has_head)
        source->head_size = produce_all(source, source->head, sizeof source->head);
    source->has_head = true;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (source->head_size >= marks[i].offset + marks[i].size &&
            memcmp(source->head + marks[i].offset, marks[i].magic, marks[i].size) == 0)
            return marks[i].packing;
    return MG_PLAIN;
}

bool mg_source_decompress(mg_source **top)
{
    mg_load *load = (*top)->load;
    for (int layers = 0; layers < MAX_LAYERS; layers++) {
        const mg_packing packing = mg_source_packing(*top);
        if (packing == MG_PLAIN || packing == MG_ZIP || packing == MG_TAR)
            return !load->failed;
        if (!(packing == MG_GZIP ? push_gzip(top) : mg_libarchive_push(top, packing)))
            return false;
    }
    return MG_REFUSE(load, 0, "it is compressed many times over; unpack it first");
}

bool mg_source_open(mg_source **top, mg_load *load, mg_storage storage)
{
    *top = NULL;
    stored_layer *stored = mg_source_push(top, load, sizeof *stored);
    if (!stored)
        return false;
    stored->source.produce = produce_stored;
    stored->storage = storage;
    return mg_source_decompress(top);
}

bool mg_source_verify(mg_source *top)
{
    char block[BLOCK];
    for (mg_source *layer = top; layer->below && !top->verified; layer = layer->below)
        while (mg_source_read(layer, block, sizeof block) > 0)
            continue;
    top->verified = true;
    return !top->load->failed;
}

void mg_source_close(mg_source *top)
{
    while (top) {
        mg_source *below = top->below;
        if (top->release)
            top->release(top);
        free(top);
        top = below;
    }
}
