/* load.c: whole graphs: generated, large, published, and turned into matrices. */
#include "checks.h"
#include "graph_matrix.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static mg_graph load(const char *argument, int threads)
{
    const mg_graph_options options = {.weights = true,
                                      .threads = threads,
                                      .columns = strstr(argument, "bitcoin") ? "1,2,3" : NULL};
    mg_graph graph;
    mg_graph_error error;
    if (!mg_graph_load(&graph, argument, &options, &error))
        fail_msg("%s", error.text);
    return graph;
}

static void assert_same(const mg_graph *a, const mg_graph *b)
{
    assert_int_equal(a->n, b->n);
    assert_memory_equal(a->offsets, b->offsets, (a->n + 1) * sizeof *a->offsets);
    assert_memory_equal(a->columns, b->columns, a->entries * sizeof *a->columns);
    assert_memory_equal(a->int_weights, b->int_weights, a->entries * sizeof *a->int_weights);
}

static void generators_meet_their_definitions(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint64_t least, most; /* entries per 10 vertices */
    } kinds[] = {{"kron:13", 230, 270},
                 {"dkron:13:7", 120, 150},
                 {"urand:15", 318, 320},
                 {"road:17", 27, 28}};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        mg_graph graph = load(kinds[k].name, 1), again = load(kinds[k].name, 5);
        assert_same(&graph, &again);
        assert_true(is_well_formed(&graph));
        assert_int_equal(graph.symmetric, kinds[k].name[0] != 'd');
        assert_in_range(10 * graph.entries / graph.n, kinds[k].least, kinds[k].most);
        for (uint64_t u = 0; u < graph.n; u += 7)
            for (uint64_t i = graph.offsets[u]; i < graph.offsets[u + 1]; i++) {
                const int64_t back = find_edge(&graph, graph.columns[i], u);
                assert_int_not_equal(graph.columns[i], u);
                assert_in_range(graph.int_weights[i], 1, 255);
                assert_true(back < 0 || graph.int_weights[back] == graph.int_weights[i]);
            }
        mg_graph_free(&graph);
        mg_graph_free(&again);
    }
}

/* Several megabytes, with every edge twice and the rows out of order. */
static void a_large_file_gives_back_its_graph(void **state)
{
    (void)state;
    mg_graph graph = load("urand:12", 0), read;
    for (size_t style = 0; style < 3; style++) {
        char *text;
        size_t size;
        FILE *file = open_memstream(&text, &size);
        for (long long extra = 1; extra >= 0; extra--)
            for (unsigned long long u = graph.n; u-- > 0;)
                for (uint64_t i = graph.offsets[u]; i < graph.offsets[u + 1]; i++)
                    fprintf(file,
                            style == 0   ? "%llu\t%llu\t%lld\r\n"
                            : style == 1 ? "1%04llu00000,1%04llu00000,%lld\n"
                                         : "v%05llu;v%05llu;%lld\n",
                            u, (unsigned long long)graph.columns[i], graph.int_weights[i] + extra);
        fclose(file);
        mg_graph_error error;
        assert_true(mg_graph_parse(&read, "large", text, size, &(mg_graph_options){.weights = true},
                                   &error));
        assert_same(&graph, &read);
        mg_graph_free(&read);
        free(text);
    }
    mg_graph_free(&graph);
}

static int cancel_when_counted_down(void *context, const char *stage, uint64_t done, uint64_t total)
{
    assert_true(*stage && done <= total);
    return --*(int *)context == 0;
}

static void a_read_takes_named_options_and_can_be_cancelled(void **state)
{
    (void)state;
    mg_graph graph;
    mg_graph_error error;
    assert_false(
        mg_graph_read(&graph, "demo", (const char *[]){"colums", "1,2", NULL}, NULL, NULL, &error));
    assert_string_equal(error.text, "unknown option 'colums'");
    const char *options[] = {"undirected", "1", "weights", "strengths", NULL};
    int calls = 0;
    for (int left = 1;
         !mg_graph_read(&graph, "demo", options, cancel_when_counted_down, &left, &error);
         left = ++calls + 1) {
        assert_string_equal(error.text, "demo: cancelled");
        assert_null(graph.offsets);
    }
    assert_true(calls >= 4 && graph.symmetric && graph.real_weights);
    assert_ptr_equal(strchr(graph.names[graph.n - 1], '\0') + 1, graph.names[0] + graph.names_size);
    mg_graph_free(&graph);
}

static void published_graphs_have_their_sizes(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        uint64_t n, entries;
    } files[] = {{"graphs/wiki-Vote.txt.gz", 7115, 103689},
                 {"graphs/email-Eu-core.txt.gz", 1005, 25571},
                 {"graphs/Lederberg.mtx", 8843, 41601},
                 {"graphs/soc-sign-bitcoinotc.csv.gz", 5881, 35592},
                 {"graphs/facebook_combined.txt.gz", 4039, 88234},
                 {"graphs/email-Enron.txt.gz", 36692, 367662},
                 {"graphs/netscience.mtx", 1589, 5484},
                 {"graphs/rome99.gr", 3353, 8859},
                 {"graphs/NY.gr.gz", 264346, 730100},
                 {"graphalytics/example-directed.e", 10, 17},
                 {"graphalytics/test-sssp-undirected.e", 12, 28},
                 {"matrix-market/karate.mtx", 34, 156},
                 {"matrix-market/full_symmetric.mtx", 4, 16},
                 {"matrix-market/skew_int32.mtx", 6, 20}};
    const char *folder = getenv("MGTEST_DATA");
    if (!folder)
        skip();
    for (size_t i = 0; folder && i < sizeof files / sizeof *files; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, files[i].path);
        mg_graph graph = load(path, 0);
        assert_int_equal(graph.n, files[i].n);
        assert_int_equal(graph.entries, files[i].entries);
        assert_true(is_well_formed(&graph));
        mg_graph_free(&graph);
    }
}

static void matrices_hold_the_weights(void **state)
{
    (void)state;
    assert_int_equal(GrB_init(GrB_NONBLOCKING), GrB_SUCCESS);
    mg_graph graph = load("demo", 0);
    uint64_t from, to;
    assert_true(mg_graph_find(&graph, "Central", &from));
    assert_true(mg_graph_find(&graph, "Airport", &to));
    GrB_Matrix A;
    graph.int_weights[0] = 300;
    assert_int_equal(mg_graph_matrix(&A, &graph, GrB_UINT8), GrB_DOMAIN_MISMATCH);

    const GrB_Type types[] = {NULL, GrB_INT16, GrB_UINT32, GrB_INT64, GrB_FP32, GrB_FP64};
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(i < 5 ? mg_graph_matrix(&A, &graph, types[i])
                               : mg_graph_into_matrix(&A, &graph, types[i]),
                         GrB_SUCCESS);
        int64_t weight;
        assert_int_equal(GrB_Matrix_extractElement_INT64(&weight, A, from, to), GrB_SUCCESS);
        assert_int_equal(weight, types[i] ? 18 : 1);
        assert_int_equal(GrB_Matrix_extractElement_INT64(&weight, A, to, from), GrB_NO_VALUE);
        GrB_Matrix_free(&A);
    }
    assert_null(graph.columns);
    mg_graph_free(&graph);
    GrB_finalize();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generators_meet_their_definitions),
        cmocka_unit_test(a_large_file_gives_back_its_graph),
        cmocka_unit_test(a_read_takes_named_options_and_can_be_cancelled),
        cmocka_unit_test(published_graphs_have_their_sizes),
        cmocka_unit_test(matrices_hold_the_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
