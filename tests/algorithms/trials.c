#include "trials.h"

#include <stdlib.h>
#include <string.h>

static int flags_of(const mg_graph *graph)
{
    return graph->symmetric ? MGrB_SYMMETRIC : 0;
}

static void on_device(const trial *t, GrB_Matrix A, const mg_graph *graph, int flags)
{
    mgtest_watch watch = mgtest_watch_calls(t->function);
    t->check(A, graph, flags);
    mgtest_assert_on_device(&watch);
}

static void on_cpu(const trial *t, GrB_Matrix A, const mg_graph *graph, int flags)
{
    mgtest_watch watch = mgtest_watch_calls(t->function);
    mgtest_option("mode", "off");
    t->check(A, graph, flags);
    mgtest_option("mode", "always");
    mgtest_assert_on_cpu(&watch, MG_MODE_OFF);
}

static mg_graph generate(const trial *t, const char *argument)
{
    return mgtest_generate(argument, &(mg_graph_options){.weights = t->type != NULL});
}

void trial_everywhere(const trial *t, const mg_graph *graph)
{
    GrB_Matrix A = mgtest_matrix_of(graph, t->type);
    for (int by_column = 0; by_column < 2; by_column++) {
        mgtest_matrix_by_column(A, by_column);
        for (int flags = 0; flags <= flags_of(graph); flags += MGrB_SYMMETRIC) {
            MGTEST_EACH_TOPOLOGY (topology) {
                on_device(t, A, graph, flags);
            }
            on_cpu(t, A, graph, flags);
        }
    }
    GrB_Matrix_free(&A);
}

void trial_once(const trial *t, const mg_graph *graph)
{
    GrB_Matrix A = mgtest_matrix_of(graph, t->type);
    on_device(t, A, graph, flags_of(graph));
    on_cpu(t, A, graph, flags_of(graph));
    GrB_Matrix_free(&A);
}

void trial_edges(const trial *t, uint64_t n, const char *edges)
{
    mg_graph graph = mgtest_graph(n, edges);
    graph.symmetric = !strchr(edges, '>');
    trial_everywhere(t, &graph);
    mg_graph_free(&graph);
}

void trial_generated(void **state)
{
    const trial *t = *state;
    static const char *const generators[] = {"dkron:8", "kron:8", "urand:7", "road:8"};
    for (size_t i = 0; i < (mgtest_is_primary() ? MGTEST_COUNT(generators) : 1); i++) {
        mg_graph graph = generate(t, generators[i]);
        trial_everywhere(t, &graph);
        GrB_Matrix A = mgtest_matrix_of(&graph, t->type);
        for (uint64_t seed = 2; seed < 8; seed++) {
            mgtest_seed(seed);
            on_device(t, A, &graph, flags_of(&graph));
        }
        GrB_Matrix_free(&A);
        mg_graph_free(&graph);
    }
}

void trial_formats(void **state)
{
    const trial *t = *state;
    static const int formats[] = {GxB_HYPERSPARSE, GxB_BITMAP};
    mg_graph graph = generate(t, "dkron:6");
    for (size_t i = 0; i < 2 * MGTEST_COUNT(formats); i++) {
        GrB_Matrix A = mgtest_matrix_of(&graph, t->type);
        mgtest_matrix_by_column(A, i % 2);
        mgtest_matrix_sparsity(A, formats[i / 2]);
        on_device(t, A, &graph, 0);
        on_cpu(t, A, &graph, 0);
        assert_int_equal(mgtest_matrix_format(A), formats[i / 2]);
        GrB_Matrix_free(&A);
    }
    mg_graph_free(&graph);
}

void trial_real_graphs(void **state)
{
    const trial *t = *state;
    static const struct {
        const char *file;
        bool undirected, weights;
    } files[] = {{"graphs/wiki-Vote.txt.gz", false, false},
                 {"graphs/email-Eu-core.txt.gz", false, false},
                 {"graphs/Lederberg.mtx", false, true},
                 {"graphs/soc-sign-bitcoinotc.csv.gz", false, false},
                 {"graphs/facebook_combined.txt.gz", true, false},
                 {"graphs/email-Enron.txt.gz", false, false},
                 {"graphs/netscience.mtx", false, true},
                 {"graphs/rome99.gr", false, true},
                 {"graphs/NY.gr.gz", false, false}};
    for (size_t i = 0; i < (mgtest_is_primary() ? MGTEST_COUNT(files) : 1); i++) {
        mg_graph_options options = {.undirected = files[i].undirected,
                                    .weights = files[i].weights && t->type};
        mg_graph graph = mgtest_data(files[i].file, &options);
        GrB_Matrix A = mgtest_matrix_of(&graph, t->type);
        on_device(t, A, &graph, flags_of(&graph));
        on_cpu(t, A, &graph, flags_of(&graph));
        GrB_Matrix_free(&A);
        mg_graph_free(&graph);
    }
}

