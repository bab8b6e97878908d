// queues.h describes the settings. Every queue is really the first of the driver's first family.
#include "scheduler.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_GetPhysicalDeviceQueueFamilyProperties;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties2 next_GetPhysicalDeviceQueueFamilyProperties2;
static PFN_vkCreateDevice next_CreateDevice;
static PFN_vkDestroyDevice next_DestroyDevice;
static PFN_vkDeviceWaitIdle next_DeviceWaitIdle;
static PFN_vkGetDeviceQueue next_GetDeviceQueue;
static PFN_vkQueueSubmit next_QueueSubmit;
static PFN_vkQueueWaitIdle next_QueueWaitIdle;
static PFN_vkCreateCommandPool next_CreateCommandPool;
static PFN_vkCreateBuffer next_CreateBuffer;
static PFN_vkCreateSemaphore next_CreateSemaphore;
static PFN_vkDestroySemaphore next_DestroySemaphore;
static PFN_vkSignalSemaphoreKHR next_SignalSemaphoreKHR;
static PFN_vkBeginCommandBuffer next_BeginCommandBuffer;
static PFN_vkFreeCommandBuffers next_FreeCommandBuffers;
static PFN_vkCmdCopyBuffer next_CmdCopyBuffer;
static PFN_vkCmdDispatch next_CmdDispatch;

enum { MAX_FAMILIES = 8, VIDEO_DECODE_BIT = 0x20 };

// A program creates and destroys devices, and records commands, on one thread at a time.
static struct added_queue queues[32]; // a free one has no key
static struct recorded_delay {
    VkCommandBuffer commands; // null where free
    double ms;
} delays[4096];

// Returns the number of families in the setting.
static uint32_t read_families(VkPhysicalDevice physical, VkQueueFamilyProperties families[MAX_FAMILIES]) {
    VkQueueFamilyProperties real;
    next_GetPhysicalDeviceQueueFamilyProperties(physical, &(uint32_t){1}, &real);
    const char *text = getenv("VKBENCH_QUEUES");
    uint32_t count = 0;
    while (text && *text) {
        size_t letters = strspn(text, "gctvn");
        char *end;
        unsigned long queue_count = strtoul(text + letters, &end, 10);
        if (!letters || !queue_count || (*end && *end != ',') || count == MAX_FAMILIES) {
            fprintf(stderr, "test layer: VKBENCH_QUEUES is not a list like gc1,t2, at \"%s\"\n", text);
            abort();
        }
        VkQueueFamilyProperties *family = &families[count++];
        *family = real;
        family->queueCount = (uint32_t)queue_count;
        family->queueFlags = VK_QUEUE_TRANSFER_BIT;
        family->queueFlags |= memchr(text, 'g', letters) ? VK_QUEUE_GRAPHICS_BIT : 0;
        family->queueFlags |= memchr(text, 'c', letters) ? VK_QUEUE_COMPUTE_BIT : 0;
        family->queueFlags |= memchr(text, 'v', letters) ? VIDEO_DECODE_BIT : 0;
        if (memchr(text, 'n', letters))
            family->timestampValidBits = 0;
        text = *end ? end + 1 : end;
    }
    return count;
}

static void hook_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                        VkQueueFamilyProperties *out) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t listed = read_families(physical, families);
    *count = out ? VB_MIN(*count, listed) : listed;
    for (uint32_t i = 0; out && i < *count; i++)
        out[i] = families[i];
}

static void hook_GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice physical, uint32_t *count,
                                                         VkQueueFamilyProperties2 *out) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t listed = read_families(physical, families);
    *count = out ? VB_MIN(*count, listed) : listed;
    for (uint32_t i = 0; out && i < *count; i++)
        out[i].queueFamilyProperties = families[i];
}

static VkResult hook_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkDeviceQueueCreateInfo one = info->pQueueCreateInfos[0];
    one.queueFamilyIndex = 0;
    one.queueCount = 1;
    VkDeviceCreateInfo own = *info;
    own.queueCreateInfoCount = 1;
    own.pQueueCreateInfos = &one;
    return next_CreateDevice(physical, &own, allocator, device);
}

static void hook_DestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    for (struct added_queue *queue = queues; queue < queues + VB_COUNT(queues); queue++) {
        if (queue->key != key_of(device))
            continue;
        scheduler_stop(queue);
        *queue = (struct added_queue){0};
    }
    next_DestroyDevice(device, allocator);
}

static void hook_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    struct added_queue *unused = NULL;
    for (struct added_queue *queue = queues; queue < queues + VB_COUNT(queues); queue++) {
        if (queue->key == key_of(device) && queue->family == family && queue->index == index) {
            *out = (VkQueue)queue;
            return;
        }
        if (!queue->key)
            unused = queue;
    }
    if (!unused)
        abort();
    *unused = (struct added_queue){key_of(device), family, index, .submit = next_QueueSubmit};
    next_GetDeviceQueue(device, 0, 0, &unused->real);
    memcpy(unused->real, &unused->key, sizeof unused->key); // as the loader does for an application's
    *out = (VkQueue)unused;
}

static VkResult hook_QueueWaitIdle(VkQueue queue) {
    return scheduler_wait_idle((struct added_queue *)queue, next_QueueWaitIdle);
}

