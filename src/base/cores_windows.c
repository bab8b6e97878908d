#include "base/cores.h"

#include "base/os_windows.h"

// Returns the cores that the hard cap on the CPU time of this process's job allows, or `all` without one.
static unsigned job_cores(unsigned all) {
    // This is JOBOBJECT_CPU_RATE_CONTROL_INFORMATION, which headers for Windows 7 lack. Its rates are in
    // hundredths of a percent of all cores.
    enum { RATE_CONTROL = 15, ENABLED = 1, HARD_CAP = 4, RANGE = 16, WHOLE = 10000 };
    struct {
        DWORD flags, rate;
    } control = {0};
    if (!QueryInformationJobObject(NULL, (JOBOBJECTINFOCLASS)RATE_CONTROL, &control, sizeof control, NULL))
        return all;
    if (!(control.flags & ENABLED) || !(control.flags & (HARD_CAP | RANGE)))
        return all;
    uint64_t rate = control.flags & RANGE ? HIWORD(control.rate) : control.rate;
    return rate ? (unsigned)vb_div_up(rate * all, WHOLE) : all;
}

unsigned vb_usable_cores(void) {
    unsigned all = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    unsigned cores = all;
    // A mask covers one group of up to 64 cores, so it counts only if it has been narrowed.
    DWORD_PTR process, system;
    if (GetProcessAffinityMask(GetCurrentProcess(), &process, &system) && process && process != system)
        for (cores = 0; process; process >>= 1)
            cores += (unsigned)(process & 1);
    unsigned allowed = job_cores(all);
    return VB_MIN(cores, allowed);
}
