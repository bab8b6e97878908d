// Shared libraries that are opened at run time, so that vkbench still starts where they are missing.
#pragma once

#include "base/error.h"

// Cast this to the function's real type before calling it.
typedef void vb_function(void);

// Opens a library by its path, or by its bare name among the system's libraries. Returns NULL on failure.
void *vb_library_open(const char *name, struct vb_error *error);

// Returns NULL if the library has no such function.
vb_function *vb_library_function(void *library, const char *name);
void vb_library_close(void *library);

#ifdef _WIN32
#define VB_NVML_LIBRARY "nvml.dll"
#else
#define VB_NVML_LIBRARY "libnvidia-ml.so.1"
#endif
