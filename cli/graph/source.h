/* source.h: a stream of bytes, as a stack of layers. At the bottom is a file or a block of memory;
 * each layer above decompresses the one below, or takes one member from it. */
#ifndef MG_GRAPH_SOURCE_H
#define MG_GRAPH_SOURCE_H

#include "load.h"
#include "text.h"

/* Where the bytes lie: in `file` from its current position, or else in `memory`. */
typedef struct {
    FILE *file;
    const unsigned char *memory;
    uint64_t size; /* 0 if a file's is unknown */
} mg_storage;

typedef enum { MG_PLAIN, MG_GZIP, MG_BZIP2, MG_XZ, MG_ZSTD, MG_ZIP, MG_TAR } mg_packing;

/* The first member of each kind of layer, which is one allocation from mg_source_push. */
typedef struct mg_source mg_source;
struct mg_source {
    mg_load *load;
    mg_source *below; /* NULL at the bottom */
    /* Gives up to `size` bytes: none only at the end, or after recording an error. */
    size_t (*produce)(mg_source *source, char *out, size_t size);
    void (*release)(mg_source *source); /* may be NULL */
    uint64_t produced;
    bool verified;

    /* The first bytes, which are read ahead to tell what the stream holds. */
    char head[512];
    size_t head_size, head_taken;
    bool has_head;
};

/* Functions that take `top` replace it by each layer that they add. Whether or not they succeed,
 * the caller closes it. */

/* Opens the storage, and adds a layer for each compression. */
bool mg_source_open(mg_source **top, mg_load *load, mg_storage storage);

/* Adds a layer for each compression, until the stream is plain or an archive. */
bool mg_source_decompress(mg_source **top);

/* Adds a zeroed layer of `size` bytes, for the caller to fill in. NULL if memory ran out. */
void *mg_source_push(mg_source **top, mg_load *load, size_t size);

/* What the stream's first bytes say that it is. Call it before reading. */
mg_packing mg_source_packing(mg_source *source);

/* Fills `out` unless the stream ends or the load fails first. Returns the number of bytes.
 * A stream that expands beyond the limit fails here. */
size_t mg_source_read(mg_source *source, char *out, size_t size);

/* Reads every layer to its end, which is where checksums are. A second call does nothing. */
bool mg_source_verify(mg_source *top);

/* Frees all the layers, but leaves a file open. Accepts NULL. */
void mg_source_close(mg_source *top);

#endif
