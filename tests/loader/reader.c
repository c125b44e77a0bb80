/* Alone, this is a plugin that imports only functions that megagrb wraps. With lazy binding,
 * nothing in its tables shows which GraphBLAS it would reach. */
#include "module.h"

int show(void **object)
{
    int64_t entries[2] = {-1, -1};
    int info = GrB_SUCCESS;
    for (GrB_Index i = 0; i < 2 && info == GrB_SUCCESS; i++)
        info = GrB_Vector_extractElement_INT64(&entries[i], *object, i);
    printf("(%ld, %ld)\n", (long)entries[0], (long)entries[1]);
    return info;
}
