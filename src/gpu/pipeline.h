// Compute pipelines.
#pragma once

#include "gpu/device.h"

// The salt is a specialization constant that every embedded shader folds into its code (shaders/common.glsl).
// A salt that was never used before therefore misses every cache, including those hidden in the driver. For a
// shader that does not read the salt, it changes only the cache keys that cover all specialization data.
enum { VB_NO_SALT = 1 };
uint32_t vb_fresh_salt(void);

// Whether the driver reported a hit in the pipeline cache. It is only a hint, and many drivers give none.
enum vb_feedback { VB_FEEDBACK_NONE, VB_FEEDBACK_MISS, VB_FEEDBACK_HIT };

struct vb_pipeline {
    VkPipeline handle;
    double ns;        // the time to create the shader module and the pipeline
    double module_ns; // the shader module's part of that
    enum vb_feedback feedback;
};

struct vb_pipeline_params {
    const struct vb_program *program;
    uint32_t salt;
    VkPipelineCache cache; // may be null
    VkPipelineCreateFlags flags;
};

// The caller destroys the handle, which is null after a failure.
bool vb_pipeline_create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, struct vb_pipeline_params params,
                        struct vb_error *error);
