// Runs vkbench, or another program, as a user would. Use it in a scratch_test.
#pragma once

#include "scratch.h"

#include <sys/types.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// A case that every device runs in a moment.
#define SMALL_CASE "matmul/naive/type=f32,m=64,n=64,k=64"

// One workgroup, so that a planted delay is nearly all of its time.
#define TINY_CASE "matmul/naive/type=f32,m=1,n=1,k=1"

struct launch {
    const char *const *args; // may be NULL
    const char *const *env;  // changes to ours: "NAME=value" sets, and "NAME" removes. May be NULL
    const char *executable;  // a path, or a name in PATH; NULL for the vkbench of this build
    // If not 0, both outputs are a terminal this wide, and `out` receives what it shows.
    unsigned short columns;
};

struct outcome {
    int status; // the exit status, or minus the signal that ended it
    const char *out, *err;
};

struct outcome program_run(struct launch launch);
#define run_vkbench(...) program_run((struct launch){.args = WORDS(__VA_ARGS__)})

// Runs vkbench with --out -, requires status 0, and returns the result.
#define run_result(...) outcome_json(run_vkbench(__VA_ARGS__, "--out", "-"))
json_t *outcome_json(struct outcome outcome);

// For a test that acts on a program while it runs. It leads a process group, as a shell's job does.
struct program {
    pid_t id;
    int out, err, terminal;
};

struct program program_start(struct launch launch);
struct outcome program_finish(struct program program);

// Returns once the program has written `part` to standard error.
void program_await(struct program program, const char *part);

// Its child process, or 0.
pid_t program_child(struct program program);

// Shows what the program printed, if the status is another.
#define assert_status(run, expected)                                                                         \
    do {                                                                                                     \
        struct outcome ended = (run);                                                                        \
        if (ended.status != (expected))                                                                      \
            fail_msg("status %d, not %d:\n%s%s", ended.status, expected, ended.err, ended.out);              \
    } while (0)

#define assert_lacks(text, part)                                                                             \
    do {                                                                                                     \
        if (strstr(text, part))                                                                              \
            fail_msg("\"%s\" is in \"%s\"", part, text);                                                     \
    } while (0)

// Every line fits 100 columns.
void assert_fits(const char *text);
