/* Thin matrices as batches of vectors, as in searches from many sources. */
#include "traps.h"

/* Each place of the product has one term, so ANY has no choice. */
static void positional_multipliers_name_the_row_the_parent_and_the_child(void)
{
    GrB_Matrix A = grid(T_BOOL, ". 1 . . | . . 1 1 | 1 . . . | . . 1 .");
    GrB_Matrix F = grid(T_BOOL, ". 1 1 . | 1 . . 1"), C = new_empty(T_INT64, 2, 4);
    DEVICE(GrB_mxm(C, NULL, NULL, GxB_ANY_FIRSTI_INT64, F, A, NULL));
    HOLDS(C, "0 . 0 0 | . 1 1 .");
    DEVICE(GrB_mxm(C, NULL, NULL, GxB_ANY_SECONDI_INT64, F, A, NULL));
    HOLDS(C, "2 . 1 1 | . 0 3 .");
    DEVICE(GrB_mxm(C, NULL, NULL, GxB_ANY_SECONDJ_INT64, F, A, NULL));
    HOLDS(C, "0 . 2 3 | . 1 2 .");

    /* On the n-by-k side, the outer two change places. */
    GrB_Matrix D = new_empty(T_INT64, 4, 2);
    DEVICE(GrB_mxm(D, NULL, NULL, GxB_ANY_FIRSTI_INT64, A, F, GrB_DESC_T0T1));
    HOLDS(D, "0 . | . 1 | 2 2 | 3 .");
    DEVICE(GrB_mxm(D, NULL, NULL, GxB_ANY_SECONDI1_INT64, A, F, GrB_DESC_T0T1));
    HOLDS(D, "3 . | . 1 | 2 4 | 2 .");
    DEVICE(GrB_mxm(D, NULL, NULL, GxB_ANY_SECONDJ_INT64, A, F, GrB_DESC_T0T1));
    HOLDS(D, "0 . | . 1 | 0 1 | 0 .");
}

/* The states of a path query step by a k-by-k matrix, and gather what they reach. */
static void a_path_query_accumulates_under_its_own_mask(void)
{
    GrB_Matrix A = grid(T_BOOL, ". 1 . . | . . 1 . | . . . 1 | 1 . . .");
    GrB_Matrix automaton = grid(T_BOOL, ". 1 | . 1"), stepped = new_empty(T_BOOL, 2, 4);
    GrB_Matrix F = grid(T_BOOL, "1 . . . | . . 1 ."), seen = grid(T_BOOL, "1 . . . | . . 1 0");
    DEVICE(GrB_mxm(stepped, NULL, NULL, GrB_LOR_LAND_SEMIRING_BOOL, automaton, F, GrB_DESC_T0));
    DEVICE(GrB_mxm(seen, seen, GrB_LOR, GrB_LOR_LAND_SEMIRING_BOOL, stepped, A, GrB_DESC_SC));
    HOLDS(stepped, ". . . . | 1 . 1 .");
    HOLDS(seen, "1 . . . | . 1 1 0");
    DEVICE(GrB_mxm(seen, seen, GrB_LOR, GrB_LOR_LAND_SEMIRING_BOOL, stepped, A, GrB_DESC_C));
    HOLDS(seen, "1 . . . | . 1 1 1");
}

