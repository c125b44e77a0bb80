/* source.h: the bytes of a file or of a block of memory, inflated if they are gzip. */
#ifndef MG_GRAPH_SOURCE_H
#define MG_GRAPH_SOURCE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

/* Set `file`, or `memory` and `size`, and leave the rest zero. */
typedef struct {
    FILE *file;
    const unsigned char *memory;
    uint64_t size;     /* of the stored bytes; 0 if a file's is unknown */
    uint64_t position; /* stored bytes read so far */
    const char *error; /* why a read stopped short, if not at the end */

    bool started, gzip, inside_member;
    z_stream stream; /* next_in and avail_in are the unread part of `stored`, gzip or not */
    unsigned char stored[1 << 15];
} mg_source;

/* Fills `out` unless the input ends or fails first. Returns the number of bytes. */
size_t mg_source_read(mg_source *source, char *out, size_t size);

/* Leaves the file open. */
void mg_source_free(mg_source *source);

#endif