static VkResult hook_DeviceWaitIdle(VkDevice device) {
    VkResult result = VK_SUCCESS;
    for (size_t i = 0; result == VK_SUCCESS && i < VB_COUNT(queues); i++)
        if (queues[i].key == key_of(device))
            result = scheduler_wait_idle(&queues[i], next_QueueWaitIdle);
    return result;
}

static struct recorded_delay *find_delay(VkCommandBuffer commands) {
    for (size_t i = 0; i < VB_COUNT(delays); i++)
        if (delays[i].commands == commands)
            return &delays[i];
    return NULL;
}

static bool has_delays(void) {
    return setting("VKBENCH_QUEUE_COPY") > 0 || setting("VKBENCH_QUEUE_DISPATCH") > 0;
}

static double delay_of(const VkSubmitInfo *batch) {
    double ms = 0;
    for (uint32_t i = 0; has_delays() && i < batch->commandBufferCount; i++) {
        const struct recorded_delay *delay = find_delay(batch->pCommandBuffers[i]);
        ms += delay ? delay->ms : 0;
    }
    return ms;
}

static VkResult hook_QueueSubmit(VkQueue handle, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    struct added_queue *queue = (struct added_queue *)handle;
    if (!count)
        return scheduler_submit(queue, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO}, 0, fence);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        result = scheduler_submit(queue, &batches[i], delay_of(&batches[i]),
                                  i + 1 == count ? fence : VK_NULL_HANDLE);
    return result;
}

static VkResult hook_CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    VkCommandPoolCreateInfo own = *info;
    own.queueFamilyIndex = 0;
    return next_CreateCommandPool(device, &own, allocator, pool);
}

static VkResult hook_CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkBuffer *buffer) {
    VkBufferCreateInfo own = *info;
    own.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    own.queueFamilyIndexCount = 0;
    return next_CreateBuffer(device, &own, allocator, buffer);
}

static VkResult hook_CreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkSemaphore *semaphore) {
    const VkSemaphoreTypeCreateInfo *type = find_in_chain(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    bool timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    VkResult result = next_CreateSemaphore(device, info, allocator, semaphore);
    if (result == VK_SUCCESS)
        scheduler_add_semaphore(*semaphore, timeline, timeline ? type->initialValue : 0);
    return result;
}

static void hook_DestroySemaphore(VkDevice device, VkSemaphore semaphore,
                                  const VkAllocationCallbacks *allocator) {
    if (semaphore)
        scheduler_remove_semaphore(semaphore);
    next_DestroySemaphore(device, semaphore, allocator);
}

static VkResult hook_SignalSemaphoreKHR(VkDevice device, const VkSemaphoreSignalInfo *info) {
    VkResult result = next_SignalSemaphoreKHR(device, info);
    if (result == VK_SUCCESS)
        scheduler_signal(info->semaphore, info->value);
    return result;
}

static void forget_delay(VkCommandBuffer commands) {
    struct recorded_delay *delay = find_delay(commands);
    if (delay)
        *delay = (struct recorded_delay){0};
}

static void add_delay(VkCommandBuffer commands, const char *name) {
    struct recorded_delay *delay = find_delay(commands);
    if (!delay)
        delay = find_delay(VK_NULL_HANDLE);
    if (!delay)
        abort();
    delay->commands = commands;
    delay->ms += setting(name);
}

static VkResult hook_BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    forget_delay(commands);
    return next_BeginCommandBuffer(commands, info);
}

static void hook_FreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                                    const VkCommandBuffer *commands) {
    for (uint32_t i = 0; i < count; i++)
        forget_delay(commands[i]);
    next_FreeCommandBuffers(device, pool, count, commands);
}

static void hook_CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                               const VkBufferCopy *regions) {
    add_delay(commands, "VKBENCH_QUEUE_COPY");
    next_CmdCopyBuffer(commands, from, to, count, regions);
}

static void hook_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    add_delay(commands, "VKBENCH_QUEUE_DISPATCH");
    next_CmdDispatch(commands, x, y, z);
}

PFN_vkVoidFunction queues_wrap_instance(const char *name, PFN_vkVoidFunction next) {
    if (!next || !getenv("VKBENCH_QUEUES"))
        return next;
    WRAP(GetPhysicalDeviceQueueFamilyProperties)
    WRAP(GetPhysicalDeviceQueueFamilyProperties2)
    WRAP(CreateDevice)
    return next;
}

PFN_vkVoidFunction queues_wrap_device(const char *name, PFN_vkVoidFunction next) {
    if (!next || !getenv("VKBENCH_QUEUES"))
        return next;
    WRAP(DestroyDevice)
    WRAP(DeviceWaitIdle)
    WRAP(GetDeviceQueue)
    WRAP(QueueSubmit)
    WRAP(QueueWaitIdle)
    WRAP(CreateCommandPool)
    WRAP(CreateBuffer)
    WRAP(CreateSemaphore)
    WRAP(DestroySemaphore)
    WRAP(SignalSemaphoreKHR)
    if (!has_delays())
        return next;
    WRAP(BeginCommandBuffer)
    WRAP(FreeCommandBuffers)
    WRAP(CmdCopyBuffer)
    WRAP(CmdDispatch)
    return next;
}
