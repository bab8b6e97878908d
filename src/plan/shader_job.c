// A shader job's benchmark: its plan, held against the device's limits, and its data.
#include "plan/shader_job.h"

#include "base/random.h"
#include "plan/contents.h"
#include "plan/needs.h"
#include "plan/plan.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static_assert((int)VB_SHADER_JOB_RESOURCES <= VB_MAX_BUFFERS && (int)VB_SHADER_JOB_STEPS <= VB_MAX_STEPS &&
                  (int)VB_SHADER_JOB_STEPS <= VB_MAX_PROGRAMS,
              "a plan holds any recipe");

// No limit names this one, but drivers allocate for every number up to the highest.
enum { MAX_BINDING = 65535 };

static void check_count(struct vb_plan *plan, const char *what, uint64_t count, uint64_t limit) {
    if (count > limit)
        vb_plan_skip(plan, "beyond the device's limits: %" PRIu64 " %s, where the most is %" PRIu64, count,
                     what, limit);
}

static void plan_resource(struct vb_plan *plan, const struct vb_resource *resource, bool restore) {
    // Each is read back, because something may come to be expected of it after it is planned.
    struct vb_buffer_plan *buffer =
        &plan->buffers[vb_plan_buffer(plan, VB_INPUT | VB_OUTPUT, resource->size, 1)];
    buffer->image = resource->width > 0;
    bool zeros = resource->contents == VB_CONTENTS_ZERO && !buffer->image && resource->size % 4 == 0;
    if (restore && resource->written)
        buffer->restore = zeros ? VB_RESTORE_ZEROS : VB_RESTORE_COPY;
    if (!resource->size)
        vb_plan_skip(plan, "the configuration is not valid: buffer %s is empty", resource->name);
    check_count(plan, "texels on an image's side", VB_MAX(resource->width, resource->height),
                plan->caps.max_image_side);
}

static bool has_linear_sampler(const struct vb_shader_job_step *step) {
    for (uint32_t i = 0; i < step->binding_count; i++)
        if (step->bindings[i].kind == VB_BINDING_SAMPLER && step->bindings[i].linear)
            return true;
    return false;
}

static void plan_bindings(struct vb_plan *plan, const struct vb_shader_job *shader_job,
                          const struct vb_shader_job_step *step) {
    static const char *const names[VB_DESCRIPTOR_COUNT] = {
        "storage buffers", "uniform blocks", "storage images", "sampled images", "samplers", "bindings"};
    static const enum vb_descriptor counted_as[] = {
        [VB_BINDING_STORAGE] = VB_STORAGE_BUFFERS,       [VB_BINDING_UNIFORM] = VB_UNIFORM_BUFFERS,
        [VB_BINDING_STORAGE_IMAGE] = VB_STORAGE_IMAGES,  [VB_BINDING_SAMPLED_IMAGE] = VB_SAMPLED_IMAGES,
        [VB_BINDING_COMBINED_IMAGE] = VB_SAMPLED_IMAGES, [VB_BINDING_SAMPLER] = VB_SAMPLERS,
    };
    const struct vb_caps *caps = &plan->caps;
    uint32_t counts[VB_DESCRIPTOR_COUNT] = {0};
    for (const struct vb_shader_job_binding *at = step->bindings; at < step->bindings + step->binding_count;
         at++) {
        check_count(plan, "descriptor sets", (uint64_t)at->set + 1,
                    VB_MIN(caps->max_sets, VB_SHADER_JOB_SETS));
        check_count(plan, "as a binding's number", at->binding, MAX_BINDING);
        counts[counted_as[at->kind]]++;
        if (at->kind == VB_BINDING_SAMPLER)
            continue;
        const struct vb_resource *resource = &shader_job->resources[at->resource];
        struct vb_buffer_plan *buffer = &plan->buffers[at->resource];
        counts[VB_RESOURCES]++;
        counts[VB_SAMPLERS] += at->kind == VB_BINDING_COMBINED_IMAGE;
        buffer->kinds |= 1U << at->kind;
        if (at->kind == VB_BINDING_STORAGE)
            vb_plan_check_size(plan, "a buffer", buffer->size, "the storage range", caps->max_storage_range);
        else if (at->kind == VB_BINDING_UNIFORM)
            vb_plan_check_size(plan, "a uniform block", buffer->size, "the uniform range",
                               caps->max_uniform_range);
        else if (at->kind == VB_BINDING_COMBINED_IMAGE)
            buffer->filtered |= resource->linear;
        else if (at->kind == VB_BINDING_SAMPLED_IMAGE) // integers cannot be interpolated, so they are fetched
            buffer->filtered |=
                has_linear_sampler(step) && (resource->normalised || vb_scalars[resource->type].is_float);
    }
    for (size_t i = 0; i < VB_DESCRIPTOR_COUNT; i++)
        check_count(plan, names[i], counts[i], caps->max_descriptors[i]);
    for (uint32_t i = 0; i < step->address_count; i++)
        plan->buffers[step->addresses[i].resource].addressed = true;
    vb_plan_check_size(plan, "push constants", step->push_size, "the most", caps->max_push_bytes);
}

