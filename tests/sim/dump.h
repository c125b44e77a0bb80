/* dump.h: records launches for tools/instruction_counts, if MGSIM_DUMP names a folder.
 *
 * Launch number N writes NNNNN-KERNEL.before and NNNNN-KERNEL.after. Both hold every allocation, as
 * its address, its size and its bytes. The first opens with the blocks, the block size, the shared
 * bytes, whether the launch is cooperative, the argument's size and the argument. Every number has
 * 64 bits. */
#ifndef MGSIM_DUMP_H
#define MGSIM_DUMP_H

#include "sim/grid.h"

void mgsim_dump_before(const mg_kernel *kernel, const mg_geometry *geometry, const void *argument);
void mgsim_dump_after(const mg_kernel *kernel);

#endif
