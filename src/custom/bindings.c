// Gives each of a step's bindings its resource or sampler.
#include "custom/contents.h"

#include <inttypes.h>
#include <stdlib.h>

// The limit for a uniform block that is given member by member.
#define BLOCK_SIZE_LIMIT (16 * VB_MIB)

// Returns the last option of a kind that names the binding, or NULL.
static struct vb_shader_option *find_option(struct vb_builder *builder, enum vb_shader_option_kind kind,
                                            const struct vb_binding *binding) {
    struct vb_shader_option *option = NULL, *last = NULL;
    while ((option = vb_option_next(builder, kind, option)))
        if (vb_binding_is_called(binding, option->name)) {
            vb_option_check_once(option, last);
            option->used = true;
            last = option;
        }
    return last;
}

static void check_image(const struct vb_shader_option *option, const struct vb_binding *binding,
                        const struct vb_resource *image, const char *place) {
    const char *format = vb_format_name(binding->format);
    struct vb_resource wanted = {0};
    if (format && (!vb_format_parse(format, &wanted) || wanted.type != image->type ||
                   wanted.channels != image->channels || wanted.normalised != image->normalised))
        vb_option_error(option, "%s has the format %s", place, format);
    const struct vb_scalar_type *reads = &vb_scalars[binding->element], *holds = &vb_scalars[image->type];
    bool fractions = holds->is_float || image->normalised;
    if (binding->element &&
        (reads->is_float != fractions || (!fractions && reads->is_signed != holds->is_signed)))
        vb_option_error(option, "%s holds %s, so it needs an image such as %s", place, reads->name,
                        vb_contents_example(option->loader, binding, true));
    if (image->linear && !fractions)
        vb_option_error(option, "an image of integers has no linear filter");
}

static void check_fit(struct vb_builder *builder, const struct vb_shader_option *option,
                      const struct vb_binding *binding, const struct vb_resource *resource) {
    struct vb_loader *loader = builder->loader;
    const char *place =
        vb_keep_format(loader, "binding %s of %s", vb_binding_number(binding).text, builder->step->name);
    if (vb_binding_is_image(binding) != (resource->channels > 0))
        vb_option_error(option, "%s is %s, such as %s", place, resource->channels ? "a buffer" : "an image",
                        vb_contents_example(loader, binding, true));
    else if (resource->channels)
        check_image(option, binding, resource, place);
    else if (resource->size < binding->least_size)
        vb_option_error(option, "it has %" PRIu64 " bytes, but %s needs at least %" PRIu64, resource->size,
                        place, binding->least_size);
    vb_contents_check_binding(option, binding, resource);
}

// A resource that no buffer option describes belongs to one step, and is named after it.
static const char *own_name(struct vb_builder *builder, const struct vb_binding *binding) {
    return vb_keep_format(builder->loader, "%s of step %" PRIu32, vb_binding_number(binding).text,
                          builder->step_index + 1);
}

static struct vb_resource *make_block(struct vb_builder *builder, const struct vb_binding *binding) {
    if (binding->least_size > BLOCK_SIZE_LIMIT) {
        vb_loader_error(builder->loader, "uniform block %s is larger than the limit of %s",
                        vb_binding_number(binding).text, vb_show_bytes(BLOCK_SIZE_LIMIT).text);
        return NULL;
    }
    uint64_t size = 16 * vb_div_up(VB_MAX(binding->least_size, 1), 16);
    uint8_t *bytes = vb_keep(builder->loader, calloc(1, (size_t)size));
    struct vb_resource block = {.size = size, .contents = VB_CONTENTS_BYTES, .bytes = {bytes, size}};
    struct vb_resource *resource = vb_resource_add(builder, &block, own_name(builder, binding));
    if (resource)
        vb_set_members(builder, binding, (uint32_t)(resource - builder->job->resources), bytes);
    return resource;
}

static struct vb_resource *make_placeholder(struct vb_builder *builder, const struct vb_binding *binding) {
    const char *text = vb_contents_example(builder->loader, binding, false);
    struct vb_shader_option option = {
        .loader = builder->loader, .values = {&text, 1}, .where = own_name(builder, binding), .folder = ""};
    return vb_resource_add(builder, vb_contents_read(&option), option.where);
}

static void report_unbound(struct vb_builder *builder, const struct vb_binding *binding) {
    const char *name = *binding->name ? vb_keep_format(builder->loader, " (%s)", binding->name) : "";
    vb_report_missing(builder,
                      vb_keep_format(builder->loader, "binding %s%s", vb_binding_number(binding).text, name));
}

