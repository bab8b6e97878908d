// `ab` on a user's shaders: one file on both sides, or an old file on side A and a new one on side B.
#pragma once

#include "custom/custom.h"
#include "runner/paired/ab.h"
#include "runner/selection/shader_cases.h"

// An index means the same pair in each of the arrays. Zero is empty.
struct vb_ab_shaders {
    struct vb_shader_job *jobs[2]; // copies of the variants, for each side
    struct vb_shader_job_cases made[2];
    size_t count;
    bool has_two_files;
};

// Pairs the variants of `custom`, which was loaded from the one or two `files`, and is borrowed. Call it
// before vb_ab_open, since it tells the sides which features to enable. Free `shaders` even if this fails.
bool vb_ab_shaders_pair(struct vb_ab_shaders *shaders, struct vb_ab *ab, const struct vb_custom *custom,
                        struct vb_strings files, struct vb_error *error);

// Does what vb_ab_compare does. Side B must also write what side A does, if the files are two or there is a
// tolerance. Otherwise a difference between their outputs is only reported.
bool vb_ab_shaders_compare(struct vb_ab_shaders *shaders, struct vb_ab *ab, struct vb_comparison *comparison,
                           struct vb_error *error);

void vb_ab_shaders_free(struct vb_ab_shaders *shaders);
