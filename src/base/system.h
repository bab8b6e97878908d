// What the operating system provides besides files and processes: clocks, threads, the environment, the
// locale, the terminal and facts about the host.
#pragma once

#include "base/error.h"

// These are the few differences between systems that code outside this folder has to know of.
#ifdef _WIN32

#define VB_PATH_SEPARATORS "/\\"
#define VB_PATHS_HAVE_DRIVES true
#define VB_PATH_LIST_SEPARATOR ";"
#define VB_HOME_VARIABLE "USERPROFILE"
#define VB_NO_SETTINGS_FOLDER "APPDATA is not set"

// Whether vb_now reads QueryPerformanceCounter, and not CLOCK_MONOTONIC.
#define VB_NOW_IS_PERFORMANCE_COUNTER true

// Returns what vb_now would when its clock reads `ticks`.
uint64_t vb_now_at(uint64_t ticks);

// The executable calls this at its start. It makes the standard streams carry bytes unchanged, and the
// console show UTF-8.
void vb_console_prepare(void);

#else

#define VB_PATH_SEPARATORS "/"
#define VB_PATHS_HAVE_DRIVES false
#define VB_PATH_LIST_SEPARATOR ":"
#define VB_HOME_VARIABLE "HOME"
#define VB_NO_SETTINGS_FOLDER "neither XDG_CONFIG_HOME nor HOME is set"
#define VB_NOW_IS_PERFORMANCE_COUNTER false

static inline uint64_t vb_now_at(uint64_t ticks) {
    return ticks;
}

static inline void vb_console_prepare(void) {
}

#endif

// Returns nanoseconds on a monotonic clock.
double vb_now(void);

// Returns the CPU time of the calling thread, in nanoseconds. Reading it can take a microsecond.
double vb_thread_time(void);

// Suspends the calling thread for at least this long, unless a signal wakes it.
void vb_sleep(double ns);

enum { VB_MAX_THREADS = 16 };

// Calls `work` on each of `count` items of `size` bytes, each on a new thread, and waits for them all.
bool vb_threads_run(void (*work)(void *item), void *items, size_t count, size_t size, struct vb_error *error);

// Writes the current time in the form "2026-01-31T12:00:00Z".
void vb_utc_now(char *out, size_t size);

// Rewrites an ISO 8601 time of any zone as "2026-01-31T12:00:00Z", or as "" if it is none.
void vb_utc_normalise(const char *time, char *out, size_t size);

// Returns a number that differs between calls and between processes.
uint64_t vb_entropy(void);

// Returns this process's "NAME=value" entries. The list ends in NULL.
char *const *vb_environment(void);
void vb_environment_set(const char *name, const char *value);

// Holds the locale to go back to. Leaving with a zeroed struct does nothing.
struct vb_locale {
    void *earlier;
};

// Puts the calling thread in the "C" locale until vb_locale_leave. Other threads keep theirs. Results, ids
// and the values that users type must not depend on a decimal comma that the library's caller has chosen.
void vb_locale_enter(struct vb_locale *locale);
void vb_locale_leave(struct vb_locale *locale);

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
    unsigned cores; // those that this process may use
    uint64_t memory;
    bool has_nvidia_driver; // its kernel driver, whether or not Vulkan finds it
    bool emulated;          // this process is for another architecture than the real processor's
};

struct vb_host vb_host_describe(void);

// This advice is shown when has_nvidia_driver is set, but Vulkan lists no NVIDIA device.
#define VB_NVIDIA_ADVICE                                                                                     \
    "NVIDIA's kernel driver is present, but its Vulkan driver did not load. In a container, set "            \
    "NVIDIA_DRIVER_CAPABILITIES=all and install libglvnd0 and libegl1; VK_LOADER_DEBUG=error shows the "     \
    "cause."
