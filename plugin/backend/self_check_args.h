/* self_check_args.h: the known-answer check that a device passes before it is trusted.
 *
 * Zero *answer, launch the kernel "self_check" with any legal geometry and MG_SHARED_RESERVED
 * shared bytes, and compare *answer with mg_self_check_expected. */
#ifndef MG_SELF_CHECK_ARGS_H
#define MG_SELF_CHECK_ARGS_H

#include <stdint.h>

#define MG_SELF_CHECK_KERNEL "self_check"
#define MG_SELF_CHECK_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

typedef struct {
    uint64_t *answer; /* device memory */
    uint32_t seed;
    uint32_t grid_barrier; /* nonzero only in a cooperative launch */
} mg_self_check_args;

/* Each thread makes a number from its index in the grid. The answer is their sum, each weighted by
 * its lane, plus a count of those with the top bit set. With grid barriers, every block then reads
 * that total and adds twice as much, which keeps the factor odd and so loses no bits. */
static inline uint64_t mg_self_check_expected(const mg_self_check_args *args, uint32_t blocks,
                                              uint32_t block_size)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < (uint64_t)blocks * block_size; i++) {
        uint64_t number = (i + args->seed + 1) * MG_SELF_CHECK_MULTIPLIER;
        total += number * (i % 32 + 1) + (number >> 63);
    }
    return args->grid_barrier ? total * (2 * (uint64_t)blocks + 1) : total;
}

#endif
