#include "plan/plan.h"

#include "base/random.h"
#include "plan/halves.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static_assert(sizeof(struct vb_plan) <= 32 * VB_KIB,
              "plans are kept on the stack, which may have only 1 MiB");

void vb_plan_skip(struct vb_plan *plan, const char *cause, const char *detail, ...) {
    if (plan->skip.code)
        return;
    va_list args;
    va_start(args, detail);
    vb_error_vskip(&plan->skip, cause, detail, args);
    va_end(args);
}

void vb_plan_lacks(struct vb_plan *plan, const char *feature) {
    if (!plan->skip.code)
        vb_error_set(&plan->skip, VB_ERR_SKIP, "the device lacks %s", feature);
}

void vb_plan_require(struct vb_plan *plan, enum vb_feature feature) {
    if (!plan->caps.has[feature])
        vb_plan_lacks(plan, vb_feature_names[feature]);
}

uint32_t vb_plan_tune(struct vb_plan *plan, size_t axis, uint64_t preferred) {
    if (!plan->config.value[axis])
        plan->config.value[axis] = preferred;
    return (uint32_t)plan->config.value[axis];
}

uint32_t vb_plan_tune_workgroup(struct vb_plan *plan, size_t axis, uint32_t preferred) {
    while (preferred > plan->caps.max_invocations)
        preferred /= 2;
    uint32_t size = vb_plan_tune(plan, axis, preferred);
    if (!vb_is_power_of_two(size))
        vb_plan_skip(plan, VB_SKIP_CONFIG, "the workgroup size %u is not a power of two", size);
    return size;
}

uint32_t vb_plan_fit_subgroups(const struct vb_plan *plan, size_t axis, uint32_t workgroup) {
    const struct vb_caps *caps = &plan->caps;
    uint64_t size = plan->config.value[axis] ? plan->config.value[axis] : caps->subgroup_size;
    while (caps->has[VB_SUBGROUP_SIZE_CONTROL] && workgroup > VB_MAX(size * caps->max_subgroups, 2))
        workgroup /= 2;
    return workgroup;
}

bool vb_plan_check_subgroup_size(struct vb_plan *plan, uint32_t size) {
    uint32_t least = plan->caps.min_subgroup_size, most = plan->caps.max_subgroup_size;
    if (!vb_is_power_of_two(size) || size < least || size > most)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "subgroups of %u, where it has %u to %u", size, least, most);
    return !plan->skip.code;
}

uint32_t vb_plan_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t workgroup) {
    const struct vb_caps *caps = &plan->caps;
    if (!plan->config.value[axis] && !(caps->has[VB_SUBGROUP_SIZE_CONTROL] && caps->has[VB_FULL_SUBGROUPS]))
        return 0;
    vb_plan_require(plan, VB_SUBGROUP_SIZE_CONTROL);
    vb_plan_require(plan, VB_FULL_SUBGROUPS);
    uint32_t size =
        vb_plan_tune(plan, axis, VB_MAX(VB_MIN(caps->subgroup_size, workgroup), caps->min_subgroup_size));
    if (vb_plan_check_subgroup_size(plan, size) &&
        (workgroup % size || workgroup / size > caps->max_subgroups))
        vb_plan_skip(plan, VB_SKIP_LIMITS, "a workgroup of %u is not 1 to %u whole subgroups of %u",
                     workgroup, caps->max_subgroups, size);
    return size;
}

const struct vb_shader *vb_plan_shader(struct vb_plan *plan, const char *format, ...) {
    char name[128];
    va_list args;
    va_start(args, format);
    vb_vformat(name, sizeof name, format, args);
    va_end(args);
    for (const struct vb_shader *const *table = vb_shader_tables; *table; table++)
        for (const struct vb_shader *shader = *table; shader->name; shader++) {
            if (strcmp(shader->name, name))
                continue;
            if (shader->missing)
                vb_plan_skip(plan, "this build's glslang is too old", "it lacks %s", shader->missing);
            return shader;
        }
    vb_plan_skip(plan, "a fault in vkbench", "there is no shader \"%s\"", name);
    return NULL;
}

// Returns the index for a new item in a fixed array. If the array is full, the last item is reused.
static uint32_t next_index(struct vb_plan *plan, uint32_t *count, uint32_t capacity) {
    if (*count < capacity)
        return (*count)++;
    vb_plan_skip(plan, VB_SKIP_CONFIG, "it needs more steps or buffers than a plan holds");
    return capacity - 1;
}

