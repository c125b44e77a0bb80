/* What differs between versions of GraphBLAS. */
#include "support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* An option's key in version 7, and from version 8 on. */
typedef struct {
    int before, since;
} key;

static const key VERSION = {9, 7005}, FORMAT = {1, 7002}, SPARSITY_STATUS = {33, 7034},
                 SPARSITY_CONTROL = {32, 7036}, THREADS = {5, 7086};

int mgtest_graphblas_major(void)
{
    int32_t version[3] = {0};
    if (GxB_Global_Option_get_INT32(VERSION.since, version) != GrB_SUCCESS)
        MGTEST_OK(GxB_Global_Option_get_INT32(VERSION.before, version));
    return version[0];
}

static int current(key option)
{
    return mgtest_graphblas_major() < 8 ? option.before : option.since;
}

const char *mgtest_graphblas_path(void)
{
    Dl_info where;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "GrB_getVersion"), &where));
    return where.dli_fname;
}

bool mgtest_is_primary(void)
{
    if (getenv("MGTEST_SAMPLE"))
        return false;
    char *loaded = realpath(mgtest_graphblas_path(), NULL);
    char *primary = realpath(PRIMARY_GRAPHBLAS, NULL);
    const bool same = loaded && primary && strcmp(loaded, primary) == 0;
    free(loaded);
    free(primary);
    return same;
}

mgtest_code mgtest_function(const char *name)
{
    void *library = dlopen(mgtest_graphblas_path(), RTLD_LAZY | RTLD_NOLOAD);
    assert_non_null(library);
    const bool exists = dlsym(library, name) != NULL;
    dlclose(library);
    return exists ? (mgtest_code)dlsym(RTLD_DEFAULT, name) : NULL;
}

void mgtest_matrix_sparsity(GrB_Matrix A, int formats)
{
    MGTEST_OK(GxB_Matrix_Option_set_INT32(A, current(SPARSITY_CONTROL), formats));
}

void mgtest_vector_sparsity(GrB_Vector v, int formats)
{
    MGTEST_OK(GxB_Vector_Option_set_INT32(v, current(SPARSITY_CONTROL), formats));
}

int mgtest_matrix_format(GrB_Matrix A)
{
    int32_t format = 0;
    MGTEST_OK(GxB_Matrix_Option_get_INT32(A, current(SPARSITY_STATUS), &format));
    return format;
}

int mgtest_vector_format(GrB_Vector v)
{
    int32_t format = 0;
    MGTEST_OK(GxB_Vector_Option_get_INT32(v, current(SPARSITY_STATUS), &format));
    return format;
}

void mgtest_matrix_by_column(GrB_Matrix A, bool by_column)
{
    MGTEST_OK(GxB_Matrix_Option_set_INT32(A, current(FORMAT), by_column));
}

void mgtest_threads(int threads)
{
    MGTEST_OK(GxB_Global_Option_set_INT32(current(THREADS), threads));
}
