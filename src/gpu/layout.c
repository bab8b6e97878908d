#include "gpu/layout.h"

VkDescriptorType vb_descriptor_type(enum vb_binding_kind kind) {
    static const VkDescriptorType types[] = {
        [VB_BINDING_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [VB_BINDING_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        [VB_BINDING_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [VB_BINDING_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        [VB_BINDING_COMBINED_IMAGE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        [VB_BINDING_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    };
    return types[kind];
}

static bool create_set(struct vb_gpu *gpu, struct vb_layout *layout, const struct vb_shader_job_step *step,
                       uint32_t set, struct vb_error *error) {
    VkDescriptorSetLayoutBinding bindings[VB_SHADER_JOB_BINDINGS];
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = bindings};
    for (const struct vb_shader_job_binding *at = step->bindings; at < step->bindings + step->binding_count;
         at++)
        if (at->set == set)
            bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                at->binding, vb_descriptor_type(at->kind), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    return VB_CREATE(gpu, error, vkCreateDescriptorSetLayout, &info, &layout->sets[set]);
}

bool vb_layout_create(struct vb_gpu *gpu, struct vb_layout *layout, const struct vb_shader_job_step *step,
                      struct vb_error *error) {
    *layout = (struct vb_layout){.push_size = (uint32_t)vb_div_up(step->push_size, 4) * 4};
    for (uint32_t i = 0; i < step->binding_count; i++)
        layout->set_count = VB_MAX(layout->set_count, step->bindings[i].set + 1);
    for (uint32_t set = 0; set < layout->set_count; set++)
        if (!create_set(gpu, layout, step, set, error))
            return false;
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = layout->set_count,
        .pSetLayouts = layout->sets,
        .pushConstantRangeCount = layout->push_size > 0,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, layout->push_size},
    };
    return VB_CREATE(gpu, error, vkCreatePipelineLayout, &info, &layout->handle);
}

void vb_layout_destroy(struct vb_gpu *gpu, struct vb_layout *layout) {
    if (layout->handle && !gpu->stuck)
        vkDestroyPipelineLayout(gpu->device, layout->handle, NULL);
    for (uint32_t set = 0; set < layout->set_count && !gpu->stuck; set++)
        vkDestroyDescriptorSetLayout(gpu->device, layout->sets[set], NULL);
    *layout = (struct vb_layout){0};
}
