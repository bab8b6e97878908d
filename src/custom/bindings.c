// Gives each of a step's bindings its resource or sampler.
#include "custom/builder.h"
#include "custom/contents.h"

#include <inttypes.h>
#include <stdlib.h>

// The limit for a uniform block that is given member by member.
#define BLOCK_SIZE_LIMIT (16 * VB_MIB)

// Finds the last option of a kind that names the binding. If there is none, `*last` is left alone.
static bool find_option(struct vb_builder *builder, enum vb_shader_option_kind kind,
                        const struct vb_binding *binding, struct vb_shader_option **last) {
    struct vb_shader_option *option = NULL;
    while ((option = vb_option_next(builder, kind, option))) {
        if (!vb_binding_is_called(binding, option->name))
            continue;
        if (!vb_option_check_once(option, *last))
            return false;
        option->used = true;
        *last = option;
    }
    return true;
}

static bool check_image(const struct vb_shader_option *option, const struct vb_binding *binding,
                        const struct vb_resource *image, const char *place) {
    const char *format = vb_format_name(binding->format);
    struct vb_resource wanted = {0};
    if (format && (!vb_format_parse(format, &wanted) || wanted.type != image->type ||
                   wanted.channels != image->channels || wanted.normalised != image->normalised))
        return vb_option_fail(option, "%s has the format %s", place, format);
    const struct vb_scalar_type *reads = &vb_scalars[binding->element], *holds = &vb_scalars[image->type];
    bool fractions = holds->is_float || image->normalised;
    if (binding->element &&
        (reads->is_float != fractions || (!fractions && reads->is_signed != holds->is_signed)))
        return vb_option_fail(option, "%s holds %s, so it needs an image such as %s", place, reads->name,
                              vb_contents_example(option->loader, binding, true));
    return !image->linear || fractions || vb_option_fail(option, "an image of integers has no linear filter");
}

static bool check_fit(struct vb_builder *builder, const struct vb_shader_option *option,
                      const struct vb_binding *binding, const struct vb_resource *resource) {
    struct vb_loader *loader = builder->loader;
    const char *place =
        vb_keep_format(loader, "binding %s of %s", vb_binding_number(binding).text, builder->step->name);
    if (vb_binding_is_image(binding) != (resource->channels > 0))
        return vb_option_fail(option, "%s is %s, such as %s", place,
                              resource->channels ? "a buffer" : "an image",
                              vb_contents_example(loader, binding, true));
    if (resource->channels)
        return check_image(option, binding, resource, place);
    return resource->size >= binding->least_size ||
           vb_option_fail(option, "it has %" PRIu64 " bytes, but %s needs at least %" PRIu64, resource->size,
                          place, binding->least_size);
}

// A resource that no buffer option describes belongs to one step, and is named after it.
static const char *own_name(struct vb_builder *builder, const struct vb_binding *binding) {
    return vb_keep_format(builder->loader, "%s of step %" PRIu32, vb_binding_number(binding).text,
                          builder->step_index + 1);
}

static struct vb_resource *make_block(struct vb_builder *builder, const struct vb_binding *binding) {
    if (binding->least_size > BLOCK_SIZE_LIMIT) {
        vb_error_set(builder->loader->error, VB_ERR_USAGE, "uniform block %s is larger than the limit of %s",
                     vb_binding_number(binding).text, vb_show_bytes(BLOCK_SIZE_LIMIT).text);
        return NULL;
    }
    uint64_t size = 16 * vb_div_up(VB_MAX(binding->least_size, 1), 16);
    uint8_t *bytes = vb_keep(builder->loader, calloc(1, (size_t)size));
    struct vb_resource block = {.size = size, .contents = VB_CONTENTS_BYTES, .bytes = {bytes, size}};
    uint32_t index = builder->job->resource_count;
    struct vb_resource *resource =
        bytes ? vb_resource_add(builder, &block, own_name(builder, binding)) : NULL;
    return resource && vb_set_members(builder, binding, index, bytes) ? resource : NULL;
}

static struct vb_resource *make_placeholder(struct vb_builder *builder, const struct vb_binding *binding) {
    const char *text = vb_contents_example(builder->loader, binding, false);
    struct vb_shader_option option = {
        .loader = builder->loader, .values = {&text, 1}, .where = own_name(builder, binding), .folder = ""};
    const struct vb_resource *contents = vb_contents_read(&option);
    return contents ? vb_resource_add(builder, contents, option.where) : NULL;
}

static bool fail_unbound(struct vb_builder *builder, const struct vb_binding *binding) {
    const char *name = *binding->name ? vb_keep_format(builder->loader, " (%s)", binding->name) : "";
    return vb_fail_missing(
        builder, vb_keep_format(builder->loader, "binding %s%s", vb_binding_number(binding).text, name));
}

