/* sssp_cpu.h: the CPU form of shortest paths. */
#ifndef MG_SSSP_CPU_H
#define MG_SSSP_CPU_H

#include "algorithms/call.h"

/* The word of an unreachable vertex: the type's maximum, or infinity. */
uint64_t mg_unreachable(mg_type type);

/* The matrix is of one of the six types of weight. */
GrB_Info mg_sssp_on_cpu(mg_call *call);

#endif
