/* archive.h: finds the graph among the members of a zip or tar archive. Nothing is extracted.
 *
 * An archive is read as a stream: once to list it, and again up to each member that is opened. */
#ifndef MG_GRAPH_ARCHIVE_H
#define MG_GRAPH_ARCHIVE_H

#include "source.h"

#include <sys/types.h>

/* Set the first three members. A zeroed archive is an empty one. */
typedef struct {
    mg_load *load;
    mg_storage storage;
    off_t start; /* of the archive in storage.file; negative if that is a pipe */

    FILE *copy; /* of what came through a pipe */
    char **members;
    size_t count;
} mg_archive;

/* Lists the archive, which *top is about to give, and returns the path of the member to read: the
 * one that --member names, or the only likely one. NULL on failure. */
const char *mg_archive_choose(mg_archive *archive, mg_source **top);

bool mg_archive_has(const mg_archive *archive, const char *member);

/* Opens a member, decompressed. That ends the reading of any other. */
bool mg_archive_open(const mg_archive *archive, const char *member, mg_source **top);

void mg_archive_free(mg_archive *archive);

/* The path without .gz, .bz2, .xz or .zst. */
mg_text mg_without_compression(mg_text path);

#endif
