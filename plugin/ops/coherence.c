/* Keeps the host and device copies of an object consistent when the real GraphBLAS is about to
 * touch it. A read first downloads a newer copy. An update or a free also runs the queued calls
 * that need the old value, and drops the device's copy. */
#include "ops/coherence.h"

#include <stdlib.h>

#include "native/cache.h"
#include "ops/vector/queue.h"
#include "residency/mirror.h"
#include "residency/vector.h"
#include "runtime/counters.h"
#include "runtime/threads.h"

static int info_of(mg_status status)
{
    return status == MG_OK               ? GrB_SUCCESS
           : status == MG_NO_HOST_MEMORY ? GrB_OUT_OF_MEMORY
                                         : GrB_INVALID_OBJECT;
}

/* The record, once no queued call writes the object or, if `for_update`, uses it at all. */
static mg_record *find_settled(void *handle, bool for_update)
{
    mg_record *record = mg_record_find(handle);
    if (!record || !record->queued || !(for_update || (record->stale && mg_vector_of(record))))
        return record;
    mg_queue_flush();
    return mg_record_find(handle);
}

/* Suspended work holds the caller up only if it is a download of this very object, or if the
 * caller may have to run the queue. */
static void lock_for(void *handle, bool frees)
{
    mg_device_lock_as_guest(0);
    while (mg_thread.guest) {
        mg_record *record = mg_record_find(handle);
        const bool needs_queue = record && record->queued && !(frees && mg_vector_of(record));
        if (!record || (!needs_queue && record->download == MG_NOT_DOWNLOADING))
            return;
        mg_device_retry_as_guest();
    }
}

void mg_lock_for(void *handle)
{
    lock_for(handle, false);
}

bool mg_lock_if_stale(void *handle)
{
    if (!handle || mg_thread.locked || !mg_maybe_stale(handle))
        return false;
    mg_record_state state = mg_record_look(handle);
    if (state.pending == MG_LOGGED && !state.queued) {
        if (mg_device_lock_within(0))
            return true;
        state = mg_record_retire(handle);
        state.stale = mg_is_claimed(state);
    }
    if (state.stale)
        mg_lock_for(handle);
    return state.stale;
}

/* Releases the device lock. */
static int sync_to_host(void *handle, mg_function cause, bool for_update)
{
    mg_status status = MG_OK;
    mg_queue_flush_before_allocating();
    mg_record *record = find_settled(handle, for_update);
    mg_vector *vector = mg_vector_of(record);
    mg_mirror *mirror = mg_mirror_of(record);
    bool crosses =
        vector ? !vector->host_current && vector->storage.at : mirror && mirror->only_on_device;
    if (vector && record->stale)
        status = mg_vector_download(vector);
    else if (mirror && record->stale && (crosses || !for_update))
        status = mg_mirror_download_to_read(mirror); /* an update can leave pending work as it is */
    if (crosses && status == MG_OK)
        mg_count_download(cause);
    if (for_update && status == MG_OK)
        mg_record_forget(record);
    mg_device_unlock();
    return info_of(status);
}

int mg_before_read(void *handle, mg_function cause)
{
    return mg_lock_if_stale(handle) ? sync_to_host(handle, cause, false) : GrB_SUCCESS;
}

/* Stops tracking an object that is about to change, if the device has no claim on it. */
static mg_record_state retire(void *handle)
{
    return handle && !mg_thread.locked && mg_maybe_tracked(handle) ? mg_record_retire(handle)
                                                                   : (mg_record_state){0};
}

int mg_before_update(void *handle, mg_function cause)
{
    if (!mg_is_claimed(retire(handle)))
        return GrB_SUCCESS;
    mg_lock_for(handle);
    return sync_to_host(handle, cause, true);
}

void mg_before_discard(void *handle)
{
    if (!mg_is_claimed(retire(handle)))
        return;
    mg_lock_for(handle);
    mg_record_forget(find_settled(handle, true));
    mg_device_unlock();
}

typedef struct {
    mg_deferred work;
    GrB_Matrix object;
} postponed_free;

