// A job's arrays, held as an application would hold them. On the device they are in one allocation, with no
// guards, and are mapped where the device shares cached memory with the host.
#include "benches/offload/offload.h"

#include <stdlib.h>

uint64_t vb_arrays_size(const struct vb_plan *plan) {
    return vb_div_up(plan->buffers[VB_ARRAY_C].size, 16) * 16;
}

bool vb_host_arrays_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed,
                           struct vb_error *error) {
    if (!vb_job_create(job, plan, seed, error))
        return false;
    for (size_t i = 0; i < VB_ARRAYS; i++) {
        job->data[i] = malloc(vb_arrays_size(plan));
        if (!job->data[i])
            return vb_fail_memory(error);
    }
    return true;
}

void vb_host_arrays_destroy(struct vb_job *job) {
    for (size_t i = 0; i < VB_ARRAYS; i++)
        free(job->data[i]);
    vb_job_free(job);
}

static int choose_memory(const struct vb_workload *workload, uint32_t allowed, bool *mappable) {
    const struct vb_gpu *gpu = workload->gpu;
    // A memory type that the user chose is the only candidate, whether or not it is device-local.
    if (gpu->has_memory_type)
        allowed &= 1U << gpu->memory_type;
    const VkMemoryPropertyFlags local = gpu->has_memory_type ? 0 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    // Only cached memory is mapped, because reading uncached memory is slower than copying the result out.
    int type = vb_physical_memory_type(workload->gpu->physical, allowed,
                                       local | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                           VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    *mappable = type >= 0 && workload->plan.caps.type != VB_DISCRETE;
    return *mappable ? type : vb_physical_memory_type(workload->gpu->physical, allowed, local);
}

// Binds all the arrays to one allocation, which the first buffer owns.
static bool bind_memory(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    struct vb_buffer *buffers = workload->buffers;
    // Buffers that were created alike have the same requirements.
    VkMemoryRequirements needs;
    for (size_t i = 0; i < VB_ARRAYS; i++)
        vkGetBufferMemoryRequirements(gpu->device, buffers[i].handle, &needs);
    uint64_t stride = vb_div_up(needs.size, needs.alignment) * needs.alignment;
    bool mappable;
    int type = choose_memory(workload, needs.memoryTypeBits, &mappable);
    void *mapped = NULL;
    if (!vb_memory_allocate(gpu, &buffers->memory, VB_ARRAYS * stride, type, 0, error))
        return false;
    VkDeviceMemory memory = buffers->memory;
    if (mappable && !VB_GPU(gpu, error, vkMapMemory, gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped))
        return false;
    for (size_t i = 0; i < VB_ARRAYS; i++) {
        buffers[i].memory_type = (uint32_t)type;
        buffers[i].mapped = mapped ? (char *)mapped + i * stride : NULL;
        if (!VB_GPU(gpu, error, vkBindBufferMemory, gpu->device, buffers[i].handle, memory, i * stride))
            return false;
    }
    return true;
}

bool vb_arrays_allocate(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = vb_arrays_size(&workload->plan),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    for (size_t i = 0; i < VB_ARRAYS; i++) {
        struct vb_buffer *buffer = &workload->buffers[i];
        *buffer = (struct vb_buffer){.size = info.size};
        if (!VB_CREATE(gpu, error, vkCreateBuffer, &info, &buffer->handle))
            return false;
    }
    if (!bind_memory(workload, error))
        return false;
    return vb_workload_bind(workload, error);
}

void vb_arrays_free(struct vb_workload *workload) {
    for (size_t i = VB_ARRAYS; i-- > 0;)
        vb_buffer_destroy(workload->gpu, &workload->buffers[i]);
}
