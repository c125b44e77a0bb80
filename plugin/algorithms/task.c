#include "algorithms/task.h"

#include <inttypes.h>

#include "algorithms/job.h"
#include "algorithms/worth.h"
#include "ops/coherence.h"
#include "ops/queue.h"
#include "runtime/counters.h"
#include "runtime/messages.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include "tool/tool.h"

static _Thread_local char detail[200], last_decision[400];

const char *mg_tool_last_decision(void)
{
    return last_decision;
}

static void free_results(mg_task *task)
{
    for (int i = 0; i < 2; i++)
        REAL(GrB_Vector_free, &task->results[i]);
}

static mg_status run_locked(mg_task *task, const mg_view *view)
{
    mg_status status;
    mg_mirror *mirror = NULL;
    mg_vector *degrees = NULL;
    MG_TRY(mg_mirror_get(&mirror, task->A, view));
    if (task->algorithm->admit)
        MG_TRY(task->algorithm->admit(task, mirror));
    MG_TRY(mg_options.mode == MG_ALWAYS ? mg_device_require() : mg_task_worth(task, mirror));
    mg_queue_flush();
    mg_memory_trim();
    if (task->pagerank.degrees)
        MG_TRY(mg_vector_get(&degrees, task->pagerank.degrees));

    mg_job job = mg_job_make(task, mirror, &mg_device.info, 0);
    job.degrees = degrees;
    bool warm = mg_mirror_holds(mirror, mg_uploaded_layouts(task));
    uint64_t began = mg_now_ns();
    mg_range_begin(mg_function_name(task->function));
    status = mg_job_run(&job, detail, sizeof detail);
    mg_range_end();
    mg_memory_unpin_all();
    if (status != MG_OK)
        free_results(task);
    else if (warm)
        mg_task_observe(task, view->entries, true, mg_now_ns() - began);
    for (int i = 0; i < 2; i++)
        if (task->results[i] && task->vertices >= MG_RECYCLE_BYTES / 4 && !mg_unknown_function())
            mg_result_track(task->results[i]);
done:
    /* Such objects can change unseen, so nothing is kept. */
    if (mirror && (view->read_only || mg_unknown_function())) {
        mg_record_forget(&mirror->record);
        if (degrees && mg_unknown_function())
            mg_record_forget(&degrees->record);
    }
    return status;
}

static mg_status pass_gate(mg_view *view, const mg_task *task)
{
    if (mg_options.mode == MG_OFF)
        return MG_MODE_OFF;
    if (mg_thread.forwarding)
        return MG_CPU_CHEAPER;
    MG_CHECK(mg_status_of(mg_before_read(task->A, task->function)));
    MG_CHECK(mg_view_take(view, task->A));
    if (mg_options.mode == MG_AUTO) {
        if (view->entries < MG_SIZE_GATE)
            return MG_SMALL;
        if (task->algorithm->is_trivial && task->algorithm->is_trivial(task, view))
            return MG_SMALL;
    }
    return mg_matrix_check(view);
}

mg_status mg_task_gate(const mg_task *task)
{
    mg_view view;
    return pass_gate(&view, task);
}

static mg_status try_device(mg_task *task)
{
    mg_view view;
    MG_CHECK(pass_gate(&view, task));
    if (task->pagerank.degrees)
        MG_CHECK(mg_finish_pending(task->pagerank.degrees));
    mg_lock();
    mg_status status = run_locked(task, &view);
    mg_unlock();
    return status;
}

/* The CPU forms call the real library, which knows nothing of device copies. */
static GrB_Info bring_inputs_home(const mg_task *task)
{
    GrB_Info info = mg_before_read(task->A, task->function);
    return info == GrB_SUCCESS ? mg_before_read(task->pagerank.degrees, task->function) : info;
}

GrB_Info mg_verify_result(const mg_task *task, mg_task *copy, mg_likeness likeness)
{
    GrB_Info info = task->algorithm->run_on_cpu(copy);
    if (info != GrB_SUCCESS)
        return info;
    return mg_vectors_agree(mg_function_name(task->function), task->results[0], copy->results[0],
                            likeness)
               ? GrB_SUCCESS
               : GrB_NO_VALUE;
}

