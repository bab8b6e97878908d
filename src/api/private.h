// What is behind the public handles: for the files of this folder, and for the command's views.
#pragma once

#include "compare/comparison.h"
#include "custom/custom.h"
#include "runner/selection/shader_cases.h"

#include <vkbench/vkbench.h>

enum { VB_LONGEST_TIMEOUT = 1000000 }; // seconds

struct vkbench_devices {
    struct vb_device_list devices;
    struct vb_word *selectors; // one for each
};

// One of the two is empty.
struct vkbench_cases {
    struct vb_cases selected;
    struct vb_header_selection selection; // the words that selected them, as a result records those
    struct vb_custom custom;
    struct vb_id *ids;
    size_t count;
};

struct vkbench_result {
    struct vb_result result;
    struct vb_comparison ranking; // empty but for a run of variants
};

struct vkbench_comparison {
    struct vb_comparison comparison;
};

// How each public function ends. `cause` is read only if it failed.
enum vkbench_status vb_api_return(bool ok, const struct vb_error *cause, struct vkbench_error *error);

// vkbench_cases_compile, where `compile_only` forgives what only a run would need.
enum vkbench_status vb_api_compile(const struct vkbench_shader *shader, bool compile_only,
                                   const struct vkbench_options *options, struct vkbench_cases **cases,
                                   struct vkbench_error *error);

// The cases for one run to use and to tune. It adds what they need to `settings`. Free `own` with
// vb_shader_job_cases_free, even if this fails.
bool vb_api_cases_copy(struct vb_shader_job_cases *own, const struct vkbench_cases *cases,
                       struct vb_settings *settings, struct vb_error *error);

// The line that `vkbench --version` prints. Builds with the same line speak the same protocol.
void vb_api_describe_build(struct vb_text *line);
