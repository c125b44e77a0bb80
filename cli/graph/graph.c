/* graph.c: opens a GRAPH argument and hands it to the reader of its format. */
#include "formats.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_extension(const char *name, const char *extension)
{
    mg_text text = mg_text_of(name);
    if (mg_text_ends(text, ".gz"))
        text.size -= strlen(".gz");
    return mg_text_ends(text, extension);
}

/* Formats that would otherwise pass for an edge list of names. */
static bool check_supported(mg_load *load, mg_text start)
{
    static const struct {
        const char *start, *end, *format;
    } others[] = {{"<?xml", "", "XML"},
                  {"<graphml", "", "GraphML"},
                  {"<!DOCTYPE", "", "a web page"},
                  {"<html", "", "a web page"},
                  {"{\"", "", "JSON"},
                  {"[{", "", "JSON"},
                  {"[[", "", "JSON"},
                  {"*Vertices", "", "Pajek"},
                  {"*Network", "", "Pajek"},
                  {"graph", "[", "GML"},
                  {"Creator \"", "", "GML"},
                  {"digraph", "{", "DOT"},
                  {"graph", "{", "DOT"},
                  {"strict ", "{", "DOT"},
                  {"version https://git-lfs", "", "a Git LFS pointer"}};
    mg_text line = {"", 0};
    uint64_t number = 0;
    while (mg_is_remark(line) && mg_take_line(&start, &line)) {
        line = mg_trim(line);
        number++;
    }
    const char *format = mg_text_is(line, "{") || mg_text_is(line, "[") ? "JSON" : NULL;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (mg_text_starts(line, others[i].start) && mg_text_ends(line, others[i].end))
            format = others[i].format;
    return !format ||
           MG_REFUSE(load, number, "this is %s, not Matrix Market, DIMACS or an edge list", format);
}

static bool read_edges(mg_lines *lines, const char *path, mg_edges *edges, mg_graph *graph)
{
    mg_load *load = lines->load;
    const mg_text start = mg_lines_peek(lines);
    if (load->failed)
        return false;
    if (mg_is_matrix_market(start))
        return mg_read_matrix_market(lines, edges, graph);
    if (mg_is_dimacs(start) || has_extension(load->name, ".gr"))
        return mg_read_dimacs(lines, edges, graph);
    if (!check_supported(load, start))
        return false;
    /* Without its banner, the size line would be taken for an edge. */
    if (has_extension(load->name, ".mtx"))
        return mg_read_matrix_market(lines, edges, graph);
    return mg_read_edge_list(lines, path, edges, graph);
}

static bool read_source(mg_load *load, mg_source *source, const char *path, mg_graph *graph)
{
    const char decimal = load->options.decimal;
    if (decimal && decimal != '.' && decimal != ',')
        return MG_REFUSE(load, 0, "--decimal takes a point or a comma");
    mg_lines lines;
    mg_edges edges = {0};
    const bool done = mg_lines_open(&lines, load, source) &&
                      read_edges(&lines, path, &edges, graph) &&
                      mg_edges_to_csr(load, &edges, graph);
    mg_edges_free(&edges);
    mg_lines_close(&lines);
    mg_source_free(source);
    return done;
}

static bool read_file(mg_load *load, FILE *file, const char *path, mg_graph *graph)
{
    mg_source source = {.file = file};
    struct stat status;
    if (fstat(fileno(file), &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return MG_REFUSE(load, 0, "this is a directory, not a graph file");
        if (S_ISREG(status.st_mode))
            source.size = (uint64_t)status.st_size;
    }
    return read_source(load, &source, path, graph);
}

static bool read_path(mg_load *load, const char *path, mg_graph *graph)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return MG_REFUSE(load, 0, "%s%s", strerror(errno),
                         strchr(path, ':') ? " (the generators are kron, dkron, urand and road)"
                                           : "");
    const bool done = read_file(load, file, path, graph);
    fclose(file);
    return done;
}

static bool finish(mg_load *load, mg_graph *graph, bool done)
{
    mg_load_end(load);
    if (!done)
        mg_graph_free(graph);
    return done;
}

bool mg_graph_parse(mg_graph *graph, const char *name, const void *bytes, size_t size,
                    const mg_graph_options *options, mg_graph_error *error)
{
    mg_load load;
    mg_load_begin(&load, name, options, error);
    mg_source source = {.memory = bytes, .size = size};
    *graph = (mg_graph){0};
    return finish(&load, graph, read_source(&load, &source, NULL, graph));
}

bool mg_graph_load(mg_graph *graph, const char *argument, const mg_graph_options *options,
                   mg_graph_error *error)
{
    if (strcmp(argument, "demo") == 0)
        return mg_graph_parse(graph, argument, mg_demo_bytes, mg_demo_size, options, error);
    const bool piped = strcmp(argument, "-") == 0;
    mg_load load;
    mg_load_begin(&load, piped ? "standard input" : argument, options, error);
    *graph = (mg_graph){0};
    if (piped)
        return finish(&load, graph, read_file(&load, stdin, NULL, graph));
    if (mg_is_generator(argument))
        return finish(&load, graph, mg_generate(&load, argument, graph));
    return finish(&load, graph, read_path(&load, argument, graph));
}

void mg_graph_free(mg_graph *graph)
{
    free(graph->offsets);
    free(graph->columns);
    free(graph->int_weights);
    free(graph->real_weights);
    free(graph->ids);
    free(graph->names);
    *graph = (mg_graph){0};
}
