#include "runtime/locks.h"

#include <pthread.h>
#include <time.h>

_Thread_local mg_thread_state mg_thread;

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(mg_deferred *) deferred; /* a stack */

void mg_device_lock(void)
{
    pthread_mutex_lock(&device_lock);
    mg_thread.locked = true;
}

bool mg_device_lock_within(double nanoseconds)
{
    enum { SECOND = 1000000000 };
    mg_thread.locked = pthread_mutex_trylock(&device_lock) == 0;
    if (!mg_thread.locked && nanoseconds > 0) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        int64_t later = deadline.tv_nsec + (int64_t)(nanoseconds < 1e15 ? nanoseconds : 1e15);
        deadline.tv_sec += later / SECOND;
        deadline.tv_nsec = later % SECOND;
        mg_thread.locked = pthread_mutex_timedlock(&device_lock, &deadline) == 0;
    }
    return mg_thread.locked;
}

/* Work that arrives between the last look at the stack and the unlock has found the lock taken, so
 * the stack is looked at once more afterwards. */
void mg_device_unlock(void)
{
    do {
        for (mg_deferred *work = deferred ? atomic_exchange(&deferred, NULL) : NULL, *next; work;
             work = next) {
            next = work->next;
            work->run(work);
        }
        mg_thread.locked = false;
        pthread_mutex_unlock(&device_lock);
    } while (deferred && mg_device_lock_within(0));
}

void mg_defer(mg_deferred *work)
{
    work->next = deferred;
    while (!atomic_compare_exchange_weak(&deferred, &work->next, work)) {
    }
    if (mg_device_lock_within(0))
        mg_device_unlock();
}

void mg_registry_lock(void)
{
    pthread_mutex_lock(&registry_lock);
}

void mg_registry_unlock(void)
{
    pthread_mutex_unlock(&registry_lock);
}
