/* current.h: checks answers against what a matrix holds now, however it came to hold that. */
#ifndef MGTEST_CURRENT_H
#define MGTEST_CURRENT_H

#include "support.h"

/* The pattern that GraphBLAS reports for A. */
mg_graph current_graph(GrB_Matrix A);

/* BFS and PageRank run on the device and agree with it. Returns the number of uploads. */
uint64_t current_check(GrB_Matrix A);

#endif
