/* intercept.h: what an intercepted GraphBLAS call does before it reaches the real library, or in
 * place of that. Free of GraphBLAS.h, whose names the wrappers redefine. */
#ifndef MG_INTERCEPT_H
#define MG_INTERCEPT_H

#include "runtime/functions.h"
#include "runtime/status.h"

/* Offers the call to the device if it is an operation, and otherwise makes its arguments coherent
 * and forwards it. */
int mg_intercept(const mg_signature *signature, const mg_argument *arguments);

/* The same for a counted call that needs no coherence, and that its wrapper has screened. `reason`
 * is MG_OK if the dispatcher should see the call. Any other has the library run it, timed. */
int mg_intercept_screened(const mg_signature *signature, const mg_argument *arguments,
                          mg_status reason);

#endif
