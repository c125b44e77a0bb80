/* The commands that run one algorithm on a graph and print its result. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "listing.h"

/* The flags' values. One command runs in a process. */
static const char *source_id;

static const mg_flag source_flags[] = {
    {"source", "V", "where to start (default: the first vertex with an outgoing edge)", &source_id},
    {0}};

static bool parse(int *status, int argc, char **argv, const char *description, const mg_flag *flags)
{
    const mg_syntax syntax = {"GRAPH", description, {flags, mg_input_flags}, .least = 1, .most = 1};
    return mg_parse_flags(status, &argc, argv, &syntax);
}

/* Loads the graph and runs `work`, which leaves up to two vectors to be freed. */
static int with_graph(const char *name, mg_input_form form,
                      int (*work)(GrB_Vector results[2], const mg_input *input))
{
    mg_input input;
    GrB_Vector results[2] = {NULL, NULL};
    int status = mg_input_open(&input, name, form);
    if (status == MG_EXIT_OK)
        status = work(results, &input);
    GrB_Vector_free(&results[0]);
    GrB_Vector_free(&results[1]);
    return mg_input_close(&input, status);
}

/* Prints the one vector that a call gave, or its failure. */
static int print_one(const mg_input *input, GrB_Info info, mg_column column)
{
    const int status = mg_input_outcome(input, info);
    return status ? status : mg_listing_print(input, (mg_column[]){column, {0}});
}

/* A source that the user did not choose is named in the header. */
static void name_default_source(const mg_input *input, GrB_Index source)
{
    char id[MG_GRAPH_ID_SIZE];
    if (!source_id)
        printf("# source %s\n", mg_graph_id(&input->graph, source, id));
}

static int bfs(GrB_Vector results[2], const mg_input *input)
{
    GrB_Index source;
    int status = mg_input_vertex(&source, input, source_id);
    if (status == MG_EXIT_OK)
        status = mg_input_outcome(
            input, MGrB_bfs(&results[0], &results[1], input->A, source, input->flags));
    if (status != MG_EXIT_OK)
        return status;
    name_default_source(input, source);
    return mg_listing_print(input, (mg_column[]){{"level", results[0], MG_INTEGERS},
                                                 {"parent", results[1], MG_VERTICES},
                                                 {0}});
}

int mg_bfs_main(int argc, char **argv)
{
    static const char help[] =
        "Prints each vertex that the source reaches, its level and its parent.\n" MG_INPUT_HELP;
    int status;
    return parse(&status, argc, argv, help, source_flags)
               ? with_graph(argv[1], MG_INPUT_PATTERN, bfs)
               : status;
}

static struct {
    double damping, tolerance;
    int64_t iterations;
} ranking = {0.85, 1e-6, 1000};

static int pagerank(GrB_Vector results[2], const mg_input *input)
{
    const GrB_Info info =
        MGrB_pagerank(&results[0], NULL, input->A, (float)ranking.damping, (float)ranking.tolerance,
                      (int)ranking.iterations, input->flags);
    if (info == MGrB_NO_CONVERGENCE)
        return mg_complain(MG_EXIT_FAILURE,
                           "%s: PageRank did not converge to %g in %" PRId64
                           " iterations; raise --tol or --max-iterations",
                           input->name, ranking.tolerance, ranking.iterations);
    return print_one(input, info, (mg_column){"rank", results[0], MG_FLOATS});
}

int mg_pagerank_main(int argc, char **argv)
{
    static const char help[] = "Prints each vertex and its PageRank. The ranks sum to 1; weights "
                               "are ignored.\n" MG_INPUT_HELP;
    const char *tolerance = NULL, *damping = NULL, *iterations = NULL;
    const mg_flag flags[] = {
        {"tol", "T", "stop when a step changes the ranks by at most T in all (default 1e-6)",
         &tolerance},
        {"damping", "D", "the chance of following an edge (default 0.85)", &damping},
        {"max-iterations", "N", "fail after N steps (default 1000)", &iterations},
        {0}};
    int status;
    if (!parse(&status, argc, argv, help, flags))
        return status;
    if (!mg_flag_real(&ranking.tolerance, "tol", tolerance, 0, 1) ||
        !mg_flag_real(&ranking.damping, "damping", damping, 0, 1) ||
        !mg_flag_integer(&ranking.iterations, "max-iterations", iterations, 1, INT_MAX))
        return MG_EXIT_USAGE;
    return with_graph(argv[1], MG_INPUT_PATTERN, pagerank);
}

