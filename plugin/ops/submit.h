/* submit.h: offers single operations to the device. Free of GraphBLAS.h; called without the lock.
 */
#ifndef MG_SUBMIT_H
#define MG_SUBMIT_H

#include "runtime/functions.h"
#include "runtime/status.h"

/* MG_OK if the call has been queued or done, with its GrB_Info in *info. Anything else is why it
 * must be forwarded; nothing has then been changed. */
mg_status mg_ops_submit(int *info, const mg_signature *signature, const mg_argument *arguments);

/* Learns from a call that was forwarded for this reason. */
void mg_ops_observe(const mg_signature *signature, const mg_argument *arguments, mg_status reason,
                    uint64_t nanoseconds);

/* GrB_Vector_dup of a vector that only the device has, queued as `assign`. */
mg_status mg_ops_dup(void **copy, void *vector, const mg_signature *assign);

/* The program is freeing a monoid or semiring, which a queued call may name. */
void mg_ops_release(void *algebra);

#endif
