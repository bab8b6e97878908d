#include "harness/workload.h"

#include "gpu/commands.h"
#include "harness/resources.h"

enum { GUARD_BYTES = 256 };

static bool write_sets(struct vb_workload *workload, const struct vb_steps *steps, VkDescriptorSet *sets,
                       struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    VkDescriptorSetAllocateInfo allocate = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                            workload->pool, 1, &gpu->set_layout};
    for (uint32_t i = 0; i < steps->count; i++) {
        const struct vb_step *step = &steps->list[i];
        if (step->kind != VB_STEP_DISPATCH)
            continue;
        if (!VB_GPU(gpu, error, vkAllocateDescriptorSets, gpu->device, &allocate, &sets[i]))
            return false;
        for (uint32_t binding = 0; binding < step->buffer_count; binding++) {
            const struct vb_buffer *buffer = &workload->buffers[step->buffers[binding]];
            VkDescriptorBufferInfo range = {buffer->handle, 0,
                                            VB_MIN(buffer->size, workload->plan.caps.max_storage_range)};
            VkWriteDescriptorSet write = {
                .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                .dstSet = sets[i],
                .dstBinding = binding,
                .descriptorCount = 1,
                .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                .pBufferInfo = &range,
            };
            vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
        }
    }
    return true;
}

bool vb_workload_allocate(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    const struct vb_plan *plan = &workload->plan;
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        uint64_t size =
            VB_MIN(vb_div_up(plan->buffers[i].size, 16) * 16 + GUARD_BYTES, plan->caps.max_allocation);
        if (!vb_buffer_create_for(gpu, &workload->buffers[i], size, plan->buffers[i].placement == VB_ON_HOST,
                                  vb_resources_usage(&plan->buffers[i]), error))
            return false;
    }
    if (vb_workload_shader_job(workload))
        return vb_resources_create(workload, error);
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 2 * VB_MAX_STEPS,
        .poolSizeCount = 1,
        .pPoolSizes =
            &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2 * VB_MAX_STEPS * VB_MAX_BINDINGS},
    };
    return VB_CREATE(gpu, error, vkCreateDescriptorPool, &pool, &workload->pool) &&
           write_sets(workload, &plan->reset, workload->reset_sets, error) &&
           write_sets(workload, &plan->iteration, workload->iteration_sets, error);
}

bool vb_workload_compile(struct vb_workload *workload, uint32_t salt, struct vb_error *error) {
    for (uint32_t i = 0; i < workload->plan.program_count; i++)
        if (!vb_pipeline_create(workload->gpu, &workload->pipelines[i], &workload->plan.programs[i], salt,
                                error))
            return false;
    return !vb_workload_shader_job(workload) || vb_resources_bind(workload, error);
}

void vb_workload_destroy(struct vb_workload *workload) {
    struct vb_gpu *gpu = workload->gpu;
    if (workload->pool && !gpu->stuck)
        vkDestroyDescriptorPool(gpu->device, workload->pool, NULL);
    workload->pool = VK_NULL_HANDLE;
    vb_resources_destroy(workload);
    for (size_t i = 0; i < VB_MAX_PROGRAMS; i++)
        vb_pipeline_destroy(gpu, &workload->pipelines[i]);
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        vb_buffer_destroy(gpu, &workload->buffers[i]);
}

void vb_workload_record_poison(const struct vb_workload *workload, VkCommandBuffer commands, bool inputs) {
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++) {
        const struct vb_buffer_plan *planned = &workload->plan.buffers[i];
        uint64_t start = planned->role & VB_INPUT ? planned->size / 4 * 4 : 0;
        if ((inputs || !(planned->role & VB_INPUT)) && start + 4 <= workload->buffers[i].size)
            vkCmdFillBuffer(commands, workload->buffers[i].handle, start, VK_WHOLE_SIZE, VB_POISON);
    }
}

static void record_transfer(const struct vb_workload *workload, VkCommandBuffer commands,
                            const struct vb_step *step, uint32_t iteration) {
    VkBuffer first = workload->buffers[step->buffers[0]].handle;
    uint32_t slices = VB_MAX(step->slices, 1);
    uint64_t size = workload->plan.buffers[step->buffers[0]].size / slices,
             offset = iteration % slices * size;
    if (step->kind == VB_STEP_FILL)
        vkCmdFillBuffer(commands, first, 0, size, step->fill_word);
    else
        vkCmdCopyBuffer(commands, first, workload->buffers[step->buffers[1]].handle, 1,
                        &(VkBufferCopy){offset, offset, size});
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
                         const struct vb_steps *steps, const VkDescriptorSet *sets, uint32_t repeats) {
    // Barriers name only the stages in use: on some devices a transfer barrier flushes more.
    VkPipelineStageFlags stages = 0;
    for (uint32_t i = 0; i < steps->count; i++)
        stages |= steps->list[i].kind == VB_STEP_DISPATCH ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
                                                          : VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkPipelineLayout layout = workload->gpu->layout;
    const struct vb_step *bound = NULL;
    bool uniforms = vb_workload_shader_job(workload) && vb_resources_write_uniforms(&workload->plan);
    for (uint32_t i = 0; i < repeats * steps->count; i++) {
        const struct vb_step *step = &steps->list[i % steps->count];
        if (i && !step->overlaps)
            vb_commands_barrier(commands, stages);
        if (uniforms)
            vb_commands_to_uniforms(commands, stages);
        if (step->kind != VB_STEP_DISPATCH) {
            record_transfer(workload, commands, step, i / steps->count);
            continue;
        }
        if (!bound || bound->program != step->program)
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              workload->pipelines[step->program].handle);
        if (bound != step && step->source) {
            vb_resources_record_bind(workload, commands, i % steps->count);
        } else if (bound != step) {
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                    &sets[i % steps->count], 0, NULL);
            vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof step->push,
                               step->push);
        }
        bound = step;
        record_dispatches(commands, layout, step);
    }
}

void vb_workload_record_reset(const struct vb_workload *workload, VkCommandBuffer commands) {
    if (vb_plan_restores(&workload->plan))
        vb_resources_record_restore(workload, commands);
    record_steps(workload, commands, &workload->plan.reset, workload->reset_sets, 1);
}

void vb_workload_record_iterations(const struct vb_workload *workload, VkCommandBuffer commands,
                                   uint32_t count) {
    record_steps(workload, commands, &workload->plan.iteration, workload->iteration_sets, count);
}
