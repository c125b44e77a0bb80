/* The functions that -fsanitize=thread makes a kernel call before each plain access, and the
 * traced module's one export. */
#include "sim/trace/trace.h"

#define SITE __builtin_return_address(0)

/* GCC also uses the 16-byte hooks for aggregates that are aligned to only 8. */
#define DEFINE_HOOK(name, kind, bytes)                                                             \
    void name(void *address);                                                                      \
    void name(void *address)                                                                       \
    {                                                                                              \
        mgsim_trace_range(kind, address, bytes, (bytes) < 8 ? (bytes) : 8, SITE);                  \
    }
#define DEFINE_HOOKS(bytes)                                                                        \
    DEFINE_HOOK(__tsan_read##bytes, MGSIM_LOAD, bytes)                                             \
    DEFINE_HOOK(__tsan_write##bytes, MGSIM_STORE, bytes)

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

void __tsan_read_range(void *address, size_t bytes);
void __tsan_write_range(void *address, size_t bytes);
void __tsan_init(void);

void __tsan_read_range(void *address, size_t bytes)
{
    mgsim_trace_range(MGSIM_LOAD, address, bytes, 1, SITE);
}

void __tsan_write_range(void *address, size_t bytes)
{
    mgsim_trace_range(MGSIM_STORE, address, bytes, 1, SITE);
}

void __tsan_init(void)
{
}

/* The linker defines these at the two ends of the module. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

MGSIM_EXPORT const mgsim_traced_module mgsim_traced_kernels = {mg_registry_find, __ehdr_start,
                                                               _end};
