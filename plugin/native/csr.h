/* csr.h: a rectangular matrix in compressed sparse row form, on GraphBLAS's arrays or on ours.
 * native/operand.h gives one for a GraphBLAS matrix of any format. */
#ifndef MG_NATIVE_CSR_H
#define MG_NATIVE_CSR_H

#include <string.h>

#include "native/context.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an index is read by its first half");

typedef uint32_t __attribute__((may_alias)) mg_index_half;

/* Rows and columns are below 2^31, and entries below 2^38. Each row is sorted, unless a function
 * says otherwise. Hot loops take a copy of this struct, which the compiler can keep in registers.
 */
typedef struct {
    union {
        uint32_t rows;
        uint32_t vertices; /* the same, where the matrix is a graph */
    };
    uint32_t columns;
    uint64_t entries;
    mg_integers offsets;
    /* An index fits 32 bits, so one loop serves both of GraphBLAS's index sizes: it reads every
     * 32-bit word if `stride` is 1, and the low half of every 64-bit word if it is 2. */
    const mg_index_half *indices;
    uint64_t stride;
    const void *values;  /* in the type of the matrix; only if they were asked for */
    uint64_t value_mask; /* 0 if one value stands for all entries, and otherwise all ones */
} mg_csr;

/* From arrays of our own. */
static inline mg_csr mg_csr_of(uint32_t rows, uint32_t columns, const uint64_t *offsets,
                               const uint32_t *indices, const void *values)
{
    return (mg_csr){{rows},  columns, offsets[rows], {offsets, true},
                    indices, 1,       values,        UINT64_MAX};
}

/* to[i] = from[j], for values of 1, 4 or 8 bytes. Each case compiles to one move. */
static inline void mg_copy_value(void *to, uint64_t i, const void *from, uint64_t j, size_t bytes)
{
    if (bytes == 8)
        memcpy((char *)to + i * 8, (const char *)from + j * 8, 8);
    else if (bytes == 4)
        memcpy((char *)to + i * 4, (const char *)from + j * 4, 4);
    else
        ((char *)to)[i] = ((const char *)from)[j];
}

static inline uint64_t mg_row_start(const mg_csr *A, uint64_t row)
{
    return mg_integer(A->offsets, row);
}

static inline uint32_t mg_row_length(const mg_csr *A, uint64_t row)
{
    return (uint32_t)(mg_row_start(A, row + 1) - mg_row_start(A, row));
}

/* The column of an entry. */
static inline uint32_t mg_neighbor(const mg_csr *A, uint64_t entry)
{
    return A->indices[entry * A->stride];
}

/* These accept positions past the end. They are forced inline because GCC takes a function that
 * only prefetches for one without effect, and drops the call. */
MG_SPECIALIZED void mg_prefetch_offset(const mg_csr *A, uint64_t row)
{
    __builtin_prefetch((const char *)A->offsets.at + row * (A->offsets.wide ? 8 : 4));
}

MG_SPECIALIZED void mg_prefetch_entry(const mg_csr *A, uint64_t entry)
{
    __builtin_prefetch((const void *)((uintptr_t)A->indices + entry * A->stride * 4));
}

/* Fetches memory that is read once, past the outer caches, which are left to the vectors. */
MG_SPECIALIZED void mg_prefetch_once(const void *array, uint64_t byte)
{
    __builtin_prefetch((const void *)((uintptr_t)array + byte), 0, 0);
}

/* The same for the first few cache lines of elements [first, end) of an array. */
MG_SPECIALIZED void mg_prefetch_span(const void *array, uint64_t size, uint64_t first, uint64_t end)
{
    for (uint64_t line = 0; line < 6; line++) {
        uint64_t byte = first * size + 64 * line;
        mg_prefetch_once(array, byte < end * size ? byte : end * size);
    }
}

/* For a loop that is at position i of a list of rows: fetches what it will need a little later. */
MG_SPECIALIZED void mg_prefetch_rows(const mg_csr *A, const uint32_t *rows, uint64_t i,
                                     uint64_t end)
{
    if (i + 16 < end)
        mg_prefetch_offset(A, rows[i + 16]);
    if (i + 8 < end)
        mg_prefetch_entry(A, mg_row_start(A, rows[i + 8]));
}

/* Builds A' as a layout, with sorted rows, and with values of this size, or none if it is 0. */
mg_status mg_csr_transpose(mg_csr *transpose, mg_native_context *context, const mg_csr *A,
                           size_t value_bytes);

/* Gives A 32-bit indices, in the call's scratch. That repays if each is read several times. */
mg_status mg_csr_narrow(mg_csr *A, mg_native_context *context);

/* The first position in [first, end), which lie in one row, whose column is at least this. */
static inline uint64_t mg_seek_column(const mg_csr *A, uint64_t first, uint64_t end,
                                      uint32_t column)
{
    uint64_t length = end - first;
    for (; length > 1; length -= length / 2)
        first += length / 2 & -(uint64_t)(mg_neighbor(A, first + length / 2 - 1) < column);
    return first + (length && mg_neighbor(A, first) < column);
}

/* ---- Dividing the rows among threads ---- */

/* A row counts as this many entries besides its own. */
enum { MG_ROW_WORK = 4 };

static inline uint64_t mg_graph_work(const mg_csr *A)
{
    return A->entries + (uint64_t)MG_ROW_WORK * A->rows;
}

/* The first row that has at least this much work before it, or the number of rows. */
uint32_t mg_row_at_work(const mg_csr *A, uint64_t work);

/* As mg_team_for over the rows, in chunks of about equal work. A chunk may be empty. */
void mg_team_for_rows(mg_thread_team *team, const mg_csr *A, mg_loop_body *body, void *context);

/* The same in small chunks, for a loop whose time for an entry is long or very uneven. */
void mg_team_for_few_rows(mg_thread_team *team, const mg_csr *A, mg_loop_body *body, void *context);

/* The row in which an entry lies. */
static inline uint32_t mg_row_of_entry(const mg_csr *A, uint64_t entry)
{
    return (uint32_t)mg_lower_bound(A->offsets, 0, A->rows, entry + 1) - 1;
}

/* Entry number i of `samples`, which are spread evenly but on no regular pattern. */
static inline uint64_t mg_sampled_entry(uint64_t entries, uint64_t i, uint64_t samples)
{
    uint64_t stride = entries / samples;
    return i * stride + (i * UINT64_C(0x9e3779b97f4a7c15) >> 20) % stride;
}

/* ---- Row lengths ---- */

typedef struct {
    uint32_t longest;
    /* The mean length of the row that an entry lies in. It is about the mean length if lengths are
     * even, and far above it if there are hubs. */
    double typical;
} mg_row_lengths;

mg_row_lengths mg_measure_rows(mg_thread_team *team, const mg_csr *A);

/* Numbers the rows by falling length: rank[v] is the new number of v. The length counts the rows of
 * `second` too, unless that is NULL. Lengths above 64 are compared only roughly. The result does
 * not depend on the threads. */
mg_status mg_rank_rows(uint32_t *rank, mg_native_context *context, const mg_csr *A,
                       const mg_csr *second);

#endif
