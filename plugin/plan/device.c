/* device.c: feature signatures, and descriptions of common GPUs for planning without one. */
#include <megagrb/plan.h>

#include "hash.h"

/* Memory is the nominal figure in decimal gigabytes; a real card reports its own. */
#define GPU(label, capability, processors, threads, shared_kib, gigabytes)                         \
    {                                                                                              \
        .name = {label}, .compute_capability = (capability), .multiprocessors = (processors),      \
        .max_workgroup = 1024, .max_threads = (threads), .max_workers = INT32_MAX,                 \
        .max_shared = (shared_kib)*1024, .memory = (gigabytes)*UINT64_C(1000000000),               \
        .cooperative = true                                                                        \
    }

static const MGrB_Device devices[] = {
    GPU("h100", 90, 132, 2048, 227, 80), /* SXM */
    GPU("h200", 90, 132, 2048, 227, 141), GPU("a100", 80, 108, 2048, 163, 80),
    GPU("l40s", 89, 142, 1536, 99, 48),   GPU("l4", 89, 58, 1536, 99, 24),
    GPU("t4", 75, 40, 1024, 64, 16),      GPU("rtx4090", 89, 128, 1536, 99, 24),
    GPU("rtx3090", 86, 82, 1536, 99, 24),
};

uint64_t MGrB_Device_signature(const MGrB_Device *device)
{
    const uint32_t features[] = {device->compute_capability, device->multiprocessors,
                                 device->max_workgroup,      device->max_threads,
                                 device->max_workers,        device->max_shared,
                                 device->cooperative};
    return XXH3_64bits(features, sizeof features);
}

const MGrB_Device *MGrB_Device_at(size_t index)
{
    return index < sizeof devices / sizeof devices[0] ? &devices[index] : NULL;
}

/* Not strcasecmp, whose answer depends on the program's locale. */
static bool spells(const char *name, const char *lower_case)
{
    for (; *lower_case; name++, lower_case++) {
        int letter = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name;
        if (letter != *lower_case)
            return false;
    }
    return *name == '\0';
}

const MGrB_Device *MGrB_Device_find(const char *name)
{
    for (size_t i = 0; MGrB_Device_at(i); i++)
        if (spells(name, devices[i].name))
            return &devices[i];
    return NULL;
}
