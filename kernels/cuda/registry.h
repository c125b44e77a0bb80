/* registry.h: a module's kernels by name. Each adds itself as the module loads.
 * The simulated device uses this too. */
#ifndef MG_CUDA_REGISTRY_H
#define MG_CUDA_REGISTRY_H

#include "backend/backend.h"

struct mg_kernel {
    const char *name;
    const void *function;
    uint32_t argument_bytes;
    const mg_kernel *next;
};

#ifdef __cplusplus
extern "C" {
#endif

void mg_registry_add(mg_kernel *kernel);
/* NULL if there is none. */
const mg_kernel *mg_registry_find(const char *name);

#ifdef __cplusplus
}
#endif

#define MG_REGISTER_KERNEL(name, type, function)                                                   \
    static_assert(sizeof(type) <= MG_MAX_ARGUMENT_BYTES, "the argument is too large");             \
    __attribute__((constructor)) static void mg_register_##name()                                  \
    {                                                                                              \
        static mg_kernel kernel = {#name, (const void *)(function), sizeof(type), nullptr};        \
        mg_registry_add(&kernel);                                                                  \
    }

#endif
