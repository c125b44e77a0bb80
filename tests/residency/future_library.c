#include "future_library.h"

#include <dlfcn.h>

/* The plugin takes the library that defines this for GraphBLAS, and finds the rest through it. */
GrB_Info GrB_getVersion(unsigned int *version, unsigned int *subversion)
{
    *version = GRB_VERSION;
    *subversion = GRB_SUBVERSION;
    return GrB_SUCCESS;
}

GrB_Info GxB_Matrix_connect(GrB_Matrix A, GrB_Index from, GrB_Index to)
{
    __typeof__(GrB_Matrix_setElement_BOOL) *set = dlsym(RTLD_NEXT, "GrB_Matrix_setElement_BOOL");
    return set(A, true, from, to);
}
