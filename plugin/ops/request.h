/* request.h: one GraphBLAS operation, C<M> = accum(C, T), parsed and checked.
 *
 * A request describes the call and nothing else: it does not say who runs it, and building one
 * changes no object. Vectors are n-by-1 and scalars 1-by-1, so one set of dimension checks serves
 * all. */
#ifndef MG_REQUEST_H
#define MG_REQUEST_H

#include "backend/operation.h"
#include "host/operators.h"

/* What T is. */
typedef enum {
    MG_ELEMENTWISE,    /* made entry by entry: eWise, apply, select, assign, extract, transpose */
    MG_REDUCTION,      /* the sum of all entries of A, a scalar */
    MG_PRODUCT,        /* matrix * A, where A is a vector: GrB_mxv and GrB_vxm */
    MG_MATRIX_PRODUCT, /* A * B */
    MG_ROW_REDUCTION,  /* the sum of each row of A */
    MG_FROM_TUPLES     /* GrB_Matrix_build; A is the scalar of GxB_Matrix_build_Scalar */
} mg_op_kind;

/* The positions of a build's arguments, which a request holds unchecked. */
enum { MG_TUPLE_ROWS = 1, MG_TUPLE_COLUMNS, MG_TUPLE_VALUES, MG_TUPLE_COUNT, MG_TUPLE_DUP };

typedef struct {
    void *handle;           /* NULL for a constant, or an operand that the call lacks */
    uint64_t rows, columns; /* after the transposition */
    uint64_t word;          /* the value of a constant */
    mg_type type;
    bool transposed;
    bool values_read; /* the result depends on its values, or for the output on its old entries */
    bool is_scalar;   /* it stands at every index */
    bool needs_entry; /* the call fails if this scalar is empty */
    bool is_constant; /* a C value, rather than an object */
} mg_request_operand;

typedef struct {
    /* The call itself, so that the library can run it later. Its descriptor is replaced by a
     * built-in one, which the program cannot free or change. */
    const mg_signature *signature;
    mg_argument arguments[MG_MAX_OP_ARGUMENTS];
    mg_function function; /* that the report counts it as */
    void *algebra[2];     /* its monoid and semiring, which the program may free */

    mg_form form;
    mg_op_kind kind;
    mg_combination combination;
    mg_request_operand operands[MG_OPERANDS];
    /* Only for MG_PRODUCT. GrB_vxm's u' * A is held as A' * u, with the matrix transposed. */
    mg_request_operand matrix;
    bool matrix_first; /* the matrix's entry is the multiplier's x, as in GrB_mxv */

    /* A Boolean monoid is always named MAX, for LOR, or MIN, for LAND. */
    mg_operator op, accum, monoid;
    mg_descriptor desc;

    mg_region region;
    uint64_t index;    /* of MG_ONE_INDEX */
    int list_argument; /* the position of the index list among the arguments, or 0 */
    bool extracts;     /* the list names indices of A, not of the output */
} mg_request;

static inline bool mg_request_is_masked(const mg_request *request)
{
    return request->operands[MG_MASK].handle || request->desc.complement;
}

/* Whether the result is confined to the pattern of the mask. */
static inline bool mg_request_has_bounding_mask(const mg_request *request)
{
    return request->operands[MG_MASK].handle && !request->desc.complement;
}

/* Whether anything of the output's old contents can reach the result. */
static inline bool mg_request_keeps_old(const mg_request *request)
{
    return request->accum.code || (request->region != MG_EVERY_INDEX && !request->extracts) ||
           (mg_request_is_masked(request) && !request->desc.replace);
}

/* C<C, structural> = T replaces or deletes every entry of C. */
static inline bool mg_request_overwrites_own_pattern(const mg_request *request)
{
    return request->operands[MG_MASK].handle == request->operands[MG_OUTPUT].handle &&
           request->desc.structural && !request->desc.complement && !request->accum.code &&
           request->region == MG_EVERY_INDEX;
}

/* Whether an operator looks at the value of its x, or else of its y. */
static inline bool mg_operator_reads(mg_operator op, bool x)
{
    return op.code != MG_PAIR && op.code < MG_POSITION_I && op.code != (x ? MG_SECOND : MG_FIRST) &&
           !(x && op.on_index);
}

/* Whether it is TRIL or TRIU. */
static inline bool mg_selects_triangle(mg_operator op)
{
    return op.on_index == MG_OF_DIAGONAL && (op.code == MG_LE || op.code == MG_GE);
}

/* Renames a Boolean LOR or PLUS to MAX, and LAND or TIMES to MIN. */
void mg_name_boolean_operator(mg_operator *op);

/* Parses a call, reads the dimensions and types of its objects, and makes GraphBLAS's checks of
 * them. MG_WOULD_FAIL leaves the error to the library. It fails for a user-defined operator, but
 * not for a user-defined type, which is MG_OTHER_TYPE. It may be called with the device lock. */
mg_status mg_request_make(mg_request *request, const mg_signature *signature,
                          const mg_argument *arguments);

/* The first half of that: all but the dimensions and types of objects. */
mg_status mg_request_parse(mg_request *request, const mg_signature *signature,
                           const mg_argument *arguments);

/* Clients such as Julia keep their vectors in n-by-1 matrices. If the request is such a call, this
 * gives the same call on vectors, and returns true. */
bool mg_request_as_vectors(mg_request *on_vectors, const mg_request *request);

/* Replaces each GrB_Scalar among the inputs by its value. No lock may be held. */
mg_status mg_request_read_scalars(mg_request *request);

#endif
