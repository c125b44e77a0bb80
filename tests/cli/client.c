/* A plain GraphBLAS program that knows nothing of megagrb. It walks a ring of 8 vertices with one
 * GrB_vxm a step, prints where it ends, and with an argument then kills itself. */
#include <GraphBLAS.h>
#include <signal.h>
#include <stdio.h>

enum { VERTICES = 8, STEPS = 3 };

int main(int argc, char **argv)
{
    (void)argv;
    GrB_Matrix A = NULL;
    GrB_Vector q = NULL;
    GrB_Index end = 0, count = 1;
    float weight = 0;
    int failed = GrB_init(GrB_NONBLOCKING) || GrB_Matrix_new(&A, GrB_FP32, VERTICES, VERTICES) ||
                 GrB_Vector_new(&q, GrB_FP32, VERTICES) || GrB_Vector_setElement_FP32(q, 1, 0);
    for (GrB_Index i = 0; i < VERTICES && !failed; i++)
        failed = GrB_Matrix_setElement_FP32(A, 2, i, (i + 1) % VERTICES);
    for (int step = 0; step < STEPS && !failed; step++)
        failed = GrB_vxm(q, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, q, A, NULL);
    failed = failed || GrB_Vector_extractTuples_FP32(&end, &weight, &count, q);
    printf("%d %g\n", (int)end, weight);
    if (argc > 1)
        raise(SIGKILL);
    GrB_Vector_free(&q);
    GrB_Matrix_free(&A);
    GrB_finalize();
    return failed;
}
