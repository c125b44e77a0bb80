/* LAGraph's algorithms. Each makes upstream's checks; a call that would fail one goes to the real
 * function, for its own code and message. Cached properties are trusted, as upstream trusts them.
 */
#include <math.h>

#include "algorithms/task.h"
#include "runtime/threads.h"

/* LAGraph_Graph_struct, the same from LAGraph 1.0 to 1.2. */
typedef struct {
    GrB_Matrix A;
    int kind;
    GrB_Matrix AT;
    GrB_Vector out_degree, in_degree;
    int is_symmetric_structure;
    int64_t nself_edges;
} graph;

enum { UNDIRECTED = 0, DIRECTED = 1, KNOWN_TRUE = 1 };

int LAGr_BreadthFirstSearch(GrB_Vector *level, GrB_Vector *parent, graph *G, GrB_Index source,
                            char *msg);
int LAGr_PageRank(GrB_Vector *rank, int *iterations, graph *G, float damping, float tolerance,
                  int max_iterations, char *msg);
int LAGr_PageRankGAP(GrB_Vector *rank, int *iterations, graph *G, float damping, float tolerance,
                     int max_iterations, char *msg);

/* Fills in the task's graph, if LAGraph accepts it. */
static bool accept_graph(mg_task *task, graph *G)
{
    typedef int checker(graph *, char *);
    checker *check = (checker *)mg_lagraph_function("LAGraph_CheckGraph");
    mg_thread.forwarding++;
    bool accepted = check && G && check(G, NULL) == GrB_SUCCESS &&
                    (G->kind == UNDIRECTED || G->kind == DIRECTED) &&
                    REAL(GrB_Matrix_nrows, &task->vertices, G->A) == GrB_SUCCESS;
    mg_thread.forwarding--;
    if (accepted) {
        task->A = G->A;
        task->symmetric = G->kind == UNDIRECTED || G->is_symmetric_structure == KNOWN_TRUE;
    }
    for (size_t i = 0; accepted && i < task->source_count; i++)
        accepted = task->sources[i] < task->vertices;
    return accepted;
}

static int succeed(char *msg)
{
    if (msg)
        *msg = '\0';
    return GrB_SUCCESS;
}

int LAGr_BreadthFirstSearch(GrB_Vector *level, GrB_Vector *parent, graph *G, GrB_Index source,
                            char *msg)
{
    mg_status reason = MG_WOULD_FAIL;
    mg_task task = {.algorithm = &mg_bfs,
                    .function = MG_F_LAGr_BreadthFirstSearch,
                    .sources = &source,
                    .source_count = 1,
                    .skip = {!level, !parent}};
    if ((level || parent) && accept_graph(&task, G) && mg_task_try_device(&task, &reason)) {
        if (level)
            *level = task.results[0];
        if (parent)
            *parent = task.results[1];
        return succeed(msg);
    }
    uint64_t began = mg_task_cpu_begin();
    int info = REAL(LAGr_BreadthFirstSearch, level, parent, G, source, msg);
    mg_task_cpu_end(&task, reason, began);
    return info;
}

static int pagerank(mg_function function, GrB_Vector *rank, int *iterations, graph *G,
                    float damping, float tolerance, int max_iterations, char *msg)
{
    mg_status reason = MG_WOULD_FAIL;
    mg_task task = {.algorithm = &mg_pagerank,
                    .function = function,
                    .pagerank = {.damping = damping,
                                 .tolerance = tolerance,
                                 .max_iterations = max_iterations,
                                 .gap = function == MG_F_LAGr_PageRankGAP}};
    if (rank && iterations && accept_graph(&task, G) && G->out_degree &&
        (task.symmetric || G->AT)) {
        task.reversed = !task.symmetric;
        task.A = task.reversed ? G->AT : G->A;
        task.pagerank.degrees = G->out_degree;
        /* Upstream's arithmetic is a different function outside this range. */
        reason = MG_UNSUPPORTED_FORM;
        if (damping >= 0 && damping <= 1 && !signbit(damping) &&
            mg_task_try_device(&task, &reason)) {
            *rank = task.results[0];
            *iterations = (int)task.number;
            return succeed(msg);
        }
    }
    uint64_t began = mg_task_cpu_begin();
    int info = ((__typeof__(LAGr_PageRank) *)mg_real(function))(rank, iterations, G, damping,
                                                                tolerance, max_iterations, msg);
    mg_task_cpu_end(&task, reason, began);
    return info;
}

int LAGr_PageRank(GrB_Vector *rank, int *iterations, graph *G, float damping, float tolerance,
                  int max_iterations, char *msg)
{
    return pagerank(MG_F_LAGr_PageRank, rank, iterations, G, damping, tolerance, max_iterations,
                    msg);
}

int LAGr_PageRankGAP(GrB_Vector *rank, int *iterations, graph *G, float damping, float tolerance,
                     int max_iterations, char *msg)
{
    return pagerank(MG_F_LAGr_PageRankGAP, rank, iterations, G, damping, tolerance, max_iterations,
                    msg);
}
