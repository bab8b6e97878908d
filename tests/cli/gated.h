// A user's project, for the tests of gates. Under PLANTED, its shader's time is its number of workgroups.
#pragma once

#include "base/file.h"
#include "under_layer.h"

#define PLANTED_COST "VKBENCH_GROUP_COST=1"
#define PLANTED UNDER_LAYER(PLANTED_COST)

static inline void write_text(const char *path, const char *text) {
    struct vb_error error;
    assert_ok(vb_file_make_parents(path, &error), error);
    scratch_write(path, text, strlen(text));
}

// Writes fill.comp, which stores `value`, and its manifest fill.json.
static inline void write_project(const char *folder, int groups, const char *value) {
    write_text(
        scratch_format("%s/fill.comp", folder),
        scratch_format("#version 450\n"
                       "layout(local_size_x = 4) in;\n"
                       "layout(binding = 0) buffer Data { uint data[]; };\n"
                       "void main() { if (gl_WorkGroupID.x == 0) data[gl_LocalInvocationID.x] = %s; }\n",
                       value));
    write_text(scratch_format("%s/fill.json", folder),
               scratch_format("{\"version\": 1, \"shader\": \"fill.comp\", \"groups\": %d, "
                              "\"buffers\": {\"0\": \"u32[4]\"}}",
                              groups));
}

static inline const char *last_line(const char *text) {
    const char *start = text + strlen(text);
    assert_true(start > text);
    for (start--; start > text && start[-1] != '\n'; start--)
        continue;
    return start;
}
