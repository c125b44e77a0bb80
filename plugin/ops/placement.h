/* placement.h: where auto mode runs an operation on vectors. Only a product with a large matrix
 * begins a visit to the device (visit.h), and the operations on its vectors then follow. */
#ifndef MG_PLACEMENT_H
#define MG_PLACEMENT_H

#include "ops/op.h"

/* Looks at a call before it is parsed, with no lock, and makes no record of its vectors. MG_OK if
 * it may belong on the device, which is then ready; *patience_ns is how long it should wait for
 * another thread to finish there, or is negative if its data leaves it no choice. */
mg_status mg_placement_screen(double *patience_ns, const mg_signature *signature,
                              const mg_argument *arguments);

/* The final word on a call that has passed the screen and been bound. Needs the device lock. */
mg_status mg_placement_decide(const mg_op *op);

#endif