/* One round of Bellman-Ford from two sources, and what it has improved. */
static void a_batch_takes_element_wise_calls_and_reductions(void)
{
    GrB_Matrix A = grid(T_FP64, ". 1 5 | . . 2 | 4 . ."), D = grid(T_FP64, "0 1 5 | . 0 2");
    GrB_Matrix next = new_empty(T_FP64, 2, 3), better = new_empty(T_BOOL, 2, 3);
    GrB_Vector farthest = vector_of(T_FP64, 2, "");
    DEVICE(GrB_mxm(next, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, D, A, NULL));
    DEVICE(GrB_Matrix_eWiseMult_BinaryOp(better, NULL, NULL, GrB_LT_FP64, next, D, NULL));
    DEVICE(GrB_Matrix_assign_BOOL(better, D, NULL, true, GrB_ALL, 2, GrB_ALL, 3, GrB_DESC_SC));
    DEVICE(GrB_Matrix_assign(D, better, NULL, next, GrB_ALL, 2, GrB_ALL, 3, NULL));
    DEVICE(GrB_Matrix_reduce_Monoid(farthest, NULL, NULL, GrB_MAX_MONOID_FP64, D, NULL));
    assert_int_equal(count_of(better), 5);
    HOLDS(better, "0 0 1 | 1 . 0");
    HOLDS(D, "0 1 3 | 6 0 2");
    EXPECT(farthest, "0:3 1:6");
}

/* As Julia and Octave multiply by a vector. */
static void one_column_and_one_row_are_batches(void)
{
    GrB_Matrix A = grid(T_INT32, "1 2 . | . . . | 3 . 4");
    GrB_Matrix column = grid(T_INT32, "10 | . | 1"), row = grid(T_INT32, "10 . 1");
    GrB_Matrix dot = new_empty(T_INT32, 1, 1), outer = new_empty(T_INT32, 3, 3);
    DEVICE(GrB_mxm(column, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, A, column, NULL));
    DEVICE(GrB_mxm(row, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, row, A, NULL));
    DEVICE(GrB_mxm(dot, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, row, column, NULL));
    DEVICE(GrB_mxm(outer, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT32, column, row, NULL));
    HOLDS(column, "10 | . | 34");
    HOLDS(row, "13 20 4");
    HOLDS(dot, "266");
    HOLDS(outer, "130 200 40 | . . . | 442 680 136");
}

/* ---- Breadth-first search from many sources ---- */

typedef struct {
    object *A, *frontier, *levels;
    GrB_Index k;
    bool tall; /* the batch is n-by-k */
    int depth;
} search;

static GrB_Index source_of(const search *s, GrB_Index which)
{
    return which * 13 % s->A->model.rows;
}

static search start_search(object *A, GrB_Index k, bool tall)
{
    GrB_Index rows = tall ? A->model.rows : k, columns = tall ? k : A->model.rows;
    search s = {.A = A, .k = k, .tall = tall};
    s.frontier = object_of(table_new(T_BOOL, rows, columns), false);
    s.levels = object_of(table_new(T_INT32, rows, columns), false);
    for (GrB_Index b = 0; b < k; b++)
        object_set(s.frontier, tall ? source_of(&s, b) : b, tall ? b : source_of(&s, b), 1);
    return s;
}

/* The frontier is both the input and the output. Gives its new size. */
static GrB_Index search_level(search *s)
{
    GrB_Matrix F = s->frontier->handle, levels = s->levels->handle, A = s->A->handle;
    DEVICE(GrB_Matrix_assign_INT32(levels, F, NULL, s->depth++, GrB_ALL, s->levels->model.rows,
                                   GrB_ALL, s->levels->model.columns, GrB_DESC_S));
    DEVICE(s->tall ? GrB_mxm(F, levels, NULL, GxB_ANY_PAIR_BOOL, A, F, GrB_DESC_RSCT0)
                   : GrB_mxm(F, levels, NULL, GxB_ANY_PAIR_BOOL, F, A, GrB_DESC_RSC));
    return count_of(F);
}

