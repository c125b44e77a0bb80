/* counts.h: counts a traced launch's accesses, memory sectors and contended atomics. */
#ifndef MGSIM_COUNTS_H
#define MGSIM_COUNTS_H

#include "sim/trace/trace.h"

void mgsim_counts_launch(const void *argument, size_t bytes);
void mgsim_counts_warp_start(mgsim_warp *warp);
/* All the threads of these warps have met, in a collective or at a block barrier. */
void mgsim_counts_converge(mgsim_warp *const *warps, uint32_t count);
void mgsim_counts_step_end(void);
void mgsim_counts_access(const mgsim_access *access);

#endif
