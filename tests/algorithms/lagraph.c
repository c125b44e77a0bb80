/* The replacements of shortest paths, components, betweenness and triangles, against LAGraph's own.
 * Each call is made twice: with the mode off, and then with it on. */
#include "support.h"

#include <LAGraph.h>
#include <stdlib.h>

static int setup(void **state)
{
    (void)state;
    mgtest_choose_backend();
    MGTEST_OK(LAGraph_Init(NULL));
    mgtest_start_device();
    return 0;
}

static int teardown(void **state)
{
    (void)state;
    return LAGraph_Finalize(NULL);
}

static LAGraph_Graph graph_of(const char *generator, GrB_Type type)
{
    LAGraph_Graph G;
    mg_graph graph = mgtest_generate(generator, &(mg_graph_options){.weights = type != NULL});
    GrB_Matrix A = mgtest_matrix_of(&graph, type);
    MGTEST_OK(LAGraph_New(
        &G, &A, graph.symmetric ? LAGraph_ADJACENCY_UNDIRECTED : LAGraph_ADJACENCY_DIRECTED, NULL));
    mg_graph_free(&graph);
    return G;
}

typedef struct {
    LAGraph_Graph G;
    GrB_Scalar delta;
    const GrB_Index *sources;
    int source_count;
    LAGr_TriangleCount_Method method;
    LAGr_TriangleCount_Presort presort;

    int info;
    GrB_Vector vector;
    uint64_t count;
    char msg[LAGRAPH_MSG_LEN];
} call;

static int sssp(call *c)
{
    return LAGr_SingleSourceShortestPath(&c->vector, c->G, c->sources[0], c->delta, c->msg);
}

static int components(call *c)
{
    return LAGr_ConnectedComponents(&c->vector, c->G, c->msg);
}

static int betweenness(call *c)
{
    return LAGr_Betweenness(&c->vector, c->G, c->sources, c->source_count, c->msg);
}

static int triangles(call *c)
{
    return LAGr_TriangleCount(&c->count, c->G, &c->method, &c->presort, c->msg);
}

static void assert_same_vector(GrB_Vector ours, GrB_Vector theirs)
{
    GrB_Type type;
    MGTEST_OK(GxB_Vector_type(&type, theirs));
    mgtest_assert_type(ours, type);
    assert_int_equal(mgtest_vector_format(ours), mgtest_vector_format(theirs));
    double *expected = mgtest_reals(theirs, -1);
    mgtest_assert_close(ours, expected, 1e-10);
    free(expected);
}

/* `reason` is MG_OK if the device must serve the call. Returns what the call left. */
static call compare(int (*function)(call *), call ours, mg_status reason)
{
    ours.msg[0] = 'x';
    call theirs = ours;
    mgtest_option("mode", "off");
    theirs.info = function(&theirs);
    mgtest_option("mode", "always");
    const char *name = function == sssp          ? "LAGr_SingleSourceShortestPath"
                       : function == components  ? "LAGr_ConnectedComponents"
                       : function == betweenness ? "LAGr_Betweenness"
                                                 : "LAGr_TriangleCount";
    mgtest_watch watch = mgtest_watch_calls(name);
    ours.info = function(&ours);
    if (reason == MG_OK)
        mgtest_assert_on_device(&watch);
    else
        mgtest_assert_on_cpu(&watch, reason);

    assert_int_equal(ours.info, theirs.info);
    assert_int_equal(ours.info == GrB_SUCCESS, reason != MG_WOULD_FAIL);
    assert_string_equal(ours.msg, theirs.msg);
    assert_true(ours.count == theirs.count && ours.method == theirs.method &&
                ours.presort == theirs.presort && !ours.vector == !theirs.vector);
    if (ours.vector)
        assert_same_vector(ours.vector, theirs.vector);
    GrB_Vector_free(&ours.vector);
    GrB_Vector_free(&theirs.vector);
    return ours;
}

static void shortest_paths_match(void **state)
{
    (void)state;
    const GrB_Type types[] = {GrB_INT32, GrB_UINT32, GrB_INT64, GrB_UINT64,
                              GrB_FP32,  GrB_FP64,   GrB_INT16};
    call c = {.sources = (GrB_Index[]){3}};
    MGTEST_OK(GrB_Scalar_new(&c.delta, GrB_FP64));
    MGTEST_OK(GrB_Scalar_setElement_FP64(c.delta, 50.5));
    for (size_t i = 0; i < MGTEST_COUNT(types); i++) {
        c.G = graph_of(i % 2 ? "kron:7" : "dkron:7", types[i]);
        compare(sssp, c, types[i] == GrB_INT16 ? MG_WOULD_FAIL : MG_OK);
        LAGraph_Delete(&c.G, NULL);
    }
    GrB_Scalar_free(&c.delta);
}

