// What the files for Windows share. Narrow strings are in the process's code page, which the command's
// manifest makes UTF-8.
#pragma once

#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Sets errno from GetLastError, and returns false.
bool vb_windows_fail(void);

// As CreateFile, letting others do anything with the file meanwhile. On failure it sets errno.
HANDLE vb_windows_open(const char *path, DWORD access, DWORD disposition);

struct vb_launch {
    const char *const *arguments; // the program's path first, and NULL last
    char *const *environment;
    bool is_worker; // it is told of the channel; any other program prints to it
};

// Starts a program that ends when this process does, with a channel from it. On failure it sets errno.
bool vb_windows_launch(struct vb_process *process, struct vb_launch launch);

// Holds a worker's channel and its token, in hexadecimal.
#define VB_CHANNEL_VARIABLE "VKBENCH_CHANNEL"

// A handle has only 32 bits that count, so it fits where other systems keep a number.
static inline HANDLE vb_windows_handle(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr)
}
