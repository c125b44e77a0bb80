/* form.h: a single operation on the CPU, by our own code.
 *
 * A "form" is the code for one kind of operation, such as a masked product or a transpose. It only
 * computes T in C<M> = accum(C, T), from its operands' arrays. The executor (executor.c) reads the
 * operands, and write_back.c applies the mask and the accumulator, casts, and hands the result to
 * GraphBLAS. */
#ifndef MG_OPS_NATIVE_FORM_H
#define MG_OPS_NATIVE_FORM_H

#include "native/operand.h"
#include "ops/task.h"

/* A call while its form computes it. Scalars are constants in the request. */
typedef struct {
    const mg_request *request;
    const mg_op_task *task; /* with the estimate of its size */
    /* The mask and the inputs, with their caches pinned, and the matrix of GrB_mxv or GrB_vxm. The
     * view is NULL for one that the call lacks, and for the output unless the form reads it. */
    mg_native_operand operands[MG_OPERANDS], matrix;
    bool output_by_column; /* T is cheapest to hand over if it is stored the same way */

    /* The form leaves T in context->results[0], and describes it here. */
    mg_type type;
    bool is_masked;    /* T has no entry where the mask forbids one */
    bool is_final;     /* it has applied the mask and the accumulator too, so T is the new C */
    bool is_atypical;  /* its time says little about the next call's, so is not recorded */
    bool keeps_format; /* the new C stays a bitmap, though its settings would have it sparse */
    bool in_place;     /* it has written the new C into the old one's arrays; T is only a count */
    uint64_t setup_ns; /* spent on layouts that later calls will find */
} mg_native_op;

typedef struct mg_native_op_form {
    /* MG_OK if it can run the request. MG_NOT_ACCELERATED means another kind of operation. */
    mg_status (*supports)(const mg_op_task *task);
    /* The time on one thread, from task->work and task->entries; or why it cannot win. */
    mg_status (*cost)(double *serial_ns, const mg_op_task *task);
    /* In place of `cost`, for a form that may also know the library's time on one thread better
     * than estimate.c does. If it does not, it leaves that 0. */
    mg_status (*costs)(double *serial_ns, double *library_serial_ns, const mg_op_task *task);
    /* `compute` gets a view of the output, and may write to its arrays if it is a bitmap or full
     * and has no name. After the first write it must not fail. */
    bool updates_output;
    /* Optional: whether `compute` wants a view of the output, which finishes its pending work. */
    bool (*reads_output)(const mg_op_task *task);
    /* It runs as a native body (native/context.h), and may still decline. */
    mg_status (*compute)(mg_native_context *context, mg_native_op *op);
} mg_native_op_form;

/* In order of preference. */
// clang-format off
#define MG_NATIVE_OP_FORMS(X)                                                                      \
    X(mxv) X(vector_assign) X(thin_product) X(matrix_assign) X(masked_product) X(build)            \
    X(transpose) X(triangle) X(column_sums)
// clang-format on

#define MG_DECLARE_FORM(name) extern const mg_native_op_form mg_native_##name;
MG_NATIVE_OP_FORMS(MG_DECLARE_FORM)
#undef MG_DECLARE_FORM

/* The rows of an operand as the call sees it, after any transposition; or else its columns. */
static inline mg_status mg_op_lines(mg_csr *lines, mg_native_context *context,
                                    const mg_native_operand *operand,
                                    const mg_request_operand *as_given, bool columns)
{
    return operand->view->by_column == (columns != as_given->transposed)
               ? mg_operand_rows(lines, context, operand)
               : mg_operand_columns(lines, context, operand);
}

/* The team for loops that write to the output itself, which an interrupt must not cut short. */
static inline mg_thread_team *mg_uninterrupted(mg_thread_team *team)
{
    return mg_team_monitor(team) ? NULL : team;
}

/* C<M> = accum(C, T), which takes the arrays of T. It gives the call's GrB_Info. */
GrB_Info mg_native_write_back(const mg_native_op *op, mg_contents *T);

#endif
