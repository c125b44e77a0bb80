/* values.h: the types and operators that the device knows.
 *
 * A value travels as a word: its own bytes in the low end of a uint64_t, and zeros above. */
#ifndef MG_VALUES_H
#define MG_VALUES_H

#include <stdint.h>

#ifdef __CUDACC__
#define MG_EVERYWHERE static inline __host__ __device__
#else
#define MG_EVERYWHERE static inline
#endif

typedef enum {
    MG_BOOL,
    MG_INT32,
    MG_UINT32,
    MG_FP32,
    MG_INT64,
    MG_UINT64,
    MG_FP64,
    MG_OTHER_TYPE
} mg_type;

MG_EVERYWHERE uint32_t mg_type_bytes(uint32_t type)
{
    return type == MG_BOOL ? 1 : type < MG_INT64 ? 4 : 8;
}

MG_EVERYWHERE int mg_type_is_float(uint32_t type)
{
    return type == MG_FP32 || type == MG_FP64;
}

/* The unary operators that are a function of C's maths library, as F(opcode, function). */
// clang-format off
#define MG_ROUNDING_FUNCTIONS(F) F(CEIL, ceil) F(FLOOR, floor) F(ROUND, round) F(TRUNC, trunc)
#define MG_INEXACT_FUNCTIONS(F)                                                                    \
    F(EXP, exp) F(EXP2, exp2) F(EXPM1, expm1) F(CBRT, cbrt)                                        \
    F(LOG, log) F(LOG2, log2) F(LOG10, log10) F(LOG1P, log1p)                                      \
    F(SIN, sin) F(COS, cos) F(TAN, tan) F(ASIN, asin) F(ACOS, acos) F(ATAN, atan)                  \
    F(SINH, sinh) F(COSH, cosh) F(TANH, tanh) F(ASINH, asinh) F(ACOSH, acosh) F(ATANH, atanh)
#define MG_OPCODE_NAME(name, function) MG_##name,

typedef enum {
    MG_NO_OPERATOR,
    /* f(x, y). As a unary operator, FIRST is the identity and PAIR is 1. */
    MG_FIRST,
    MG_SECOND,
    MG_PAIR,
    MG_ANY,
    MG_PLUS,
    MG_MINUS,
    MG_RMINUS,
    MG_TIMES,
    MG_DIV,
    MG_RDIV,
    MG_MIN,
    MG_MAX,
    MG_LOR,
    MG_LAND,
    MG_LXOR,
    MG_EQ,
    MG_NE,
    MG_LT,
    MG_LE,
    MG_GT,
    MG_GE,
    MG_POW,
    /* f(x) */
    MG_AINV,
    MG_MINV,
    MG_ABS,
    MG_LNOT,
    MG_SQRT,
    MG_SIGNUM,
    MG_ISNAN,
    MG_ISINF,
    MG_ISFINITE,
    MG_ROUNDING_FUNCTIONS(MG_OPCODE_NAME)
    MG_INEXACT_FUNCTIONS(MG_OPCODE_NAME)
    /* For the term x(i, k) * y(k, j) of a product: that index, plus the operator's offset. */
    MG_POSITION_I,
    MG_POSITION_K,
    MG_POSITION_J
} mg_opcode;
// clang-format on

/* Whether it is one of kernels/steps/math.cuh. */
MG_EVERYWHERE int mg_is_math(uint32_t code)
{
    return code == MG_POW || (code >= MG_SIGNUM && code < MG_POSITION_I);
}

/* What an index operator takes as its x, in place of the value of entry (i, j): i, j or j - i. */
typedef enum { MG_OF_VALUE, MG_OF_ROW, MG_OF_COLUMN, MG_OF_DIAGONAL } mg_index_kind;

typedef struct {
    uint8_t code;     /* mg_opcode */
    uint8_t input;    /* mg_type of x and y */
    uint8_t output;   /* mg_type */
    uint8_t offset;   /* of a position */
    uint8_t on_index; /* mg_index_kind; only MG_OF_ROW in a call on vectors */
} mg_operator;

/* Whether its result may differ from the CPU's in the last bits. */
MG_EVERYWHERE int mg_is_inexact(mg_operator op)
{
    return mg_type_is_float(op.input) &&
           (op.code == MG_POW || (op.code >= MG_EXP && op.code < MG_POSITION_I));
}

#endif
