// What the tests of `vkbench shader` share.
#pragma once

#include "program.h"

#define DATA(name) (SOURCE_DIR "/tests/cli/shaders/" name)

// Runs a command line as typed, in `folder`, with `vkbench` being that of this build.
static inline struct outcome run_typed(const char *folder, const char *line) {
    const char *script = scratch_format("vkbench() { \"$0\" \"$@\"; }; cd \"$1\" && %s", line);
    return program_run(
        (struct launch){.executable = "sh", .args = WORDS("-c", script, VKBENCH_PATH, folder)});
}

// The first command line in `text` that starts a line of its own, with the lines that continue it.
static inline const char *command_in(const char *text) {
    const char *start = strstr(text, "vkbench shader ");
    assert_non_null(start);
    const char *end = start + strcspn(start, "\n");
    while (*end && end[-1] == '\\')
        end += 1 + strcspn(end + 1, "\n");
    return scratch_format("%.*s", (int)(end - start), start);
}

static inline void copy_in(const char *from, const char *to) {
    size_t size;
    const char *bytes = scratch_read(from, &size);
    scratch_write(to, bytes, size);
}

static inline void assert_file_holds(const char *path, const void *bytes, size_t size) {
    size_t found;
    const char *held = scratch_read(path, &found);
    assert_int_equal(found, size);
    assert_memory_equal(held, bytes, size);
}
