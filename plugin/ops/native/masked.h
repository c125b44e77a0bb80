/* masked.h: the parts of a masked product, T<M> = A * B.
 *
 * T fits in the pattern of M, so it is first computed as a count and a sum for each entry of M, and
 * then compacted. The lines of M are its rows or its columns, whichever it stores together. */
#ifndef MG_OPS_NATIVE_MASKED_H
#define MG_OPS_NATIVE_MASKED_H

#include "native/csr.h"

typedef struct {
    /* Entry (i, j) of M's lines is the dot product of line i of `left` with line j of `right`. */
    mg_csr M, left, right;
    size_t mask_value_bytes; /* 0 if every entry of M allows a result */
    /* Positions in MG_NATIVE_SEMIRINGS, with `left` as the multiplier's x, and with `right`. */
    int semirings[2];
    mg_type type;
    bool reads_left, reads_right; /* their values, which then have that type */
    bool has_short_lines; /* on average, so mg_masked_short_lines is worth trying; left and right
                             have one stride */
    bool searches;        /* mg_masked_search_line can be used */
    const uint16_t *right_in_16_bits; /* a copy of its columns, or NULL; never with sums */

    uint32_t *counts; /* of the terms, for each entry of M; 0 at the start */
    void *sums;       /* likewise, or NULL if only the counts are wanted */
} mg_masked_product;

/* As in GraphBLAS, a mask's value is true if any of its bits is set, so -0.0 is true. */
static inline bool mg_mask_allows(const mg_csr *M, uint64_t entry, size_t value_bytes)
{
    uint64_t word = 0;
    mg_copy_value(&word, 0, M->values, entry & M->value_mask, value_bytes);
    return word != 0;
}

/* For a loop that is at entry e of the mask: fetches the lines of B that it will soon need, or
 * those of its 16-bit copy unless that is NULL. */
MG_SPECIALIZED void mg_masked_prefetch(const mg_csr *M, const mg_csr *B, uint64_t e,
                                       const uint16_t *shortened)
{
    enum { LINE_AHEAD = 6, OFFSET_AHEAD = 2 * LINE_AHEAD };
    if (e + OFFSET_AHEAD >= M->entries)
        return;
    mg_prefetch_offset(B, mg_neighbor(M, e + OFFSET_AHEAD));
    const uint64_t later = mg_row_start(B, mg_neighbor(M, e + LINE_AHEAD));
    if (shortened) {
        __builtin_prefetch(shortened + later);
    } else {
        mg_prefetch_entry(B, later);
        mg_prefetch_entry(B, later + 16);
    }
}

/* Fills in the counts and sums, for any operands. */
mg_status mg_masked_dots(mg_native_context *context, const mg_masked_product *product);

/* Fills in the counts of lines [first, end) of a structural mask. It gives up, and returns false,
 * on meeting a long line of any operand. */
bool mg_masked_short_lines(const mg_masked_product *product, uint64_t first, uint64_t end);

/* Fills in the counts of line i, if product->searches. It gives up, and returns false, if that line
 * of `left` does not fit in two registers, or meets one with more than `longest` entries. */
bool mg_masked_search_line(const mg_masked_product *product, uint64_t i, uint64_t longest);

/* Makes context->results[0] of the entries that have a term. Their values are *iso_value if that is
 * given, or else the sums, or else the counts. It overwrites the counts. */
mg_status mg_masked_compact(mg_native_context *context, const mg_masked_product *product,
                            const void *iso_value, bool by_row);

#endif
