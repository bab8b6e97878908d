// What a user has asked to run: a selection of the built-in cases, or their own shaders.
#pragma once

#include "custom/custom.h"
#include "runner/selection/select.h"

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
