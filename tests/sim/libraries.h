/* libraries.h: plain stand-ins for CUB's sort and cuSPARSE's product, as backend.h describes them.
 * They demand the full bound on scratch, and overwrite all that the real ones may. */
#ifndef MGSIM_LIBRARIES_H
#define MGSIM_LIBRARIES_H

#include "backend/backend.h"

mg_device_status mgsim_sort(uint64_t **sorted, uint64_t *keys, uint64_t *spare, uint64_t count,
                            int first_bit, int end_bit, void *scratch, uint64_t scratch_bytes);

mg_device_status mgsim_spmv_prepare(void **prepared, const mg_library_spmv *product, void *scratch,
                                    uint64_t scratch_bytes);
mg_device_status mgsim_spmv_run(void *prepared);
void mgsim_spmv_release(void *prepared);

#endif
