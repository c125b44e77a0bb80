/* The start and end of GraphBLAS, and of the process. Nothing runs before the program's first call
 * to GraphBLAS, since every child of a preloaded program loads this library too. */
#include "intercept/lifecycle.h"

#include <stdlib.h>

#include "device/startup.h"
#include "host/bind.h"
#include "ops/coherence.h"
#include "runtime/counters.h"
#include "runtime/options.h"
#include "runtime/threads.h"

typedef void *(*allocator)(size_t);
typedef void (*deallocator)(void *);

int GrB_init(int mode);
int GxB_init(int mode, allocator allocate, void *zeroed, void *resize, deallocator release);
int GrB_finalize(void);
int GxB_arena_init(int arena, allocator allocate, void *zeroed, void *resize, deallocator release);

/* Whether the forking thread took the lock. It may have been inside the plugin already, if
 * GraphBLAS forks to run its compiler. */
static _Thread_local bool locked_for_fork;

static void before_fork(void)
{
    locked_for_fork = !mg_thread.locked;
    if (!locked_for_fork)
        return;
    mg_device_settle();
    mg_lock();
    mg_sync_all_to_host();
    mg_registry_lock();
}

static void after_fork(void)
{
    if (!locked_for_fork)
        return;
    mg_registry_unlock();
    mg_unlock();
}

static void in_child(void)
{
    mg_device_forked();
    mg_parallel_forget();
    mg_counters_forked();
    after_fork();
}

/* The program's own exit handlers and destructors may yet read what only the device has. */
static void before_device_ends(void)
{
    if (mg_thread.locked)
        return; /* exit from a signal handler */
    mg_lock();
    mg_sync_all_to_host();
    mg_device_retire(MG_NO_DEVICE);
    mg_unlock();
}

static void begin_once(void)
{
    mg_options_load();
    mg_counters_begin();
    mg_startup_begin(before_device_ends);
    pthread_atfork(before_fork, after_fork, in_child);
}

void mg_begin(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, begin_once);
}

int GrB_init(int mode)
{
    mg_begin();
    int info = REAL(GrB_init, mode);
    if (info == 0)
        mg_host_started(mode, malloc, free);
    return info;
}

int GxB_init(int mode, allocator allocate, void *zeroed, void *resize, deallocator release)
{
    mg_begin();
    int info = REAL(GxB_init, mode, allocate, zeroed, resize, release);
    if (info == 0)
        mg_host_started(mode, allocate, release);
    return info;
}

int GrB_finalize(void)
{
    mg_lock();
    mg_discard_all();
    mg_host.usable = false;
    mg_unlock();
    return REAL(GrB_finalize, );
}

/* With a second allocator, we cannot tell which one a vector's arrays must come from. */
int GxB_arena_init(int arena, allocator allocate, void *zeroed, void *resize, deallocator release)
{
    if (!mg_thread.locked && mg_host.usable) {
        mg_lock();
        mg_forget_all();
        mg_host.usable = false;
        mg_unlock();
    }
    return REAL(GxB_arena_init, arena, allocate, zeroed, resize, release);
}
