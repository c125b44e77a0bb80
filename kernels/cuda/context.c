#include "cuda/context.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

enum { OLDEST_CAPABILITY = 75, TIMED_MARKERS = 2 };

/* A display's watchdog allows about two seconds at the least, so this needs a GPU to visit only
 * 0.13 billion entries a second. It is a cautious choice, not a measurement. */
static const uint64_t WATCHDOG_WORK = UINT64_C(1) << 28;

mg_cuda_device mg_cuda;

/* The runtime cannot save and restore a thread's context, and linking the driver would keep this
 * module from loading where there is none. */
static struct {
    CUresult (*get)(CUcontext *context);
    CUresult (*set)(CUcontext context);
    CUresult (*push)(CUcontext context);
    CUresult (*pop)(CUcontext *context);
    CUresult (*identify)(CUcontext context, unsigned long long *id); /* may be NULL */
} current;

static CUcontext context; /* NULL before a successful open, and after a loss */
static unsigned long long context_id;
static enum cudaStreamCaptureMode callers_capture_mode;
static char last_error[320] = "the GPU has not been opened";

const char *mg_cuda_last_error(void)
{
    return last_error;
}

mg_device_status mg_cuda_fail(mg_device_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}

/* An error that has ruined the context comes back from every later call. Asking is surer than a
 * list of such errors, which grows with each release. */
static bool context_works(void)
{
    cudaGetLastError();
    cudaError_t again = cudaStreamQuery(mg_cuda.stream);
    cudaGetLastError();
    return again == cudaSuccess || again == cudaErrorNotReady;
}

mg_device_status mg_cuda_check(cudaError_t error, const char *doing)
{
    if (error == cudaSuccess)
        return MG_DEVICE_OK;
    const char *cause = cudaGetErrorString(error);
    if (!context_works())
        return mg_cuda_fail(MG_DEVICE_LOST, "CUDA failed for good while %s: %s", doing, cause);
    if (error == cudaErrorMemoryAllocation)
        return mg_cuda_fail(MG_DEVICE_NO_MEMORY, "out of memory while %s", doing);
    return mg_cuda_fail(MG_DEVICE_REFUSED, "CUDA failed while %s: %s", doing, cause);
}

/* The program's own cudaDeviceReset destroys our stream and buffers, but may keep the handle. */
static bool was_reset(void)
{
    unsigned long long id;
    return current.identify && (current.identify(context, &id) != CUDA_SUCCESS || id != context_id);
}

mg_device_status mg_cuda_enter(void)
{
    if (!context)
        return MG_DEVICE_LOST;
    if (was_reset() || current.push(context) != CUDA_SUCCESS) {
        context = NULL;
        return mg_cuda_fail(MG_DEVICE_LOST, "the GPU's context has been destroyed");
    }
    /* Otherwise an allocation of ours would spoil a CUDA graph that the program is capturing. */
    callers_capture_mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&callers_capture_mode);
    return MG_DEVICE_OK;
}

mg_device_status mg_cuda_leave(mg_device_status status)
{
    CUcontext ours;
    cudaThreadExchangeStreamCaptureMode(&callers_capture_mode);
    current.pop(&ours);
    if (status == MG_DEVICE_LOST)
        context = NULL;
    return status;
}

static mg_device_status find_driver(void)
{
    int version = 0;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!driver || cudaDriverGetVersion(&version) != cudaSuccess || version == 0)
        return mg_cuda_fail(MG_DEVICE_REFUSED, "no NVIDIA driver is installed (%s)",
                            driver ? "libcuda.so.1 is a stub" : "libcuda.so.1 cannot be loaded");
    /* Any driver of the runtime's major version will do. */
    if (version / 1000 < CUDART_VERSION / 1000)
        return mg_cuda_fail(
            MG_DEVICE_REFUSED,
            "the NVIDIA driver is too old: it supports CUDA %d.%d, and megagrb was "
            "built with CUDA %d.%d; update the driver, or rebuild with an older toolkit",
            version / 1000, version % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    current.get = (CUresult(*)(CUcontext *))dlsym(driver, "cuCtxGetCurrent");
    current.set = (CUresult(*)(CUcontext))dlsym(driver, "cuCtxSetCurrent");
    current.push = (CUresult(*)(CUcontext))dlsym(driver, "cuCtxPushCurrent_v2");
    current.pop = (CUresult(*)(CUcontext *))dlsym(driver, "cuCtxPopCurrent_v2");
    current.identify = (CUresult(*)(CUcontext, unsigned long long *))dlsym(driver, "cuCtxGetId");
    if (!current.get || !current.set || !current.push || !current.pop)
        return mg_cuda_fail(MG_DEVICE_REFUSED, "libcuda.so.1 is not a complete NVIDIA driver");
    return MG_DEVICE_OK;
}

