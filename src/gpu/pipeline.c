#include "gpu/pipeline.h"

#include "base/system.h"
#include "gpu/features.h"
#include "shaders/common.h"

#include <string.h>

uint32_t vb_fresh_salt(void) {
    // The top bit keeps it from being VB_NO_SALT, and the clear bit from being a mask that changes nothing.
    return ((uint32_t)vb_entropy() | 0x80000000U) & ~1U;
}

struct manner {
    uint32_t salt;
    VkPipelineCache cache;
    VkPipelineCreateFlags flags;
};

struct constants {
    VkSpecializationMapEntry entries[VB_SHADER_JOB_CONSTANTS + 1];
    uint8_t bytes[(VB_SHADER_JOB_CONSTANTS + 1) * sizeof(uint64_t)];
    uint32_t count, size;
};

static void add_constant(struct constants *constants, uint32_t id, const void *value, uint32_t size) {
    constants->size = (uint32_t)vb_div_up(constants->size, size) * size;
    constants->entries[constants->count++] = (VkSpecializationMapEntry){id, constants->size, size};
    memcpy(constants->bytes + constants->size, value, size);
    constants->size += size;
}

static VkSpecializationInfo specialize(struct constants *constants, const struct vb_program *program,
                                       uint32_t salt) {
    const struct vb_shader_job_step *source = program->source;
    *constants = (struct constants){0};
    for (uint32_t i = 0; !source && i < VB_MAX_CONSTANTS; i++)
        add_constant(constants, i, &program->constants[i], 4);
    for (uint32_t i = 0; source && i < source->constant_count; i++)
        add_constant(constants, source->constants[i].id, &source->constants[i].bits,
                     source->constants[i].size);
    add_constant(constants, source ? program->salt_id : VB_SALT_ID, &salt, 4);
    return (VkSpecializationInfo){constants->count, constants->entries, constants->size, constants->bytes};
}

static bool create_from_module(struct vb_gpu *gpu, struct vb_pipeline *pipeline,
                               const struct vb_program *program, VkShaderModule module, struct manner manner,
                               struct vb_error *error) {
    const struct vb_shader_job_step *source = program->source;
    struct constants constants;
    VkSpecializationInfo specialization = specialize(&constants, program, manner.salt);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = manner.flags,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = source ? source->entry : "main",
                  .pSpecializationInfo = &specialization},
        .layout = source ? pipeline->layout.handle : gpu->layout,
    };
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = program->subgroup_size,
    };
    if (program->subgroup_size) {
        if (!source || (source->workgroup[0] % program->subgroup_size == 0 &&
                        gpu->physical->caps.has[VB_FULL_SUBGROUPS]))
            info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
        vb_chain(&info.stage, &size);
    }
    VkPipelineCreationFeedbackEXT whole = {0}, stage = {0};
    VkPipelineCreationFeedbackCreateInfoEXT feedback = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO_EXT, NULL, &whole, 1, &stage};
    if (vb_physical_has(gpu->physical, VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME))
        vb_chain(&info, &feedback);

    double start = vb_now();
    if (!VB_OUTPUT_OF(VB_GPU(gpu, error, vkCreateComputePipelines, gpu->device, manner.cache, 1, &info, NULL,
                             &pipeline->handle),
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

static bool compile(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                    struct manner manner, struct vb_error *error) {
    *pipeline = (struct vb_pipeline){0};
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = program->shader->size,
        .pCode = program->shader->code,
    };
    VkShaderModule module;
    bool ok = !program->source || vb_layout_create(gpu, &pipeline->layout, program->source, error);
    double start = vb_now();
    if (ok && VB_CREATE(gpu, error, vkCreateShaderModule, &info, &module)) {
        pipeline->ns = pipeline->module_ns = vb_now() - start;
        ok = create_from_module(gpu, pipeline, program, module, manner, error);
        vkDestroyShaderModule(gpu->device, module, NULL);
        if (ok)
            return true;
    }
    vb_layout_destroy(gpu, &pipeline->layout);
    return false;
}

static bool create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                   struct manner manner, struct vb_error *error) {
    vb_gpu_tell(gpu, VB_COMPILE_BEGINS);
    bool ok = compile(gpu, pipeline, program, manner, error);
    vb_gpu_tell(gpu, VB_COMPILE_ENDS);
    return ok;
}

bool vb_pipeline_create(struct vb_gpu *gpu, struct vb_pipeline *pipeline, const struct vb_program *program,
                        uint32_t salt, struct vb_error *error) {
    return create(gpu, pipeline, program, (struct manner){.salt = salt, .cache = gpu->cache}, error);
}

bool vb_pipeline_create_apart(struct vb_gpu *gpu, struct vb_pipeline *pipeline,
                              const struct vb_program *program, VkPipelineCreateFlags flags,
                              struct vb_error *error) {
    return create(gpu, pipeline, program, (struct manner){.salt = VB_NO_SALT, .flags = flags}, error);
}

void vb_pipeline_destroy(struct vb_gpu *gpu, struct vb_pipeline *pipeline) {
    if (pipeline->handle && !gpu->stuck)
        vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    pipeline->handle = VK_NULL_HANDLE;
    vb_layout_destroy(gpu, &pipeline->layout);
}
