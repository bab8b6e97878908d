#include "harness/workload.h"

#include <string.h>

static void record_transfer(const struct vb_workload *workload, VkCommandBuffer commands,
                            const struct vb_step *step, uint32_t iteration) {
    VkBuffer first = workload->buffers[step->buffers[0]].handle;
    uint32_t slices = VB_MAX(step->slices, 1);
    uint64_t size = workload->plan.buffers[step->buffers[0]].size / slices;
    uint64_t offset = iteration % slices * size;
    if (step->kind == VB_STEP_FILL)
        vkCmdFillBuffer(commands, first, 0, size, step->fill_word);
    else
        vkCmdCopyBuffer(commands, first, workload->buffers[step->buffers[1]].handle, 1,
                        &(VkBufferCopy){offset, offset, size});
}

static void record_bind(VkCommandBuffer commands, const struct vb_step *step,
                        const struct vb_step_sets *sets) {
    const struct vb_layout *layout = sets->layout;
    if (layout->set_count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout->handle, 0,
                                layout->set_count, sets->sets, 0, NULL);
    if (layout->plan.push_size)
        vkCmdPushConstants(commands, layout->handle, VK_SHADER_STAGE_COMPUTE_BIT, 0, layout->plan.push_size,
                           step->push);
}

static void record_dispatches(VkCommandBuffer commands, VkPipelineLayout layout, const struct vb_step *step) {
    for (uint32_t i = 0; i < VB_MAX(step->repeats, 1); i++) {
        if (i && !step->overlaps)
            vb_commands_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
        if (step->repeats > 1)
            vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 4, 4,
                               &(uint32_t){step->push[1] + i});
        vkCmdDispatch(commands, step->groups[0], step->groups[1], step->groups[2]);
    }
}

static void record_steps(const struct vb_workload *workload, VkCommandBuffer commands,
                         const struct vb_steps *steps, const struct vb_step_sets *sets, uint32_t repeats) {
    // Barriers name only the stages in use, because on some devices a transfer barrier flushes more caches.
    VkPipelineStageFlags stages = 0;
    for (uint32_t i = 0; i < steps->count; i++)
        stages |= steps->list[i].kind == VB_STEP_DISPATCH ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                                          : VK_PIPELINE_STAGE_TRANSFER_BIT;
    const struct vb_step *bound = NULL;
    for (uint32_t i = 0; i < repeats * steps->count; i++) {
        uint32_t index = i % steps->count;
        const struct vb_step *step = &steps->list[index];
        if (i && !step->overlaps)
            vb_commands_barrier(commands, stages);
        if (workload->plan.writes_uniforms)
            vb_commands_to_uniforms(commands, stages);
        if (step->kind != VB_STEP_DISPATCH) {
            record_transfer(workload, commands, step, i / steps->count);
            continue;
        }
        if (!bound || bound->program != step->program)
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              workload->pipelines[step->program].handle);
        if (bound != step)
            record_bind(commands, step, &sets[index]);
        bound = step;
        record_dispatches(commands, sets[index].layout->handle, step);
    }
}

void vb_workload_record_reset(const struct vb_workload *workload, VkCommandBuffer commands) {
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++) {
        const struct vb_buffer_plan *plan = &workload->plan.buffers[i];
        VkBuffer buffer = workload->buffers[i].handle, original = workload->originals[i].handle;
        if (plan->restore == VB_RESTORE_ZEROS)
            vkCmdFillBuffer(commands, buffer, 0, plan->size, 0);
        else if (plan->restore == VB_RESTORE_COPY && plan->image.width)
            vb_image_record_write(&workload->images[i], commands, original);
        else if (plan->restore == VB_RESTORE_COPY)
            vkCmdCopyBuffer(commands, original, buffer, 1, &(VkBufferCopy){.size = plan->size});
    }
    if (vb_plan_restores(&workload->plan))
        vb_commands_to_uniforms(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    record_steps(workload, commands, &workload->plan.reset, workload->sets, 1);
}

void vb_workload_record_iterations(const struct vb_workload *workload, VkCommandBuffer commands,
                                   uint32_t count) {
    record_steps(workload, commands, &workload->plan.iteration, workload->sets + workload->plan.reset.count,
                 count);
}

