// The parts of a workload that only a shader job has: images, samplers, addresses, sets of its own layouts,
// and the copies that restore its contents. Every resource is uploaded to a buffer and downloaded from it.
#pragma once

#include "harness/workload.h"

// What a buffer needs beyond the uses that all have.
VkBufferUsageFlags vb_resources_usage(const struct vb_buffer_plan *buffer);

// Whether a step may write what is also bound as a uniform block.
bool vb_resources_write_uniforms(const struct vb_plan *plan);

// The first follows the buffers, and the second the pipelines.
bool vb_resources_create(struct vb_workload *workload, struct vb_error *error);
bool vb_resources_bind(struct vb_workload *workload, struct vb_error *error);
void vb_resources_destroy(struct vb_workload *workload);

// After an upload, before each iteration, and before a download.
void vb_resources_record_load(const struct vb_workload *workload, VkCommandBuffer commands);
void vb_resources_record_restore(const struct vb_workload *workload, VkCommandBuffer commands);
void vb_resources_record_gather(const struct vb_workload *workload, VkCommandBuffer commands);

// The sets and the push constants of the iteration's step `index`.
void vb_resources_record_bind(const struct vb_workload *workload, VkCommandBuffer commands, uint32_t index);
