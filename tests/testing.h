// cmocka, with the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// For a call that fills `error`.
#define assert_ok(call, error)                                                                               \
    do {                                                                                                     \
        if (!(call))                                                                                         \
            fail_msg("%s: %s", #call, (error).message);                                                      \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                                 \
    } while (0)

#define assert_near(found, expected, tolerance)                                                              \
    do {                                                                                                     \
        if (!(fabs((double)(found) - (double)(expected)) <= (tolerance)))                                    \
            fail_msg("%s is %.17g, not %.17g", #found, (double)(found), (double)(expected));                 \
    } while (0)
