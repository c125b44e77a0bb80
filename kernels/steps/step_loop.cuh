/* step_loop.cuh: runs an algorithm's state machine, in any topology. See backend/step_loop.h.
 *
 * Every block keeps its own copy of the state and advances it alike, from the same counters, so a
 * step needs no grid barrier but the one that ends it. The copy is in shared memory, which leaves
 * the registers to the step. An Algorithm has:
 *
 *   Args                          with an mg_step_loop named `loop`
 *   State                         at most MG_STATE_WORDS words, with a bool `done`
 *   start(args)                   the first state
 *   run(args, team, state, counters) one step; every thread of the team calls it
 *   advance(args, state, counters)   updates the state from what that step counted
 *   is_small(args, state)          whether the step is so small that one block should run it alone
 *   report(state, result)         writes the outcome's result
 *
 * A block that works alone keeps its counters in shared memory and needs only block barriers, while
 * the others wait at one grid barrier for the whole run of small steps. */
#ifndef MG_STEP_LOOP_CUH
#define MG_STEP_LOOP_CUH

#include "backend/step_loop.h"
#include "steps/team.cuh"

template <class Algorithm> MG_DEVICE void mg_run_step_loop(const typename Algorithm::Args &args)
{
    typedef typename Algorithm::State State;
    static_assert(sizeof(State) <= MG_STATE_WORDS * sizeof(u64), "the state must fit its place");
    static_assert(3 * sizeof(mg_step_counters) + sizeof(State) <= MG_SHARED_RESERVED,
                  "and a block's too");
    mg_control *control = args.loop.control;
    mg_step_counters *own_counters = (mg_step_counters *)mg_shared();
    State &state = *(State *)(own_counters + 3);
    bool first_thread = mg_block_index() == 0 && mg_thread() == 0;

    /* While step s adds to counters s % 3, slow threads still read the one before it, and the one
     * after it is cleared. The saved states alternate for the same reason. */
    u64 step = args.loop.step, own_step = 0;
    if (mg_thread() == 0 && step == 0) {
        state = Algorithm::start(args);
    } else if (mg_thread() == 0) {
        state = *(const State *)control->states[(step - 1) % 2];
        Algorithm::advance(args, state, control->counters[(step - 1) % 3]);
    }
    mg_block_barrier();

    for (bool alone = false; alone || !state.done;) {
        bool small = args.loop.fused && !state.done && Algorithm::is_small(args, state);
        if (small && !alone) {
            alone = true;
            own_step = 0;
            if (first_thread)
                own_counters[0] = mg_step_counters{};
            mg_block_barrier();
        }
        if (alone && (!small || mg_block_index() != 0)) {
            if (first_thread) {
                *(State *)control->states[step % 2] = state;
                control->counters[(step + 1) % 3] = mg_step_counters{};
            }
            mg_grid_barrier();
            if (mg_thread() == 0)
                state = *(const State *)control->states[step % 2];
            mg_block_barrier();
            step++;
            alone = false;
            continue;
        }

        mg_step_counters *counters = alone ? own_counters : control->counters;
        u32 turn = (u32)((alone ? own_step++ : step++) % 3);
        if (first_thread)
            counters[(turn + 1) % 3] = mg_step_counters{};
        Algorithm::run(args, alone ? mg_block_team() : mg_grid_team(), state, &counters[turn]);
        if (!args.loop.fused) {
            if (first_thread)
                *(State *)control->states[(step - 1) % 2] = state;
            return;
        }
        if (alone)
            mg_block_barrier();
        else
            mg_grid_barrier();
        if (mg_thread() == 0)
            Algorithm::advance(args, state, counters[turn]);
        mg_block_barrier();
    }
    if (first_thread) {
        control->outcome.done = 1;
        Algorithm::report(state, control->outcome.result);
    }
}

#endif
