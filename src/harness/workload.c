#include "harness/workload.h"

#include <string.h>

enum { GUARD_BYTES = 256, ALL_STEPS = 2 * VB_MAX_STEPS };

// Creates a buffer, and the image, the view and the copy that the plan asks for with it.
static bool create_resource(struct vb_workload *workload, uint32_t index, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    const struct vb_buffer_plan *plan = &workload->plan.buffers[index];
    uint64_t size = VB_MIN(vb_div_up(plan->size, 16) * 16 + GUARD_BYTES, workload->plan.caps.max_allocation);
    VkBufferUsageFlags usage = plan->addressed ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0;
    if (plan->descriptor_types & 1U << VB_DESCRIPTOR_UNIFORM_BUFFER)
        usage |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    VkBufferUsageFlags texel_usage = 0;
    if (plan->descriptor_types & 1U << VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER)
        texel_usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    if (plan->descriptor_types & 1U << VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER)
        texel_usage |= VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    usage |= texel_usage;
    struct vb_buffer_params params = {size, plan->placement, usage, plan->concurrent};
    if (!vb_buffer_create_as(gpu, &workload->buffers[index], params, error))
        return false;
    if (texel_usage &&
        !vb_texel_view_create(gpu, &workload->texel_views[index], &workload->buffers[index], plan, error))
        return false;
    if (plan->image.width && !vb_image_create(gpu, &workload->images[index], plan, error))
        return false;
    if (plan->restore != VB_RESTORE_COPY)
        return true;
    return vb_buffer_create(gpu, &workload->originals[index], plan->size, false, 0, error);
}

// Creates a descriptor pool with room for every possible step to use the largest of the plan's layouts.
static bool create_pool(struct vb_workload *workload, struct vb_error *error) {
    VkDescriptorPoolSize sizes[VB_DESCRIPTOR_TYPE_END];
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .pPoolSizes = sizes};
    uint32_t types = 0, most_bindings = 0;
    for (uint32_t i = 0; i < workload->plan.program_count; i++) {
        const struct vb_layout_plan *layout = &workload->plan.programs[i].layout;
        most_bindings = VB_MAX(most_bindings, layout->binding_count);
        for (uint32_t j = 0; j < layout->binding_count; j++) {
            types |= 1U << layout->bindings[j].type;
            info.maxSets = VB_MAX(info.maxSets, ALL_STEPS * (layout->bindings[j].set + 1));
        }
    }
    if (!types)
        return true;
    for (uint32_t type = 0; type < VB_DESCRIPTOR_TYPE_END; type++)
        if (types & 1U << type)
            sizes[info.poolSizeCount++] =
                (VkDescriptorPoolSize){(VkDescriptorType)type, ALL_STEPS * most_bindings};
    return VB_CREATE(workload->gpu, error, vkCreateDescriptorPool, &info, &workload->pool);
}

// Numbers the steps as workload->sets does. Returns NULL after the last.
static struct vb_step *step_at(struct vb_plan *plan, uint32_t index) {
    if (index < plan->reset.count)
        return &plan->reset.list[index];
    index -= plan->reset.count;
    return index < plan->iteration.count ? &plan->iteration.list[index] : NULL;
}

bool vb_workload_allocate_sets(struct vb_workload *workload, struct vb_error *error) {
    struct vb_gpu *gpu = workload->gpu;
    if (!create_pool(workload, error))
        return false;
    for (uint32_t i = 0; step_at(&workload->plan, i); i++) {
        const struct vb_step *step = step_at(&workload->plan, i);
        if (step->kind != VB_STEP_DISPATCH)
            continue;
        const struct vb_layout *layout =
            vb_gpu_layout(gpu, &workload->plan.programs[step->program].layout, error);
        if (!layout)
            return false;
        workload->sets[i].layout = layout;
        VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                            workload->pool, layout->set_count, layout->sets};
        if (layout->set_count &&
            !VB_GPU(gpu, error, vkAllocateDescriptorSets, gpu->device, &info, workload->sets[i].sets))
            return false;
    }
    return true;
}

