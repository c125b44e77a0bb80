/* Loops written in plain GraphBLAS: right answers, and nothing but scalars on the bus. */
#include "checks.h"

/* The first rounds upload the vectors and build the layouts that the loop uses. */
enum { WARM_ROUNDS = 2 };

typedef struct {
    mg_graph graph;
    GrB_Matrix A;
    GrB_Index n, source;
    const char *topology;
    bool warm; /* the matrix has served this loop before */
    uint64_t rounds, reads;
    traffic start;
} loop;

static void begin_round(loop *l)
{
    if (l->rounds++ == WARM_ROUNDS) {
        l->start = traffic_now();
        l->reads = 0;
    }
}

static GrB_Index read_count(loop *l, GrB_Vector v)
{
    GrB_Index count;
    OK(GrB_Vector_nvals(&count, v));
    l->reads++;
    return count;
}

static void assert_steady(const loop *l)
{
    assert_true(l->rounds > WARM_ROUNDS + 1);
    traffic steady = traffic_since(&l->start);
    assert_int_equal(steady.on_cpu, 0);
    assert_true(steady.on_device >= l->reads);
    assert_int_equal(steady.vector_crossings, 0);
    if (!l->warm)
        return;
    assert_int_equal(steady.matrix_uploads, 0);
    if (strcmp(l->topology, "auto") == 0 || strcmp(l->topology, "fused") == 0)
        assert_in_range(steady.launches, 1, l->reads);
}

static void pagerank(loop *l)
{
    enum { ITERATIONS = 8 };
    GrB_Vector rank, old, share, degree;
    GrB_Vector *all[] = {&rank, &old, &share, &degree};
    for (size_t k = 0; k < MGTEST_COUNT(all); k++)
        OK(GrB_Vector_new(all[k], GrB_FP32, l->n));
    float n = (float)l->n, change = 1;
    OK(GrB_Vector_assign_FP32(rank, NULL, NULL, 1 / n, GrB_ALL, l->n, NULL));
    OK(GrB_mxv(degree, NULL, NULL, GxB_PLUS_PAIR_FP32, l->A, rank, NULL));
    OK(GrB_Vector_apply_BinaryOp2nd_FP32(degree, NULL, NULL, GrB_DIV_FP32, degree, 0.85f, NULL));
    for (int k = 0; k < ITERATIONS; k++, l->reads++) {
        begin_round(l);
        change = pagerank_iteration(&rank, &old, share, degree, l->A);
    }
    assert_steady(l);
    assert_true(change > 0 && change < 0.1f);
    mgtest_assert_ranks(rank, &l->graph, ITERATIONS, true);
    for (size_t k = 0; k < MGTEST_COUNT(all); k++)
        GrB_Vector_free(all[k]);
}

/* Parents and levels. As in a direction-optimising search, the frontier's format keeps changing. */
static void bfs(loop *l)
{
    GrB_Vector q, parent, level;
    OK(GrB_Vector_new(&q, GrB_INT32, l->n));
    OK(GrB_Vector_new(&parent, GrB_INT32, l->n));
    OK(GrB_Vector_new(&level, GrB_INT32, l->n));
    OK(GrB_Vector_setElement_UINT64(q, l->source, l->source));
    for (int depth = 0; read_count(l, q); depth++) {
        begin_round(l);
        mgtest_vector_sparsity(q, depth % 2 ? GxB_BITMAP : GxB_SPARSE);
        bfs_level(q, parent, level, depth, l->A, "ANY");
    }
    assert_steady(l);
    mgtest_assert_bfs(level, parent, &l->graph, l->source);
    GrB_Vector_free(&q);
    GrB_Vector_free(&parent);
    GrB_Vector_free(&level);
}

static void assert_distances(const loop *l, GrB_Vector distance)
{
    double *got = mgtest_reals(distance, INFINITY), *want = mgtest_array(l->n, sizeof *want);
    assert_int_equal(mg_reference_sssp(want, MG_WEIGHT_FP64, &l->graph, l->source), MG_PATHS_OK);
    assert_memory_equal(got, want, l->n * sizeof *want);
    free(got);
    free(want);
}

