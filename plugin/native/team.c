/* Helpers come from GraphBLAS's OpenMP runtime where possible, because its idle threads spin for a
 * while after each GraphBLAS call and would compete with ours. Otherwise they are started for the
 * call and joined at its end. Either way none of ours outlives a call, so fork and exit find
 * nothing to clean up, and concurrent calls share nothing. */
#include "native/team.h"

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/bind.h"
#include "host/libraries.h"
#include "native/tuning.h"
#include "runtime/threads.h"

/* A waiting thread spins for about as long as waking it would take, and then sleeps. */
enum { SPIN_NS = 50000, CACHE_LINE = 64 };

/* A counter that threads can wait on. */
typedef struct {
    _Alignas(CACHE_LINE) atomic_uint count;
    atomic_uint sleepers;
} event;

struct mg_thread_team {
    event posted, finished;

    /* The posted loop. It cannot change while a thread holds one of its chunks, so a helper reads
     * it only after claiming one. */
    _Atomic int64_t unclaimed;
    _Atomic uint64_t unfinished;
    mg_loop_body *body;
    void *context;
    uint64_t count, grain, chunks;

    pthread_t leader;
    void (*lead)(mg_thread_team *, void *);
    void *lead_context;
    unsigned size;
    atomic_uint helpers;
    atomic_bool dismissed;
};

static void announce(event *e)
{
    e->count++;
    if (e->sleepers)
        syscall(SYS_futex, &e->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Waits until the event's count differs from `seen`. */
static void await(event *e, unsigned seen)
{
    uint64_t deadline = mg_now_ns() + (mg_native_is_eager() ? 0 : SPIN_NS);
    do {
        for (int i = 0; i < 32; i++) {
            if (e->count != seen)
                return;
            relax();
        }
    } while (mg_now_ns() < deadline);
    e->sleepers++;
    while (e->count == seen)
        syscall(SYS_futex, &e->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    e->sleepers--;
}

static void run_chunks(mg_thread_team *team, unsigned thread)
{
    uint64_t done = 0;
    for (int64_t left; (left = team->unclaimed--) > 0; done++) {
        uint64_t first = (team->chunks - (uint64_t)left) * team->grain;
        uint64_t end = team->count - first < team->grain ? team->count : first + team->grain;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): only a posted loop has chunks. */
        team->body(team->context, first, end, thread);
    }
    if (done && atomic_fetch_sub(&team->unfinished, done) == done)
        announce(&team->finished);
}

void mg_team_for(mg_thread_team *team, uint64_t count, uint64_t grain, mg_loop_body *body,
                 void *context)
{
    if (mg_team_size(team) == 1 || count <= grain) {
        for (uint64_t first = 0; first < count; first += grain)
            body(context, first, count - first < grain ? count : first + grain, 0);
        return;
    }
    unsigned finished = team->finished.count;
    team->body = body;
    team->context = context;
    team->count = count;
    team->grain = grain;
    team->chunks = (count + grain - 1) / grain;
    team->unfinished = team->chunks;
    team->unclaimed = (int64_t)team->chunks;
    announce(&team->posted);
    if (mg_native_is_eager())
        sched_yield(); /* or the leader would finish a test's tiny loop alone */
    run_chunks(team, 0);
    await(&team->finished, finished);
}

typedef struct {
    mg_loop_body *body;
    void *context;
    uint64_t count;
    unsigned threads;
    struct {
        _Alignas(CACHE_LINE) _Atomic uint64_t next;
    } shares[MG_MAX_THREADS];
} shared_out_loop;

/* There are as many calls as iterations, so each finds one. */
static void run_nearest(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)first;
    (void)end;
    shared_out_loop *loop = context;
    for (unsigned owner = thread;; owner = (owner + 1) % loop->threads) {
        uint64_t limit = loop->count * (owner + 1) / loop->threads;
        uint64_t i = loop->shares[owner].next < limit ? loop->shares[owner].next++ : limit;
        if (i < limit) {
            loop->body(loop->context, i, i + 1, thread);
            return;
        }
    }
}

void mg_team_for_again(mg_thread_team *team, uint64_t count, mg_loop_body *body, void *context)
{
    shared_out_loop loop;
    loop.body = body;
    loop.context = context;
    loop.count = count;
    loop.threads = mg_team_size(team);
    for (unsigned thread = 0; thread < loop.threads; thread++)
        atomic_init(&loop.shares[thread].next, count * thread / loop.threads);
    mg_team_for(team, count, 1, run_nearest, &loop);
}

unsigned mg_team_size(const mg_thread_team *team)
{
    return team && team->size > 1 ? team->size : 1;
}

static void *help(void *argument)
{
    mg_thread_team *team = argument;
    unsigned thread = ++team->helpers;
    for (;;) {
        unsigned posted = team->posted.count;
        if (team->dismissed)
            return NULL;
        run_chunks(team, thread);
        await(&team->posted, posted);
    }
}

static void take_part(void *argument)
{
    mg_thread_team *team = argument;
    if (!pthread_equal(pthread_self(), team->leader)) {
        help(team);
        return;
    }
    team->lead(team, team->lead_context);
    team->dismissed = true;
    announce(&team->posted);
}

static atomic_bool forked;

void mg_team_forked(void)
{
    forked = true;
}

/* What we use of an OpenMP runtime. Those of GCC, LLVM and Intel all export both. */
typedef struct {
    void (*parallel)(void (*body)(void *), void *argument, unsigned threads, unsigned flags);
    int (*processors)(void);
} openmp;

/* False if GraphBLAS has no OpenMP runtime, and in a forked child, where GCC's would wait for ever
 * for the parent's threads. Threads that race to look it up all find the same functions. */
static bool find_openmp(openmp *runtime)
{
    static _Atomic(void *) parallel, processors;
    static _Atomic unsigned searched; /* which instance of GraphBLAS, counting from 1 */
    if (forked)
        return false;
    unsigned instance = mg_unbindings(true) + 1;
    if (searched != instance) {
        mg_elf library = mg_elf_dependency_with(mg_served_library(MG_GRAPHBLAS), "GOMP_parallel");
        parallel = library.segments ? mg_elf_symbol(library, "GOMP_parallel") : NULL;
        processors = library.segments ? mg_elf_symbol(library, "omp_get_num_procs") : NULL;
        searched = instance;
    }
    runtime->parallel = (__typeof__(runtime->parallel))parallel;
    runtime->processors = (__typeof__(runtime->processors))processors;
    return runtime->parallel && runtime->processors;
}

void mg_team_run(unsigned threads, bool borrow, void (*lead)(mg_thread_team *, void *),
                 void *context)
{
    openmp runtime;
    borrow = borrow && threads > 1 && find_openmp(&runtime);
    if (threads > 1 && !mg_native_is_eager()) {
        /* OpenMP may have bound this thread to one processor, so only it knows how many there are.
         */
        unsigned processors = borrow ? (unsigned)runtime.processors() : mg_processors();
        threads = processors < threads ? processors : threads;
    }
    mg_thread_team team = {
        .size = threads, .leader = pthread_self(), .lead = lead, .lead_context = context};
    if (borrow) {
        runtime.parallel(take_part, &team, threads, 0);
        return;
    }
    pthread_t helpers[MG_MAX_THREADS];
    unsigned started = 0;
    while (started + 1 < threads && mg_thread_start(&helpers[started], help, &team))
        started++;
    take_part(&team);
    while (started)
        pthread_join(helpers[--started], NULL);
}
