#include "harness/host_copy.h"

#include "base/system.h"

#include <stdatomic.h>
#include <string.h>

bool vb_host_copy_run(const struct vb_workload *workload, uint32_t count, double *ns,
                      struct vb_error *error) {
    const struct vb_step *step = &workload->plan.iteration.list[0];
    const struct vb_buffer *from = &workload->buffers[step->buffers[0]];
    const struct vb_buffer *to = &workload->buffers[step->buffers[1]];
    uint32_t slices = VB_MAX(step->slices, 1);
    uint64_t size = workload->plan.buffers[step->buffers[0]].size / slices;
    uint64_t reached = size * VB_MIN(count, slices);
    // A flush writes whole cache lines, so the host must first see what the device has put in the last one.
    if (!vb_buffer_invalidate(workload->gpu, to, reached, error))
        return false;
    double start = vb_now();
    if (!vb_buffer_invalidate(workload->gpu, from, reached, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = i % slices * size;
        memcpy((char *)to->mapped + offset, (const char *)from->mapped + offset, size);
        // This empties the processor's write-combining buffers.
        atomic_thread_fence(memory_order_seq_cst);
    }
    if (!vb_buffer_flush(workload->gpu, to, reached, error))
        return false;
    // Nothing acknowledges a write over PCIe, but a read cannot overtake it.
    (void)*(const volatile uint32_t *)to->mapped;
    *ns = vb_now() - start;
    return true;
}

void vb_host_copy_record_traffic(const struct vb_workload *workload, const struct vb_buffer *staging,
                                 VkCommandBuffer commands, uint32_t count) {
    const uint32_t *ends = workload->plan.iteration.list[0].buffers;
    const struct vb_buffer *mapped = &workload->buffers[ends[0]];
    if (!mapped->handle)
        mapped = &workload->buffers[ends[1]];
    VkBufferCopy region = {.size = VB_MIN(mapped->size, staging->size)};
    for (uint32_t i = 0; i < count; i++) {
        vkCmdCopyBuffer(commands, mapped->handle, staging->handle, 1, &region);
        vb_commands_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    }
    // The host writes both buffers afterwards.
    vb_commands_to_host(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
}
