/* The layout hash depends on the structure alone. Each version's program compares it with the hash
 * of the plain arrays, so it is the same across versions. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of_arrays(const mg_graph *graph)
{
    uint64_t sum = 0;
    uint32_t *indices = mgtest_array(graph->entries, sizeof *indices);
    for (uint64_t e = 0; e < graph->entries; e++)
        indices[e] = (uint32_t)graph->columns[e];
    for (uint64_t at = 0; at <= graph->n; at += MGrB_LAYOUT_CHUNK) {
        const uint64_t left = graph->n + 1 - at;
        sum += MGrB_Layout_offsets_digest(at / MGrB_LAYOUT_CHUNK, graph->offsets + at,
                                          left < MGrB_LAYOUT_CHUNK ? left : MGrB_LAYOUT_CHUNK);
    }
    for (uint64_t at = 0; at < graph->entries; at += MGrB_LAYOUT_CHUNK) {
        const uint64_t left = graph->entries - at;
        sum += MGrB_Layout_indices_digest(at / MGrB_LAYOUT_CHUNK, indices + at,
                                          left < MGrB_LAYOUT_CHUNK ? left : MGrB_LAYOUT_CHUNK);
    }
    free(indices);
    return MGrB_Layout_finish(sum, graph->n, graph->n, graph->entries, false);
}

static uint64_t explained_hash(GrB_Matrix A)
{
    static const char label[] = "layout hash";
    char text[4096] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    MGTEST_OK(mg_tool_explain(out, A, "bfs", 0, NULL));
    fclose(out);
    const char *line = strstr(text, label);
    assert_non_null(line);
    return line ? strtoull(line + strlen(label), NULL, 16) : 0;
}

static void check_formats(const char *generator, int last_format)
{
    mg_graph graph = mgtest_generate(generator, &(mg_graph_options){.weights = true});
    const uint64_t expected = hash_of_arrays(&graph);
    for (int format = GxB_HYPERSPARSE; format <= last_format; format *= 2)
        for (int threads = 1; threads <= 3; threads += 2) {
            mgtest_threads(threads);
            GrB_Matrix A = mgtest_matrix_of(&graph, threads == 1 ? NULL : GrB_FP64);
            mgtest_matrix_sparsity(A, format);
            assert_int_equal(explained_hash(A), expected);
            GrB_Matrix_free(&A);
        }
    mgtest_threads(1);
    mg_graph_free(&graph);
}

static void formats_values_and_threads(void **state)
{
    (void)state;
    check_formats("dkron:9", GxB_BITMAP);
    check_formats("road:17", GxB_SPARSE); /* several chunks of each array */
}

static void one_moved_entry_changes_it(void **state)
{
    (void)state;
    GrB_Matrix A = mgtest_matrix(4, "0>1 1>2", NULL), B = mgtest_matrix(4, "0>1 1>3", NULL);
    assert_int_not_equal(explained_hash(A), explained_hash(B));
    GrB_Matrix_free(&A);
    GrB_Matrix_free(&B);
}

static void an_equal_structure_shares_its_plan(void **state)
{
    (void)state;
    mg_graph graph = mgtest_generate("dkron:8:5", NULL);
    const uint64_t misses = mgtest_counter("plan_cache.misses");
    const mgtest_watch watch = mgtest_watch_calls("MGrB_bfs");
    for (int format = GxB_HYPERSPARSE; format <= GxB_BITMAP; format *= 2) {
        GrB_Matrix A = mgtest_matrix_of(&graph, NULL);
        mgtest_matrix_sparsity(A, format);
        mgtest_check_bfs(A, &graph, 0, 0);
        GrB_Matrix_free(&A);
    }
    mgtest_assert_on_device(&watch);
    assert_int_equal(mgtest_counter("plan_cache.misses") - misses, 1);
    mg_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(formats_values_and_threads),
                                       MGTEST_CASE(one_moved_entry_changes_it),
                                       MGTEST_CASE(an_equal_structure_shares_its_plan)};
    return MGTEST_RUN(tests);
}
