// What a user has asked to run: built-in cases, selected with --filter, --exclude, --set and --quick, or
// their own shaders.
#pragma once

#include "custom/custom.h"
#include "runner/selection/assign.h"

struct vb_selection {
    struct vb_strings filters; // with none, every default case is selected
    struct vb_strings sets;
    bool quick;
    struct vb_strings excludes;
};

// Whether it asks for particular cases, as opposed to only leaving some out.
static inline bool vb_selection_chooses(const struct vb_selection *selection) {
    return selection->quick || selection->filters.count || selection->sets.count;
}

// Applies the sets to the default cases, then the filters, then `quick`, then the excludes. A filter is a
// pattern for whole ids, a family, a kernel, or the full id of any valid case. Every filter must match
// something, and every value that is set must reach something; otherwise the error names the nearest valid
// one. An exclude must match some case too, but that need not be one that was selected.
bool vb_select(const struct vb_selection *selection, struct vb_cases *cases, struct vb_error *error);

// Either vb_case_set_select fills a zeroed one, or vb_custom_load fills its `custom`. Free it even if they
// fail.
struct vb_case_set {
    struct vb_cases selected;
    struct vb_string_list filters, sets, excludes; // that selected them
    bool quick;
    struct vb_custom custom;
};

bool vb_case_set_select(struct vb_case_set *set, const struct vb_selection *selection,
                        struct vb_error *error);
void vb_case_set_free(struct vb_case_set *set);