// Writes all the descriptors of a dispatch in one call, as a program would. A host benchmark times this.
static bool write_descriptors(struct vb_workload *workload, const struct vb_step *step,
                              struct vb_step_sets *sets, struct vb_error *error) {
    VkWriteDescriptorSet writes[VB_MAX_BINDINGS];
    VkDescriptorImageInfo images[VB_MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[VB_MAX_BINDINGS];
    for (uint32_t i = 0; i < step->buffer_count; i++) {
        const struct vb_layout_binding *binding = &sets->layout->plan.bindings[i];
        VkSampler *sampler = &workload->samplers[step->linear[i]];
        bool has_sampler =
            binding->type == VB_DESCRIPTOR_SAMPLER || binding->type == VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
        if (has_sampler && !*sampler && !vb_sampler_create(workload->gpu, sampler, step->linear[i], error))
            return false;
        const struct vb_buffer_plan *plan = &workload->plan.buffers[step->buffers[i]];
        const struct vb_buffer *buffer = &workload->buffers[step->buffers[i]];
        const struct vb_image *image = &workload->images[step->buffers[i]];
        bool needs_view = image->handle && binding->type != VB_DESCRIPTOR_SAMPLER && !sets->views[i];
        if (needs_view && !vb_image_view_create(workload->gpu, &sets->views[i], image, step->views[i], error))
            return false;
        uint64_t range =
            plan->exact_range ? plan->size : VB_MIN(buffer->size, workload->plan.caps.max_storage_range);
        images[i] = (VkDescriptorImageInfo){*sampler, sets->views[i], image->layout};
        buffers[i] = (VkDescriptorBufferInfo){buffer->handle, 0, range};
        // Vulkan reads only the members that the descriptor type uses.
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets->sets[binding->set],
            .dstBinding = binding->binding,
            .dstArrayElement = vb_layout_element(&sets->layout->plan, i),
            .descriptorCount = 1,
            .descriptorType = (VkDescriptorType)binding->type,
            .pImageInfo = &images[i],
            .pBufferInfo = &buffers[i],
            .pTexelBufferView = &workload->texel_views[step->buffers[i]],
        };
    }
    if (step->buffer_count)
        vkUpdateDescriptorSets(workload->gpu->device, step->buffer_count, writes, 0, NULL);
    return true;
}

bool vb_workload_bind(struct vb_workload *workload, struct vb_error *error) {
    for (uint32_t i = 0; step_at(&workload->plan, i); i++) {
        struct vb_step *step = step_at(&workload->plan, i);
        if (step->kind == VB_STEP_DISPATCH && !write_descriptors(workload, step, &workload->sets[i], error))
            return false;
        // An address in a buffer is written later, after the buffer's contents have been uploaded.
        for (uint32_t j = 0; j < step->address_count; j++) {
            const struct vb_address *address = &step->addresses[j];
            if (!address->in_block)
                memcpy((char *)step->push + address->offset, &workload->buffers[address->resource].address,
                       sizeof(VkDeviceAddress));
        }
    }
    return true;
}

void vb_workload_hide_addresses(const struct vb_workload *workload, uint32_t index, void *data) {
    for (uint32_t i = 0; i < workload->plan.iteration.count; i++) {
        const struct vb_step *step = &workload->plan.iteration.list[i];
        for (uint32_t j = 0; j < step->address_count; j++) {
            const struct vb_address *address = &step->addresses[j];
            if (!address->in_block || address->into != index)
                continue;
            char *place = (char *)data + address->offset;
            if (!memcmp(place, &workload->buffers[address->resource].address, sizeof(VkDeviceAddress)))
                memset(place, 0, sizeof(VkDeviceAddress));
        }
    }
}

bool vb_workload_allocate(struct vb_workload *workload, struct vb_error *error) {
    for (uint32_t i = 0; i < workload->plan.buffer_count; i++)
        if (!create_resource(workload, i, error))
            return false;
    if (!vb_workload_allocate_sets(workload, error))
        return false;
    return vb_workload_bind(workload, error);
}

bool vb_workload_compile(struct vb_workload *workload, uint32_t salt, struct vb_error *error) {
    for (uint32_t i = 0; i < workload->plan.program_count; i++) {
        struct vb_pipeline_params params = {&workload->plan.programs[i], salt, workload->gpu->cache};
        if (!vb_pipeline_create(workload->gpu, &workload->pipelines[i], params, error))
            return false;
    }
    return true;
}

void vb_workload_destroy(struct vb_workload *workload) {
    struct vb_gpu *gpu = workload->gpu;
    VB_DESTROY(gpu, vkDestroyDescriptorPool, &workload->pool);
    for (size_t i = 0; i < VB_COUNT(workload->samplers); i++)
        VB_DESTROY(gpu, vkDestroySampler, &workload->samplers[i]);
    for (size_t i = 0; i < VB_MAX_PROGRAMS; i++)
        VB_DESTROY(gpu, vkDestroyPipeline, &workload->pipelines[i].handle);
    for (size_t i = 0; i < ALL_STEPS; i++)
        for (size_t j = 0; j < VB_MAX_BINDINGS; j++)
            VB_DESTROY(gpu, vkDestroyImageView, &workload->sets[i].views[j]);
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        VB_DESTROY(gpu, vkDestroyBufferView, &workload->texel_views[i]);
        vb_image_destroy(gpu, &workload->images[i]);
        vb_buffer_destroy(gpu, &workload->originals[i]);
        vb_buffer_destroy(gpu, &workload->buffers[i]);
    }
}
