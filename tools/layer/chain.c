// The layer's place in the loader's chain of calls.
#include "layer.h"

#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

pthread_mutex_t layer_lock = PTHREAD_MUTEX_INITIALIZER;

static struct device devices[8];

// What follows the layer is the same for every instance of a process.
static PFN_vkGetInstanceProcAddr next_instance_proc, next_physical_proc;
static PFN_vkCreateDevice next_create_device;
static PFN_vkGetDeviceProcAddr next_device_proc;

// The added queues lie below all else in the layer, which takes them for the driver's own.
static PFN_vkVoidFunction driver_instance_proc(VkInstance instance, const char *name) {
    return queues_wrap_instance(name, next_instance_proc ? next_instance_proc(instance, name) : NULL);
}

static PFN_vkVoidFunction driver_device_proc(VkDevice device, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)driver_device_proc;
    return queues_wrap_device(name, next_device_proc(device, name));
}

// Gives the device whose key is `from` the key `to`. A free slot has none.
static struct device *rekey(const void *from, void *to) {
    struct device *device = devices;
    pthread_mutex_lock(&layer_lock);
    while (device->key != from)
        if (++device == devices + VB_COUNT(devices))
            abort();
    device->key = to;
    pthread_mutex_unlock(&layer_lock);
    return device;
}

void *key_of(const void *handle) {
    return *(void *const *)handle;
}

struct device *device_of(const void *handle) {
    return rekey(key_of(handle), key_of(handle));
}

void *find_in_chain(const void *chain, VkStructureType type) {
    for (VkBaseInStructure head; chain; chain = head.pNext) {
        memcpy(&head, chain, sizeof head);
        if (head.sType == type)
            break;
    }
    void *found;
    memcpy(&found, &chain, sizeof found);
    return found;
}

// The loader's two structures start alike, and it expects a layer to change them.
static void *find_link(const void *chain, VkStructureType type) {
    for (VkLayerDeviceCreateInfo head;; chain = head.pNext) {
        void *link = find_in_chain(chain, type);
        memcpy(&head, link, offsetof(VkLayerDeviceCreateInfo, u));
        if (head.function == VK_LAYER_LINK_INFO)
            return link;
    }
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *instance) {
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    next_physical_proc = link->u.pLayerInfo->pfnNextGetPhysicalDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)next_instance_proc(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result == VK_SUCCESS)
        next_create_device = (PFN_vkCreateDevice)driver_instance_proc(*instance, "vkCreateDevice");
    return result;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator) {
    struct device *device = device_of(handle);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    gate_stop(device);
    memset(device->dispatching, 0, sizeof device->dispatching);
    rekey(key_of(handle), NULL);
    destroy(handle, allocator);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_device_proc = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = next_create_device(physical, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct device *device = rekey(NULL, key_of(*handle));
    device->handle = *handle;
    device->faults = faults_read();
#define LOAD(name) device->next.name = (PFN_vk##name)driver_device_proc(*handle, "vk" #name);
    HOOKS(LOAD)
    CALLS(LOAD)
    if (gate_start(device))
        return VK_SUCCESS;
    destroy_device(*handle, allocator);
    return VK_ERROR_INITIALIZATION_FAILED;
}

static PFN_vkVoidFunction through_modules(const char *name, PFN_vkVoidFunction next) {
    if (card_supply(name))
        next = card_supply(name);
#define OFFER(module) next = next ? module##_wrap(name, next) : NULL;
    MODULES(OFFER)
    return next;
}

static PFN_vkVoidFunction device_proc(VkDevice handle, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)device_proc;
    if (!strcmp(name, "vkDestroyDevice"))
        return through_modules(name, (PFN_vkVoidFunction)destroy_device);
    // A call that the driver lacks must stay absent.
    PFN_vkVoidFunction next = device_of(handle)->next.GetDeviceProcAddr(handle, name),
                       hook = hook_named(name);
    return through_modules(name, next && hook ? hook : next);
}

static PFN_vkVoidFunction instance_proc(VkInstance instance, const char *name) {
    if (!strcmp(name, "vkGetInstanceProcAddr"))
        return (PFN_vkVoidFunction)instance_proc;
    if (!strcmp(name, "vkCreateInstance"))
        return through_modules(name, (PFN_vkVoidFunction)create_instance);
    if (!strcmp(name, "vkCreateDevice"))
        return through_modules(name, (PFN_vkVoidFunction)create_device);
    PFN_vkVoidFunction next = driver_instance_proc(instance, name);
    // A device's call would replace the `next` that a module was given for the device.
    bool of_instance =
        strstr(name, "PhysicalDevice") || strstr(name, "vkEnumerate") || strstr(name, "Instance");
    return of_instance ? through_modules(name, next) : next;
}

// For the calls that are newer than the loader.
static PFN_vkVoidFunction physical_proc(VkInstance instance, const char *name) {
    return through_modules(name, next_physical_proc ? next_physical_proc(instance, name) : NULL);
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_proc;
    pVersionStruct->pfnGetDeviceProcAddr = device_proc;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = physical_proc;
    return VK_SUCCESS;
}
