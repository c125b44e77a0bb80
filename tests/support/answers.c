/* Reading vectors, and comparing them with the reference. */
#include "support.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void *mgtest_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    if (!array)
        abort();
    return array;
}

static GrB_Index size_of(GrB_Vector v)
{
    GrB_Index n = 0;
    MGTEST_OK(GrB_Vector_size(&n, v));
    return n;
}

/* An array of 8-byte values: those of the entries at their indices, and `absent` elsewhere. */
static void *read_dense(GrB_Vector v, const void *absent, bool real)
{
    enum { BYTES = 8 };
    GrB_Index n = size_of(v), count = n, *indices = mgtest_array(n, sizeof *indices);
    void *values = mgtest_array(n, BYTES);
    char *dense = mgtest_array(n, BYTES);
    MGTEST_OK(real ? GrB_Vector_extractTuples_FP64(indices, values, &count, v)
                   : GrB_Vector_extractTuples_INT64(indices, values, &count, v));
    for (GrB_Index i = 0; i < n; i++)
        memcpy(dense + i * BYTES, absent, BYTES);
    for (GrB_Index i = 0; i < count; i++)
        memcpy(dense + indices[i] * BYTES, (char *)values + i * BYTES, BYTES);
    free(indices);
    free(values);
    return dense;
}

int64_t *mgtest_integers(GrB_Vector v, int64_t absent)
{
    return read_dense(v, &absent, false);
}

double *mgtest_reals(GrB_Vector v, double absent)
{
    return read_dense(v, &absent, true);
}

void mgtest_assert_type(GrB_Vector v, GrB_Type type)
{
    GrB_Type found = NULL;
    MGTEST_OK(GxB_Vector_type(&found, v));
    assert_ptr_equal(found, type);
}

void mgtest_assert_close(GrB_Vector v, const double *expected, double relative)
{
    double *got = mgtest_reals(v, NAN);
    for (GrB_Index i = 0, n = size_of(v); i < n; i++)
        if (got[i] != expected[i] &&
            !(isfinite(expected[i]) && fabs(got[i] - expected[i]) <= relative * fabs(expected[i])))
            fail_msg("entry %" PRIu64 " is %.9g, not %.9g (%s)", i, got[i], expected[i],
                     mg_tool_last_decision());
    free(got);
}

/* Levels or parents, which have an entry for each reached vertex and no other. */
static int64_t *read_tree(GrB_Vector v, const int64_t *level, uint64_t n)
{
    GrB_Index count = 0, reached = 0;
    mgtest_assert_type(v, GrB_INT32);
    assert_int_equal(size_of(v), n);
    for (uint64_t i = 0; i < n; i++)
        reached += level[i] != MG_UNREACHED;
    MGTEST_OK(GrB_Vector_nvals(&count, v));
    assert_int_equal(count, reached);
    return mgtest_integers(v, MG_UNREACHED);
}

void mgtest_assert_bfs(GrB_Vector level, GrB_Vector parent, const mg_graph *graph, uint64_t source)
{
    int64_t *expected = mgtest_array(graph->n, sizeof *expected);
    assert_true(mg_reference_bfs(expected, graph, source));
    if (level) {
        int64_t *got = read_tree(level, expected, graph->n);
        for (uint64_t v = 0; v < graph->n; v++)
            if (got[v] != expected[v])
                fail_msg("vertex %" PRIu64 " has level %" PRId64 ", not %" PRId64 " (%s)", v,
                         got[v], expected[v], mg_tool_last_decision());
        free(got);
    }
    if (parent) {
        int64_t *got = read_tree(parent, expected, graph->n);
        const uint64_t v = mg_reference_wrong_parent(graph, expected, got);
        if (v < graph->n)
            fail_msg("vertex %" PRIu64 " cannot have parent %" PRId64 " (%s)", v, got[v],
                     mg_tool_last_decision());
        free(got);
    }
    free(expected);
}

void mgtest_assert_ranks(GrB_Vector rank, const mg_graph *graph, int iterations, bool gap)
{
    double *expected = mgtest_array(graph->n, sizeof *expected);
    assert_true(mg_reference_pagerank(expected, NULL, graph,
                                      (mg_reference_ranking){0.85F, -1, iterations, gap}));
    mgtest_assert_type(rank, GrB_FP32);
    assert_int_equal(size_of(rank), graph->n);
    mgtest_assert_close(rank, expected, 1e-5);
    free(expected);
}

void mgtest_check_bfs(GrB_Matrix A, const mg_graph *graph, uint64_t source, int flags)
{
    GrB_Vector level = NULL, parent = NULL;
    MGTEST_OK(MGrB_bfs(&level, &parent, A, source, flags));
    assert_true(level && parent);
    mgtest_assert_bfs(level, parent, graph, source);
    GrB_Vector_free(&level);
    GrB_Vector_free(&parent);
}

void mgtest_check_pagerank(GrB_Matrix A, const mg_graph *graph, int flags)
{
    enum { ITERATIONS = 3 };
    GrB_Vector rank = NULL;
    MGTEST_OK(MGrB_pagerank(&rank, NULL, A, 0.85F, 0, ITERATIONS, flags | MGrB_PAGERANK_GAP));
    mgtest_assert_ranks(rank, graph, ITERATIONS, true);
    GrB_Vector_free(&rank);
}
