#include "harness/resources.h"

#include "gpu/commands.h"

#include <string.h>

static bool is_uniform(const struct vb_buffer_plan *buffer) {
    return buffer->kinds & 1U << VB_BINDING_UNIFORM;
}

VkBufferUsageFlags vb_resources_usage(const struct vb_buffer_plan *buffer) {
    return (is_uniform(buffer) ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : 0U) |
           (buffer->addressed ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0U);
}

bool vb_resources_write_uniforms(const struct vb_plan *plan) {
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if (is_uniform(&plan->buffers[i]) && plan->config.bench->shader_job->resources[i].written)
            return true;
    return false;
}

bool vb_resources_create(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    const struct vb_shader_job *shader_job = vb_workload_shader_job(workload);
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_buffer_plan *planned = &workload->plan.buffers[i];
        if ((planned->image &&
             !vb_image_create(gpu, &workload->images[i], &shader_job->resources[i], planned, error)) ||
            (planned->restore == VB_RESTORE_COPY &&
             !vb_buffer_create(gpu, &workload->originals[i], planned->size, false, error)))
            return false;
    }
    VkDescriptorPoolSize sizes[VB_BINDING_SAMPLER + 1];
    for (size_t kind = 0; kind < VB_COUNT(sizes); kind++)
        sizes[kind] = (VkDescriptorPoolSize){vb_descriptor_type((enum vb_binding_kind)kind),
                                             shader_job->step_count * VB_SHADER_JOB_BINDINGS};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = shader_job->step_count * VB_SHADER_JOB_SETS,
        .poolSizeCount = VB_COUNT(sizes),
        .pPoolSizes = sizes,
    };
    return VB_CREATE(gpu, error, vkCreateDescriptorPool, &pool, &workload->pool) &&
           vb_sampler_create(gpu, &workload->samplers[0], false, error) &&
           vb_sampler_create(gpu, &workload->samplers[1], true, error);
}

static void write_binding(const struct vb_workload *workload, VkDescriptorSet set,
                          const struct vb_shader_job_binding *binding) {
    VkDescriptorBufferInfo buffer = {0};
    VkDescriptorImageInfo image = {.sampler = workload->samplers[binding->linear]};
    if (binding->kind != VB_BINDING_SAMPLER) {
        uint32_t index = binding->resource;
        // Without the guard, so that a shader finds the length that it was given.
        buffer =
            (VkDescriptorBufferInfo){workload->buffers[index].handle, 0, workload->plan.buffers[index].size};
        image = (VkDescriptorImageInfo){
            workload->samplers[vb_workload_shader_job(workload)->resources[index].linear],
            workload->images[index].view, workload->images[index].layout};
    }
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding->binding,
        .descriptorCount = 1,
        .descriptorType = vb_descriptor_type(binding->kind),
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
    };
    vkUpdateDescriptorSets(workload->gpu->device, 1, &write, 0, NULL);
}

static const struct vb_layout *layout_of(const struct vb_workload *workload, uint32_t index) {
    return &workload->pipelines[workload->plan.iteration.list[index].program].layout;
}

bool vb_resources_bind(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    for (uint32_t i = 0; i < workload->plan.iteration.count; i++) {
        const struct vb_shader_job_step *step = workload->plan.iteration.list[i].source;
        const struct vb_layout *layout = layout_of(workload, i);
        struct vb_bound_step *bound = &workload->bound[i];
        VkDescriptorSetAllocateInfo allocate = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                                workload->pool, layout->set_count, layout->sets};
        if (layout->set_count &&
            !VB_GPU(gpu, error, vkAllocateDescriptorSets, gpu->device, &allocate, bound->sets))
            return false;
        for (uint32_t j = 0; j < step->binding_count; j++)
            write_binding(workload, bound->sets[step->bindings[j].set], &step->bindings[j]);
        memcpy(bound->push, step->push, sizeof bound->push);
        for (const struct vb_shader_job_address *at = step->addresses;
             at < step->addresses + step->address_count; at++)
            if (!at->in_block)
                memcpy(bound->push + at->offset, &workload->buffers[at->resource].address,
                       sizeof(VkDeviceAddress));
    }
    return true;
}

void vb_resources_destroy(struct vb_workload *workload) {
    struct vb_gpu *gpu = workload->gpu;
    for (size_t i = 0; i < VB_COUNT(workload->samplers); i++) {
        if (workload->samplers[i] && !gpu->stuck)
            vkDestroySampler(gpu->device, workload->samplers[i], NULL);
        workload->samplers[i] = VK_NULL_HANDLE;
    }
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        vb_image_destroy(gpu, &workload->images[i]);
        vb_buffer_destroy(gpu, &workload->originals[i]);
    }
}

void vb_resources_record_load(const struct vb_workload *workload, VkCommandBuffer commands) {
    const struct vb_plan *plan = &workload->plan;
    for (uint32_t i = 0; i < plan->iteration.count; i++) {
        const struct vb_shader_job_step *step = plan->iteration.list[i].source;
        for (const struct vb_shader_job_address *at = step->addresses;
             at < step->addresses + step->address_count; at++)
            if (at->in_block) {
                vkCmdUpdateBuffer(commands, workload->buffers[at->into].handle, at->offset,
                                  sizeof(VkDeviceAddress), &workload->buffers[at->resource].address);
                vb_commands_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
            }
    }
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        VkBuffer buffer = workload->buffers[i].handle;
        if (plan->buffers[i].image)
            vb_image_record_write(&workload->images[i], commands, buffer);
        if (plan->buffers[i].restore == VB_RESTORE_COPY)
            vkCmdCopyBuffer(commands, buffer, workload->originals[i].handle, 1,
                            &(VkBufferCopy){.size = plan->buffers[i].size});
    }
    vb_commands_to_uniforms(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
}

void vb_resources_record_restore(const struct vb_workload *workload, VkCommandBuffer commands) {
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++) {
        const struct vb_buffer_plan *planned = &workload->plan.buffers[i];
        VkBuffer buffer = workload->buffers[i].handle, original = workload->originals[i].handle;
        if (planned->restore == VB_RESTORE_ZEROS)
            vkCmdFillBuffer(commands, buffer, 0, planned->size, 0);
        else if (planned->restore && planned->image)
            vb_image_record_write(&workload->images[i], commands, original);
        else if (planned->restore)
            vkCmdCopyBuffer(commands, original, buffer, 1, &(VkBufferCopy){.size = planned->size});
    }
    vb_commands_to_uniforms(commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
}

void vb_resources_record_gather(const struct vb_workload *workload, VkCommandBuffer commands) {
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++)
        if (workload->images[i].layout == VK_IMAGE_LAYOUT_GENERAL)
            vb_image_record_read(&workload->images[i], commands, workload->buffers[i].handle);
}

void vb_resources_record_bind(const struct vb_workload *workload, VkCommandBuffer commands, uint32_t index) {
    const struct vb_layout *layout = layout_of(workload, index);
    const struct vb_bound_step *bound = &workload->bound[index];
    if (layout->set_count)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout->handle, 0,
                                layout->set_count, bound->sets, 0, NULL);
    if (layout->push_size)
        vkCmdPushConstants(commands, layout->handle, VK_SHADER_STAGE_COMPUTE_BIT, 0, layout->push_size,
                           bound->push);
}
