// Clocks, the environment, the terminal and facts about the host.
#pragma once

#include "base/common.h"

// Nanoseconds on a monotonic clock.
double vb_now(void);

// Nanoseconds for which the calling thread has run. Reading it can take a microsecond.
double vb_thread_time(void);

// "2026-01-31T12:00:00Z"
void vb_utc_now(char *out, size_t size);

// Differs between calls and between processes.
uint64_t vb_entropy(void);

// "NAME=value" entries, ending in NULL.
char *const *vb_environment(void);
void vb_environment_set(const char *name, const char *value);

// Columns of the terminal that `stream` writes to, or 0 if it is not one that understands escapes.
unsigned vb_terminal_columns(FILE *stream);

// From now on, Ctrl-C, a request to terminate, a terminal that hangs up and a pipe that loses its reader only
// set what vb_interrupted returns: the first one's signal. Either of the first two, a second or more later,
// ends the process. A write beyond the limit on a file's size fails, as on a full disk.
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

// For when that driver is there, and Vulkan lists no NVIDIA device.
#define VB_NVIDIA_ADVICE                                                                                     \
    "NVIDIA's kernel driver is present, but its Vulkan driver did not load. In a container, set "            \
    "NVIDIA_DRIVER_CAPABILITIES=all and install libglvnd0 and libegl1; VK_LOADER_DEBUG=error shows the "     \
    "cause."

// Rewrites an ISO 8601 time of any zone as "2026-01-31T12:00:00Z", or as "" if it is none.
void vb_utc_normalise(const char *time, char *out, size_t size);
