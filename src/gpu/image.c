#include "gpu/image.h"

#include "gpu/commands.h"

// The formats with one to four channels.
#define FORMATS(bits, kind)                                                                                  \
    {                                                                                                        \
        VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind,                                     \
            VK_FORMAT_R##bits##G##bits##B##bits##_##kind,                                                    \
            VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                            \
    }

enum { MAX_LEVELS = 32 }; // as many as a side of 32 bits can have

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                              VK_REMAINING_ARRAY_LAYERS};

static VkExtent3D extent_of(const struct vb_image_plan *plan, uint32_t level) {
    return (VkExtent3D){VB_MAX(plan->width >> level, 1), VB_MAX(plan->height >> level, 1),
                        VB_MAX(plan->depth >> level, 1)};
}

static VkFormat format_of(const struct vb_image_plan *plan) {
    static const VkFormat plain[VB_SCALAR_COUNT][4] = {
        [VB_SCALAR_I8] = FORMATS(8, SINT),     [VB_SCALAR_U8] = FORMATS(8, UINT),
        [VB_SCALAR_I16] = FORMATS(16, SINT),   [VB_SCALAR_U16] = FORMATS(16, UINT),
        [VB_SCALAR_I32] = FORMATS(32, SINT),   [VB_SCALAR_U32] = FORMATS(32, UINT),
        [VB_SCALAR_F16] = FORMATS(16, SFLOAT), [VB_SCALAR_F32] = FORMATS(32, SFLOAT),
    };
    static const VkFormat normalised[VB_SCALAR_COUNT][4] = {
        [VB_SCALAR_I8] = FORMATS(8, SNORM),
        [VB_SCALAR_U8] = FORMATS(8, UNORM),
        [VB_SCALAR_I16] = FORMATS(16, SNORM),
        [VB_SCALAR_U16] = FORMATS(16, UNORM),
    };
    if (plan->channels < 1 || plan->channels > 4)
        return VK_FORMAT_UNDEFINED;
    const VkFormat *formats = plan->normalised ? normalised[plan->type] : plain[plan->type];
    return formats[plan->channels - 1];
}

