/* sum_method.h: how a floating-point sum over the rows of a matrix is computed. */
#ifndef MG_SUM_METHOD_H
#define MG_SUM_METHOD_H

typedef enum { MG_SPMV_AUTO, MG_SPMV_CSR, MG_SPMV_ROW_BLOCKS, MG_SPMV_CUSPARSE } mg_spmv_method;

#endif
