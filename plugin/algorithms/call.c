#include "algorithms/call.h"

#include <inttypes.h>

#include "algorithms/device_run.h"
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

static void free_results(mg_call *call)
{
    for (int i = 0; i < 2; i++)
        REAL(GrB_Vector_free, &call->results[i]);
}

static mg_status run_locked(mg_call *call, const mg_view *view)
{
    mg_status status;
    mg_mirror *mirror = NULL;
    mg_vector *degrees = NULL;
    MG_TRY(mg_mirror_get(&mirror, call->A, view));
    if (call->algorithm->admit)
        MG_TRY(call->algorithm->admit(call, mirror));
    MG_TRY(mg_options.mode == MG_ALWAYS ? mg_device_require() : mg_call_worth(call, mirror));
    mg_queue_flush();
    mg_memory_trim();
    if (call->pagerank.degrees)
        MG_TRY(mg_vector_get(&degrees, call->pagerank.degrees));

    mg_device_run run = mg_run_make(call, mirror, &mg_device.info, 0);
    run.degrees = degrees;
    bool warm = mg_mirror_holds(mirror, mg_uploaded_layouts(call));
    uint64_t began = mg_now_ns();
    mg_range_begin(mg_function_name(call->function));
    status = mg_run_execute(&run, detail, sizeof detail);
    mg_range_end();
    mg_memory_unpin_all();
    if (status != MG_OK)
        free_results(call);
    else if (warm)
        mg_call_observe(call, view->entries, true, mg_now_ns() - began);
    for (int i = 0; i < 2; i++)
        if (call->results[i] && call->vertices >= MG_RECYCLE_BYTES / 4 && !mg_unknown_function())
            mg_result_track(call->results[i]);
done:
    /* Such objects can change unseen, so nothing is kept. */
    if (mirror && (view->read_only || mg_unknown_function())) {
        mg_record_forget(&mirror->record);
        if (degrees && mg_unknown_function())
            mg_record_forget(&degrees->record);
    }
    return status;
}

static mg_status pass_gate(mg_view *view, const mg_call *call)
{
    if (mg_options.mode == MG_OFF)
        return MG_MODE_OFF;
    if (mg_thread.forwarding)
        return MG_CPU_CHEAPER;
    MG_CHECK(mg_status_of(mg_before_read(call->A, call->function)));
    MG_CHECK(mg_view_take(view, call->A));
    if (mg_options.mode == MG_AUTO) {
        if (view->entries < MG_SIZE_GATE)
            return MG_SMALL;
        if (call->algorithm->is_trivial && call->algorithm->is_trivial(call, view))
            return MG_SMALL;
    }
    return mg_matrix_check(view);
}

mg_status mg_call_gate(const mg_call *call)
{
    mg_view view;
    return pass_gate(&view, call);
}

static mg_status try_device(mg_call *call)
{
    mg_view view;
    MG_CHECK(pass_gate(&view, call));
    if (call->pagerank.degrees)
        MG_CHECK(mg_finish_pending(call->pagerank.degrees));
    mg_lock();
    mg_status status = run_locked(call, &view);
    mg_unlock();
    return status;
}

/* The CPU forms call the real library, which knows nothing of device copies. */
static GrB_Info sync_inputs_to_host(const mg_call *call)
{
    GrB_Info info = mg_before_read(call->A, call->function);
    return info == GrB_SUCCESS ? mg_before_read(call->pagerank.degrees, call->function) : info;
}

GrB_Info mg_verify_result(const mg_call *call, mg_call *copy, mg_likeness likeness)
{
    GrB_Info info = call->algorithm->run_on_cpu(copy);
    if (info != GrB_SUCCESS)
        return info;
    return mg_vectors_agree(mg_function_name(call->function), call->results[0], copy->results[0],
                            likeness)
               ? GrB_SUCCESS
               : GrB_NO_VALUE;
}

