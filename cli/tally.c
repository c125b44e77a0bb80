#include "tally.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/counters.h"

static mg_counters *map(const char *path)
{
    struct stat facts;
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return MAP_FAILED;
    const int is_tally = fstat(file, &facts) == 0 && facts.st_size == (off_t)sizeof(mg_counters);
    void *tally =
        mmap(NULL, is_tally ? sizeof(mg_counters) : 0, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return tally;
}

static void add_each(_Atomic uint64_t *to, const _Atomic uint64_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] += from[i];
}

static void add_counters(mg_counters *to, const mg_counters *from)
{
    for (int total = 0; total < MG_TOTAL_COUNT; total++) {
        const uint64_t amount = from->totals[total];
        uint64_t seen = to->totals[total];
        if (total != MG_N_PEAK_DEVICE_BYTES)
            to->totals[total] += amount;
        else
            while (seen < amount &&
                   !atomic_compare_exchange_weak(&to->totals[total], &seen, amount))
                continue;
    }
    for (int i = 0; i < MG_FUNCTION_COUNT; i++) {
        add_each(to->functions[i].figures, from->functions[i].figures, MG_FIGURE_COUNT);
        add_each(to->functions[i].reasons, from->functions[i].reasons, MG_STATUS_COUNT);
    }
    if (*from->device)
        memcpy(to->device, from->device, sizeof to->device);
}

void mg_tally_add(const char *to, const char *from)
{
    mg_counters *sum = map(to), *part = map(from);
    if (sum != MAP_FAILED && part != MAP_FAILED)
        add_counters(sum, part);
    if (sum != MAP_FAILED)
        munmap(sum, sizeof *sum);
    if (part != MAP_FAILED)
        munmap(part, sizeof *part);
}
