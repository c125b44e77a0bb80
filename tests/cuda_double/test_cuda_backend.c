/* How the CUDA backend starts, shares a process with other users of CUDA, and reads its errors. */
#include <cuda.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"
#include "double.h"

static const mg_geometry one_warp = {1, 32, MG_SHARED_RESERVED, false};
static double_settings defaults;

static int set_up(void **state)
{
    (void)state;
    double_set = defaults;
    mgsim_control_table.reset();
    cuCtxSetCurrent(NULL);
    return open_backend();
}

static void says_why_it_cannot_start(void **state)
{
    (void)state;
    static const struct {
        cudaError_t error;
        mg_device_status status;
        const char *words;
    } cases[] = {{cudaErrorNoDevice, MG_DEVICE_REFUSED, "no GPU was found"},
                 {cudaErrorMemoryAllocation, MG_DEVICE_NO_MEMORY, "no free memory"},
                 {cudaErrorDevicesUnavailable, MG_DEVICE_REFUSED, "reserved by another"},
                 {cudaErrorSystemDriverMismatch, MG_DEVICE_REFUSED, "reboot"},
                 {cudaErrorUnknown, MG_DEVICE_REFUSED, "could not start"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double_set.start_error = cases[i].error;
        assert_error(backend->open(&info), cases[i].status, cases[i].words);
    }
    double_set.driver_version = 11040;
    assert_error(backend->open(&info), MG_DEVICE_REFUSED, "too old: it supports CUDA 11.4");
    double_set.driver_version = 0;
    assert_error(backend->open(&info), MG_DEVICE_REFUSED, "is a stub");
}

static void takes_the_first_gpu_that_is_new_enough(void **state)
{
    (void)state;
    double_set.majors[0] = 6;
    assert_error(backend->open(&info), MG_DEVICE_REFUSED, "is sm_65");
    double_set.gpus = 3;
    double_set.majors[1] = 7;
    double_set.majors[2] = 9;
    assert_ok(backend->open(&info));
    assert_string_equal(info.name, "CUDA double 1");
    assert_self_check(one_warp, 1);
}

static void reports_a_watchdog(void **state)
{
    (void)state;
    assert_int_equal(mg_steps_per_launch(&info, 1000000), UINT64_MAX);
    double_set.watchdog = 1;
    assert_ok(backend->open(&info));
    assert_in_range(mg_steps_per_launch(&info, 1000000), 100, 1000);
    assert_int_equal(mg_steps_per_launch(&info, UINT64_C(1) << 32), 1);
}

static void leaves_the_programs_own_cuda_state_alone(void **state)
{
    (void)state;
    CUcontext before = NULL, after = NULL;
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    void *memory = NULL;
    double_set.gpus = 2;
    cudaSetDevice(1);
    cuCtxGetCurrent(&before);
    assert_ok(backend->open(&info));
    assert_self_check(one_warp, 1);
    assert_error(backend->allocate(&memory, 2 * info.memory), MG_DEVICE_NO_MEMORY, "out of memory");

    cuCtxGetCurrent(&after);
    assert_ptr_equal(after, before);
    cudaThreadExchangeStreamCaptureMode(&mode);
    assert_int_equal(mode, cudaStreamCaptureModeGlobal);
    assert_int_equal(cudaGetLastError(), cudaSuccess);
}

static void notices_the_programs_device_reset(void **state)
{
    (void)state;
    cudaSetDevice(0);
    cudaDeviceReset();
    assert_error(backend->synchronize(), MG_DEVICE_LOST, "destroyed");
}

static void tells_a_refusal_from_a_loss(void **state)
{
    (void)state;
    mgsim_settings *settings = mgsim_control_table.settings;
    void *memory = device_allocate(8);
    settings->fail_copy = 1;
    assert_error(backend->zero(memory, 8), MG_DEVICE_REFUSED, "failed while clearing");
    assert_self_check(one_warp, 1);

    settings->fault = MGSIM_FAULT_LOSE_LATE;
    settings->fail_copy = 1;
    assert_ok(backend->zero(memory, 8));
    assert_error(backend->synchronize(), MG_DEVICE_LOST, "for good while waiting");
    mgsim_control_table.reset(); /* a loss is final, whatever CUDA says afterwards */
    assert_int_equal(backend->zero(memory, 8), MG_DEVICE_LOST);
}

static void refuses_libraries_that_outgrow_their_scratch(void **state)
{
    (void)state;
    void *memory = device_allocate(1 << 20), *prepared = NULL;
    uint64_t *sorted = NULL;
    mg_library_spmv product = {1, 1, 1, memory, memory, memory, memory, memory};
    double_set.library_scratch = 1;
    assert_error(
        backend->spmv_prepare(&prepared, &product, memory, mg_library_spmv_scratch_bytes(1, 1)),
        MG_DEVICE_REFUSED, "bytes of scratch");
    assert_error(backend->sort(&sorted, memory, memory, 2, 0, 8, memory, mg_sort_scratch_bytes(2)),
                 MG_DEVICE_REFUSED, "sorting");
    backend->release(memory);
}

static void wait_for_the_gpu(void)
{
    backend->synchronize();
}

/* Whether a process is stopped for using the backend in an exit handler. The handler runs after
 * CUDA's own if it was registered before CUDA started. */
static bool aborts_at_exit(bool registered_first)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        if (registered_first)
            atexit(wait_for_the_gpu);
        backend->open(&info);
        if (!registered_first)
            atexit(wait_for_the_gpu);
        exit(EXIT_SUCCESS);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void the_double_catches_a_call_after_teardown(void **state)
{
    (void)state;
    fflush(NULL);
    assert_true(aborts_at_exit(true));
    assert_false(aborts_at_exit(false));
}

#define TEST(name) cmocka_unit_test_setup(name, set_up)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_double_catches_a_call_after_teardown), /* before CUDA starts here */
        TEST(says_why_it_cannot_start),
        TEST(takes_the_first_gpu_that_is_new_enough),
        TEST(reports_a_watchdog),
        TEST(leaves_the_programs_own_cuda_state_alone),
        TEST(notices_the_programs_device_reset),
        TEST(tells_a_refusal_from_a_loss),
        TEST(refuses_libraries_that_outgrow_their_scratch),
    };
    defaults = double_set;
    return load_backend("cuda") ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
