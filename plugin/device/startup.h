/* startup.h: when the device starts, and who waits for it.
 *
 * Starting CUDA takes a third of a second, and a process cannot exit in the middle of it. It also
 * loads libraries, so it cannot finish while a caller holds the dynamic loader's lock, as one in a
 * library's constructor does. So a call that must wait starts the device on its own thread, and
 * every wait for another thread's start has a time limit.
 *
 * None of these is called with a lock, unless the device is known to have started. */
#ifndef MG_STARTUP_H
#define MG_STARTUP_H

#include "device/device.h"

/* The program has initialised GraphBLAS. `before_exit` is called, with no lock, just before the
 * backend's own exit handlers. */
void mg_startup_begin(void (*before_exit)(void));

/* Starts the device if need be, and waits for it. */
mg_status mg_device_require(void);

/* Asks for the device on behalf of work that is expected to take `cpu_ns` on the CPU, and
 * `device_ns` on a device that is ready. The answer is MG_OK if it is ready, or if waiting for it
 * was surely quicker. Otherwise it starts in the background, provided that a wait at exit would
 * go unnoticed. */
mg_status mg_device_request(double cpu_ns, double device_ns);

/* A matrix of this many entries is about to be built or, unless `building`, has just been made. A
 * call that wants the device may follow. */
void mg_device_anticipate(uint64_t entries, bool building);

/* A native form has saved the program at least this long. A wait at exit may spend it. */
void mg_startup_credit(double nanoseconds);

/* Waits for a start that is under way. */
void mg_device_settle(void);

/* In a forked child, which can use neither its parent's device nor a start that was under way. */
void mg_device_forked(void);

/* For startup.c: loads the backend, and fills in the context. On failure mg_device.description has
 * the cause. `proceed` is asked between the steps. */
bool mg_device_open(bool (*proceed)(void));

#endif
