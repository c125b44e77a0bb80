/* Finds a matrix call's operands, makes GraphBLAS's checks, and chooses the method. Whatever would
 * fail goes to the CPU, for its own error. */
#include "ops/matrix/call.h"

static mg_status require(bool condition)
{
    return condition ? MG_OK : MG_WOULD_FAIL;
}

static mg_status bind(mg_matrix_operand *operand)
{
    mg_record *record = mg_record_find(operand->handle);
    operand->mirror = mg_mirror_of(record);
    if (operand->mirror)
        return mg_mirror_is_lost(operand->mirror) ? MG_LOST : MG_OK;
    mg_view view;
    MG_CHECK(mg_record_hand_over(record));
    MG_CHECK(mg_view_take(&view, operand->handle));
    MG_CHECK(view.read_only ? MG_READ_ONLY : mg_matrix_check(&view));
    return mg_mirror_get(&operand->mirror, operand->handle, &view);
}

/* Counting the entries of an output would finish the work that GraphBLAS leaves pending in it, at
 * the cost of a pass over it for each call. Its memory tells enough for a choice of place. */
static mg_status guess_entries(mg_matrix_operand *output)
{
    size_t bytes;
    MG_CHECK(mg_status_of(REAL(GxB_Matrix_memoryUsage, &bytes, output->handle)));
    output->entries = bytes / MG_BYTES_PER_ENTRY;
    return MG_OK;
}

/* Without a mirror it takes no view, which would sort a matrix that the CPU could leave jumbled. */
static mg_status measure(mg_type *type, mg_matrix_operand *operand, bool is_output)
{
    GrB_Index rows, columns;
    if (operand->mirror) {
        const mg_view *view = &operand->mirror->view;
        MG_CHECK(view->read_only ? MG_READ_ONLY : mg_matrix_check(view));
        rows = view->by_column ? view->columns : view->rows;
        columns = view->by_column ? view->rows : view->columns;
        operand->entries = view->entries;
        *type = view->type;
    } else {
        GrB_Type handle;
        MG_CHECK(mg_status_of(REAL(GrB_Matrix_nrows, &rows, operand->handle)));
        MG_CHECK(mg_status_of(REAL(GrB_Matrix_ncols, &columns, operand->handle)));
        MG_CHECK(mg_status_of(REAL(GxB_Matrix_type, &handle, operand->handle)));
        if (!is_output)
            MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &operand->entries, operand->handle)));
        else if (operand->read)
            MG_CHECK(guess_entries(operand));
        MG_CHECK(mg_matrix_check(&(mg_view){.rows = rows, .columns = columns}));
        *type = mg_type_of(handle);
    }
    operand->rows = operand->transposed ? columns : rows;
    operand->columns = operand->transposed ? rows : columns;
    return MG_OK;
}

static bool reads_values(const mg_op *op, mg_role role)
{
    if (role == MG_OLD || role == MG_MASK)
        return role == MG_OLD ? mg_op_keeps_old(op) : !op->flags.structural;
    if (op->kind != MG_MATRIX_PRODUCT && op->make != MG_MAKE_BOTH && op->make != MG_MAKE_FILLED)
        return true;
    return mg_operator_reads(op->op, role == MG_A);
}

static mg_status find_operand(mg_matrix_call *call, mg_role role, bool binds)
{
    const mg_op *op = &call->op;
    mg_matrix_operand *operand = &call->operands[role];
    bool is_reduction = op->kind == MG_REDUCTION || op->kind == MG_ROW_REDUCTION;
    *operand = (mg_matrix_operand){0};
    if (!op->inputs[role].handle || (is_reduction && role != MG_A))
        return MG_OK;
    operand->handle = op->inputs[role].handle;
    operand->read = reads_values(op, role);
    operand->transposed = role == MG_A
                              ? op->flags.transpose_first != (op->form == MG_FORM_TRANSPOSE)
                          : role == MG_B ? op->flags.transpose_second
                                         : false;
    mg_type type;
    MG_CHECK(binds ? bind(operand) : MG_OK);
    MG_CHECK(measure(&type, operand, role == MG_OLD));
    /* Only a mask and a product are sure to accept any type whose values they ignore. */
    bool any_type =
        !operand->read && (role == MG_MASK || (role != MG_OLD && op->kind == MG_MATRIX_PRODUCT));
    return type != MG_OTHER_TYPE || any_type ? MG_OK : MG_UNSUPPORTED_TYPE;
}

static bool has_shape(const mg_matrix_operand *operand, uint64_t rows, uint64_t columns)
{
    return !operand->handle || (operand->rows == rows && operand->columns == columns);
}

