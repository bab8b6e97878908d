// A function that can fail returns false or NULL, and fills an error that its caller owns.
#pragma once

#include "base/common.h"

#include <stdarg.h>

enum vb_code {
    VB_OK,
    VB_ERR_USAGE,     // a bad option, axis, value or filter
    VB_ERR_FILE,      // a file cannot be read, understood or written
    VB_ERR_NO_DEVICE, // no loader, driver or usable device
    VB_ERR_MEMORY,    // out of host or device memory
    VB_ERR_SKIP,      // this device cannot run the case
    VB_ERR_WRONG,     // a kernel's output is wrong
    VB_ERR_DRIVER,    // a Vulkan call failed
    VB_ERR_LOST,      // the device or the worker is gone, with all that it held
    VB_ERR_CANCELLED,
};

struct vb_error {
    enum vb_code code;
    char message[1024];
    size_t cause_length; // see vb_error_skip; otherwise 0
};

// Sets the code, and formats the message. The arguments may include the error's own message, to add context
// to it.
void vb_error_set(struct vb_error *error, enum vb_code code, const char *format, ...) VB_PRINTF(3, 4);

// Sets the error only if its code is still VB_OK. Code that goes on after a failure uses this, so that the
// first failure is the one that is reported.
void vb_error_set_first(struct vb_error *error, enum vb_code code, const char *format, ...) VB_PRINTF(3, 4);

// Sets VB_ERR_SKIP, with the message "cause: detail". The cause is what many skipped cases may have in
// common, and reports group them by it.
void vb_error_skip(struct vb_error *error, const char *cause, const char *detail, ...) VB_PRINTF(3, 4);
void vb_error_vskip(struct vb_error *error, const char *cause, const char *detail, va_list args)
    VB_PRINTF(3, 0);

// Each vb_fail macro sets the error and is false, so that a function can `return vb_fail(...)`.
#define vb_fail_skip(...) (vb_error_skip(__VA_ARGS__), false)
#define vb_fail(...) (vb_error_set(__VA_ARGS__), false)
#define vb_error_memory(error) vb_error_set(error, VB_ERR_MEMORY, "out of memory: a host allocation failed")
#define vb_fail_memory(error) (vb_error_memory(error), false)

// Puts "where: " before the message of an error that is already set.
#define vb_fail_in(error, where) vb_fail(error, (error)->code, "%.400s: %s", where, (error)->message)
