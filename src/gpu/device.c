#include "gpu/device.h"

#include "gpu/features.h"

#include <stdlib.h>
#include <string.h>

struct vb_gpu *vb_gpu_queue(struct vb_gpu *gpu, enum vb_queue queue) {
    struct vb_gpu *owner = gpu->owner ? gpu->owner : gpu;
    return queue == VB_MAIN_QUEUE ? owner : owner->queues[queue];
}

uint32_t vb_gpu_families(struct vb_gpu *gpu, uint32_t families[VB_QUEUE_COUNT]) {
    uint32_t count = 0, seen = 0;
    for (enum vb_queue kind = 0; kind < VB_QUEUE_COUNT; kind++) {
        const struct vb_gpu *queue = vb_gpu_queue(gpu, kind);
        if (!queue || (seen >> queue->family & 1))
            continue;
        seen |= 1U << queue->family;
        families[count++] = queue->family;
    }
    return count;
}

bool vb_gpu_computes(const struct vb_gpu *gpu) {
    return gpu->physical->families[gpu->family].queueFlags & VK_QUEUE_COMPUTE_BIT;
}

void vb_gpu_lose(struct vb_gpu *gpu, const char *call, bool stuck) {
    for (enum vb_queue kind = 0; kind < VB_QUEUE_COUNT; kind++) {
        struct vb_gpu *queue = vb_gpu_queue(gpu, kind);
        if (!queue)
            continue;
        if (!queue->lost)
            queue->lost = call;
        queue->stuck |= stuck;
    }
}

bool vb_gpu_check(struct vb_gpu *gpu, VkResult result, const char *call, struct vb_error *error) {
    if (result == VK_ERROR_DEVICE_LOST)
        vb_gpu_lose(gpu, call, false);
    return vb_vk_check(result, call, error);
}

void vb_gpu_notify(const struct vb_gpu *gpu, enum vb_gpu_event event) {
    const struct vb_gpu *owner = gpu->owner ? gpu->owner : gpu;
    if (owner->listener)
        owner->listener(owner->context, event);
}

static bool choose_physical(struct vb_gpu *gpu, const char *wanted, struct vb_error *error) {
    if (!gpu->instance.handle && !vb_instance_create(&gpu->instance, error))
        return false;
    gpu->physical = vb_instance_pick(&gpu->instance, wanted, error);
    return gpu->physical != NULL;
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

// Returns whether a queue is to be created, and finds its place.
static bool place_queue(const struct vb_gpu *gpu, const bool *queues, enum vb_queue kind,
                        struct vb_queue_place *place) {
    bool wanted = kind == VB_MAIN_QUEUE || (queues && queues[kind]);
    return wanted && vb_physical_find_queue(gpu->physical, gpu->family, kind, place);
}

// Fills one request for each family that has a wanted queue, and returns their number.
static uint32_t request_queues(const struct vb_gpu *gpu, const bool *queues,
                               VkDeviceQueueCreateInfo requests[VB_QUEUE_COUNT]) {
    static const float priorities[] = {1, 1};
    uint32_t count = 0;
    for (enum vb_queue kind = 0; kind < VB_QUEUE_COUNT; kind++) {
        struct vb_queue_place place;
        if (!place_queue(gpu, queues, kind, &place))
            continue;
        // The second queue of a family follows the first in vb_queue, so its request replaces that one's.
        if (!count || requests[count - 1].queueFamilyIndex != place.family)
            count++;
        requests[count - 1] = (VkDeviceQueueCreateInfo){
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = place.family,
            .queueCount = place.index + 1,
            .pQueuePriorities = priorities,
        };
    }
    return count;
}

static bool create_device(struct vb_gpu *gpu, const bool *queues, const bool *wanted,
                          struct vb_error *error) {
    const struct vb_physical *physical = gpu->physical;
    struct vb_features features;
    vb_features_request(&features, physical->extensions, physical->caps.has, wanted);
    VkDeviceQueueCreateInfo requests[VB_QUEUE_COUNT];
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = features.chain,
        .queueCreateInfoCount = request_queues(gpu, queues, requests),
        .pQueueCreateInfos = requests,
        .enabledExtensionCount = features.extension_count,
        .ppEnabledExtensionNames = features.extensions,
    };
    VkDevice device;
    if (!VB_VK(error, vkCreateDevice, physical->handle, &info, NULL, &device))
        return false;
    gpu->device = device;
    vkGetDeviceQueue(device, gpu->family, 0, &gpu->queue);
    return true;
}

static bool create_layout(struct vb_gpu *gpu, struct vb_layout *layout, struct vb_error *error) {
    const struct vb_layout_plan *plan = &layout->plan;
    for (uint32_t i = 0; i < plan->binding_count; i++)
        layout->set_count = VB_MAX(layout->set_count, plan->bindings[i].set + 1);
    for (uint32_t set = 0; set < layout->set_count; set++) {
        VkDescriptorSetLayoutBinding bindings[VB_MAX_BINDINGS];
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .pBindings = bindings};
        for (uint32_t i = 0; i < plan->binding_count; i++) {
            if (plan->bindings[i].set != set)
                continue;
            if (info.bindingCount && vb_layout_element(plan, i))
                bindings[info.bindingCount - 1].descriptorCount++;
            else
                bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    plan->bindings[i].binding, (VkDescriptorType)plan->bindings[i].type, 1,
                    VK_SHADER_STAGE_COMPUTE_BIT};
        }
        if (!VB_CREATE(gpu, error, vkCreateDescriptorSetLayout, &info, &layout->sets[set]))
            return false;
    }
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = layout->set_count,
        .pSetLayouts = layout->sets,
        .pushConstantRangeCount = plan->push_size > 0,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, plan->push_size},
    };
    return VB_CREATE(gpu, error, vkCreatePipelineLayout, &info, &layout->handle);
}

