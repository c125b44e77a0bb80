/* Uses the GraphBLAS named by its argument as Julia does: through dlopen and dlsym alone. It
 * multiplies a vector by a matrix once, and prints the result. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#define CALL(name, parameters, ...) ((int(*) parameters)dlsym(library, name))(__VA_ARGS__)

typedef void *handle;

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", argc > 1 ? dlerror() : "no library was named");
        return 1;
    }
    handle type = *(handle *)dlsym(library, "GrB_FP64");
    handle semiring = *(handle *)dlsym(library, "GrB_PLUS_TIMES_SEMIRING_FP64");
    handle A = NULL, v = NULL;
    double result = 0;
    int failed =
        CALL("GrB_init", (int), 0) ||
        CALL("GrB_Matrix_new", (handle *, handle, uint64_t, uint64_t), &A, type, 2, 2) ||
        CALL("GrB_Vector_new", (handle *, handle, uint64_t), &v, type, 2) ||
        CALL("GrB_Matrix_setElement_FP64", (handle, double, uint64_t, uint64_t), A, 6, 0, 1) ||
        CALL("GrB_Vector_setElement_FP64", (handle, double, uint64_t), v, 7, 0) ||
        CALL("GrB_vxm", (handle, handle, handle, handle, handle, handle, handle), v, NULL, NULL,
             semiring, v, A, NULL) ||
        CALL("GrB_Vector_extractElement_FP64", (double *, handle, uint64_t), &result, v, 1) ||
        CALL("GrB_Vector_free", (handle *), &v) || CALL("GrB_Matrix_free", (handle *), &A);
    printf("%g\n", result);
    return failed;
}
