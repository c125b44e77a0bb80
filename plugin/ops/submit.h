/* submit.h: offers single operations to the device. Free of GraphBLAS.h; called with no lock.
 */
#ifndef MG_SUBMIT_H
#define MG_SUBMIT_H

#include "runtime/functions.h"
#include "runtime/status.h"

/* MG_OK if the call has been queued or done, with its GrB_Info in *info. Anything else is why it
 * must be forwarded; nothing has then been changed. */
mg_status mg_ops_submit(int *info, const mg_signature *signature, const mg_argument *arguments);

/* In auto mode, for a product whose operands are all on the host: why it must be forwarded, if a
 * few nanoseconds can tell, and otherwise MG_OK. */
mg_status mg_ops_glance(const mg_signature *signature, const mg_argument *arguments);

/* The same for a call on matrices. */
mg_status mg_matrix_glance(const mg_signature *signature, const mg_argument *arguments);

/* Learns from the call that this thread has just forwarded. */
void mg_ops_observe(uint64_t nanoseconds);

/* Copies a vector or matrix that only the device has. `function` is the dup that was called. */
mg_status mg_ops_dup(void **copy, void *object, mg_function function);

/* The program is freeing a monoid or semiring, which a queued call may need for its replay. */
void mg_ops_release_algebra(void *handle);

#endif
