// How much of the processor this process may use.
#pragma once

// Returns the cores in the process's affinity mask, or fewer if a quota of CPU time allows fewer. A part of a
// core counts as one.
unsigned vb_usable_cores(void);

// Returns the cores that the tightest CPU quota of a process's control groups allows, or 0 if there is none.
// `groups` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. It does not exist on
// Windows.
unsigned vb_cgroup_cores(const char *groups, const char *mount);
