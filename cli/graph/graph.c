/* graph.c: hands a GRAPH argument to the reader of its format, and looks up the result's ids. */
#include "load.h"

#include <stdlib.h>

/* The flags that a format has a use for, and whether a line may list every vertex. */
enum { COLUMNS = 1, BIPARTITE = 2, HEADER = 4, TABLE = 7, LONG_LINES = 8 };

typedef struct {
    const char *name;  /* for --input-format, as reader.c lists it */
    const char *title; /* for the summary */
    const char *paths; /* settle the format where no banner does; or NULL */
    mg_recogniser *recognise;
    mg_reader *read;
    int flags;
} format;

/* In the order in which they are tried. What none of them claims is an edge list. */
static const format formats[] = {
    {"edges|konect|tntp", "edge list", NULL, NULL, mg_read_edge_list, TABLE},
    {"mtx", "Matrix Market", "*.mtx", mg_is_matrix_market, mg_read_matrix_market, 0},
    {"dimacs", "DIMACS", "*.gr", mg_is_dimacs, mg_read_dimacs, 0},
    {"pajek", "Pajek", NULL, mg_is_pajek, mg_read_pajek, LONG_LINES},
    {"metis", "METIS", "*.metis|*.graph", NULL, mg_read_metis, LONG_LINES},
    {"adjlist", "adjacency lists", "*.adjlist", mg_is_lists, mg_read_lists, HEADER | LONG_LINES},
    {"matrix", "adjacency matrix", NULL, mg_is_labelled_matrix, mg_read_matrix,
     BIPARTITE | HEADER | LONG_LINES},
    {"sif", "SIF", "*.sif", NULL, mg_read_sif, LONG_LINES},
    {"edge-index", "sources and targets in rows", NULL, NULL, mg_read_edge_index,
     HEADER | LONG_LINES},
    {0}};

static const format *choose_format(mg_load *load)
{
    const char *given = load->options.format;
    for (const format *each = formats; !given && each->name; each++)
        if (each->recognise && each->recognise(load))
            return each;
    mg_check_not_foreign(load, MG_BY_ROW, load->top->line);
    for (const format *each = formats; each->name; each++)
        if (given ? mg_match(mg_text_of(given), each->name)
                  : each->paths && mg_match(load->file.name, each->paths))
            return each;
    return formats;
}

static void warn_of_unused_flags(mg_load *load, int used)
{
    const mg_graph_options *options = &load->options;
    if (options->columns && !(used & COLUMNS))
        mg_load_warn(load, "--columns has no effect on this input");
    else if (options->bipartite && !(used & BIPARTITE))
        mg_load_warn(load, "--bipartite has no effect on this input");
    else if (options->header && !(used & HEADER))
        mg_load_warn(load, options->header == MG_HEADER_YES
                               ? "--header has no effect on this input"
                               : "--no-header has no effect on this input");
    else if (options->member && !*load->summary.member)
        mg_load_warn(load, "--member has no effect on this input");
}

typedef struct {
    mg_graph *graph;
    const char *name;
    const void *bytes; /* NULL to read what `name` stands for */
    size_t size;
} request;

static void read_graph(mg_load *load, void *context)
{
    const request *asked = context;
    *asked->graph = (mg_graph){0};
    mg_graph *graph = &load->graph;
    const format *chosen = &(format){.title = "generated"};
    load->summary.generated = !asked->bytes && mg_generate(load, asked->name);
    if (!load->summary.generated) {
        mg_open_file(load, asked->name, asked->bytes, asked->size);
        mg_read_top(load);
        mg_read_comments(load);
        chosen = choose_format(load);
        load->lines.allow_long = chosen->flags & LONG_LINES;
        if (!(chosen->flags & COLUMNS)) /* otherwise it depends on the column */
            mg_wants_weights(load, MG_WEIGHTS_BY_FORMAT);
        chosen->read(load);
        if (graph->n == 0 && !graph->first_id) /* only a declared size may be 0 */
            MG_REFUSE(load, "the file has no edges");
        mg_settle_decimals(load);
        mg_build_csr(load);
    }
    load->summary.format = chosen->title;
    warn_of_unused_flags(load, chosen->flags);
    if (!graph->int_weights && !graph->real_weights)
        load->summary.weight_origin = MG_WEIGHTS_NONE;
    if (load->options.summary)
        *load->options.summary = load->summary;
    void *arrays[] = {graph->offsets,      graph->columns, graph->int_weights,
                      graph->real_weights, graph->ids,     graph->names};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        mg_disown(load, arrays[i]);
    *asked->graph = *graph;
}

bool mg_graph_parse(mg_graph *graph, const char *name, const void *bytes, size_t size,
                    const mg_graph_options *options, mg_graph_error *error)
{
    return mg_load_run(name, options, error, read_graph,
                       &(request){graph, name, size ? bytes : "", size});
}

bool mg_graph_load(mg_graph *graph, const char *argument, const mg_graph_options *options,
                   mg_graph_error *error)
{
    const void *bytes = strcmp(argument, "demo") == 0 ? mg_demo_bytes : NULL;
    return mg_load_run(argument, options, error, read_graph,
                       &(request){graph, argument, bytes, mg_demo_size});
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

const char *mg_graph_id(const mg_graph *graph, uint64_t vertex, char buffer[MG_GRAPH_ID_SIZE])
{
    if (graph->names)
        return graph->names[vertex];
    uint64_t number = mg_graph_number(graph, vertex);
    char *digits = buffer + MG_GRAPH_ID_SIZE - 1;
    *digits = '\0';
    do
        *--digits = (char)('0' + number % 10);
    while (number /= 10);
    return memmove(buffer, digits, (size_t)(buffer + MG_GRAPH_ID_SIZE - digits));
}

bool mg_graph_find(const mg_graph *graph, const char *id, uint64_t *vertex)
{
    uint64_t number = 0;
    if (!graph->names && !mg_parse_digits(mg_trim(mg_text_of(id)), &number))
        return false;
    for (uint64_t low = 0, high = graph->n; low < high;) {
        const uint64_t middle = low + (high - low) / 2, there = mg_graph_number(graph, middle);
        const int order =
            graph->names ? strcmp(id, graph->names[middle]) : (number > there) - (number < there);
        if (order == 0) {
            *vertex = middle;
            return true;
        }
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return false;
}
