// These check a caller's arguments as they enter the library, and return its outputs and errors.
#pragma once

#include "api/handles.h"
#include "base/locale.h"
#include "runner/config.h"

#define VB_REQUIRE(pointer, error) ((pointer) || vb_fail(error, VB_ERR_USAGE, "%s is NULL", #pointer))

// Every public function ends with this. `cause` is read only if `ok` is false.
enum vkbench_status vb_api_return(bool ok, const struct vb_error *cause, struct vkbench_error *error);

// Copies a caller's struct, of any version, into one of this version. NULL gives zeros.
bool vb_api_take(void *ours, size_t size, const void *theirs, const char *name, struct vb_error *error);

// Copies one of our structs to a caller's, of any version, and ends the call. If `ours` is NULL, it reports
// that there is no `what` with this `index`.
enum vkbench_status vb_api_give(void *theirs, const void *ours, size_t size, const char *what, size_t index,
                                struct vkbench_error *error);

enum vkbench_status vb_api_not_found(struct vkbench_error *error, const char *format, ...) VB_PRINTF(2, 3);

// Ends a call whose argument `name` is NULL.
enum vkbench_status vb_api_missing(const char *name, struct vkbench_error *error);

// Checks a caller's words, and makes `strings` borrow them.
bool vb_api_words(struct vb_strings *strings, struct vkbench_words words, const char *name,
                  struct vb_error *error);

// Checks a caller's threshold. NULL gives the default.
bool vb_api_threshold(double *threshold, const double *given, struct vb_error *error);

// The options of one call, and what has come of them.
struct vb_caller {
    struct vkbench_options options;
    struct vb_run_config config;
    char executable[VB_PATH_SIZE]; // where theirs was found
    bool cancelled;
    struct vb_locale locale;
};

// A call that reads or writes text works in the "C" locale, and its callbacks run in the program's own.
#define VB_CALL_BACK(caller, statement)                                                                      \
    do {                                                                                                     \
        vb_locale_leave(&(caller)->locale);                                                                  \
        statement;                                                                                           \
        vb_locale_enter(&(caller)->locale);                                                                  \
    } while (0)

// Checks the options, and gives `config` those that any call needs: `cancel` and `timeout`. It enters
// `locale`, which must be left even if this fails.
bool vb_caller_take(struct vb_caller *caller, const struct vkbench_options *options, struct vb_error *error);

// Passes each line to the caller's `note` callback, and empties the text.
void vb_caller_notes(struct vb_caller *caller, struct vb_text *lines);

// Gives `config` the caller's executable, if there is one. Fails if that is not a vkbench of this build.
bool vb_caller_find_worker(struct vb_caller *caller, struct vb_error *error);
