/* BFS and PageRank on published graphs, and against LDBC Graphalytics' published levels. */
#include "shapes.h"

#include <stdlib.h>

static uint64_t busiest(const mg_graph *graph)
{
    const uint64_t *offsets = graph->offsets;
    uint64_t best = 0;
    for (uint64_t v = 1; v < graph->n; v++)
        if (offsets[v + 1] - offsets[v] > offsets[best + 1] - offsets[best])
            best = v;
    return best;
}

static void traverse_and_rank(GrB_Matrix A, const mg_graph *graph, int flags)
{
    mgtest_check_bfs(A, graph, busiest(graph), flags);
    shape_check_each_method(A, graph, flags);
}

typedef struct {
    const char *file;
    mg_graph_options options;
} dataset;

static void real_graph(void **state)
{
    const dataset *data = *state;
    shape_each_topology(mgtest_data(data->file, &data->options), traverse_and_rank);
}

static char levels_file[64];
static const char *source_id;

static void has_published_levels(GrB_Matrix A, const mg_graph *graph, int flags)
{
    uint64_t source = 0, vertex = 0, lines = 0;
    GrB_Vector level = NULL;
    assert_true(mg_graph_find(graph, source_id, &source));
    MGTEST_OK(MGrB_bfs(&level, NULL, A, source, flags));
    int64_t *levels = mgtest_integers(level, INT64_MAX);
    FILE *file = fopen(mgtest_data_path(levels_file), "r");
    assert_non_null(file);
    for (char id[32], value[32]; fscanf(file, "%31s %31s", id, value) == 2; lines++) {
        assert_true(mg_graph_find(graph, id, &vertex));
        assert_int_equal(levels[vertex], strtoll(value, NULL, 10));
    }
    assert_int_equal(lines, graph->n);
    fclose(file);
    free(levels);
    GrB_Vector_free(&level);
}

static void graphalytics(void **state)
{
    (void)state;
    static const struct {
        const char *name, *source;
        bool undirected;
    } cases[] = {{"example-directed", "1", false},
                 {"example-undirected", "2", true},
                 {"test-bfs-directed", "1", false},
                 {"test-bfs-undirected", "1", true}};
    for (size_t i = 0; i < MGTEST_COUNT(cases); i++) {
        char edges[64];
        snprintf(edges, sizeof edges, "graphalytics/%s.e", cases[i].name);
        snprintf(levels_file, sizeof levels_file, "graphalytics/%s-BFS", cases[i].name);
        source_id = cases[i].source;
        shape_each_topology(
            mgtest_data(edges, &(mg_graph_options){.undirected = cases[i].undirected}),
            has_published_levels);
    }
}

#define GRAPH(file, both_ways)                                                                     \
    {                                                                                              \
        file, real_graph, mgtest_reset, NULL, &(dataset)                                           \
        {                                                                                          \
            "graphs/" file, {.undirected = (both_ways)},                                           \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(graphalytics),
                                       GRAPH("wiki-Vote.txt.gz", false),
                                       GRAPH("email-Eu-core.txt.gz", false),
                                       GRAPH("Lederberg.mtx", false),
                                       GRAPH("soc-sign-bitcoinotc.csv.gz", false),
                                       GRAPH("facebook_combined.txt.gz", true),
                                       GRAPH("email-Enron.txt.gz", false),
                                       GRAPH("netscience.mtx", false),
                                       GRAPH("rome99.gr", false),
                                       GRAPH("NY.gr.gz", false)};
    const char *folder = getenv("MGTEST_DATA");
    return folder && *folder ? MGTEST_RUN(tests) : MGTEST_SKIPPED;
}
