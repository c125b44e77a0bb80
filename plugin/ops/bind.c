/* Ties a parsed call to the records of its objects, and makes GraphBLAS's checks. A queued call
 * has already returned success, so whatever would fail must be found here. */
#include <stdlib.h>

#include "ops/op.h"

static mg_status require(bool condition)
{
    return condition ? MG_OK : MG_WOULD_FAIL;
}

static mg_status bind_input(mg_input *input)
{
    if (!input->handle) {
        uint32_t count = input->is_constant;
        input->bounds = (mg_nvals_bounds){count, count, .iso = true};
        return MG_OK;
    }
    MG_CHECK(mg_vector_get(&input->vector, input->handle));
    input->bounds = input->vector->bounds;
    return require(!input->is_scalar || input->vector->size == 1);
}

/* Clients cast a vector to an n-by-1 matrix, to have its inner product with another. */
static mg_status become_inner_product(mg_op *op)
{
    if (op->matrix.first != op->matrix.transposed)
        return MG_UNSUPPORTED_FORM;
    mg_input *column = &op->inputs[op->matrix.first ? MG_A : MG_B];
    op->inputs[MG_B] = op->inputs[MG_A];
    *column = (mg_input){.handle = op->matrix.handle};
    op->kind = MG_REDUCTION;
    op->make = MG_MAKE_BOTH;
    op->matrix.handle = NULL;
    return MG_OK;
}

static mg_status bind_matrix(mg_op *op)
{
    mg_record *record = mg_record_find(op->matrix.handle);
    if (record && !mg_mirror_of(record))
        return become_inner_product(op);
    if (record && mg_mirror_is_lost(mg_mirror_of(record)))
        return MG_LOST;
    mg_view view;
    if (record)
        view = mg_mirror_of(record)->view;
    else
        MG_CHECK(mg_view_take(&view, op->matrix.handle));
    if (mg_view_is_vector(&view))
        return become_inner_product(op);
    MG_CHECK(mg_matrix_check(&view));
    if (view.read_only)
        return MG_READ_ONLY;
    if (op->matrix.used && view.type == MG_OTHER_TYPE)
        return MG_UNSUPPORTED_TYPE;
    op->matrix.pull = mg_orientation_of(&view, op->matrix.first == op->matrix.transposed);
    return mg_mirror_get(&op->matrix.mirror, op->matrix.handle, &view);
}

static bool has_size(const mg_input *input, uint64_t size)
{
    return !input->vector || input->is_scalar || input->vector->size == size;
}

static mg_status check_sizes(const mg_op *op)
{
    const mg_input *a = &op->inputs[MG_A], *b = &op->inputs[MG_B];
    uint32_t size = mg_op_output(op)->size;
    MG_CHECK(require(has_size(&op->inputs[MG_MASK], size)));
    if (op->kind == MG_PRODUCT) {
        const mg_view *view = &op->matrix.mirror->view;
        bool along = op->matrix.pull == MG_STORED;
        return require(size == (along ? view->rows : view->columns) &&
                       has_size(a, along ? view->columns : view->rows));
    }
    if (op->kind == MG_REDUCTION)
        return require(size == 1 && has_size(b, a->vector->size));
    if (op->region != MG_BY_INDICES)
        return require(has_size(a, size) && has_size(b, size) && op->index < size);
    if (a->vector == mg_op_output(op))
        return MG_UNSUPPORTED_FORM; /* it would move entries within one vector */
    uint64_t length = op->list_argument ? op->arguments[op->list_argument + 1].word
                                        : op->inputs[MG_INDICES].vector->size;
    return require(op->extracts ? size == length : has_size(a, length));
}

mg_status mg_op_bind(mg_op *op)
{
    if (op->kind == MG_PRODUCT)
        MG_CHECK(bind_matrix(op));
    for (int role = 0; role < MG_OPERANDS; role++) {
        MG_CHECK(bind_input(&op->inputs[role]));
        MG_CHECK(require(!op->inputs[role].needs_entry || op->inputs[role].bounds.most));
    }
    MG_CHECK(check_sizes(op));
    mg_op_infer_bounds(op);
    return MG_OK;
}

bool mg_op_awaits_scalar(const mg_op *op)
{
    for (int role = 0; role < MG_OPERANDS; role++)
        if (op->inputs[role].needs_entry && !op->inputs[role].bounds.least)
            return true;
    return false;
}

/* For an extract, indices(k) = list[k]. For an assign, indices(list[k]) = k, and the last repeat of
 * an index wins, as it does in GraphBLAS. */
static GrB_Info build_indices(GrB_Vector *indices, const mg_op *op, const GrB_Index *counting,
                              uint64_t length)
{
    GrB_Info info;
    const GrB_Index *list = op->list_copy;
    INFO_TRY(REAL(GrB_Vector_new, indices, mg_type_handle(MG_UINT32), mg_op_output(op)->size));
    INFO_TRY(REAL(GrB_Vector_build_UINT64, *indices, op->extracts ? counting : list,
                  op->extracts ? list : counting, length, BUILT_IN(GrB_MAX_UINT64)));
done:
    return info;
}

mg_status mg_op_take_list(mg_op *op)
{
    mg_status status;
    mg_input *indices = &op->inputs[MG_INDICES];
    const GrB_Index *list = op->arguments[op->list_argument].pointer;
    uint64_t length = op->arguments[op->list_argument + 1].word;
    uint64_t limit = (op->extracts ? op->inputs[MG_A].vector : mg_op_output(op))->size;
    GrB_Vector made = NULL;
    GrB_Index *counting = malloc(length * sizeof *counting);
    op->list_copy = malloc(length * sizeof *list);
    MG_TRY(counting && op->list_copy ? MG_OK : MG_NO_HOST_MEMORY);
    for (uint64_t k = 0; k < length; k++) {
        MG_TRY(require(list[k] < limit));
        op->list_copy[k] = list[k];
        counting[k] = k;
    }
    MG_TRY(mg_status_of(build_indices(&made, op, counting, length)));
    indices->handle = made;
    MG_TRY(bind_input(indices));
    indices->vector->abandoned = true;
    op->arguments[op->list_argument].pointer = op->list_copy;
done:
    free(counting);
    if (status != MG_OK) {
        REAL(GrB_Vector_free, &made);
        free(op->list_copy);
        op->list_copy = NULL;
        *indices = (mg_input){0};
    }
    return status;
}