void vb_plan_check_size(struct vb_plan *plan, const char *what, uint64_t size, const char *limit_name,
                        uint64_t limit) {
    if (size > limit)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "%s of %s, where %s is %s", what, vb_show_bytes(size).text,
                     limit_name, vb_show_bytes(limit).text);
}

void vb_plan_check_count(struct vb_plan *plan, const char *what, uint64_t count, uint64_t limit) {
    if (count > limit)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "%" PRIu64 " %s, where the most is %" PRIu64, count, what, limit);
}

uint32_t vb_plan_buffer(struct vb_plan *plan, enum vb_role role, uint64_t count, uint64_t element_size) {
    uint64_t size = vb_mul(count, element_size);
    vb_plan_check_size(plan, "a buffer", size, "the largest allocation", plan->caps.max_allocation);
    uint32_t index = next_index(plan, &plan->buffer_count, VB_MAX_BUFFERS);
    plan->buffers[index] = (struct vb_buffer_plan){.size = size, .role = role};
    return index;
}

uint32_t vb_plan_image(struct vb_plan *plan, enum vb_role role, enum vb_descriptor_type type,
                       struct vb_image_plan image) {
    assert(type == VB_DESCRIPTOR_STORAGE_IMAGE || type == VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER);
    assert(!image.depth && image.layers <= 1 && image.levels <= 1);
    vb_plan_check_count(plan, "texels on an image's side", VB_MAX(image.width, image.height),
                        plan->caps.max_image_side);
    uint32_t index = vb_plan_buffer(plan, role, vb_image_level_size(&image, 0), 1);
    image.with_buffers = true;
    plan->buffers[index].image = image;
    plan->buffers[index].descriptor_types = 1U << type;
    return index;
}

uint32_t vb_plan_add_program(struct vb_plan *plan, const struct vb_program *program) {
    const struct vb_caps *caps = &plan->caps;
    if (program->constants[0] > caps->max_invocations)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "a workgroup of %u, where the largest is %u",
                     program->constants[0], caps->max_invocations);
    vb_plan_check_size(plan, "shared memory", program->shared_bytes, "the most", caps->max_shared_bytes);
    if (caps->max_loop_iterations && program->loop_iterations > caps->max_loop_iterations) {
        char cause[80];
        VB_FORMAT(cause, "this driver ends a shader's loops after %u iterations", caps->max_loop_iterations);
        vb_plan_skip(plan, cause, "the case needs %" PRIu64, program->loop_iterations);
    }
    for (uint32_t i = 0; i < plan->program_count; i++)
        if (vb_program_equal(&plan->programs[i], program))
            return i;
    uint32_t index = next_index(plan, &plan->program_count, VB_MAX_PROGRAMS);
    plan->programs[index] = *program;
    return index;
}

uint32_t vb_plan_program(struct vb_plan *plan, struct vb_program program) {
    if (vb_halves_crash_driver(&plan->caps, program.shader))
        vb_plan_skip(plan, "this driver crashes on f16 without shaderFloat16", "its shader converts f16");
    for (size_t i = VB_KERNEL_CONSTANTS; i < VB_COUNT(program.constants); i++)
        assert(!program.constants[i]); // the shader would never see it
    for (uint32_t id = 0; id < VB_KERNEL_CONSTANTS; id++)
        program.constant_map[id] = (struct vb_constant_entry){.id = id, .word = (uint16_t)id, .size = 4};
    program.constant_count = VB_KERNEL_CONSTANTS;
    program.entry = "main";
    program.layout = vb_kernel_layout;
    program.salt_id = VB_KERNEL_SALT_ID;
    program.reads_salt = true;
    program.full_subgroups = program.subgroup_size != 0;
    return vb_plan_add_program(plan, &program);
}

static struct vb_step *add_step(struct vb_plan *plan, struct vb_steps *steps, struct vb_step step) {
    struct vb_step *slot = &steps->list[next_index(plan, &steps->count, VB_MAX_STEPS)];
    *slot = step;
    return slot;
}

// Binds a buffer or an image in a dispatch. An image gives its descriptor type to the program's layout.
static void bind_resource(struct vb_plan *plan, struct vb_step *step, uint32_t binding, uint32_t index) {
    const struct vb_buffer_plan *buffer = &plan->buffers[index];
    step->buffers[binding] = index;
    if (!buffer->image.width) {
        vb_plan_check_size(plan, "a buffer", buffer->size, "the storage range", plan->caps.max_storage_range);
        return;
    }
    bool storage = buffer->descriptor_types & 1U << VB_DESCRIPTOR_STORAGE_IMAGE;
    plan->programs[step->program].layout.bindings[binding].type =
        storage ? VB_DESCRIPTOR_STORAGE_IMAGE : VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    step->linear[binding] = buffer->image.filtered;
}

