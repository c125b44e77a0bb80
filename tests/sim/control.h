/* control.h: the simulated device's settings, faults and statistics.
 *
 * A test opens the module that the plugin uses, and looks up MGSIM_CONTROL_SYMBOL. It may read and
 * write both structures whenever no backend call is running. Each setting also has an environment
 * variable, MGSIM_ and its name in capitals, which is read when the module loads. */
#ifndef MGSIM_CONTROL_H
#define MGSIM_CONTROL_H

#include <stdint.h>

#define MGSIM_CONTROL_SYMBOL "mgsim_control_table"

enum { MGSIM_OPEN_WORKS, MGSIM_OPEN_NO_GPU, MGSIM_OPEN_OLD_DRIVER };

enum {
    MGSIM_FAULT_ONCE,     /* NO_MEMORY for an allocation, otherwise REFUSED */
    MGSIM_FAULT_LOSE,     /* the call loses the device */
    MGSIM_FAULT_LOSE_LATE /* a copy or launch is accepted, and loses the device when it runs */
};

enum { MGSIM_POISON = 0xcb }; /* fresh bytes: far from 0 as an index, a float or a double */

typedef struct {
    uint64_t seed;

    /* The device, as `open` reports it. */
    uint64_t memory, multiprocessors, max_workgroup, max_shared, narrow_entries, staging_bytes;
    uint64_t cooperative;

    uint64_t memory_taken; /* bytes that another process holds */
    uint64_t library_spmv; /* 0: the library is missing */
    uint64_t open_failure; /* MGSIM_OPEN_... */

    /* Delays, which are really waited. Those of a launch also count as its device time. */
    uint64_t open_ms, launch_ms;
    uint64_t fused_ms; /* added to launch_ms for a cooperative launch */

    /* Countdowns: k fails the k-th such call from now, and 0 none. Pinned memory counts as an
     * allocation, `zero` as a copy, and a sort or a library product as a launch. */
    uint64_t fail_allocation, fail_copy, fail_launch;
    uint64_t fault; /* MGSIM_FAULT_... */

    /* A countdown over downloads of flip_min_bytes or more. In the chosen one, the byte at
     * flip_byte, modulo the length, is XORed with flip_mask. */
    uint64_t flip_download, flip_min_bytes, flip_byte, flip_mask;
} mgsim_settings;

typedef struct {
    uint64_t live_bytes, peak_bytes, live_allocations; /* of device memory */
    uint64_t allocations, copies, launches;            /* calls, as the countdowns count them */
    uint64_t grid_barriers, warp_collectives;          /* completed; a measure of work */
    uint64_t ranges;                                   /* begun, for a profiler */
    uint64_t faults_fired;                             /* countdowns that reached 0 */
    uint64_t violations;                               /* breaches of the contract */
} mgsim_statistics;

typedef struct {
    mgsim_settings *settings;
    mgsim_statistics *statistics;
    /* Restores the settings that the module loaded with, zeroes the counts, and revives a lost
     * device. Allocations stay. */
    void (*reset)(void);
} mgsim_control;

#endif
