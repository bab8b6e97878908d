// injected_fault.h describes the settings.
#include "layer/layer.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static PFN_vkCreateComputePipelines next_CreateComputePipelines;
static PFN_vkQueueSubmit next_QueueSubmit;
static PFN_vkDestroyDevice next_DestroyDevice;

static bool lost;

static bool is_due(void) {
    const char *after = getenv("VKBENCH_FAULT_AFTER");
    if (after && access(after, F_OK))
        return false;
    FILE *tally = fopen("faults", "ab");
    if (!tally)
        abort();
    bool due = (double)ftell(tally) < setting("VKBENCH_FAULT_TIMES") && fputc('.', tally) != EOF;
    fclose(tally);
    return due;
}

static void injected_fault(const char *place) {
    if (lost || !setting_is("VKBENCH_FAULT_IN", place) || !is_due())
        return;
    fputs("test layer: injected a fault\n", stderr);
    while (setting_is("VKBENCH_FAULT_BY", "hang"))
        pause();
    lost = setting_is("VKBENCH_FAULT_BY", "loss");
    if (lost)
        return;
    // Crash without a core file, and without a report from a sanitizer.
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static VkResult hook_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                            const VkComputePipelineCreateInfo *infos,
                                            const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    injected_fault("compile");
    return next_CreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static VkResult hook_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    VkResult result = next_QueueSubmit(queue, count, submits, fence);
    if (device_of(queue)->dispatched)
        injected_fault("submit");
    return lost ? VK_ERROR_DEVICE_LOST : result;
}

static void hook_DestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    injected_fault("exit");
    next_DestroyDevice(device, allocator);
}

PFN_vkVoidFunction injected_fault_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_FAULT_IN"))
        return next;
    WRAP(CreateComputePipelines)
    WRAP(QueueSubmit)
    WRAP(DestroyDevice)
    return next;
}