static mg_device_status fail_to_start(cudaError_t error)
{
    cudaGetLastError();
    switch (error) {
    case cudaErrorNoDevice:
        return mg_cuda_fail(MG_DEVICE_REFUSED,
                            "no GPU was found; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    case cudaErrorMemoryAllocation:
        return mg_cuda_fail(MG_DEVICE_NO_MEMORY,
                            "the GPU has no free memory; nvidia-smi shows what is using it");
    case cudaErrorDevicesUnavailable:
        return mg_cuda_fail(MG_DEVICE_REFUSED, "the GPU is reserved by another process");
    case cudaErrorSystemDriverMismatch:
        return mg_cuda_fail(MG_DEVICE_REFUSED, "the NVIDIA driver's library and kernel module "
                                               "differ in version; reboot after a driver update");
    default:
        return mg_cuda_fail(MG_DEVICE_REFUSED, "CUDA could not start: %s",
                            cudaGetErrorString(error));
    }
}

static mg_device_info describe(const struct cudaDeviceProp *gpu)
{
    mg_device_info info = {.compute_capability = (uint32_t)(gpu->major * 10 + gpu->minor),
                           .multiprocessors = (uint32_t)gpu->multiProcessorCount,
                           .max_workgroup = (uint32_t)gpu->maxThreadsPerBlock,
                           .max_threads = (uint32_t)gpu->maxThreadsPerMultiProcessor,
                           .max_blocks = (uint32_t)gpu->maxGridSize[0],
                           .max_shared = (uint32_t)gpu->sharedMemPerBlockOptin,
                           .memory = gpu->totalGlobalMem,
                           .narrow_entries = INT32_MAX, /* cuSPARSE's offsets are signed */
                           .staging_bytes = UINT64_C(16) << 20,
                           .paged = true,
                           .cooperative = gpu->cooperativeLaunch != 0};
    snprintf(info.name, sizeof info.name, "%.*s", (int)sizeof info.name - 1, gpu->name);
    return info;
}

/* The first visible GPU that is new enough. */
static mg_device_status choose_gpu(int *ordinal)
{
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess || count == 0)
        return fail_to_start(error != cudaSuccess ? error : cudaErrorNoDevice);
    for (*ordinal = 0; *ordinal < count; ++*ordinal) {
        struct cudaDeviceProp gpu;
        int watchdog = 0;
        error = cudaGetDeviceProperties(&gpu, *ordinal);
        if (error == cudaSuccess)
            error = cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, *ordinal);
        if (error != cudaSuccess)
            return fail_to_start(error);
        mg_cuda.info = describe(&gpu);
        mg_cuda.info.watchdog_work = watchdog ? WATCHDOG_WORK : 0;
        if (mg_cuda.info.compute_capability >= OLDEST_CAPABILITY)
            return MG_DEVICE_OK;
    }
    return mg_cuda_fail(MG_DEVICE_REFUSED,
                        "the GPU is too old: %s is sm_%u, and megagrb needs sm_%d or later",
                        mg_cuda.info.name, mg_cuda.info.compute_capability, OLDEST_CAPABILITY);
}

/* Leaves the GPU's primary context current. */
static cudaError_t start_gpu(int ordinal)
{
    cudaError_t error = cudaSetDevice(ordinal);
    if (error == cudaSuccess)
        error = cudaStreamCreateWithFlags(&mg_cuda.stream, cudaStreamNonBlocking);
    for (int i = 0; error == cudaSuccess && i < MG_MARKERS; i++)
        error = cudaEventCreateWithFlags(
            &mg_cuda.markers[i], i < TIMED_MARKERS ? cudaEventDefault : cudaEventDisableTiming);
    return error;
}

mg_device_status mg_cuda_open(mg_device_info *info)
{
    int ordinal = 0;
    mg_device_status status = find_driver();
    if (status == MG_DEVICE_OK)
        status = choose_gpu(&ordinal);
    if (status != MG_DEVICE_OK)
        return status;

    CUcontext callers = NULL;
    current.get(&callers);
    cudaError_t error = start_gpu(ordinal);
    if (error == cudaSuccess && (current.get(&context) != CUDA_SUCCESS || !context))
        error = cudaErrorInitializationError;
    current.set(callers);
    if (error != cudaSuccess)
        return fail_to_start(error);
    if (current.identify && current.identify(context, &context_id) != CUDA_SUCCESS)
        current.identify = NULL;
    *info = mg_cuda.info;
    return MG_DEVICE_OK;
}
