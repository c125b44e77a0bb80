/* drive.cuh: runs an algorithm's state machine, in any topology. See backend/drive.h.
 *
 * Every block keeps its own copy of the state and advances it alike, from the same tally, so a step
 * needs no grid barrier but the one that ends it. The copy is in shared memory, which leaves the
 * registers to the step. An Algorithm has:
 *
 *   Args                          with an mg_drive named `drive`
 *   State                         at most MG_STATE_WORDS words, with a bool `done`
 *   start(args)                   the first state
 *   run(args, team, state, tally) one step; every thread of the team calls it
 *   advance(args, state, tally)   updates the state from what that step counted
 *   is_thin(args, state)          whether the step is so small that one block should run it alone
 *   report(state, result)         writes the outcome's result
 *
 * A block that works alone keeps its tallies in shared memory and needs only block barriers, while
 * the others wait at one grid barrier for the whole run of thin steps. */
#ifndef MG_DRIVE_CUH
#define MG_DRIVE_CUH

#include "backend/drive.h"
#include "steps/team.cuh"

template <class Algorithm> MG_DEVICE void mg_drive_steps(const typename Algorithm::Args &args)
{
    typedef typename Algorithm::State State;
    static_assert(sizeof(State) <= MG_STATE_WORDS * sizeof(u64), "the state must fit its place");
    static_assert(3 * sizeof(mg_tally) + sizeof(State) <= MG_SHARED_RESERVED, "and a block's too");
    mg_control *control = args.drive.control;
    mg_tally *own_tallies = (mg_tally *)mg_shared();
    State &state = *(State *)(own_tallies + 3);
    bool first_thread = mg_worker() == 0 && mg_thread() == 0;

    /* While step s adds to tally s % 3, slow threads still read the one before it, and the one
     * after it is cleared. The saved states alternate for the same reason. */
    u64 step = args.drive.step, own_step = 0;
    if (mg_thread() == 0 && step == 0) {
        state = Algorithm::start(args);
    } else if (mg_thread() == 0) {
        state = *(const State *)control->states[(step - 1) % 2];
        Algorithm::advance(args, state, control->tallies[(step - 1) % 3]);
    }
    mg_block_barrier();

    for (bool alone = false; alone || !state.done;) {
        bool thin = args.drive.fused && !state.done && Algorithm::is_thin(args, state);
        if (thin && !alone) {
            alone = true;
            own_step = 0;
            if (first_thread)
                own_tallies[0] = mg_tally{};
            mg_block_barrier();
        }
        if (alone && (!thin || mg_worker() != 0)) {
            if (first_thread) {
                *(State *)control->states[step % 2] = state;
                control->tallies[(step + 1) % 3] = mg_tally{};
            }
            mg_grid_barrier();
            if (mg_thread() == 0)
                state = *(const State *)control->states[step % 2];
            mg_block_barrier();
            step++;
            alone = false;
            continue;
        }

        mg_tally *tallies = alone ? own_tallies : control->tallies;
        u32 turn = (u32)((alone ? own_step++ : step++) % 3);
        if (first_thread)
            tallies[(turn + 1) % 3] = mg_tally{};
        Algorithm::run(args, alone ? mg_block_team() : mg_grid_team(), state, &tallies[turn]);
        if (!args.drive.fused) {
            if (first_thread)
                *(State *)control->states[(step - 1) % 2] = state;
            return;
        }
        if (alone)
            mg_block_barrier();
        else
            mg_grid_barrier();
        if (mg_thread() == 0)
            Algorithm::advance(args, state, tallies[turn]);
        mg_block_barrier();
    }
    if (first_thread) {
        control->outcome.done = 1;
        Algorithm::report(state, control->outcome.result);
    }
}

#endif
