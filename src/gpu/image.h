// 2D images and samplers.
#pragma once

#include "gpu/buffer.h"
#include "plan/plan.h"

struct vb_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent3D extent;
    VkImageLayout layout; // the layout between commands, which is GENERAL only for a storage image
};

// Fails with VB_ERR_SKIP if the device lacks the format for the planned uses. Destroy the image even then.
bool vb_image_create(struct vb_gpu *gpu, struct vb_image *image, const struct vb_buffer_plan *plan,
                     struct vb_error *error);
void vb_image_destroy(struct vb_gpu *gpu, struct vb_image *image);

// These copy the whole image from or to a buffer of rows without padding. Only a storage image can be read.
void vb_image_record_write(const struct vb_image *image, VkCommandBuffer commands, VkBuffer from);
void vb_image_record_read(const struct vb_image *image, VkCommandBuffer commands, VkBuffer to);

// Creates a sampler with normalised coordinates that are clamped to the edge.
bool vb_sampler_create(struct vb_gpu *gpu, VkSampler *sampler, bool linear, struct vb_error *error);
