/* A plugin that uses GraphBLAS, for host.c. Each function takes and returns the one object that the
 * host keeps. At -O2 `start` is a tail call, so GrB_init cannot tell its caller from the stack. */
#include "module.h"

#include <dlfcn.h>
#include <unistd.h>

int start(void **object)
{
    (void)object;
    return GrB_init(GrB_NONBLOCKING);
}

int stop(void **object)
{
    (void)object;
    return GrB_finalize();
}

/* [0 2; 3 0]. */
int matrix(void **object)
{
    GrB_Matrix A = NULL;
    GrB_Matrix_new(&A, GrB_INT64, 2, 2);
    GrB_Matrix_setElement_INT64(A, 2, 0, 1);
    *object = A;
    return GrB_Matrix_setElement_INT64(A, 3, 1, 0);
}

int change(void **object)
{
    return GrB_Matrix_setElement_INT64(*object, 5, 0, 0);
}

static GrB_Vector row_sums(GrB_Matrix A)
{
    GrB_Vector ones = NULL, sums = NULL;
    GrB_Vector_new(&ones, GrB_INT64, 2);
    GrB_Vector_new(&sums, GrB_INT64, 2);
    GrB_Vector_setElement_INT64(ones, 1, 0);
    GrB_Vector_setElement_INT64(ones, 1, 1);
    GrB_mxv(sums, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, ones, NULL);
    GrB_Vector_free(&ones);
    return sums;
}

/* Shows the row sums of the host's matrix. */
int sum(void **object)
{
    return show(&(void *){row_sums(*object)});
}

/* The vector (2, 3), unread. */
int make(void **object)
{
    const int info = matrix(object);
    *object = row_sums(*object);
    return info;
}

int finish(void **object)
{
    return GrB_Vector_wait(*object, GrB_MATERIALIZE);
}

/* If megagrb is there, a call that is large enough to borrow GraphBLAS's OpenMP threads. */
int rank(void **object)
{
    (void)object;
    enum { N = 1 << 18, GAP = 2 };
    typedef int pagerank(GrB_Vector *, int *, GrB_Matrix, float, float, int, int);
    pagerank *run = (pagerank *)dlsym(RTLD_DEFAULT, "MGrB_pagerank");
    GrB_Matrix A = NULL;
    GrB_Vector ranks = NULL;
    GrB_Matrix_new(&A, GrB_BOOL, N, N);
    for (GrB_Index i = 0; i < N; i++)
        GrB_Matrix_setElement_BOOL(A, true, i, (i + 1) % N);
    const int info = run ? run(&ranks, NULL, A, 0.85F, 0, 9, GAP) : GrB_SUCCESS;
    GrB_Vector_free(&ranks);
    GrB_Matrix_free(&A);
    usleep(300000); /* OpenMP's threads must be asleep before its code is unloaded */
    return info;
}

#ifdef AT_LOAD
__attribute__((constructor)) static void compute_at_load(void)
{
    void *object = NULL;
    start(&object);
    make(&object);
    show(&object);
}
#endif