/* The levels so far, as an iterator reads them, are those of the reference's searches. */
static void check_levels(const search *s)
{
    mg_graph graph = graph_of(&s->A->model);
    int64_t *level = mgtest_array(graph.n, sizeof *level);
    table *due = &s->levels->model, got = object_iterate(s->levels);
    for (GrB_Index b = 0; b < s->k; b++) {
        assert_true(mg_reference_bfs(level, &graph, source_of(s, b)));
        for (GrB_Index v = 0; v < graph.n; v++)
            if (level[v] != MG_UNREACHED && level[v] < s->depth)
                table_append(due, s->tall ? v : b, s->tall ? b : v, level[v]);
    }
    table_sort(due);
    char difference[240];
    if (!table_equal(&got, due, difference, sizeof difference))
        fail_msg("%" PRIu64 " sources: %s", s->k, difference);
    table_free(&got);
    free(level);
    mg_graph_free(&graph);
}

static void search_in_place(GrB_Index k, bool tall, bool changes_format)
{
    search s = start_search(graph_object("road:6", T_BOOL), k, tall);
    search_level(&s);
    transfers start = transfers_now();
    while (search_level(&s) > 0)
        if (changes_format) {
            mgtest_matrix_sparsity(s.frontier->handle, s.depth % 2 ? GxB_BITMAP : GxB_SPARSE);
            mgtest_matrix_sparsity(s.levels->handle, s.depth % 3 ? GxB_BITMAP : GxB_SPARSE);
        }
    assert_true(s.depth > 4);
    AT_MOST(start, matrix_uploads, 0);
    AT_MOST(start, matrix_downloads, 0);
    check_levels(&s);
}

static void a_search_from_many_sources_moves_no_matrix_after_its_first_level(void)
{
    search_in_place(65, false, false);
    search_in_place(3, true, false);
}

/* GraphBLAS stores an n-by-1 matrix by column, whatever the default. */
static void a_search_from_one_source_is_a_batch_too(void)
{
    search_in_place(1, false, false);
    search_in_place(1, true, false);
}

static void changing_the_sparsity_control_in_mid_loop_downloads_nothing(void)
{
    search_in_place(8, false, true);
}

/* On a path, a level has two entries for each source. It may cost a bit for each of the k * n
 * places, but not a load or a store. */
static void count_the_accesses_of_thin_levels(void)
{
    enum { N = 4096, K = 256, LEVELS = 3 };
    table path = table_new(T_BOOL, N, N);
    for (GrB_Index v = 0; v + 1 < N; v++) {
        table_append(&path, v, v + 1, 1);
        table_append(&path, v + 1, v, 1);
    }
    search s = start_search(object_of(path, false), K, false);
    search_level(&s);
    search_level(&s);

    const mgsim_control *sim = mgtest_sim();
    const mgsim_statistics before = *sim->statistics, *now = sim->statistics;
    transfers start = transfers_now();
    sim->settings->count_accesses = 1;
    for (int level = 0; level < LEVELS; level++)
        search_level(&s);
    sim->settings->count_accesses = 0;
    uint64_t accesses =
        now->loads + now->stores + now->atomics - (before.loads + before.stores + before.atomics);
    at_most(accesses / LEVELS, K * N / 8, "accesses in a level", __FILE__, __LINE__);
    AT_MOST(start, bytes_to_host, 4096);
    check_levels(&s);
}

static void a_thin_level_does_not_cost_k_times_n(void **state)
{
    (void)state;
    if (!mgtest_need_sim()->can_trace() || !mgtest_is_primary())
        skip();
    run_stored(count_the_accesses_of_thin_levels, (storage){0});
}

int test_batches(void)
{
    const struct CMUnitTest tests[] = {
        TRAP(positional_multipliers_name_the_row_the_parent_and_the_child),
        TRAP(a_path_query_accumulates_under_its_own_mask),
        TRAP(a_batch_takes_element_wise_calls_and_reductions),
        TRAP(one_column_and_one_row_are_batches),
        TRAP(a_search_from_many_sources_moves_no_matrix_after_its_first_level),
        TRAP(a_search_from_one_source_is_a_batch_too),
        TRAP(changing_the_sparsity_control_in_mid_loop_downloads_nothing),
        MGTEST_CASE(a_thin_level_does_not_cost_k_times_n),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