static void odd_shortest_paths_are_forwarded(void **state)
{
    (void)state;
    call c = {.sources = (GrB_Index[]){0}};
    GrB_Matrix A = mgtest_matrix(3, "0>1(1) 0>2(5) 2>1(-1)", GrB_INT32);
    MGTEST_OK(LAGraph_New(&c.G, &A, LAGraph_ADJACENCY_DIRECTED, NULL));
    compare(sssp, c, MG_WOULD_FAIL);
    MGTEST_OK(GrB_Scalar_new(&c.delta, GrB_FP64));
    compare(sssp, c, MG_WOULD_FAIL);
    MGTEST_OK(GrB_Scalar_setElement_FP64(c.delta, 2));
    compare(sssp, c, MG_UNSUPPORTED_WEIGHTS);
    c.sources = (GrB_Index[]){3};
    compare(sssp, c, MG_WOULD_FAIL);
    GrB_Scalar_free(&c.delta);
    LAGraph_Delete(&c.G, NULL);
}

static void components_match(void **state)
{
    (void)state;
    call c = {.G = graph_of("road:8", NULL)};
    compare(components, c, MG_OK);
    c.G->kind = LAGraph_ADJACENCY_DIRECTED;
    c.G->is_symmetric_structure = LAGraph_BOOLEAN_UNKNOWN;
    compare(components, c, MG_WOULD_FAIL);
    MGTEST_OK(LAGraph_Cached_IsSymmetricStructure(c.G, NULL));
    compare(components, c, MG_OK);
    LAGraph_Delete(&c.G, NULL);
    compare(components, c, MG_WOULD_FAIL);
}

static void betweenness_matches(void **state)
{
    (void)state;
    call c = {.G = graph_of("dkron:7", NULL),
              .sources = (GrB_Index[]){3, 9, 3, 100, 128},
              .source_count = 4};
    compare(betweenness, c, MG_WOULD_FAIL);
    MGTEST_OK(LAGraph_Cached_AT(c.G, NULL));
    compare(betweenness, c, MG_OK);
    c.source_count = 0;
    compare(betweenness, c, MG_UNSUPPORTED_FORM);
    c.source_count = 5;
    compare(betweenness, c, MG_WOULD_FAIL);
    LAGraph_Delete(&c.G, NULL);
}

static void triangle_choices_are_written_back(void **state)
{
    (void)state;
    call c = {.G = graph_of("kron:5", NULL)};
    compare(triangles, c, MG_WOULD_FAIL);
    MGTEST_OK(LAGraph_Cached_NSelfEdges(c.G, NULL));
    for (int cached = 0; cached < 2; cached++) {
        for (int method = 0; method <= 7; method++)
            for (int presort = -1; presort <= 3; presort++) {
                bool sorts = method != 1 && method != 2 && presort != 2;
                bool fails = method == 7 || presort == 3 || (sorts && !cached);
                c.method = (LAGr_TriangleCount_Method)method;
                c.presort = (LAGr_TriangleCount_Presort)presort;
                compare(triangles, c, fails ? MG_WOULD_FAIL : MG_OK);
            }
        MGTEST_OK(LAGraph_Cached_OutDegree(c.G, NULL));
    }
    LAGraph_Delete(&c.G, NULL);
}

static void skewed_degrees_are_presorted(void **state)
{
    (void)state;
    call c = {.G = graph_of("kron:12", NULL)};
    MGTEST_OK(LAGraph_Cached_NSelfEdges(c.G, NULL));
    MGTEST_OK(LAGraph_Cached_OutDegree(c.G, NULL));
    assert_int_equal(compare(triangles, c, MG_OK).presort, LAGr_TriangleCount_Ascending);
    c.method = LAGr_TriangleCount_Sandia_UU;
    assert_int_equal(compare(triangles, c, MG_OK).presort, LAGr_TriangleCount_Descending);
    LAGraph_Delete(&c.G, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(shortest_paths_match),
                                       MGTEST_CASE(odd_shortest_paths_are_forwarded),
                                       MGTEST_CASE(components_match),
                                       MGTEST_CASE(betweenness_matches),
                                       MGTEST_CASE(triangle_choices_are_written_back),
                                       MGTEST_CASE(skewed_degrees_are_presorted)};
    return cmocka_run_group_tests(tests, setup, teardown);
}
