/* sort.h: CUB's radix sort, for callers in C. */
#ifndef MG_CUDA_SORT_H
#define MG_CUDA_SORT_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As `sort` in backend.h. With too little scratch it starts nothing, and gives an invalid value. */
cudaError_t mg_cuda_radix_sort(uint64_t **sorted, uint64_t *keys, uint64_t *spare, uint64_t count,
                               int first_bit, int end_bit, void *scratch, size_t scratch_bytes,
                               cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
