/* The matrices and cached properties that each row starts from. */
#include <math.h>
#include <megagrb.h>

#include "graph_matrix.h"
#include "workload.h"

typedef struct {
    double mean, most;
} weight_range;

static weight_range survey_weights(const mg_graph *graph)
{
    weight_range range = {0, 0};
    for (uint64_t i = 0; i < graph->entries; i++) {
        const double weight = graph->real_weights  ? graph->real_weights[i]
                              : graph->int_weights ? (double)graph->int_weights[i]
                                                   : 1;
        range.mean += weight / (double)graph->entries;
        range.most = fmax(range.most, weight);
    }
    return range;
}

/* INT32, as in GAP, unless a path of up to 2^23 edges could overflow it. */
static GrB_Type weight_type(const mg_graph *graph, weight_range range)
{
    if (graph->real_weights)
        return GrB_FP64;
    return range.most * fmin((double)graph->n, 0x1p23) < INT32_MAX ? GrB_INT32 : GrB_INT64;
}

/* LAGraph wants narrow buckets on a graph of low diameter and wide ones on a road map, which the
 * mean degree tells apart. */
static int make_delta(mg_operands *on, weight_range range, double delta)
{
    if (delta <= 0)
        delta = on->graph->entries >= 8 * on->graph->n ? range.mean / 64 : range.mean * 16;
    if (on->type != GrB_FP64 || delta <= 0)
        delta = fmax(round(delta), 1);
    MG_GRB(GrB_Scalar_new(&on->delta, on->type));
    return GrB_Scalar_setElement_FP64(on->delta, delta);
}

static int make_matrix(mg_operands *on, const mg_workload *workload, double delta)
{
    if (workload->form == MG_WEIGHTED_FORM) {
        const weight_range range = survey_weights(on->graph);
        on->type = weight_type(on->graph, range);
        MG_GRB(make_delta(on, range, delta));
    } else if (workload->answer == MG_PRODUCT) {
        on->type = GrB_FP32;
    }
    mg_graph graph = *on->graph;
    if (workload->form == MG_PATTERN_FORM) {
        graph.int_weights = NULL;
        graph.real_weights = NULL;
    }
    MG_GRB(mg_graph_matrix(&on->A, &graph, on->type));
    if (workload->form == MG_SIMPLE_FORM) {
        if (!on->symmetric)
            MG_GRB(GrB_Matrix_eWiseAdd_BinaryOp(on->A, NULL, NULL, GrB_LOR, on->A, on->A,
                                                GrB_DESC_T1));
        MG_GRB(GrB_Matrix_select_INT64(on->A, NULL, NULL, GrB_OFFDIAG, on->A, 0, NULL));
        on->symmetric = true;
    }
    return GrB_Matrix_wait(on->A, GrB_MATERIALIZE);
}

static int prepare_pagerank_loop(mg_operands *on)
{
    const GrB_Index n = on->graph->n;
    MG_GRB(GrB_Vector_new(&on->degrees, GrB_FP32, n));
    MG_GRB(GrB_Matrix_reduce_Monoid(on->degrees, NULL, NULL, GrB_PLUS_MONOID_FP32, on->A, NULL));
    if (on->symmetric)
        return GrB_SUCCESS;
    MG_GRB(GrB_Matrix_new(&on->AT, GrB_BOOL, n, n));
    MG_GRB(GrB_transpose(on->AT, NULL, NULL, on->A, NULL));
    return GrB_Matrix_wait(on->AT, GrB_MATERIALIZE);
}

/* Caches every property that makes LAGraph faster. */
static int prepare_lagraph(mg_operands *on, const mg_workload *workload)
{
    enum { UNDIRECTED, DIRECTED };
    const bool weighted = workload->form == MG_WEIGHTED_FORM; /* its values may not be symmetric */
    const int kind = on->symmetric && !weighted ? UNDIRECTED : DIRECTED;
    GrB_Matrix A = on->A;
    MG_GRB(mg_lagraph.New(&on->G, &A, kind, NULL));
    if (weighted)
        return mg_lagraph.Cached_EMin(on->G, NULL);
    if (kind == DIRECTED)
        MG_GRB(mg_lagraph.Cached_AT(on->G, NULL));
    if (workload->form == MG_SIMPLE_FORM)
        MG_GRB(mg_lagraph.Cached_NSelfEdges(on->G, NULL));
    return mg_lagraph.Cached_OutDegree(on->G, NULL);
}

bool mg_operands_make(mg_operands *operands, const mg_workload *workload, const mg_graph *graph,
                      double delta)
{
    *operands = (mg_operands){.graph = graph, .symmetric = graph->symmetric};
    MGrB_set_option("mode", "off");
    int info = make_matrix(operands, workload, delta);
    if (info >= 0 && workload->answer == MG_GAP_RANKS)
        info = prepare_pagerank_loop(operands);
    if (info >= 0 && mg_lagraph.loaded && workload->run && !workload->loop)
        info = prepare_lagraph(operands, workload);
    return info >= 0 ||
           mg_bench_error("cannot build the matrix for %s: error %d", workload->name, info);
}

void mg_operands_free(mg_operands *operands)
{
    if (operands->G)
        mg_lagraph.Delete(&operands->G, NULL);
    else
        GrB_Matrix_free(&operands->A);
    GrB_Matrix_free(&operands->AT);
    GrB_Vector_free(&operands->degrees);
    GrB_Scalar_free(&operands->delta);
}
