/* Buckets, the key's order and hash, devices, and names. */
#include "common.h"

#include <math.h>
#include <string.h>

#define KEY(...) MGrB_PlanKey_make(1, MGrB_ANALYSIS_BFS, 2, &(MGrB_PlanFigures){__VA_ARGS__})

TEST(buckets_have_the_documented_edges)
{
    assert_int_equal(KEY(.telemetry.frontier_density = 1).density_bucket, 16);
    assert_int_equal(KEY(.telemetry.frontier_density = 0.0625).density_bucket, 12);
    assert_int_equal(KEY(.telemetry.frontier_density = 0.0624).density_bucket, 11);
    assert_int_equal(KEY(.telemetry.frontier_density = 1e-9).density_bucket, 0);

    assert_int_equal(KEY(.sparse_bytes = 750, .budget = 1000).memory_bp, 7500);
    assert_int_equal(KEY(.sparse_bytes = 749, .budget = 1000).memory_bp, 6250);
    assert_int_equal(KEY(.sparse_bytes = UINT64_MAX / 2, .budget = UINT64_MAX).memory_bp, 5000);
    assert_int_equal(KEY(.sparse_bytes = 1, .budget = 0).memory_bp, 10000);
    assert_int_equal(KEY(.sparse_bytes = 0, .budget = 0).memory_bp, 0);

    assert_int_equal(KEY(.telemetry.readback_bytes = 65535).readback_bucket, 8);
    assert_int_equal(KEY(.telemetry.readback_bytes = 65536).readback_bucket, 9);
    assert_int_equal(KEY(.telemetry.readback_bytes = UINT64_MAX).readback_bucket, 32);

    assert_int_equal(KEY(.launch_overhead_ns = 1, .telemetry.dispatch_ns = 8).overhead_bp, 1250);
    assert_int_equal(KEY(.launch_overhead_ns = 1, .telemetry.dispatch_ns = 9).overhead_bp, 625);
    assert_int_equal(KEY(.launch_overhead_ns = 1, .telemetry.dispatch_ns = 17).overhead_bp, 0);
    assert_int_equal(KEY(.launch_overhead_ns = 1).overhead_bp, 160000);

    assert_int_equal(KEY(.fusion_pressure = 0.49).fusion_bucket, 1);
    assert_int_equal(KEY(.fusion_pressure = 0.5).fusion_bucket, 2);
}

static MGrB_PlanKey key_of_all(double x)
{
    return KEY(.telemetry = {x, 0, 1}, .launch_overhead_ns = x, .fusion_pressure = x);
}

TEST(odd_figures_are_clamped)
{
    const MGrB_PlanKey zero = key_of_all(0), top = key_of_all(16);
    const double low[] = {NAN, -NAN, -INFINITY, -1, -0.0, 5e-324}, high[] = {17, 1e308, INFINITY};
    for (size_t i = 0; i < COUNT(low) + COUNT(high); i++) {
        MGrB_PlanKey key = key_of_all(i < COUNT(low) ? low[i] : high[i - COUNT(low)]);
        assert_true(MGrB_PlanKey_equal(&key, i < COUNT(low) ? &zero : &top));
    }
    assert_int_equal(KEY(.launch_overhead_ns = 1, .telemetry.dispatch_ns = NAN).overhead_bp,
                     160000);
    assert_int_equal(
        KEY(.launch_overhead_ns = INFINITY, .telemetry.dispatch_ns = INFINITY).overhead_bp, 0);
}

/* Each bit chooses one of two values for a field, the first field in the highest bit. */
static MGrB_PlanKey key_of_bits(unsigned bits)
{
    MGrB_PlanFigures figures = {.telemetry = {bits & 16 ? INFINITY : NAN, bits & 4, 1},
                                .sparse_bytes = bits & 8,
                                .launch_overhead_ns = bits & 2 ? 1e300 : -1,
                                .fusion_pressure = bits & 1 ? 9 : NAN};
    return MGrB_PlanKey_make(bits & 128 ? UINT64_MAX : 0,
                             bits & 32 ? MGrB_ANALYSIS_CHAIN : MGrB_ANALYSIS_BFS,
                             bits & 64 ? UINT64_C(1) << 40 : 0, &figures);
}

TEST(order_equality_and_hash_see_every_field)
{
    for (unsigned i = 0; i < 256; i++)
        for (unsigned j = 0; j < 256; j++) {
            MGrB_PlanKey a = key_of_bits(i), b = key_of_bits(j);
            assert_int_equal(MGrB_PlanKey_compare(&a, &b), (i > j) - (i < j));
            assert_int_equal(MGrB_PlanKey_equal(&a, &b), i == j);
            assert_int_equal(MGrB_PlanKey_hash(&a) == MGrB_PlanKey_hash(&b), i == j);
        }
}

TEST(devices_are_listed_and_found)
{
    size_t count = 0;
    MGrB_Sizing sizing = MGrB_Sizing_standard();
    for (const MGrB_Device *device; (device = MGrB_Device_at(count)); count++) {
        assert_ptr_equal(MGrB_Device_find(device->name), device);
        assert_true(MGrB_Sizing_persistent_workers(&sizing, device, 0, 1) > 0);
    }
    assert_true(count >= 6);
    assert_ptr_equal(MGrB_Device_find("RTX4090"), MGrB_Device_find("rtx4090"));
    assert_null(MGrB_Device_find("h10"));
    assert_null(MGrB_Device_find("h1000"));
    assert_null(MGrB_Device_find(""));
}

TEST(the_signature_covers_features_only)
{
    MGrB_Device device = *MGrB_Device_find("h100");
    const uint64_t signature = MGrB_Device_signature(&device);
    device.name[0] = 'x';
    device.memory = 1;
    assert_true(MGrB_Device_signature(&device) == signature);
    uint32_t *features[] = {&device.compute_capability, &device.multiprocessors,
                            &device.max_workgroup,      &device.max_threads,
                            &device.max_workers,        &device.max_shared};
    for (size_t i = 0; i < COUNT(features); i++) {
        ++*features[i];
        assert_true(MGrB_Device_signature(&device) != signature);
        --*features[i];
    }
    device.cooperative = false;
    assert_true(MGrB_Device_signature(&device) != signature);
}

static void check_name(const char *name, bool known)
{
    assert_int_equal(strcmp(name, "unknown") != 0, known);
}

TEST(every_value_has_words)
{
    for (int i = -1; i < 12; i++) {
        check_name(MGrB_PlanStatus_message(i), i >= 0 && i <= MGrB_PLAN_LOAD_FAILED);
        check_name(MGrB_PlanReason_message(i), i >= 0 && i <= MGrB_REASON_DOWNGRADED);
        check_name(MGrB_Topology_name(i), i >= 0 && i < MGrB_TOPOLOGIES);
        check_name(MGrB_Analysis_name(i), i >= 0 && i <= MGrB_ANALYSIS_CHAIN);
    }
    assert_string_equal(MGrB_Topology_name(MGrB_TOPOLOGY_FUSED), "fused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buckets_have_the_documented_edges),
        cmocka_unit_test(odd_figures_are_clamped),
        cmocka_unit_test(order_equality_and_hash_see_every_field),
        cmocka_unit_test(devices_are_listed_and_found),
        cmocka_unit_test(the_signature_covers_features_only),
        cmocka_unit_test(every_value_has_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
