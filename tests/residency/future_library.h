/* future_library.h: a mock of a later GraphBLAS, which is the real one and one more function. */
#ifndef MGTEST_FUTURE_LIBRARY_H
#define MGTEST_FUTURE_LIBRARY_H

#include <GraphBLAS.h>

/* Adds an edge without passing through any wrapper. */
GrB_Info GxB_Matrix_connect(GrB_Matrix A, GrB_Index from, GrB_Index to);

#endif
