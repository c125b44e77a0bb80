#include "algorithms/call.h"

#include "algorithms/library/library.h"
#include "algorithms/worth.h"
#include "native/native.h"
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

void mg_call_free_results(mg_call *call)
{
    for (int i = 0; i < 2; i++)
        REAL(GrB_Vector_free, &call->results[i]);
}

static mg_status run_locked(mg_call *call, const mg_view *view)
{
    mg_status status;
    mg_mirror *mirror = NULL;
    mg_vector *input = NULL;
    MG_TRY(mg_mirror_get(&mirror, call->A, view));
    if (call->algorithm->device->admit)
        MG_TRY(call->algorithm->device->admit(call, mirror));
    MG_TRY(mg_options.mode == MG_ALWAYS ? mg_device_require() : mg_call_worth(call, mirror));
    mg_queue_flush();
    mg_memory_trim();
    if (call->input)
        MG_TRY(mg_vector_get(&input, call->input));

    mg_device_run run = mg_run_make(call, mirror, &mg_device.info, 0);
    run.input = input;
    bool warm = mg_mirror_holds(mirror, mg_uploaded_layouts(call));
    uint64_t began = mg_now_ns();
    mg_range_begin(mg_function_name(call->function));
    status = mg_run_execute(&run, detail, sizeof detail);
    mg_range_end();
    mg_memory_unpin_all();
    if (status != MG_OK)
        mg_call_free_results(call);
    else if (warm)
        mg_call_observe(call, view->entries, true, mg_now_ns() - began);
    for (int i = 0; i < 2; i++)
        if (call->results[i] && call->vertices >= MG_RECYCLE_BYTES / 4 && !mg_unknown_function())
            mg_result_track(call->results[i]);
done:
    /* Such objects can change unseen, so nothing is kept. */
    if (mirror && (view->read_only || mg_unknown_function())) {
        mg_record_forget(&mirror->record);
        if (input && mg_unknown_function())
            mg_record_forget(&input->record);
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
        if (call->source_count && mg_reach_is_tiny(call, view))
            return MG_SMALL;
    }
    return mg_matrix_check(view);
}

static bool may_run_natively(mg_view *view, const mg_call *call)
{
    bool ours = call->function >= MG_F_MGrB_betweenness;
    if (mg_options.cpu == MG_CPU_LIBRARY || mg_thread.forwarding ||
        (mg_options.mode == MG_OFF && !ours))
        return false;
    if (mg_before_read(call->A, call->function) != GrB_SUCCESS ||
        mg_view_take(view, call->A) != MG_OK)
        return false;
    return mg_options.cpu == MG_CPU_NATIVE || view->entries >= 1024;
}

mg_status mg_call_gate(const mg_call *call)
{
    mg_view view;
    mg_status status = pass_gate(&view, call);
    return status != MG_OK && may_run_natively(&view, call) ? MG_OK : status;
}

static mg_status try_device(mg_call *call)
{
    mg_view view;
    MG_CHECK(pass_gate(&view, call));
    if (call->input)
        MG_CHECK(mg_finish_pending(call->input));
    mg_lock();
    mg_status status = run_locked(call, &view);
    mg_unlock();
    return status;
}

static mg_native_cache *cache_of(const mg_call *call, const mg_view *view)
{
    mg_mirror *mirror;
    mg_native_cache *cache = NULL;
    if (view->read_only || mg_unknown_function() || mg_view_is_vector(view))
        return NULL;
    mg_lock();
    if (mg_mirror_get(&mirror, call->A, view) == MG_OK) {
        if (!mirror->native)
            mirror->native = mg_native_cache_new();
        cache = mirror->native;
    }
    if (cache)
        mg_native_cache_retain(cache);
    mg_unlock();
    return cache;
}

static bool try_native(mg_call *call)
{
    mg_view view;
    if (!may_run_natively(&view, call) || mg_native_admit(call, &view) != MG_OK ||
        mg_before_read(call->input, call->function) != GrB_SUCCESS)
        return false;
    mg_native_cache *cache = cache_of(call, &view);
    mg_thread.forwarding++;
    mg_status status = mg_native_execute(call, &view, cache);
    mg_thread.forwarding--;
    mg_native_cache_release(cache);
    if (status != MG_OK)
        mg_call_free_results(call);
    return status == MG_OK;
}

bool mg_call_serve(mg_call *call, mg_status *reason)
{
    uint64_t began = mg_now_ns();
    *detail = '\0';
    mg_options_load();
    *reason = try_device(call);
    if (*reason != MG_OK && !try_native(call))
        return false;
    if (call->failure && call->function < MG_F_MGrB_betweenness) {
        mg_call_free_results(call);
        *reason = MG_WOULD_FAIL;
        return false;
    }
    mg_count_call(call->function, *reason, mg_now_ns() - began);
    if (*reason == MG_OK) {
        snprintf(last_decision, sizeof last_decision, "%s", detail);
    } else {
        mg_count_native(call->function);
        snprintf(last_decision, sizeof last_decision, "on the CPU, natively: %s",
                 mg_status_words(*reason));
    }
    if (mg_options.verify)
        mg_call_verify(call);
    return true;
}

uint64_t mg_call_library_begin(void)
{
    mg_thread.forwarding++;
    return mg_now_ns();
}

void mg_call_library_end(const mg_call *call, mg_status reason, uint64_t began)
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

GrB_Info mg_call_run(mg_call *call)
{
    mg_status reason;
    if (mg_call_serve(call, &reason))
        return call->failure;

    uint64_t began = mg_call_library_begin();
    mg_fail(GrB_SUCCESS, "%s", "");
    GrB_Info info = mg_before_read(call->input, call->function);
    if (info == GrB_SUCCESS)
        info = call->algorithm->library->run(call);
    for (int i = 0; i < 2 && info == GrB_SUCCESS; i++)
        if (call->results[i])
            info = REAL(GrB_Vector_wait, call->results[i], GrB_MATERIALIZE);
    if (info != GrB_SUCCESS && info != MGrB_NO_CONVERGENCE)
        mg_call_free_results(call);
    mg_call_library_end(call, reason, began);
    if (info == GrB_OUT_OF_MEMORY)
        return mg_fail(info, "out of memory");
    return info == GrB_SUCCESS || *MGrB_last_error()
               ? info
               : mg_fail(info, "GraphBLAS gave error %d", info);
}
