/* Counts the terms of one line of a masked product T<M> = A*B by binary search, with AVX-512.
 *
 * A line of A that has up to 32 columns fits in two registers. Sixteen columns of B's line are then
 * searched for at once, in five steps that are each a permutation. That takes about half the time
 * of marking the line and looking them up in memory, and has fewer branches to mispredict. If
 * columns fit in 16 bits, a register has twice the lanes. */
#include "ops/native/masked.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL MG_AVX512 MG_SPECIALIZED

/* The ways in which B's columns are stored, by their bits. */
typedef enum { IN_16, IN_32, IN_64 } width;

typedef struct {
    __m512i low, high; /* ascending, and all ones past the end */
} sorted_line;

KERNEL uint64_t lanes_of(width bits)
{
    return bits == IN_16 ? 32 : 16;
}

/* A mask of the lanes for entries [first, end), which may be more than there are, or none. */
KERNEL uint32_t lanes_for(uint64_t first, uint64_t end)
{
    const uint64_t count = end > first ? end - first : 0;
    return _bzhi_u32(UINT32_MAX, count < 32 ? (unsigned)count : 32);
}

/* The columns of up to 16 of the entries [first, end). Nothing past them is read. */
KERNEL __m512i load_columns(const mg_csr *A, uint64_t first, uint64_t end, uint64_t stride)
{
    const __m512i none = _mm512_set1_epi32(-1);
    const uint32_t lanes = lanes_for(first, end);
    const char *at = (const char *)((uintptr_t)A->indices + first * stride * 4);
    if (stride == 1)
        return _mm512_mask_loadu_epi32(none, (__mmask16)lanes, at);
    return _mm512_permutex2var_epi32(
        _mm512_mask_loadu_epi64(none, (__mmask8)lanes, at),
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
        _mm512_mask_loadu_epi64(none, (__mmask8)(lanes >> 8), at + sizeof(__m512i)));
}

KERNEL __m512i load_half_of_line(const mg_csr *A, uint64_t first, uint64_t end, width bits)
{
    const __m512i columns = load_columns(A, first, end, A->stride);
    if (bits != IN_16)
        return columns;
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvtepi32_epi16(columns)),
                              _mm512_cvtepi32_epi16(load_columns(A, first + 16, end, A->stride)),
                              1);
}

/* The lanes whose column is in the line. Each step halves the range that a lane's column may lie
 * in, until only `middle` and the place after it are left. */
KERNEL uint32_t search_32(sorted_line line, __m512i columns)
{
    __m512i middle = _mm512_set1_epi32(15);
    for (int half = 8; half > 0; half /= 2) {
        const __m512i step = _mm512_set1_epi32(half);
        const __mmask16 is_beyond = _mm512_cmplt_epu32_mask(
            _mm512_permutex2var_epi32(line.low, middle, line.high), columns);
        middle = _mm512_mask_add_epi32(_mm512_sub_epi32(middle, step), is_beyond, middle, step);
    }
    const __m512i next = _mm512_add_epi32(middle, _mm512_set1_epi32(1));
    return _mm512_cmpeq_epi32_mask(_mm512_permutex2var_epi32(line.low, middle, line.high),
                                   columns) |
           _mm512_cmpeq_epi32_mask(_mm512_permutex2var_epi32(line.low, next, line.high), columns);
}

KERNEL uint32_t search_16(sorted_line line, __m512i columns)
{
    __m512i middle = _mm512_set1_epi16(31);
    for (short half = 16; half > 0; half /= 2) {
        const __m512i step = _mm512_set1_epi16(half);
        const __mmask32 is_beyond = _mm512_cmplt_epu16_mask(
            _mm512_permutex2var_epi16(line.low, middle, line.high), columns);
        middle = _mm512_mask_add_epi16(_mm512_sub_epi16(middle, step), is_beyond, middle, step);
    }
    const __m512i next = _mm512_add_epi16(middle, _mm512_set1_epi16(1));
    return _mm512_cmpeq_epi16_mask(_mm512_permutex2var_epi16(line.low, middle, line.high),
                                   columns) |
           _mm512_cmpeq_epi16_mask(_mm512_permutex2var_epi16(line.low, next, line.high), columns);
}

KERNEL bool search_line(const mg_masked_product *product, uint64_t i, uint64_t longest, width bits)
{
    const mg_csr *A = &product->left;
    const uint64_t a = mg_row_start(A, i), a_end = mg_row_start(A, i + 1);
    if (a_end - a > 2 * lanes_of(bits))
        return false;
    const sorted_line line = {load_half_of_line(A, a, a_end, bits),
                              load_half_of_line(A, a + lanes_of(bits), a_end, bits)};
    mg_csr M = product->M, B = product->right;
    B.stride = bits == IN_64 ? 2 : 1;
    const uint16_t *shortened = bits == IN_16 ? product->right_in_16_bits : NULL;
    uint32_t *counts = product->counts;
    for (uint64_t e = mg_row_start(&M, i), last = mg_row_start(&M, i + 1); e < last; e++) {
        mg_masked_prefetch(&M, &B, e, shortened);
        const uint32_t j = mg_neighbor(&M, e);
        uint64_t b = mg_row_start(&B, j), b_end = mg_row_start(&B, j + 1);
        if (b_end - b > longest)
            return false;
        uint32_t count = 0;
        do {
            const uint32_t lanes = lanes_for(b, b_end);
            const uint32_t found =
                bits == IN_16 ? search_16(line, _mm512_maskz_loadu_epi16(lanes, shortened + b))
                              : search_32(line, load_columns(&B, b, b_end, B.stride));
            count += (uint32_t)__builtin_popcount(found & lanes);
            b += lanes_of(bits);
        } while (b < b_end);
        counts[e] = count;
    }
    return true;
}

MG_AVX512 bool mg_masked_search_line(const mg_masked_product *product, uint64_t i, uint64_t longest)
{
    return product->right_in_16_bits    ? search_line(product, i, longest, IN_16)
           : product->right.stride == 1 ? search_line(product, i, longest, IN_32)
                                        : search_line(product, i, longest, IN_64);
}
#else
bool mg_masked_search_line(const mg_masked_product *product, uint64_t i, uint64_t longest)
{
    (void)product, (void)i, (void)longest;
    return false;
}
#endif
