/* The MGrB_ algorithms: each checks its arguments and describes the call. */
#include <inttypes.h>
#include <megagrb.h>
#include <stdlib.h>

#include "algorithms/parameters.h"
#include "algorithms/teleport.h"
#include "ops/coherence.h"
#include "runtime/messages.h"

/* Checks the matrix, and sets call->vertices. */
static GrB_Info check_matrix(mg_call *call)
{
    mg_header_facts facts;
    if (!call->A || (call->source_count && !call->sources))
        return mg_fail(GrB_NULL_POINTER, "the matrix or the list of sources is NULL");
    if (mg_read_header(&facts, call->A) != MG_OK)
        return mg_fail(REAL(GrB_Matrix_nrows, &call->vertices, call->A),
                       "the matrix is not valid, or GraphBLAS has not been initialised");
    call->vertices = facts.rows;
    if (facts.columns != call->vertices)
        return mg_fail(GrB_DIMENSION_MISMATCH,
                       "the matrix is %" PRIu64 " by %" PRIu64 ", not square", call->vertices,
                       facts.columns);
    return GrB_SUCCESS;
}

static GrB_Info check_and_run(mg_call *call)
{
    GrB_Info info = check_matrix(call);
    if (info != GrB_SUCCESS)
        return info;
    for (size_t i = 0; i < call->source_count; i++)
        if (call->sources[i] >= call->vertices)
            return mg_fail(GrB_INVALID_INDEX,
                           "source %" PRIu64 " is not one of the %" PRIu64 " vertices",
                           call->sources[i], call->vertices);
    return mg_call_run(call);
}

GrB_Info MGrB_bfs(GrB_Vector *level, GrB_Vector *parent, GrB_Matrix A, GrB_Index source, int flags)
{
    if (!level && !parent)
        return mg_fail(GrB_NULL_POINTER, "neither levels nor parents are asked for");
    mg_call call = {.algorithm = &mg_bfs,
                    .function = MG_F_MGrB_bfs,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .sources = &source,
                    .source_count = 1,
                    .skip = {!level, !parent}};
    GrB_Info info = check_and_run(&call);
    if (level)
        *level = call.results[MG_LEVELS];
    if (parent)
        *parent = call.results[MG_PARENTS];
    return info;
}

static GrB_Info pagerank(mg_function function, GrB_Vector *rank, int *iterations, GrB_Matrix A,
                         GrB_Vector personalization, mg_pagerank_parameters parameters, int flags)
{
    if (!rank)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the ranks");
    *rank = NULL;
    if (!(parameters.damping >= 0 && parameters.damping <= 1 && parameters.tolerance >= 0 &&
          parameters.max_iterations >= 0))
        return mg_fail(GrB_INVALID_VALUE, "the damping must be from 0 to 1, and neither the "
                                          "tolerance nor the iterations negative");
    parameters.gap = flags & MGrB_PAGERANK_GAP;
    parameters.personalized = personalization != NULL;
    bool weighted = flags & MGrB_PAGERANK_WEIGHTED;
    mg_call call = {.algorithm = &mg_pagerank,
                    .function = function,
                    .A = A,
                    .symmetric = (flags & MGrB_SYMMETRIC) && !weighted,
                    .weighted = weighted,
                    .parameters = &parameters};
    GrB_Info info = check_matrix(&call);
    if (info == GrB_SUCCESS && personalization)
        info = mg_teleport_new(&call.input, personalization, &call);
    if (info == GrB_SUCCESS)
        info = mg_call_run(&call);
    mg_teleport_free(&call.input);
    if (info == MGrB_NO_CONVERGENCE) {
        mg_fail(info, "PageRank did not converge in %d iterations", parameters.max_iterations);
        if (!(flags & MGrB_PAGERANK_PARTIAL))
            mg_call_free_results(&call);
    }
    *rank = call.results[0];
    if (iterations)
        *iterations = (int)call.number;
    return info;
}

GrB_Info MGrB_pagerank(GrB_Vector *rank, int *iterations, GrB_Matrix A, float damping,
                       float tolerance, int max_iterations, int flags)
{
    mg_pagerank_parameters parameters = {
        .damping = damping, .tolerance = tolerance, .max_iterations = max_iterations};
    return pagerank(MG_F_MGrB_pagerank, rank, iterations, A, NULL, parameters, flags);
}

GrB_Info MGrB_pagerank_personalized(GrB_Vector *rank, int *iterations, GrB_Matrix A,
                                    GrB_Vector personalization, float damping, float tolerance,
                                    int max_iterations, int flags)
{
    mg_pagerank_parameters parameters = {
        .damping = damping, .tolerance = tolerance, .max_iterations = max_iterations};
    return pagerank(MG_F_MGrB_pagerank_personalized, rank, iterations, A, personalization,
                    parameters, flags);
}

GrB_Info MGrB_sssp(GrB_Vector *distance, GrB_Matrix A, GrB_Index source)
{
    mg_header_facts facts;
    if (!distance)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the distances");
    *distance = NULL;
    if (A && mg_read_header(&facts, A) == MG_OK && !mg_type_is_weight(facts.type))
        return mg_fail(GrB_DOMAIN_MISMATCH,
                       "the weights must be 32- or 64-bit integers, FP32 or FP64");
    mg_call call = {.algorithm = &mg_sssp,
                    .function = MG_F_MGrB_sssp,
                    .A = A,
                    .weighted = true,
                    .sources = &source,
                    .source_count = 1};
    GrB_Info info = check_and_run(&call);
    *distance = call.results[0];
    return info;
}

GrB_Info MGrB_connected_components(GrB_Vector *component, GrB_Matrix A, int flags)
{
    if (!component)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the labels");
    mg_call call = {.algorithm = &mg_components,
                    .function = MG_F_MGrB_connected_components,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC};
    GrB_Info info = check_and_run(&call);
    *component = call.results[0];
    return info;
}

static GrB_Info run_from_all_vertices(mg_call *call)
{
    GrB_Info info = check_matrix(call);
    if (info != GrB_SUCCESS)
        return info;
    GrB_Index *sources = calloc(call->vertices + 1, sizeof *sources);
    if (!sources)
        return mg_fail(GrB_OUT_OF_MEMORY, "out of memory");
    for (GrB_Index vertex = 0; vertex < call->vertices; vertex++)
        sources[vertex] = vertex;
    call->sources = sources;
    call->source_count = call->vertices;
    info = mg_call_run(call);
    free(sources);
    return info;
}

GrB_Info MGrB_betweenness(GrB_Vector *centrality, GrB_Matrix A, const GrB_Index *sources,
                          size_t source_count, int flags)
{
    if (!centrality)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the centralities");
    mg_call call = {.algorithm = &mg_betweenness,
                    .function = MG_F_MGrB_betweenness,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC,
                    .sources = sources,
                    .source_count = source_count};
    GrB_Info info =
        sources && sources == mg_all() ? run_from_all_vertices(&call) : check_and_run(&call);
    *centrality = call.results[0];
    return info;
}

GrB_Info MGrB_triangle_count(uint64_t *count, GrB_Matrix A, int flags)
{
    if (!count)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the count");
    mg_call call = {.algorithm = &mg_triangles,
                    .function = MG_F_MGrB_triangle_count,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC};
    GrB_Info info = check_and_run(&call);
    *count = info == GrB_SUCCESS ? call.number : 0;
    return info;
}
