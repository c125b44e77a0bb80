/* LAGraph's BFS and PageRank through the plugin, beside the real functions. */
#include "support.h"

#include <LAGraph.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef __typeof__(LAGr_PageRank) ranker;

static void *real(const char *name)
{
    Dl_info where = {0};
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "LAGraph_CheckGraph"), &where));
    void *library = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *function = dlsym(library, name);
    assert_ptr_not_equal(function, dlsym(RTLD_DEFAULT, name));
    dlclose(library);
    return function;
}

enum { DEGREES = 1, TRANSPOSE = 2, EVERYTHING = 3 };

static LAGraph_Graph graph_of(const mg_graph *graph, int cached)
{
    LAGraph_Graph G = NULL;
    GrB_Matrix A = mgtest_matrix_of(graph, NULL);
    MGTEST_OK(LAGraph_New(
        &G, &A, graph->symmetric ? LAGraph_ADJACENCY_UNDIRECTED : LAGraph_ADJACENCY_DIRECTED,
        NULL));
    if (cached & DEGREES)
        MGTEST_OK(LAGraph_Cached_OutDegree(G, NULL));
    if (cached & TRANSPOSE && !graph->symmetric)
        MGTEST_OK(LAGraph_Cached_AT(G, NULL));
    return G;
}

/* What a call left behind. Outputs start as a value that neither side would write. */
typedef struct {
    int info, iterations;
    GrB_Vector vectors[2];
    char message[LAGRAPH_MSG_LEN];
} outcome;

#define UNTOUCHED ((GrB_Vector)1)
static const outcome BLANK = {0, -7, {UNTOUCHED, UNTOUCHED}, "untouched"};

static bool is_vector(GrB_Vector v)
{
    return v && v != UNTOUCHED;
}

static void assert_alike(GrB_Vector ours, GrB_Vector theirs)
{
    GrB_Type type = NULL;
    GrB_Index counts[2] = {0};
    if (!is_vector(theirs)) {
        assert_ptr_equal(ours, theirs);
        return;
    }
    MGTEST_OK(GxB_Vector_type(&type, theirs));
    mgtest_assert_type(ours, type);
    MGTEST_OK(GrB_Vector_nvals(&counts[0], ours));
    MGTEST_OK(GrB_Vector_nvals(&counts[1], theirs));
    assert_int_equal(counts[0], counts[1]);
}

/* Frees the vectors. */
static void assert_same_outcome(outcome *ours, outcome *theirs, const mgtest_watch *watch)
{
    assert_int_equal(ours->info, theirs->info);
    assert_string_equal(ours->message, theirs->message);
    assert_int_equal(ours->iterations, theirs->iterations);
    if (theirs->info == GrB_SUCCESS)
        mgtest_assert_on_device(watch);
    else
        mgtest_assert_on_cpu(watch, MG_WOULD_FAIL);
    for (int i = 0; i < 2; i++) {
        assert_alike(ours->vectors[i], theirs->vectors[i]);
        if (is_vector(theirs->vectors[i])) {
            GrB_Vector_free(&ours->vectors[i]);
            GrB_Vector_free(&theirs->vectors[i]);
        }
    }
}

enum { LEVELS = 1, PARENTS = 2 };

static int compare_bfs(LAGraph_Graph G, const mg_graph *graph, GrB_Index source, int wanted)
{
    outcome sides[2] = {BLANK, BLANK}, *ours = &sides[0];
    __typeof__(LAGr_BreadthFirstSearch) *functions[] = {LAGr_BreadthFirstSearch,
                                                        real("LAGr_BreadthFirstSearch")};
    const mgtest_watch watch = mgtest_watch_calls("LAGr_BreadthFirstSearch");
    for (int i = 0; i < 2; i++) {
        mgtest_option("mode", i == 0 ? "always" : "off");
        sides[i].info = functions[i](wanted & LEVELS ? &sides[i].vectors[0] : NULL,
                                     wanted & PARENTS ? &sides[i].vectors[1] : NULL, G, source,
                                     sides[i].message);
    }
    if (ours->info == GrB_SUCCESS)
        mgtest_assert_bfs(wanted & LEVELS ? ours->vectors[0] : NULL,
                          wanted & PARENTS ? ours->vectors[1] : NULL, graph, source);
    assert_same_outcome(ours, &sides[1], &watch);
    return ours->info;
}

static int compare_ranks(LAGraph_Graph G, const mg_graph *graph, bool gap, int cap)
{
    const char *name = gap ? "LAGr_PageRankGAP" : "LAGr_PageRank";
    outcome sides[2] = {BLANK, BLANK}, *ours = &sides[0];
    ranker *functions[] = {gap ? LAGr_PageRankGAP : LAGr_PageRank, real(name)};
    const mgtest_watch watch = mgtest_watch_calls(name);
    for (int i = 0; i < 2; i++) {
        mgtest_option("mode", i == 0 ? "always" : "off");
        sides[i].info = functions[i](&sides[i].vectors[0], &sides[i].iterations, G, 0.85F, 1e-3F,
                                     cap, sides[i].message);
    }
    if (ours->info == GrB_SUCCESS) {
        double *theirs = mgtest_reals(sides[1].vectors[0], 0);
        mgtest_assert_close(ours->vectors[0], theirs, 1e-4);
        mgtest_assert_ranks(ours->vectors[0], graph, ours->iterations, gap);
        free(theirs);
    }
    assert_same_outcome(ours, &sides[1], &watch);
    return ours->info;
}

