/* The simulator's access counters and its race detector, on kernels whose answers are known. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

enum { WORDS = 4096, BLOCKS = 2, THREADS = 128, WARPS = THREADS / 32, SEEDS = 8, SKIPPED = 77 };

static const mg_geometry grid = {BLOCKS, THREADS / BLOCKS, MG_SHARED_RESERVED, true};
static const mgsim_control *control;
static const mgsim_statistics *counts;
static uint32_t contents[WORDS];

static int set_up(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < WORDS; i++)
        contents[i] = i + 64;
    control->reset();
    control->settings->count_accesses = control->settings->check_races = 1;
    return 0;
}

/* With fresh counts, no violations, and the next schedule. */
static void run_on(const char *name, void *memory)
{
    mgsim_settings settings = *control->settings;
    control->reset();
    *control->settings = settings;
    control->settings->seed++;
    assert_ok(launch(name, grid, &memory));
    assert_ok(backend->synchronize());
}

static void run(const char *name)
{
    void *memory = upload(contents, sizeof contents);
    run_on(name, memory);
    backend->release(memory);
}

static void counts_sectors(void **state)
{
    (void)state;
    run("probe_coalesced");
    assert_int_equal(counts->loads, 1024);
    assert_int_equal(counts->stores, 1024);
    assert_int_equal(counts->requests, 2 * 1024 / 32);
    assert_int_equal(counts->load_sectors, 1024 / 8);
    assert_int_equal(counts->store_sectors, 1024 / 8);

    run("probe_strided");
    assert_int_equal(counts->requests, 2 * WARPS);
    assert_int_equal(counts->load_sectors, THREADS);
    assert_int_equal(counts->store_sectors, THREADS / 8);

    run("probe_vectorised");
    assert_int_equal(counts->loads, THREADS);
    assert_int_equal(counts->load_sectors, THREADS / 2);
}

static void tells_a_chain_of_loads_from_a_batch(void **state)
{
    (void)state;
    run("probe_pointer_chase");
    assert_int_equal(counts->longest_chain, 3);
    run("probe_batch");
    assert_int_equal(counts->loads, 4 * THREADS);
    assert_int_equal(counts->longest_chain, 1);
    run("probe_coalesced");
    assert_int_equal(counts->longest_chain, 1024 / THREADS);
}

static void counts_atomics_step_by_step(void **state)
{
    (void)state;
    run("probe_contention");
    assert_int_equal(counts->steps, 2);
    assert_int_equal(counts->block_barriers, BLOCKS);
    assert_int_equal(counts->atomics, 2 * THREADS + BLOCKS);
    assert_int_equal(counts->shared_atomics, THREADS);
    assert_int_equal(counts->busiest_address, THREADS);
    assert_int_equal(counts->busiest_address_sum, THREADS + BLOCKS);
    assert_int_equal(counts->longest_chain_sum, 0);
    assert_int_equal(counts->violations, 0);
}

static void sees_nothing_when_off(void **state)
{
    (void)state;
    control->reset();
    run("probe_early_overwrite");
    assert_int_equal(counts->steps, 1);
    assert_int_equal(counts->loads + counts->stores + counts->violations, 0);
}

/* `words` are part of the report, or NULL if there must be none. */
static void assert_reported(const char *words)
{
    assert_int_equal(counts->violations > 0, words != NULL);
    if (words && !strstr(backend->last_error(), words))
        fail_msg("expected \"%s\" in: %s", words, backend->last_error());
}

static void assert_always_reported(const char *name, const char *words)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        run(name);
        assert_reported(words);
    }
}

static void only_a_wide_enough_barrier_orders_two_threads(void **state)
{
    (void)state;
    enum { NOTHING, BALLOT, WARP_BARRIER, BLOCK_BARRIER, GRID_BARRIER };
    static const struct {
        uint32_t reader, needs;
    } cases[] = {{0, NOTHING}, {1, WARP_BARRIER}, {32, BLOCK_BARRIER}, {64, GRID_BARRIER}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (uint32_t between = NOTHING; between <= GRID_BARRIER; between++) {
            contents[0] = cases[i].reader;
            contents[1] = between;
            assert_always_reported("probe_exchange",
                                   between < cases[i].needs ? "races with" : NULL);
        }
}

static void finds_planted_races(void **state)
{
    (void)state;
    assert_always_reported("probe_early_overwrite", "races with");
    assert_always_reported("probe_plain_beside_atomic", "races with");
    assert_always_reported("probe_shared_race", "in shared memory");
    assert_always_reported("probe_own_bytes", NULL);
}

static void finds_stale_read_only_loads(void **state)
{
    (void)state;
    assert_always_reported("probe_stale_read_only", "may miss the store");
    assert_always_reported("probe_write_after_read_only", "makes stale the read-only load");
    assert_always_reported("probe_batch", NULL);
}

static void finds_accesses_that_a_gpu_would_refuse(void **state)
{
    (void)state;
    void *mapped = NULL;
    run("probe_misaligned");
    assert_reported("is misaligned");
    run("probe_read_only_shared");
    assert_reported("is of shared memory");
    run_on("probe_store_one", contents);
    assert_reported("outside the device's memory");

    assert_ok(backend->allocate_mapped(&mapped, sizeof(uint32_t)));
    run_on("probe_store_one", mapped);
    assert_reported(NULL);
    run_on("probe_add_one", mapped);
    assert_reported("is of mapped host memory");
}

#define TEST(name) cmocka_unit_test_setup(name, set_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(counts_sectors),
        TEST(tells_a_chain_of_loads_from_a_batch),
        TEST(counts_atomics_step_by_step),
        TEST(sees_nothing_when_off),
        TEST(only_a_wide_enough_barrier_orders_two_threads),
        TEST(finds_planted_races),
        TEST(finds_stale_read_only_loads),
        TEST(finds_accesses_that_a_gpu_would_refuse),
    };
    control = open_simulator();
    if (!control)
        return EXIT_FAILURE;
    counts = control->statistics;
    return control->can_trace() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
