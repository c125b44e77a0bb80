/* Random searches in plain GraphBLAS, against a model in arrays. Some of their levels suit the
 * kernel "search_level", and the rest miss one or two of its conditions.
 *
 *   test_ops_levels [COUNT [FIRST_SEED]] */
#include "checks.h"
#include "graph.h"

enum { MAX_ASSIGNS = 3, MAX_LEVELS = 14, LONG_ROW = 40 };

typedef enum { ANY_PAIR, MAX_PAIR, ANY_PARENT, LOR_LAND, MIN_PARENT, PLUS_PAIR } semiring_kind;
typedef enum { C_SCALAR, SCALAR_OBJECT, FRONTIER } value_kind;

/* A vector and its model, which has NaN where there is no entry. */
typedef struct {
    GrB_Vector handle;
    type_id type;
    double *model;
} twin;

typedef struct {
    twin *w;
    value_kind value;
    bool structural, accumulates;
} assignment;

typedef struct {
    uint64_t seed, draws;
    mg_graph graph;
    GrB_Matrix A;
    bool edge_value, by_mxv;
    twin q, outputs[MAX_ASSIGNS], *visited;
    assignment assigns[MAX_ASSIGNS];
    uint32_t assign_count;
    semiring_kind semiring;
    bool structural, replace;
} search;

static uint64_t search_count = 150, first_seed = 1;

static uint32_t below(search *s, uint64_t limit)
{
    return (uint32_t)((mg_random_word(s->seed, s->draws++) >> 32) * limit >> 32);
}

static bool seldom(search *s)
{
    return below(s, 12) == 0;
}

static double cast(double value, type_id type)
{
    return type == T_BOOL ? value != 0 : value;
}

static bool allows(const twin *mask, bool structural, uint64_t index)
{
    return !isnan(mask->model[index]) && (structural || mask->model[index] != 0);
}

static void set(twin *v, uint64_t index, double value)
{
    OK(GrB_Vector_setElement_FP64(v->handle, value, index));
    v->model[index] = cast(value, v->type);
}

static twin new_twin(search *s, type_id type, uint32_t count, bool with_zeros)
{
    twin v = {.type = type, .model = mgtest_array(s->graph.n, sizeof(double))};
    OK(GrB_Vector_new(&v.handle, type_handle(type), s->graph.n));
    for (uint64_t i = 0; i < s->graph.n; i++)
        v.model[i] = NAN;
    for (uint32_t k = 0; k < count; k++)
        set(&v, below(s, s->graph.n), below(s, 3) + !with_zeros);
    return v;
}

/* Edges join near vertices, so that several reach the same one in a level. */
static void make_graph(search *s)
{
    static const uint64_t sizes[] = {2, 4, 45, 45, 333, 333, 1500};
    const uint64_t n = sizes[below(s, MGTEST_COUNT(sizes))], reach = 1 + below(s, n / 4 + 1);
    const uint64_t count = n * (1 + below(s, 6)),
                   long_row = n > LONG_ROW && seldom(s) ? LONG_ROW : 0;
    uint64_t *from = mgtest_array(count, sizeof *from), *to = mgtest_array(count, sizeof *to);
    for (uint64_t k = 0; k < count; k++) {
        from[k] = k < long_row ? 1 : below(s, n);
        to[k] = k < long_row ? k : (from[k] + n + below(s, 2 * reach) - reach) % n;
    }
    s->graph = mgtest_graph_of(n, from, to, count);
    s->edge_value = !seldom(s);
    OK(GrB_Matrix_new(&s->A, GrB_BOOL, n, n));
    mgtest_matrix_by_column(s->A, below(s, 2));
    GrB_Scalar value;
    OK(GrB_Scalar_new(&value, GrB_BOOL));
    OK(GrB_Scalar_setElement_BOOL(value, s->edge_value));
    for (uint64_t v = 0; v < n; v++)
        for (uint64_t k = s->graph.offsets[v]; k < s->graph.offsets[v + 1]; k++)
            from[k] = v, to[k] = s->graph.columns[k];
    OK(GxB_Matrix_build_Scalar(s->A, from, to, value, s->graph.entries));
    GrB_Scalar_free(&value);
    free(from);
    free(to);
}

