// Shared libraries that are opened at run time, so that vkbench still starts where they are missing.
#pragma once

#include "base/error.h"

// Cast this to the function's real type before calling it.
typedef void vb_function(void);

// Opens a library by its path, or by its bare name among the system's libraries. Returns NULL on failure.
void *vb_library_open(const char *name, struct vb_error *error);

// Opens a library that the user may have installed, by any path or by its bare name. On Windows a bare name
// is also sought in the absolute folders of PATH. The error's message gives the cause, but not `name`.
void *vb_library_search(const char *name, struct vb_error *error);

// Returns NULL if the library has no such function.
vb_function *vb_library_function(void *library, const char *name);
void vb_library_close(void *library);

// The BLAS libraries are OpenBLAS, MKL and BLIS, each with its threaded builds first, and then whichever has
// the generic name.
#ifdef _WIN32
#define VB_NVML_LIBRARY "nvml.dll"
#define VB_BLAS_LIBRARIES                                                                                    \
    "libopenblas.dll", "openblas.dll", "mkl_rt.3.dll", "mkl_rt.2.dll", "mkl_rt.1.dll", "mkl_rt.dll",         \
        "AOCL-LibBlis-Win-MT-dll.dll", "libblis.4.dll", "libblis.dll", "libblas.dll"
#else
#define VB_NVML_LIBRARY "libnvidia-ml.so.1"
#define VB_BLAS_LIBRARIES                                                                                    \
    "libopenblaso.so.0", "libopenblasp.so.0", "libopenblas.so.0", "libmkl_rt.so.3", "libmkl_rt.so.2",        \
        "libmkl_rt.so.1", "libmkl_rt.so", "libblis-mt.so", "libblis.so.4", "libblis.so", "libblas.so.3"
#endif
