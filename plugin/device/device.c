#include "device/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/self_check_args.h"
#include "runtime/counters.h"
#include "runtime/messages.h"
#include "runtime/options.h"
#include "runtime/threads.h"

/* Creating a CUDA context, on an H100. */
static const double START_NS = 320e6;

mg_device_facts mg_device;
void (*mg_device_before_exit)(void);

/* Until the starter sets this, mg_device belongs to it. */
static _Atomic mg_status state = MG_STARTING;
static bool begun, joinable;
static pthread_t starter;

/* glibc's hook behind C++ thread_local destructors. */
extern int __cxa_thread_atexit_impl(void (*)(void *), void *, void *) __attribute__((weak));
extern void *__dso_handle;

static bool give_up(const char *cause)
{
    snprintf(mg_device.description, sizeof mg_device.description, "%s", cause);
    return false;
}

static bool load_backend(void)
{
    Dl_info self;
    char library[PATH_MAX], path[PATH_MAX + 64];
    if (!dladdr(&mg_device, &self) || !realpath(self.dli_fname, library))
        return give_up("libmegagrb cannot find its own folder");
    *strrchr(library, '/') = '\0';
    snprintf(path, sizeof path, "%s/megagrb/libmegagrb_%s.so", library, mg_options.backend);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module) {
        snprintf(mg_device.description, sizeof mg_device.description,
                 "the %s backend was not built, or does not load: %s", mg_options.backend,
                 dlerror());
        return false;
    }
    mg_device.backend = dlsym(module, MG_BACKEND_SYMBOL);
    if (!mg_device.backend || mg_device.backend->abi != MG_BACKEND_ABI)
        return give_up("the backend belongs to another version of megagrb");
    return true;
}

static bool works(mg_device_status answer)
{
    return answer == MG_DEVICE_OK || give_up(mg_device.backend->last_error());
}

static bool passes_self_check(void)
{
    const mg_backend *backend = mg_device.backend;
    const mg_kernel *kernel;
    uint32_t argument_bytes;
    MGrB_Sizing sizing = MGrB_Sizing_standard();
    MGrB_GridRequest request = {.work = UINT32_MAX,
                                .width = MGrB_Sizing_width(&sizing, &mg_device.limits, 0),
                                .persistent = mg_device.info.cooperative};
    MGrB_Grid grid;
    void *answer;
    if (!works(backend->find_kernel(&kernel, &argument_bytes, MG_SELF_CHECK_KERNEL)) ||
        !works(backend->occupancy(&request.occupancy, kernel, request.width, MG_SHARED_RESERVED)))
        return false;
    MGrB_PlanStatus sized = MGrB_Sizing_resolve(&grid, &sizing, &mg_device.limits, &request);
    if (sized != MGrB_PLAN_OK)
        return give_up(MGrB_PlanStatus_message(sized));
    if (!works(backend->allocate(&answer, sizeof(uint64_t))))
        return false;

    mg_self_check_args args = {answer, 1, request.persistent};
    mg_geometry geometry = {grid.workers, grid.width, MG_SHARED_RESERVED, request.persistent};
    uint64_t *got = mg_device.stages[0];
    bool ran = works(backend->zero(answer, sizeof *got)) &&
               works(backend->launch(kernel, &geometry, &args)) &&
               works(backend->to_host(got, answer, sizeof *got)) && works(backend->mark(0)) &&
               works(backend->wait(0));
    backend->release(answer);
    return ran && (*got == mg_self_check_expected(&args, grid.workers, grid.width) ||
                   give_up("the GPU gave a wrong answer to its self-check"));
}

