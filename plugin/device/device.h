/* device.h: starting the backend, and knowing whether it can be used. Everything needs the lock,
 * unless it says otherwise. */
#ifndef MG_DEVICE_H
#define MG_DEVICE_H

#include <megagrb/plan.h>

#include "backend/backend.h"
#include "runtime/status.h"

enum { MG_STAGES = 4 };

/* Filled in once the device is ready. */
typedef struct {
    const mg_backend *backend;
    mg_device_info info;
    MGrB_Device limits;
    void *stages[MG_STAGES]; /* pinned, of info.staging_bytes each */
    char description[256];   /* of the device, or of why there is none */
} mg_device_facts;

extern mg_device_facts mg_device;

/* Starts the device if need be, and waits for it. */
mg_status mg_device_require(void);

/* Asks for the device on behalf of a call that would take the CPU this long. It starts in the
 * background once such calls add up to enough, and only a very long call waits for it. */
mg_status mg_device_request(double cpu_ns);

/* MG_OK if the device is ready now. Starts nothing, and needs no lock. */
mg_status mg_device_status_now(void);

/* Waits for a start that is under way. */
void mg_device_settle(void);

/* Called, without the lock, just before the backend's own exit handlers. Set before a start. */
extern void (*mg_device_before_exit)(void);

/* The device must not be used again. */
void mg_device_retire(mg_status reason);

/* Translates a backend's answer, and notes a loss. */
mg_status mg_device_result(mg_device_status answer);

/* Calls into the backend, unless the device is gone. */
#define MG_BACKEND(call)                                                                           \
    (mg_device_status_now() == MG_OK ? mg_device_result(mg_device.backend->call)                   \
                                     : mg_device_status_now())

/* Named ranges for a profiler. */
void mg_range_begin(const char *name);
void mg_range_end(void);

#endif
