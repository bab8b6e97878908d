#include "gpu/pipeline.h"

#include "base/system.h"
#include "shaders/common.h"

#include <assert.h>
#include <string.h>

static_assert(VB_SALT_ID == VB_KERNEL_SALT_ID, "plans and shaders agree on the salt's id");

uint32_t vb_fresh_salt(void) {
    // The top bit makes it differ from VB_NO_SALT. With the low bit clear, it is never a mask of all ones,
    // which a compiler would remove.
    return ((uint32_t)vb_entropy() | 0x80000000U) & ~1U;
}

struct specialization {
    VkSpecializationInfo info;
    VkSpecializationMapEntry entries[VB_MAX_CONSTANTS + 1];
    uint8_t data[(VB_MAX_CONSTANTS + 1) * sizeof(uint64_t)];
};

static void add_constant(struct specialization *to, uint32_t id, const void *value, uint32_t size) {
    uint32_t offset = (uint32_t)vb_div_up(to->info.dataSize, size) * size;
    to->entries[to->info.mapEntryCount++] = (VkSpecializationMapEntry){id, offset, size};
    memcpy(to->data + offset, value, size);
    to->info.dataSize = offset + size;
}

static bool create_from_module(struct vb_gpu *gpu, struct vb_pipeline *pipeline, VkShaderModule module,
                               struct vb_pipeline_params params, struct vb_error *error) {
    const struct vb_program *program = params.program;
    const struct vb_layout *layout = vb_gpu_layout(gpu, &program->layout, error);
    if (!layout)
        return false;
    struct specialization constants = {.info = {.pMapEntries = constants.entries, .pData = constants.data}};
    for (uint32_t i = 0; i < program->constant_count; i++) {
        const struct vb_constant_entry *entry = &program->constant_map[i];
        add_constant(&constants, entry->id, &program->constants[entry->word], entry->size);
    }
    add_constant(&constants, program->salt_id, &params.salt, sizeof params.salt);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = params.flags,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = program->entry,
                  .pSpecializationInfo = &constants.info},
        .layout = layout->handle,
    };
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = program->subgroup_size,
    };
    if (program->subgroup_size)
        vb_chain(&info.stage, &size);
    if (program->full_subgroups)
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    VkPipelineCreationFeedbackEXT whole = {0}, stage = {0};
    VkPipelineCreationFeedbackCreateInfoEXT feedback = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO_EXT, NULL, &whole, 1, &stage};
    if (vb_has_extension(gpu->physical->extensions, VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME))
        vb_chain(&info, &feedback);

    VkPipeline handle;
    double start = vb_now();
    if (!VB_GPU(gpu, error, vkCreateComputePipelines, gpu->device, params.cache, 1, &info, NULL, &handle))
        return false;
    pipeline->ns = vb_now() - start + pipeline->module_ns;
    pipeline->handle = handle;
    bool hit = whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT_EXT;
    if (whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT_EXT)
        pipeline->feedback = hit ? VB_FEEDBACK_HIT : VB_FEEDBACK_MISS;
    return true;
}

bool vb_pipeline_create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, struct vb_pipeline_params params,
                        struct vb_error *error) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = params.program->shader->size,
        .pCode = params.program->shader->code,
    };
    VkShaderModule module;
    vb_gpu_notify(gpu, VB_COMPILE_BEGINS);
    double start = vb_now();
    bool ok = VB_CREATE(gpu, error, vkCreateShaderModule, &info, &module);
    *pipeline = (struct vb_pipeline){.module_ns = vb_now() - start};
    ok = ok && create_from_module(gpu, pipeline, module, params, error);
    VB_DESTROY(gpu, vkDestroyShaderModule, &module);
    vb_gpu_notify(gpu, VB_COMPILE_ENDS);
    return ok;
}
