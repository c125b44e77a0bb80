/* common.h: what the planner's tests share. */
#ifndef MG_TEST_PLAN_COMMON_H
#define MG_TEST_PLAN_COMMON_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <megagrb/plan.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define WITH_FIXTURE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal((call), MGrB_PLAN_OK)

/* A number below `bound`, from a linear congruential generator's high bits. */
static inline uint32_t draw(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(((*seed >> 32) * bound) >> 32);
}

/* A kernel loader that counts its calls in *context, and fails for names that start with m. The
 * "function" is the name's address, and the argument size its first letter. */
static inline bool load_by_name(const void **function, uint32_t *argument_bytes,
                                const char *variant, void *context)
{
    ++*(int *)context;
    *function = variant;
    *argument_bytes = (unsigned char)variant[0];
    return variant[0] != 'm';
}

#endif
