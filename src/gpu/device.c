#include "gpu/device.h"

#include "gpu/features.h"
#include "plan/plan.h"
#include "plan/settings.h"

bool vb_gpu_check(struct vb_gpu *gpu, VkResult result, const char *call, struct vb_error *error) {
    if (result == VK_ERROR_DEVICE_LOST && !gpu->lost)
        gpu->lost = call;
    return vb_vk_check(result, call, error);
}

void vb_gpu_tell(const struct vb_gpu *gpu, enum vb_gpu_event event) {
    if (gpu->listener)
        gpu->listener(gpu->context, event);
}

static bool choose_family(struct vb_gpu *gpu, int wanted, struct vb_error *error) {
    const struct vb_physical *physical = gpu->physical;
    gpu->family = (uint32_t)(wanted == VB_ANY_QUEUE_FAMILY ? vb_physical_queue_family(physical) : wanted);
    if (gpu->family < physical->family_count &&
        (physical->families[gpu->family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        return true;
    vb_error_set(error, VB_ERR_USAGE, "%s has no compute queue family %d. Its compute families are:",
                 physical->properties.deviceName, wanted);
    for (uint32_t i = 0; i < physical->family_count; i++)
        if (physical->families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            vb_error_set(error, VB_ERR_USAGE, "%s %u", error->message, i);
    return false;
}

// -1 if the device has only one compute queue.
static int second_family(const struct vb_gpu *gpu) {
    const struct vb_physical *physical = gpu->physical;
    if (physical->families[gpu->family].queueCount > 1)
        return (int)gpu->family;
    for (uint32_t i = 0; i < physical->family_count; i++)
        if (i != gpu->family && (physical->families[i].queueFlags & VK_QUEUE_COMPUTE_BIT))
            return (int)i;
    return -1;
}

// `second` is the family of a second queue, or -1.
static bool create_device(struct vb_gpu *gpu, int second, const bool *wanted, struct vb_error *error) {
    struct vb_features features;
    vb_features_request(&features, gpu->physical, wanted);
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu->family,
        .queueCount = second == (int)gpu->family ? 2 : 1,
        .pQueuePriorities = (float[]){1, 1},
    };
    VkDeviceQueueCreateInfo queues[] = {queue, queue};
    queues[1].queueFamilyIndex = (uint32_t)second;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features.core,
        .queueCreateInfoCount = second >= 0 && second != (int)gpu->family ? 2 : 1,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = features.extension_count,
        .ppEnabledExtensionNames = features.extensions,
    };
    VkDevice device;
    if (!VB_VK(error, vkCreateDevice, gpu->physical->handle, &info, NULL, &device))
        return false;
    gpu->device = device;
    vkGetDeviceQueue(device, gpu->family, 0, &gpu->queue);
    return true;
}

static bool create_layouts(struct vb_gpu *gpu, struct vb_error *error) {
    VkDescriptorSetLayoutBinding bindings[VB_MAX_BINDINGS];
    for (uint32_t i = 0; i < VB_MAX_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = VB_MAX_BINDINGS,
        .pBindings = bindings,
    };
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &gpu->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, VB_PUSH_SIZE},
    };
    return VB_CREATE(gpu, error, vkCreateDescriptorSetLayout, &set, &gpu->set_layout) &&
           VB_CREATE(gpu, error, vkCreatePipelineLayout, &layout, &gpu->layout);
}

static bool create_submit_objects(struct vb_gpu *gpu, struct vb_error *error) {
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = gpu->family,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return VB_CREATE(gpu, error, vkCreateCommandPool, &pool, &gpu->commands) &&
           VB_CREATE(gpu, error, vkCreateFence, &fence, &gpu->fence);
}

static bool create_twin(const struct vb_gpu *gpu, uint32_t family, struct vb_gpu *twin,
                        struct vb_error *error) {
    *twin = *gpu;
    twin->is_twin = true;
    twin->family = family;
    twin->commands = VK_NULL_HANDLE;
    twin->fence = VK_NULL_HANDLE;
    vkGetDeviceQueue(gpu->device, family, family == gpu->family ? 1 : 0, &twin->queue);
    if (create_submit_objects(twin, error))
        return true;
    vb_gpu_destroy(twin);
    return false;
}

static bool create(struct vb_gpu *gpu, const struct vb_physical *physical, int family, const bool *wanted,
                   struct vb_gpu *twin, struct vb_error *error) {
    // On a software device, polling would take a core from the kernel that it waits for.
    *gpu = (struct vb_gpu){.physical = physical, .poll = physical->caps.type != VB_SOFTWARE};
    if (!choose_family(gpu, family, error))
        return false;
    int second = twin ? second_family(gpu) : -1;
    if (create_device(gpu, second, wanted, error) && create_layouts(gpu, error) &&
        create_submit_objects(gpu, error) && (second < 0 || create_twin(gpu, (uint32_t)second, twin, error)))
        return true;
    vb_gpu_destroy(gpu);
    return false;
}

bool vb_gpu_create_bare(struct vb_gpu *gpu, const struct vb_physical *physical, int family,
                        struct vb_gpu *twin, struct vb_error *error) {
    static const bool none[VB_FEATURE_COUNT] = {0};
    return create(gpu, physical, family, none, twin, error);
}

bool vb_gpu_create(struct vb_gpu *gpu, const struct vb_physical *physical, int family,
                   const bool wanted[VB_FEATURE_COUNT], struct vb_error *error) {
    VkQueryPoolCreateInfo timestamps = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = 2,
    };
    if (create(gpu, physical, family, wanted, NULL, error) &&
        (!physical->families[gpu->family].timestampValidBits ||
         VB_CREATE(gpu, error, vkCreateQueryPool, &timestamps, &gpu->timestamps)))
        return true;
    vb_gpu_destroy(gpu);
    return false;
}

void vb_gpu_destroy(struct vb_gpu *gpu) {
    if (!gpu->device || gpu->stuck)
        return;
    vkDestroyFence(gpu->device, gpu->fence, NULL);
    vkDestroyCommandPool(gpu->device, gpu->commands, NULL);
    if (!gpu->is_twin) {
        vkDestroyPipelineCache(gpu->device, gpu->cache, NULL);
        vkDestroyPipelineLayout(gpu->device, gpu->layout, NULL);
        vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
        vkDestroyQueryPool(gpu->device, gpu->timestamps, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    *gpu = (struct vb_gpu){0};
}
