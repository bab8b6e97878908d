// Recording command buffers.
#pragma once

#include "gpu/submit.h"

#define VB_BOTH_STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)

// Returns those of the two stages that the queue has.
VkPipelineStageFlags vb_commands_stages(const struct vb_gpu *gpu);

// Begins recording with a barrier against all earlier submits. It allocates *commands if that is null.
bool vb_commands_begin(struct vb_gpu *gpu, VkCommandBuffer *commands, struct vb_error *error);
// Does the same without the barrier. `once` sets ONE_TIME_SUBMIT.
bool vb_commands_begin_bare(struct vb_gpu *gpu, VkCommandBuffer *commands, bool once, struct vb_error *error);
bool vb_commands_end(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_error *error);
// Ends recording, submits the commands, and waits for them.
bool vb_commands_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_error *error);
void vb_commands_free(struct vb_gpu *gpu, VkCommandBuffer *commands);

// Orders earlier writes before later reads and writes, in the compute stage, the transfer stage or both.
void vb_commands_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages);

// Makes what these stages wrote visible to reads of uniform buffers, which vb_commands_barrier does not.
void vb_commands_to_uniforms(VkCommandBuffer commands, VkPipelineStageFlags stages);

// Makes what these stages wrote visible to the host, which waiting for a fence does not.
void vb_commands_to_host(VkCommandBuffer commands, VkPipelineStageFlags stages);

// These write the queue's two timestamps, if it has them, around the commands that are recorded in between.
void vb_commands_timestamp_start(const struct vb_gpu *gpu, VkCommandBuffer commands);
void vb_commands_timestamp_end(const struct vb_gpu *gpu, VkCommandBuffer commands);

// Call this before each submit of such commands to a transfer queue. That cannot reset its own queries, so
// this has the main queue do it. It does nothing for other queues.
bool vb_commands_prepare_timestamps(struct vb_gpu *gpu, struct vb_error *error);

// Reads the timestamps of a submit that has finished. If they are absent or were never written, both are 0.
bool vb_commands_read_timestamps(struct vb_gpu *gpu, uint64_t timestamps[2], struct vb_error *error);
