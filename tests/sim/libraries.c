#include "sim/libraries.h"

#include <stdlib.h>
#include <string.h>

#include "sim/memory.h"
#include "sim/state.h"
#include "sim/stream.h"

enum { DIGIT_BITS = 8 };

typedef struct {
    uint64_t *buffers[2];
    uint64_t count;
    int first_bit, end_bit;
    void *scratch;
} queued_sort;

typedef struct {
    mg_library_spmv product;
    void *scratch;
    uint64_t scratch_bytes;
} queued_spmv;

static void sort_by_digit(uint64_t *to, const uint64_t *from, uint64_t count, int shift, int bits)
{
    uint64_t next[(1 << DIGIT_BITS) + 1] = {0};
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    for (uint64_t i = 0; i < count; i++)
        next[(from[i] >> shift & mask) + 1]++;
    for (uint64_t digit = 0; digit < mask; digit++)
        next[digit + 1] += next[digit];
    for (uint64_t i = 0; i < count; i++)
        to[next[from[i] >> shift & mask]++] = from[i];
}

static bool run_sort(const void *data)
{
    const queued_sort *work = data;
    int current = 0;
    if (work->count == 0)
        return true;
    for (int bit = work->first_bit; bit < work->end_bit; bit += DIGIT_BITS, current ^= 1) {
        int bits = work->end_bit - bit < DIGIT_BITS ? work->end_bit - bit : DIGIT_BITS;
        sort_by_digit(work->buffers[current ^ 1], work->buffers[current], work->count, bit, bits);
    }
    memset(work->buffers[current ^ 1], MGSIM_POISON, work->count * sizeof(uint64_t));
    memset(work->scratch, MGSIM_POISON, mg_sort_scratch_bytes(work->count));
    return true;
}

static bool on_device(const char *call, const void *start, uint64_t count, uint64_t each)
{
    return mgsim_memory_check(call, MGSIM_DEVICE, start, count * each);
}

mg_device_status mgsim_sort(uint64_t **sorted, uint64_t *keys, uint64_t *spare, uint64_t count,
                            int first_bit, int end_bit, void *scratch, uint64_t scratch_bytes)
{
    if (first_bit < 0 || first_bit > end_bit || end_bit > 64)
        return mgsim_violation("sort: [%d, %d) is not a range of bits", first_bit, end_bit);
    if (scratch_bytes < mg_sort_scratch_bytes(count))
        return mgsim_violation("sort: less scratch than mg_sort_scratch_bytes");
    if (!on_device("sort", keys, count, sizeof *keys) ||
        !on_device("sort", spare, count, sizeof *spare) ||
        !on_device("sort", scratch, scratch_bytes, 1))
        return MG_DEVICE_REFUSED;

    queued_sort work = {{keys, spare}, count, first_bit, end_bit, scratch};
    mg_device_status status = mgsim_stream_launch(run_sort, &work, sizeof work, 0);
    if (status == MG_DEVICE_OK)
        *sorted = work.buffers[(end_bit - first_bit + DIGIT_BITS - 1) / DIGIT_BITS % 2];
    return status;
}

static bool spmv_is_on_device(const queued_spmv *work)
{
    const mg_library_spmv *p = &work->product;
    return on_device("spmv", p->offsets, p->rows + UINT64_C(1), sizeof *p->offsets) &&
           on_device("spmv", p->indices, p->entries, sizeof *p->indices) &&
           on_device("spmv", p->values, p->entries, sizeof *p->values) &&
           on_device("spmv", p->x, p->columns, sizeof *p->x) &&
           on_device("spmv", p->y, p->rows, sizeof *p->y) &&
           on_device("spmv", work->scratch, work->scratch_bytes, 1);
}

/* Pairwise, since the real library sums a long row as a tree, and is about this accurate. */
static float sum_products(const mg_library_spmv *product, uint32_t begin, uint32_t end)
{
    if (end - begin > 8) {
        uint32_t middle = begin + (end - begin) / 2;
        return sum_products(product, begin, middle) + sum_products(product, middle, end);
    }
    float sum = 0;
    for (uint32_t at = begin; at < end; at++)
        sum += product->values[at] * product->x[product->indices[at]];
    return sum;
}

static bool run_spmv(const void *data)
{
    const queued_spmv *work = data;
    const mg_library_spmv *product = &work->product;
    for (uint32_t row = 0; row < product->rows; row++)
        product->y[row] = sum_products(product, product->offsets[row], product->offsets[row + 1]);
    memset(work->scratch, MGSIM_POISON, work->scratch_bytes);
    return true;
}

mg_device_status mgsim_spmv_prepare(void **prepared, const mg_library_spmv *product, void *scratch,
                                    uint64_t scratch_bytes)
{
    queued_spmv work = {*product, scratch, scratch_bytes};
    *prepared = NULL;
    if (mgsim_lost)
        return MG_DEVICE_LOST;
    if (!mgsim_set.library_spmv)
        return mgsim_fail(MG_DEVICE_REFUSED, "cuSPARSE is missing from the simulated GPU");
    if (scratch_bytes < mg_library_spmv_scratch_bytes(product->rows, product->entries))
        return mgsim_violation("spmv: less scratch than mg_library_spmv_scratch_bytes");
    if (!spmv_is_on_device(&work))
        return MG_DEVICE_REFUSED;
    *prepared = malloc(sizeof work);
    if (!*prepared)
        return mgsim_fail(MG_DEVICE_NO_MEMORY, "the simulator's host is out of memory");
    memcpy(*prepared, &work, sizeof work);
    return MG_DEVICE_OK;
}

mg_device_status mgsim_spmv_run(void *prepared)
{
    if (!spmv_is_on_device(prepared))
        return MG_DEVICE_REFUSED;
    return mgsim_stream_launch(run_spmv, prepared, sizeof(queued_spmv), 0);
}

void mgsim_spmv_release(void *prepared)
{
    free(prepared);
}