static bool bind_resource(struct vb_builder *builder, const struct vb_binding *binding,
                          struct vb_shader_option *option, struct vb_shader_job_binding *bound) {
    struct vb_shader_option *member = vb_member_given(builder, binding);
    if (option && member)
        return vb_option_fail(member, "its uniform block is also given whole, by %.400s", option->where);
    struct vb_resource *resource = NULL;
    if (option)
        resource = vb_resource_of_option(builder, option);
    else if (member)
        resource = make_block(builder, binding);
    else if (builder->loader->compile_only)
        resource = make_placeholder(builder, binding);
    else
        return fail_unbound(builder, binding);
    if (!resource || (option && !check_fit(builder, option, binding, resource)))
        return false;
    // A file that was given without a type takes the shader's.
    if (option && !resource->type && resource->size % vb_scalars[binding->element].size == 0)
        resource->type = binding->element;
    resource->written |= binding->written && binding->used;
    bound->resource = (uint32_t)(resource - builder->job->resources);
    return true;
}

// A sampler that no option describes interpolates if a sampled image of the step asks for that.
static bool bind_sampler(struct vb_builder *builder, const struct vb_shader_option *option,
                         struct vb_shader_job_binding *bound) {
    const struct vb_shader_job_step *step = builder->step;
    for (uint32_t i = 0; !option && i < step->binding_count; i++)
        bound->linear |= step->bindings[i].kind == VB_BINDING_SAMPLED_IMAGE &&
                         builder->job->resources[step->bindings[i].resource].linear;
    if (!option)
        return true;
    bound->linear = !strcmp(option->values.list[0], "linear");
    return bound->linear || !strcmp(option->values.list[0], "nearest") ||
           vb_option_fail(option, "that binding is a sampler, which is \"nearest\" or \"linear\"");
}

static bool bind(struct vb_builder *builder, const struct vb_binding *binding) {
    struct vb_shader_job_step *step = builder->step;
    // A manifest's "bindings" may name the buffer. Otherwise it is the buffer that is called as the binding
    // is.
    struct vb_shader_option *link = NULL, *option = NULL;
    if (!find_option(builder, VB_OPTION_BINDING, binding, &link))
        return false;
    if (link) {
        option = vb_buffer_option(builder, link->values.list[0]);
        if (!option)
            return vb_fail_no_buffer(link, link->values.list[0]);
    } else if (!find_option(builder, VB_OPTION_BUFFER, binding, &option)) {
        return false;
    }
    if (!binding->used && !option && !vb_member_given(builder, binding))
        return true;
    if (step->binding_count == VB_SHADER_JOB_BINDINGS || binding->set >= VB_SHADER_JOB_SETS)
        return vb_fail(builder->loader->error, VB_ERR_USAGE,
                       "%s: binding %s is beyond the limit of %d bindings in sets 0 to %d", step->name,
                       vb_binding_number(binding).text, VB_SHADER_JOB_BINDINGS, VB_SHADER_JOB_SETS - 1);
    struct vb_shader_job_binding bound = {binding->set, binding->binding, binding->kind};
    bool ok = binding->kind == VB_BINDING_SAMPLER ? bind_sampler(builder, option, &bound)
                                                  : bind_resource(builder, binding, option, &bound);
    if (ok)
        step->bindings[step->binding_count++] = bound;
    return ok;
}

static int by_number(const void *left, const void *right) {
    const struct vb_shader_job_binding *a = left, *b = right;
    return a->set != b->set ? (a->set > b->set) - (a->set < b->set)
                            : (a->binding > b->binding) - (a->binding < b->binding);
}

// Samplers and uniform blocks are bound in a second pass, because they depend on the images that they sample
// and on the buffers whose addresses they hold.
static int pass_of(const struct vb_binding *binding) {
    return binding->kind == VB_BINDING_SAMPLER || binding->kind == VB_BINDING_UNIFORM;
}

bool vb_bind_step(struct vb_builder *builder) {
    const struct vb_reflection *reflection = builder->reflection;
    struct vb_shader_job_step *step = builder->step;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < reflection->binding_count; i++)
            if (pass_of(&reflection->bindings[i]) == pass && !bind(builder, &reflection->bindings[i]))
                return false;
    qsort(step->bindings, step->binding_count, sizeof *step->bindings, by_number);
    if (reflection->push_size > VB_SHADER_JOB_PUSH_SIZE)
        return vb_fail(builder->loader->error, VB_ERR_USAGE,
                       "%s has %" PRIu32 " bytes of push constants; the limit is %d", step->name,
                       reflection->push_size, VB_SHADER_JOB_PUSH_SIZE);
    step->push_size = reflection->push_size;
    return vb_set_members(builder, NULL, 0, step->push);
}
