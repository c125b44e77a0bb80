/* state.h: what the parts of the simulator share: settings, statistics and failure. */
#ifndef MGSIM_STATE_H
#define MGSIM_STATE_H

#include "backend/backend.h"
#include "sim/control.h"
#include "sim/running.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
#endif

extern mgsim_settings mgsim_set;
extern mgsim_statistics mgsim_count;
extern bool mgsim_lost;

const char *mgsim_last_error(void);

/* Records the cause, and returns the status. */
__attribute__((format(printf, 2, 3))) mg_device_status mgsim_fail(mg_device_status status,
                                                                  const char *format, ...);
/* Counts and prints a breach of the contract. Returns MG_DEVICE_REFUSED. */
__attribute__((format(printf, 1, 2))) mg_device_status mgsim_violation(const char *format, ...);

/* Steps a countdown, and says whether it has just run out. */
bool mgsim_fires(uint64_t *countdown);

void mgsim_sleep(uint64_t milliseconds);

#endif
