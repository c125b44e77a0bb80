/* Parses an intercepted GraphBLAS operation, and hands it to the dispatcher, which chooses among
 * the GPU, our CPU code and the real library. */
#include "ops/submit.h"

#include <stdlib.h>
#include <string.h>

#include "dispatch/offload.h"
#include "ops/coherence.h"
#include "ops/elements.h"
#include "ops/index_vectors.h"
#include "ops/matrix/changes.h"
#include "ops/objects.h"
#include "ops/size_filter.h"
#include "runtime/counters.h"
#include "runtime/options.h"

static bool is_tracked_vector(const void *handle)
{
    if (!handle || !mg_maybe_tracked(handle))
        return false;
    mg_record_state state = mg_record_look(handle);
    return state.tracked && state.kind == MG_VECTOR_RECORD;
}

/* In auto mode: MG_OK if the call is large, or may belong to a loop that runs on the device. */
static mg_status check_worth_parsing(const mg_signature *signature, const mg_argument *arguments)
{
    bool stands_alone = signature->on_matrices || mg_form_is_product(signature->form);
    if (mg_any_is_stale(signature, arguments))
        return stands_alone || mg_offload_is_active() ? MG_OK : MG_HOST_DATA;
    bool writes_object = signature->roles[0] != 'X';
    if (mg_offload_is_active() && writes_object && is_tracked_vector(arguments[0].pointer))
        return MG_OK;
    return mg_size_filter(signature, arguments);
}

mg_status mg_ops_dispatch(mg_op_task *op)
{
    mg_request on_vectors;
    op->on_vectors = !op->request.signature->on_matrices;
    if (!op->on_vectors && mg_request_as_vectors(&on_vectors, &op->request)) {
        op->request = on_vectors;
        op->on_vectors = true;
    }
    op->task = (mg_task){.function = op->request.function,
                         .device = &mg_ops_on_device,
                         .native = &mg_ops_natively,
                         .estimate = mg_op_estimate};
    op->info = GrB_SUCCESS;
    op->work = (mg_operation_work){0};
    op->is_thin = false;
    memset(op->entries, 0, sizeof op->entries);
    if (!mg_dispatch_screen(&op->task))
        return op->task.reason;
    if (!op->on_vectors)
        MG_CHECK(mg_request_read_scalars(&op->request));
    mg_executor executor = mg_dispatch(&op->task);
    if (executor == MG_NATIVE) /* the device counts its own calls, once they have run */
        mg_count_native(op->task.function, op->task.reason, op->task.native_ns);
    return executor == MG_LIBRARY ? op->task.reason : MG_OK;
}

static mg_status submit_by_index_vector(mg_op_task *op, const mg_signature *signature,
                                        const mg_argument *arguments)
{
    mg_status status;
    mg_equivalent_call equivalent;
    MG_TRY(mg_resolve_index_vector(&equivalent, signature, arguments));
    MG_TRY(mg_request_make(&op->request, equivalent.signature, equivalent.arguments));
    op->request.function = signature->function;
    MG_TRY(mg_ops_dispatch(op));
done:
    free(equivalent.list);
    return status;
}

mg_status mg_ops_submit(mg_op_task *op, const mg_signature *signature, const mg_argument *arguments,
                        bool screened)
{
    mg_form form = signature->form;
    op->info = GrB_SUCCESS;
    op->task.estimate = NULL; /* until the call reaches the dispatcher */
    if (form == MG_FORM_READ_ELEMENT)
        return mg_read_element(&op->info, signature, arguments);
    if (form == MG_FORM_DUP)
        return mg_ops_dup(arguments[0].pointer, arguments[1].pointer, signature->function);
    MG_CHECK(mg_options.mode == MG_OFF ? MG_MODE_OFF : mg_host.usable ? MG_OK : MG_UNKNOWN_LIBRARY);

    /* A change of one element matters only to an object that has a record. */
    if (!signature->counted && !is_tracked_vector(arguments[0].pointer))
        return signature->on_matrices ? mg_change_element(&op->info, signature, arguments)
                                      : MG_HOST_DATA;
    if (mg_options.mode == MG_AUTO && !screened)
        MG_CHECK(check_worth_parsing(signature, arguments));
    if (form >= MG_FORM_EXTRACT_BY_VECTOR && form <= MG_FORM_ASSIGN_SCALAR_BY_VECTOR)
        return submit_by_index_vector(op, signature, arguments);
    MG_CHECK(mg_request_make(&op->request, signature, arguments));
    return mg_ops_dispatch(op);
}
