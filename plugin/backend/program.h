/* program.h: queued operations as instructions, for the kernel "program".
 *
 * Every operation ends in a MAP instruction, w<mask> accum= t, which works index by index and in
 * place, so w may be any of its own inputs. A product first adds up t in the accumulators, a vector
 * of words that is zero between products. A reduction adds up t in a header. */
#ifndef MG_PROGRAM_H
#define MG_PROGRAM_H

#include <stdbool.h>

#include "backend/layouts.h"
#include "backend/vectors.h"

typedef enum {
    MG_NO_ENTRIES,
    MG_ONE_VALUE,   /* `word`, at every index */
    MG_FROM_HEADER, /* one of those two, as an earlier instruction's header says: a scalar */
    MG_SOME_STORED,
    MG_ALL_STORED /* known to be full, so its bytes need not be read */
} mg_source;

typedef struct {
    mg_storage storage;
    uint64_t word;
    uint16_t header;
    uint8_t source, type;
} mg_operand;

typedef enum {
    MG_OLD, /* w before the instruction */
    MG_MASK,
    MG_A,
    MG_B,
    MG_FILL_A,
    MG_FILL_B,
    MG_INDICES, /* for MG_BY_INDICES: a UINT32 vector like w, of where in `a` each entry comes from
                 */
    MG_OPERANDS
} mg_role;

/* How t is made. */
typedef enum {
    MG_MAKE_COPY,     /* a */
    MG_MAKE_DECODED,  /* a, which holds the monoid's accumulators */
    MG_MAKE_SELECTED, /* a, where op(a, b) is true */
    MG_MAKE_BOTH,     /* op(a, b), where both have an entry; also apply, with a scalar for one */
    MG_MAKE_EITHER,   /* the same, or else the one that has an entry */
    MG_MAKE_FILLED    /* op(a, b) where either has an entry, the other's fill standing in */
} mg_make;

/* Where w is assigned. Elsewhere only the mask and `replace` change it. */
typedef enum { MG_EVERY_INDEX, MG_ONE_INDEX, MG_BY_INDICES } mg_region;

typedef enum {
    MG_DO_CLEAR,    /* empties new storage */
    MG_DO_MAP,      /* w<mask> accum= t */
    MG_DO_REDUCE,   /* the header's word = the sum of t */
    MG_DO_PREPARE,  /* clears the accumulators, which are `old`, and queues or spreads a */
    MG_DO_MULTIPLY, /* accumulators = the matrix times a; `old` has the preparation's header */
} mg_instruction_kind;

typedef struct {
    mg_csr pull, push;    /* rows of the result's indices, and of a's; either may be absent */
    mg_row_blocks blocks; /* of `pull`; optional */
    void *work;           /* the frontier queue, or a in floating point */
    uint32_t dirty;       /* accumulators that the last product may have left */
    bool matrix_first;    /* the multiplier's x is the matrix's entry */
    bool uses_matrix, uses_vector; /* their values */
    bool is_sum;                   /* a floating-point sum, by the steps of sums.cuh */
} mg_product;

typedef struct {
    mg_operand operands[MG_OPERANDS];
    mg_storage out; /* none for a scalar */
    mg_product product;
    uint32_t size; /* indices to work on: of w, or of a in a reduction or a preparation */
    uint32_t index;
    uint16_t header; /* that it writes; zero until then */
    uint8_t kind, make, region, out_type;
    mg_operator op, accum;
    mg_operator monoid; /* MG_PLUS, MG_MIN, MG_MAX or MG_ANY */
    bool replace, complement, structural;
    /* It visits every index, in the same thread as any other sweep of its size does, and reads no
     * stored vector's header. So sweeps need no barriers between them. Any other instruction
     * chooses between the lists and a pass over every index, and gives w a list if it can. */
    bool sweeps;
    bool barrier; /* earlier instructions must finish first */
} mg_instruction;

typedef struct {
    const mg_instruction *instructions;
    mg_header *headers;
    uint32_t first, end; /* instructions to run; more than one needs a cooperative launch */
} mg_program_args;

#endif
