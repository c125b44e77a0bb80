/* Selection, forcing, and the proof that a plan fits. */
#include "common.h"

#include <math.h>

#define SPARSE MGrB_TOPOLOGY_SPARSE
#define DENSE MGrB_TOPOLOGY_DENSE
#define FUSED MGrB_TOPOLOGY_FUSED

enum { SPARSE_BYTES = 4860, DENSE_BYTES = 8860, FUSED_BYTES = 4900 };

static MGrB_PlanCache *cache;
static MGrB_Device device;
static MGrB_PlanRequest request;

/* A lone, long step on a thin frontier, with memory to spare. */
static int set_up(void **state)
{
    (void)state;
    device = *MGrB_Device_find("h100");
    request = (MGrB_PlanRequest){
        .device = &device,
        .shape = {100, 1000},
        .telemetry = {.frontier_density = 0.001, .readback_bytes = 8, .dispatch_ns = 1e6},
        .launch_overhead_ns = 9000,
        .budget = 1000000,
        .footprints = {{8, 4, 10, 20, 30}, {8, 8, 10, 20, 30}, {8, 4, 10, 60, 30}}};
    return MGrB_PlanCache_new(&cache, 0);
}

static int tear_down(void **state)
{
    (void)state;
    MGrB_PlanCache_free(cache);
    return 0;
}

static MGrB_Execution expect(MGrB_Topology topology, MGrB_PlanReason reason)
{
    MGrB_Execution execution;
    assert_ok(MGrB_PlanCache_plan(&execution, cache, &request));
    assert_int_equal(execution.topology, topology);
    assert_int_equal(execution.reason, reason);
    return execution;
}

TEST(density_and_memory_choose_the_unfused_plan)
{
    assert_int_equal(expect(SPARSE, MGrB_REASON_THIN_FRONTIER).bytes, SPARSE_BYTES);
    request.telemetry.frontier_density = 0.5;
    assert_int_equal(expect(DENSE, MGrB_REASON_THICK_FRONTIER).bytes, DENSE_BYTES);
    request.budget = SPARSE_BYTES;
    expect(SPARSE, MGrB_REASON_TIGHT_MEMORY);
}

TEST(steps_launches_and_readbacks_choose_fused)
{
    request.telemetry.readback_bytes = 65536;
    expect(FUSED, MGrB_REASON_READBACK);
    request.telemetry.dispatch_ns = 72000;
    expect(FUSED, MGrB_REASON_LAUNCH_OVERHEAD);
    request.fusion_pressure = 0.5;
    expect(FUSED, MGrB_REASON_MANY_STEPS);
    device.cooperative = false;
    expect(SPARSE, MGrB_REASON_THIN_FRONTIER);
}

TEST(a_hit_is_downgraded_and_then_refused)
{
    request.fusion_pressure = 1;
    request.budget = FUSED_BYTES;
    assert_false(expect(FUSED, MGrB_REASON_MANY_STEPS).hit);

    request.budget = FUSED_BYTES - 1;
    MGrB_Execution execution = expect(SPARSE, MGrB_REASON_DOWNGRADED);
    assert_true(execution.hit);
    assert_int_equal(execution.preferred, FUSED);
    assert_int_equal(execution.bytes, SPARSE_BYTES);

    request.budget = FUSED_BYTES;
    assert_true(expect(FUSED, MGrB_REASON_MANY_STEPS).hit);

    request.budget = SPARSE_BYTES;
    expect(SPARSE, MGrB_REASON_DOWNGRADED);
    request.budget = SPARSE_BYTES - 1;
    assert_int_equal(MGrB_PlanCache_plan(&execution, cache, &request), MGrB_PLAN_OVER_BUDGET);
    assert_true(execution.hit);
    assert_int_equal(execution.bytes, SPARSE_BYTES);
    assert_int_equal(execution.available, SPARSE_BYTES - 1);
}

