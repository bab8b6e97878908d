// The pipeline layout of a user's shader.
#pragma once

#include "gpu/device.h"
#include "plan/shader_job.h"

// Zero is none.
struct vb_layout {
    VkPipelineLayout handle;
    VkDescriptorSetLayout sets[VB_SHADER_JOB_SETS]; // empty in a gap
    uint32_t set_count, push_size;
};

VkDescriptorType vb_descriptor_type(enum vb_binding_kind kind);

// Destroy the layout even if this fails.
bool vb_layout_create(struct vb_gpu *gpu, struct vb_layout *layout, const struct vb_shader_job_step *step,
                      struct vb_error *error);
void vb_layout_destroy(struct vb_gpu *gpu, struct vb_layout *layout);
