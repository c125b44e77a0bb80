/* graphalytics.c: the files that LDBC Graphalytics keeps beside an edge list. */
#include "formats.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

typedef struct {
    mg_ids *ids;
    mg_edges *edges;
} graph_parts;

typedef bool row_reader(mg_lines *lines, const mg_row *row, graph_parts *parts);

static bool read_vertex(mg_lines *lines, const mg_row *row, graph_parts *parts)
{
    uint64_t token;
    return mg_ids_token(lines->load, lines->number, parts->ids, row->fields[0], parts->edges,
                        MG_NO_EDGE, &token);
}

/* "graph.NAME.directed = false" */
static bool read_property(mg_lines *lines, const mg_row *row, graph_parts *parts)
{
    (void)lines;
    const mg_text first = row->fields[0], last = row->fields[row->count - 1];
    if (mg_text_ends(first, ".directed=false") ||
        (mg_text_ends(first, ".directed") && mg_text_among(last, " false ")))
        parts->edges->undirected = true;
    return true;
}

static bool read_companion(mg_load *load, mg_text stem, const char *extension, row_reader *read,
                           graph_parts *parts)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%.*s%s", (int)stem.size, stem.start, extension);
    mg_source source = {.file = fopen(path, "rbe")};
    if (!source.file)
        return errno == ENOENT || MG_REFUSE(load, 0, "%s: %s", path, strerror(errno));

    const char *name = load->name;
    load->name = path;
    mg_lines lines;
    mg_row row;
    bool more = mg_lines_open(&lines, load, &source);
    while (more)
        more = mg_lines_next_row(&lines, &row) && read(&lines, &row, parts);
    mg_lines_close(&lines);
    mg_source_free(&source);
    fclose(source.file);
    load->name = name;
    return !load->failed;
}

bool mg_read_graphalytics(mg_load *load, const char *path, mg_ids *ids, mg_edges *edges)
{
    mg_text stem = mg_text_of(path);
    if (mg_text_ends(stem, ".gz"))
        stem.size -= strlen(".gz");
    if (!mg_text_ends(stem, ".e"))
        return true;
    stem.size -= strlen(".e");
    graph_parts parts = {ids, edges};
    return read_companion(load, stem, ".v", read_vertex, &parts) &&
           read_companion(load, stem, ".v.gz", read_vertex, &parts) &&
           read_companion(load, stem, ".properties", read_property, &parts);
}
