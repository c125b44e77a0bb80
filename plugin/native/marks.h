/* marks.h: intersects rows by marking the columns of one in a map of bytes, and then looking up
 * those of others. That takes the time of the shorter row and has no branch to mispredict. */
#ifndef MG_NATIVE_MARKS_H
#define MG_NATIVE_MARKS_H

#include "native/csr.h"

MG_SPECIALIZED void mg_mark_row(uint8_t *marks, const mg_csr *A, uint64_t row, uint8_t mark)
{
    const uint64_t stride = A->stride;
    const mg_index_half *end = A->indices + mg_row_start(A, row + 1) * stride;
    for (const mg_index_half *at = A->indices + mg_row_start(A, row) * stride; at < end;
         at += stride)
        marks[*at] = mark;
}

/* The mark of element k of an array of columns, which have 16 bits, or else are as in mg_csr. */
MG_SPECIALIZED uint32_t mg_mark_at(const uint8_t *marks, const void *columns, uint64_t k,
                                   uint64_t stride, bool has_16_bits)
{
    return marks[has_16_bits ? ((const uint16_t *)columns)[k]
                             : ((const mg_index_half *)columns)[k * stride]];
}

MG_SPECIALIZED uint32_t mg_sum_marks(const uint8_t *marks, const void *columns, uint64_t first,
                                     uint64_t end, uint64_t stride, bool has_16_bits)
{
#define MARK(k) mg_mark_at(marks, columns, k, stride, has_16_bits)
    uint32_t count = 0;
    for (; first + 4 <= end; first += 4)
        count += (MARK(first) + MARK(first + 1)) + (MARK(first + 2) + MARK(first + 3));
    const uint64_t left = end - first;
    if (__builtin_expect(end < 3, 0))
        return (left > 0 ? MARK(first) : 0) + (left > 1 ? MARK(first + 1) : 0);
    /* The last three are always read, and only those that are left count. */
    return count + (MARK(end - 3) & (left > 2)) + (MARK(end - 2) & (left > 1)) +
           (MARK(end - 1) & (left > 0));
#undef MARK
}

/* How many of the entries [first, end) have a column whose mark is 1. */
MG_SPECIALIZED uint32_t mg_count_marked(const uint8_t *marks, const mg_csr *A, uint64_t first,
                                        uint64_t end)
{
    return mg_sum_marks(marks, A->indices, first, end, A->stride, false);
}

/* The same for a copy of the columns in 16 bits. */
MG_SPECIALIZED uint32_t mg_count_marked_16(const uint8_t *marks, const uint16_t *columns,
                                           uint64_t first, uint64_t end)
{
    return mg_sum_marks(marks, columns, first, end, 1, true);
}

/* A step of a merge, for rows that are too short or too seldom met to mark. Advances *i and *j to
 * the next column that both have, and returns false if there is none. */
MG_SPECIALIZED bool mg_next_common(const mg_csr *A, uint64_t *i, uint64_t i_end, const mg_csr *B,
                                   uint64_t *j, uint64_t j_end)
{
    while (*i < i_end && *j < j_end) {
        uint32_t a = mg_neighbor(A, *i), b = mg_neighbor(B, *j);
        if (a == b)
            return true;
        *i += a < b;
        *j += b < a;
    }
    return false;
}

#endif
