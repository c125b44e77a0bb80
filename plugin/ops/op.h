/* op.h: one call of a single operation, from its arguments to its entry in the queue. */
#ifndef MG_OP_H
#define MG_OP_H

#include "backend/program.h"
#include "host/operators.h"
#include "residency/mirror.h"
#include "residency/vector.h"

typedef enum {
    MG_POINTWISE,
    MG_REDUCTION, /* to a scalar */
    MG_PRODUCT,   /* of a matrix and a vector */
    /* These two are never queued. See matrix/call.h. */
    MG_MATRIX_PRODUCT,
    MG_ROW_REDUCTION
} mg_op_kind;

typedef struct {
    void *handle;     /* NULL for a constant, or an operand that the call lacks */
    bool is_scalar;   /* it stands at every index */
    bool needs_entry; /* the call fails if it is empty */
    bool is_constant;
    mg_type type; /* of a constant */
    uint64_t word;
    mg_vector *vector;      /* once bound */
    mg_nvals_bounds bounds; /* as the calls before this one leave it */
} mg_input;

typedef struct {
    /* The call, so that the CPU can replay it. It names nothing that the program can free or change
     * while it is queued. */
    const mg_signature *signature;
    mg_argument arguments[MG_MAX_OP_ARGUMENTS];
    mg_function function; /* that it is counted as */
    int list_argument;    /* the position of an index list, or 0 */
    GrB_Index *list_copy;
    void *algebra[2]; /* its monoid and semiring, which the program may free */
    bool weighed;     /* auto mode has already compared its costs */

    mg_form form;
    mg_op_kind kind;
    mg_make make;
    mg_region region;
    bool extracts; /* the list names indices of a, not of w */
    uint64_t index;
    mg_input inputs[MG_OPERANDS]; /* MG_OLD is w */
    mg_operator op, accum, monoid;
    mg_descriptor flags;

    struct {
        GrB_Matrix handle;
        bool first, transposed; /* it is the multiplier's x; the descriptor transposes it */
        bool used, vector_used; /* the multiplier looks at its values, and at the vector's */
        mg_mirror *mirror;
        mg_orientation pull; /* the orientation whose rows are indices of w */
    } matrix;

    mg_nvals_bounds result;
    bool sweeps; /* it visits every index, whatever lists its operands have, and w gets no list */
} mg_op;

static inline mg_vector *mg_op_output(const mg_op *op)
{
    return op->inputs[MG_OLD].vector;
}

static inline bool mg_op_is_masked(const mg_op *op)
{
    return op->inputs[MG_MASK].handle || op->flags.complement;
}

/* Whether anything of w's old contents can reach the result. */
static inline bool mg_op_keeps_old(const mg_op *op)
{
    return op->accum.code || (op->region != MG_EVERY_INDEX && !op->extracts) ||
           (mg_op_is_masked(op) && !op->flags.replace);
}

/* w<w, structural> = t replaces or deletes every entry of w. */
static inline bool mg_op_overwrites_own_pattern(const mg_op *op)
{
    return op->inputs[MG_MASK].handle == op->inputs[MG_OLD].handle && op->flags.structural &&
           !op->flags.complement && !op->accum.code && op->region == MG_EVERY_INDEX;
}

/* Whether an operator looks at the value of its x, or else of its y. */
static inline bool mg_operator_reads(mg_operator op, bool x)
{
    return op.code != MG_PAIR && op.code < MG_POSITION_I && op.code != (x ? MG_SECOND : MG_FIRST) &&
           !(x && op.on_index);
}

/* The orientation of a product's matrix whose rows are indices of the input. */
static inline mg_orientation mg_op_push(const mg_op *op)
{
    return op->matrix.pull == MG_STORED ? MG_TRANSPOSED : MG_STORED;
}

/* The layouts of one orientation that its multiplier needs. */
static inline mg_layouts mg_op_layouts(const mg_op *op, mg_orientation orientation)
{
    return mg_layout(orientation, op->matrix.used ? MG_VALUES : MG_PATTERN);
}

/* Reads the arguments, and recognises the operators. Needs no lock. */
mg_status mg_op_parse(mg_op *op, const mg_signature *signature, const mg_argument *arguments);

/* The same for a call on matrices of one column each, so as to queue it as one on vectors. */
mg_status mg_op_parse_columns(mg_op *op, const mg_signature *signature,
                              const mg_argument *arguments);

/* Gives the monoid's operator the code that the device knows it by. */
mg_status mg_monoid_for_device(mg_operator *monoid);

/* The rest need the device lock, and that no object of the call has pending work. */

/* Finds the records, makes the checks that GraphBLAS would, and works out the bounds. */
mg_status mg_op_bind(mg_op *op);

/* Whether it needs a scalar that queued calls may leave empty. They must run first. */
bool mg_op_awaits_scalar(const mg_op *op);

/* Copies the index list, and makes the MG_INDICES operand from it. */
mg_status mg_op_take_list(mg_op *op);

/* Sets op->result and op->sweeps from the inputs' bounds. */
void mg_op_infer_bounds(mg_op *op);

#endif