static void verify(const mg_task *task)
{
    mg_task copy = *task;
    copy.results[0] = copy.results[1] = NULL;
    mg_thread.forwarding++;
    GrB_Info info = bring_inputs_home(task);
    if (info == GrB_SUCCESS)
        info = task->algorithm->verify(task, &copy);
    free_results(&copy);
    mg_thread.forwarding--;
    if (info < 0)
        mg_warn("cannot verify %s: the CPU gave error %d", mg_function_name(task->function), info);
    mg_count(MG_N_VERIFIED, info >= 0);
    mg_count(MG_N_MISMATCHES, info == GrB_NO_VALUE);
}

bool mg_task_try_device(mg_task *task, mg_status *reason)
{
    uint64_t began = mg_now_ns();
    *detail = '\0';
    *reason = try_device(task);
    if (*reason != MG_OK)
        return false;
    mg_count_call(task->function, MG_OK, mg_now_ns() - began);
    snprintf(last_decision, sizeof last_decision, "%s", detail);
    if (mg_options.verify)
        verify(task);
    return true;
}

uint64_t mg_task_cpu_begin(void)
{
    mg_thread.forwarding++;
    return mg_now_ns();
}

void mg_task_cpu_end(const mg_task *task, mg_status reason, uint64_t began)
{
    uint64_t nanoseconds = mg_now_ns() - began;
    if (--mg_thread.forwarding == 0)
        mg_count_call(task->function, reason, nanoseconds);
    GrB_Index entries;
    if ((reason == MG_CPU_CHEAPER || reason == MG_STARTING) &&
        REAL(GrB_Matrix_nvals, &entries, task->A) == GrB_SUCCESS)
        mg_task_observe(task, entries, false, nanoseconds);
    const char *more = reason == MG_NO_DEVICE ? mg_device.description : detail;
    snprintf(last_decision, sizeof last_decision, "on the CPU: %s%s%s", mg_status_words(reason),
             *more ? ": " : "", more);
    *detail = '\0';
}

static GrB_Info check(mg_task *task)
{
    GrB_Index columns;
    if (!task->A || (task->source_count && !task->sources))
        return mg_fail(GrB_NULL_POINTER, "the matrix or the list of sources is NULL");
    GrB_Info info = bring_inputs_home(task);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Matrix_nrows, &task->vertices, task->A);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Matrix_ncols, &columns, task->A);
    if (info != GrB_SUCCESS)
        return mg_fail(info, "the matrix is not valid, or GraphBLAS has not been initialised");
    if (columns != task->vertices)
        return mg_fail(GrB_DIMENSION_MISMATCH,
                       "the matrix is %" PRIu64 " by %" PRIu64 ", not square", task->vertices,
                       columns);
    for (size_t i = 0; i < task->source_count; i++)
        if (task->sources[i] >= task->vertices)
            return mg_fail(GrB_INVALID_INDEX,
                           "source %" PRIu64 " is not one of the %" PRIu64 " vertices",
                           task->sources[i], task->vertices);
    return GrB_SUCCESS;
}

GrB_Info mg_task_run(mg_task *task)
{
    mg_status reason;
    mg_options_load();
    GrB_Info info = check(task);
    if (info != GrB_SUCCESS || mg_task_try_device(task, &reason))
        return info;

    uint64_t began = mg_task_cpu_begin();
    mg_fail(GrB_SUCCESS, "%s", "");
    info = task->algorithm->run_on_cpu(task);
    for (int i = 0; i < 2 && info == GrB_SUCCESS; i++)
        if (task->results[i])
            info = REAL(GrB_Vector_wait, task->results[i], GrB_MATERIALIZE);
    if (info != GrB_SUCCESS)
        free_results(task);
    mg_task_cpu_end(task, reason, began);
    if (info == GrB_OUT_OF_MEMORY)
        return mg_fail(info, "out of memory");
    return info == GrB_SUCCESS || *MGrB_last_error()
               ? info
               : mg_fail(info, "GraphBLAS gave error %d", info);
}
