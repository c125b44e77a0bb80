/* job.h: a task on its way through the planner and the device, and what an algorithm supplies. */
#ifndef MG_JOB_H
#define MG_JOB_H

#include "algorithms/task.h"
#include "backend/drive.h"
#include "device/launch.h"
#include "host/compare.h"
#include "residency/mirror.h"
#include "residency/vector.h"

typedef struct {
    mg_task *task;
    mg_mirror *mirror;
    mg_vector *degrees; /* the task's, if it has any */
    const mg_device_info *device;
    uint64_t budget;
    uint32_t vertices;
    uint64_t entries;
    mg_side out, in; /* the sides that list out-edges and in-edges; both stored, if symmetric */

    /* The plan that is being sized, or run. */
    MGrB_Topology topology;
    mg_layouts layouts;
} mg_job;

enum { MG_MAX_ARGUMENT_BYTES = 1024 };

struct mg_algorithm {
    const char *command;
    MGrB_Analysis analysis;
    bool has_sources;
    bool weighted; /* it reads the values of the matrix */
    /* One CPU thread's time for each entry, and each source. Observed times replace it. */
    double cpu_ns;
    /* Optional: declines a task that the CPU finishes at once, before any cost is estimated. */
    bool (*is_trivial)(const mg_task *task, const mg_view *view);

    /* The next five run with the lock; all but `run` also with no device, to explain a plan. */

    /* Optional: the reason why no plan can serve this matrix, or MG_OK. */
    mg_status (*admit)(const mg_task *task, const mg_mirror *mirror);
    /* The matrix layouts that job->topology uses. */
    mg_layouts (*choose_layouts)(const mg_job *job);
    /* Lays out all other device memory, and points the kernel's zeroed argument at it. */
    void (*carve)(const mg_job *job, mg_arena *arena, void *argument);
    /* Launches, and sets the task's outputs. */
    mg_status (*run)(const mg_job *job, void *argument);
    /* Optional: more words on the plan, such as "by row blocks". */
    const char *(*method)(const mg_job *job);

    /* The CPU form, in plain GraphBLAS. It may leave results behind when it fails. */
    GrB_Info (*run_on_cpu)(mg_task *task);
    /* Checks a finished task against the CPU. `copy` is the same task with no outputs, for it to
     * run the CPU form on. Returns GrB_NO_VALUE after warning of a mismatch. */
    GrB_Info (*verify)(const mg_task *task, mg_task *copy);
};

/* What every plan for the task needs from the host. */
static inline mg_layouts mg_uploaded_layouts(const mg_task *task)
{
    return mg_layout(MG_STORED, task->algorithm->weighted ? MG_VALUES : MG_PATTERN);
}

/* A job for the task, with no plan yet. */
mg_job mg_job_make(mg_task *task, mg_mirror *mirror, const mg_device_info *device, uint64_t budget);

/* Whether job->topology would fit the budget with these layouts. */
bool mg_job_fits(const mg_job *job, mg_layouts layouts);

/* All that the planner needs to know of the job. */
MGrB_PlanRequest mg_job_request(const mg_job *job);

/* Plans the job, proves that it fits, runs it, and says in `decision` what was decided. */
mg_status mg_job_run(mg_job *job, char *decision, size_t size);

/* For an algorithm's `choose_layouts`: */

mg_layouts mg_stored_pattern(const mg_job *job);

/* A traversal's sparse plan goes whichever way the stored matrix allows. The others go both ways.
 */
bool mg_job_pushes(const mg_job *job);
bool mg_job_pulls(const mg_job *job);
mg_layouts mg_traversal_layouts(const mg_job *job);

/* For an algorithm's `verify`: runs the CPU form, and compares the first results. */
GrB_Info mg_verify_result(const mg_task *task, mg_task *copy, mg_likeness likeness);

/* For an algorithm's `run`: */

/* A side of the matrix for a kernel; empty if the plan does not use it. */
mg_csr mg_job_csr(const mg_job *job, mg_side side);

/* Makes one launch of a state machine, whose argument starts with `drive`. */
mg_status mg_job_step(mg_outcome *outcome, const mg_job *job, mg_launch_spec spec, mg_drive *drive);
/* Launches it until it is done: once if fused, and otherwise once a step. */
mg_status mg_job_drive(mg_outcome *outcome, const mg_job *job, mg_launch_spec spec,
                       mg_drive *drive);

/* Makes result `which` from a value for each vertex. Unless count is the number of vertices,
 * `bytes` says which of them are entries. */
mg_status mg_job_deliver(const mg_job *job, int which, mg_type type, const void *values,
                         const void *bytes, uint64_t count);

#endif
