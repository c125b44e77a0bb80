/* reference.c: the reference algorithms where they go beyond the textbook. */
#include "reference.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static mg_graph parse(const char *text)
{
    mg_graph graph;
    mg_graph_error error;
    if (!mg_graph_parse(&graph, "text", text, strlen(text), &(mg_graph_options){.weights = true},
                        &error))
        fail_msg("%s", error.text);
    return graph;
}

/* Vertex 1 has only an edge of weight 0, so 1 and 2 are both sinks, and all that they hold returns
 * to vertex 0: r0 = 1/2 + (r1 + r2) / 2, r1 = r0 / 8 and r2 = 3 r0 / 8. */
static void personalized_and_weighted_ranks(void **state)
{
    (void)state;
    mg_graph graph = parse("0 1 1\n0 2 3\n1 2 0\n");
    const mg_reference_ranking how = {.damping = 0.5, .max_iterations = 99};
    double rank[3];
    assert_true(
        mg_reference_pagerank_personalized(rank, NULL, &graph, how, (double[]){7, 0, 0}, true));
    assert_true(fabs(rank[0] - 2.0 / 3) + fabs(rank[1] - 1.0 / 12) + fabs(rank[2] - 0.25) < 1e-12);
    mg_graph_free(&graph);
}

/* 2^17000 paths are beyond even a long double. */
static void betweenness_of_a_chain_of_diamonds(void **state)
{
    (void)state;
    enum { DIAMONDS = 17000 };
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    for (int joint = 0; joint < 3 * DIAMONDS; joint += 3)
        for (int middle = joint + 1; middle <= joint + 2; middle++)
            fprintf(file, "%d %d\n%d %d\n", joint, middle, middle, joint + 3);
    fclose(file);
    mg_graph graph = parse(text);
    static double centrality[3 * DIAMONDS + 1];
    assert_true(mg_reference_betweenness(centrality, &graph, (uint64_t[]){0}, 1));
    for (size_t i = 1; i <= DIAMONDS; i++)
        assert_true(centrality[3 * i] == 3.0 * (double)(DIAMONDS - i));
    mg_graph_free(&graph);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(personalized_and_weighted_ranks),
                                       cmocka_unit_test(betweenness_of_a_chain_of_diamonds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
