#include "api/call.h"

#include "base/build.h"

#include <stdlib.h>
#include <string.h>

// No struct will grow to this size, so a larger `size` means that the caller did not set it.
enum { SIZE_LIMIT = 4096 };

const char *vkbench_version(void) {
    return vb_build.version;
}

void *vb_api_begin(struct vb_api_call *call, size_t size) {
    *call = (struct vb_api_call){0};
    vb_locale_enter(&call->locale);
    void *handle = size ? calloc(1, size) : NULL;
    if (size && !handle)
        vb_error_memory(&call->error);
    return handle;
}

static enum vkbench_status status_of(enum vb_code code) {
    switch (code) {
    case VB_ERR_USAGE:
        return VKBENCH_INVALID;
    case VB_ERR_FILE:
        return VKBENCH_BAD_FILE;
    case VB_ERR_NO_DEVICE:
        return VKBENCH_NO_DEVICE;
    case VB_ERR_MEMORY:
        return VKBENCH_NO_MEMORY;
    case VB_ERR_CANCELLED:
        return VKBENCH_CANCELLED;
    default:
        return VKBENCH_FAULT;
    }
}

enum vkbench_status vb_api_end(struct vb_api_call *call, bool ok, struct vkbench_error *error) {
    vb_locale_leave(&call->locale);
    return ok ? vb_api_ok(error)
              : vb_api_return(error, status_of(call->error.code), "%s", call->error.message);
}

enum vkbench_status vb_api_return(struct vkbench_error *error, enum vkbench_status status, const char *format,
                                  ...) {
    if (error) {
        va_list args;
        va_start(args, format);
        error->status = status;
        vb_vformat(error->message, sizeof error->message, format, args);
        va_end(args);
    }
    return status;
}

// The size must be a multiple of a pointer's, or copying the struct could cut a pointer in two.
static bool read_size(const void *theirs, size_t *size, const char *name, struct vb_error *error) {
    memcpy(size, theirs, sizeof *size);
    if (!*size || *size > SIZE_LIMIT || *size % sizeof(void *))
        return vb_fail(error, VB_ERR_USAGE, "%s.size is %zu; set it to the sizeof the struct", name, *size);
    return true;
}

bool vb_api_take(void *ours, size_t size, const void *theirs, const char *name, struct vb_error *error) {
    size_t given = 0;
    memset(ours, 0, size);
    if (!theirs)
        return true;
    if (!read_size(theirs, &given, name, error))
        return false;
    for (size_t i = size; i < given; i++)
        if (((const char *)theirs)[i])
            return vb_fail(error, VB_ERR_USAGE,
                           "%s sets a field that is newer than this library, which is %s", name,
                           vkbench_version());
    memcpy(ours, theirs, VB_MIN(size, given));
    return true;
}

enum vkbench_status vb_api_give(void *theirs, const void *ours, size_t size, const char *what, size_t index,
                                struct vkbench_error *error) {
    struct vb_error cause;
    size_t given;
    if (!theirs)
        return vb_api_missing(what, error);
    if (!read_size(theirs, &given, what, &cause))
        return vb_api_return(error, VKBENCH_INVALID, "%s", cause.message);
    if (!ours)
        return vb_api_return(error, VKBENCH_NOT_FOUND, "there is no %s %zu", what, index);
    memset(theirs, 0, given);
    memcpy(theirs, ours, VB_MIN(size, given));
    memcpy(theirs, &given, sizeof given);
    return vb_api_ok(error);
}

bool vb_api_words(struct vb_strings *strings, struct vkbench_words words, const char *name,
                  struct vb_error *error) {
    for (size_t i = 0; i < words.count; i++)
        if (!words.list || !words.list[i] || !words.list[i][0])
            return vb_fail(error, VB_ERR_USAGE, "%s.list[%zu] is NULL or empty", name, i);
    // The list is only read. Its type lacks a const because the command's parser fills one.
    memcpy((void *)&strings->list, (const void *)&words.list, sizeof words.list);
    strings->count = words.count;
    return true;
}

bool vb_api_threshold(double *threshold, const double *given, struct vb_error *error) {
    *threshold = given ? *given : VB_DEFAULT_THRESHOLD;
    return (*threshold >= 0 && *threshold <= 1e4) ||
           vb_fail(error, VB_ERR_USAGE, "the threshold is %g; it is a fraction, such as 0.03", *threshold);
}
