// Recording command buffers.
#pragma once

#include "gpu/submit.h"

// Allocates *commands if it is null. The recording starts with a barrier against all earlier submits.
bool vb_commands_begin(struct vb_gpu *gpu, VkCommandBuffer *commands, struct vb_error *error);
// The same with no barrier. With `once`, the driver is told that the commands will be submitted only once.
bool vb_commands_begin_bare(struct vb_gpu *gpu, VkCommandBuffer *commands, bool once, struct vb_error *error);
bool vb_commands_end(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_error *error);
void vb_commands_free(struct vb_gpu *gpu, VkCommandBuffer *commands);

// Orders writes before later reads and writes. `stages` is compute, transfer or both.
void vb_commands_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages);

// That barrier does not cover uniform blocks. This lets them see what these stages wrote.
void vb_commands_to_uniforms(VkCommandBuffer commands, VkPipelineStageFlags stages);

// Lets the host use what these stages wrote. A fence alone does not.
void vb_commands_to_host(VkCommandBuffer commands, VkPipelineStageFlags stages);

// These bracket the commands between them with the device's two timestamps, if it has them.
void vb_commands_timestamp_start(const struct vb_gpu *gpu, VkCommandBuffer commands);
void vb_commands_timestamp_end(const struct vb_gpu *gpu, VkCommandBuffer commands);

// Call after the submit has finished. Timestamps that are absent, or were never written, read as 0.
bool vb_commands_read_timestamps(struct vb_gpu *gpu, uint64_t timestamps[2], struct vb_error *error);
