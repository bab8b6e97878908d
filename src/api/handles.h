// What is behind the public handles. Only the files of this folder look inside them.
#pragma once

#include "compare/comparison.h"
#include "runner/selection/select.h"

#include <vkbench/vkbench.h>

struct vkbench_devices {
    struct vb_device_list devices;
};

struct vkbench_cases {
    struct vb_case_set set;
    struct vb_id *ids;
    size_t count;
};

struct vkbench_result {
    struct vb_result result;
    struct vb_comparison ranking; // is empty unless the run was of several variants
    struct json_t *facts;         // the header as its file has it; NULL if memory ran out
};

struct vkbench_comparison {
    struct vb_comparison comparison;
};
