#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "reference.h"

/* Relative, for each vertex. A rank is a sum of up to a degree's worth of FP32 terms. */
static const double RANK_TOLERANCE = 1e-3, FP64_TOLERANCE = 1e-9;

struct mg_checker {
    const mg_workload *workload;
    const mg_graph *graph;
    const GrB_Index *sources;
    int trials;
    void **truths; /* for each trial: NULL, or n 8-byte values */
    bool real;     /* whether they are doubles */
    bool overflowed;
    int iterations_needed, iterations_held;
    char fault[200];
};

mg_checker *mg_checker_new(const mg_workload *workload, const mg_graph *graph,
                           const GrB_Index *sources, int trials)
{
    const mg_answer_kind kind = workload->answer;
    mg_checker *checker = mg_bench_allocate(1, sizeof *checker);
    *checker =
        (mg_checker){workload,
                     graph,
                     sources,
                     trials,
                     mg_bench_allocate((size_t)trials, sizeof(void *)),
                     .real = kind == MG_RANKS || kind == MG_GAP_RANKS || kind == MG_CENTRALITIES ||
                             (kind == MG_DISTANCES && graph->real_weights)};
    return checker;
}

void mg_checker_free(mg_checker *checker)
{
    for (int i = 0; i < checker->trials; i++)
        free(checker->truths[i]);
    free(checker->truths);
    free(checker);
}

__attribute__((format(printf, 2, 3))) static const char *fault(mg_checker *checker,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(checker->fault, sizeof checker->fault, format, arguments);
    va_end(arguments);
    return checker->fault;
}

static bool rank(double *truth, mg_checker *checker, double tolerance, int iterations)
{
    const mg_reference_ranking how = {MG_DAMPING, tolerance, iterations,
                                      checker->workload->answer == MG_GAP_RANKS};
    return mg_reference_pagerank(truth, &checker->iterations_held, checker->graph, how);
}

static bool solve(void *truth, mg_checker *checker, const GrB_Index *sources)
{
    const mg_graph *graph = checker->graph;
    switch (checker->workload->answer) {
    case MG_PARENTS:
    case MG_LEVELS:
        return mg_reference_bfs(truth, graph, *sources);
    case MG_DISTANCES:
        return mg_reference_sssp(truth, checker->real ? MG_WEIGHT_FP64 : MG_WEIGHT_INT64, graph,
                                 *sources) == MG_PATHS_OK;
    case MG_LABELS:
        mg_reference_components(truth, graph);
        return true;
    case MG_CENTRALITIES:
        return mg_reference_betweenness(truth, graph, sources, MG_BETWEENNESS_SOURCES);
    case MG_TRIANGLES:
        return mg_reference_triangles(truth, graph);
    default: {
        const bool solved = rank(truth, checker, MG_TOLERANCE, MG_MAX_ITERATIONS);
        checker->iterations_needed = checker->iterations_held;
        return solved;
    }
    }
}

static const char *compare_reals(mg_checker *checker, const double *got, const double *truth)
{
    const bool ranks = checker->iterations_needed > 0;
    const double tolerance = ranks ? RANK_TOLERANCE : FP64_TOLERANCE;
    for (uint64_t v = 0; v < checker->graph->n; v++) {
        if (!isfinite(truth[v]) && checker->workload->answer == MG_CENTRALITIES)
            checker->overflowed = true;
        else if (got[v] != truth[v] &&
                 !(isfinite(truth[v]) && fabs(got[v] - truth[v]) <= tolerance * truth[v]))
            return fault(checker, "vertex %" PRIu64 " has %.9g, not %.9g", v, got[v], truth[v]);
    }
    return NULL;
}

static const char *compare_integers(mg_checker *checker, const int64_t *got, const int64_t *truth,
                                    GrB_Vector vector)
{
    const mg_graph *graph = checker->graph;
    if (checker->workload->answer == MG_PARENTS) {
        const uint64_t v = mg_reference_wrong_parent(graph, truth, got);
        return v == graph->n
                   ? NULL
                   : fault(checker, "vertex %" PRIu64 " cannot have parent %" PRId64, v, got[v]);
    }
    GrB_Type type = NULL;
    GxB_Vector_type(&type, vector);
    const int64_t unreachable = type == GrB_INT32 ? INT32_MAX : INT64_MAX;
    for (uint64_t v = 0; v < graph->n; v++) {
        const int64_t expected = truth[v] == INT64_MAX ? unreachable : truth[v];
        if (got[v] != expected)
            return fault(checker, "vertex %" PRIu64 " has %" PRId64 ", not %" PRId64, v, got[v],
                         expected);
    }
    return NULL;
}

/* A missing entry reads as MG_UNREACHED, which is right only in a traversal. */
static const char *compare_vector(mg_checker *checker, GrB_Vector vector, const void *truth)
{
    typedef union {
        int64_t integer;
        double real;
    } word;
    const uint64_t n = checker->graph->n;
    GrB_Index count = n, *indices = mg_bench_allocate(n, sizeof *indices);
    word *values = mg_bench_allocate(2 * n, sizeof *values), *got = values + n;
    const GrB_Info info =
        checker->real ? GrB_Vector_extractTuples_FP64(indices, &values->real, &count, vector)
                      : GrB_Vector_extractTuples_INT64(indices, &values->integer, &count, vector);
    const char *result = info == GrB_SUCCESS ? NULL : fault(checker, "reading gave error %d", info);
    for (uint64_t v = 0; v < n; v++)
        got[v] = checker->real ? (word){.real = MG_UNREACHED} : (word){.integer = MG_UNREACHED};
    for (uint64_t i = 0; !result && i < count; i++) {
        if (indices[i] >= n || (!checker->real && values[i].integer == MG_UNREACHED))
            result = fault(checker, "entry %" PRIu64 " is out of range", indices[i]);
        else
            got[indices[i]] = values[i];
    }
    if (!result)
        result = checker->real ? compare_reals(checker, &got->real, truth)
                               : compare_integers(checker, &got->integer, truth, vector);
    free(values);
    free(indices);
    return result;
}

const char *mg_check_answer(mg_checker *checker, const mg_answer *answer, int trial)
{
    static const char no_memory[] = "there is no memory to check it";
    void *truth = checker->truths[trial];
    if (!truth) {
        truth = mg_bench_allocate(checker->graph->n, sizeof(int64_t));
        if (!solve(truth, checker,
                   checker->sources + (ptrdiff_t)trial * checker->workload->sources)) {
            free(truth);
            return no_memory;
        }
        checker->truths[trial] = truth;
    }
    if (checker->workload->answer == MG_TRIANGLES) {
        const uint64_t expected = *(const uint64_t *)truth;
        return answer->count == expected
                   ? NULL
                   : fault(checker, "%" PRIu64 " triangles, not %" PRIu64, answer->count, expected);
    }
    /* Rounding may move the last iteration by one; the ranks must then be that iteration's. */
    if (abs(answer->iterations - checker->iterations_needed) > 1)
        return fault(checker, "%d iterations, not %d", answer->iterations,
                     checker->iterations_needed);
    if (answer->iterations != checker->iterations_held &&
        !rank(truth, checker, -1, answer->iterations))
        return no_memory;
    return compare_vector(checker, answer->vector, truth);
}

const char *mg_checker_caveat(const mg_checker *checker)
{
    return checker && checker->overflowed
               ? "path counts overflow FP64, so some vertices have no value to check"
               : "";
}
