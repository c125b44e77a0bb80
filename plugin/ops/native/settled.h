/* settled.h: guesses whether a matrix has no pending work.
 *
 * Reading a matrix's arrays makes GraphBLAS sort any rows that it has left jumbled, which can take
 * longer than a cheap call would, and before version 10 it does not say whether there are any. A
 * wrong guess costs only time. */
#ifndef MG_OPS_NATIVE_SETTLED_H
#define MG_OPS_NATIVE_SETTLED_H

#include <stdbool.h>
#include <stdint.h>

/* Native code has just given the matrix this many entries. */
void mg_note_settled(const void *matrix, uint64_t entries);

/* Whether it is tracked, or is among the latest that were noted and still has as many entries. */
bool mg_is_settled(const void *matrix, uint64_t entries);

#endif
