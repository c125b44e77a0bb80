#include "libarchive.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

/* The part of libarchive 3's interface that is used, which has not changed since version 3.3. */
#define LIBRARY "libarchive.so.13"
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
    X(const char *, error_string, archive *)                                                       \
    X(const char *, entry_pathname, archive_entry *)                                               \
    X(mode_t, entry_filetype, archive_entry *)                                                     \
    X(int, entry_size_is_set, archive_entry *)

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct {
    void *handle; /* NULL unless all the functions were found */
    FUNCTIONS(DECLARE)
} library;

static const struct {
    const char *name, *support;
} packings[] = {[MG_BZIP2] = {"bzip2", "archive_read_support_filter_bzip2"},
                [MG_XZ] = {"xz", "archive_read_support_filter_xz"},
                [MG_ZSTD] = {"zstd", "archive_read_support_filter_zstd"},
                [MG_ZIP] = {"zip", "archive_read_support_format_zip_streamable"},
                [MG_TAR] = {"tar", "archive_read_support_format_tar"}};

typedef struct {
    mg_source source;
    mg_packing packing;
    archive *reader;
    bool size_unknown; /* of the current member */
    char input[1 << 16];
} layer;

static void open_library(void)
{
    void *handle = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    bool complete = handle != NULL;
#define FIND(result, name, ...)                                                                    \
    complete = complete && (*(void **)&library.name = dlsym(handle, "archive_" #name)) != NULL;
    FUNCTIONS(FIND)
    library.handle = complete ? handle : NULL;
}

static bool refuse_damaged(const layer *self)
{
    const char *cause = library.error_string(self->reader);
    return MG_REFUSE(self->source.load, 0, "the %s data cannot be read: %s",
                     packings[self->packing].name, cause ? cause : "it is damaged or cut short");
}

static ssize_t read_below(archive *reader, void *client, const void **buffer)
{
    (void)reader;
    layer *self = client;
    *buffer = self->input;
    const size_t size = mg_source_read(self->source.below, self->input, sizeof self->input);
    return self->source.load->failed ? -1 : (ssize_t)size;
}

static size_t produce(mg_source *source, char *out, size_t size)
{
    const layer *self = (layer *)source;
    const ssize_t count = library.read_data(self->reader, out, size);
    if (count < 0)
        refuse_damaged(self);
    return count < 0 ? 0 : (size_t)count;
}

static void release(mg_source *source)
{
    library.read_free(((layer *)source)->reader);
}

const char *mg_libarchive_next(mg_source *source)
{
    layer *self = (layer *)source;
    for (;;) {
        /* libarchive would skip such a member by inflating it, unseen by the limit on expansion. */
        char block[1 << 14];
        while (self->size_unknown && mg_source_read(source, block, sizeof block) > 0)
            continue;
        archive_entry *entry;
        const int status =
            source->load->failed ? ARCHIVE_EOF : library.read_next_header(self->reader, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            if (status != ARCHIVE_EOF)
                refuse_damaged(self);
            return NULL;
        }
        self->size_unknown = !library.entry_size_is_set(entry);
        /* There is no path if it cannot be spelt in the locale. */
        const char *path = library.entry_pathname(entry);
        if (S_ISREG(library.entry_filetype(entry)))
            return path ? path : "?";
    }
}

bool mg_libarchive_push(mg_source **top, mg_packing packing)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    mg_load *load = (*top)->load;
    int (*support)(archive *) = NULL;
    if (library.handle)
        *(void **)&support = dlsym(library.handle, packings[packing].support);
    if (!support)
        return MG_REFUSE(load, 0,
                         "this is a %s file, and reading one needs " LIBRARY ", which cannot be "
                         "loaded: install libarchive (Debian's libarchive13), or unpack the file",
                         packings[packing].name);

    layer *self = mg_source_push(top, load, sizeof *self);
    if (!self || !(self->reader = library.read_new()))
        return MG_OUT_OF_MEMORY(load);
    self->packing = packing;
    self->source.produce = produce;
    self->source.release = release;

    /* To libarchive, a compressed file is an archive of the format "raw" with one member. */
    const bool raw = packing != MG_ZIP && packing != MG_TAR;
    return (support(self->reader) >= ARCHIVE_WARN &&
            (!raw || library.read_support_format_raw(self->reader) == ARCHIVE_OK) &&
            library.read_open(self->reader, self, NULL, read_below, NULL) == ARCHIVE_OK &&
            (!raw || mg_libarchive_next(&self->source))) ||
           refuse_damaged(self);
}