const struct vb_layout *vb_gpu_layout(struct vb_gpu *gpu, const struct vb_layout_plan *plan,
                                      struct vb_error *error) {
    // A layout whose creation failed stays in the list without a handle, until the device is destroyed.
    struct vb_layout **slot = &gpu->layouts;
    for (; *slot; slot = &(*slot)->next)
        if ((*slot)->handle && !memcmp(&(*slot)->plan, plan, sizeof *plan))
            return *slot;
    *slot = calloc(1, sizeof **slot);
    if (!*slot) {
        vb_error_memory(error);
        return NULL;
    }
    (*slot)->plan = *plan;
    return create_layout(gpu, *slot, error) ? *slot : NULL;
}

bool vb_fence_create(struct vb_gpu *gpu, VkFence *fence, struct vb_error *error) {
    return VB_CREATE(gpu, error, vkCreateFence, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                     fence);
}

static bool create_submit_objects(struct vb_gpu *gpu, struct vb_error *error) {
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = gpu->family,
    };
    if (!VB_CREATE(gpu, error, vkCreateCommandPool, &pool, &gpu->commands))
        return false;
    return vb_fence_create(gpu, &gpu->fence, error);
}

static bool add_queue(struct vb_gpu *gpu, enum vb_queue kind, struct vb_queue_place place,
                      struct vb_error *error) {
    struct vb_gpu *queue = malloc(sizeof *queue);
    if (!queue)
        return vb_fail_memory(error);
    *queue = (struct vb_gpu){
        .physical = gpu->physical,
        .device = gpu->device,
        .family = place.family,
        .owner = gpu,
        .layouts = gpu->layouts,
        .poll = gpu->poll,
        .wait_limit = gpu->wait_limit,
    };
    gpu->queues[kind] = queue;
    vkGetDeviceQueue(gpu->device, place.family, place.index, &queue->queue);
    return create_submit_objects(queue, error);
}

bool vb_gpu_create(struct vb_gpu *gpu, const struct vb_settings *settings, const bool *queues,
                   struct vb_error *error) {
    if (!gpu->physical && !choose_physical(gpu, settings->device, error))
        return false;
    gpu->wait_limit = settings->wait_limit;
    // On a software device, polling would take a core from the kernel that it waits for.
    gpu->poll = gpu->physical->caps.type != VB_SOFTWARE;
    if (!choose_family(gpu, settings->queue_family, error))
        return false;
    bool ok = create_device(gpu, queues, settings->wanted, error);
    // Creating this layout now keeps it out of the times of allocation and pipeline creation.
    ok = ok && vb_gpu_layout(gpu, &vb_kernel_layout, error);
    ok = ok && create_submit_objects(gpu, error);
    for (enum vb_queue kind = VB_MAIN_QUEUE + 1; ok && kind < VB_QUEUE_COUNT; kind++) {
        struct vb_queue_place place;
        if (place_queue(gpu, queues, kind, &place))
            ok = add_queue(gpu, kind, place, error);
    }
    return ok;
}

static void destroy_submit_objects(struct vb_gpu *queue) {
    VB_DESTROY(queue, vkDestroyFence, &queue->fence);
    VB_DESTROY(queue, vkDestroyCommandPool, &queue->commands);
    VB_DESTROY(queue, vkDestroyQueryPool, &queue->timestamps);
}

void vb_gpu_destroy(struct vb_gpu *gpu) {
    for (enum vb_queue kind = VB_MAIN_QUEUE + 1; kind < VB_QUEUE_COUNT; kind++) {
        if (gpu->queues[kind])
            destroy_submit_objects(gpu->queues[kind]);
        free(gpu->queues[kind]);
        gpu->queues[kind] = NULL;
    }
    destroy_submit_objects(gpu);
    if (gpu->stuck) {
        gpu->instance.handle = VK_NULL_HANDLE; // its device still exists, so it cannot be destroyed
    } else if (gpu->device) {
        vkDestroyPipelineCache(gpu->device, gpu->cache, NULL);
        while (gpu->layouts) {
            struct vb_layout *layout = gpu->layouts;
            gpu->layouts = layout->next;
            vkDestroyPipelineLayout(gpu->device, layout->handle, NULL);
            for (uint32_t set = 0; set < layout->set_count; set++)
                vkDestroyDescriptorSetLayout(gpu->device, layout->sets[set], NULL);
            free(layout);
        }
        vkDestroyDevice(gpu->device, NULL);
        gpu->device = VK_NULL_HANDLE;
    }
    vb_instance_destroy(&gpu->instance);
}
