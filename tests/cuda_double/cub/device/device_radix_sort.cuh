/* The double's CUB: the one sort that kernels/cuda/sort.cu uses. */
#ifndef MGTEST_DOUBLE_CUB_CUH
#define MGTEST_DOUBLE_CUB_CUH

#include "double.h"

namespace cub
{

template <typename Key> struct DoubleBuffer {
    Key *current, *alternate;

    DoubleBuffer(Key *keys, Key *spare) : current(keys), alternate(spare)
    {
    }
    Key *Current() const
    {
        return current;
    }
};

struct DeviceRadixSort {
    /* Without scratch, it only says how much it needs. */
    static cudaError_t SortKeys(void *scratch, size_t &scratch_bytes, DoubleBuffer<uint64_t> &keys,
                                uint64_t count, int first_bit, int end_bit, cudaStream_t stream)
    {
        const mg_backend *device = double_stream(__func__, stream);
        if (!scratch) {
            scratch_bytes = mg_sort_scratch_bytes(count) + double_set.library_scratch;
            return cudaSuccess;
        }
        return double_error(device->sort(&keys.current, keys.current, keys.alternate, count,
                                         first_bit, end_bit, scratch, scratch_bytes));
    }
};

} // namespace cub

#endif
