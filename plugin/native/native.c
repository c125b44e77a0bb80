/* What every native call shares: admission, the number of threads, and handing back results. */
#include "native/native.h"

#include <string.h>

#include "native/run.h"
#include "ops/coherence.h"

enum {
    /* A thread gets at least this much work. On a busy machine, the wait for it to be scheduled and
       to end can take as long. */
    NS_PER_THREAD = 750000,
    GRAPHBLAS_CHUNK = 64 << 10, /* the entries for which GraphBLAS takes each thread */
    /* Arrays with an element for each vertex are out of proportion to a hypersparse matrix that has
     * more vertices than this for each entry, unless they are small anyway. */
    VERTICES_PER_ENTRY = 16,
    FEW_VERTICES = 1 << 18
};

static const struct {
    mg_status (*run)(mg_native_run *run);
    double vertex_ns, entry_ns;
} forms[] = {[MGrB_ANALYSIS_BFS] = {mg_native_bfs, 15, 0.5},
             [MGrB_ANALYSIS_PAGERANK] = {mg_native_pagerank, 40, 6},
             [MGrB_ANALYSIS_SSSP] = {mg_native_sssp, 30, 4},
             [MGrB_ANALYSIS_COMPONENTS] = {mg_native_components, 20, 0.3},
             [MGrB_ANALYSIS_BETWEENNESS] = {mg_native_betweenness, 30, 2},
             [MGrB_ANALYSIS_TRIANGLES] = {mg_native_triangles, 5, 10}};

mg_status mg_native_admit(const mg_call *call, const mg_view *view)
{
    if (view->rows == 0 || view->rows > INT32_MAX || view->entries >> 38)
        return MG_UNSUPPORTED_SIZE;
    if (view->format == MG_HYPERSPARSE && view->rows > FEW_VERTICES &&
        view->rows / VERTICES_PER_ENTRY > view->entries)
        return MG_UNSUPPORTED_SIZE;
    if (call->weighted && view->type == MG_OTHER_TYPE)
        return MG_UNSUPPORTED_TYPE;
    return MG_OK;
}

/* A rough time on one thread. It decides only how many threads to use. */
static double serial_ns(const mg_call *call, const mg_view *view)
{
    double sources = call->algorithm->has_sources ? (double)call->source_count : 1;
    return sources * (forms[call->algorithm->analysis].vertex_ns * (double)view->rows +
                      forms[call->algorithm->analysis].entry_ns * (double)view->entries);
}

static unsigned count_threads(const mg_call *call, const mg_view *view)
{
    double useful = mg_native_is_eager() ? MG_MAX_THREADS : serial_ns(call, view) / NS_PER_THREAD;
    if (useful < 2)
        return 1;
    unsigned allowed = (unsigned)mg_host_threads();
    allowed = allowed < MG_MAX_THREADS ? allowed : MG_MAX_THREADS;
    return useful < allowed ? (unsigned)useful : allowed;
}

/* OpenMP's threads are borrowed only where GraphBLAS would have used them too. Once GCC's runtime
 * has started threads, a forked child cannot use it, and we must not be the cause of that. */
static bool may_borrow_threads(const mg_view *view)
{
    return view->entries >= 2 * (uint64_t)GRAPHBLAS_CHUNK && !mg_native_is_eager();
}

/* Whether the caller's transpose has the pattern of the stored columns as rows that can be read in
 * place. Its values are not vouched for. */
static bool view_transpose(mg_view *view, const mg_call *call, const mg_view *matrix)
{
    return call->transpose && !call->symmetric && !call->weighted &&
           mg_before_read(call->transpose, call->function) == GrB_SUCCESS &&
           mg_view_take(view, call->transpose) == MG_OK && view->format == MG_SPARSE &&
           view->by_column == matrix->by_column && view->rows == matrix->rows &&
           view->columns == matrix->columns && view->entries == matrix->entries;
}

typedef struct {
    mg_native_run run;
    mg_status status;
} execution;

static void lead(mg_thread_team *team, void *context)
{
    execution *e = context;
    e->run.team = team;
    e->status = forms[e->run.call->algorithm->analysis].run(&e->run);
}

static mg_status deliver(mg_native_run *run, int which)
{
    GrB_Vector *vector = &run->call->results[which];
    bool as_bitmap = run->call->as_bitmap && run->results[which].format == MG_FULL;
    if (as_bitmap) {
        void *present = mg_result_pattern(run, which, MG_BITMAP, run->vertices);
        MG_CHECK(run->memory.status);
        memset(present, 1, run->vertices);
    }
    MG_CHECK(mg_status_of(
        REAL(GrB_Vector_new, vector, mg_type_handle(run->result_type), run->vertices)));
    MG_CHECK(mg_contents_install(*vector, &run->results[which]));
    if (!as_bitmap)
        return MG_OK;
    return mg_status_of(REAL(GxB_Vector_Option_set_INT32, *vector, mg_host.control_key, MG_BITMAP));
}

mg_status mg_native_execute(mg_call *call, const mg_view *view, mg_native_cache *cache)
{
    mg_view transpose, input;
    if (call->input)
        MG_CHECK(mg_view_take(&input, call->input));
    mg_native_cache *own_cache = cache ? NULL : mg_native_cache_new();
    if (!cache && !own_cache)
        return MG_NO_HOST_MEMORY;

    execution e = {.run = {.call = call,
                           .vertices = (uint32_t)view->rows,
                           .matrix = view,
                           .transpose = view_transpose(&transpose, call, view) ? &transpose : NULL,
                           .input = call->input ? &input : NULL,
                           .cache = cache ? cache : own_cache,
                           .memory.limit = mg_native_test_limit()}};
    mg_team_run(count_threads(call, view), may_borrow_threads(view), lead, &e);
    mg_scratch_rewind(&e.run.memory, NULL);
    mg_blocks_free(e.run.memory.layout);
    mg_native_cache_release(own_cache);

    for (int i = 0; i < 2; i++) {
        if (e.status == MG_OK && e.run.results[i].values.at)
            e.status = deliver(&e.run, i);
        mg_contents_free(&e.run.results[i]);
    }
    if (e.status != MG_OK)
        call->failure = GrB_SUCCESS;
    return e.status;
}
