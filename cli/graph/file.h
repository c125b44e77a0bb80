/* file.h: the text of a graph file, wherever it lies: on its own, compressed, or in an archive. */
#ifndef MG_GRAPH_FILE_H
#define MG_GRAPH_FILE_H

#include "archive.h"
#include "lines.h"

typedef struct {
    mg_load *load;
    mg_lines lines;
    mg_text start; /* from mg_lines_peek */
    bool complete; /* `start` is all of the text */
    mg_text name;  /* its path, or that in the archive, without suffixes such as .gz */

    bool on_disk; /* other files may lie beside it */
    mg_archive archive;
    mg_source *source;
    FILE *opened; /* to be closed with the file, or NULL */
} mg_file;

/* Call mg_file_close even if one of these fails. The first opens load->name itself, or standard
 * input if `piped`. */
bool mg_file_open(mg_file *file, mg_load *load, bool piped);
bool mg_file_open_memory(mg_file *file, mg_load *load, const void *bytes, size_t size);

/* Opens the file of this path that lies beside another, on disk or in the same archive. If there is
 * none, returns false without an error. */
bool mg_file_open_beside(mg_file *file, const mg_file *other, const char *path);

void mg_file_close(mg_file *file);

#endif
