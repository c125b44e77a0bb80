/* PageRank in plain GraphBLAS. */
#include <float.h>
#include <megagrb.h>

#include "algorithms/library/library.h"
#include "runtime/messages.h"

/* The vectors are FP64, since GraphBLAS sums a hub's terms one by one. */
enum { RANK, NEXT, SCALE, SHARE, SINKS, VECTORS };

/* MIN and MAX skip a NaN, but a sum keeps it. */
static GrB_Info check_weights(GrB_Matrix A)
{
    GrB_Info info;
    double least, sum;
    INFO_TRY(REAL(GrB_Matrix_reduce_FP64, &least, NULL, BUILT_IN(GrB_MIN_MONOID_FP64), A, NULL));
    INFO_TRY(REAL(GrB_Matrix_reduce_FP64, &sum, NULL, BUILT_IN(GrB_PLUS_MONOID_FP64), A, NULL));
    if (!(least >= 0 && sum <= DBL_MAX))
        info = mg_fail(GrB_INVALID_VALUE, "a weight is negative or NaN, or their sum is infinite");
done:
    return info;
}

/* degrees = the number of each vertex's out-edges, or their weight; a sink has no entry */
static GrB_Info find_degrees(GrB_Vector degrees, GrB_Vector full, const mg_call *call)
{
    GrB_Info info;
    if (call->weighted)
        INFO_TRY(check_weights(call->A));
    INFO_TRY(REAL(GrB_mxv, degrees, NULL, NULL,
                  call->weighted ? BUILT_IN(GxB_PLUS_FIRST_FP64) : BUILT_IN(GxB_PLUS_PAIR_FP64),
                  call->A, full, call->reversed ? BUILT_IN(GrB_DESC_T0) : NULL));
    INFO_TRY(REAL(GrB_Vector_select_FP64, degrees, NULL, NULL, BUILT_IN(GrB_VALUEGT_FP64), degrees,
                  0, NULL));
done:
    return info;
}

/* rank = 1 / n; sinks<!degrees> = 1; scale = damping / degrees, or damping for a sink */
static GrB_Info prepare(GrB_Vector *v, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector degrees = mg_pagerank_of(call)->personalized ? NULL : call->input;
    for (int i = 0; i < VECTORS; i++)
        INFO_TRY(REAL(GrB_Vector_new, &v[i], mg_type_handle(MG_FP64), n));
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[RANK], NULL, NULL, 1.0 / (double)n, mg_all(), n, NULL));
    if (!degrees) {
        degrees = v[NEXT];
        INFO_TRY(find_degrees(degrees, v[RANK], call));
    }
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[SINKS], degrees, NULL, 1, mg_all(), n,
                  BUILT_IN(GrB_DESC_SC)));
    INFO_TRY(REAL(GrB_Vector_assign_FP64, v[SCALE], NULL, NULL, 1, mg_all(), n, NULL));
    /* LAGraph raises a stored degree of 0 to 1. A total weight may rightly be below 1. */
    INFO_TRY(REAL(GrB_Vector_assign, v[SCALE], NULL,
                  call->weighted ? BUILT_IN(GrB_SECOND_FP64) : BUILT_IN(GrB_MAX_FP64), degrees,
                  mg_all(), n, NULL));
    INFO_TRY(REAL(GrB_Vector_apply_BinaryOp1st_FP64, v[SCALE], NULL, NULL, BUILT_IN(GrB_DIV_FP64),
                  mg_pagerank_of(call)->damping, v[SCALE], NULL));
done:
    return info;
}

/* next += A' share. Without its JIT, GraphBLAS 9.4 gives a wrong result for a product that both
 * casts the matrix and accumulates into a full vector, so weights take two calls. */
static GrB_Info add_shares(GrB_Vector *v, const mg_call *call)
{
    GrB_Info info;
    GrB_BinaryOp plus = BUILT_IN(GrB_PLUS_FP64);
    GrB_Descriptor transposed = call->reversed || call->symmetric ? NULL : BUILT_IN(GrB_DESC_T0);
    if (!call->weighted)
        return REAL(GrB_mxv, v[NEXT], NULL, plus, BUILT_IN(GxB_PLUS_SECOND_FP64), call->A, v[SHARE],
                    transposed);
    INFO_TRY(REAL(GrB_mxv, v[SHARE], NULL, NULL, BUILT_IN(GrB_PLUS_TIMES_SEMIRING_FP64), call->A,
                  v[SHARE], transposed));
    INFO_TRY(
        REAL(GrB_Vector_assign, v[NEXT], NULL, plus, v[SHARE], mg_all(), call->vertices, NULL));
done:
    return info;
}

