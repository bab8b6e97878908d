// Images, samplers, and views of images and of texel buffers.
#pragma once

#include "gpu/buffer.h"
#include "plan/plan.h"

struct vb_image {
    VkImage handle;
    VkDeviceMemory memory;
    struct vb_image_plan plan;
    VkImageLayout layout; // the layout between commands, which is GENERAL only for a storage image
};

// Fails with VB_ERR_SKIP if the device lacks the format for the planned uses. Destroy the image even then.
bool vb_image_create(struct vb_gpu *gpu, struct vb_image *image, const struct vb_buffer_plan *plan,
                     struct vb_error *error);
void vb_image_destroy(struct vb_gpu *gpu, struct vb_image *image);

// The caller destroys the views that these two create. The second fails with VB_ERR_SKIP if the device lacks
// the format for the planned uses.
bool vb_image_view_create(struct vb_gpu *gpu, VkImageView *view, const struct vb_image *image,
                          struct vb_view_plan plan, struct vb_error *error);
bool vb_texel_view_create(struct vb_gpu *gpu, VkBufferView *view, const struct vb_buffer *buffer,
                          const struct vb_buffer_plan *plan, struct vb_error *error);

// These copy the whole image from or to a buffer of its bytes. Only a storage image can be read.
void vb_image_record_write(const struct vb_image *image, VkCommandBuffer commands, VkBuffer from);
void vb_image_record_read(const struct vb_image *image, VkCommandBuffer commands, VkBuffer to);

// Creates a sampler with normalised coordinates that are clamped to the edge. A linear one also
// interpolates between mip levels.
bool vb_sampler_create(struct vb_gpu *gpu, VkSampler *sampler, bool linear, struct vb_error *error);
