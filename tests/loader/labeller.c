/* The part of a plugin that uses LAGraph. The two stand-ins differ in the type of their labels. */
#include "lagraph_abi.h"
#include "module.h"

int label(void **object)
{
    GrB_Vector labels = NULL;
    GrB_Type type = NULL;
    LAGraph_Graph G = NULL;
    matrix(object);
    LAGraph_New(&G, (GrB_Matrix *)object, LAGRAPH_UNDIRECTED, NULL);
    const int info = LAGr_ConnectedComponents(&labels, G, NULL);
    GxB_Vector_type(&type, labels);
    puts(type == GrB_INT32 ? "signed" : "unsigned");
    *object = labels;
    LAGraph_Delete(&G, NULL);
    return info;
}
