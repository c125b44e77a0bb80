/* Reads the index list out of the GrB_Vector that GraphBLAS 10's extract and assign may take in its
 * place. */
#include "ops/index_vectors.h"

#include <stdlib.h>
#include <string.h>

#include "host/compare.h"
#include "host/operators.h"
#include "ops/coherence.h"
#include "ops/submit.h"
#include "residency/registry.h"

/* The arguments of all three calls, and how the equivalent ones go on from the list. */
enum { SOURCE = 3, INDICES, DESCRIPTOR, LIST = INDICES, LIST_LENGTH, LIST_DESCRIPTOR };

/* A descriptor can have the vector's own indices used instead of its values, or a stride. */
static mg_status check_uses_values(GrB_Descriptor descriptor)
{
    enum { KEY_ROW_INDEX_LIST = 7094, USE_VALUES = 0 };
    typedef int getter(GrB_Descriptor, int32_t *, int); /* older headers lack the function */
    mg_descriptor flags;
    int32_t use = -1;
    MG_CHECK(mg_descriptor_read(&flags, descriptor));
    if (!descriptor || descriptor == mg_descriptor_handle(flags))
        return MG_OK;
    ((getter *)mg_real(MG_F_GrB_Descriptor_get_INT32))(descriptor, &use, KEY_ROW_INDEX_LIST);
    return use == USE_VALUES ? MG_OK : MG_UNSUPPORTED_FORM;
}

static bool is_index_type(mg_type type)
{
    return type != MG_BOOL && type != MG_OTHER_TYPE && !mg_type_is_float(type);
}

/* Sets *stays if the device can use the vector where it lies. A negative index is cast to a huge
 * one. */
static mg_status check_on_device(bool *stays, void *indices, void *source)
{
    uint64_t entries = 0, largest = 0;
    mg_header_facts of_indices, of_source;
    MG_CHECK(mg_status_of(mg_complete(&entries, stays, indices)));
    MG_CHECK(mg_read_header(&of_indices, indices));
    MG_CHECK(mg_read_header(&of_source, source));
    *stays = *stays && entries == of_indices.rows && is_index_type(of_indices.type);
    if (!*stays)
        return MG_OK;
    mg_op_task op;
    MG_CHECK(mg_ops_submit(&op, &mg_signature_GrB_Vector_reduce_UINT64,
                           (mg_argument[]){{.pointer = &largest},
                                           {.pointer = NULL},
                                           {.pointer = BUILT_IN(GrB_MAX_MONOID_UINT64)},
                                           {.pointer = indices},
                                           {.pointer = NULL}},
                           false));
    return op.info == GrB_SUCCESS && largest < of_source.rows ? MG_OK : MG_WOULD_FAIL;
}

static mg_status read_list(mg_equivalent_call *call, void *indices, mg_function cause)
{
    mg_view view;
    uint64_t length = 0;
    MG_CHECK(mg_status_of(mg_before_read(indices, cause)));
    MG_CHECK(mg_view_take(&view, indices));
    if (!is_index_type(view.type) || !mg_view_is_vector(&view) || view.entries == 0 ||
        view.entries > INT32_MAX)
        return MG_UNSUPPORTED_FORM;
    call->list = malloc(view.entries * sizeof *call->list);
    if (!call->list)
        return MG_NO_HOST_MEMORY;
    for (mg_entry_cursor at = {.view = &view}; mg_entry_cursor_advance(&at);)
        call->list[length++] = view.type == MG_INT32 ? (uint64_t)(int32_t)at.word : at.word;
    call->arguments[LIST].pointer = call->list;
    call->arguments[LIST_LENGTH].word = length;
    return MG_OK;
}

mg_status mg_resolve_index_vector(mg_equivalent_call *call, const mg_signature *signature,
                                  const mg_argument *arguments)
{
    void *indices = arguments[INDICES].pointer;
    bool extracts = signature->form == MG_FORM_EXTRACT_BY_VECTOR, stays = false;
    *call = (mg_equivalent_call){.signature = signature};
    memcpy(call->arguments, arguments, (DESCRIPTOR + 1) * sizeof *arguments);
    MG_CHECK(check_uses_values(arguments[DESCRIPTOR].pointer));
    if (extracts && indices)
        MG_CHECK(check_on_device(&stays, indices, arguments[SOURCE].pointer));
    if (stays)
        return MG_OK;

    call->signature = extracts ? &mg_signature_GrB_Vector_extract
                      : signature->form == MG_FORM_ASSIGN_BY_VECTOR
                          ? &mg_signature_GrB_Vector_assign
                          : &mg_signature_GrB_Vector_assign_Scalar;
    call->arguments[LIST].pointer = (void *)mg_all();
    call->arguments[LIST_LENGTH].word = 0;
    call->arguments[LIST_DESCRIPTOR] = arguments[DESCRIPTOR];
    return indices ? read_list(call, indices, signature->function) : MG_OK;
}