static GrB_Info step(double *change, GrB_Vector *v, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_BinaryOp times = BUILT_IN(GrB_TIMES_FP64);
    GrB_Monoid sum = BUILT_IN(GrB_PLUS_MONOID_FP64);
    double damping = mg_pagerank_of(call)->damping, sink_rank = 0;
    if (!mg_pagerank_of(call)->gap) {
        INFO_TRY(REAL(GrB_Vector_eWiseMult_BinaryOp, v[NEXT], NULL, NULL, times, v[RANK], v[SINKS],
                      NULL));
        INFO_TRY(REAL(GrB_Vector_reduce_FP64, &sink_rank, NULL, sum, v[NEXT], NULL));
    }
    /* next = teleported * teleport + A' (rank .* scale) */
    double teleported = 1 - damping + damping * sink_rank;
    if (mg_pagerank_of(call)->personalized)
        INFO_TRY(REAL(GrB_Vector_apply_BinaryOp1st_FP64, v[NEXT], NULL, NULL, times, teleported,
                      call->input, NULL));
    else
        INFO_TRY(REAL(GrB_Vector_assign_FP64, v[NEXT], NULL, NULL, teleported / (double)n, mg_all(),
                      n, NULL));
    INFO_TRY(
        REAL(GrB_Vector_eWiseMult_BinaryOp, v[SHARE], NULL, NULL, times, v[RANK], v[SCALE], NULL));
    INFO_TRY(add_shares(v, call));
    /* change = sum |rank - next| */
    INFO_TRY(REAL(GrB_Vector_assign, v[RANK], NULL, BUILT_IN(GrB_MINUS_FP64), v[NEXT], mg_all(), n,
                  NULL));
    INFO_TRY(REAL(GrB_Vector_apply, v[RANK], NULL, NULL, BUILT_IN(GrB_ABS_FP64), v[RANK], NULL));
    INFO_TRY(REAL(GrB_Vector_reduce_FP64, change, NULL, sum, v[RANK], NULL));
    GrB_Vector spent = v[RANK];
    v[RANK] = v[NEXT];
    v[NEXT] = spent;
done:
    return info;
}

/* Leaves the ranks behind even if they have not converged. */
static GrB_Info run(mg_call *call)
{
    GrB_Info info;
    GrB_Vector v[VECTORS] = {NULL};
    double change = 1;
    int iterations = 0;
    INFO_TRY(prepare(v, call));
    for (; change > mg_pagerank_of(call)->tolerance &&
           iterations < mg_pagerank_of(call)->max_iterations;
         iterations++)
        INFO_TRY(step(&change, v, call));
    call->number = (uint64_t)iterations;
    INFO_TRY(REAL(GrB_Vector_new, &call->results[0], mg_type_handle(MG_FP32), call->vertices));
    INFO_TRY(REAL(GrB_Vector_assign, call->results[0], NULL, NULL, v[RANK], mg_all(),
                  call->vertices, NULL));
    if (change > mg_pagerank_of(call)->tolerance && !mg_pagerank_of(call)->gap)
        info = MGrB_NO_CONVERGENCE;
done:
    for (int i = 0; i < VECTORS; i++)
        REAL(GrB_Vector_free, &v[i]);
    return info;
}

/* Rounding can move the last iteration, so this form runs as many as the other executor did. */
static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    mg_pagerank_parameters parameters = *mg_pagerank_of(call);
    parameters.max_iterations = (int)call->number;
    parameters.tolerance = -1;
    copy->parameters = &parameters;
    GrB_Info info = run(copy);
    copy->parameters = call->parameters;
    if (info != GrB_SUCCESS && info != MGrB_NO_CONVERGENCE)
        return info;
    return mg_results_agree(mg_function_name(call->function), call->results[0], copy->results[0],
                            MG_WITHIN_ROUNDING)
               ? GrB_SUCCESS
               : GrB_NO_VALUE;
}

const mg_library_form mg_pagerank_in_library = {.run = run, .verify = verify};