TEST(forcing_is_validated_and_not_cached)
{
    request.forced = true;
    request.forced_topology = DENSE;
    expect(DENSE, MGrB_REASON_FORCED);
    request.forced = false;
    assert_true(expect(SPARSE, MGrB_REASON_THIN_FRONTIER).hit);

    request.forced = true;
    request.forced_topology = FUSED;
    device.cooperative = false;
    expect(SPARSE, MGrB_REASON_NOT_COOPERATIVE);
    request.telemetry.frontier_density = 1;
    assert_int_equal(expect(DENSE, MGrB_REASON_NOT_COOPERATIVE).preferred, FUSED);
    request.budget = DENSE_BYTES - 1;
    expect(SPARSE, MGrB_REASON_DOWNGRADED);
}

TEST(overflow_never_fits)
{
    const uint64_t half = UINT64_C(1) << 63;
    const MGrB_Footprint overflowing[] = {{.per_vertex = half},
                                          {.per_edge = half},
                                          {.frontier = half, .scratch = half},
                                          {.per_edge = 1, .output = UINT64_MAX - 999}};
    request.fusion_pressure = 1;
    request.budget = UINT64_MAX;
    for (size_t i = 0; i < COUNT(overflowing); i++) {
        request.footprints[FUSED] = overflowing[i];
        expect(SPARSE, MGrB_REASON_DOWNGRADED);
    }
    request.footprints[FUSED].output--;
    assert_true(expect(FUSED, MGrB_REASON_MANY_STEPS).bytes == UINT64_MAX);

    MGrB_Execution execution;
    request.shape.entries = half;
    assert_int_equal(MGrB_PlanCache_plan(&execution, cache, &request), MGrB_PLAN_TOO_LARGE);
    assert_true(execution.bytes == UINT64_MAX);
}

TEST(malformed_requests_are_refused)
{
    MGrB_PlanRequest bad[] = {request, request, request};
    bad[0].device = NULL;
    bad[1].analysis = (MGrB_Analysis)99;
    bad[2].forced = true;
    bad[2].forced_topology = (MGrB_Topology)MGrB_TOPOLOGIES;
    MGrB_Execution execution;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(MGrB_PlanCache_plan(&execution, cache, &bad[i]), MGrB_PLAN_INVALID);
}

TEST(a_hit_equals_a_miss_and_always_fits)
{
    const double figures[] = {NAN, -1, 0, 0.07, 0.1, 0.5, 0.7, INFINITY};
    const uint64_t bytes[] = {SPARSE_BYTES, DENSE_BYTES, FUSED_BYTES};
    MGrB_PlanCache *cold;
    assert_ok(MGrB_PlanCache_new(&cold, 1));
    uint64_t seed = 4;
    for (int i = 0; i < 20000; i++) {
        device.cooperative = draw(&seed, 2);
        request.telemetry.frontier_density = figures[draw(&seed, COUNT(figures))];
        request.launch_overhead_ns = 1e6 * figures[draw(&seed, COUNT(figures))];
        request.fusion_pressure = figures[draw(&seed, COUNT(figures))];
        request.budget = SPARSE_BYTES + draw(&seed, 6000);

        MGrB_Execution fresh;
        MGrB_PlanCache_clear(cold);
        assert_ok(MGrB_PlanCache_plan(&fresh, cold, &request));
        assert_true(expect(fresh.topology, fresh.reason).bytes <= request.budget);
        assert_int_equal(fresh.bytes, bytes[fresh.topology]);
        assert_true(device.cooperative || fresh.topology != FUSED);

        MGrB_Plan selected;
        assert_ok(MGrB_PlanCache_select(&selected, NULL, cache, &request));
        assert_int_equal(selected.topology, fresh.preferred);
    }
    assert_true(MGrB_PlanCache_stats(cache).hits > 25000);
    MGrB_PlanCache_free(cold);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(density_and_memory_choose_the_unfused_plan),
        WITH_FIXTURE(steps_launches_and_readbacks_choose_fused),
        WITH_FIXTURE(a_hit_is_downgraded_and_then_refused),
        WITH_FIXTURE(forcing_is_validated_and_not_cached),
        WITH_FIXTURE(overflow_never_fits),
        WITH_FIXTURE(malformed_requests_are_refused),
        WITH_FIXTURE(a_hit_equals_a_miss_and_always_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
