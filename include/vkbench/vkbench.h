// vkbench: Vulkan compute microbenchmarks.
#ifndef VKBENCH_VKBENCH_H
#define VKBENCH_VKBENCH_H

#ifdef __cplusplus
extern "C" {
#endif

// The exit codes of the vkbench command. An interrupted run exits with 128 plus the signal's number.
enum vkbench_exit {
    VKBENCH_EXIT_OK = 0,        // skips included
    VKBENCH_EXIT_FAULT = 1,     // a case was wrong or failed
    VKBENCH_EXIT_USAGE = 2,     // bad usage, a bad file, or nothing matched
    VKBENCH_EXIT_NO_DEVICE = 3, // no loader, driver or usable device
};

// "major.minor.patch". The string is static.
const char *vkbench_version(void);

#ifdef __cplusplus
}
#endif

#endif
