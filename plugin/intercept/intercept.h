/* intercept.h: the path of a wrapped call. Free of GraphBLAS.h, whose names the wrappers redefine.
 */
#ifndef MG_INTERCEPT_H
#define MG_INTERCEPT_H

#include "runtime/functions.h"

/* Offers the call to the device if it is an operation, and otherwise makes its arguments coherent
 * and forwards it. */
int mg_intercept(const mg_signature *signature, const mg_argument *arguments);

#endif
