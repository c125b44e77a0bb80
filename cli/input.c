/* input.c: the flags that say how to read a graph, and the summary of what was read. */
#include "input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "graph_matrix.h"
#include "text.h"

static struct {
    const char *undirected, *header, *no_header, *columns, *decimal, *names, *format, *member,
        *bipartite, *encoding, *allow_missing, *quiet;
} given;

const mg_flag mg_input_flags[] = {
    {"input-format", "NAME",
     "where the contents cannot tell: edges, adjlist, matrix, edge-index,\nmtx, dimacs, konect, "
     "metis, pajek, sif or tntp",
     &given.format},
    {"member", "NAME", "the file to read from an archive that holds several", &given.member},
    {"undirected", NULL, "add the reverse of every edge", &given.undirected},
    {"header", NULL, "an edge list's first row names its columns", &given.header},
    {"no-header", NULL, "an edge list's first row is an edge", &given.no_header},
    {"columns", "S,T[,W]", "the source, target and weight columns: names, or numbers from 1",
     &given.columns},
    {"decimal", "MARK", "the decimal mark in weights: . or ,", &given.decimal},
    {"names", NULL, "ids are text, even where they look like numbers", &given.names},
    {"bipartite", NULL, "sources and targets are different vertices, even with the same id",
     &given.bipartite},
    {"allow-missing", NULL, "an end that is empty or NA gives no edge, and such a weight is 1",
     &given.allow_missing},
    {"encoding", "NAME", "the encoding of a file that is not UTF-8, such as windows-1252",
     &given.encoding},
    {"quiet", NULL, "print no summary of what was read, and no progress", &given.quiet},
    {0}};

bool mg_input_is_quiet(void)
{
    return given.quiet != NULL;
}

