#include "gpu/pipeline.h"

#include "base/system.h"
#include "gpu/features.h"
#include "shaders/common.h"

#include <string.h>

uint32_t vb_fresh_salt(void) {
    // The top bit keeps it from being VB_NO_SALT, and the clear bit from being a mask that changes nothing.
    return ((uint32_t)vb_entropy() | 0x80000000U) & ~1U;
}

struct recipe {
    uint32_t salt;
    VkPipelineCache cache;
    VkPipelineCreateFlags flags;
};

static bool create_from_module(struct vb_gpu *gpu, struct vb_pipeline *pipeline,
                               const struct vb_program *program, VkShaderModule module, struct recipe recipe,
                               struct vb_error *error) {
    uint32_t values[VB_MAX_CONSTANTS + 1];
    VkSpecializationMapEntry entries[VB_COUNT(values)];
    memcpy(values, program->constants, sizeof program->constants);
    values[VB_MAX_CONSTANTS] = recipe.salt;
    for (uint32_t i = 0; i < VB_COUNT(entries); i++)
        entries[i] = (VkSpecializationMapEntry){i < VB_MAX_CONSTANTS ? i : VB_SALT_ID, i * 4, 4};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = recipe.flags,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo =
                      &(VkSpecializationInfo){VB_COUNT(entries), entries, sizeof values, values}},
        .layout = gpu->layout,
    };
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = program->subgroup_size,
    };
    if (program->subgroup_size) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
        vb_chain(&info.stage, &size);
    }
    VkPipelineCreationFeedbackEXT whole = {0}, stage = {0};
    VkPipelineCreationFeedbackCreateInfoEXT feedback = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO_EXT, NULL, &whole, 1, &stage};
    if (vb_physical_has(gpu->physical, VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME))
        vb_chain(&info, &feedback);

    double start = vb_now();
    if (!VB_GPU(gpu, error, vkCreateComputePipelines, gpu->device, recipe.cache, 1, &info, NULL,
                &pipeline->handle))
        return false;
    pipeline->ns += vb_now() - start;
    if (whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT_EXT)
        pipeline->feedback =
            whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT_EXT
                ? VB_FEEDBACK_HIT
                : VB_FEEDBACK_MISS;
    return true;
}

static bool create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                   struct recipe recipe, struct vb_error *error) {
    *pipeline = (struct vb_pipeline){0};
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = program->shader->size,
        .pCode = program->shader->code,
    };
    VkShaderModule module;
    double start = vb_now();
    if (!VB_GPU(gpu, error, vkCreateShaderModule, gpu->device, &info, NULL, &module))
        return false;
    pipeline->ns = pipeline->module_ns = vb_now() - start;
    bool ok = create_from_module(gpu, pipeline, program, module, recipe, error);
    vkDestroyShaderModule(gpu->device, module, NULL);
    return ok;
}

bool vb_pipeline_create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                        uint32_t salt, struct vb_error *error) {
    return create(gpu, pipeline, program, (struct recipe){.salt = salt, .cache = gpu->cache}, error);
}

bool vb_pipeline_create_apart(struct vb_gpu *gpu, struct vb_pipeline *pipeline,
                              const struct vb_program *program, VkPipelineCreateFlags flags,
                              struct vb_error *error) {
    return create(gpu, pipeline, program, (struct recipe){.salt = VB_NO_SALT, .flags = flags}, error);
}

void vb_pipeline_destroy(struct vb_gpu *gpu, struct vb_pipeline *pipeline) {
    if (pipeline->handle && !gpu->lost)
        vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    pipeline->handle = VK_NULL_HANDLE;
}