static void make_search(search *s)
{
    make_graph(s);
    s->semiring = seldom(s) ? MIN_PARENT + below(s, 2) : below(s, MIN_PARENT);
    type_id type = s->semiring == LOR_LAND || (s->semiring == ANY_PAIR && below(s, 2)) ? T_BOOL
                   : below(s, 2)                                                       ? T_INT32
                                                                                       : T_INT64;
    s->q = new_twin(s, type, 1 + below(s, 4), seldom(s));
    set(&s->q, 1, 1);
    for (uint32_t k = 0; k < MAX_ASSIGNS; k++) {
        const uint32_t count = seldom(s) ? (uint32_t)s->graph.n / 3 : below(s, 8);
        s->outputs[k] = new_twin(s, (type_id)below(s, DEVICE_TYPE_COUNT), count, true);
        s->assigns[k] = (assignment){.w = &s->outputs[seldom(s) ? 0 : k],
                                     .value = (value_kind)below(s, FRONTIER + 1),
                                     .structural = below(s, 4) > 0,
                                     .accumulates = seldom(s)};
    }
    s->assign_count = seldom(s) ? MAX_ASSIGNS : below(s, MAX_ASSIGNS);
    s->visited = &s->outputs[below(s, 2)];
    s->structural = below(s, 3) > 0;
    s->replace = !seldom(s);
    s->by_mxv = below(s, 2);
}

static void assign(search *s, const assignment *call, int depth)
{
    const GrB_Index n = s->graph.n;
    GrB_Vector w = call->w->handle, q = s->q.handle;
    GrB_Descriptor descriptor = call->structural ? GrB_DESC_S : NULL;
    GrB_BinaryOp accum = call->accumulates ? GrB_MAX_FP64 : NULL;
    if (call->value == FRONTIER) {
        OK(GrB_Vector_assign(w, q, accum, q, GrB_ALL, n, descriptor));
    } else if (call->value == C_SCALAR) {
        OK(GrB_Vector_assign_INT64(w, q, accum, depth, GrB_ALL, n, descriptor));
    } else {
        GrB_Scalar scalar;
        OK(GrB_Scalar_new(&scalar, GrB_FP32));
        OK(GrB_Scalar_setElement_INT32(scalar, depth));
        OK(GrB_Vector_assign_Scalar(w, q, accum, scalar, GrB_ALL, n, descriptor));
        OK(GrB_Scalar_free(&scalar));
    }
    for (uint64_t i = 0; i < n; i++)
        if (allows(&s->q, call->structural, i)) {
            const double value = call->value == FRONTIER ? s->q.model[i] : depth;
            call->w->model[i] = cast(accum ? fmax(call->w->model[i], value) : value, call->w->type);
        }
}

static void multiply(const search *s)
{
    static const char *const names[] = {"ANY_PAIR", "MAX_PAIR",    "ANY_SECONDI",
                                        "LOR_LAND", "MIN_SECONDI", "PLUS_PAIR"};
    GrB_Semiring semiring = built_in("%s_%s", names[s->semiring], type_name(s->q.type));
    GrB_Descriptor descriptor = built_in("DESC_%s%sC%s", s->replace ? "R" : "",
                                         s->structural ? "S" : "", s->by_mxv ? "T0" : "");
    GrB_Vector q = s->q.handle;
    assert_true(semiring && descriptor);
    if (s->by_mxv)
        OK(GrB_mxv(q, s->visited->handle, NULL, semiring, s->A, q, descriptor));
    else
        OK(GrB_vxm(q, s->visited->handle, NULL, semiring, q, s->A, descriptor));
}

/* `chosen` is the parent that the device took, which stands if it is a valid one. */
static double add_term(const search *s, double sum, uint64_t from, double chosen)
{
    switch (s->semiring) {
    case ANY_PARENT:
        return isnan(sum) || chosen == (double)from ? (double)from : sum;
    case MIN_PARENT:
        return fmin(sum, (double)from);
    case LOR_LAND:
        return fmax(sum, s->q.model[from] != 0 && s->edge_value);
    case PLUS_PAIR:
        return isnan(sum) ? 1 : sum + 1;
    default:
        return 1;
    }
}

