#include "extended.h"

#include <dlfcn.h>
#include <stdlib.h>

lagraphx lagraphx_open(int minor, int arguments)
{
    char path[1024];
    snprintf(path, sizeof path, STANDINS "/liblagraphx_standin_%d_%d.so", minor, arguments);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail_msg("%s", dlerror());
    return (lagraphx){arguments, library, dlsym(library, "standin_searches"),
                      dlsym(library, "standin_many_expected")};
}

void lagraphx_close(lagraphx *x)
{
    assert_int_equal(dlclose(x->library), 0);
    x->library = NULL;
}

subject subject_of(mg_graph graph)
{
    subject s = {.graph = graph};
    GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
    MGTEST_OK(LAGraph_New(&s.G, &A, graph.symmetric ? LAGRAPH_UNDIRECTED : LAGRAPH_DIRECTED, NULL));
    return s;
}

void subject_free(subject *s)
{
    LAGraph_Delete(&s->G, NULL);
    mg_graph_free(&s->graph);
}

answer search(const lagraphx *x, LAGraph_Graph G, query q)
{
    typedef int older(GrB_Vector *, GrB_Vector *, LAGraph_Graph, GrB_Index, int64_t, int64_t,
                      char *);
    typedef int released(GrB_Vector *, GrB_Vector *, LAGraph_Graph, GrB_Index, int64_t, int64_t,
                         bool, char *);
    answer a = {.message = "stale"};
    GrB_Vector *level = q.skip[0] ? NULL : &a.vectors[0];
    GrB_Vector *parent = q.skip[1] ? NULL : &a.vectors[1];
    void *function = dlsym(RTLD_DEFAULT, EXTENDED);
    assert_non_null(function);
    a.info = x->arguments == 7
                 ? ((older *)function)(level, parent, G, q.source, q.max_level, q.dest, a.message)
                 : ((released *)function)(level, parent, G, q.source, q.max_level, q.dest,
                                          q.many_expected, a.message);
    return a;
}

static int64_t *limited_levels(const mg_graph *graph, query q)
{
    int64_t *level = mgtest_array(graph->n, sizeof *level);
    assert_true(mg_reference_bfs(level, graph, q.source));
    int64_t last = q.max_level < 0 ? INT64_MAX : q.max_level;
    if (q.dest >= 0 && last > 0 && level[q.dest] != MG_UNREACHED && level[q.dest] < last)
        last = level[q.dest];
    for (uint64_t v = 0; v < graph->n; v++)
        if (level[v] > last)
            level[v] = MG_UNREACHED;
    return level;
}

void check_search(const lagraphx *x, const subject *s, query q)
{
    const uint64_t n = s->graph.n;
    answer a = search(x, s->G, q);
    MGTEST_OK(a.info);
    assert_string_equal(a.message, x->library ? "" : "stale");
    int64_t *expected = limited_levels(&s->graph, q);
    for (int i = 0; i < 2; i++) {
        if (q.skip[i])
            continue;
        mgtest_assert_type(a.vectors[i], GrB_INT32);
        int64_t *got = mgtest_integers(a.vectors[i], MG_UNREACHED);
        if (i == 0)
            assert_memory_equal(got, expected, n * sizeof *got);
        else
            assert_int_equal(mg_reference_wrong_parent(&s->graph, expected, got), n);
        free(got);
        GrB_Vector_free(&a.vectors[i]);
    }
    free(expected);
}