static bool open_device(void)
{
    mg_device_info *info = &mg_device.info;
    if (!load_backend() || !works(mg_device.backend->open(info)))
        return false;
    mg_device.limits = (MGrB_Device){.compute_capability = info->compute_capability,
                                     .multiprocessors = info->multiprocessors,
                                     .max_workgroup = info->max_workgroup,
                                     .max_threads = info->max_threads,
                                     .max_workers = info->max_blocks,
                                     .max_shared = info->max_shared,
                                     .memory = info->memory,
                                     .cooperative = info->cooperative};
    memcpy(mg_device.limits.name, info->name, sizeof info->name);
    if (info->staging_bytes < MGrB_LAYOUT_CHUNK * sizeof(uint64_t))
        return give_up("the backend's transfer buffers cannot hold one chunk");
    for (int i = 0; i < MG_STAGES; i++)
        if (!works(mg_device.backend->allocate_pinned(&mg_device.stages[i], info->staging_bytes)))
            return false;
    if (!passes_self_check())
        return false;
    snprintf(mg_device.description, sizeof mg_device.description,
             "%s, %u multiprocessors, %llu MiB", info->name, info->multiprocessors,
             (unsigned long long)(info->memory >> 20));
    return true;
}

static void *start(void *unused)
{
    bool ready = open_device();
    /* Handlers run last to first, so this one runs while the backend still works. */
    if (ready && mg_device_before_exit)
        atexit(mg_device_before_exit);
    mg_count_device(mg_device.description);
    if (!ready && mg_options.mode == MG_ALWAYS)
        mg_warn("running on the CPU: %s", mg_device.description);
    state = ready ? MG_OK : MG_NO_DEVICE;
    return unused;
}

void mg_device_settle(void)
{
    if (joinable)
        pthread_join(starter, NULL);
    joinable = false;
}

static void settle_at_exit(void)
{
    if (mg_thread.locked)
        return; /* exit from a signal handler */
    mg_lock();
    mg_device_settle();
    mg_unlock();
}

static void settle_at_thread_exit(void *unused)
{
    (void)unused;
    settle_at_exit();
}

/* CUDA registers exit handlers as it starts, and they must not run while it is still starting.
 * They would run before any atexit handler of ours, but after the exiting thread's destructors. */
static void start_in_background(void)
{
    begun = mg_options.backend_fixed = true;
    joinable = mg_thread_start(&starter, start, NULL);
    if (!joinable) {
        start(NULL);
        return;
    }
    atexit(settle_at_exit);
    if (__cxa_thread_atexit_impl)
        __cxa_thread_atexit_impl(settle_at_thread_exit, NULL, &__dso_handle);
}

mg_status mg_device_require(void)
{
    if (!begun)
        start_in_background(); /* so that CUDA's own threads inherit a full signal mask */
    mg_device_settle();
    return state;
}

mg_status mg_device_request(double cpu_ns)
{
    static double demand_ns;
    if (mg_options.mode == MG_ALWAYS || cpu_ns > 3 * START_NS)
        return mg_device_require();
    if (!begun) {
        demand_ns += cpu_ns;
        if (demand_ns < START_NS / 2)
            return MG_CPU_CHEAPER;
        start_in_background();
    }
    mg_status now = state;
    if (now != MG_STARTING)
        mg_device_settle();
    return now;
}

mg_status mg_device_status_now(void)
{
    return state;
}

void mg_device_retire(mg_status reason)
{
    mg_status ready = MG_OK;
    if (atomic_compare_exchange_strong(&state, &ready, reason) && reason == MG_LOST)
        mg_warn("the GPU was lost (%s); going on with the CPU", mg_device.backend->last_error());
}

mg_status mg_device_result(mg_device_status answer)
{
    switch (answer) {
    case MG_DEVICE_OK:
        return MG_OK;
    case MG_DEVICE_NO_MEMORY:
        return MG_NO_FIT;
    case MG_DEVICE_REFUSED:
        return MG_REFUSED;
    default:
        mg_device_retire(MG_LOST);
        return MG_LOST;
    }
}

void mg_range_begin(const char *name)
{
    mg_device.backend->range_begin(name);
}

void mg_range_end(void)
{
    mg_device.backend->range_end();
}
