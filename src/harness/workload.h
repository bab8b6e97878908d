// A plan made real on a device: its buffers, pipelines and descriptor sets.
#pragma once

#include "gpu/buffer.h"
#include "gpu/image.h"
#include "gpu/pipeline.h"

struct vb_workload {
    struct vb_gpu *gpu;
    struct vb_plan plan;
    // Each is a little longer than planned. That guard stays poisoned, so a kernel that reads past the end
    // gets NaN, and one that writes there is caught.
    struct vb_buffer buffers[VB_MAX_BUFFERS];
    struct vb_pipeline pipelines[VB_MAX_PROGRAMS];
    VkDescriptorPool pool;
    VkDescriptorSet reset_sets[VB_MAX_STEPS], iteration_sets[VB_MAX_STEPS];
    // Only for a shader job; see harness/resources.h.
    struct vb_image images[VB_MAX_BUFFERS];
    struct vb_buffer originals[VB_MAX_BUFFERS]; // what VB_RESTORE_COPY copies
    VkSampler samplers[2];                      // nearest and linear
    struct vb_bound_step {
        VkDescriptorSet sets[VB_SHADER_JOB_SETS];
        uint8_t push[VB_SHADER_JOB_PUSH_SIZE]; // with the addresses
    } bound[VB_MAX_STEPS];
};

// NULL for a built-in kernel.
static inline const struct vb_shader_job *vb_workload_shader_job(const struct vb_workload *workload) {
    return workload->plan.config.bench->shader_job;
}

// The two halves of creating one whose `gpu` and `plan` are set. Destroy it even if they fail.
bool vb_workload_allocate(struct vb_workload *workload, struct vb_error *error);
bool vb_workload_compile(struct vb_workload *workload, uint32_t salt, struct vb_error *error);
void vb_workload_destroy(struct vb_workload *workload);

// Poisons every buffer but the inputs; with `inputs`, their guards too, which must precede their upload.
void vb_workload_record_poison(const struct vb_workload *workload, VkCommandBuffer commands, bool inputs);
void vb_workload_record_reset(const struct vb_workload *workload, VkCommandBuffer commands);
void vb_workload_record_iterations(const struct vb_workload *workload, VkCommandBuffer commands,
                                   uint32_t count);
