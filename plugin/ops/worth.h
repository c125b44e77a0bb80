/* worth.h: whether, in auto mode, a single operation is worth the device.
 *
 * Only a product on a large matrix brings a program onto the device. The operations on its vectors
 * then follow it there, until a large product stays on the CPU or the kernels and moving vectors
 * have cost more than the CPU would have. */
#ifndef MG_OPS_WORTH_H
#define MG_OPS_WORTH_H

#include "ops/op.h"

/* The constant-time gate: MG_OK if the call deserves a closer look. Needs no lock. */
mg_status mg_op_gate(const mg_signature *signature, const mg_argument *arguments);

/* Charges the device time of queued calls against what they were expected to save. Needs the lock.
 */
void mg_op_charge(double nanoseconds);

/* MG_OK if a bound call is worth it, and the device is ready. Needs the lock. */
mg_status mg_op_worth(const mg_op *op);

#endif
