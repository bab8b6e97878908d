// What the files for Windows share. Narrow strings are in the process's code page, which the command's
// manifest makes UTF-8.
#pragma once

#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Sets errno from GetLastError, and returns false.
bool vb_windows_fail(void);

// Calls CreateFile, and lets others read, write or delete the file while it is open. On failure it sets
// errno.
HANDLE vb_windows_open(const char *path, DWORD access, DWORD disposition);

// This environment variable gives a worker the handle of its channel, in hexadecimal.
#define VB_CHANNEL_VARIABLE "VKBENCH_CHANNEL"

// A handle has only 32 bits that count, so it fits where other systems keep a number.
static inline HANDLE vb_windows_handle(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr)
}