// Returns the invocations in a workgroup.
static uint32_t check_shape(struct vb_plan *plan, const struct vb_shader_job_step *step) {
    static const char *const groups[] = {"workgroups along x", "workgroups along y", "workgroups along z"};
    static const char *const sides[] = {"invocations along a workgroup's x",
                                        "invocations along a workgroup's y",
                                        "invocations along a workgroup's z"};
    const struct vb_caps *caps = &plan->caps;
    uint64_t invocations = 1;
    for (size_t i = 0; i < 3; i++) {
        check_count(plan, groups[i], step->groups[i], caps->max_groups[i]);
        check_count(plan, sides[i], step->workgroup[i], caps->max_workgroup[i]);
        invocations = vb_mul(invocations, step->workgroup[i]);
    }
    if (!invocations)
        vb_plan_skip(plan, "the configuration is not valid: a workgroup has no invocations");
    uint32_t size = step->subgroup_size;
    if (size &&
        (!vb_is_power_of_two(size) || size < caps->min_subgroup_size || size > caps->max_subgroup_size))
        vb_plan_skip(plan, "beyond the device's limits: subgroups of %u, where it has %u to %u", size,
                     caps->min_subgroup_size, caps->max_subgroup_size);
    else if (size)
        check_count(plan, "subgroups in a workgroup", vb_div_up(invocations, size), caps->max_subgroups);
    return (uint32_t)VB_MIN(invocations, UINT32_MAX);
}

static void require(struct vb_plan *plan, const struct vb_needs *needs) {
    static const char *const modes[VB_FLOAT_MODES] = {"DenormPreserve", "DenormFlushToZero",
                                                      "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                                      "RoundingModeRTZ"};
    if (needs->features[VB_COOPERATIVE_MATRIX] && plan->caps.matrices_unknown)
        vb_plan_skip(plan, "this build's Vulkan headers are too old: it lacks cooperative matrices");
    for (size_t i = 0; i < VB_FEATURE_COUNT; i++)
        if (needs->features[i])
            vb_plan_require(plan, (enum vb_feature)i);
    for (size_t i = 0; i < VB_FLOAT_MODES; i++)
        for (uint32_t width = 16; width <= 64; width *= 2)
            if (needs->float_modes[i] & width & ~plan->caps.float_modes[i])
                vb_plan_skip(plan, "the device lacks shader%sFloat%u", modes[i], width);
}

static uint64_t identify(const struct vb_shader_job_step *step) {
    uint32_t sizes[] = {step->subgroup_size, step->push_size, step->constant_count};
    uint64_t hash = vb_hash(0, step->code.data, step->code.size);
    hash = vb_hash(vb_hash(hash, sizes, sizeof sizes), step->entry, strlen(step->entry));
    hash = vb_hash(hash, step->constants, step->constant_count * sizeof *step->constants);
    for (uint32_t i = 0; i < step->binding_count; i++) {
        uint32_t place[] = {step->bindings[i].set, step->bindings[i].binding, step->bindings[i].kind};
        hash = vb_hash(hash, place, sizeof place);
    }
    return hash;
}

static void plan_step(struct vb_plan *plan, const struct vb_shader_job *shader_job, uint32_t index) {
    const struct vb_shader_job_step *source = &shader_job->steps[index];
    struct vb_needs needs;
    struct vb_error error;
    if (!vb_needs_find(&needs, source, &error))
        vb_plan_skip(plan, "the shader is refused: %s", error.message);
    require(plan, &needs);
    plan_bindings(plan, shader_job, source);
    plan->user_loops |= needs.loops;
    plan->user_shaders[index] = (struct vb_shader){source->name, source->code.data, source->code.size};
    struct vb_program program = {
        .shader = &plan->user_shaders[index],
        .constants = {check_shape(plan, source)},
        .subgroup_size = source->subgroup_size,
        .shared_bytes = needs.shared_bytes,
        .source = source,
        .identity = identify(source),
        .salt_id = needs.free_id,
    };
    struct vb_step *step = &plan->iteration.list[plan->iteration.count++];
    *step = (struct vb_step){
        .kind = VB_STEP_DISPATCH, .program = vb_plan_program(plan, program), .source = source};
    memcpy(step->groups, source->groups, sizeof step->groups);
}

static void plan_shader_job(const struct vb_case *bench_case, struct vb_plan *plan) {
    const struct vb_shader_job *shader_job = bench_case->bench->shader_job;
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        plan_resource(plan, &shader_job->resources[i], shader_job->restore);
    for (uint32_t i = 0; i < shader_job->step_count; i++)
        plan_step(plan, shader_job, i);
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
        .plan = plan_shader_job,
        .fill = fill,
        .verify = verify,
        .shader_job = shader_job,
    };
}
