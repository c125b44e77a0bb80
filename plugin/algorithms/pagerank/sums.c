/* The product A'*x in an iteration of PageRank: each vertex sums what its in-neighbours send it.
 * The time goes to reading x or the sums at random. Gather instructions are no quicker at that than
 * scalar loads, and far slower on some processors, so these loops are scalar. */
#include "algorithms/pagerank/sums.h"

#include "runtime/threads.h"

static mg_tiles_key key_of(mg_native_operand *A, const mg_native_run *run)
{
    bool has_values = run->call->weighted && !run->matrix->iso;
    *A = (mg_native_operand){.view = run->matrix, .cache = run->cache, .with_values = has_values};
    return (mg_tiles_key){A, run->call->symmetric || mg_stored_direction(run) == MG_IN_EDGES,
                          has_values ? run->matrix->type : MG_OTHER_TYPE};
}

static mg_status build_tiles(mg_rank_sums *sums, mg_native_run *run)
{
    mg_native_operand A;
    const mg_tiles_key key = key_of(&A, run);
    mg_csr rows;
    MG_CHECK(mg_operand_rows(&rows, &run->core, &A));
    return mg_tiles_build(&sums->tiles, &run->core, key, &rows);
}

mg_status mg_rank_sums_begin(mg_rank_sums *sums, mg_native_run *run)
{
    mg_native_operand A;
    const bool has_rows = mg_adjacency_is_at_hand(run, MG_IN_EDGES);
    *sums =
        (mg_rank_sums){.shape = mg_tiling_of(run->vertices, run->vertices, run->matrix->entries),
                       .weight_type = run->call->weighted ? run->matrix->type : MG_OTHER_TYPE,
                       .matrix = run->matrix};
    sums->tiles = mg_tiles_find(key_of(&A, run));
    if (sums->tiles)
        return MG_OK;
    /* Tiles are quicker to build than a transpose. */
    return has_rows ? mg_adjacency_get(&sums->in, run, MG_IN_EDGES) : build_tiles(sums, run);
}

/* What tiles would save in an iteration, as a time on one thread. Rows are timed, since they lose
 * only where the ends of their loops are mispredicted or x misses the cache. Delays can only
 * lengthen that time, so the gain is capped. */
static double time_gain(mg_rank_sums *sums, const mg_native_run *run, int iteration)
{
    enum { CACHED_VERTICES = 256 << 10 };
    const uint64_t now = mg_now_ns(), lap = now - sums->lap_began_ns;
    sums->lap_began_ns = now;
    if (iteration == 0)
        return 0;
    if (iteration == 1 || lap < sums->least_lap_ns)
        sums->least_lap_ns = lap;
    const double n = run->vertices, tiles_ns = mg_tiles_product_ns(run->matrix) + 0.8 * n;
    const double gain_ns = (double)sums->least_lap_ns * mg_team_size(run->team) - tiles_ns;
    const double most_ns = (n > CACHED_VERTICES ? 1 : 0.3) * (double)run->matrix->entries + 3 * n;
    return gain_ns < most_ns ? gain_ns : most_ns;
}

mg_status mg_rank_sums_review(mg_rank_sums *sums, mg_native_run *run, int iteration, int remaining)
{
    enum { FREE_ITERATIONS = 2 }; /* calls that end so soon earn nothing, however many there are */
    if (sums->tiles)
        return MG_OK;
    if (mg_native_is_eager())
        return iteration > 0 ? build_tiles(sums, run) : MG_OK;
    const double gain_ns = time_gain(sums, run, iteration);
    mg_native_operand A;
    const mg_tiles_key key = key_of(&A, run);
    bool builds;
    if (remaining * gain_ns >= mg_tiles_build_ns(run->matrix))
        builds = mg_tiles_repay(key, &run->core, remaining * gain_ns);
    else
        builds = mg_tiles_repay(key, &run->core, iteration < FREE_ITERATIONS ? 1 : gain_ns) &&
                 iteration == 0;
    return builds ? build_tiles(sums, run) : MG_OK;
}

typedef struct {
    double *out;
    const void *x;
    bool precise;
    mg_type weight_type;
    const void *weights;
    uint64_t weight_mask; /* 0 if there is one for all entries */
} operands;

