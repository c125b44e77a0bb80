/* check.h: compares a workload's answers with the independent reference, which is computed once for
 * each trial. A trial is one choice of sources. */
#ifndef MG_BENCH_CHECK_H
#define MG_BENCH_CHECK_H

#include "workload.h"

typedef struct mg_checker mg_checker;

/* The graph and the sources, from mg_workload_sources, must outlive the checker. */
mg_checker *mg_checker_new(const mg_workload *workload, const mg_graph *graph,
                           const GrB_Index *sources, int trials);
void mg_checker_free(mg_checker *checker);

/* NULL if the answer is right; otherwise what is wrong, valid until the next call. */
const char *mg_check_answer(mg_checker *checker, const mg_answer *answer, int trial);

/* What the checks so far had to leave out, or "". Accepts NULL. */
const char *mg_checker_caveat(const mg_checker *checker);

#endif
