/* libarchive.h: layers that read bzip2, xz, zstd, zip and tar through libarchive.
 *
 * The library is opened when the first such file is met, so neither building megagrb nor reading
 * other files needs it. */
#ifndef MG_GRAPH_LIBARCHIVE_H
#define MG_GRAPH_LIBARCHIVE_H

#include "source.h"

/* Adds a layer for this packing. That of an archive gives the bytes of its current member. */
bool mg_libarchive_push(mg_source **top, mg_packing packing);

/* Moves to an archive's next regular file and returns its path, which is valid until the next call.
 * NULL at the end, or when the load has failed. */
const char *mg_libarchive_next(mg_source *source);

#endif
