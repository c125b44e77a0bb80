/* The time goes to reading x at random. Gather instructions are no quicker at that than scalar
 * loads, and far slower on some processors, so these loops are scalar. */
#include "native/row_sums.h"

enum { RUN = 64 };

MG_SPECIALIZED float sum_run(const mg_index_half *index, uint64_t stride, uint64_t length,
                             const float *x)
{
    float a = 0, b = 0, c = 0, d = 0;
    for (; length >= 4; length -= 4, index += 4 * stride) {
        __builtin_prefetch((const void *)((uintptr_t)index + 1024), 0, 0);
        a += x[index[0]];
        b += x[index[stride]];
        c += x[index[2 * stride]];
        d += x[index[3 * stride]];
    }
    for (; length > 0; length--, index += stride)
        a += x[*index];
    return (a + b) + (c + d);
}

MG_SPECIALIZED void sum_floats(float *sums, const mg_adjacency graph, const float *x,
                               uint64_t first, uint64_t count, uint64_t stride)
{
    uint64_t e = mg_row_start(&graph, first);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t last = mg_row_start(&graph, first + i + 1);
        if (last - e <= RUN) {
            sums[i] = sum_run(graph.indices + e * stride, stride, last - e, x);
        } else {
            double sum = 0;
            for (; last - e > RUN; e += RUN)
                sum += sum_run(graph.indices + e * stride, stride, RUN, x);
            sums[i] = (float)(sum + sum_run(graph.indices + e * stride, stride, last - e, x));
        }
        e = last;
    }
}

void mg_sum_floats(float *sums, const mg_adjacency *graph, const float *x, uint64_t first,
                   uint64_t count)
{
    if (graph->stride == 1)
        sum_floats(sums, *graph, x, first, count, 1);
    else
        sum_floats(sums, *graph, x, first, count, 2);
}

MG_SPECIALIZED double term(const mg_adjacency *graph, const double *x, uint64_t e, mg_type type)
{
    double value = x[mg_neighbor(graph, e)];
    return type == MG_OTHER_TYPE ? value : value * mg_weight(graph, e, type);
}

MG_SPECIALIZED void sum_doubles(double *sums, const mg_adjacency graph, const double *x,
                                mg_type type, uint64_t first, uint64_t count)
{
    uint64_t e = mg_row_start(&graph, first);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t last = mg_row_start(&graph, first + i + 1);
        double even = 0, odd = 0;
        for (; e + 2 <= last; e += 2) {
            even += term(&graph, x, e, type);
            odd += term(&graph, x, e + 1, type);
        }
        sums[i] = e < last ? even + odd + term(&graph, x, e++, type) : even + odd;
    }
}

void mg_sum_doubles(double *sums, const mg_adjacency *graph, const double *x, mg_type weight_type,
                    uint64_t first, uint64_t count)
{
    if (weight_type == MG_OTHER_TYPE)
        sum_doubles(sums, *graph, x, MG_OTHER_TYPE, first, count);
    else if (weight_type == MG_FP64)
        sum_doubles(sums, *graph, x, MG_FP64, first, count);
    else
        sum_doubles(sums, *graph, x, weight_type, first, count);
}
