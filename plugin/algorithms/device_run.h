/* device_run.h: a call on its way through the planner and the device, and what an algorithm
 * supplies. */
#ifndef MG_DEVICE_RUN_H
#define MG_DEVICE_RUN_H

#include "algorithms/call.h"
#include "backend/step_loop.h"
#include "device/launch.h"
#include "host/compare.h"
#include "residency/mirror.h"
#include "residency/vector.h"

typedef struct {
    mg_call *call;
    mg_mirror *mirror;
    mg_vector *degrees; /* the call's, if it has any */
    const mg_device_info *device;
    uint64_t budget;
    uint32_t vertices;
    uint64_t entries;
    mg_orientation out,
        in; /* the orientations that list out-edges and in-edges; both stored, if symmetric */

    /* The plan that is being sized, or run. */
    MGrB_Topology topology;
    mg_layouts layouts;
} mg_device_run;

enum { MG_MAX_ARGUMENT_BYTES = 1024 };

struct mg_algorithm {
    const char *command;
    MGrB_Analysis analysis;
    bool has_sources;
    bool weighted; /* it reads the values of the matrix */
    /* One CPU thread's time for each entry, and each source. Observed times replace it. */
    double cpu_ns;
    /* Optional: declines a call that the CPU finishes at once, before any cost is estimated. */
    bool (*is_trivial)(const mg_call *call, const mg_view *view);

    /* The next five run with the lock; all but `launch` also with no device, to explain a plan. */

    /* Optional: the reason why no plan can serve this matrix, or MG_OK. */
    mg_status (*admit)(const mg_call *call, const mg_mirror *mirror);
    /* The matrix layouts that run->topology uses. */
    mg_layouts (*choose_layouts)(const mg_device_run *run);
    /* Lays out all other device memory, and points the kernel's zeroed argument at it. */
    void (*carve)(const mg_device_run *run, mg_arena *arena, void *argument);
    /* Launches, and sets the call's outputs. */
    mg_status (*launch)(const mg_device_run *run, void *argument);
    /* Optional: more words on the plan, such as "by row blocks". */
    const char *(*method)(const mg_device_run *run);

    /* The CPU form, in plain GraphBLAS. It may leave results behind when it fails. */
    GrB_Info (*run_on_cpu)(mg_call *call);
    /* Checks a finished call against the CPU. `copy` is the same call with no outputs, for it to
     * run the CPU form on. Returns GrB_NO_VALUE after warning of a mismatch. */
    GrB_Info (*verify)(const mg_call *call, mg_call *copy);
};

/* What every plan for the call needs from the host. */
static inline mg_layouts mg_uploaded_layouts(const mg_call *call)
{
    return mg_layout(MG_STORED, call->algorithm->weighted ? MG_VALUES : MG_PATTERN);
}

/* A run for the call, with no plan yet. */
mg_device_run mg_run_make(mg_call *call, mg_mirror *mirror, const mg_device_info *device,
                          uint64_t budget);

/* Whether run->topology would fit the budget with these layouts. */
bool mg_run_fits(const mg_device_run *run, mg_layouts layouts);

/* All that the planner needs to know of the run. */
MGrB_PlanRequest mg_run_request(const mg_device_run *run);

/* Plans the run, proves that it fits, runs it, and says in `decision` what was decided. */
mg_status mg_run_execute(mg_device_run *run, char *decision, size_t size);

/* For an algorithm's `choose_layouts`: */

mg_layouts mg_stored_pattern(const mg_device_run *run);

/* A traversal's sparse plan goes whichever way the stored matrix allows. The others go both ways.
 */
bool mg_run_pushes(const mg_device_run *run);
bool mg_run_pulls(const mg_device_run *run);
mg_layouts mg_traversal_layouts(const mg_device_run *run);

/* For an algorithm's `verify`: runs the CPU form, and compares the first results. */
GrB_Info mg_verify_result(const mg_call *call, mg_call *copy, mg_likeness likeness);

/* For an algorithm's `launch`: */

/* An orientation of the matrix for a kernel; empty if the plan does not use it. */
mg_csr mg_run_csr(const mg_device_run *run, mg_orientation orientation);

/* Makes one launch of a state machine, whose argument starts with `loop`. */
mg_status mg_run_step(mg_outcome *outcome, const mg_device_run *run, mg_launch_spec spec,
                      mg_step_loop *loop);
/* Launches it until it is done: once if fused, and otherwise once a step. */
mg_status mg_run_steps(mg_outcome *outcome, const mg_device_run *run, mg_launch_spec spec,
                       mg_step_loop *loop);

/* Makes result `which` from a value for each vertex. Unless count is the number of vertices,
 * `bytes` says which of them are entries. */
mg_status mg_run_deliver(const mg_device_run *run, int which, mg_type type, const void *values,
                         const void *bytes, uint64_t count);

#endif
