/* How much memory the process can really take. Linux overcommits, so an allocation that succeeds
 * can still get the process killed when its pages are touched. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "native/memory.h"

enum { TEXT_BYTES = 4096 };

/* The start of a file, or an empty string. */
static void read_text(char text[TEXT_BYTES], const char *folder, const char *name)
{
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = file < 0 ? 0 : read(file, text, TEXT_BYTES - 1);
    text[length < 0 ? 0 : length] = '\0';
    if (file >= 0)
        close(file);
}

/* The number that follows `label` in a file, or `otherwise`. */
static uint64_t read_number(const char *folder, const char *name, const char *label,
                            uint64_t otherwise)
{
    char text[TEXT_BYTES], *end;
    read_text(text, folder, name);
    const char *at = strstr(text, label);
    if (!at)
        return otherwise;
    at += strlen(label);
    uint64_t number = strtoull(at, &end, 10);
    return end == at ? otherwise : number;
}

/* The files of one version of cgroups. */
typedef struct {
    const char *line; /* precedes the group's path in /proc/self/cgroup */
    const char *mount, *limit, *usage;
    const char *reclaimable; /* the label in memory.stat of the page cache that can be dropped */
} cgroup_version;

static const cgroup_version versions[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file "}};

static uint64_t left_in_group(const char *folder, const cgroup_version *version)
{
    uint64_t limit = read_number(folder, version->limit, "", UINT64_MAX);
    if (limit == UINT64_MAX)
        return limit;
    uint64_t used = read_number(folder, version->usage, "", 0);
    uint64_t reclaimable = read_number(folder, "memory.stat", version->reclaimable, 0);
    used -= reclaimable < used ? reclaimable : used;
    return limit > used ? limit - used : 0;
}

/* A limit may be set on the process's own group or on any above it. */
static uint64_t left_in_groups(const char *root, const char *groups, const cgroup_version *version)
{
    const char *group = strstr(groups, version->line);
    if (!group)
        return UINT64_MAX;
    group += strlen(version->line);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%.*s", root, version->mount, (int)strcspn(group, "\n"),
             group);
    const char *top = folder + strlen(root) + strlen(version->mount);
    for (uint64_t least = UINT64_MAX;;) {
        uint64_t left = left_in_group(folder, version);
        least = left < least ? left : least;
        char *slash = strrchr(top, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

uint64_t mg_available_memory(const char *root)
{
    char groups[TEXT_BYTES];
    uint64_t least = read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX);
    if (least != UINT64_MAX)
        least *= 1024;
    read_text(groups, root, "proc/self/cgroup");
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        uint64_t left = left_in_groups(root, groups, &versions[i]);
        least = left < least ? left : least;
    }
    return least;
}
