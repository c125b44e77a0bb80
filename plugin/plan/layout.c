/* layout.c: the hash of a matrix's structure.
 *
 * A chunk of indices is hashed as it is. A chunk of offsets is hashed as its runs of equal values,
 * each a (position, value) pair. Empty rows then add nothing, so a hypersparse matrix is hashed
 * without being expanded. */
#include <megagrb/plan.h>

#include "hash.h"

#define MAX_DIMENSION (UINT64_C(1) << 32)

/* Both arrays are hashed in blocks, each seeded with the digest so far, so that narrowing needs
 * only a small buffer. Changing a block size changes every hash. */
enum { RUN_BLOCK = 256, INDEX_BLOCK = 2048 };

typedef struct {
    uint64_t digest;
    size_t count;
    uint64_t runs[RUN_BLOCK][2];
} run_hasher;

static uint64_t offsets_seed(uint64_t chunk)
{
    return 2 * chunk;
}

static uint64_t indices_seed(uint64_t chunk)
{
    return 2 * chunk + 1;
}

static void begin_runs(run_hasher *hasher, uint64_t chunk, uint64_t first_offset)
{
    hasher->digest = offsets_seed(chunk);
    hasher->runs[0][0] = 0;
    hasher->runs[0][1] = first_offset;
    hasher->count = 1;
}

static uint64_t flush_runs(run_hasher *hasher)
{
    hasher->digest =
        XXH3_64bits_withSeed(hasher->runs, hasher->count * sizeof hasher->runs[0], hasher->digest);
    hasher->count = 0;
    return hasher->digest;
}

/* Branch-free in `starts_run`: empty rows fall at random in a skewed graph. */
static inline void add_offset(run_hasher *hasher, uint64_t position, uint64_t offset,
                              bool starts_run)
{
    hasher->runs[hasher->count][0] = position;
    hasher->runs[hasher->count][1] = offset;
    hasher->count += starts_run;
    if (hasher->count == RUN_BLOCK)
        flush_runs(hasher);
}

uint64_t MGrB_Layout_offsets_digest(uint64_t chunk, const uint64_t *offsets, size_t count)
{
    if (count == 0)
        return 0;
    run_hasher hasher;
    begin_runs(&hasher, chunk, offsets[0]);
    for (size_t i = 1; i < count; i++)
        add_offset(&hasher, i, offsets[i], offsets[i] != offsets[i - 1]);
    return flush_runs(&hasher);
}

static size_t block_length(uint64_t start, uint64_t end)
{
    return end - start < INDEX_BLOCK ? (size_t)(end - start) : INDEX_BLOCK;
}

uint64_t MGrB_Layout_indices_digest(uint64_t chunk, const uint32_t *indices, size_t count)
{
    if (count == 0)
        return 0;
    uint64_t digest = indices_seed(chunk);
    for (size_t i = 0; i < count; i += INDEX_BLOCK)
        digest =
            XXH3_64bits_withSeed(indices + i, block_length(i, count) * sizeof *indices, digest);
    return digest;
}

uint64_t MGrB_Layout_finish(uint64_t digest_sum, uint64_t rows, uint64_t columns, uint64_t entries,
                            bool by_column)
{
    const uint64_t words[] = {digest_sum, rows, columns, entries, by_column};
    return XXH3_64bits(words, sizeof words);
}

static inline uint64_t element(const void *array, uint8_t bytes, uint64_t i)
{
    return bytes == 4 ? ((const uint32_t *)array)[i] : ((const uint64_t *)array)[i];
}

static uint64_t stored_rows(const MGrB_Layout *layout)
{
    return layout->hypersparse ? layout->stored_rows : layout->rows;
}

static uint64_t row_id(const MGrB_Layout *layout, uint64_t k)
{
    return layout->hypersparse ? element(layout->row_ids, layout->row_id_bytes, k) : k;
}

static uint64_t offset(const MGrB_Layout *layout, uint64_t k)
{
    return element(layout->offsets, layout->offset_bytes, k);
}

static bool is_array(const void *array, uint8_t bytes)
{
    return array && (bytes == 4 || bytes == 8);
}

static bool rows_are_valid(const MGrB_Layout *layout)
{
    uint64_t stored = stored_rows(layout);
    if (stored > layout->rows || !is_array(layout->offsets, layout->offset_bytes))
        return false;
    if (layout->hypersparse && stored > 0 && !is_array(layout->row_ids, layout->row_id_bytes))
        return false;
    for (uint64_t k = 0, least_id = 0; k < stored; k++) {
        uint64_t id = row_id(layout, k);
        if (id < least_id || id >= layout->rows || offset(layout, k + 1) < offset(layout, k))
            return false;
        least_id = id + 1;
    }
    return offset(layout, 0) == 0;
}

/* The end of row r is element r + 1 of the normalised offsets. */
static uint64_t sum_offsets(const MGrB_Layout *layout)
{
    uint64_t sum = 0, k = 0, stored = stored_rows(layout);
    run_hasher hasher;
    for (uint64_t start = 0; start <= layout->rows; start += MGrB_LAYOUT_CHUNK) {
        if (k < stored && row_id(layout, k) + 1 == start)
            k++;
        begin_runs(&hasher, start / MGrB_LAYOUT_CHUNK, offset(layout, k));
        for (; k < stored && row_id(layout, k) + 1 < start + MGrB_LAYOUT_CHUNK; k++)
            add_offset(&hasher, row_id(layout, k) + 1 - start, offset(layout, k + 1),
                       offset(layout, k + 1) != offset(layout, k));
        sum += flush_runs(&hasher);
    }
    return sum;
}

/* Adds the digests to *sum. False if an index is out of range. */
static bool sum_indices(uint64_t *sum, const MGrB_Layout *layout, uint64_t entries)
{
    uint32_t block[INDEX_BLOCK];
    uint64_t digest = 0;
    for (uint64_t start = 0; start < entries; start += INDEX_BLOCK) {
        if (start % MGrB_LAYOUT_CHUNK == 0) {
            *sum += digest;
            digest = indices_seed(start / MGrB_LAYOUT_CHUNK);
        }
        size_t count = block_length(start, entries);
        for (size_t i = 0; i < count; i++) {
            uint64_t index = element(layout->indices, layout->index_bytes, start + i);
            if (index >= layout->columns)
                return false;
            block[i] = (uint32_t)index;
        }
        digest = XXH3_64bits_withSeed(block, count * sizeof block[0], digest);
    }
    *sum += digest;
    return true;
}

MGrB_PlanStatus MGrB_Layout_hash(uint64_t *hash, const MGrB_Layout *layout)
{
    if (layout->rows > MAX_DIMENSION || layout->columns > MAX_DIMENSION)
        return MGrB_PLAN_TOO_LARGE;
    if (!rows_are_valid(layout))
        return MGrB_PLAN_INVALID;
    uint64_t entries = offset(layout, stored_rows(layout));
    if (entries > 0 && !is_array(layout->indices, layout->index_bytes))
        return MGrB_PLAN_INVALID;

    uint64_t sum = sum_offsets(layout);
    if (!sum_indices(&sum, layout, entries))
        return MGrB_PLAN_INVALID;
    *hash = MGrB_Layout_finish(sum, layout->rows, layout->columns, entries, layout->by_column);
    return MGrB_PLAN_OK;
}
