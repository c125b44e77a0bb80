/* The contract of backend.h, on the backend that MGTEST_BACKEND names. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/self_check_args.h"
#include "device.h"

static void describes_a_usable_device(void **state)
{
    (void)state;
    uint64_t available = 0;
    assert_int_equal(backend->abi, MG_BACKEND_ABI);
    assert_true(info.name[0] && info.compute_capability >= 75 && info.multiprocessors > 0);
    assert_true(info.max_workgroup % 32 == 0 && info.max_workgroup <= info.max_threads);
    assert_true(info.max_shared >= MG_SHARED_RESERVED);
    assert_ok(backend->free_memory(&available));
    assert_in_range(available, 1, info.memory);
}

static void copies_and_zeroes_in_order(void **state)
{
    (void)state;
    char text[] = "abcdefgh";
    assert_ok(backend->wait(3)); /* never placed */
    char *memory = upload(text, sizeof text);
    assert_int_equal((uintptr_t)memory % 256, 0);
    for (int i = 0; i < 1000; i++) /* deeper than the stream */
        assert_ok(backend->zero(memory + 2, i % 4));
    download(text, memory, sizeof text);
    assert_memory_equal(text, "ab\0\0\0fgh", sizeof text);
    backend->release(memory);
}

static void survives_running_out_of_memory(void **state)
{
    (void)state;
    void *memory = NULL;
    assert_int_equal(backend->allocate(&memory, 2 * info.memory), MG_DEVICE_NO_MEMORY);
    assert_non_null(strstr(backend->last_error(), "out of memory"));
    assert_self_check((mg_geometry){1, 32, MG_SHARED_RESERVED, false}, 0);
}

static void finds_kernels_by_name(void **state)
{
    (void)state;
    const mg_kernel *kernel = NULL;
    uint32_t bytes = 0, blocks = 0;
    assert_int_equal(backend->find_kernel(&kernel, &bytes, "absent"), MG_DEVICE_REFUSED);
    assert_non_null(strstr(backend->last_error(), "absent"));
    assert_ok(backend->find_kernel(&kernel, &bytes, MG_SELF_CHECK_KERNEL));
    assert_int_equal(bytes, sizeof(mg_self_check_args));
    assert_ok(backend->occupancy(&blocks, kernel, info.max_workgroup, info.max_shared));
    assert_int_equal(blocks, 1);
    assert_ok(backend->occupancy(&blocks, kernel, 32, info.max_shared + 1));
    assert_int_equal(blocks, 0);
}

static void passes_the_self_check_in_every_shape(void **state)
{
    (void)state;
    for (uint32_t block_size = 32; block_size <= info.max_workgroup; block_size *= 2) {
        for (uint32_t blocks = 1; blocks < 50; blocks += 7)
            assert_self_check((mg_geometry){blocks, block_size, MG_SHARED_RESERVED, false}, blocks);
        assert_self_check(
            (mg_geometry){info.multiprocessors, block_size, info.max_shared, info.cooperative},
            block_size);
    }
}

static void refuses_a_grid_that_is_not_co_resident(void **state)
{
    (void)state;
    mg_self_check_args args = {NULL, 0, 1};
    mg_geometry geometry = {info.multiprocessors + 1, info.max_workgroup, info.max_shared, true};
    assert_int_equal(launch(MG_SELF_CHECK_KERNEL, geometry, &args), MG_DEVICE_REFUSED);
    assert_ok(backend->synchronize());
}

static void times_the_stream(void **state)
{
    (void)state;
    uint64_t nanoseconds = 0;
    void *memory = device_allocate(PINNED_BYTES);
    backend->range_begin("timed");
    assert_ok(backend->mark(0));
    assert_ok(backend->zero(memory, PINNED_BYTES));
    assert_ok(backend->mark(1));
    assert_ok(backend->wait(1));
    backend->range_end();
    assert_ok(backend->elapsed(&nanoseconds));
    assert_in_range(nanoseconds, 100, UINT64_C(10000000000));
    backend->release(memory);
}

