// What the tests of release e776258's data share.
#pragma once

#include "program.h"

#define RELEASED SOURCE_DIR "/tests/end_to_end/released"
#define FULL_RUNS SOURCE_DIR "/results/mesa/llvmpipe-llvm-15.0.6-256-bits"

// Copies the data into the test's folder, since commands change it. The full runs appear as results/.
static inline void copy_released_data(void) {
    const char *script = "cp -R \"$0/stored\" \"$0/shaders\" \"$0/tuning\" . && ln -s \"$1\" results";
    struct launch launch = {.executable = "sh", .args = WORDS("-c", script, RELEASED, FULL_RUNS)};
    assert_status(program_run(launch), 0);
}

static inline void push_pair(json_t *stack, const char *path, json_t *expected, json_t *found) {
    if (!found)
        fail_msg("%s is missing", path);
    json_array_append_new(stack, json_pack("[sOO]", path, expected, found));
}

static inline bool is_same_value(json_t *expected, json_t *found) {
    if (json_is_number(expected) && json_is_number(found))
        return json_number_value(expected) == json_number_value(found);
    return json_equal(expected, found);
}

// Every value of `expected` must be in `found`, at the same place. An object may have gained keys.
static inline void assert_keeps(const char *name, json_t *expected_root, json_t *found_root) {
    json_t *stack = scratch_json("[]");
    push_pair(stack, name, expected_root, found_root);
    for (size_t next = 0; next < json_array_size(stack); next++) {
        const char *path, *key;
        json_t *expected, *found, *value;
        assert_int_equal(json_unpack(json_array_get(stack, next), "[soo]", &path, &expected, &found), 0);
        if (json_is_object(expected) && json_is_object(found)) {
            json_object_foreach (expected, key, value)
                push_pair(stack, scratch_format("%s.%s", path, key), value, json_object_get(found, key));
        } else if (json_is_array(expected) && json_is_array(found)) {
            if (json_array_size(found) != json_array_size(expected))
                fail_msg("%s has %zu items, not %zu", path, json_array_size(found),
                         json_array_size(expected));
            for (size_t i = 0; i < json_array_size(expected); i++)
                push_pair(stack, scratch_format("%s.%zu", path, i), json_array_get(expected, i),
                          json_array_get(found, i));
        } else if (!is_same_value(expected, found)) {
            fail_msg("%s is %s, not %s", path, json_dumps(found, JSON_ENCODE_ANY),
                     json_dumps(expected, JSON_ENCODE_ANY));
        }
    }
}
