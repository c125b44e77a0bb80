/* team.h: the threads of one native call.
 *
 * The calling thread leads: it runs the algorithm and posts parallel loops. The other threads help
 * by claiming chunks of the posted loop. There is no barrier, so a loop never waits for a helper
 * that has not been scheduled, and the result does not depend on how many helpers turn up. */
#ifndef MG_NATIVE_TEAM_H
#define MG_NATIVE_TEAM_H

#include <stdbool.h>
#include <stdint.h>

enum { MG_MAX_THREADS = 256 };

typedef struct mg_thread_team mg_thread_team;

/* Calls lead(team, context) on this thread, with up to `threads` - 1 helpers, which are gone when
 * it returns. There are never more threads than processors. With `borrow` they are those of
 * GraphBLAS's OpenMP runtime if possible, so `lead` must not call GraphBLAS. */
void mg_team_run(unsigned threads, bool borrow, void (*lead)(mg_thread_team *, void *),
                 void *context);

/* An upper bound on the `thread` that a loop body is given. The leader is thread 0. */
unsigned mg_team_size(const mg_thread_team *team);

typedef void mg_loop_body(void *context, uint64_t first, uint64_t end, unsigned thread);

/* Runs the body on each chunk [k * grain, (k + 1) * grain) of [0, count), started in ascending
 * order, and returns when all are done. Only the leader may call it, and not from a loop body,
 * unless `team` is NULL, which stands for the calling thread alone. */
void mg_team_for(mg_thread_team *team, uint64_t count, uint64_t grain, mg_loop_body *body,
                 void *context);

/* The same with a grain of 1, for a loop that is run again and again on the same data. Each thread
 * starts on its own share of the range, which is still in its cache, and then helps the others. */
void mg_team_for_again(mg_thread_team *team, uint64_t count, mg_loop_body *body, void *context);

/* To be called in a forked child, which has none of the parent's threads. */
void mg_team_forked(void);

#endif
