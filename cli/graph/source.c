/* source.c: a file's bytes, as a stack of layers. At the bottom is the stream; each layer above is
 * a libarchive reader that decompresses the one below, or takes one member from it. The library is
 * loaded when it is first needed, because a Python wheel may link only what every Linux has. */
#include "load.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

/* No layer may give more than FREE_MIB, plus MAX_EXPANSION times the stored bytes read so far.
 * Edge lists compress by a factor of 3 to 30, and a bomb by 1,000 or more. */
enum { FREE_MIB = 32, MAX_EXPANSION = 200, BLOCK = 1 << 15 };

/* The part of libarchive 3's interface that is used, which has not changed since version 3.3. */
enum { ARCHIVE_EOF = 1, ARCHIVE_OK = 0, ARCHIVE_WARN = -20 };
typedef struct archive archive;
typedef struct archive_entry archive_entry;
typedef ssize_t read_callback(archive *, void *client, const void **buffer);

#define FUNCTIONS(X)                                                                               \
    X(archive *, read_new, void)                                                                   \
    X(int, read_free, archive *)                                                                   \
    X(int, read_support_format_raw, archive *)                                                     \
    X(int, read_open, archive *, void *client, void *open, read_callback *, void *close)           \
    X(int, read_next_header, archive *, archive_entry **)                                          \
    X(ssize_t, read_data, archive *, void *, size_t)                                               \
    X(int, filter_count, archive *)                                                                \
    X(int64_t, filter_bytes, archive *, int)                                                       \
    X(const char *, error_string, archive *)                                                       \
    X(const char *, entry_pathname, archive_entry *)                                               \
    X(mode_t, entry_filetype, archive_entry *)                                                     \
    X(int, entry_size_is_set, archive_entry *)

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct {
    void *handle;  /* NULL unless all the functions were found */
    locale_t utf8; /* libarchive spells a member's path in the thread's locale */
    FUNCTIONS(DECLARE)
} library;

typedef struct {
    const char *name, *support; /* the libarchive function that enables it */
    bool is_archive;
    size_t offset, size;
    const char *magic;
} packing;

static const packing packings[] = {
    {"gzip", "archive_read_support_filter_gzip", false, 0, 2, "\x1f\x8b"},
    {"bzip2", "archive_read_support_filter_bzip2", false, 4, 6, "1AY&SY"},
    {"xz", "archive_read_support_filter_xz", false, 0, 6, "\3757zXZ"},
    {"zstd", "archive_read_support_filter_zstd", false, 0, 4, "\x28\xb5\x2f\xfd"},
    {"zstd", "archive_read_support_filter_zstd", false, 0, 4, "\x50\x2a\x4d\x18"}, /* pzstd */
    {"zip", "archive_read_support_format_zip_streamable", true, 0, 4, "PK\3\4"},
    {"tar", "archive_read_support_format_tar", true, 256, 6, "\0ustar"},
    {0}};

typedef struct mg_source {
    mg_load *load;
    size_t produced;
    bool ended;
    char head[512]; /* the first bytes, which are read ahead to tell what the layer holds */
    size_t head_size, head_taken;

    struct mg_source *below; /* NULL at the bottom, which has none of what follows */
    const packing *packing;
    archive *reader;
    bool size_unknown; /* of the current member */
    mg_trailers trailers;
    char input[BLOCK];
    size_t input_size;
} layer;

static size_t read_layer(layer *source, char *out, size_t size);