/* Relaxes the edges out of `q`, and leaves in it the distances that improved. */
static void relax(loop *l, GrB_Vector d, GrB_Vector q, GrB_Vector better)
{
    OK(GrB_vxm(q, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, q, l->A, NULL));
    OK(GrB_Vector_apply(better, NULL, NULL, GxB_ONE_BOOL, q, NULL));
    OK(GrB_Vector_eWiseMult_BinaryOp(better, NULL, GrB_SECOND_BOOL, GrB_LT_FP64, q, d, NULL));
    OK(GrB_Vector_assign(q, better, NULL, q, GrB_ALL, l->n, GrB_DESC_R));
    OK(GrB_Vector_assign(d, q, NULL, q, GrB_ALL, l->n, GrB_DESC_S));
}

/* Settles the distances in buckets of this width: with no width, this is Bellman-Ford. */
static void shortest_paths(loop *l, double width)
{
    GrB_Vector d, q, better, open;
    OK(GrB_Vector_new(&d, GrB_FP64, l->n));
    OK(GrB_Vector_new(&better, GrB_BOOL, l->n));
    OK(GrB_Vector_setElement_FP64(d, 0, l->source));
    OK(GrB_Vector_dup(&q, d));
    OK(GrB_Vector_dup(&open, d));
    while (isinf(width) && read_count(l, q)) {
        begin_round(l);
        relax(l, d, q, better);
    }
    for (int bucket = 1; isfinite(width) && read_count(l, open);) {
        begin_round(l);
        OK(GrB_Vector_select_FP64(q, NULL, NULL, GrB_VALUELT_FP64, open, bucket * width, NULL));
        bucket += read_count(l, q) == 0;
        OK(GrB_Vector_assign(open, q, NULL, open, GrB_ALL, l->n, GrB_DESC_RSC));
        OK(GrB_Vector_clear(better));
        relax(l, d, q, better);
        OK(GrB_Vector_eWiseAdd_BinaryOp(open, NULL, NULL, GrB_MIN_FP64, open, q, NULL));
    }
    assert_steady(l);
    assert_distances(l, d);
    GrB_Vector_free(&d);
    GrB_Vector_free(&q);
    GrB_Vector_free(&better);
    GrB_Vector_free(&open);
}

static void bellman_ford(loop *l)
{
    shortest_paths(l, INFINITY);
}

static void delta_stepping(loop *l)
{
    shortest_paths(l, 500);
}

static void run_on(void (*body)(loop *), const char *generator, const char *topology)
{
    loop l = {.graph = mgtest_generate(generator, &(mg_graph_options){.weights = true}),
              .topology = topology};
    l.A = mgtest_matrix_of(&l.graph, GrB_FP64);
    l.n = l.graph.n;
    while (l.graph.offsets[l.source + 1] == 0)
        l.source++;
    body(&l);
    l.warm = true;
    l.rounds = 0;
    body(&l);
    GrB_Matrix_free(&l.A);
    mg_graph_free(&l.graph);
}

static void run_loop(void (*body)(loop *))
{
    run_on(body, "road:8", "auto");
    run_on(body, "dkron:10", "auto");
    MGTEST_EACH_TOPOLOGY (topology)
        run_on(body, "urand:9", topology);
}

#define STEADY(body)                                                                               \
    static void body##_stays_on_the_device(void **state)                                           \
    {                                                                                              \
        (void)state;                                                                               \
        run_loop(body);                                                                            \
    }
STEADY(pagerank)
STEADY(bfs)
STEADY(bellman_ford)
STEADY(delta_stepping)

int main(void)
{
    const struct CMUnitTest tests[] = {MGTEST_CASE(pagerank_stays_on_the_device),
                                       MGTEST_CASE(bfs_stays_on_the_device),
                                       MGTEST_CASE(bellman_ford_stays_on_the_device),
                                       MGTEST_CASE(delta_stepping_stays_on_the_device)};
    return MGTEST_RUN(tests);
}
