#include "intercept/intercept.h"

#include <GraphBLAS.h>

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

static int forward(const mg_signature *signature, const mg_argument *arguments, mg_status reason)
{
    /* Another thread may be replacing a tracked object's host copy. The calls that touch only its
     * header run no user code, so they can wait for that with the lock. */
    bool header_only = false;
    for (int i = 0; signature->roles[i]; i++) {
        char role = signature->roles[i];
        header_only |= role == 'M' || role == 'S';
        int info = before(role, arguments[i].pointer, signature->function);
        if (info != GrB_SUCCESS)
            return info;
    }
    if (header_only) {
        mg_lock();
        int info = signature->forward(arguments);
        mg_unlock();
        return info;
    }

    bool counted = signature->counted && !mg_thread.forwarding;
    uint64_t began = counted ? mg_now_ns() : 0;
    mg_thread.forwarding++;
    int info = signature->forward(arguments);
    mg_thread.forwarding--;
    if (counted) {
        uint64_t nanoseconds = mg_now_ns() - began;
        mg_count_call(signature->function, reason, nanoseconds);
        mg_ops_observe(nanoseconds);
    }
    return info;
}

int mg_intercept(const mg_signature *signature, const mg_argument *arguments)
{
    if (mg_thread.locked)
        return signature->forward(arguments);
    mg_status reason = MG_NOT_ACCELERATED;
    if (signature->form != MG_FORM_NONE && !mg_thread.forwarding) {
        int info = GrB_SUCCESS;
        reason = mg_ops_submit(&info, signature, arguments);
        if (reason == MG_OK)
            return info;
    }
    return forward(signature, arguments, reason);
}
