/* locks.h: the plugin's two locks, and each thread's place in the plugin.
 *
 * The device lock belongs to the thread that is using the device, and is held while its kernels
 * run. A call that stays on the CPU takes it only if it needs data that the device has. Everything
 * else that such a call must look at is under the registry lock, which is held for a few loads and
 * stores at a time. A thread that needs both takes the device lock first. */
#ifndef MG_LOCKS_H
#define MG_LOCKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* The thread holds the device lock. GraphBLAS calls its own public names, so wrappers are
     * re-entered; they then forward without looking at anything. */
    bool locked;
    /* The cost model wants the time of the call that is about to be forwarded. */
    bool wants_time;
    /* It is making a known-answer run, which the report leaves out. */
    bool uncounted;
    /* Above 0 inside a forwarded call or a CPU form: calls stay coherent, but stay on the CPU. */
    int forwarding;
    /* Its row of the table of short calls, once it has one. See counters.h. */
    _Atomic uint32_t *short_calls;
} mg_thread_state;

/* initial-exec is the quickest, but a library that is loaded by dlopen may then find no static TLS
 * left, so the Python package's build chooses another model. */
#ifndef MG_TLS_MODEL
#define MG_TLS_MODEL "initial-exec"
#endif

extern _Thread_local mg_thread_state mg_thread __attribute__((tls_model(MG_TLS_MODEL)));

/* The device lock guards the backend, device memory, the queue and the device's side of every
 * record. User operators can call GraphBLAS from OpenMP workers, so whoever holds it makes no call
 * that might run one. */
void mg_device_lock(void);
void mg_device_unlock(void);
/* Takes the device lock unless that means waiting longer than this. */
bool mg_device_lock_within(double nanoseconds);

/* The registry lock guards the table of records, and what the cost model has observed. Whoever
 * holds it calls neither GraphBLAS nor the backend. */
void mg_registry_lock(void);
void mg_registry_unlock(void);

typedef struct mg_deferred {
    struct mg_deferred *next;
    void (*run)(struct mg_deferred *work);
} mg_deferred;

/* Runs work->run with the device lock, and never waits for that lock: if another thread has it,
 * that thread runs the work as it unlocks. The caller holds neither lock. */
void mg_defer(mg_deferred *work);

#endif
