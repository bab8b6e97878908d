// A workload holds the Vulkan objects of a plan: its buffers, images, pipelines and descriptor sets.
// workload.c creates them, and recording.c records the commands that use them.
#pragma once

#include "gpu/commands.h"
#include "gpu/image.h"
#include "gpu/pipeline.h"

// The descriptor sets of one dispatch.
struct vb_step_sets {
    const struct vb_layout *layout; // NULL if the step is not a dispatch
    VkDescriptorSet sets[VB_MAX_SETS];
    VkImageView views[VB_MAX_BINDINGS]; // of each descriptor that is an image
};

struct vb_workload {
    struct vb_gpu *gpu;
    struct vb_plan plan;
    // Each buffer is a little longer than planned. That guard zone stays poisoned, so a kernel that reads
    // past the end gets NaN, and one that writes there is caught.
    struct vb_buffer buffers[VB_MAX_BUFFERS];
    struct vb_image images[VB_MAX_BUFFERS];
    VkBufferView texel_views[VB_MAX_BUFFERS];
    struct vb_buffer originals[VB_MAX_BUFFERS]; // the initial contents, for VB_RESTORE_COPY
    VkSampler samplers[2];                      // nearest and linear, each created when it is first bound
    struct vb_pipeline pipelines[VB_MAX_PROGRAMS];
    VkDescriptorPool pool;
    struct vb_step_sets sets[2 * VB_MAX_STEPS]; // those of the reset's steps, and then of the iteration's
};

// To create a workload, zero it, set its `gpu` and `plan`, and call these two. The first creates everything
// but the pipelines. Destroy the workload even if they fail.
bool vb_workload_allocate(struct vb_workload *workload, struct vb_error *error);
bool vb_workload_compile(struct vb_workload *workload, uint32_t salt, struct vb_error *error);
void vb_workload_destroy(struct vb_workload *workload);

// These two replace vb_workload_allocate for a caller that creates the buffers itself. Call the first once,
// and the second whenever there are new buffers. It writes the descriptors and the device addresses.
bool vb_workload_allocate_sets(struct vb_workload *workload, struct vb_error *error);
bool vb_workload_bind(struct vb_workload *workload, struct vb_error *error);

// Zeroes the device addresses that were written into a buffer, in a downloaded copy of it, because they
// differ from run to run. One that the shader has changed is left alone.
void vb_workload_hide_addresses(const struct vb_workload *workload, uint32_t index, void *data);

// Records the commands that restore buffers, and then the plan's reset steps.
void vb_workload_record_reset(const struct vb_workload *workload, VkCommandBuffer commands);
void vb_workload_record_iterations(const struct vb_workload *workload, VkCommandBuffer commands,
                                   uint32_t count);

// The functions below record into *commands, submit them and wait. The last two submit nothing if the plan
// has no need of them.

// Poisons every buffer but the inputs. With `inputs` it also poisons the inputs' guard zones. That can
// overwrite their last bytes, so it must come before their upload.
bool vb_workload_poison(const struct vb_workload *workload, VkCommandBuffer *commands, bool inputs,
                        struct vb_error *error);

// Writes device addresses into buffers, fills the images, and saves the contents to be restored.
bool vb_workload_finish_upload(const struct vb_workload *workload, VkCommandBuffer *commands,
                               struct vb_error *error);

// Copies each storage image back to its buffer.
bool vb_workload_prepare_download(const struct vb_workload *workload, VkCommandBuffer *commands,
                                  struct vb_error *error);
