/* rings.h: a graph whose answers have closed forms, for the tests of where matrix calls run. Each
 * vertex of a ring is joined to the three nearest on either side. */
#ifndef MGTEST_MATRICES_RINGS_H
#define MGTEST_MATRICES_RINGS_H

#include "ops/checks.h"

/* Edges of length 1, 2 and 3 are in 4, 3 and 2 triangles. */
enum { RING = 1100, REACH = 3, RING_ENTRIES = 2 * REACH * RING, RING_SUPPORT = 2 * 9 * RING };

GrB_Matrix new_ring(void);
GrB_Matrix new_matrix(GrB_Type type, GrB_Index rows, GrB_Index columns);

/* Row s has `width` consecutive vertices, from 10 s on. */
GrB_Matrix new_frontier(GrB_Index sources, GrB_Index width);

/* C<A> = A A', which counts each edge's triangles. */
GrB_Info count_support(GrB_Matrix C, GrB_Matrix A);

/* The sum of the values, read on the host. */
int64_t sum_on_host(GrB_Matrix C);

#endif
