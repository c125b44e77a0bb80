#include "input.h"

#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "graph_matrix.h"

static struct {
    const char *undirected, *header, *no_header, *columns, *decimal, *names;
} given;

const mg_flag mg_input_flags[] = {
    {"undirected", NULL, "add the reverse of every edge", &given.undirected},
    {"header", NULL, "an edge list's first row names its columns", &given.header},
    {"no-header", NULL, "an edge list's first row is an edge", &given.no_header},
    {"columns", "S,T[,W]", "the source, target and weight columns: names, or numbers from 1",
     &given.columns},
    {"decimal", "MARK", "the decimal mark in weights: . or ,", &given.decimal},
    {"names", NULL, "ids are text, even where they look like numbers", &given.names},
    {0}};

/* Remembered here because the matrix takes the graph's offsets. */
static GrB_Index default_source;

static int load(mg_input *input, bool weights)
{
    if (given.header && given.no_header)
        return mg_complain(MG_EXIT_USAGE, "--header and --no-header contradict each other");
    if (given.decimal && strcmp(given.decimal, ".") != 0 && strcmp(given.decimal, ",") != 0)
        return mg_complain(MG_EXIT_USAGE, "bad --decimal '%s': expected . or ,", given.decimal);
    mg_graph_error error;
    mg_graph_options options = {.undirected = given.undirected,
                                .weights = weights,
                                .progress = stderr,
                                .header = given.header      ? MG_HEADER_YES
                                          : given.no_header ? MG_HEADER_NO
                                                            : MG_HEADER_DETECT,
                                .columns = given.columns,
                                .names = given.names};
    if (given.decimal)
        options.decimal = *given.decimal;
    if (!mg_graph_load(&input->graph, input->name, &options, &error))
        return mg_complain(MG_EXIT_FAILURE, "%s", error.text);
    while (input->graph.entries && input->graph.offsets[default_source + 1] == 0)
        default_source++;
    return MG_EXIT_OK;
}

int mg_input_open(mg_input *input, const char *name, mg_input_form form)
{
    *input = (mg_input){.name = name};
    GrB_Info info = GrB_init(GrB_NONBLOCKING);
    if (info != GrB_SUCCESS)
        return mg_complain(MG_EXIT_FAILURE, "cannot initialise GraphBLAS: error %d", info);
    int status = load(input, form == MG_INPUT_WEIGHTS);
    if (status != MG_EXIT_OK)
        return status;

    mg_graph *graph = &input->graph;
    GrB_Type weights = form != MG_INPUT_WEIGHTS ? NULL : graph->real_weights ? GrB_FP64 : GrB_INT64;
    input->type = weights ? weights : GrB_BOOL;
    input->flags = graph->symmetric ? MGrB_SYMMETRIC : 0;
    info = form == MG_INPUT_COPY ? mg_graph_matrix(&input->A, graph, weights)
                                 : mg_graph_into_matrix(&input->A, graph, weights);
    if (info == GrB_OUT_OF_MEMORY)
        return mg_complain(MG_EXIT_FAILURE, "%s: out of memory", name);
    if (info != GrB_SUCCESS)
        return mg_complain(MG_EXIT_FAILURE, "%s: GraphBLAS gave error %d", name, info);
    return MG_EXIT_OK;
}

int mg_input_close(mg_input *input, int status)
{
    uint64_t mismatches = 0;
    GrB_Matrix_free(&input->A);
    mg_graph_free(&input->graph);
    MGrB_get_counter(&mismatches, "mismatches");
    if (status == MG_EXIT_OK && mismatches)
        return mg_complain(MG_EXIT_FAILURE, "the device and the CPU disagree");
    return status;
}

int mg_input_vertex(GrB_Index *vertex, const mg_input *input, const char *id)
{
    const mg_graph *graph = &input->graph;
    char first[MG_GRAPH_ID_SIZE], last[MG_GRAPH_ID_SIZE];
    *vertex = default_source;
    if (graph->n == 0)
        return mg_complain(MG_EXIT_FAILURE, "%s has no vertices", input->name);
    if (!id || mg_graph_find(graph, id, vertex))
        return MG_EXIT_OK;
    return mg_complain(MG_EXIT_FAILURE,
                       "%s has no vertex '%s'; its %" PRIu64 " ids run from %s to %s", input->name,
                       id, graph->n, mg_graph_id(graph, 0, first),
                       mg_graph_id(graph, graph->n - 1, last));
}

void mg_input_describe(const mg_input *input)
{
    printf("graph        %s: %" PRIu64 " vertices, %" PRIu64 " stored edges%s\n", input->name,
           input->graph.n, input->graph.entries, input->graph.symmetric ? ", symmetric" : "");
}

int mg_input_outcome(const mg_input *input, GrB_Info info)
{
    if (info == GrB_SUCCESS)
        return MG_EXIT_OK;
    return mg_complain(MG_EXIT_FAILURE, "%s: %s", input->name, MGrB_last_error());
}
