/* The tests' settings for native code, and the tests for instruction sets. */
#include "native/tuning.h"

#include <stdatomic.h>

static atomic_int test_flags;
static _Atomic uint64_t test_limit;

void mg_native_set_test_limit(uint64_t bytes)
{
    test_limit = bytes;
}

uint64_t mg_native_test_limit(void)
{
    return test_limit;
}

void mg_native_set_test_flags(uint64_t flags)
{
    test_flags = (int)flags;
}

bool mg_native_is_eager(void)
{
    return test_flags & MG_NATIVE_EAGER;
}

bool mg_native_has_avx2(void)
{
#ifdef __x86_64__
    return !(test_flags & MG_NATIVE_PORTABLE) && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

/* VBMI2 marks the processors from Ice Lake and Zen 4 on. Earlier ones slow their clock for wide
 * registers, and the rest of the program with it. */
bool mg_native_has_avx512(void)
{
#ifdef __x86_64__
    return mg_native_has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2");
#else
    return false;
#endif
}