static int read_flags(mg_graph_options *options)
{
    mg_graph_error error;
    for (const mg_flag *flag = mg_input_flags; flag->value != &given.quiet; flag++)
        if (*flag->value && !mg_graph_set_option(options, flag->name, *flag->value, &error))
            return mg_complain(MG_EXIT_USAGE, "%s", error.text);
    options->progress = given.quiet ? NULL : stderr;
    return MG_EXIT_OK;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* "read roads.csv (edge list): 5 vertices, 4 directed edges; columns 'from' and 'to'; ..." */
static void summarise(const mg_input *input)
{
    const mg_graph *graph = &input->graph;
    const mg_graph_summary *read = &input->summary;
    const bool has_weights = graph->int_weights || graph->real_weights;
    char line[2048] = "";
    mg_add_text(line, sizeof line, "%s %.600s", read->generated ? "generated" : "read",
                strcmp(input->name, "-") == 0 ? "standard input" : input->name);
    if (!read->generated)
        mg_add_text(line, sizeof line, " (%s%s%s)", read->member, *read->member ? ", " : "",
                    read->format);
    mg_add_text(line, sizeof line, ": %" PRIu64 " %s, %" PRIu64 " %s edge%s", graph->n,
                graph->n == 1 ? "vertex" : "vertices", read->edges,
                read->undirected ? "undirected" : "directed", plural(read->edges));
    if (read->mixed)
        mg_add_text(line, sizeof line, " (an undirected one counts as two)");
    if (input->weights != MG_NO_WEIGHTS)
        mg_add_text(line, sizeof line, has_weights ? " with weights" : " without weights");
    if (has_weights && *read->weights)
        mg_add_text(line, sizeof line, " from %s", read->weights);
    if (*read->columns)
        mg_add_text(line, sizeof line, "; %s", read->columns);
    if (!read->generated)
        mg_add_text(line, sizeof line,
                    "; %" PRIu64 " row%s dropped, %" PRIu64 " repeated edge%s merged%s",
                    read->dropped, plural(read->dropped), read->merged, plural(read->merged),
                    !read->merged || !has_weights  ? ""
                    : input->weights == MG_LENGTHS ? " (the least weight is kept)"
                                                   : " (the weights are added)");
    mg_make_printable(line);
    mg_input_note("%s", line);
    for (int i = 0; i < read->warning_count; i++)
        mg_warning("%s", read->warnings[i]);
}

int mg_input_load(mg_input *input, const char *name, mg_input_weights weights)
{
    *input = (mg_input){.name = name, .weights = weights};
    const GrB_Info info = GrB_init(GrB_NONBLOCKING);
    if (info != GrB_SUCCESS)
        return mg_complain(MG_EXIT_FAILURE, "cannot initialise GraphBLAS: error %d", info);
    mg_graph_options options = {0};
    const int status = read_flags(&options);
    if (status != MG_EXIT_OK)
        return status;
    options.weights = weights != MG_NO_WEIGHTS;
    options.strengths = weights >= MG_STRENGTHS;
    if (weights > MG_STRENGTHS)
        options.least_origin =
            weights == MG_STRENGTHS_BY_NAME ? MG_WEIGHTS_BY_NAME : MG_WEIGHTS_BY_FORMAT;
    options.summary = &input->summary;
    mg_graph_error error;
    if (!mg_graph_load(&input->graph, name, &options, &error))
        return mg_complain(MG_EXIT_FAILURE, "%s", error.text);
    if (weights > MG_STRENGTHS)
        input->weights = input->summary.weight_origin ? MG_STRENGTHS : MG_NO_WEIGHTS;
    summarise(input);
    while (input->graph.entries && input->graph.offsets[input->default_source + 1] == 0)
        input->default_source++;
    return MG_EXIT_OK;
}

int mg_input_make_matrix(mg_input *input, bool keep_arrays)
{
    mg_graph *graph = &input->graph;
    GrB_Type weights = input->weights == MG_NO_WEIGHTS ? NULL
                       : graph->real_weights           ? GrB_FP64
                                                       : GrB_INT64;
    input->type = weights ? weights : GrB_BOOL;
    input->flags = graph->symmetric ? MGrB_SYMMETRIC : 0;
    const GrB_Info info = keep_arrays ? mg_graph_matrix(&input->A, graph, weights)
                                      : mg_graph_into_matrix(&input->A, graph, weights);
    if (info == GrB_OUT_OF_MEMORY)
        return mg_complain(MG_EXIT_FAILURE, "%s: out of memory", input->name);
    if (info != GrB_SUCCESS)
        return mg_complain(MG_EXIT_FAILURE, "%s: GraphBLAS gave error %d", input->name, info);
    return MG_EXIT_OK;
}

int mg_input_open(mg_input *input, const char *name, mg_input_form form)
{
    const int status =
        mg_input_load(input, name, form == MG_INPUT_WEIGHTS ? MG_LENGTHS : MG_NO_WEIGHTS);
    return status ? status : mg_input_make_matrix(input, form == MG_INPUT_COPY);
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
    *vertex = input->default_source;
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

/* The library names an edge by its row and column, as "edge from 3 to 7". The user knows the ids.
 */
static int complain_of_failure(const mg_input *input, const char *message)
{
    const char *edge = strstr(message, "edge from ");
    char *rest = NULL, ids[2][MG_GRAPH_ID_SIZE];
    const uint64_t from = edge ? strtoull(edge + strlen("edge from "), &rest, 10) : 0;
    if (!edge || strncmp(rest, " to ", 4) != 0)
        return mg_complain(MG_EXIT_FAILURE, "%s: %s", input->name, message);
    const uint64_t to = strtoull(rest + 4, &rest, 10);
    return mg_complain(MG_EXIT_FAILURE, "%s: %.*sedge from %s to %s%s", input->name,
                       (int)(edge - message), message, mg_graph_id(&input->graph, from, ids[0]),
                       mg_graph_id(&input->graph, to, ids[1]), rest);
}

int mg_input_outcome(const mg_input *input, GrB_Info info)
{
    return info == GrB_SUCCESS ? MG_EXIT_OK : complain_of_failure(input, MGrB_last_error());
}