/* Where a call on a fresh matrix runs with this budget: 2 fused, 1 sparse, 0 on the CPU. */
static int plan_within(const trial *t, const mg_graph *graph, bool by_column, uint64_t budget)
{
    uint64_t fused = mgtest_counter("topologies.fused");
    uint64_t sparse = mgtest_counter("topologies.sparse");
    mgtest_watch watch = mgtest_watch_calls(t->function);
    GrB_Matrix A = mgtest_matrix_of(graph, t->type);
    mgtest_matrix_by_column(A, by_column);
    mgtest_budget(budget);
    t->check(A, graph, flags_of(graph));
    GrB_Matrix_free(&A);
    int plan = mgtest_counter("topologies.fused") > fused
                   ? 2
                   : mgtest_counter("topologies.sparse") > sparse;
    if (plan == 0)
        mgtest_assert_on_cpu(&watch, MG_NO_FIT);
    else
        mgtest_assert_on_device(&watch);
    return plan;
}

static void descend(const trial *t, const mg_graph *graph, bool by_column)
{
    uint64_t enough = 1 << 20;
    assert_int_equal(plan_within(t, graph, by_column, enough), 2);
    for (int plan = 2; plan > 0; plan--) {
        uint64_t too_little = 1;
        while (enough - too_little > 1) {
            uint64_t middle = (enough + too_little) / 2;
            *(plan_within(t, graph, by_column, middle) >= plan ? &enough : &too_little) = middle;
        }
        assert_int_equal(plan_within(t, graph, by_column, too_little), plan - 1);
        enough = too_little;
    }
}

void trial_budgets(void **state)
{
    mgtest_need_device();
    const trial *t = *state;
    mgtest_cost("switch_share", 0); /* or a plan that happened to be quicker would be kept */
    for (int directed = 0; directed < 2; directed++) {
        mg_graph graph = generate(t, directed ? "dkron:5" : "kron:5");
        descend(t, &graph, directed);

        GrB_Matrix A = mgtest_matrix_of(&graph, t->type);
        mgtest_budget(1 << 20);
        on_device(t, A, &graph, flags_of(&graph));
        uint64_t launches = mgtest_counter("launches"), calls = mgtest_counter("calls.*.device");
        on_device(t, A, &graph, flags_of(&graph));
        assert_int_equal(mgtest_counter("launches") - launches,
                         mgtest_counter("calls.*.device") - calls);
        GrB_Matrix_free(&A);
        mg_graph_free(&graph);
    }
}

void trial_verified(void **state)
{
    const trial *t = *state;
    mg_graph graph = generate(t, "dkron:8");
    GrB_Matrix A = mgtest_matrix_of(&graph, t->type);
    uint64_t verified = mgtest_counter("verified"), mismatches = mgtest_counter("mismatches");
    mgtest_option("verify", "1");
    on_device(t, A, &graph, 0);
    assert_true(mgtest_counter("verified") > verified);
    assert_int_equal(mgtest_counter("mismatches"), mismatches);
    GrB_Matrix_free(&A);
    mg_graph_free(&graph);
}

mg_graph trial_wheel(uint64_t n)
{
    size_t half = 2 * (n - 1);
    uint64_t *ends = mgtest_array(3 * half, sizeof *ends); /* from, to, and from again */
    for (uint64_t v = 1; v < n; v++) {
        ends[half + 2 * v - 2] = ends[half + 2 * v - 1] = v;
        ends[2 * v - 1] = ends[2 * half + 2 * v - 1] = v % (n - 1) + 1;
    }
    mg_graph graph = mgtest_graph_of(n, ends, ends + half, 2 * half);
    graph.symmetric = true;
    free(ends);
    return graph;
}

mg_graph trial_path(uint64_t n, uint64_t stride)
{
    uint64_t *order = mgtest_array(n, sizeof *order);
    for (uint64_t i = 0; i < n; i++)
        order[i] = i * stride % n;
    mg_graph graph = mgtest_graph_of(n, order, order + 1, n - 1);
    free(order);
    return graph;
}

double *trial_published(mg_graph *graph, const char *name, const char *algorithm)
{
    char path[128], id[64], value[64];
    snprintf(path, sizeof path, "graphalytics/%s.e", name);
    *graph = mgtest_data(path, &(mg_graph_options){.weights = true});
    snprintf(path, sizeof path, "graphalytics/%s-%s", name, algorithm);
    FILE *file = fopen(mgtest_data_path(path), "r");
    assert_non_null(file);
    double *answer = mgtest_array(graph->n, sizeof *answer);
    uint64_t lines = 0, vertex = 0;
    for (; fscanf(file, "%63s %63s", id, value) == 2; lines++) {
        assert_true(mg_graph_find(graph, id, &vertex));
        answer[vertex] = strtod(value, NULL);
    }
    fclose(file);
    assert_int_equal(lines, graph->n);
    return answer;
}