static void model_product(search *s, const double *got)
{
    double *next = mgtest_array(s->graph.n, sizeof *next);
    for (uint64_t v = 0; v < s->graph.n; v++)
        next[v] = !s->replace && allows(s->visited, s->structural, v) ? s->q.model[v] : NAN;
    for (uint64_t v = 0; v < s->graph.n; v++)
        for (uint64_t k = s->graph.offsets[v]; k < s->graph.offsets[v + 1]; k++) {
            const uint64_t to = s->graph.columns[k];
            if (!isnan(s->q.model[v]) && !allows(s->visited, s->structural, to))
                next[to] = add_term(s, next[to], v, got[to]);
        }
    free(s->q.model);
    s->q.model = next;
}

/* It reads a copy, which the device makes from the vector's list if it has one. */
static double *read_copy(const search *s, const twin *v)
{
    GrB_Vector copy;
    OK(GrB_Vector_new(&copy, GrB_FP64, s->graph.n));
    OK(GrB_Vector_apply(copy, NULL, NULL, GrB_IDENTITY_FP64, v->handle, NULL));
    double *values = mgtest_reals(copy, NAN);
    GrB_Vector_free(&copy);
    return values;
}

/* Frees `got`. */
static void assert_matches(const search *s, const twin *v, double *got)
{
    GrB_Index count, expected_count = 0;
    for (uint64_t i = 0; i < s->graph.n; i++) {
        expected_count += !isnan(v->model[i]);
        if (got[i] != v->model[i] && !(isnan(got[i]) && isnan(v->model[i])))
            fail_msg("index %" PRIu64 " has %g, not %g", i, got[i], v->model[i]);
    }
    OK(GrB_Vector_nvals(&count, v->handle));
    assert_int_equal(count, expected_count);
    free(got);
}

/* A removed entry stays on its vector's list. */
static void remove_an_entry(search *s, twin *v)
{
    for (uint64_t i = below(s, s->graph.n); i < s->graph.n; i++)
        if (!isnan(v->model[i])) {
            OK(GrB_Vector_removeElement(v->handle, i));
            OK(GrB_Vector_wait(v->handle, GrB_COMPLETE));
            v->model[i] = NAN;
            return;
        }
}

/* Returns whether the level ran as one step, which only "search_level" can do. */
static bool run_level(search *s, int depth)
{
    const mgtest_watch watch = mgtest_watch_calls("*");
    const uint64_t steps = mgtest_counter("ring.slots");
    for (uint32_t k = 0; k < s->assign_count; k++)
        assign(s, &s->assigns[k], depth);
    multiply(s);
    OK(GrB_Vector_wait(s->q.handle, GrB_COMPLETE));
    mgtest_assert_on_device(&watch);
    const bool in_one_step = mgtest_counter("ring.slots") == steps + 1;

    double *got = read_copy(s, &s->q);
    model_product(s, got);
    assert_matches(s, &s->q, got);
    twin *sampled = &s->outputs[below(s, MAX_ASSIGNS)];
    assert_matches(s, sampled, read_copy(s, sampled));
    if (below(s, 4) == 0)
        remove_an_entry(s, below(s, 2) ? &s->q : sampled);
    return in_one_step;
}

static void check_and_free(const search *s, twin *v)
{
    assert_matches(s, v, mgtest_reals(v->handle, NAN));
    GrB_Vector_free(&v->handle);
    free(v->model);
}

static void random_searches_match_the_model(void **state)
{
    (void)state;
    uint64_t levels = 0, in_one_step = 0;
    mgtest_option("topology", "fused");
    for (uint64_t seed = first_seed; seed < first_seed + search_count; seed++) {
        search s = {.seed = seed};
        if (search_count == 1 || seed % 50 == 0)
            print_message("seed %" PRIu64 "\n", seed);
        mgtest_seed(seed);
        make_search(&s);
        for (int depth = 0, end = 1 + (int)below(&s, MAX_LEVELS); depth < end; depth++, levels++)
            in_one_step += run_level(&s, depth);
        check_and_free(&s, &s.q);
        for (uint32_t k = 0; k < MAX_ASSIGNS; k++)
            check_and_free(&s, &s.outputs[k]);
        GrB_Matrix_free(&s.A);
        mg_graph_free(&s.graph);
    }
    print_message("%" PRIu64 " of %" PRIu64 " levels ran in one step\n", in_one_step, levels);
    assert_true(search_count == 1 || (in_one_step > levels / 8 && in_one_step < levels));
}

