/* placement.h: where auto mode runs a single operation.
 *
 * Only a product on a large matrix brings a program onto the device. The operations on its vectors
 * then follow it there, until a large product stays on the CPU, or the kernels and the copies of
 * vectors have cost more than the CPU would have. */
#ifndef MG_PLACEMENT_H
#define MG_PLACEMENT_H

#include "ops/op.h"

/* The program's current visit to the device. The registry lock guards what is not atomic. */
typedef struct {
    atomic_bool on_device;
    _Atomic(void *) matrix; /* of the latest product there, until a retreat */
    bool counting;          /* from a move to the device until a retreat */
    double balance_ns;      /* the CPU's expected time, less that of kernels and vector copies */
    double allowance_ns;    /* how far it may fall, for getting the vectors there at all */
    uint64_t vector_ns;     /* the part of the device's total that it includes */
} mg_placement;

/* Looks at a call before it is parsed, with no lock, and makes no record of its vectors. MG_OK if
 * it may belong on the device, which is then ready; *patience_ns is how long it should wait for
 * another thread to finish there, or is negative if its data leaves it no choice. */
mg_status mg_placement_screen(double *patience_ns, const mg_signature *signature,
                              const mg_argument *arguments);

/* The final word on a call that has passed the screen and been bound. Needs the device lock. */
mg_status mg_placement_decide(const mg_op *op);

/* Charges the device time of queued calls against what they were expected to save. */
void mg_placement_charge(double nanoseconds);

#endif
