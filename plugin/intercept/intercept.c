/* The slow path of an intercepted GraphBLAS call. It offers the call to megagrb's own code, or else
 * brings the host copies of its arguments up to date and forwards it to the real library. */
#include "intercept/intercept.h"

#include <GraphBLAS.h>
#include <string.h>

#include "device/startup.h"
#include "host/settings.h"
#include "ops/coherence.h"
#include "ops/submit.h"
#include "residency/registry.h"
#include "runtime/counters.h"
#include "runtime/threads.h"

/* GxB_Container_struct, whose members are objects that container calls never list. */
typedef struct {
    uint64_t sizes[16];
    uint32_t settings[16];
    void *vectors[16], *matrices[16];
} container;

enum { CONTAINER_VECTORS = 5 };

static int before_container_update(const container *members, mg_function cause)
{
    int info = members ? mg_before_update(members->matrices[0], cause) : GrB_SUCCESS;
    for (int i = 0; members && i < CONTAINER_VECTORS && info == GrB_SUCCESS; i++)
        info = mg_before_update(members->vectors[i], cause);
    return info;
}

/* The role that an argument has in this call. A setting that a download keeps can change while the
 * device has the entries. The layouts of a matrix whose host copy is current are dropped as ever,
 * since the native forms' point into its arrays. The conversion that a setting causes must not call
 * the program's own allocator under the device lock. */
static char role_of(const mg_signature *signature, const mg_argument *arguments, int i)
{
    char role = signature->roles[i];
    if (role != 'G' && role != 'H')
        return role;
    int field = arguments[strchr(signature->roles, 'Q') - signature->roles].INT32;
    if (role == 'G')
        return mg_field_is_in_header(field) ? 'M' : 'R';
    mg_record_state state = mg_record_look(arguments[i].pointer);
    bool is_matrix = state.tracked && state.kind == MG_MATRIX_RECORD;
    return mg_setting_is_kept(field, is_matrix) && !mg_has_custom_allocator() &&
                   (!is_matrix || (state.stale && state.pending == MG_NOT_PENDING))
               ? 'S'
               : 'U';
}

static int before(char role, void *pointer, mg_function cause)
{
    switch (role) {
    case 'R':
        return mg_before_read(pointer, cause);
    case 'U':
        return mg_before_update(pointer, cause);
    case 'P':
        return pointer ? mg_before_update(*(void **)pointer, cause) : GrB_SUCCESS;
    case 'C':
        return before_container_update(pointer, cause);
    case 'K':
        return pointer ? before_container_update(*(container **)pointer, cause) : GrB_SUCCESS;
    case 'D':
        mg_before_discard(pointer);
        return GrB_SUCCESS;
    default:
        return GrB_SUCCESS;
    }
}

/* A download rewrites the header of a stale object, and a replay of the queue reads the arrays that
 * a change of settings converts. Calls that touch only the header run no user code, so they can
 * keep clear of both by taking the device lock. */
static bool needs_device_lock(char role, void *object)
{
    if ((role != 'M' && role != 'S') || !object || !mg_maybe_tracked(object))
        return false;
    mg_record_state state = mg_record_look(object);
    return (state.stale && state.pending != MG_LOGGED) || (role == 'S' && state.queued);
}

static inline int call_real(const mg_signature *signature, const mg_argument *arguments)
{
    mg_thread.forwarding++;
    int info = signature->forward(arguments);
    mg_thread.forwarding--;
    return info;
}

__attribute__((noinline)) static int call_timed(const mg_signature *signature,
                                                const mg_argument *arguments, mg_status reason,
                                                const mg_task *task)
{
    uint64_t began = mg_now_ns();
    int info = call_real(signature, arguments);
    uint64_t nanoseconds = mg_now_ns() - began;
    if (task)
        mg_count_library(signature->function, reason, mg_dispatch_why_not_native(task),
                         nanoseconds);
    else
        mg_count_forwarded(signature->function, reason, nanoseconds);
    if (task && info == GrB_SUCCESS)
        mg_dispatch_observe(task, MG_LIBRARY, nanoseconds);
    GrB_Index entries;
    if (signature->form == MG_FORM_PACK && info == GrB_SUCCESS &&
        REAL(GrB_Matrix_nvals, &entries, arguments[0].pointer) == GrB_SUCCESS)
        mg_device_anticipate(entries, false);
    return info;
}

/* Makes the call's objects current on the host, and has the library run it. `task` is the
 * dispatcher's, if that has seen the call. */
static int forward(const mg_signature *signature, const mg_argument *arguments, mg_status reason,
                   const mg_task *task)
{
    int info;
    void *guarded = NULL;
    for (int i = 0; signature->roles[i]; i++) {
        char role = role_of(signature, arguments, i);
        if (needs_device_lock(role, arguments[i].pointer))
            guarded = arguments[i].pointer;
        info = before(role, arguments[i].pointer, signature->function);
        if (info != GrB_SUCCESS)
            return info;
    }
    if (guarded) {
        mg_lock_for(guarded);
        info = signature->forward(arguments);
        mg_device_unlock();
        return info;
    }
    if (!signature->counted || mg_thread.forwarding ||
        (!task && mg_count_untimed(signature->function, reason)))
        return call_real(signature, arguments);
    return call_timed(signature, arguments, reason, task);
}

/* Apart from mg_intercept, so that other calls do not pay for its stack frame. */
__attribute__((noinline)) static int
intercept_operation(const mg_signature *signature, const mg_argument *arguments, bool screened)
{
    mg_op_task op;
    if (signature->form == MG_FORM_BUILD)
        mg_device_anticipate(arguments[MG_TUPLE_COUNT].word, true);
    mg_status reason = mg_ops_submit(&op, signature, arguments, screened);
    return reason == MG_OK
               ? op.info
               : forward(signature, arguments, reason, op.task.estimate ? &op.task : NULL);
}

int mg_intercept(const mg_signature *signature, const mg_argument *arguments)
{
    if (mg_thread.locked)
        return signature->forward(arguments);
    return mg_form_is_operation(signature->form) && !mg_thread.forwarding
               ? intercept_operation(signature, arguments, false)
               : forward(signature, arguments, MG_NOT_ACCELERATED, NULL);
}

int mg_intercept_screened(const mg_signature *signature, const mg_argument *arguments,
                          mg_status reason)
{
    return reason == MG_OK ? intercept_operation(signature, arguments, true)
                           : call_timed(signature, arguments, reason, NULL);
}
