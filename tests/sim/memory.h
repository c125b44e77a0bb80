/* memory.h: device and pinned memory. Each allocation is a block of its own on the host's heap,
 * so that AddressSanitizer sees an overrun. */
#ifndef MGSIM_MEMORY_H
#define MGSIM_MEMORY_H

#include "backend/backend.h"

typedef enum { MGSIM_DEVICE, MGSIM_PINNED } mgsim_space;

uint64_t mgsim_memory_available(void);
mg_device_status mgsim_memory_allocate(void **memory, mgsim_space space, uint64_t bytes);
/* Of device memory. Anything but the start of a live allocation is a violation. */
void mgsim_memory_release(void *memory);

/* Whether the range is empty or lies in one allocation. If not, reports a violation by `call`. */
bool mgsim_memory_check(const char *call, mgsim_space space, const void *start, uint64_t bytes);

/* Overwrites all device memory. */
void mgsim_memory_scramble(void);

/* Calls `visit` for every allocation, in device memory and then in pinned memory. */
void mgsim_memory_visit(void (*visit)(void *context, const void *start, uint64_t bytes),
                        void *context);

#endif
