/* Every grid is legal, and as large as the work and the caps allow. */
#include "common.h"

static const MGrB_Device tiny = {.multiprocessors = 2,
                                 .max_workgroup = 64,
                                 .max_threads = 128,
                                 .max_workers = 100,
                                 .cooperative = true};

static void expect(MGrB_Sizing sizing, const MGrB_Device *device, MGrB_GridRequest request,
                   uint32_t workers, uint32_t width)
{
    MGrB_Grid grid;
    assert_ok(MGrB_Sizing_resolve(&grid, &sizing, device, &request));
    assert_int_equal(grid.workers, workers);
    assert_int_equal(grid.width, width);
}

TEST(the_standard_policy_fills_the_device)
{
    const MGrB_Device *h100 = MGrB_Device_find("h100");
    MGrB_Sizing standard = MGrB_Sizing_standard();
    expect(standard, h100, (MGrB_GridRequest){0}, 1, 1024);
    expect(standard, h100, (MGrB_GridRequest){.work = 1025}, 2, 1024);
    expect(standard, h100, (MGrB_GridRequest){.work = UINT64_MAX}, 264, 1024);
    expect(standard, h100, (MGrB_GridRequest){UINT64_MAX, 256, 3, true}, 396, 256);
    expect(standard, &tiny, (MGrB_GridRequest){1000, 1024, 16, true}, 4, 64);

    assert_int_equal(MGrB_Sizing_width(&standard, h100, 1), 32);
    assert_int_equal(MGrB_Sizing_width(&standard, h100, 100), 96);
    assert_int_equal(MGrB_Sizing_default_workers(&standard, h100, 512), 528);
    assert_int_equal(MGrB_Sizing_queue_workers(&standard, h100, 512, 1024), 2);
    assert_int_equal(MGrB_Sizing_persistent_workers(&standard, h100, 0, 1), 132);
}

TEST(a_policy_cannot_oversubscribe_persistent_workers)
{
    MGrB_Sizing eager = MGrB_Sizing_from((MGrB_Scheduling){8, 32, 0});
    expect(eager, &tiny, (MGrB_GridRequest){9999, 0, 3, false}, 16, 32);
    expect(eager, &tiny, (MGrB_GridRequest){9999, 0, 3, true}, 6, 32);
    expect(MGrB_Sizing_from((MGrB_Scheduling){8, 0, 5}), &tiny, (MGrB_GridRequest){.work = 9999}, 5,
           64);
    expect(MGrB_Sizing_from((MGrB_Scheduling){UINT32_MAX, UINT32_MAX, 0}), &tiny,
           (MGrB_GridRequest){.work = UINT64_MAX}, 100, 64);
}

TEST(impossible_launches_are_errors)
{
    MGrB_Sizing sizing = MGrB_Sizing_standard();
    MGrB_Device bad[] = {tiny, tiny, tiny, tiny}, solitary = tiny;
    bad[0].multiprocessors = bad[1].max_workers = 0;
    bad[2].max_workgroup = bad[3].max_threads = 31;
    MGrB_Grid grid;
    MGrB_GridRequest request = {.work = 64, .persistent = true};
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(MGrB_Sizing_resolve(&grid, &sizing, &bad[i], &request),
                         MGrB_PLAN_BAD_LIMITS);
        assert_int_equal(MGrB_Sizing_ring(&grid, &sizing, &bad[i], &request), MGrB_PLAN_BAD_LIMITS);
        assert_int_equal(MGrB_Sizing_default_workers(&sizing, &bad[i], 0), 0);
    }
    assert_int_equal(MGrB_Sizing_resolve(&grid, &sizing, &tiny, &request), MGrB_PLAN_NOT_RESIDENT);
    solitary.cooperative = false;
    assert_int_equal(MGrB_Sizing_persistent_workers(&sizing, &solitary, 0, 1), 0);
}

TEST(slots_are_padded_and_rings_are_not)
{
    uint64_t padded = 0;
    const uint64_t cases[][2] = {{0, 96}, {1, 96}, {96, 96}, {97, 192}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_ok(MGrB_Sizing_pad_slots(&padded, cases[i][0], 96));
        assert_int_equal(padded, cases[i][1]);
    }
    assert_int_equal(MGrB_Sizing_pad_slots(&padded, UINT64_MAX, 32), MGrB_PLAN_TOO_LARGE);
    assert_int_equal(MGrB_Sizing_pad_slots(&padded, 1, 0), MGrB_PLAN_INVALID);
    assert_int_equal(MGrB_Sizing_pad_slots(&padded, 1, 48), MGrB_PLAN_INVALID);

    MGrB_Sizing sizing = MGrB_Sizing_standard();
    MGrB_Grid grid;
    MGrB_GridRequest ring = {1536, 0, 1, true};
    assert_ok(MGrB_Sizing_ring(&grid, &sizing, MGrB_Device_find("t4"), &ring));
    assert_int_equal(grid.width, 768);
    assert_int_equal(grid.workers, 2);
    ring.work = 100;
    assert_int_equal(MGrB_Sizing_ring(&grid, &sizing, &tiny, &ring), MGrB_PLAN_INVALID);
}

TEST(random_requests_get_legal_grids)
{
    uint64_t seed = 5;
    for (int i = 0; i < 50000; i++) {
        MGrB_Device device = tiny;
        device.multiprocessors = 1 + draw(&seed, 200);
        device.max_workgroup = 32 + draw(&seed, 2000);
        device.max_threads = 32 + draw(&seed, 3000);
        device.max_workers = 1 + draw(&seed, 3000);
        MGrB_Scheduling policy = {0};
        policy.workers_per_multiprocessor = draw(&seed, 6);
        policy.max_workers = 50 * draw(&seed, 4);
        MGrB_Sizing sizing = MGrB_Sizing_from(policy);
        MGrB_GridRequest request = {.work = draw(&seed, 1u << (i % 24)), .persistent = i % 5 < 2};
        request.width = 50 * draw(&seed, 30);
        request.occupancy = 1 + draw(&seed, 8);

        MGrB_Grid grid;
        assert_ok(MGrB_Sizing_resolve(&grid, &sizing, &device, &request));
        assert_int_equal(grid.width % 32, 0);
        assert_in_range(grid.width, 32, device.max_workgroup);
        assert_in_range(grid.workers, 1, device.max_workers);
        assert_true(policy.max_workers == 0 || grid.workers <= policy.max_workers);
        assert_true(grid.workers == 1 || (uint64_t)(grid.workers - 1) * grid.width < request.work);
        uint32_t busiest = (grid.workers - 1) / device.multiprocessors + 1;
        assert_true(!request.persistent ||
                    (busiest <= request.occupancy && busiest * grid.width <= device.max_threads));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_policy_fills_the_device),
        cmocka_unit_test(a_policy_cannot_oversubscribe_persistent_workers),
        cmocka_unit_test(impossible_launches_are_errors),
        cmocka_unit_test(slots_are_padded_and_rings_are_not),
        cmocka_unit_test(random_requests_get_legal_grids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
