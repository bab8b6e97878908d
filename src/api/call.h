// These check a caller's arguments as they enter the library, and return its outputs and errors.
#pragma once

#include "api/handles.h"
#include "base/system.h"
#include "runner/config.h"

#define VB_REQUIRE(pointer, error) ((pointer) || vb_fail(error, VB_ERR_USAGE, "%s is NULL", #pointer))

// The state of one call of a public function. Only a call that takes options uses the fields after `locale`.
struct vb_api_call {
    struct vb_error error;
    struct vb_locale locale;
    struct vkbench_options options;
    struct vb_run_config config;
    char executable[VB_PATH_SIZE]; // where theirs was found
    bool cancelled;
};

// A call that reads or writes text works in the "C" locale between these two. The first returns a zeroed
// handle of `size` bytes, or NULL with the call's error set. For a call that makes no handle, `size` is 0.
void *vb_api_begin(struct vb_api_call *call, size_t size);
enum vkbench_status vb_api_end(struct vb_api_call *call, bool ok, struct vkbench_error *error);

// A callback runs in the program's own locale.
#define VB_CALL_BACK(call, statement)                                                                        \
    do {                                                                                                     \
        vb_locale_leave(&(call)->locale);                                                                    \
        statement;                                                                                           \
        vb_locale_enter(&(call)->locale);                                                                    \
    } while (0)

// Fills the caller's error, if there is one, and returns `status`.
enum vkbench_status vb_api_return(struct vkbench_error *error, enum vkbench_status status, const char *format,
                                  ...) VB_PRINTF(3, 4);
#define vb_api_ok(error) vb_api_return(error, VKBENCH_OK, "%s", "")
#define vb_api_missing(name, error) vb_api_return(error, VKBENCH_INVALID, "%s is NULL", name)

// Copies a caller's struct, of any version, into one of this version. NULL gives zeros.
bool vb_api_take(void *ours, size_t size, const void *theirs, const char *name, struct vb_error *error);

// Copies one of our structs to a caller's, of any version, and ends the call. If `ours` is NULL, it reports
// that there is no `what` with this `index`.
enum vkbench_status vb_api_give(void *theirs, const void *ours, size_t size, const char *what, size_t index,
                                struct vkbench_error *error);

// Checks a caller's words, and makes `strings` borrow them.
bool vb_api_words(struct vb_strings *strings, struct vkbench_words words, const char *name,
                  struct vb_error *error);

// Checks a caller's threshold. NULL gives the default.
bool vb_api_threshold(double *threshold, const double *given, struct vb_error *error);

// Checks the options, and gives the call's `config` those that any call needs: `cancel` and `timeout`.
bool vb_api_take_options(struct vb_api_call *call, const struct vkbench_options *options);

// Passes each line to the caller's `note` callback, and empties the text.
void vb_api_pass_notes(struct vb_api_call *call, struct vb_text *lines);

// Gives `config` the caller's executable, if there is one. Fails if that is not a vkbench of this build.
bool vb_api_find_worker(struct vb_api_call *call);
