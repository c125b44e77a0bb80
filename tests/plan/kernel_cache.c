/* Loading, eviction by use, timings and tuning. */
#include "common.h"

#include <string.h>

enum { CAPACITY = 4 };

static MGrB_KernelCache *cache;
static int loads;

static int set_up(void **state)
{
    (void)state;
    loads = 0;
    return MGrB_KernelCache_new(&cache, CAPACITY);
}

static int tear_down(void **state)
{
    (void)state;
    MGrB_KernelCache_free(cache);
    return 0;
}

static MGrB_Kernel get(const char *variant, uint64_t work, uint32_t width, bool tunable)
{
    MGrB_Kernel kernel;
    MGrB_KernelRequest request = {variant, work, width, tunable};
    assert_ok(MGrB_KernelCache_get(&kernel, cache, &request, load_by_name, &loads));
    assert_int_equal(kernel.argument_bytes, variant[0]);
    assert_int_equal(kernel.width % MGrB_WARP, 0);
    assert_in_range(kernel.width, tunable ? MGrB_WARP : width, width);
    return kernel;
}

static MGrB_Kernel get_fixed(const char *variant, uint64_t work)
{
    return get(variant, work, 256, false);
}

TEST(a_variant_loads_once_a_size_class)
{
    char name[] = "push";
    assert_ptr_equal(get_fixed(name, 16).function, name);
    name[1] = '?';
    assert_int_equal(get_fixed("push", 63).uses, 2);
    assert_int_equal(get_fixed("push", 64).uses, 1);
    assert_int_equal(get_fixed("pull", 64).uses, 1);
    assert_int_equal(loads, 3);
    MGrB_KernelCacheStats stats = MGrB_KernelCache_stats(cache);
    assert_memory_equal(&stats, (&(MGrB_KernelCacheStats){1, 3, 0, 0, 3, CAPACITY}), sizeof stats);
}

TEST(failures_evict_nothing)
{
    for (int i = 0; i < CAPACITY; i++)
        get_fixed("a", UINT64_C(1) << (2 * i));
    char name[MGrB_KERNEL_NAME_MAX + 2] = {0};
    memset(name, 'a', sizeof name - 1);
    const MGrB_KernelRequest bad[] = {{"missing", 1, 32, false}, {name, 1, 32, false},
                                      {NULL, 1, 32, false},      {"", 1, 32, false},
                                      {"a", 1, 0, true},         {"a", 1, 48, true}};
    MGrB_Kernel kernel;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(MGrB_KernelCache_get(&kernel, cache, &bad[i], load_by_name, &loads),
                         i == 0 ? MGrB_PLAN_LOAD_FAILED : MGrB_PLAN_INVALID);
    assert_int_equal(MGrB_KernelCache_stats(cache).evictions, 0);
    get_fixed(name + 1, 1);
    assert_int_equal(get_fixed(name + 1, 1).uses, 2);
}

TEST(a_busy_kernel_outlasts_a_scan_but_not_for_ever)
{
    for (int i = 0; i < 1000; i++)
        get_fixed("busy", 1);
    for (int i = 0; i < 20; i++)
        get_fixed("once", UINT64_C(1) << (2 * i));
    assert_int_equal(get_fixed("busy", 1).uses, 1001);
    assert_int_equal(MGrB_KernelCache_stats(cache).evictions, 21 - CAPACITY);

    for (int i = 0; i < 200; i++)
        get_fixed("other", UINT64_C(1) << (2 * (i % 32)));
    assert_int_equal(get_fixed("busy", 1).uses, 1);
    assert_int_equal(MGrB_KernelCache_stats(cache).size, CAPACITY);
}

TEST(the_mean_leaves_out_the_cold_launch)
{
    const uint64_t times[] = {9000, 10, 20, 60}, means[] = {0, 9000, 10, 15, 30};
    for (size_t i = 0; i < COUNT(means); i++) {
        MGrB_Kernel kernel = get_fixed("a", 1);
        assert_true(kernel.mean_ns == (double)means[i]);
        assert_int_equal(kernel.bytes, 100 * i);
        assert_false(kernel.tuning);
        MGrB_KernelCache_record(cache, &kernel, times[i % COUNT(times)], 100);
    }
}

TEST(a_timing_for_an_evicted_kernel_is_ignored)
{
    MGrB_Kernel evicted = get_fixed("a", 1);
    for (int i = 0; i < CAPACITY; i++)
        get_fixed("b", UINT64_C(1) << (2 * i));
    MGrB_KernelCache_record(cache, &evicted, 5, 5);
    MGrB_KernelCache_record(cache, &(MGrB_Kernel){0}, 5, 5);
    for (int i = 0; i < CAPACITY; i++)
        assert_int_equal(get_fixed("b", UINT64_C(1) << (2 * i)).bytes, 0);
}

/* Launches of varying size, a cold first, one interrupted, and some never timed. */
static uint32_t tune(uint64_t *seed, uint64_t work, uint32_t widest, uint32_t fastest)
{
    uint32_t interrupted = 1 + draw(seed, 12);
    for (uint32_t timed = 0; timed <= 13;) {
        MGrB_Kernel kernel = get("spmv", work, widest, true);
        if (!kernel.tuning)
            return kernel.width;
        if (draw(seed, 5) == 0)
            continue;
        uint64_t bytes = 1000 + draw(seed, 3000);
        uint64_t time = bytes * ((kernel.width == fastest ? 100 : 120) + draw(seed, 10));
        MGrB_KernelCache_record(cache, &kernel,
                                timed == 0 || timed == interrupted ? 50 * time : time, bytes);
        timed++;
    }
    return 0;
}

TEST(tuning_settles_on_the_fastest_width)
{
    uint64_t seed = 6;
    for (uint32_t i = 0; i < 32; i++) {
        uint32_t fastest = 1024u >> (i % 4);
        assert_int_equal(tune(&seed, UINT64_C(1) << (2 * i), 1024, fastest), fastest);
        assert_int_equal(MGrB_KernelCache_stats(cache).tuned, i + 1);
    }
}

TEST(tuning_follows_a_shrinking_limit)
{
    uint64_t seed = 7;
    assert_int_equal(tune(&seed, 1, 1024, 1024), 1024);
    assert_int_equal(tune(&seed, 1, 96, 32), 32);
    assert_int_equal(get("spmv", 1, 1024, true).width, 32);
    assert_int_equal(get("spmv", 1, 1024, false).width, 1024);
    assert_int_equal(MGrB_KernelCache_stats(cache).tuned, 1);
    assert_false(get("narrow", 1, 32, true).tuning);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_variant_loads_once_a_size_class),
        WITH_FIXTURE(failures_evict_nothing),
        WITH_FIXTURE(a_busy_kernel_outlasts_a_scan_but_not_for_ever),
        WITH_FIXTURE(the_mean_leaves_out_the_cold_launch),
        WITH_FIXTURE(a_timing_for_an_evicted_kernel_is_ignored),
        WITH_FIXTURE(tuning_settles_on_the_fastest_width),
        WITH_FIXTURE(tuning_follows_a_shrinking_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