static int sssp(GrB_Vector results[2], const mg_input *input)
{
    GrB_Index source;
    const int status = mg_input_vertex(&source, input, source_id);
    if (status != MG_EXIT_OK)
        return status;
    const GrB_Info info = MGrB_sssp(&results[0], input->A, source);
    if (info == GrB_SUCCESS)
        name_default_source(input, source);
    return print_one(
        input, info,
        (mg_column){"distance", results[0], input->type == GrB_FP64 ? MG_DOUBLES : MG_INTEGERS});
}

int mg_sssp_main(int argc, char **argv)
{
    static const char help[] =
        "Prints each vertex that the source reaches, and its distance. Edges without weights\n"
        "weigh 1. Weights may be negative, but a negative cycle within reach is an "
        "error.\n" MG_INPUT_HELP;
    int status;
    return parse(&status, argc, argv, help, source_flags)
               ? with_graph(argv[1], MG_INPUT_WEIGHTS, sssp)
               : status;
}

static int components(GrB_Vector results[2], const mg_input *input)
{
    const GrB_Info info = MGrB_connected_components(&results[0], input->A, input->flags);
    return print_one(input, info, (mg_column){"component", results[0], MG_VERTICES});
}

int mg_cc_main(int argc, char **argv)
{
    static const char help[] = "Prints each vertex and the first vertex of its weakly connected "
                               "component.\n" MG_INPUT_HELP;
    int status;
    return parse(&status, argc, argv, help, NULL)
               ? with_graph(argv[1], MG_INPUT_PATTERN, components)
               : status;
}

/* `list` is split in place. Without one, the default source is the only one. */
static int find_sources(GrB_Index *sources, size_t *count, const mg_input *input, char *list)
{
    int status;
    do
        status = mg_input_vertex(&sources[(*count)++], input, strsep(&list, ","));
    while (list && status == MG_EXIT_OK);
    return status;
}

static int betweenness(GrB_Vector results[2], const mg_input *input)
{
    size_t count = 0;
    char *list = source_id ? strdup(source_id) : NULL;
    GrB_Index *sources = calloc(list ? strlen(list) + 1 : 1, sizeof *sources);
    int status = MG_EXIT_FAILURE;
    if (sources && (list || !source_id))
        status = find_sources(sources, &count, input, list);
    else
        mg_complain(status, "out of memory");
    if (status == MG_EXIT_OK) {
        const GrB_Info info = MGrB_betweenness(&results[0], input->A, sources, count, input->flags);
        if (info == GrB_SUCCESS)
            name_default_source(input, sources[0]);
        status = print_one(input, info, (mg_column){"centrality", results[0], MG_DOUBLES});
    }
    free(list);
    free(sources);
    return status;
}

int mg_betweenness_main(int argc, char **argv)
{
    static const char help[] =
        "Prints each vertex and the sum of its Brandes dependencies over the sources, unscaled.\n"
        "Weights are ignored.\n" MG_INPUT_HELP;
    static const mg_flag flags[] = {
        {"sources", "V,...", "where paths start (default: the first vertex with an outgoing edge)",
         &source_id},
        {0}};
    int status;
    return parse(&status, argc, argv, help, flags)
               ? with_graph(argv[1], MG_INPUT_PATTERN, betweenness)
               : status;
}

static int triangles(GrB_Vector results[2], const mg_input *input)
{
    (void)results;
    uint64_t count;
    const GrB_Info info = MGrB_triangle_count(&count, input->A, input->flags);
    if (info == GrB_SUCCESS)
        printf("%" PRIu64 "\n", count);
    return mg_input_outcome(input, info);
}

int mg_triangles_main(int argc, char **argv)
{
    static const char help[] =
        "Prints the number of triangles, ignoring edge directions and self loops.\n" MG_INPUT_HELP;
    int status;
    return parse(&status, argc, argv, help, NULL) ? with_graph(argv[1], MG_INPUT_PATTERN, triangles)
                                                  : status;
}
