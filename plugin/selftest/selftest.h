/* selftest.h: a known-answer run of each kernel, before its first use.
 *
 * A driver, a compiler or a GPU that the project has never met may get a kernel wrong. So the first
 * call that needs a kernel runs it on a small fixed input, through the same host code as real calls
 * and in every topology, and compares with an answer that is computed on the host. A kernel that
 * fails is reported once, and never used.
 *
 * A run has a memory pool and caches of its own and counts nothing, so it evicts nothing, leaves
 * nothing on the device, and teaches the planner nothing. */
#ifndef MG_SELFTEST_H
#define MG_SELFTEST_H

#include "algorithms/call.h"
#include "selftest/known_answers.h"

/* These need the device lock, and an empty queue if the run has yet to pass. They give MG_OK if the
 * kernels that are needed have passed, and MG_WRONG_KERNEL if one has failed. After any other
 * status, such as a lack of memory, the run is tried again by the next call. */

mg_status mg_selftest_kernel(mg_known_answer which);
mg_status mg_selftest_algorithm(const mg_call *call, mg_type matrix_type);
mg_status mg_selftest_operations(void);

/* Whether the kernel of a whole algorithm is loaded and checked. Needs no lock. */
bool mg_selftest_has_passed(const mg_call *call, mg_type matrix_type);

/* The name of the kernel, as MG_KERNEL has it. */
const char *mg_selftest_name(mg_known_answer which);

#endif
