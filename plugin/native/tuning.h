/* tuning.h: the choice of instruction set, and the settings by which tests reach every path. */
#ifndef MG_NATIVE_TUNING_H
#define MG_NATIVE_TUNING_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MG_NATIVE_EAGER = 1,   /* use every thread and every derived layout, whatever the size */
    MG_NATIVE_PORTABLE = 2 /* use no instruction that is chosen at run time */
};

/* The private options test.native and test.native_memory. Both start as 0. */
void mg_native_set_test_flags(uint64_t flags);
void mg_native_set_test_limit(uint64_t bytes);
bool mg_native_is_eager(void);
uint64_t mg_native_test_limit(void);

/* A size from which threads or a derived layout pay. Tests shrink it to suit their small graphs. */
static inline uint64_t mg_threshold(uint64_t size)
{
    return mg_native_is_eager() ? size / 1024 + 2 : size;
}

/* For a function that is compiled once for each constant argument or instruction set. */
#define MG_SPECIALIZED static inline __attribute__((always_inline))

/* MG_AVX2 marks a function that may be called only if mg_native_has_avx2(). It leaves out fused
 * multiply-add, so that such a function rounds as its portable twin does. MG_AVX512 is the same for
 * mg_native_has_avx512(), but only for integers. */
#ifdef __x86_64__
#define MG_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define MG_AVX512 __attribute__((target("avx512f,avx512bw,bmi,bmi2,popcnt")))
#else
#define MG_AVX2
#define MG_AVX512
#endif

bool mg_native_has_avx2(void);
bool mg_native_has_avx512(void);

/* Asks for a cache line in order to write it, so that an atomic update need not wait to take it
 * from another core. The compiler would emit a plain prefetch on x86-64, although every such
 * processor either has this instruction or ignores it. */
MG_SPECIALIZED void mg_prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
