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
    /* f(x) */
    MG_AINV,
    MG_MINV,
    MG_ABS,
    MG_LNOT,
    MG_SQRT,
    /* For the term x(i, k) * y(k, j) of a product: that index, plus the operator's offset. */
    MG_POSITION_I,
    MG_POSITION_K,
    MG_POSITION_J
} mg_opcode;

typedef struct {
    uint8_t code;     /* mg_opcode */
    uint8_t input;    /* mg_type of x and y */
    uint8_t output;   /* mg_type */
    uint8_t offset;   /* of a position */
    uint8_t on_index; /* an index operator whose x is the entry's index, not its value */
} mg_operator;

#endif