static void begin_fused_search(GrB_Matrix *A, GrB_Vector *q, GrB_Vector *parent, GrB_Vector *level,
                               GrB_Index n)
{
    mgtest_option("topology", "fused");
    OK(GrB_Matrix_new(A, GrB_BOOL, n, n));
    OK(GrB_Vector_new(q, GrB_INT32, n));
    OK(GrB_Vector_new(parent, GrB_INT32, n));
    OK(GrB_Vector_new(level, GrB_INT32, n));
}

/* The level that meets the long row is declined, and runs again as a program. */
static void a_graph_with_a_long_row_costs_one_more_launch(void **state)
{
    (void)state;
    enum { N = 2000, HUB = 5, LEVELS = 10 };
    GrB_Matrix A;
    GrB_Vector q, parent, level;
    begin_fused_search(&A, &q, &parent, &level, N);
    for (GrB_Index i = 0; i < LEVELS; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, i, i + 1));
    for (GrB_Index i = N - LONG_ROW; i < N; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, HUB, i));
    OK(GrB_Vector_setElement_INT32(q, 0, 0));
    for (int depth = 0; depth < LEVELS; depth++) {
        const traffic before = traffic_now();
        GrB_Index count;
        bfs_level(q, parent, level, depth, A, "ANY");
        OK(GrB_Vector_nvals(&count, q));
        assert_int_equal(count, depth == HUB ? 1 + LONG_ROW : 1);
        assert_int_equal(traffic_since(&before).on_cpu, 0);
        if (depth > 0)
            assert_int_equal(traffic_since(&before).launches, depth == HUB ? 2 : 1);
    }
    EXPECT(q, "10:9");
    GrB_Matrix_free(&A);
    GrB_Vector_free(&q);
    GrB_Vector_free(&parent);
    GrB_Vector_free(&level);
}

/* WIDTH paths side by side: more than the simulator's largest block has threads. */
static void a_thread_takes_several_vertices(void **state)
{
    (void)state;
    enum { N = 20000, WIDTH = 120, LEVELS = 4 };
    GrB_Matrix A;
    GrB_Vector q, parent, level;
    begin_fused_search(&A, &q, &parent, &level, N);
    for (int i = 0; i < WIDTH * LEVELS; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, i, i + WIDTH));
    for (int i = 0; i < WIDTH; i++)
        OK(GrB_Vector_setElement_INT32(q, i, i));
    for (int depth = 0; depth < LEVELS; depth++) {
        const uint64_t steps = mgtest_counter("ring.slots");
        GrB_Index count;
        bfs_level(q, parent, level, depth, A, "ANY");
        OK(GrB_Vector_nvals(&count, q));
        assert_int_equal(count, WIDTH);
        if (depth > 0)
            assert_int_equal(mgtest_counter("ring.slots"), steps + 1);
    }
    int64_t *parents = mgtest_integers(parent, -1);
    for (int i = 0; i < WIDTH * LEVELS; i++)
        assert_int_equal(parents[i], i < WIDTH ? i : i - WIDTH);
    free(parents);
    GrB_Matrix_free(&A);
    GrB_Vector_free(&q);
    GrB_Vector_free(&parent);
    GrB_Vector_free(&level);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        search_count = strtoull(argv[1], NULL, 10);
    if (argc > 2)
        first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {MGTEST_CASE(random_searches_match_the_model),
                                       MGTEST_CASE(a_thread_takes_several_vertices),
                                       MGTEST_CASE(a_graph_with_a_long_row_costs_one_more_launch)};
    return MGTEST_RUN(tests);
}