MG_SPECIALIZED double term(const operands *o, uint64_t entry, uint64_t first, uint64_t offset)
{
    const void *segment = mg_segment_of(o->x, first, o->precise ? sizeof(double) : sizeof(float));
    double x = mg_real_at(segment, offset, o->precise ? MG_FP64 : MG_FP32);
    return o->weight_type == MG_OTHER_TYPE
               ? x
               : x * mg_real_at(o->weights, entry & o->weight_mask, o->weight_type);
}

MG_SPECIALIZED void add_term(const void *state, uint64_t entry, uint64_t output,
                             uint64_t first_input, uint64_t input)
{
    const operands *o = state;
    o->out[output] += term(o, entry, first_input, input);
}

MG_SPECIALIZED void add_bundle(const void *state, uint64_t entry, const mg_bundle *bundle,
                               uint64_t first_input)
{
    const operands *o = state;
    double sum = o->out[bundle->output];
#pragma GCC unroll 8
    for (uint64_t k = 0; k < MG_BUNDLE; k++)
        sum += term(o, entry + k, first_input, bundle->inputs[k]);
    o->out[bundle->output] = sum;
}

MG_SPECIALIZED void sum_rows(const operands *o, const mg_adjacency in, uint64_t first,
                             uint64_t count, bool in_fours)
{
    enum { INDEX_AHEAD = 1024 }; /* in bytes */
    uint64_t e = mg_row_start(&in, first);
    for (uint64_t k = 0; k < count; k++) {
        const uint64_t end = mg_row_start(&in, first + k + 1);
        double sum = 0;
        for (; in_fours && e + 4 <= end; e += 4) {
            mg_prefetch_once(in.indices + e * in.stride, INDEX_AHEAD);
#pragma GCC unroll 4
            for (uint64_t j = 0; j < 4; j++)
                sum += term(o, e + j, 0, mg_neighbor(&in, e + j));
        }
        for (; e < end; e++)
            sum += term(o, e, 0, mg_neighbor(&in, e));
        o->out[k] = sum;
    }
}

MG_SPECIALIZED void sum_band(operands o, const mg_rank_sums *sums, uint64_t band, bool precise,
                             mg_type weight_type)
{
    const uint64_t first = band << sums->shape.band_shift;
    const uint64_t count = mg_band_length(&sums->shape, band);
    o.precise = precise;
    o.weight_type = weight_type;
    if (sums->tiles) {
        memset(o.out, 0, count * sizeof *o.out);
        mg_tiles_walk(sums->tiles, band, add_term, add_bundle, &o);
    } else if (sums->in.entries < 4 * (uint64_t)sums->in.rows) {
        /* On such short rows, the test for a group of four would cost more than it saves. */
        sum_rows(&o, sums->in, first, count, false);
    } else {
        sum_rows(&o, sums->in, first, count, true);
    }
}

MG_SPECIALIZED void sum_any_band(double *out, const mg_rank_sums *sums, const void *x, bool precise,
                                 uint64_t band)
{
    const bool iso = sums->matrix->iso;
    operands o = {.x = x,
                  .weights = iso           ? sums->matrix->values
                             : sums->tiles ? sums->tiles->values
                                           : sums->in.values,
                  .weight_mask = iso ? 0 : UINT64_MAX};
    o.out = out;
    if (!precise)
        sum_band(o, sums, band, false, MG_OTHER_TYPE);
    else if (sums->weight_type == MG_OTHER_TYPE)
        sum_band(o, sums, band, true, MG_OTHER_TYPE);
    else if (sums->weight_type == MG_FP64)
        sum_band(o, sums, band, true, MG_FP64);
    else
        sum_band(o, sums, band, true, sums->weight_type);
}

/* AVX converts a float without first clearing the register. */
MG_AVX2 static void sum_band_avx2(double *out, const mg_rank_sums *sums, const void *x,
                                  uint64_t band)
{
    sum_any_band(out, sums, x, false, band);
}

void mg_sum_band(double *out, const mg_rank_sums *sums, const void *x, bool precise, uint64_t band)
{
    if (!precise && mg_native_has_avx2())
        sum_band_avx2(out, sums, x, band);
    else
        sum_any_band(out, sums, x, precise, band);
}
