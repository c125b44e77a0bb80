/* Betweenness centrality in plain GraphBLAS. */
#include <stdlib.h>

#include "algorithms/library/brandes.h"
#include "algorithms/library/library.h"

/* Below this, neither the next level's counts nor their reciprocals leave the range of FP64. */
static const double MOST_PATHS = 0x1p900;

/* The number of shortest paths to the vertices of each level. */
typedef struct {
    GrB_Vector *paths;
    size_t count, capacity;
} level_stack;

static GrB_Info add_level(level_stack *levels, GrB_Index n)
{
    if (levels->count == levels->capacity) {
        GrB_Vector *larger = realloc(levels->paths, (2 * levels->capacity + 8) * sizeof *larger);
        if (!larger)
            return GrB_OUT_OF_MEMORY;
        levels->paths = larger;
        levels->capacity = 2 * levels->capacity + 8;
    }
    GrB_Info info = REAL(GrB_Vector_new, &levels->paths[levels->count], mg_type_handle(MG_FP64), n);
    levels->count += info == GrB_SUCCESS;
    return info;
}

/* The last level that it leaves is empty. GrB_NO_VALUE if there are too many paths to count. */
static GrB_Info sweep_forward(level_stack *levels, const mg_call *call, GrB_Index source)
{
    GrB_Info info;
    GrB_Index n = call->vertices, found = 1;
    GrB_Vector seen = NULL;
    INFO_TRY(REAL(GrB_Vector_new, &seen, mg_type_handle(MG_BOOL), n));
    INFO_TRY(REAL(GxB_Vector_Option_set_INT32, seen, mg_host.control_key, MG_BITMAP + MG_FULL));
    INFO_TRY(add_level(levels, n));
    INFO_TRY(REAL(GrB_Vector_setElement_FP64, levels->paths[0], 1, source));
    while (found > 0) {
        /* seen<last> = true; next<!seen> = last plus.first A */
        INFO_TRY(add_level(levels, n));
        GrB_Vector last = levels->paths[levels->count - 2], next = levels->paths[levels->count - 1];
        INFO_TRY(REAL(GrB_Vector_assign_BOOL, seen, last, NULL, true, mg_all(), n,
                      BUILT_IN(GrB_DESC_S)));
        INFO_TRY(REAL(GrB_vxm, next, seen, NULL, BUILT_IN(GxB_PLUS_FIRST_FP64), last, call->A,
                      BUILT_IN(GrB_DESC_RSC)));
        INFO_TRY(REAL(GrB_Vector_nvals, &found, next));
        double most = 0;
        INFO_TRY(
            REAL(GrB_Vector_reduce_FP64, &most, NULL, BUILT_IN(GrB_MAX_MONOID_FP64), next, NULL));
        INFO_TRY(most < MOST_PATHS ? GrB_SUCCESS : GrB_NO_VALUE);
    }
done:
    REAL(GrB_Vector_free, &seen);
    return info;
}

static GrB_Info sweep_back(GrB_Vector centrality, const level_stack *levels, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector shares = NULL, sums = NULL;
    GrB_BinaryOp plus = BUILT_IN(GrB_PLUS_FP64);
    INFO_TRY(REAL(GrB_Vector_new, &shares, mg_type_handle(MG_FP64), n));
    INFO_TRY(REAL(GrB_Vector_new, &sums, mg_type_handle(MG_FP64), n));
    for (size_t level = levels->count - 1; level-- > 2;) {
        /* shares = 1 ./ paths + sums; sums<above> = A plus.second shares */
        GrB_Vector paths = levels->paths[level], above = levels->paths[level - 1];
        INFO_TRY(REAL(GrB_Vector_apply, shares, NULL, NULL, BUILT_IN(GrB_MINV_FP64), paths, NULL));
        INFO_TRY(REAL(GrB_Vector_eWiseAdd_BinaryOp, shares, NULL, NULL, plus, shares, sums, NULL));
        INFO_TRY(REAL(GrB_mxv, sums, above, NULL, BUILT_IN(GxB_PLUS_SECOND_FP64), call->A, shares,
                      BUILT_IN(GrB_DESC_RS)));
        /* centrality += above .* sums */
        INFO_TRY(REAL(GrB_Vector_eWiseMult_BinaryOp, shares, NULL, NULL, BUILT_IN(GrB_TIMES_FP64),
                      above, sums, NULL));
        INFO_TRY(REAL(GrB_Vector_assign, centrality, NULL, plus, shares, mg_all(), n, NULL));
    }
done:
    REAL(GrB_Vector_free, &shares);
    REAL(GrB_Vector_free, &sums);
    return info;
}

static GrB_Info run(mg_call *call)
{
    GrB_Index n = call->vertices;
    level_stack levels = {0};
    GrB_Info info = REAL(GrB_Vector_new, &call->results[0], mg_type_handle(MG_FP64), n);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Vector_assign_FP64, call->results[0], NULL, NULL, 0, mg_all(), n, NULL);
    for (size_t i = 0; i < call->source_count && info == GrB_SUCCESS; i++) {
        info = sweep_forward(&levels, call, call->sources[i]);
        if (info == GrB_SUCCESS)
            info = sweep_back(call->results[0], &levels, call);
        else if (info == GrB_NO_VALUE)
            info = mg_brandes_add(call->results[0], call, call->sources[i]);
        while (levels.count > 0)
            REAL(GrB_Vector_free, &levels.paths[--levels.count]);
    }
    free(levels.paths);
    return info;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    return mg_verify_result(call, copy, MG_WITHIN_ROUNDING);
}

const mg_library_form mg_betweenness_in_library = {.run = run, .verify = verify};
