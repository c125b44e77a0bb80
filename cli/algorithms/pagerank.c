/* megagrb pagerank. */
#include <inttypes.h>
#include <limits.h>

#include "query.h"

static struct {
    const char *tolerance, *damping, *iterations, *partial, *weighted, *personalize,
        *personalize_file;
} given;

static double damping = 0.85, tolerance = 1e-6;
static int64_t iterations = 1000;

/* Leaves the vector in query->vectors[1]. A vertex that is listed twice gets both weights. */
static int personalize(mg_query *query)
{
    const int status = mg_query_choose(query, given.personalize, given.personalize_file, true);
    if (status != MG_EXIT_OK)
        return status;
    const mg_vertex_list *chosen = &query->chosen;
    return GrB_Vector_new(&query->vectors[1], GrB_FP64, query->input.graph.n) == GrB_SUCCESS &&
                   GrB_Vector_build_FP64(query->vectors[1], chosen->vertices, chosen->weights,
                                         chosen->count, GrB_PLUS_FP64) == GrB_SUCCESS
               ? MG_EXIT_OK
               : mg_out_of_memory();
}

static GrB_Info rank(mg_query *query, bool weighted)
{
    const mg_input *input = &query->input;
    const int flags = input->flags | (weighted ? MGrB_PAGERANK_WEIGHTED : 0) |
                      (given.partial ? MGrB_PAGERANK_PARTIAL : 0);
    if (!query->vectors[1])
        return MGrB_pagerank(&query->vectors[0], NULL, input->A, (float)damping, (float)tolerance,
                             (int)iterations, flags);
    return MGrB_pagerank_personalized(&query->vectors[0], NULL, input->A, query->vectors[1],
                                      (float)damping, (float)tolerance, (int)iterations, flags);
}

static int pagerank(mg_query *query)
{
    mg_input *input = &query->input;
    const bool weighted = input->graph.int_weights || input->graph.real_weights;
    if (given.weighted && !weighted)
        mg_warning("--weighted has no effect: %s has no weights", input->name);
    int status = given.personalize || given.personalize_file ? personalize(query) : MG_EXIT_OK;
    if (status == MG_EXIT_OK)
        status = mg_input_make_matrix(input, false);
    if (status != MG_EXIT_OK)
        return status;

    GrB_Info info = rank(query, weighted);
    if (info == MGrB_NO_CONVERGENCE && !given.partial)
        return mg_complain(MG_EXIT_FAILURE,
                           "%s: PageRank did not converge to %g in %" PRId64
                           " iterations; raise --tol or --max-iterations, or give --partial",
                           input->name, tolerance, iterations);
    if (info == MGrB_NO_CONVERGENCE) {
        mg_warning("PageRank did not converge to %g: these are the ranks after %" PRId64
                   " iterations",
                   tolerance, iterations);
        info = GrB_SUCCESS;
    }
    status = mg_query_list(query, info, "rank", MG_FLOATS);
    return status ? status : mg_query_keep_top(query, true);
}

int mg_pagerank_main(int argc, char **argv)
{
    static const char help[] =
        "Prints each vertex and its PageRank. The ranks sum to 1.\n" MG_INPUT_HELP;
    static const mg_flag flags[] = {
        {"top", "K", "print only the K highest ranks, highest first", &mg_top_flag},
        {"weighted", NULL, "follow edges in proportion to their weights; repeated edges add up",
         &given.weighted},
        {"personalize", "V[=W],...",
         "teleport only to these vertices, in proportion to W (default 1)", &given.personalize},
        {"personalize-file", "FILE", "the same, with one id a line, and perhaps its weight",
         &given.personalize_file},
        {"damping", "D", "the chance of following an edge (default 0.85)", &given.damping},
        {"tol", "T", "stop when a step changes the ranks by at most T in all (default 1e-6)",
         &given.tolerance},
        {"max-iterations", "N", "fail after N steps (default 1000)", &given.iterations},
        {"partial", NULL, "at that limit, warn and print the ranks so far", &given.partial},
        {0}};
    int status;
    if (!mg_query_parse(&status, argc, argv, help, flags))
        return status;
    if (!mg_flag_real(&tolerance, "tol", given.tolerance, 0, 1) ||
        !mg_flag_real(&damping, "damping", given.damping, 0, 1) ||
        !mg_flag_integer(&iterations, "max-iterations", given.iterations, 1, INT_MAX) ||
        mg_flags_clash("personalize", given.personalize, "personalize-file",
                       given.personalize_file))
        return MG_EXIT_USAGE;
    return mg_query_run(argv[1], given.weighted ? MG_STRENGTHS : MG_NO_WEIGHTS, pagerank);
}
