#include "rings.h"

GrB_Matrix new_matrix(GrB_Type type, GrB_Index rows, GrB_Index columns)
{
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, type, rows, columns));
    return C;
}

GrB_Matrix new_ring(void)
{
    GrB_Matrix A = new_matrix(GrB_INT32, RING, RING);
    for (GrB_Index v = 0; v < RING; v++)
        for (GrB_Index step = 1; step <= REACH; step++) {
            OK(GrB_Matrix_setElement_INT32(A, 1, v, (v + step) % RING));
            OK(GrB_Matrix_setElement_INT32(A, 1, (v + step) % RING, v));
        }
    OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    return A;
}

GrB_Matrix new_frontier(GrB_Index sources, GrB_Index width)
{
    GrB_Matrix Q = new_matrix(GrB_INT32, sources, RING);
    for (GrB_Index k = 0; k < sources * width; k++)
        OK(GrB_Matrix_setElement_INT32(Q, 1, k / width, (k / width * 10 + k % width) % RING));
    return Q;
}

GrB_Info count_support(GrB_Matrix C, GrB_Matrix A)
{
    return GrB_mxm(C, A, NULL, GxB_PLUS_PAIR_INT32, A, A, GrB_DESC_RST1);
}

int64_t sum_on_host(GrB_Matrix C)
{
    GrB_Index count;
    int64_t sum = 0;
    OK(GrB_Matrix_nvals(&count, C));
    int64_t *values = mgtest_array(count + 1, sizeof *values);
    OK(GrB_Matrix_extractTuples_INT64(NULL, NULL, values, &count, C));
    for (GrB_Index k = 0; k < count; k++)
        sum += values[k];
    free(values);
    return sum;
}