static void verify(const mg_call *call)
{
    mg_call copy = *call;
    copy.results[0] = copy.results[1] = NULL;
    mg_thread.forwarding++;
    GrB_Info info = sync_inputs_to_host(call);
    if (info == GrB_SUCCESS)
        info = call->algorithm->verify(call, &copy);
    free_results(&copy);
    mg_thread.forwarding--;
    if (info < 0)
        mg_warn("cannot verify %s: the CPU gave error %d", mg_function_name(call->function), info);
    mg_count(MG_N_VERIFIED, info >= 0);
    mg_count(MG_N_MISMATCHES, info == GrB_NO_VALUE);
}

bool mg_call_try_device(mg_call *call, mg_status *reason)
{
    uint64_t began = mg_now_ns();
    *detail = '\0';
    *reason = try_device(call);
    if (*reason != MG_OK)
        return false;
    mg_count_call(call->function, MG_OK, mg_now_ns() - began);
    snprintf(last_decision, sizeof last_decision, "%s", detail);
    if (mg_options.verify)
        verify(call);
    return true;
}

uint64_t mg_call_cpu_begin(void)
{
    mg_thread.forwarding++;
    return mg_now_ns();
}

void mg_call_cpu_end(const mg_call *call, mg_status reason, uint64_t began)
{
    uint64_t nanoseconds = mg_now_ns() - began;
    if (--mg_thread.forwarding == 0)
        mg_count_call(call->function, reason, nanoseconds);
    GrB_Index entries;
    if ((reason == MG_CPU_CHEAPER || reason == MG_STARTING) &&
        REAL(GrB_Matrix_nvals, &entries, call->A) == GrB_SUCCESS)
        mg_call_observe(call, entries, false, nanoseconds);
    const char *more = reason == MG_NO_DEVICE ? mg_device.description : detail;
    snprintf(last_decision, sizeof last_decision, "on the CPU: %s%s%s", mg_status_words(reason),
             *more ? ": " : "", more);
    *detail = '\0';
}

static GrB_Info check(mg_call *call)
{
    GrB_Index columns;
    if (!call->A || (call->source_count && !call->sources))
        return mg_fail(GrB_NULL_POINTER, "the matrix or the list of sources is NULL");
    GrB_Info info = sync_inputs_to_host(call);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Matrix_nrows, &call->vertices, call->A);
    if (info == GrB_SUCCESS)
        info = REAL(GrB_Matrix_ncols, &columns, call->A);
    if (info != GrB_SUCCESS)
        return mg_fail(info, "the matrix is not valid, or GraphBLAS has not been initialised");
    if (columns != call->vertices)
        return mg_fail(GrB_DIMENSION_MISMATCH,
                       "the matrix is %" PRIu64 " by %" PRIu64 ", not square", call->vertices,
                       columns);
    for (size_t i = 0; i < call->source_count; i++)
        if (call->sources[i] >= call->vertices)
            return mg_fail(GrB_INVALID_INDEX,
                           "source %" PRIu64 " is not one of the %" PRIu64 " vertices",
                           call->sources[i], call->vertices);
    return GrB_SUCCESS;
}

GrB_Info mg_call_run(mg_call *call)
{
    mg_status reason;
    mg_options_load();
    GrB_Info info = check(call);
    if (info != GrB_SUCCESS || mg_call_try_device(call, &reason))
        return info;

    uint64_t began = mg_call_cpu_begin();
    mg_fail(GrB_SUCCESS, "%s", "");
    info = call->algorithm->run_on_cpu(call);
    for (int i = 0; i < 2 && info == GrB_SUCCESS; i++)
        if (call->results[i])
            info = REAL(GrB_Vector_wait, call->results[i], GrB_MATERIALIZE);
    if (info != GrB_SUCCESS)
        free_results(call);
    mg_call_cpu_end(call, reason, began);
    if (info == GrB_OUT_OF_MEMORY)
        return mg_fail(info, "out of memory");
    return info == GrB_SUCCESS || *MGrB_last_error()
               ? info
               : mg_fail(info, "GraphBLAS gave error %d", info);
}
