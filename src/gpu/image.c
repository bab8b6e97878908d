#include "gpu/image.h"

#include "gpu/commands.h"

// The formats with one to four channels.
#define FORMATS(bits, kind)                                                                                  \
    {                                                                                                        \
        VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind,                                     \
            VK_FORMAT_R##bits##G##bits##B##bits##_##kind,                                                    \
            VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind                                            \
    }

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkImageSubresourceLayers only_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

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

bool vb_image_create(struct vb_gpu *gpu, struct vb_image *image, const struct vb_buffer_plan *plan,
                     struct vb_error *error) {
    const unsigned storage = 1U << VB_DESCRIPTOR_STORAGE_IMAGE;
    *image = (struct vb_image){.extent = {plan->image.width, plan->image.height, 1},
                               .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format_of(&plan->image),
        .extent = image->extent,
        .mipLevels = 1,
        .arrayLayers = 1,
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
            gpu->physical->handle, info.format, info.imageType, info.tiling, info.usage, 0, &most);
        if (result != VK_SUCCESS && result != VK_ERROR_FORMAT_NOT_SUPPORTED)
            return vb_vk_check(result, "vkGetPhysicalDeviceImageFormatProperties", error);
        if (result != VK_SUCCESS || info.extent.width > most.maxExtent.width ||
            info.extent.height > most.maxExtent.height)
            lack = "such";
    }
    if (lack) {
        char cause[128];
        VB_FORMAT(cause, "the device lacks %s images of %u %s%s channels", lack, plan->image.channels,
                  plan->image.normalised ? "normalised " : "",
                  plan->image.type ? vb_scalars[plan->image.type].name : "untyped");
        return vb_fail_skip(error, cause, "image %s", plan->name);
    }
    if (!VB_CREATE(gpu, error, vkCreateImage, &info, &image->handle))
        return false;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image->handle, &needs);
    int type =
        vb_physical_memory_type(gpu->physical, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (!vb_memory_allocate(gpu, &image->memory, needs.size, type, 0, error))
        return false;
    if (!VB_GPU(gpu, error, vkBindImageMemory, gpu->device, image->handle, image->memory, 0))
        return false;
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = info.format,
        .subresourceRange = whole,
    };
    return VB_CREATE(gpu, error, vkCreateImageView, &view, &image->view);
}

void vb_image_destroy(struct vb_gpu *gpu, struct vb_image *image) {
    VB_DESTROY(gpu, vkDestroyImageView, &image->view);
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

void vb_image_record_write(const struct vb_image *image, VkCommandBuffer commands, VkBuffer from) {
    VkBufferImageCopy region = {.imageSubresource = only_layer, .imageExtent = image->extent};
    change_layout(image, commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, from, image->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    change_layout(image, commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, image->layout);
}

void vb_image_record_read(const struct vb_image *image, VkCommandBuffer commands, VkBuffer to) {
    VkBufferImageCopy region = {.imageSubresource = only_layer, .imageExtent = image->extent};
    vkCmdCopyImageToBuffer(commands, image->handle, image->layout, to, 1, &region);
}

bool vb_sampler_create(struct vb_gpu *gpu, VkSampler *sampler, bool linear, struct vb_error *error) {
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    return VB_CREATE(gpu, error, vkCreateSampler, &info, sampler);
}