static void equal_results(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        const int cached = i / 2;
        mg_graph graph = mgtest_generate(i % 2 ? "kron:7" : "dkron:7", NULL);
        LAGraph_Graph G = graph_of(&graph, cached);
        const bool can_rank = cached & DEGREES && (graph.symmetric || cached & TRANSPOSE);
        MGTEST_EACH_TOPOLOGY (topology) {
            for (int wanted = LEVELS; wanted <= (LEVELS | PARENTS); wanted++)
                MGTEST_OK(compare_bfs(G, &graph, (GrB_Index)wanted, wanted));
            for (int gap = 0; gap < 2; gap++)
                assert_int_equal(compare_ranks(G, &graph, gap, 100),
                                 can_rank ? GrB_SUCCESS : LAGRAPH_NOT_CACHED);
        }
        LAGraph_Delete(&G, NULL);
        mg_graph_free(&graph);
    }
}

static void the_iteration_cap(void **state)
{
    (void)state;
    mg_graph graph = mgtest_graph(3, "0>1 1>0 2>0");
    LAGraph_Graph G = graph_of(&graph, EVERYTHING);
    MGTEST_EACH_TOPOLOGY (topology)
        for (int cap = 0; cap <= 2; cap++) {
            assert_int_equal(compare_ranks(G, &graph, false, cap), LAGRAPH_CONVERGENCE_FAILURE);
            MGTEST_OK(compare_ranks(G, &graph, true, cap));
        }
    LAGraph_Delete(&G, NULL);
    mg_graph_free(&graph);
}

static void assert_all_refuse(LAGraph_Graph G, const mg_graph *graph)
{
    assert_true(compare_bfs(G, graph, 0, LEVELS | PARENTS) < 0);
    assert_true(compare_ranks(G, graph, false, 100) < 0);
    assert_true(compare_ranks(G, graph, true, 100) < 0);
}

static void equal_errors(void **state)
{
    (void)state;
    mg_graph graph = mgtest_graph(3, "0>1 1>2");
    LAGraph_Graph G = graph_of(&graph, EVERYTHING);
    assert_int_equal(compare_bfs(G, &graph, 3, LEVELS), GrB_INVALID_INDEX);
    assert_all_refuse(NULL, &graph);

    mgtest_matrix_by_column(G->A, true);
    assert_all_refuse(G, &graph);
    mgtest_matrix_by_column(G->A, false);

    MGTEST_OK(GrB_Vector_resize(G->out_degree, 2));
    assert_all_refuse(G, &graph);
    MGTEST_OK(GrB_Vector_resize(G->out_degree, 3));

    G->kind = LAGraph_KIND_UNKNOWN;
    assert_all_refuse(G, &graph);
    G->kind = LAGraph_ADJACENCY_DIRECTED;

    MGTEST_OK(GrB_Matrix_resize(G->A, 3, 4));
    assert_all_refuse(G, &graph);
    LAGraph_Delete(&G, NULL);
    mg_graph_free(&graph);
}

static void a_changed_graph(void **state)
{
    (void)state;
    mg_graph before = mgtest_graph(4, "0>1 1>2 2>3"), after = mgtest_graph(4, "0>1 0>3 1>2 2>3");
    LAGraph_Graph G = graph_of(&before, EVERYTHING);
    MGTEST_OK(compare_bfs(G, &before, 0, LEVELS));
    MGTEST_OK(compare_ranks(G, &before, false, 100));
    MGTEST_OK(GrB_Matrix_setElement_BOOL(G->A, true, 0, 3));
    MGTEST_OK(GrB_Matrix_setElement_BOOL(G->AT, true, 3, 0));
    MGTEST_OK(GrB_Vector_setElement_INT64(G->out_degree, 2, 0));
    MGTEST_OK(compare_bfs(G, &after, 0, LEVELS));
    MGTEST_OK(compare_ranks(G, &after, false, 100));
    LAGraph_Delete(&G, NULL);
    mg_graph_free(&before);
    mg_graph_free(&after);
}

static int start_lagraph(void **state)
{
    (void)state;
    MGTEST_OK(LAGraph_Init(NULL));
    mgtest_start_device();
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(equal_results), MGTEST_CASE(the_iteration_cap),
                                       MGTEST_CASE(equal_errors), MGTEST_CASE(a_changed_graph)};
    return cmocka_run_group_tests(tests, start_lagraph, mgtest_teardown);
}
