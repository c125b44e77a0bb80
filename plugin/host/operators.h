/* operators.h: recognises built-in operators, and monoids and semirings assembled from them.
 * Each function gives MG_UNSUPPORTED_OPERATOR for anything else. */
#ifndef MG_OPERATORS_H
#define MG_OPERATORS_H

#include "host/host.h"

/* Finds the built-in objects of a library that has just started. The rest need this first. */
void mg_operators_learn(void);

mg_status mg_unary_operator(mg_operator *op, GrB_UnaryOp handle);
mg_status mg_binary_operator(mg_operator *op, GrB_BinaryOp handle);
/* As a binary operator of the entry's value or index, and the thunk. */
mg_status mg_index_operator(mg_operator *op, GrB_IndexUnaryOp handle);
/* The same for GxB_TRIL, GxB_TRIU, GxB_DIAG and GxB_OFFDIAG, the older GxB_SelectOp. */
mg_status mg_select_operator(mg_operator *op, const void *handle);
/* The binary operator of a monoid. */
mg_status mg_monoid_operator(mg_operator *op, GrB_Monoid handle);
/* Either output may be NULL, and that part is then not looked at. */
mg_status mg_semiring_operators(mg_operator *add, mg_operator *multiply, GrB_Semiring handle);

/* GrB_IDENTITY of this type, or NULL for MG_OTHER_TYPE. */
GrB_UnaryOp mg_identity_operator(mg_type type);

typedef struct {
    bool replace, complement, structural, transpose_first, transpose_second;
} mg_descriptor;

/* Accepts NULL. */
mg_status mg_descriptor_read(mg_descriptor *flags, GrB_Descriptor handle);
/* The built-in descriptor with these flags. It outlives the program's own. */
GrB_Descriptor mg_descriptor_handle(mg_descriptor flags);

#endif
