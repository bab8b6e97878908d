// A short run of three families, and what is left of it.
#pragma once

#include "layer/modules/injected_fault.h"

#define FIRST TINY_CASE
#define SECOND "reduce/shared/type=f32,op=sum,n=64,finish=pass"
#define THIRD "atomic/latency/steps=64"
#define THREE_FAMILIES "--filter", FIRST, "--filter", SECOND, "--filter", THIRD, "--once"

// With --out a.json, the driver hangs in the second family.
#define HANGING_LATER                                                                                        \
    UNDER_LAYER("VKBENCH_FAULT_IN=submit", "VKBENCH_FAULT_BY=hang", "VKBENCH_FAULT_AFTER=a.json",            \
                "VKBENCH_FAULT_TIMES=1")

// `statuses` has the first letter of each case's.
static inline void assert_holds(json_t *result, bool complete, const char *statuses) {
    char found[64] = "";
    for (size_t i = 0; i < VB_MIN(json_array_size(json_at(result, "cases")), sizeof found - 1); i++)
        found[i] = text_at(result, scratch_format("cases.%zu.status", i))[0];
    assert_string_equal(found, statuses);
    assert_true(json_equal(json_at(result, "complete"), json_boolean(complete)));
}

// Returns once the fault has been injected.
static inline struct program start_with_fault(struct launch launch) {
    remove("faults");
    struct program program = program_start(launch);
    program_await(program, FAULT_INJECTED);
    return program;
}
