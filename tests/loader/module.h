/* module.h: what the plugins of these tests export. Each returns a GrB_Info. */
#ifndef MGTEST_MODULE_H
#define MGTEST_MODULE_H

#include <GraphBLAS.h>

typedef int module_function(void **object);

module_function start, stop, matrix, change, sum, make, finish, rank, show, label;

#endif
