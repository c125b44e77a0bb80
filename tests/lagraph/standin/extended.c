/* A stand-in for liblagraphx's extended search, with STANDIN_ARGUMENTS arguments. It cuts down the
 * result of the plain search. */
#include <stdio.h>

#include "standin.h"

/* The last `many_expected` that it was given, and the calls that had a graph. */
bool standin_many_expected;
int standin_searches;

int LAGr_BreadthFirstSearch_Extended(GrB_Vector *level, GrB_Vector *parent, LAGraph_Graph G,
                                     GrB_Index source, int64_t max_level, int64_t dest,
#if STANDIN_ARGUMENTS == 8
                                     bool many_expected,
#endif
                                     char *msg);

int standin_fail(int code, const char *condition, char *msg)
{
    if (msg)
        snprintf(msg, LAGRAPH_MSG_LEN, "the extended search needs %s", condition);
    return code;
}

int LAGr_BreadthFirstSearch_Extended(GrB_Vector *level, GrB_Vector *parent, LAGraph_Graph G,
                                     GrB_Index source, int64_t max_level, int64_t dest,
#if STANDIN_ARGUMENTS == 8
                                     bool many_expected,
#endif
                                     char *msg)
{
    GrB_Index n = 0;
    GrB_Vector levels = NULL;
    REQUIRE(level || parent, GrB_NULL_POINTER);
    REQUIRE_GRAPH(G);
    standin_searches++;
#if STANDIN_ARGUMENTS == 8
    standin_many_expected = many_expected;
#endif
    MUST(GrB_Matrix_nrows(&n, G->A));
    REQUIRE(source < n, GrB_INVALID_INDEX);
    REQUIRE(dest < (int64_t)n || max_level == 0, GrB_INVALID_INDEX);
    MUST(LAGr_BreadthFirstSearch(&levels, parent, G, source, msg));

    int64_t last = max_level < 0 || max_level > (int64_t)n ? (int64_t)n : max_level, found = last;
    if (dest >= 0 && last > 0)
        GrB_Vector_extractElement_INT64(&found, levels, (GrB_Index)dest);
    MUST(GrB_Vector_select_INT32(levels, NULL, NULL, GrB_VALUELE_INT32, levels,
                                 (int32_t)(found < last ? found : last), NULL));
    if (parent)
        MUST(GrB_Vector_assign(*parent, levels, NULL, *parent, GrB_ALL, n, GrB_DESC_RS));
    if (level)
        *level = levels;
    else
        GrB_Vector_free(&levels);
    return GrB_SUCCESS;
}
