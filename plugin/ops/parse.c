/* Reads a call's arguments into an mg_op. */
#include <string.h>

#include "ops/op.h"

/* What each argument is, by form:
 *   w output      m mask       c accumulator   d descriptor
 *   u, o, i       a unary, binary or index operator
 *   M, B          a monoid, or a binary operator that stands for one
 *   e, +, *       a monoid, or a semiring's monoid or multiplier, as an element-wise operator
 *   S semiring    A matrix     a, b vectors
 *   x, y          scalars in place of a and b, which must have an entry; s one that need not
 *   f, g          the fills of a and b
 *   L, n          an index list and its length      V a vector in place of both      p an index
 * and, in calls on matrices, whose a and b are matrices:
 *   I, N          an index list that must be GrB_ALL, and its length      z an index that must be 0
 *   T, t          a GxB_SelectOp, and its scalar, which may be NULL */
static const struct {
    const char *arguments;
    mg_op_kind kind;
    mg_make make;
} forms[] = {
    [MG_FORM_MXV] = {"wmcSAad", MG_PRODUCT, MG_MAKE_DECODED},
    [MG_FORM_VXM] = {"wmcSaAd", MG_PRODUCT, MG_MAKE_DECODED},
    [MG_FORM_ADD] = {"wmcoabd", MG_POINTWISE, MG_MAKE_EITHER},
    [MG_FORM_ADD_MONOID] = {"wmceabd", MG_POINTWISE, MG_MAKE_EITHER},
    [MG_FORM_ADD_SEMIRING] = {"wmc+abd", MG_POINTWISE, MG_MAKE_EITHER},
    [MG_FORM_MULT] = {"wmcoabd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_MULT_MONOID] = {"wmceabd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_MULT_SEMIRING] = {"wmc*abd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_UNION] = {"wmcoafbgd", MG_POINTWISE, MG_MAKE_FILLED},
    [MG_FORM_APPLY] = {"wmcuad", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_BIND_FIRST] = {"wmcoxbd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_BIND_SECOND] = {"wmcoayd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_APPLY_INDEX] = {"wmciayd", MG_POINTWISE, MG_MAKE_BOTH},
    [MG_FORM_SELECT] = {"wmciayd", MG_POINTWISE, MG_MAKE_SELECTED},
    [MG_FORM_ASSIGN] = {"wmcaLnd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_ASSIGN_SCALAR] = {"wmcsLnd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_EXTRACT] = {"wmcaLnd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_SET_ELEMENT] = {"wsp", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_CLEAR] = {"w", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_REDUCE_TO_SCALAR] = {"wcMad", MG_REDUCTION, MG_MAKE_COPY},
    [MG_FORM_REDUCE_BY_OPERATOR] = {"wcBad", MG_REDUCTION, MG_MAKE_COPY},
    [MG_FORM_SUBASSIGN] = {"wmcaLnd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_SUBASSIGN_SCALAR] = {"wmcsLnd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_REMOVE_ELEMENT] = {"wp", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_EXTRACT_BY_VECTOR] = {"wmcaVd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_MXM] = {"wmcSabd", MG_MATRIX_PRODUCT, MG_MAKE_DECODED},
    [MG_FORM_TRANSPOSE] = {"wmcad", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_SELECT_OP] = {"wmcTatd", MG_POINTWISE, MG_MAKE_SELECTED},
    [MG_FORM_COPY_MATRIX] = {"wmcaININd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_FILL_MATRIX] = {"wmcsININd", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_REDUCE_ROWS] = {"wmcMad", MG_ROW_REDUCTION, MG_MAKE_COPY},
    [MG_FORM_REDUCE_ROWS_BY_OPERATOR] = {"wmcBad", MG_ROW_REDUCTION, MG_MAKE_COPY},
    [MG_FORM_SET_ENTRY] = {"wspz", MG_POINTWISE, MG_MAKE_COPY},
    [MG_FORM_REMOVE_ENTRY] = {"wpz", MG_POINTWISE, MG_MAKE_COPY},
};

mg_status mg_monoid_for_device(mg_operator *monoid)
{
    uint8_t code = monoid->code;
    if (monoid->input == MG_BOOL && (code == MG_LOR || code == MG_PLUS))
        code = MG_MAX;
    else if (monoid->input == MG_BOOL && (code == MG_LAND || code == MG_TIMES))
        code = MG_MIN;
    monoid->code = code;
    return code == MG_PLUS || code == MG_MIN || code == MG_MAX || code == MG_ANY
               ? MG_OK
               : MG_UNSUPPORTED_OPERATOR;
}

static mg_status set_constant(mg_input *input, mg_type type, const void *value)
{
    input->is_constant = true;
    input->type = type;
    memcpy(&input->word, value, mg_type_bytes(type));
    return MG_OK;
}

/* A narrow integer casts to every type as its 32-bit value does. */
static mg_status read_constant(mg_input *input, mg_c_type type, const mg_argument *value)
{
    switch (type) {
    case MG_C_BOOL:
        return set_constant(input, MG_BOOL, value);
    case MG_C_INT8:
        return set_constant(input, MG_INT32, &(int32_t){(int32_t)value->INT8});
    case MG_C_INT16:
        return set_constant(input, MG_INT32, &(int32_t){value->INT16});
    case MG_C_INT32:
        return set_constant(input, MG_INT32, value);
    case MG_C_INT64:
        return set_constant(input, MG_INT64, value);
    case MG_C_UINT8:
        return set_constant(input, MG_UINT32, &(uint32_t){value->UINT8});
    case MG_C_UINT16:
        return set_constant(input, MG_UINT32, &(uint32_t){value->UINT16});
    case MG_C_UINT32:
        return set_constant(input, MG_UINT32, value);
    case MG_C_UINT64:
        return set_constant(input, MG_UINT64, value);
    case MG_C_FP32:
        return set_constant(input, MG_FP32, value);
    case MG_C_FP64:
        return set_constant(input, MG_FP64, value);
    default:
        return MG_UNSUPPORTED_TYPE;
    }
}

static mg_status read_object(mg_input *input, void *handle)
{
    input->handle = handle;
    return handle ? MG_OK : MG_WOULD_FAIL;
}

static mg_status read_scalar(mg_op *op, mg_role role, int argument, bool needs_entry)
{
    mg_input *input = &op->inputs[role];
    input->is_scalar = true;
    input->needs_entry = needs_entry;
    return op->signature->roles[argument] == 'V'
               ? read_constant(input, op->signature->type, &op->arguments[argument])
               : read_object(input, op->arguments[argument].pointer);
}

static mg_status read_operator(mg_op *op, char letter, void *handle)
{
    if (strchr("+*S", letter))
        MG_CHECK(mg_status_of(REAL(GxB_Semiring_add, (GrB_Monoid *)&op->algebra[1], handle)));
    if (strchr("+*SeM", letter))
        op->algebra[0] = handle;
    switch (letter) {
    case 'u':
        op->inputs[MG_B].is_scalar = true; /* any value will do */
        set_constant(&op->inputs[MG_B], MG_BOOL, &(bool){false});
        return mg_unary_operator(&op->op, handle);
    case 'o':
        return mg_binary_operator(&op->op, handle);
    case 'i':
        return mg_index_operator(&op->op, handle);
    case 'T':
        return mg_select_operator(&op->op, handle);
    case 'e':
        return mg_monoid_operator(&op->op, handle);
    case '+':
        return mg_semiring_operators(&op->op, NULL, handle);
    case '*':
        return mg_semiring_operators(NULL, &op->op, handle);
    case 'M':
        MG_CHECK(mg_monoid_operator(&op->monoid, handle));
        break;
    case 'B':
        MG_CHECK(mg_binary_operator(&op->monoid, handle));
        break;
    default:
        MG_CHECK(mg_semiring_operators(&op->monoid, &op->op, handle));
    }
    return mg_monoid_for_device(&op->monoid);
}

static mg_status read_argument(mg_op *op, char letter, int i)
{
    void *pointer = op->arguments[i].pointer;
    switch (letter) {
    case 'w':
        return read_object(&op->inputs[MG_OLD], pointer);
    case 'a':
    case 'b':
        return read_object(&op->inputs[letter == 'a' ? MG_A : MG_B], pointer);
    case 'm':
        op->inputs[MG_MASK].handle = pointer;
        return MG_OK;
    case 'c':
        return pointer ? mg_binary_operator(&op->accum, pointer) : MG_OK;
    case 'd':
        MG_CHECK(mg_descriptor_read(&op->flags, pointer));
        op->arguments[i].pointer = mg_descriptor_handle(op->flags);
        return MG_OK;
    case 'A':
        op->matrix.handle = pointer;
        return pointer ? MG_OK : MG_WOULD_FAIL;
    case 'x':
    case 's':
        return read_scalar(op, MG_A, i, letter == 'x');
    case 'y':
        return read_scalar(op, MG_B, i, true);
    case 't':
        op->inputs[MG_B].is_scalar = true;
        return pointer ? read_scalar(op, MG_B, i, true)
                       : set_constant(&op->inputs[MG_B], MG_INT64, &(int64_t){0});
    case 'f':
    case 'g':
        return read_scalar(op, letter == 'f' ? MG_FILL_A : MG_FILL_B, i, true);
    case 'L':
        if (pointer != mg_all()) {
            op->region = MG_BY_INDICES;
            op->list_argument = i;
        }
        return pointer ? MG_OK : MG_WOULD_FAIL;
    case 'n':
        /* GraphBLAS takes GrB_ALL with a count of 1 for the first index alone, if it assigns a
         * scalar. Counts beyond the limit are ranges. */
        if (op->list_argument ? op->arguments[i].word == 0 || op->arguments[i].word > INT32_MAX
                              : op->arguments[i].word == 1 && op->inputs[MG_A].is_scalar)
            return MG_UNSUPPORTED_FORM;
        return MG_OK;
    case 'V':
        op->region = MG_BY_INDICES;
        return read_object(&op->inputs[MG_INDICES], pointer);
    case 'I':
        return pointer == mg_all() ? MG_OK : pointer ? MG_UNSUPPORTED_FORM : MG_WOULD_FAIL;
    case 'N':
        return MG_OK;
    case 'z':
        return op->arguments[i].word == 0 ? MG_OK : MG_WOULD_FAIL;
    case 'p':
        op->region = MG_ONE_INDEX;
        op->index = op->arguments[i].word;
        return MG_OK;
    default:
        return read_operator(op, letter, pointer);
    }
}

static void read_product(mg_op *op)
{
    bool first = op->form == MG_FORM_MXV;
    op->matrix.first = first;
    op->matrix.transposed = first ? op->flags.transpose_first : op->flags.transpose_second;
    op->matrix.used = mg_operator_reads(op->op, first);
    op->matrix.vector_used = mg_operator_reads(op->op, !first);
}

static bool has_device_form(const mg_op *op)
{
    enum { ROW_COUNT = 5, COLUMN_COUNT = 7 };
    /* The mask of a subassign is indexed by the list. */
    if (op->form == MG_FORM_SUBASSIGN || op->form == MG_FORM_SUBASSIGN_SCALAR)
        return !op->list_argument || !mg_op_is_masked(op);
    /* As for a vector, counts of 1 may stand for the first element alone. */
    return op->form != MG_FORM_FILL_MATRIX || mg_op_is_masked(op) ||
           op->arguments[ROW_COUNT].word != 1 || op->arguments[COLUMN_COUNT].word != 1;
}

static mg_status parse(mg_op *op, const mg_signature *signature, mg_form form,
                       const mg_argument *arguments)
{
    const char *letters = forms[form].arguments;
    *op = (mg_op){.signature = signature,
                  .function = signature->function,
                  .form = form,
                  .kind = forms[form].kind,
                  .make = forms[form].make,
                  .extracts = form == MG_FORM_EXTRACT || form == MG_FORM_EXTRACT_BY_VECTOR};
    memcpy(op->arguments, arguments, strlen(letters) * sizeof *arguments);
    for (int i = 0; letters[i]; i++)
        MG_CHECK(read_argument(op, letters[i], i));
    bool is_product = op->kind == MG_PRODUCT || op->kind == MG_MATRIX_PRODUCT;
    if (op->accum.code >= MG_POSITION_I || (op->op.code >= MG_POSITION_I && !is_product) ||
        (op->op.on_index > MG_OF_ROW && !signature->on_matrices))
        return MG_UNSUPPORTED_OPERATOR;
    if (op->kind == MG_REDUCTION)
        op->flags = (mg_descriptor){0}; /* it has no mask */
    if (op->kind == MG_PRODUCT)
        read_product(op);
    op->flags.replace &= mg_op_is_masked(op);
    return has_device_form(op) ? MG_OK : MG_UNSUPPORTED_FORM;
}

mg_status mg_op_parse(mg_op *op, const mg_signature *signature, const mg_argument *arguments)
{
    return parse(op, signature, signature->form, arguments);
}

mg_status mg_op_parse_columns(mg_op *op, const mg_signature *signature,
                              const mg_argument *arguments)
{
    mg_form form = signature->form == MG_FORM_MXM ? MG_FORM_MXV : signature->form;
    MG_CHECK(parse(op, signature, form, arguments));
    bool turns_a_column =
        op->flags.transpose_second || (op->flags.transpose_first && op->kind != MG_PRODUCT);
    return turns_a_column || form == MG_FORM_TRANSPOSE || op->kind == MG_ROW_REDUCTION ||
                   op->op.on_index > MG_OF_ROW
               ? MG_UNSUPPORTED_FORM
               : MG_OK;
}
