// The 2D images and the samplers of a user's shader.
#pragma once

#include "gpu/device.h"
#include "plan/plan.h"
#include "plan/shader_job.h"

// Zero is none.
struct vb_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent3D extent;
    VkImageLayout layout; // between commands; GENERAL only if a shader may write it
};

// Fails with VB_ERR_SKIP if the device lacks the format for these uses. Destroy the image even if this fails.
bool vb_image_create(struct vb_gpu *gpu, struct vb_image *image, const struct vb_resource *resource,
                     const struct vb_buffer_plan *uses, struct vb_error *error);
void vb_image_destroy(struct vb_gpu *gpu, struct vb_image *image);

// These copy all of it, from or to rows with no padding. Only an image that a shader may write can be read.
void vb_image_record_write(const struct vb_image *image, VkCommandBuffer commands, VkBuffer from);
void vb_image_record_read(const struct vb_image *image, VkCommandBuffer commands, VkBuffer to);

// With normalised coordinates, clamped to the edge.
bool vb_sampler_create(struct vb_gpu *gpu, VkSampler *sampler, bool linear, struct vb_error *error);
