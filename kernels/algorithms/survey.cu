/* Reads the weights and degrees of a matrix once, before its first search for shortest paths.
 * As a word, a weight that is negative or NaN lies above infinity in every type. So does -0.0. */
#include "backend/sssp_args.h"
#include "steps/rows.cuh"

MG_KERNEL(survey, mg_survey_args, args)
{
    const mg_csr &A = args.graph;
    mg_team team = mg_grid_team();
    u64 negative_zero = mg_cast_float(-0.0, A.type), count = A.values ? A.entries : A.entries > 0;
    mg_survey own = {};
    for (u64 entry = team.rank; entry < count; entry += team.size) {
        u64 word = mg_value(A, entry);
        own.refused += word > args.infinity && word != negative_zero;
        if (word < args.infinity) {
            own.finite++;
            own.finite_sum += mg_from_word<double>(mg_cast(word, A.type, MG_FP64));
        }
    }
    for (u32 row = team.rank; row < A.rows; row += team.size)
        own.squared_degrees += (double)mg_degree(A, row) * mg_degree(A, row);
    mg_warp_add(&args.survey->refused, own.refused);
    mg_warp_add(&args.survey->finite, own.finite);
    mg_warp_add(&args.survey->finite_sum, own.finite_sum);
    mg_warp_add(&args.survey->squared_degrees, own.squared_degrees);
}
