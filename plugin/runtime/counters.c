#include "runtime/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/messages.h"
#include "runtime/options.h"
#include "runtime/report.h"
#include "tool/tool.h"

static mg_counters own;
/* Every count goes to this process's counters, and to the counter file if there is one. */
static mg_counters *targets[3] = {&own};
static bool owes_report;

#define FOR_TARGETS(target) for (mg_counters * *(target) = targets; *(target); (target)++)

const char *mg_total_path(mg_total total)
{
#define PATH(name, path) path,
    static const char *const paths[] = {MG_TOTALS(PATH)};
    return paths[total];
}

const char *mg_figure_key(mg_figure figure)
{
    static const char *const keys[] = {"device", "cpu",       "device_ns",
                                       "cpu_ns", "downloads", "native"};
    return keys[figure];
}

const mg_counters *mg_own_counters(void)
{
    return &own;
}

static void add(_Atomic uint64_t *counter, uint64_t amount)
{
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

void mg_count(mg_total total, uint64_t amount)
{
    FOR_TARGETS (target)
        add(&(*target)->totals[total], amount);
}

uint64_t mg_counted(mg_total total)
{
    return own.totals[total];
}

static void raise_to(_Atomic uint64_t *peak, uint64_t value)
{
    uint64_t seen = *peak;
    while (seen < value && !atomic_compare_exchange_weak(peak, &seen, value)) {
    }
}

void mg_count_peak(mg_total total, uint64_t value)
{
    FOR_TARGETS (target)
        raise_to(&(*target)->totals[total], value);
}

void mg_count_call(mg_function function, mg_status outcome, uint64_t nanoseconds)
{
    bool on_device = outcome == MG_OK;
    FOR_TARGETS (target) {
        mg_function_counters *counters = &(*target)->functions[function];
        add(&counters->figures[on_device ? MG_CALLS_ON_DEVICE : MG_CALLS_ON_CPU], 1);
        add(&counters->figures[on_device ? MG_DEVICE_NS : MG_CPU_NS], nanoseconds);
        if (!on_device)
            add(&counters->reasons[outcome], 1);
    }
}

void mg_count_native(mg_function function)
{
    FOR_TARGETS (target)
        add(&(*target)->functions[function].figures[MG_CALLS_NATIVE], 1);
}

void mg_count_download(mg_function cause)
{
    FOR_TARGETS (target)
        add(&(*target)->functions[cause].figures[MG_DOWNLOADS_FORCED], 1);
}

void mg_count_device(const char *description)
{
    FOR_TARGETS (target)
        snprintf((*target)->device, sizeof own.device, "%s", description);
}

static mg_counters *map_counter_file(const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat facts;
    void *counter_file = MAP_FAILED;
    if (fstat(file, &facts) == 0 && facts.st_size == (off_t)sizeof own)
        counter_file = mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return counter_file == MAP_FAILED ? NULL : counter_file;
}

void mg_counters_begin(void)
{
    const char *path = secure_getenv(MG_COUNTER_FILE_VARIABLE);
    targets[1] = path ? map_counter_file(path) : NULL;
    owes_report = !path;
    mg_count(MG_N_PROCESSES, 1);
}

void mg_counters_forked(void)
{
    owes_report = false;
}

__attribute__((destructor)) static void report_at_exit(void)
{
    if (owes_report && *mg_options.report && !mg_report_write(&own, mg_options.report))
        mg_warn("cannot write the report to %s: %s", mg_options.report, strerror(errno));
}

GrB_Info mg_tool_counter_file_create(const char *path)
{
    /* Real blocks, since a store to a hole on a full disk would kill the program. */
    int file = open(path, O_RDWR | O_CLOEXEC);
    int error = file < 0 ? errno : posix_fallocate(file, 0, sizeof own);
    if (file >= 0)
        close(file);
    return error ? mg_fail(GrB_INVALID_VALUE, "%s: %s", path, strerror(error)) : GrB_SUCCESS;
}

GrB_Info mg_tool_counter_file_report(uint64_t *processes, const char *path, const char *destination)
{
    mg_counters *counter_file = map_counter_file(path);
    if (!counter_file)
        return mg_fail(GrB_INVALID_VALUE, "%s is not a counter file", path);
    GrB_Info info = GrB_SUCCESS;
    *processes = counter_file->totals[MG_N_PROCESSES];
    if (destination && !mg_report_write(counter_file, destination))
        info = mg_fail(GrB_INVALID_VALUE, "cannot write the report to %s: %s", destination,
                       strerror(errno));
    munmap(counter_file, sizeof own);
    return info;
}

static void add_each(_Atomic uint64_t *to, const _Atomic uint64_t *from, int count)
{
    for (int i = 0; i < count; i++)
        add(&to[i], from[i]);
}

static void add_counters(mg_counters *to, const mg_counters *from)
{
    for (int total = 0; total < MG_TOTAL_COUNT; total++)
        (total == MG_N_PEAK_DEVICE_BYTES ? raise_to : add)(&to->totals[total], from->totals[total]);
    for (int i = 0; i < MG_FUNCTION_COUNT; i++) {
        add_each(to->functions[i].figures, from->functions[i].figures, MG_FIGURE_COUNT);
        add_each(to->functions[i].reasons, from->functions[i].reasons, MG_STATUS_COUNT);
    }
    if (*from->device)
        memcpy(to->device, from->device, sizeof to->device);
}

void mg_tool_counter_file_add(const char *to, const char *from)
{
    mg_counters *sum = map_counter_file(to), *part = map_counter_file(from);
    if (sum && part)
        add_counters(sum, part);
    if (sum)
        munmap(sum, sizeof own);
    if (part)
        munmap(part, sizeof own);
}

/* The counter at `path` below calls.FUNCTION, or NULL. */
static _Atomic uint64_t *function_counter(mg_function function, const char *path)
{
    static const char reasons[] = "reasons.";
    mg_function_counters *counters = &own.functions[function];
    for (int figure = 0; figure < MG_FIGURE_COUNT; figure++)
        if (strcmp(path, mg_figure_key((mg_figure)figure)) == 0)
            return &counters->figures[figure];
    if (strncmp(path, reasons, sizeof reasons - 1) == 0)
        for (int reason = MG_OK + 1; reason < MG_STATUS_COUNT; reason++)
            if (strcmp(path + sizeof reasons - 1, mg_status_key((mg_status)reason)) == 0)
                return &counters->reasons[reason];
    return NULL;
}

static bool read_calls(uint64_t *value, const char *path)
{
    const char *dot = strchr(path, '.');
    mg_function first = 0;
    bool all = strncmp(path, "*.", 2) == 0;
    if (!dot || !(all || mg_function_find(&first, path, (size_t)(dot - path))))
        return false;
    const _Atomic uint64_t *counter = function_counter(first, dot + 1);
    if (!counter)
        return false;
    *value = 0;
    for (size_t i = 0; i < (all ? MG_FUNCTION_COUNT : 1); i++)
        *value += *(const _Atomic uint64_t *)((const char *)counter + i * sizeof own.functions[0]);
    return true;
}

GrB_Info MGrB_get_counter(uint64_t *value, const char *name)
{
    static const char calls[] = "calls.";
    if (!value || !name)
        return mg_fail(GrB_NULL_POINTER, "a counter needs a name and a place for its value");
    if (strncmp(name, calls, sizeof calls - 1) == 0 && read_calls(value, name + sizeof calls - 1))
        return GrB_SUCCESS;
    for (int total = 0; total < MG_TOTAL_COUNT; total++)
        if (strcmp(name, mg_total_path((mg_total)total)) == 0) {
            *value = own.totals[total];
            return GrB_SUCCESS;
        }
    return mg_fail(GrB_INVALID_VALUE, "there is no counter '%s'", name);
}
