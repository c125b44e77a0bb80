/* The CUDA module loads on any machine, and either opens a GPU or says plainly why not.
 * With an argument, that library stands in for the driver. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

static void *module;

static void keeps_its_runtimes_to_itself(void **state)
{
    (void)state;
    assert_int_equal(backend->abi, MG_BACKEND_ABI);
    assert_null(dlsym(module, "cudaMalloc"));
    if (!dlsym(module, "__sanitizer_set_report_path")) /* a sanitizer brings its own */
        assert_null(dlsym(module, "__cxa_throw"));
    assert_null(dlsym(module, "cusparseSpMV"));
}

static void has_the_product_kernels_only(void **state)
{
    (void)state;
    const mg_kernel *kernel = NULL;
    uint32_t bytes = 0;
    backend->find_kernel(&kernel, &bytes, "self_check"); /* which cannot load it yet */
    assert_non_null(kernel);
    assert_int_equal(backend->find_kernel(&kernel, &bytes, "probe_empty"), MG_DEVICE_REFUSED);
}

static void opens_or_says_why_not(void **state)
{
    (void)state;
    void *memory = NULL;
    if (open_backend() == MG_DEVICE_OK) {
        assert_false(info.simulated);
        assert_self_check((mg_geometry){info.multiprocessors, info.max_workgroup,
                                        MG_SHARED_RESERVED, info.cooperative},
                          1);
        return;
    }
    const char *cause = backend->last_error();
    print_message("%s\n", cause);
    if (dlopen("libcuda.so.1", RTLD_LAZY))
        assert_true(strstr(cause, "GPU") || strstr(cause, "driver"));
    else
        assert_non_null(strstr(cause, "no NVIDIA driver is installed"));
    assert_int_equal(backend->allocate(&memory, 1), MG_DEVICE_LOST);
}

static void names_the_version_of_an_old_driver(void **state)
{
    (void)state;
    assert_int_equal(open_backend(), MG_DEVICE_REFUSED);
    print_message("%s\n", backend->last_error());
    assert_non_null(strstr(backend->last_error(), "too old: it supports CUDA 11.4"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_its_runtimes_to_itself),
        cmocka_unit_test(has_the_product_kernels_only),
        cmocka_unit_test(opens_or_says_why_not),
    };
    const struct CMUnitTest old_driver[] = {cmocka_unit_test(names_the_version_of_an_old_driver)};
    if (argc > 1 && !dlopen(argv[1], RTLD_NOW))
        return EXIT_FAILURE;
    module = load_backend("cuda");
    if (!module)
        return EXIT_FAILURE;
    return argc > 1 ? cmocka_run_group_tests(old_driver, NULL, NULL)
                    : cmocka_run_group_tests(tests, NULL, NULL);
}
