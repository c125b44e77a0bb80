/* threads.h: the one lock, each thread's place in the plugin, and the plugin's own threads. */
#ifndef MG_THREADS_H
#define MG_THREADS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    /* The thread holds the lock. GraphBLAS calls its own public names, so wrappers are re-entered;
     * they then forward without looking at anything. */
    bool locked;
    /* Above 0 inside a forwarded call or a CPU form: calls stay coherent, but stay on the CPU. */
    int forwarding;
} mg_thread_state;

/* initial-exec is the quickest, but a library that is loaded by dlopen may then find no static TLS
 * left, so the Python package's build chooses another model. */
#ifndef MG_TLS_MODEL
#define MG_TLS_MODEL "initial-exec"
#endif

extern _Thread_local mg_thread_state mg_thread __attribute__((tls_model(MG_TLS_MODEL)));

/* Guards the device, the queue and every record. User operators can call GraphBLAS from OpenMP
 * workers, so whoever holds it makes no call that might run one. */
void mg_lock(void);
void mg_unlock(void);

/* Starts a thread that takes none of the program's signals. */
bool mg_thread_start(pthread_t *thread, void *(*body)(void *), void *argument);

/* The processors that this process may use. */
unsigned mg_processors(void);

/* Runs task(context, i) for every i below count, on several threads. Needs the lock. */
void mg_parallel(uint64_t count, void (*task)(void *context, uint64_t i), void *context);

/* In a forked child, which has none of the parent's threads. */
void mg_parallel_forget(void);

static inline uint64_t mg_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