// Returns the use for which the device does not support the format, or NULL if it supports all of them.
static const char *find_lack(const struct vb_gpu *gpu, const VkImageCreateInfo *info, bool filtered) {
    VkFormatProperties properties = {0};
    if (info->format)
        vkGetPhysicalDeviceFormatProperties(gpu->physical->handle, info->format, &properties);
    VkFormatFeatureFlags has = properties.optimalTilingFeatures;
    if ((info->usage & VK_IMAGE_USAGE_STORAGE_BIT) && !(has & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
        return "storage";
    if ((info->usage & VK_IMAGE_USAGE_SAMPLED_BIT) && !(has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
        return "sampled";
    if (filtered && !(has & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return "linearly filtered";
    return NULL;
}

static bool skip_format(const struct vb_buffer_plan *plan, const char *use, const char *noun,
                        struct vb_error *error) {
    char cause[128];
    VB_FORMAT(cause, "the device lacks %s %ss of %u %s%s channels", use, noun, plan->image.channels,
              plan->image.normalised ? "normalised " : "",
              plan->image.type ? vb_scalars[plan->image.type].name : "untyped");
    if (!plan->name)
        return vb_fail(error, VB_ERR_SKIP, "%s", cause);
    return vb_fail_skip(error, cause, "%s %s", noun, plan->name);
}

static bool fits(const VkImageCreateInfo *info, const VkImageFormatProperties *most) {
    return info->extent.width <= most->maxExtent.width && info->extent.height <= most->maxExtent.height &&
           info->extent.depth <= most->maxExtent.depth && info->mipLevels <= most->maxMipLevels &&
           info->arrayLayers <= most->maxArrayLayers;
}

static bool allocate(struct vb_gpu *gpu, struct vb_image *image, struct vb_error *error) {
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image->handle, &needs);
    int type =
        vb_physical_memory_type(gpu->physical, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (image->plan.with_buffers && gpu->has_memory_type) {
        type = (int)gpu->memory_type;
        if (!(needs.memoryTypeBits >> type & 1))
            return vb_fail_skip(error, "the chosen memory type cannot hold its images",
                                "the driver does not allow type %d for this format", type);
    }
    if (!vb_memory_allocate(gpu, &image->memory, needs.size, type, 0, error))
        return false;
    return VB_GPU(gpu, error, vkBindImageMemory, gpu->device, image->handle, image->memory, 0);
}

bool vb_image_create(struct vb_gpu *gpu, struct vb_image *image, const struct vb_buffer_plan *plan,
                     struct vb_error *error) {
    const unsigned storage = 1U << VB_DESCRIPTOR_STORAGE_IMAGE;
    *image = (struct vb_image){.plan = plan->image, .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = plan->image.cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = plan->image.depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format_of(&plan->image),
        .extent = extent_of(&plan->image, 0),
        .mipLevels = VB_MAX(plan->image.levels, 1),
        .arrayLayers = VB_MAX(plan->image.layers, 1),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (plan->descriptor_types & storage) {
        info.usage |= VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
        image->layout = VK_IMAGE_LAYOUT_GENERAL;
    }
    if (plan->descriptor_types != storage)
        info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    const char *lack = find_lack(gpu, &info, plan->image.filtered);
    if (!lack) {
        VkImageFormatProperties most;
        VkResult result = vkGetPhysicalDeviceImageFormatProperties(
            gpu->physical->handle, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
        if (result != VK_SUCCESS && result != VK_ERROR_FORMAT_NOT_SUPPORTED)
            return vb_vk_check(result, "vkGetPhysicalDeviceImageFormatProperties", error);
        if (result != VK_SUCCESS || !fits(&info, &most))
            lack = "such";
    }
    if (lack)
        return skip_format(plan, lack, "image", error);
    if (!VB_CREATE(gpu, error, vkCreateImage, &info, &image->handle))
        return false;
    return allocate(gpu, image, error);
}

bool vb_image_view_create(struct vb_gpu *gpu, VkImageView *view, const struct vb_image *image,
                          struct vb_view_plan plan, struct vb_error *error) {
    static const VkImageViewType types[] = {[VB_VIEW_2D] = VK_IMAGE_VIEW_TYPE_2D,
                                            [VB_VIEW_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                            [VB_VIEW_3D] = VK_IMAGE_VIEW_TYPE_3D,
                                            [VB_VIEW_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE};
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = types[plan.type],
        .format = format_of(&image->plan),
        .subresourceRange = whole,
    };
    if (plan.one_level) {
        info.subresourceRange.baseMipLevel = plan.level;
        info.subresourceRange.levelCount = 1;
    }
    return VB_CREATE(gpu, error, vkCreateImageView, &info, view);
}

bool vb_texel_view_create(struct vb_gpu *gpu, VkBufferView *view, const struct vb_buffer *buffer,
                          const struct vb_buffer_plan *plan, struct vb_error *error) {
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = buffer->handle,
        .format = format_of(&plan->image),
        .range = plan->size,
    };
    VkFormatProperties properties = {0};
    if (info.format)
        vkGetPhysicalDeviceFormatProperties(gpu->physical->handle, info.format, &properties);
    if ((plan->descriptor_types & 1U << VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER) &&
        !(properties.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT))
        return skip_format(plan, "storage", "texel buffer", error);
    if ((plan->descriptor_types & 1U << VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER) &&
        !(properties.bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT))
        return skip_format(plan, "uniform", "texel buffer", error);
    return VB_CREATE(gpu, error, vkCreateBufferView, &info, view);
}

void vb_image_destroy(struct vb_gpu *gpu, struct vb_image *image) {
    VB_DESTROY(gpu, vkDestroyImage, &image->handle);
    VB_DESTROY(gpu, vkFreeMemory, &image->memory);
}

static void change_layout(const struct vb_image *image, VkCommandBuffer commands, VkImageLayout from,
                          VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = whole,
    };
    vkCmdPipelineBarrier(commands, VB_BOTH_STAGES, VB_BOTH_STAGES, 0, 0, NULL, 0, NULL, 1, &barrier);
}

// Gives each mip level its place in the image's bytes, and returns the number of levels.
static uint32_t list_regions(const struct vb_image_plan *plan, VkBufferImageCopy regions[MAX_LEVELS]) {
    uint32_t count = VB_MAX(plan->levels, 1);
    uint64_t offset = 0;
    for (uint32_t level = 0; level < count; level++) {
        regions[level] = (VkBufferImageCopy){
            .bufferOffset = offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, VB_MAX(plan->layers, 1)},
            .imageExtent = extent_of(plan, level),
        };
        offset += vb_image_level_size(plan, level);
    }
    return count;
}

void vb_image_record_write(const struct vb_image *image, VkCommandBuffer commands, VkBuffer from) {
    VkBufferImageCopy regions[MAX_LEVELS];
    uint32_t count = list_regions(&image->plan, regions);
    change_layout(image, commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, from, image->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, count,
                           regions);
    change_layout(image, commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, image->layout);
}

void vb_image_record_read(const struct vb_image *image, VkCommandBuffer commands, VkBuffer to) {
    VkBufferImageCopy regions[MAX_LEVELS];
    uint32_t count = list_regions(&image->plan, regions);
    vkCmdCopyImageToBuffer(commands, image->handle, image->layout, to, count, regions);
}

bool vb_sampler_create(struct vb_gpu *gpu, VkSampler *sampler, bool linear, struct vb_error *error) {
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .maxLod = VK_LOD_CLAMP_NONE,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    return VB_CREATE(gpu, error, vkCreateSampler, &info, sampler);
}
