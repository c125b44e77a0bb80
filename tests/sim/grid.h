/* grid.h: runs a kernel's grid as fibers, in a seeded order. */
#ifndef MGSIM_GRID_H
#define MGSIM_GRID_H

#include "sim/running.h"

/* Allocates the fibers for a grid, so that running it cannot fail for lack of host memory. */
bool mgsim_grid_reserve(const mg_geometry *geometry);
/* False, after reporting a violation, if the kernel could not finish. `traced` says that the kernel
 * is from the traced build. */
bool mgsim_grid_run(const mg_kernel *kernel, const mg_geometry *geometry, const void *argument,
                    bool traced);

#endif