static void free_now(mg_deferred *work)
{
    GrB_Matrix object = ((postponed_free *)work)->object;
    free(work);
    if (!mg_before_free(object))
        REAL(GrB_Matrix_free, &object);
}

/* An allocator with a garbage collector, such as Julia's, runs finalizers, and these free objects
 * in the middle of this thread's own work on the device. */
static bool postpone_free(void *handle)
{
    if (!mg_maybe_tracked(handle) || !mg_record_look(handle).tracked)
        return false;
    postponed_free *later = malloc(sizeof *later); /* without it, the object leaks */
    if (later) {
        *later = (postponed_free){{.run = free_now}, handle};
        mg_after_unlock(&later->work);
    }
    return true;
}

bool mg_before_free(void *handle)
{
    if (mg_has_custom_allocator() && mg_thread.suspensions)
        return postpone_free(handle);
    mg_record_state state = retire(handle);
    if (state.tracked && state.kind == MG_RESULT_RECORD)
        mg_contents_recycle(handle);
    if (!mg_is_claimed(state))
        return false;
    lock_for(handle, true);
    mg_record *record = mg_record_find(handle);
    mg_vector *vector = mg_vector_of(record);
    bool taken = vector && record->queued;
    if (taken)
        vector->abandoned = true;
    else
        mg_record_forget(find_settled(handle, true));
    mg_device_unlock();
    return taken;
}

int mg_complete(uint64_t *entries, bool *answered, void *handle)
{
    *answered = false;
    if (!mg_lock_if_stale(handle))
        return GrB_SUCCESS;
    int info = GrB_SUCCESS;
    mg_record *record = find_settled(handle, false);
    mg_vector *vector = mg_vector_of(record);
    mg_mirror *mirror = mg_mirror_of(record);
    if (vector ? mg_vector_is_lost(vector) : mirror && mg_mirror_is_lost(mirror)) {
        info = GrB_INVALID_OBJECT;
    } else if (vector ? record->stale : mirror && mirror->only_on_device) {
        *entries = vector ? vector->header.count : mirror->view.entries;
        *answered = true;
    } else if (mirror) {
        mg_queue_flush_before_allocating();
        info = info_of(mg_mirror_download(mirror));
    }
    mg_device_unlock();
    return info;
}

mg_status mg_read_header(mg_header_facts *facts, void *handle)
{
    GrB_Info info;
    GrB_Type type;
    /* Another thread may download a stale object, which rewrites the header. */
    bool locks = mg_lock_if_stale(handle);
    INFO_TRY(REAL(GrB_Matrix_nrows, &facts->rows, handle));
    INFO_TRY(REAL(GrB_Matrix_ncols, &facts->columns, handle));
    INFO_TRY(REAL(GxB_Matrix_type, &type, handle));
    facts->type = mg_type_of(type);
done:
    if (locks)
        mg_device_unlock();
    return mg_status_of(info);
}

bool mg_any_is_stale(const mg_signature *signature, const mg_argument *arguments)
{
    for (int i = 0; signature->roles[i]; i++)
        if (signature->roles[i] != 'X' && signature->roles[i] != 'V' && arguments[i].pointer &&
            mg_is_stale(arguments[i].pointer))
            return true;
    return false;
}

mg_status mg_finish_pending(void *handle)
{
    if (mg_maybe_tracked(handle) && mg_record_look(handle).tracked)
        return MG_OK;
    mg_view view;
    return mg_view_take(&view, handle);
}

static void download(mg_record *record)
{
    if (record->stale && record->pending == MG_NOT_PENDING)
        mg_record_download(record);
}

static void forget_if_on_host(mg_record *record)
{
    if (!record->stale || record->pending != MG_NOT_PENDING)
        mg_record_forget(record);
}

void mg_forget_all(void)
{
    mg_queue_flush();
    mg_records_visit(download);
    mg_queue_drop(); /* it is empty, but keeps some device memory */
    mg_records_visit(forget_if_on_host);
    mg_memory_return_idle();
}

void mg_discard_all(void)
{
    mg_queue_drop();
    mg_records_visit(mg_record_forget);
    mg_memory_return_idle();
    mg_kept_give_up();
}
