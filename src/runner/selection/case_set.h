// What a user has asked to run: a selection of the built-in cases, or their own shaders.
#pragma once

#include "custom/custom.h"
#include "runner/selection/select.h"
#include "runner/selection/shader_cases.h"

// Either vb_case_set_select fills a zeroed one, or vb_custom_load fills its `custom`. Free it even if they
// fail.
struct vb_case_set {
    struct vb_cases selected;
    struct vb_string_list filters, sets; // that selected them
    bool quick;
    struct vb_custom custom;
};

bool vb_case_set_select(struct vb_case_set *set, const struct vb_selection *selection,
                        struct vb_error *error);
void vb_case_set_free(struct vb_case_set *set);

// Makes the cases for one run to use and to tune, and adds what they need to `settings`. Free `copy` with
// vb_shader_job_cases_free, even if this fails.
bool vb_case_set_copy(const struct vb_case_set *set, struct vb_shader_job_cases *copy,
                      struct vb_settings *settings, struct vb_error *error);
