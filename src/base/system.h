// Clocks, the environment, the terminal and facts about the host.
#pragma once

#include "base/common.h"

// Returns nanoseconds on a monotonic clock.
double vb_now(void);

// Returns the CPU time of the calling thread, in nanoseconds. Reading it can take a microsecond.
double vb_thread_time(void);

// Writes the current time in the form "2026-01-31T12:00:00Z".
void vb_utc_now(char *out, size_t size);

// Returns a number that differs between calls and between processes.
uint64_t vb_entropy(void);

// Returns this process's "NAME=value" entries. The list ends in NULL.
char *const *vb_environment(void);
void vb_environment_set(const char *name, const char *value);

// Returns the width of the terminal that `stream` writes to, or 0 if it is not one that understands escapes.
unsigned vb_terminal_columns(FILE *stream);

// Sets up signals for the executable; the library never calls it. Ctrl-C, SIGTERM, a terminal that hangs up
// and a pipe that loses its reader no longer end the process. Instead, vb_interrupted returns the first such
// signal. Another Ctrl-C or SIGTERM, a second or more later, does end it. A write beyond the limit on a
// file's size fails as it would on a full disk.
void vb_catch_interrupts(void);
int vb_interrupted(void);

// Nothing here identifies the machine or its user.
struct vb_host {
    char os[160], architecture[80], cpu[128];
    unsigned cores;
    uint64_t memory;
    bool has_nvidia_driver; // its kernel driver, whether or not Vulkan finds it
};

struct vb_host vb_host_describe(void);

// This advice is shown when has_nvidia_driver is set, but Vulkan lists no NVIDIA device.
#define VB_NVIDIA_ADVICE                                                                                     \
    "NVIDIA's kernel driver is present, but its Vulkan driver did not load. In a container, set "            \
    "NVIDIA_DRIVER_CAPABILITIES=all and install libglvnd0 and libegl1; VK_LOADER_DEBUG=error shows the "     \
    "cause."

// Rewrites an ISO 8601 time of any zone as "2026-01-31T12:00:00Z", or as "" if it is none.
void vb_utc_normalise(const char *time, char *out, size_t size);
