/* The last phase of every native operation, C<M> = accum(C, T).
 *
 * In the calls that matter most, the new C is just T, and GraphBLAS adopts T's arrays in constant
 * time. Otherwise T becomes an object of its own, and GraphBLAS applies the mask, the accumulator
 * and the cast by the same code that would have ended its own operation. */
#include "ops/coherence.h"
#include "ops/native/form.h"
#include "ops/native/settled.h"

static bool is_empty(GrB_Matrix C)
{
    GrB_Index entries = 1;
    return REAL(GrB_Matrix_nvals, &entries, C) == GrB_SUCCESS && entries == 0;
}

static bool becomes_output(const mg_native_op *op, const mg_contents *T)
{
    const mg_request *request = op->request;
    /* An n-by-1 matrix that is stored by row cannot adopt the arrays of a vector. */
    if (op->type != request->operands[MG_OUTPUT].type || !(T->is_matrix || op->output_by_column))
        return false;
    if (op->is_final)
        return true;
    if (mg_request_is_masked(request) && !op->is_masked)
        return false;
    return !mg_request_keeps_old(request) || mg_request_overwrites_own_pattern(request) ||
           is_empty(request->operands[MG_OUTPUT].handle);
}

static GrB_Info install(const mg_native_op *op, GrB_Matrix object, mg_contents *T)
{
    T->conforms = !op->keeps_format;
    mg_status status = op->in_place ? mg_contents_recount(object, T->count, T->conforms)
                                    : mg_contents_install(object, T);
    return status == MG_OK               ? GrB_SUCCESS
           : status == MG_NO_HOST_MEMORY ? GrB_OUT_OF_MEMORY
                                         : GrB_INVALID_OBJECT;
}

/* An empty matrix with the type, shape and orientation of T. */
static GrB_Info new_like(GrB_Matrix *made, const mg_native_op *op, const mg_contents *T)
{
    enum { BY_ROW = 0, BY_COLUMN = 1 };
    const mg_request_operand *C = &op->request->operands[MG_OUTPUT];
    GrB_Info info = REAL(GrB_Matrix_new, made, mg_type_handle(op->type), C->rows, C->columns);
    return info != GrB_SUCCESS ? info
                               : REAL(GxB_Matrix_Option_set_INT32, *made, mg_host.format_key,
                                      T->is_matrix && T->by_row ? BY_ROW : BY_COLUMN);
}

/* Where T is masked, C<M> += T is C += T. It is masked first for that, since GraphBLAS (7.4
 * to 10.5) crashes in C<M> += T if one of M and T is full and the other is far sparser. */
static GrB_Info apply_mask_and_accumulator(const mg_native_op *op, mg_contents *T)
{
    enum { ACCUM = 2 };
    const mg_request *request = op->request;
    GrB_Matrix M = request->operands[MG_MASK].handle;
    GrB_UnaryOp identity = mg_identity_operator(op->type);
    mg_descriptor flags = request->desc;
    flags.transpose_first = flags.transpose_second = false;
    GrB_Descriptor desc = mg_descriptor_handle(flags);
    const bool only_adds = request->accum.code && !flags.replace;
    const bool masks_first = only_adds && !op->is_masked && mg_request_has_bounding_mask(request);
    const bool masks_last = !op->is_final && !masks_first && !(only_adds && op->is_masked);

    GrB_Info info;
    GrB_Matrix whole = NULL, masked = NULL;
    INFO_TRY(new_like(&whole, op, T));
    INFO_TRY(install(op, whole, T));
    if (masks_first) {
        INFO_TRY(new_like(&masked, op, T));
        INFO_TRY(REAL(GrB_Matrix_apply, masked, M, NULL, identity, whole, desc));
        INFO_TRY(REAL(GrB_Matrix_wait, masked, GrB_MATERIALIZE));
        REAL(GrB_Matrix_free, &whole);
    }
    INFO_TRY(REAL(GrB_Matrix_apply, request->operands[MG_OUTPUT].handle, masks_last ? M : NULL,
                  op->is_final ? NULL : request->arguments[ACCUM].pointer, identity,
                  masks_first ? masked : whole, masks_last ? desc : NULL));
done:
    REAL(GrB_Matrix_free, &whole);
    REAL(GrB_Matrix_free, &masked);
    return info;
}

GrB_Info mg_native_write_back(const mg_native_op *op, mg_contents *T)
{
    const mg_request *request = op->request;
    GrB_Matrix C = request->operands[MG_OUTPUT].handle;
    if (mg_request_keeps_old(request)) {
        GrB_Info info = mg_before_update(C, request->function);
        if (info != GrB_SUCCESS)
            return info;
    } else {
        mg_before_discard(C);
    }
    if (!op->in_place && !becomes_output(op, T))
        return apply_mask_and_accumulator(op, T);
    if (T->is_matrix)
        mg_note_settled(C, T->count);
    return install(op, C, T);
}
