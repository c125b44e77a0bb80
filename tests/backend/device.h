/* device.h: opens a backend module for a test, and moves data through it. Failures fail the test.
 */
#ifndef MGTEST_BACKEND_DEVICE_H
#define MGTEST_BACKEND_DEVICE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "backend/backend.h"
#include "sim/control.h"

#define assert_ok(call) assert_int_equal(call, MG_DEVICE_OK)

enum { PINNED_BYTES = 8 << 20 };

extern const mg_backend *backend;
extern mg_device_info info;
extern void *pinned; /* PINNED_BYTES, which the functions below overwrite */

/* Sets `backend`, and returns the module. NULL, with a message, if it does not load.
 * MGTEST_BACKEND_DIRECTORY overrides the folder in which it is sought. */
void *load_backend(const char *name);
/* Sets `info` and `pinned`. */
mg_device_status open_backend(void);
/* Loads and opens the simulated device. NULL if that fails. */
const mgsim_control *open_simulator(void);

void *device_allocate(uint64_t bytes);
void *upload(const void *data, uint64_t bytes);
void download(void *data, const void *memory, uint64_t bytes);
mg_device_status launch(const char *name, mg_geometry geometry, const void *argument);

/* Runs the known-answer check, and compares its answer. */
void assert_self_check(mg_geometry geometry, uint32_t seed);
/* The call failed in this way, and the cause has these words. */
void assert_error(mg_device_status status, mg_device_status expected, const char *words);

#endif