static mg_status check_shapes(const mg_matrix_call *call)
{
    const mg_matrix_operand *C = &call->operands[MG_OLD], *A = &call->operands[MG_A];
    const mg_matrix_operand *B = &call->operands[MG_B];
    MG_CHECK(require(has_shape(&call->operands[MG_MASK], C->rows, C->columns)));
    if (call->op.kind == MG_MATRIX_PRODUCT)
        return require(A->rows == C->rows && has_shape(B, A->columns, C->columns));
    return require(has_shape(A, C->rows, C->columns) && has_shape(B, C->rows, C->columns));
}

static bool is_diagonal(const mg_matrix_operand *operand)
{
    mg_mirror *mirror = operand->mirror;
    mg_view view;
    if (operand->rows != operand->columns || operand->entries > operand->rows)
        return false;
    if (mirror && mirror->only_on_device)
        return mg_mirror_has_rows(mirror) && !mirror->off_diagonal;
    return mg_view_take(&view, operand->handle) == MG_OK && mg_view_is_diagonal(&view);
}

/* Whether the device has the operand only as a batch. If so, this gives its axis. */
static bool is_batch(bool *rows_are_sources, const mg_matrix_operand *operand)
{
    if (!operand->mirror || !mg_mirror_is_batch(operand->mirror))
        return false;
    *rows_are_sources = operand->mirror->batch.shape.rows_are_sources != operand->transposed;
    return true;
}

/* Sets the result's axis, if it can be a batch at all. It follows an operand that is one already,
 * and *follows tells whether there is such. */
static bool choose_axis(bool *follows, mg_matrix_call *call)
{
    const mg_matrix_operand *C = &call->operands[MG_OLD];
    for (int role = MG_MATRIX_ROLES - 1; role >= (C->read ? MG_OLD : MG_MASK); role--) {
        *follows = is_batch(&call->rows_are_sources, &call->operands[role]) &&
                   (call->rows_are_sources ? C->rows : C->columns) <= MG_MAX_SOURCES;
        if (*follows)
            return true;
    }
    call->rows_are_sources = C->rows <= C->columns;
    return C->rows <= MG_MAX_SOURCES || C->columns <= MG_MAX_SOURCES;
}

static bool has_bounding_mask(const mg_matrix_call *call)
{
    return call->operands[MG_MASK].handle && !call->op.flags.complement;
}

static mg_status choose_product(mg_matrix_call *call)
{
    bool follows, thin = choose_axis(&follows, call), graph_axis;
    for (mg_role role = MG_A; role <= MG_B && !follows; role++)
        if (is_diagonal(&call->operands[role])) {
            call->method = MG_BY_SCALING;
            call->graph = mg_other_operand(role);
            return MG_OK;
        }
    if (mg_is_heavy(call->op.op.code))
        return MG_UNSUPPORTED_OPERATOR;
    if (has_bounding_mask(call) && !follows) {
        call->method = MG_BY_MASKED_PRODUCT;
        return MG_OK;
    }
    call->method = MG_BY_BATCH_PRODUCT;
    call->graph = call->rows_are_sources ? MG_B : MG_A;
    call->mixes_sources =
        is_batch(&graph_axis, &call->operands[call->graph]) && graph_axis == call->rows_are_sources;
    if (call->mixes_sources)
        call->graph = mg_other_operand(call->graph);
    return thin ? MG_OK : MG_UNBOUNDED;
}

/* Only a product makes a batch, or a scalar that fills a thin matrix. */
static mg_status choose_pointwise(mg_matrix_call *call)
{
    bool follows, thin = choose_axis(&follows, call);
    bool fills = call->op.form == MG_FORM_FILL_MATRIX && call->op.inputs[MG_A].is_constant &&
                 !has_bounding_mask(call);
    call->method = follows || fills ? MG_BY_BATCH : MG_BY_MERGE;
    return fills && !thin ? MG_UNSUPPORTED_FORM : MG_OK;
}

mg_status mg_matrix_describe(mg_matrix_call *call, bool binds)
{
    const mg_op *op = &call->op;
    if (op->flags.complement && !op->inputs[MG_MASK].handle)
        return MG_UNSUPPORTED_FORM;
    for (mg_role role = MG_OLD; role <= MG_B; role++)
        MG_CHECK(find_operand(call, role, binds));
    call->mixes_sources = false;
    if (op->kind == MG_REDUCTION || op->kind == MG_ROW_REDUCTION) {
        call->method = MG_BY_REDUCTION;
        return MG_OK;
    }
    MG_CHECK(check_shapes(call));
    return op->kind == MG_MATRIX_PRODUCT ? choose_product(call) : choose_pointwise(call);
}
