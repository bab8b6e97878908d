// The few differences between systems that code outside this folder has to know of.
#pragma once

#include "base/common.h"

#ifdef _WIN32

#define VB_PATH_SEPARATORS "/\\"
#define VB_PATHS_HAVE_DRIVES true
#define VB_PATH_LIST_SEPARATOR ";"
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
#define VB_NO_SETTINGS_FOLDER "neither XDG_CONFIG_HOME nor HOME is set"
#define VB_NOW_IS_PERFORMANCE_COUNTER false

static inline uint64_t vb_now_at(uint64_t ticks) {
    return ticks;
}

static inline void vb_console_prepare(void) {
}

#endif
