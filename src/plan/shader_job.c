// Makes a benchmark of a shader job. Its plan function lowers the job to an ordinary plan, and checks it
// against the device's limits.
#include "plan/shader_job.h"

#include "plan/needs.h"

#include <inttypes.h>
#include <string.h>

// Vulkan sets no limit on a binding's number, but drivers allocate memory for every number up to the highest.
enum { MAX_BINDING = 65535 };

// An endless loop is a common mistake in a user's shader, so it gets less time than other submits do.
#define ITERATION_TIMEOUT (10 * VB_SECOND)

// The device limit that each type of descriptor counts against.
static const enum vb_descriptor_limit descriptor_limits[] = {
    [VB_DESCRIPTOR_STORAGE_BUFFER] = VB_STORAGE_BUFFERS,
    [VB_DESCRIPTOR_UNIFORM_BUFFER] = VB_UNIFORM_BUFFERS,
    [VB_DESCRIPTOR_STORAGE_IMAGE] = VB_STORAGE_IMAGES,
    [VB_DESCRIPTOR_SAMPLED_IMAGE] = VB_SAMPLED_IMAGES,
    [VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = VB_SAMPLED_IMAGES,
    [VB_DESCRIPTOR_SAMPLER] = VB_SAMPLERS,
    [VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = VB_SAMPLED_IMAGES,
    [VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = VB_STORAGE_IMAGES,
};

struct vb_image_plan vb_resource_image(const struct vb_resource *resource) {
    return (struct vb_image_plan){
        .width = resource->width,
        .height = resource->height,
        .depth = resource->depth,
        .layers = resource->layers,
        .levels = resource->levels,
        .channels = resource->channels,
        .type = resource->type,
        .normalised = resource->normalised,
    };
}

// Adds the buffer for a resource, which gets the same index.
static void lower_resource(struct vb_plan *plan, const struct vb_resource *resource, bool restore) {
    // Every resource is an output, because the caller may set `expected` after the job has been planned.
    uint32_t index = vb_plan_buffer(plan, VB_INPUT | VB_OUTPUT, resource->size, 1);
    struct vb_buffer_plan *buffer = &plan->buffers[index];
    buffer->name = resource->name;
    buffer->exact_range = true;
    buffer->image = vb_resource_image(resource);
    // vkCmdFillBuffer works only on buffers, and only on whole words.
    bool zeros = resource->contents == VB_CONTENTS_ZERO && !resource->width && resource->size % 4 == 0;
    if (restore && resource->written)
        buffer->restore = zeros ? VB_RESTORE_ZEROS : VB_RESTORE_COPY;
    uint32_t side = VB_MAX(resource->width, resource->height);
    if (resource->depth)
        vb_plan_check_count(plan, "texels on a 3D image's side", VB_MAX(side, resource->depth),
                            plan->caps.max_3d_side);
    else
        vb_plan_check_count(plan, "texels on an image's side", side, plan->caps.max_image_side);
    vb_plan_check_count(plan, "layers in an image", resource->layers, plan->caps.max_image_layers);
}

static bool has_linear_sampler(const struct vb_shader_job_step *step) {
    for (uint32_t i = 0; i < step->layout.binding_count; i++)
        if (step->layout.bindings[i].type == VB_DESCRIPTOR_SAMPLER && step->dispatch.linear[i])
            return true;
    return false;
}

// Notes on a resource's buffer how the step's descriptor `slot` uses it, and checks its size for that.
static void use_resource(struct vb_plan *plan, const struct vb_shader_job_step *step, uint32_t slot) {
    uint32_t index = step->dispatch.buffers[slot];
    enum vb_descriptor_type type = step->layout.bindings[slot].type;
    const struct vb_resource *resource = &plan->config.bench->shader_job->resources[index];
    struct vb_buffer_plan *buffer = &plan->buffers[index];
    buffer->descriptor_types |= 1U << type;
    if (step->dispatch.views[slot].type == VB_VIEW_CUBE) {
        buffer->image.cube = true;
        vb_plan_check_count(plan, "texels on a cube's side", resource->width, plan->caps.max_cube_side);
    }
    if (type == VB_DESCRIPTOR_STORAGE_BUFFER) {
        vb_plan_check_size(plan, "a buffer", buffer->size, "the storage range", plan->caps.max_storage_range);
    } else if (type == VB_DESCRIPTOR_UNIFORM_BUFFER) {
        vb_plan_check_size(plan, "a uniform block", buffer->size, "the uniform range",
                           plan->caps.max_uniform_range);
        plan->writes_uniforms |= resource->written;
    } else if (type == VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER || type == VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER) {
        uint64_t texel_size = vb_image_level_size(&buffer->image, 0);
        vb_plan_check_count(plan, "texels in a buffer", buffer->size / VB_MAX(texel_size, 1),
                            plan->caps.max_buffer_texels);
    } else if (type == VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER) {
        buffer->image.filtered |= resource->linear;
    } else if (type == VB_DESCRIPTOR_SAMPLED_IMAGE && has_linear_sampler(step)) {
        // An integer image cannot be filtered, so the linear sampler must then be meant for another image.
        buffer->image.filtered |= resource->normalised || vb_scalars[resource->type].is_float;
    }
}

static void lower_bindings(struct vb_plan *plan, const struct vb_shader_job_step *step) {
    static const char *const names[VB_DESCRIPTOR_LIMIT_COUNT] = {
        "storage buffers", "uniform blocks", "storage images", "sampled images", "samplers", "bindings"};
    const struct vb_caps *caps = &plan->caps;
    uint32_t counts[VB_DESCRIPTOR_LIMIT_COUNT] = {0};
    for (uint32_t i = 0; i < step->layout.binding_count; i++) {
        const struct vb_layout_binding *binding = &step->layout.bindings[i];
        vb_plan_check_count(plan, "descriptor sets", (uint64_t)binding->set + 1, caps->max_sets);
        vb_plan_check_count(plan, "as a binding's number", binding->binding, MAX_BINDING);
        counts[descriptor_limits[binding->type]]++;
        counts[VB_RESOURCES] += binding->type != VB_DESCRIPTOR_SAMPLER;
        counts[VB_SAMPLERS] += binding->type == VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
        if (binding->type != VB_DESCRIPTOR_SAMPLER)
            use_resource(plan, step, i);
    }
    for (size_t i = 0; i < VB_DESCRIPTOR_LIMIT_COUNT; i++)
        vb_plan_check_count(plan, names[i], counts[i], caps->max_descriptors[i]);
    vb_plan_check_size(plan, "push constants", step->layout.push_size, "the most", caps->max_push_bytes);
    for (uint32_t i = 0; i < step->dispatch.address_count; i++) {
        const struct vb_address *address = &step->dispatch.addresses[i];
        plan->buffers[address->resource].addressed = true;
        // Filling the buffer with zeros would wipe out the address.
        if (address->in_block && plan->buffers[address->into].restore)
            plan->buffers[address->into].restore = VB_RESTORE_COPY;
    }
}

// Checks the sizes of the dispatch, its workgroups and its subgroups. Returns the invocations in a workgroup.
static uint32_t check_shape(struct vb_plan *plan, const struct vb_shader_job_step *step) {
    static const char *const groups[] = {"workgroups along x", "workgroups along y", "workgroups along z"};
    static const char *const sides[] = {"invocations along a workgroup's x",
                                        "invocations along a workgroup's y",
                                        "invocations along a workgroup's z"};
    const struct vb_caps *caps = &plan->caps;
    uint64_t invocations = 1;
    for (size_t i = 0; i < 3; i++) {
        vb_plan_check_count(plan, groups[i], step->dispatch.groups[i], caps->max_groups[i]);
        vb_plan_check_count(plan, sides[i], step->workgroup[i], caps->max_workgroup[i]);
        invocations = vb_mul(invocations, step->workgroup[i]);
    }
    if (!invocations)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "a workgroup has no invocations");
    uint32_t size = step->subgroup_size;
    if (size && vb_plan_check_subgroup_size(plan, size))
        vb_plan_check_count(plan, "subgroups in a workgroup", vb_div_up(invocations, size),
                            caps->max_subgroups);
    return (uint32_t)VB_MIN(invocations, UINT32_MAX);
}

static void require_features(struct vb_plan *plan, const struct vb_needs *needs) {
    static const char *const modes[VB_FLOAT_MODES] = {"DenormPreserve", "DenormFlushToZero",
                                                      "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                                      "RoundingModeRTZ"};
    if (needs->features[VB_COOPERATIVE_MATRIX] && plan->caps.matrices_unknown)
        vb_plan_skip(plan, "this build's Vulkan headers are too old", "it lacks cooperative matrices");
    for (size_t i = 0; i < VB_FEATURE_COUNT; i++)
        if (needs->features[i])
            vb_plan_require(plan, (enum vb_feature)i);
    for (size_t i = 0; i < VB_FLOAT_MODES; i++)
        for (uint32_t width = 16; width <= 64; width *= 2)
            if (needs->float_modes[i] & width & ~plan->caps.float_modes[i]) {
                char feature[80];
                VB_FORMAT(feature, "shader%sFloat%u", modes[i], width);
                vb_plan_lacks(plan, feature);
            }
}

// Returns the plan's shader for the step's code. Steps with equal code share one, and so can share a program.
static const struct vb_shader *lower_shader(struct vb_plan *plan, const struct vb_shader_job_step *step) {
    for (uint32_t i = 0; i < plan->shader_count; i++) {
        const struct vb_shader *known = &plan->shaders[i];
        if (known->size == step->code.size && !memcmp(known->code, step->code.data, known->size))
            return known;
    }
    plan->shaders[plan->shader_count] = (struct vb_shader){step->name, step->code.data, step->code.size};
    return &plan->shaders[plan->shader_count++];
}

static uint32_t lower_program(struct vb_plan *plan, const struct vb_shader_job_step *step,
                              const struct vb_needs *needs) {
    struct vb_program program = {
        .shader = lower_shader(plan, step),
        .subgroup_size = step->subgroup_size,
        .shared_bytes = needs->shared_bytes,
        .entry = step->entry,
        .constant_count = step->constant_count,
        .salt_id = needs->free_id,
        .layout = step->layout,
    };
    program.constants[0] = check_shape(plan, step);
    program.full_subgroups = step->subgroup_size && step->workgroup[0] % step->subgroup_size == 0 &&
                             plan->caps.has[VB_FULL_SUBGROUPS];
    for (uint32_t i = 0; i < step->constant_count; i++) {
        const struct vb_spec_value *constant = &step->constants[i];
        uint16_t word = (uint16_t)(1 + 2 * i);
        memcpy(&program.constants[word], &constant->bits, sizeof constant->bits);
        program.constant_map[i] = (struct vb_constant_entry){constant->id, word, (uint16_t)constant->size};
    }
    return vb_plan_add_program(plan, &program);
}

static void lower_step(struct vb_plan *plan, const struct vb_shader_job_step *step) {
    struct vb_needs needs;
    struct vb_error error;
    if (!vb_needs_find(&needs, step, &error))
        vb_plan_skip(plan, "the shader is refused", "%s", error.message);
    require_features(plan, &needs);
    lower_bindings(plan, step);
    if (needs.loops)
        plan->loop_limit = plan->caps.max_loop_iterations;
    struct vb_step *dispatch = &plan->iteration.list[plan->iteration.count++];
    *dispatch = step->dispatch;
    dispatch->program = lower_program(plan, step, &needs);
}

static void lower(const struct vb_case *bench_case, struct vb_plan *plan) {
    const struct vb_shader_job *shader_job = bench_case->bench->shader_job;
    plan->verifies_one_iteration = true;
    plan->unchecked = !vb_shader_job_expects(shader_job);
    plan->iteration_timeout = ITERATION_TIMEOUT;
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        lower_resource(plan, &shader_job->resources[i], shader_job->restore);
    for (uint32_t i = 0; i < shader_job->step_count; i++)
        lower_step(plan, &shader_job->steps[i]);
}

static double work(const struct vb_case *bench_case) {
    const struct vb_shader_job *shader_job = bench_case->bench->shader_job;
    return shader_job->flops > 0 ? shader_job->flops : shader_job->bytes;
}

static void fill(struct vb_job *job) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        vb_contents_fill(&shader_job->resources[i], job->run_seed, job->data[i]);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        if (!vb_contents_verify(&shader_job->resources[i], job->data[i], error))
            return false;
    return true;
}

bool vb_shader_job_expects(const struct vb_shader_job *shader_job) {
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        if (shader_job->resources[i].expected.data)
            return true;
    return false;
}

struct vb_bench vb_shader_job_bench(const struct vb_shader_job *shader_job) {
    return (struct vb_bench){
        .name = shader_job->id,
        .revision = 1,
        .summary = "A user's shader.",
        .check = "The outputs of one iteration are held against the expected ones, if there are any.",
        .work_unit = shader_job->flops > 0 ? "FLOP" : "B",
        .work_formula = "as given",
        .work = work,
        .plan = lower,
        .fill = fill,
        .verify = verify,
        .shader_job = shader_job,
    };
}
