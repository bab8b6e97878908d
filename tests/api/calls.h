// Assertions on the library's calls. Each needs a `struct vkbench_error error`, which the call fills.
#pragma once

#include "program.h"

#include <vkbench/vkbench.h>

#define LIST(...) ((struct vkbench_words){WORDS(__VA_ARGS__), VB_COUNT(WORDS(__VA_ARGS__)) - 1})

static inline void check_call(enum vkbench_status status, const struct vkbench_error *error,
                              enum vkbench_status expected, const char *part, int line) {
    if (status != expected || error->status != expected || !strstr(error->message, part) ||
        !error->message[0] != !expected)
        fail_msg("line %d: status %d, not %d with \"%s\": %s", line, status, expected, part, error->message);
}

#define assert_fails(call, expected, part) check_call(call, &error, expected, part, __LINE__)
#define assert_works(call) assert_fails(call, VKBENCH_OK, "")
#define assert_invalid(call, part) assert_fails(call, VKBENCH_INVALID, part)