bool vb_workload_poison(const struct vb_workload *workload, VkCommandBuffer *commands, bool inputs,
                        struct vb_error *error) {
    if (!vb_commands_begin(workload->gpu, commands, error))
        return false;
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++) {
        bool is_input = workload->plan.buffers[i].role & VB_INPUT;
        uint64_t start = is_input ? workload->plan.buffers[i].size / 4 * 4 : 0;
        const struct vb_buffer *buffer = &workload->buffers[i];
        if ((is_input && !inputs) || start + 4 > buffer->size)
            continue;
        if (buffer->handle)
            vkCmdFillBuffer(*commands, buffer->handle, start, VK_WHOLE_SIZE, VB_POISON);
        else
            memset((char *)buffer->mapped + start, (uint8_t)VB_POISON, buffer->size - start);
    }
    if (workload->plan.on_host)
        vb_commands_to_host(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    // An image cannot be filled with a word, so it takes the poison from its buffer.
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++) {
        if (!workload->images[i].handle || (workload->plan.buffers[i].role & VB_INPUT))
            continue;
        vb_commands_barrier(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
        vb_image_record_write(&workload->images[i], *commands, workload->buffers[i].handle);
    }
    return vb_commands_run(workload->gpu, *commands, error);
}

static bool has_descriptor_type(const struct vb_plan *plan, enum vb_descriptor_type type) {
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].descriptor_types & 1U << type)
            return true;
    return false;
}

static bool has_addresses_in_buffers(const struct vb_plan *plan) {
    for (uint32_t i = 0; i < plan->iteration.count; i++)
        for (uint32_t j = 0; j < plan->iteration.list[i].address_count; j++)
            if (plan->iteration.list[i].addresses[j].in_block)
                return true;
    return false;
}

static void record_addresses(const struct vb_workload *workload, VkCommandBuffer commands,
                             const struct vb_step *step) {
    for (uint32_t i = 0; i < step->address_count; i++) {
        const struct vb_address *address = &step->addresses[i];
        if (!address->in_block)
            continue;
        vkCmdUpdateBuffer(commands, workload->buffers[address->into].handle, address->offset,
                          sizeof(VkDeviceAddress), &workload->buffers[address->resource].address);
        vb_commands_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    }
}

bool vb_workload_finish_upload(const struct vb_workload *workload, VkCommandBuffer *commands,
                               struct vb_error *error) {
    const struct vb_plan *plan = &workload->plan;
    bool has_images_or_copies = vb_plan_memory(plan) > vb_plan_bytes(plan);
    if (!has_images_or_copies && !has_addresses_in_buffers(plan) &&
        !has_descriptor_type(plan, VB_DESCRIPTOR_UNIFORM_BUFFER))
        return true;
    if (!vb_commands_begin(workload->gpu, commands, error))
        return false;
    for (uint32_t i = 0; i < plan->iteration.count; i++)
        record_addresses(workload, *commands, &plan->iteration.list[i]);
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        VkBuffer buffer = workload->buffers[i].handle;
        if (plan->buffers[i].image.width)
            vb_image_record_write(&workload->images[i], *commands, buffer);
        if (plan->buffers[i].restore == VB_RESTORE_COPY)
            vkCmdCopyBuffer(*commands, buffer, workload->originals[i].handle, 1,
                            &(VkBufferCopy){.size = plan->buffers[i].size});
    }
    vb_commands_to_uniforms(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    return vb_commands_run(workload->gpu, *commands, error);
}

bool vb_workload_prepare_download(const struct vb_workload *workload, VkCommandBuffer *commands,
                                  struct vb_error *error) {
    if (!has_descriptor_type(&workload->plan, VB_DESCRIPTOR_STORAGE_IMAGE))
        return true;
    if (!vb_commands_begin(workload->gpu, commands, error))
        return false;
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++)
        if (workload->images[i].layout == VK_IMAGE_LAYOUT_GENERAL)
            vb_image_record_read(&workload->images[i], *commands, workload->buffers[i].handle);
    return vb_commands_run(workload->gpu, *commands, error);
}
