/* verify.h: runs an operation on the device and on the CPU, and compares. Needs the device lock. */
#ifndef MG_OPS_VERIFY_H
#define MG_OPS_VERIFY_H

#include "ops/op.h"

/* As mg_queue_add, for an empty queue; but the call has run when this returns. */
mg_status mg_op_add_verified(mg_op *op);

#endif
