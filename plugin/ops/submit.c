#include "ops/submit.h"

#include "device/startup.h"
#include "ops/chain.h"
#include "ops/coherence.h"
#include "ops/queue.h"
#include "ops/verify.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include "selftest/selftest.h"

/* A program that sets more elements than this in a row is filling a vector, which the CPU does
 * far faster. */
enum { MAX_ELEMENTS_IN_A_ROW = 8 };

/* *patience_ns is how long the call may wait for the device lock, or negative for no limit. */
static mg_status gate(double *patience_ns, const mg_signature *signature,
                      const mg_argument *arguments)
{
    *patience_ns = -1;
    if (mg_options.mode == MG_OFF)
        return MG_MODE_OFF;
    if (!mg_host.usable)
        return MG_UNKNOWN_LIBRARY;
    if (mg_options.mode == MG_AUTO)
        MG_CHECK(mg_placement_screen(patience_ns, signature, arguments));
    mg_status device = mg_device_status_now();
    if (device != MG_OK && device != MG_STARTING)
        return device;
    return mg_unknown_function() ? MG_UNKNOWN_LIBRARY : MG_OK;
}

/* Setting an element and clearing are never a reason to go to the device. */
static mg_status check_small_change(const mg_op *op)
{
    const mg_vector *w = mg_vector_of(mg_record_find(op->inputs[MG_OLD].handle));
    bool is_there = w && (w->record.stale || w->record.queued || w->storage.at);
    if (!is_there || w->elements_set >= MAX_ELEMENTS_IN_A_ROW)
        return MG_HOST_DATA;
    return MG_OK;
}

static mg_status finish_pending(const mg_op *op)
{
    for (int role = 0; role < MG_OPERANDS; role++)
        if (op->inputs[role].handle)
            MG_CHECK(mg_finish_pending(op->inputs[role].handle));
    return op->matrix.handle ? mg_finish_pending(op->matrix.handle) : MG_OK;
}

static mg_status queue_locked(const mg_op *parsed)
{
    bool verifies = mg_options.verify;
    if (!parsed->signature->counted)
        MG_CHECK(check_small_change(parsed));
    MG_CHECK(mg_selftest_operations());
    if (verifies)
        mg_queue_flush();
    mg_op op = *parsed;
    MG_CHECK(mg_op_bind(&op));
    if (mg_options.mode == MG_AUTO)
        MG_CHECK(mg_placement_decide(&op));
    MG_CHECK(mg_device_status_now());
    if (mg_op_awaits_scalar(&op) || mg_queue_is_too_full(&op)) {
        mg_queue_flush(); /* which may forget the records that were bound */
        op = *parsed;
        MG_CHECK(mg_op_bind(&op));
    }
    MG_CHECK(verifies ? mg_op_add_verified(&op) : mg_queue_add(&op));
    if (mg_host.blocking)
        mg_queue_flush();
    return MG_OK;
}

static mg_status queue(int *info, mg_function function, const mg_signature *signature,
                       const mg_argument *arguments, double patience_ns)
{
    mg_op op;
    MG_CHECK(mg_op_parse(&op, signature, arguments));
    op.function = function;
    op.weighed = patience_ns >= 0;
    mg_status status = finish_pending(&op);
    if (status == MG_NO_HOST_MEMORY) {
        /* GraphBLAS may have left the object invalid, which would hide the cause from a retry. */
        *info = GrB_OUT_OF_MEMORY;
        return MG_OK;
    }
    MG_CHECK(status);
    MG_CHECK(mg_options.mode == MG_ALWAYS ? mg_device_require() : mg_device_status_now());
    if (patience_ns < 0)
        mg_device_lock();
    else if (!mg_device_lock_within(patience_ns))
        return MG_BUSY;
    status = queue_locked(&op);
    mg_device_unlock();
    return status;
}

static void free_own(GrB_Vector vector)
{
    if (!mg_before_free(vector))
        REAL(GrB_Vector_free, &vector);
}

/* The device reduces into a scalar. The real function then reduces that, which leaves the identity,
 * the accumulator and the cast to the C type to GraphBLAS. */
static mg_status reduce(int *info, const mg_signature *signature, const mg_argument *arguments,
                        double patience_ns)
{
    enum { VALUE, ACCUM, MONOID, INPUT, DESCRIPTOR };
    mg_status status;
    mg_operator monoid;
    GrB_Scalar sum = NULL;
    MG_CHECK(arguments[VALUE].pointer ? MG_OK : MG_WOULD_FAIL);
    MG_CHECK(mg_monoid_operator(&monoid, arguments[MONOID].pointer));
    MG_CHECK(mg_status_of(REAL(GrB_Scalar_new, &sum, mg_type_handle((mg_type)monoid.output))));
    MG_TRY(queue(info, signature->function, &mg_signature_GrB_Vector_reduce_Monoid_Scalar,
                 (mg_argument[]){{.pointer = sum},
                                 {.pointer = NULL},
                                 arguments[MONOID],
                                 arguments[INPUT],
                                 arguments[DESCRIPTOR]},
                 patience_ns));
    if (*info == GrB_SUCCESS)
        *info = mg_before_read(sum, signature->function);
    mg_thread.forwarding++;
    if (*info == GrB_SUCCESS)
        *info = signature->forward((mg_argument[]){arguments[VALUE],
                                                   arguments[ACCUM],
                                                   arguments[MONOID],
                                                   {.pointer = sum},
                                                   arguments[DESCRIPTOR]});
    mg_thread.forwarding--;
done:
    free_own((GrB_Vector)sum);
    return status;
}

mg_status mg_ops_submit(int *info, const mg_signature *signature, const mg_argument *arguments)
{
    double patience_ns;
    MG_CHECK(gate(&patience_ns, signature, arguments));
    *info = GrB_SUCCESS;
    if (signature->form == MG_FORM_REDUCE)
        return reduce(info, signature, arguments, patience_ns);
    if (!signature->counted && !mg_record_look(arguments[0].pointer).tracked)
        return MG_HOST_DATA;
    return queue(info, signature->function, signature, arguments, patience_ns);
}

mg_status mg_ops_dup(void **copy, void *vector)
{
    if (!copy || !vector || mg_thread.locked || mg_thread.forwarding || !mg_is_stale(vector))
        return MG_HOST_DATA;
    GrB_Vector made = NULL;
    mg_device_lock();
    mg_record *record = mg_record_find(vector);
    mg_status status = record && record->stale ? mg_vector_new_like(&made, vector) : MG_HOST_DATA;
    mg_device_unlock();

    int info = GrB_SUCCESS;
    double patience_ns;
    const mg_signature *assign = &mg_signature_GrB_Vector_assign;
    mg_argument arguments[MG_MAX_OP_ARGUMENTS] = {
        {.pointer = made}, [3] = {.pointer = vector}, {.pointer = (void *)mg_all()}};
    if (status == MG_OK)
        status = gate(&patience_ns, assign, arguments);
    if (status == MG_OK)
        status = queue(&info, MG_F_GrB_Vector_dup, assign, arguments, patience_ns);
    if (status == MG_OK)
        status = mg_status_of(info);
    if (status == MG_OK)
        *copy = made;
    else
        free_own(made);
    return status;
}

void mg_ops_release_algebra(void *handle)
{
    if (mg_thread.locked || !mg_queue_may_use(handle))
        return;
    mg_device_lock();
    mg_queue_flush();
    mg_device_unlock();
}
