/* size_filter.h: finds, in a few nanoseconds, that a call is too small to accelerate, as most are.
 * It parses nothing, starts to track no object, and takes no lock for a small call.
 *
 * A filter gives MG_OK if the dispatcher should look at the call, or else why it goes to the
 * library. The choice of a filter is inline, since each wrapper knows its signature at compile
 * time, and so keeps only the tests that apply to it. Free of GraphBLAS.h for the same reason. */
#ifndef MG_SIZE_FILTER_H
#define MG_SIZE_FILTER_H

#include <string.h>

#include "native/tuning.h"
#include "residency/registry.h"
#include "runtime/functions.h"
#include "runtime/options.h"
#include "runtime/status.h"

mg_status mg_filter_vector_product(const mg_argument *arguments, mg_form form);
mg_status mg_filter_matrix_product(const mg_argument *arguments);
mg_status mg_filter_vector_assign(const mg_argument *arguments);
/* C<M> = scalar and C<M> = M. */
mg_status mg_filter_matrix_assign(void *C, void *mask);
mg_status mg_filter_build(const mg_argument *arguments);
mg_status mg_filter_selection(const mg_argument *arguments, mg_form form);
mg_status mg_filter_reduction(const mg_argument *arguments);
/* By the entries of one input. */
mg_status mg_filter_matrix(void *input);

static inline bool mg_form_assigns_to_vector(mg_form form)
{
    return form == MG_FORM_ASSIGN_SCALAR || form == MG_FORM_ASSIGN ||
           form == MG_FORM_SUBASSIGN_SCALAR || form == MG_FORM_SUBASSIGN;
}

/* Most calls on matrices cost the CPU about what an upload of their input would, so only an input
 * that is tracked counts. A transpose costs far more, and so may A + A', which a descriptor asks
 * for. */
MG_SPECIALIZED mg_status mg_filter_matrix_call(const mg_signature *signature,
                                               const mg_argument *arguments)
{
    enum { MASK = 1, FIRST_INPUT = 3 };
    const mg_form form = signature->form;
    const int count = (int)strlen(signature->roles);
    void *mask = arguments[MASK].pointer;
    if ((form == MG_FORM_FILL_MATRIX ||
         (form == MG_FORM_COPY_MATRIX && arguments[FIRST_INPUT].pointer == mask)) &&
        mask && mg_filter_matrix_assign(arguments[0].pointer, mask) == MG_OK)
        return MG_OK;
    if (form == MG_FORM_FILL_MATRIX)
        return MG_HOST_DATA;
    if ((form == MG_FORM_SELECT || form == MG_FORM_SELECT_OP) &&
        mg_filter_selection(arguments, form) == MG_OK)
        return MG_OK;
    if ((form == MG_FORM_REDUCE_ROWS || form == MG_FORM_REDUCE_ROWS_BY_OPERATOR) &&
        mg_filter_reduction(arguments) == MG_OK)
        return MG_OK;
    const bool may_transpose =
        form == MG_FORM_TRANSPOSE ||
        (form >= MG_FORM_ADD && form <= MG_FORM_UNION && arguments[count - 1].pointer);
    mg_status reason = MG_HOST_DATA;
#pragma GCC unroll 6
    for (int i = FIRST_INPUT; i < count; i++) {
        void *input = arguments[i].pointer;
        if (signature->roles[i] != 'R' || !(may_transpose || mg_maybe_tracked(input)))
            continue;
        reason = mg_filter_matrix(input);
        if (reason != MG_SMALL)
            break;
    }
    return reason;
}

/* For an operation in auto mode, whose operands are all current on the host. Other calls on vectors
 * than products and masked assigns leave the library only to follow their data to the device. */
MG_SPECIALIZED mg_status mg_size_filter(const mg_signature *signature, const mg_argument *arguments)
{
    const mg_form form = signature->form;
    if (!signature->on_matrices && !mg_form_is_product(form) &&
        !(mg_form_assigns_to_vector(form) && arguments[1].pointer))
        return MG_HOST_DATA;
    if (atomic_load_explicit(&mg_options.cpu, memory_order_relaxed) == MG_CPU_NATIVE)
        return MG_OK;
    switch (form) {
    case MG_FORM_MXV:
    case MG_FORM_VXM:
        return mg_filter_vector_product(arguments, form);
    case MG_FORM_MXM:
        return mg_filter_matrix_product(arguments);
    case MG_FORM_BUILD:
        return mg_filter_build(arguments);
    default:
        return signature->on_matrices ? mg_filter_matrix_call(signature, arguments)
                                      : mg_filter_vector_assign(arguments);
    }
}

/* Whether assigning through a mask of a vector makes the output dense, in GraphBLAS's formats. */
static inline bool mg_is_large_mask(uint64_t entries, uint64_t length)
{
    return entries >= length / 48;
}

#endif
