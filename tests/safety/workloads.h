/* workloads.h: the six algorithms and two chains of operations, for use under faults and threads.
 *
 * A workload asserts nothing, returns the first error that it meets, and frees what it made. */
#ifndef MGTEST_WORKLOADS_H
#define MGTEST_WORKLOADS_H

#include "support.h"

enum { WORKLOADS = 8, FIRST_CHAIN = 6, VERTICES = 64 };

/* A small directed graph, and each workload's answer on it according to the reference. */
typedef struct {
    GrB_Matrix A;
    double answers[WORKLOADS][VERTICES];
} subject;

/* Works with any allocator. The caller frees A. */
subject subject_make(int seed);

const char *workload_name(int workload);

/* What workload_run returns if every call succeeded, yet the answer is wrong. */
enum { WRONG_ANSWER = -9999 };

int workload_run(int workload, const subject *on);

/* Runs them all, and asserts that they are right. */
void workloads_check(const subject *on);

/* A child's exit status if the workload made fewer such calls than the fault's number. */
enum { NEVER_FIRED = 42 };

#endif