static void open_library(void)
{
    void *handle = dlopen("libarchive.so.13", RTLD_NOW | RTLD_LOCAL);
    bool complete = handle != NULL;
#define FIND(result, name, ...)                                                                    \
    complete = complete && (*(void **)&library.name = dlsym(handle, "archive_" #name)) != NULL;
    FUNCTIONS(FIND)
    library.handle = complete ? handle : NULL;
    library.utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Also passes on a refusal from a layer below. */
static void check_intact(const layer *source, bool intact)
{
    const char *cause = intact ? NULL : library.error_string(source->reader);
    if (!intact || *source->load->error->text)
        mg_refuse_at(source->load, 0, "the %s data cannot be read: %s", source->packing->name,
                     cause ? cause : "it is corrupt or cut short");
}

static void read_input(mg_load *load, void *context)
{
    (void)load;
    layer *source = context;
    source->input_size = read_layer(source->below, source->input, BLOCK);
    mg_trailers_see_input(&source->trailers, source->input, source->input_size);
}

/* A refusal must not jump over libarchive's frames. */
static ssize_t feed_library(archive *reader, void *client, const void **buffer)
{
    (void)reader;
    layer *source = client;
    *buffer = source->input;
    return mg_load_try(source->load, read_input, source) ? (ssize_t)source->input_size : -1;
}

static size_t unpack(layer *source, char *out, size_t size)
{
    const ssize_t count = library.read_data(source->reader, out, size);
    check_intact(source, count >= 0);
    mg_trailers_see_output(&source->trailers, out, (size_t)count);
    if (count == 0 && !source->packing->is_archive) {
        while (source->input_size > 0)
            read_input(source->load, source);
        const int64_t consumed = library.filter_bytes(source->reader, -1);
        check_intact(source, mg_trailers_agree(&source->trailers, (uint64_t)consumed));
    }
    return (size_t)count;
}

static size_t read_stream(layer *bottom, char *out, size_t size)
{
    mg_load *load = bottom->load;
    size = feof(load->file.stream) ? 0 : fread(out, 1, size, load->file.stream);
    if (ferror(load->file.stream))
        mg_refuse_at(load, 0, "%s", strerror(errno));
    mg_load_progress(load, "reading", bottom->produced + size, load->file.size);
    return size;
}

static size_t read_layer(layer *source, char *out, size_t size)
{
    const layer *bottom = source;
    while (bottom->below)
        bottom = bottom->below;
    size_t done = MIN(source->head_size - source->head_taken, size);
    memmove(out, source->head + source->head_taken, done);
    source->head_taken += done;
    while (done < size && !source->ended) {
        const size_t more = (source->below ? unpack : read_stream)(source, out + done, size - done);
        done += more;
        source->produced += more;
        source->ended = more == 0;
        if (source->produced > ((size_t)FREE_MIB << 20) + MAX_EXPANSION * bottom->produced)
            mg_refuse_at(source->load, 0,
                         "it expands beyond the limit of %d MiB plus %d times its size; if you "
                         "trust it, unpack it first",
                         FREE_MIB, MAX_EXPANSION);
    }
    return done;
}

static void skip_rest(layer *source)
{
    char block[BLOCK];
    while (read_layer(source, block, sizeof block) > 0)
        continue;
}

size_t mg_read_bytes(mg_load *load, char *out, size_t size)
{
    const size_t done = read_layer(load->file.source, out, size);
    /* Checksums lie at the end of each layer. */
    for (layer *each = load->file.source; done < size && each->below; each = each->below)
        skip_rest(each);
    return done;
}

mg_text mg_first_bytes(mg_load *load)
{
    layer *top = load->file.source;
    if (top->head_size == 0)
        top->head_size = read_layer(top, top->head, sizeof top->head);
    return (mg_text){top->head, top->head_size};
}

/* Its name is NULL if the bytes are plain. */
static const packing *find_packing(mg_load *load)
{
    const mg_text head = mg_first_bytes(load);
    const packing *each = packings;
    while (each->name && (head.size < each->offset + each->size ||
                          memcmp(head.start + each->offset, each->magic, each->size) != 0))
        each++;
    return each;
}

bool mg_is_archive(mg_load *load)
{
    return find_packing(load)->is_archive;
}

static layer *push_layer(mg_load *load)
{
    layer *top = mg_zeroed(load, sizeof *top);
    top->load = load;
    top->below = load->file.source;
    return load->file.source = top;
}

static layer *push_reader(mg_load *load, const packing *kind)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    int (*support)(archive *) = NULL;
    if (library.handle)
        *(void **)&support = dlsym(library.handle, kind->support);
    if (!support)
        mg_refuse_at(load, 0,
                     "this is a %s file, and reading one needs libarchive.so.13, which cannot be "
                     "loaded: install libarchive (Debian's libarchive13), or unpack the file",
                     kind->name);
    layer *top = push_layer(load);
    top->packing = kind;
    top->trailers.gzip = kind == &packings[0];
    archive *reader = top->reader = library.read_new();
    if (!reader)
        mg_refuse_at(load, 0, "out of memory");
    /* To libarchive, a compressed file is an archive of the format "raw" with one member. */
    if (!kind->is_archive)
        library.read_support_format_raw(reader);
    check_intact(top, support(reader) >= ARCHIVE_WARN &&
                          library.read_open(reader, top, NULL, feed_library, NULL) == ARCHIVE_OK);
    return top;
}

const char *mg_next_member(mg_load *load)
{
    layer *top = load->file.source;
    if (top->head_size > 0 && mg_is_archive(load))
        top = push_reader(load, find_packing(load));
    for (archive_entry *entry; top->reader;) {
        /* libarchive would skip such a member by inflating it, unseen by the limit on expansion. */
        if (top->size_unknown)
            skip_rest(top);
        const locale_t previous = uselocale(library.utf8);
        const int status = library.read_next_header(top->reader, &entry);
        const bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        const char *path = found ? library.entry_pathname(entry) : NULL;
        uselocale(previous);
        check_intact(top, found || status == ARCHIVE_EOF);
        if (!found)
            break;
        top->ended = false;
        top->size_unknown = !library.entry_size_is_set(entry);
        if (S_ISREG(library.entry_filetype(entry)))
            return path ? path : "?";
    }
    return NULL;
}

void mg_decompress(mg_load *load)
{
    const packing *kind = find_packing(load);
    if (!kind->name || kind->is_archive)
        return;
    const layer *top = push_reader(load, kind);
    check_intact(top, library.filter_count(top->reader) > 1 && mg_next_member(load));
    if (library.filter_count(top->reader) > 2 || (find_packing(load)->name && !mg_is_archive(load)))
        mg_refuse_at(load, 0, "it is compressed twice: unpack it first");
}

void mg_open_source(mg_load *load)
{
    mg_close_source(load);
    if (load->file.origin >= 0 && fseeko(load->file.stream, load->file.origin, SEEK_SET) != 0)
        mg_refuse_at(load, 0, "%s", strerror(errno));
    push_layer(load);
    mg_decompress(load);
}

void mg_close_source(mg_load *load)
{
    for (layer *top; (top = load->file.source); free(mg_disown(load, top))) {
        load->file.source = top->below;
        if (top->reader)
            library.read_free(top->reader);
    }
}