/* The low 20 bits of a key are its original index, which shows whether the sort is stable. */
static uint64_t key_at(uint64_t index)
{
    return (index * MG_SELF_CHECK_MULTIPLIER >> 20 << 20) | index;
}

static void assert_sorts(uint64_t count, int end_bit)
{
    const uint64_t index_mask = (1 << 20) - 1, mask = UINT64_MAX >> (64 - end_bit);
    uint64_t bytes = count * sizeof(uint64_t), *host = test_malloc(bytes + 1), *sorted = NULL;
    for (uint64_t i = 0; i < count; i++)
        host[i] = key_at(i);
    uint64_t *keys = upload(host, bytes), *spare = device_allocate(bytes);
    void *scratch = device_allocate(mg_sort_scratch_bytes(count));

    assert_ok(backend->sort(&sorted, keys, spare, count, 20, end_bit, scratch,
                            mg_sort_scratch_bytes(count)));
    assert_true(sorted == keys || sorted == spare);
    download(host, sorted, bytes);
    for (uint64_t i = 0; i < count; i++) {
        assert_true((host[i] & index_mask) < count && host[i] == key_at(host[i] & index_mask));
        assert_true(i == 0 || (host[i - 1] & mask) < (host[i] & mask));
    }
    backend->release(keys);
    backend->release(spare);
    backend->release(scratch);
    test_free(host);
}

static void sorts_stably_by_a_range_of_bits(void **state)
{
    (void)state;
    static const uint64_t counts[] = {0, 1, 100, 5000, 300000};
    static const int end_bits[] = {20, 23, 33, 64};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (size_t j = 0; j < sizeof end_bits / sizeof *end_bits; j++)
            assert_sorts(counts[i], end_bits[j]);
}

static void multiplies_by_the_library(void **state)
{
    (void)state;
    const uint32_t offsets[] = {0, 2, 2, 3}, indices[] = {0, 3, 1};
    const float values[] = {2, 3, 5}, x[] = {1, 10, 100, 1000}, expected[] = {3002, 0, 50};
    float y[] = {NAN, NAN, NAN};
    uint64_t scratch_bytes = mg_library_spmv_scratch_bytes(3, 3);
    void *held[] = {upload(offsets, sizeof offsets),
                    upload(indices, sizeof indices),
                    upload(values, sizeof values),
                    upload(x, sizeof x),
                    upload(y, sizeof y),
                    device_allocate(scratch_bytes)};
    mg_library_spmv product = {3, 4, 3, held[0], held[1], held[2], held[3], held[4]};
    void *prepared = NULL;

    assert_ok(backend->spmv_prepare(&prepared, &product, held[5], scratch_bytes));
    for (int run = 0; run < 2; run++) {
        assert_ok(backend->spmv_run(prepared));
        download(y, product.y, sizeof y);
        assert_memory_equal(y, expected, sizeof y);
    }
    backend->spmv_release(prepared);
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        backend->release(held[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_a_usable_device),
        cmocka_unit_test(copies_and_zeroes_in_order),
        cmocka_unit_test(survives_running_out_of_memory),
        cmocka_unit_test(finds_kernels_by_name),
        cmocka_unit_test(passes_the_self_check_in_every_shape),
        cmocka_unit_test(refuses_a_grid_that_is_not_co_resident),
        cmocka_unit_test(times_the_stream),
        cmocka_unit_test(sorts_stably_by_a_range_of_bits),
        cmocka_unit_test(multiplies_by_the_library),
    };
    const char *name = getenv("MGTEST_BACKEND");
    if (!load_backend(name && *name ? name : "sim"))
        return EXIT_FAILURE;
    if (open_backend() != MG_DEVICE_OK) {
        fprintf(stderr, "%s\n", backend->last_error());
        return EXIT_FAILURE;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
