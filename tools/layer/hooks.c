// The faults, and the calls that they are planted in.
#include "layer.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double setting(const char *name) {
    const char *text = getenv(name);
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    if (text && (end == text || *end || !(value >= 0 && value < 1e9))) {
        fprintf(stderr, "test layer: %s is \"%s\", which is not a number from 0 to 1e9\n", name, text);
        abort();
    }
    return value;
}

bool setting_is(const char *name, const char *word) {
    const char *text = getenv(name);
    return text && !strcmp(text, word);
}

struct faults faults_read(void) {
    return (struct faults){
        .delay_ms =
            {
                [DELAY_PIPELINE] = setting("VKBENCH_DELAY_PIPELINE"),
                [DELAY_RECORD] = setting("VKBENCH_DELAY_RECORD"),
                [DELAY_SUBMIT] = setting("VKBENCH_DELAY_SUBMIT"),
                [DELAY_EXECUTE] = setting("VKBENCH_DELAY_EXECUTE"),
                [DELAY_WAKE] = setting("VKBENCH_DELAY_WAKE"),
            },
        .drop_from = setting("VKBENCH_DROP_FROM"),
        .crash_from = setting("VKBENCH_CRASH_FROM"),
    };
}

void sleep_ms(double ms) {
    long long ns = (long long)(ms * VB_MS);
    struct timespec left = {ns / 1000000000, ns % 1000000000};
    while (ns && nanosleep(&left, &left) && errno == EINTR)
        continue;
}

// Puts `to` in the place of `from` among the command buffers that hold a dispatch. Returns false if `from` is
// not among them.
static bool replace(struct device *device, VkCommandBuffer from, VkCommandBuffer to) {
    const size_t count = sizeof device->dispatching / sizeof(VkCommandBuffer);
    size_t i = 0;
    pthread_mutex_lock(&layer_lock);
    while (i < count && device->dispatching[i] != from)
        i++;
    if (i < count)
        device->dispatching[i] = to;
    pthread_mutex_unlock(&layer_lock);
    return i < count;
}

static bool holds_dispatch(struct device *device, VkCommandBuffer commands) {
    return replace(device, commands, commands);
}

static struct device *before_dispatch(VkCommandBuffer commands) {
    struct device *device = device_of(commands);
    if (!holds_dispatch(device, commands) && !replace(device, VK_NULL_HANDLE, commands))
        abort();
    gate_record(device, commands);
    return device;
}

static VkResult hook_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                            const VkComputePipelineCreateInfo *infos,
                                            const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    struct device *device = device_of(handle);
    sleep_ms(device->faults.delay_ms[DELAY_PIPELINE]);
    return device->next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
}

static VkResult hook_BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    struct device *device = device_of(commands);
    replace(device, commands, VK_NULL_HANDLE);
    return device->next.BeginCommandBuffer(commands, info);
}

static void hook_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    struct device *device = before_dispatch(commands);
    double workgroups = (double)x * y * z;
    if (device->faults.crash_from > 0 && workgroups >= device->faults.crash_from)
        raise(SIGKILL);
    if (device->faults.drop_from <= 0 || workgroups < device->faults.drop_from)
        device->next.CmdDispatch(commands, x, y, z);
}

static void hook_CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    before_dispatch(commands)->next.CmdDispatchIndirect(commands, buffer, offset);
}

static VkResult hook_EndCommandBuffer(VkCommandBuffer commands) {
    struct device *device = device_of(commands);
    if (holds_dispatch(device, commands))
        sleep_ms(device->faults.delay_ms[DELAY_RECORD]);
    return device->next.EndCommandBuffer(commands);
}

static void hook_FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                    const VkCommandBuffer *commands) {
    struct device *device = device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        replace(device, commands[i], VK_NULL_HANDLE);
    device->next.FreeCommandBuffers(handle, pool, count, commands);
}

static VkResult hook_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    struct device *device = device_of(queue);
    bool dispatches = false;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < submits[i].commandBufferCount; j++)
            dispatches |= holds_dispatch(device, submits[i].pCommandBuffers[j]);
    device->dispatched = dispatches;
    if (dispatches)
        sleep_ms(device->faults.delay_ms[DELAY_SUBMIT]);
    return device->next.QueueSubmit(queue, count, submits, fence);
}

static VkResult hook_WaitForFences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all,
                                   uint64_t timeout) {
    struct device *device = device_of(handle);
    VkResult result = device->next.WaitForFences(handle, count, fences, all, timeout);
    if (result == VK_SUCCESS && device->dispatched)
        sleep_ms(device->faults.delay_ms[DELAY_WAKE]);
    return result;
}

PFN_vkVoidFunction hook_named(const char *name) {
    // The inner literal has the compiler check each hook's type.
#define FIND(call)                                                                                           \
    if (!strcmp(name, "vk" #call))                                                                           \
        return (PFN_vkVoidFunction)(PFN_vk##call){hook_##call};
    HOOKS(FIND)
    return NULL;
}