static void bind_resource(struct vb_builder *builder, const struct vb_binding *binding,
                          struct vb_shader_option *option, uint32_t slot) {
    struct vb_shader_option *member = vb_member_given(builder, binding);
    struct vb_resource *resource = NULL;
    if (option && member)
        vb_option_error(member, "its uniform block is also given whole, by %.400s", option->where);
    else if (option)
        resource = vb_resource_of_option(builder, option);
    else if (member)
        resource = make_block(builder, binding);
    else if (builder->loader->compile_only)
        resource = make_placeholder(builder, binding);
    else
        report_unbound(builder, binding);
    if (!resource)
        return;
    if (option)
        check_fit(builder, option, binding, resource);
    // A file that was given without a type takes the shader's.
    if (option && !resource->type && resource->size % vb_scalars[binding->element].size == 0)
        resource->type = binding->element;
    resource->written |= binding->written && binding->used;
    builder->step->dispatch.buffers[slot] = (uint32_t)(resource - builder->job->resources);
    builder->step->dispatch.linear[slot] = resource->linear;
}

// A sampler that no option describes interpolates if a sampled image of the step asks for that.
static bool is_linear(struct vb_builder *builder, const struct vb_shader_option *option) {
    const struct vb_shader_job_step *step = builder->step;
    bool linear = option && !strcmp(option->values.list[0], "linear");
    if (option && !linear && strcmp(option->values.list[0], "nearest"))
        vb_option_error(option, "that binding is a sampler, which is \"nearest\" or \"linear\"");
    for (uint32_t i = 0; !option && i < step->layout.binding_count; i++)
        linear |= step->layout.bindings[i].type == VB_DESCRIPTOR_SAMPLED_IMAGE && step->dispatch.linear[i];
    return linear;
}

static void bind(struct vb_builder *builder, const struct vb_binding *binding) {
    struct vb_shader_job_step *step = builder->step;
    // A manifest's "bindings" may name the buffer. Otherwise the buffer has the binding's own name.
    struct vb_shader_option *link = find_option(builder, VB_OPTION_BINDING, binding);
    struct vb_shader_option *option = link ? vb_buffer_option(builder, link->values.list[0])
                                           : find_option(builder, VB_OPTION_BUFFER, binding);
    if (link && !option)
        vb_report_no_buffer(link, link->values.list[0]);
    if (!binding->used && !option && !vb_member_given(builder, binding))
        return;
    if (step->layout.binding_count == VB_MAX_BINDINGS || binding->set >= VB_MAX_SETS)
        vb_loader_error(builder->loader, "%s: binding %s is beyond the limit of %d bindings in sets 0 to %d",
                        step->name, vb_binding_number(binding).text, VB_MAX_BINDINGS, VB_MAX_SETS - 1);
    if (vb_loader_failed(builder->loader))
        return;
    uint32_t slot = step->layout.binding_count;
    if (binding->type == VB_DESCRIPTOR_SAMPLER)
        step->dispatch.linear[slot] = is_linear(builder, option);
    else
        bind_resource(builder, binding, option, slot);
    step->layout.bindings[slot] = (struct vb_layout_binding){binding->set, binding->binding, binding->type};
    step->layout.binding_count = step->dispatch.buffer_count = slot + 1;
}

// Samplers and uniform blocks are bound in a second pass, because they depend on the images that they sample
// and on the buffers whose addresses they hold.
static int pass_of(const struct vb_binding *binding) {
    return binding->type == VB_DESCRIPTOR_SAMPLER || binding->type == VB_DESCRIPTOR_UNIFORM_BUFFER;
}

void vb_bind_step(struct vb_builder *builder) {
    const struct vb_reflection *reflection = builder->reflection;
    struct vb_shader_job_step *step = builder->step;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < reflection->binding_count; i++)
            if (pass_of(&reflection->bindings[i]) == pass)
                bind(builder, &reflection->bindings[i]);
    if (reflection->push_size > VB_MAX_PUSH_SIZE)
        vb_loader_error(builder->loader, "%s has %" PRIu32 " bytes of push constants; the limit is %d",
                        step->name, reflection->push_size, VB_MAX_PUSH_SIZE);
    step->layout.push_size = reflection->push_size;
    vb_set_members(builder, NULL, 0, (uint8_t *)step->dispatch.push);
}
