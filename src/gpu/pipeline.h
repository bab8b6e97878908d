// Compute pipelines.
#pragma once

#include "gpu/layout.h"
#include "plan/plan.h"

// Every shader folds a specialization constant, the salt, into its code (shaders/common.glsl). A salt that
// was never used before therefore misses every cache, the driver's hidden ones too. A user's shader is given
// the salt as a constant that it does not have, which changes only the keys that cover all constants.
enum { VB_NO_SALT = 1 };
uint32_t vb_fresh_salt(void);

// What the driver says about the pipeline cache. It is a hint, and many drivers give none.
enum vb_feedback { VB_FEEDBACK_NONE, VB_FEEDBACK_MISS, VB_FEEDBACK_HIT };

struct vb_pipeline {
    VkPipeline handle;
    struct vb_layout layout; // of a user's shader; the others share the device's
    double ns;               // to create its shader module and itself
    double module_ns;        // the first part of that
    enum vb_feedback feedback;
};

// Through the device's pipeline cache.
bool vb_pipeline_create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                        uint32_t salt, struct vb_error *error);

// Unsalted and outside that cache, so that it does nothing for a pipeline whose creation is timed.
bool vb_pipeline_create_apart(struct vb_gpu *gpu, struct vb_pipeline *pipeline,
                              const struct vb_program *program, VkPipelineCreateFlags flags,
                              struct vb_error *error);
void vb_pipeline_destroy(struct vb_gpu *gpu, struct vb_pipeline *pipeline);
