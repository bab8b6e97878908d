// The border of the library: taking a caller's arguments, and giving back outputs and errors.
#pragma once

#include "api/private.h"
#include "base/locale.h"

#define VB_REQUIRE(pointer, error) ((pointer) || vb_fail(error, VB_ERR_USAGE, "%s is NULL", #pointer))

// Copies a caller's struct, of any version, into one of this version. NULL gives zeros.
bool vb_api_take(void *ours, size_t size, const void *theirs, const char *name, struct vb_error *error);

// The other way, as a function's last act. With no `ours` there is no such `what` as `index`.
enum vkbench_status vb_api_give(void *theirs, const void *ours, size_t size, const char *what, size_t index,
                                struct vkbench_error *error);

enum vkbench_status vb_api_not_found(struct vkbench_error *error, const char *format, ...) VB_PRINTF(2, 3);

// For a handle that is NULL.
enum vkbench_status vb_api_missing(const char *name, struct vkbench_error *error);

// Borrows the words.
bool vb_api_words(struct vb_strings *strings, struct vkbench_words words, const char *name,
                  struct vb_error *error);

bool vb_api_threshold(double *threshold, const double *given, struct vb_error *error);

struct vb_sampling vb_api_sampling(enum vkbench_sampling kind);

// The options of one call, and what has come of them.
struct vb_caller {
    struct vkbench_options options;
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

// It enters `locale`, which must be left even if this fails.
bool vb_caller_take(struct vb_caller *caller, const struct vkbench_options *options, struct vb_error *error);
struct vb_cancel vb_caller_cancel(struct vb_caller *caller);

// Hands over each line, and empties the text.
void vb_caller_notes(struct vb_caller *caller, struct vb_text *lines);

// Fails if the executable is not a vkbench of this build.
bool vb_caller_client(struct vb_caller *caller, struct vb_client *client, struct vb_error *error);
