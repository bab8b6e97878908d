#include "base/cores.h"

#include "base/file.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

// Returns the lesser of two limits, where 0 means no limit.
static unsigned tighter(unsigned a, unsigned b) {
    return a && b ? VB_MIN(a, b) : VB_MAX(a, b);
}

// Returns the number that follows `skipped` others on a file's first line, or 0 if there is none.
static long long read_number(const char *folder, const char *name, int skipped) {
    char path[VB_PATH_SIZE], line[64];
    VB_FORMAT(path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; next && i <= skipped; i++)
        number = strtoll(next, &next, 10);
    return number;
}

// A group without a quota has "max" in version 2, and -1 in version 1.
static unsigned group_cores(const char *folder, bool is_version_2) {
    long long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period =
        is_version_2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    if (quota <= 0 || period <= 0)
        return 0;
    return (unsigned)VB_MIN(vb_div_up((uint64_t)quota, (uint64_t)period), UINT_MAX);
}

// The quotas of a group's ancestors bind it too. In a container, only the top folder may exist.
static unsigned hierarchy_cores(const char *mount, const char *controllers, char *group) {
    unsigned cores = 0;
    for (;;) {
        char folder[VB_PATH_SIZE];
        VB_FORMAT(folder, "%s/%s%s", mount, controllers, group);
        cores = tighter(cores, group_cores(folder, !controllers[0]));
        char *slash = strrchr(group, '/');
        if (!slash)
            return cores;
        *slash = 0;
    }
}

unsigned vb_cgroup_cores(const char *groups, const char *mount) {
    FILE *file = fopen(groups, "r");
    if (!file)
        return 0;
    unsigned cores = 0;
    // Each line is "number:controllers:group". Version 2 has no controllers there.
    for (char line[VB_PATH_SIZE]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = 0;
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!group)
            continue;
        *group = 0;
        cores = tighter(cores, hierarchy_cores(mount, controllers + 1, group + 1));
    }
    fclose(file);
    return cores;
}

// Returns 0 if the system does not tell.
static unsigned affinity_cores(void) {
#ifdef CPU_COUNT_S
    cpu_set_t masks[8]; // one holds 1024 cores, and Linux allows 8192
    if (!sched_getaffinity(0, sizeof masks, masks))
        return (unsigned)CPU_COUNT_S(sizeof masks, masks);
#endif
    return 0;
}

unsigned vb_usable_cores(void) {
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    unsigned cores = tighter((unsigned)VB_MAX(online, 0), affinity_cores());
    return tighter(cores, vb_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
}
