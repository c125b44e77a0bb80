/* Breadth-first search as a loop of plain GraphBLAS calls. Nothing here knows of megagrb.
 *
 *   cc bfs_loop.c -lgraphblas -o bfs_loop
 *   megagrb run --report - -- ./bfs_loop [VERTICES]
 *
 * The vectors stay on the device, and each level is one launch, made when the loop reads nvals. */
#include <GraphBLAS.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call)

static void check(GrB_Info info, const char *call)
{
    if (info != GrB_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", call, info);
        exit(EXIT_FAILURE);
    }
}

/* A de Bruijn graph: vertex i has edges to 16 i, ..., 16 i + 15, modulo n. */
static GrB_Matrix make_graph(GrB_Index n)
{
    GrB_Matrix A;
    CHECK(GrB_Matrix_new(&A, GrB_BOOL, n, n));
    for (GrB_Index k = 0; k < 16 * n; k++)
        CHECK(GrB_Matrix_setElement_BOOL(A, true, k / 16, k % n));
    return A;
}

int main(int argc, char **argv)
{
    GrB_Index n = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000000;
    CHECK(GrB_init(GrB_NONBLOCKING)); /* in blocking mode, each call would be its own launch */
    GrB_Matrix A = make_graph(n);
    GrB_Vector frontier, level;
    CHECK(GrB_Vector_new(&frontier, GrB_BOOL, n));
    CHECK(GrB_Vector_new(&level, GrB_INT32, n));
    CHECK(GrB_Vector_setElement_BOOL(frontier, true, 0));

    GrB_Index found = 1;
    for (int32_t depth = 0; found > 0; depth++) {
        printf("level %" PRId32 ": %" PRIu64 " vertices\n", depth, found);
        /* level<frontier> = depth, then frontier<!level, replace> = frontier any.pair A */
        CHECK(GrB_Vector_assign_INT32(level, frontier, NULL, depth, GrB_ALL, n, GrB_DESC_S));
        CHECK(GrB_vxm(frontier, level, NULL, GxB_ANY_PAIR_BOOL, frontier, A, GrB_DESC_RSC));
        CHECK(GrB_Vector_nvals(&found, frontier));
    }

    CHECK(GrB_Vector_free(&frontier));
    CHECK(GrB_Vector_free(&level));
    CHECK(GrB_Matrix_free(&A));
    CHECK(GrB_finalize());
    return EXIT_SUCCESS;
}