struct vb_step *vb_plan_dispatch(struct vb_plan *plan, struct vb_steps *steps, struct vb_dispatch dispatch) {
    uint64_t rows = vb_div_up(dispatch.groups, plan->caps.max_groups[0]);
    if (rows > plan->caps.max_groups[1] || dispatch.groups > INT32_MAX)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "%" PRIu64 " workgroups", dispatch.groups);
    struct vb_step step = {
        .kind = VB_STEP_DISPATCH,
        .program = dispatch.program,
        .groups = {(uint32_t)vb_div_up(dispatch.groups, VB_MAX(rows, 1)), (uint32_t)rows, 1},
        .buffer_count = dispatch.buffer_count,
    };
    for (uint32_t i = 0; i < dispatch.buffer_count; i++)
        bind_resource(plan, &step, i, dispatch.buffers[i]);
    if (dispatch.push)
        memcpy(step.push, dispatch.push, dispatch.push_size);
    return add_step(plan, steps, step);
}

struct vb_step *vb_plan_kernel(struct vb_plan *plan, struct vb_program program, uint64_t groups,
                               const void *push, size_t push_size) {
    struct vb_dispatch dispatch = {vb_plan_program(plan, program), groups, .push = push,
                                   .push_size = push_size};
    assert(plan->buffer_count <= VB_KERNEL_BINDINGS);
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        dispatch.buffers[dispatch.buffer_count++] = i;
    return vb_plan_dispatch(plan, &plan->iteration, dispatch);
}

struct vb_step *vb_plan_fill(struct vb_plan *plan, struct vb_steps *steps, uint32_t buffer, uint32_t word) {
    return add_step(plan, steps, (struct vb_step){.kind = VB_STEP_FILL, VB_BIND(buffer), .fill_word = word});
}

struct vb_step *vb_plan_copy(struct vb_plan *plan, struct vb_steps *steps, uint32_t from, uint32_t to) {
    return add_step(plan, steps, (struct vb_step){.kind = VB_STEP_COPY, VB_BIND(from, to)});
}

struct vb_word vb_plan_hash(const struct vb_plan *plan) {
    struct vb_word word;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < plan->program_count; i++)
        hash = vb_hash(hash, plan->programs[i].shader->code, plan->programs[i].shader->size);
    VB_FORMAT(word.text, "%016" PRIx64, hash);
    return word;
}

uint64_t vb_plan_bytes(const struct vb_plan *plan) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        bytes += plan->buffers[i].size;
    return bytes;
}

uint64_t vb_plan_memory(const struct vb_plan *plan) {
    uint64_t bytes = vb_plan_bytes(plan);
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        if (plan->buffers[i].image.width)
            bytes += plan->buffers[i].size;
        if (plan->buffers[i].restore == VB_RESTORE_COPY)
            bytes += plan->buffers[i].size;
    }
    return bytes;
}

uint64_t vb_image_level_size(const struct vb_image_plan *image, uint32_t level) {
    const uint32_t sides[] = {image->width, image->height, image->depth};
    uint64_t size = (uint64_t)image->channels * vb_scalars[image->type].size * VB_MAX(image->layers, 1);
    for (size_t i = 0; i < VB_COUNT(sides); i++)
        size = vb_mul(size, VB_MAX(sides[i] >> level, 1));
    return size;
}

bool vb_plan_restores(const struct vb_plan *plan) {
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].restore)
            return true;
    return false;
}

bool vb_plan_build(struct vb_plan *plan, const struct vb_case *bench_case, const struct vb_caps *caps,
                   struct vb_error *error) {
    *plan = (struct vb_plan){.caps = *caps, .config = *bench_case};
    bench_case->bench->plan(bench_case, plan);
    if (vb_plan_memory(plan) > caps->memory)
        vb_plan_skip(plan, "not enough memory", "it needs %s, and %s may be used",
                     vb_show_bytes(vb_plan_memory(plan)).text, vb_show_bytes(caps->memory).text);
    if (plan->skip.code)
        *error = plan->skip;
    return !plan->skip.code;
}
