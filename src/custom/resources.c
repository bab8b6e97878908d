// The buffers and images of a shader job, and the names by which options find them.
#include "custom/builder.h"

#include <ctype.h>
#include <inttypes.h>

struct vb_word vb_binding_number(const struct vb_binding *binding) {
    struct vb_word word;
    if (binding->set)
        VB_FORMAT(word.text, "%" PRIu32 ".%" PRIu32, binding->set, binding->binding);
    else
        VB_FORMAT(word.text, "%" PRIu32, binding->binding);
    return word;
}

// Shortens a name such as "0.2" to "2", since set 0 is the default.
static const char *without_set_0(const char *name) {
    bool in_set_0 = !strncmp(name, "0.", 2) && isdigit((unsigned char)name[2]) && !strchr(name + 2, '.');
    return in_set_0 ? name + 2 : name;
}

bool vb_binding_is_called(const struct vb_binding *binding, const char *name) {
    return !strcmp(without_set_0(name), vb_binding_number(binding).text) || !strcmp(name, binding->name);
}

static struct vb_resource *find_named(struct vb_shader_job *job, const char *name) {
    for (uint32_t i = 0; i < job->resource_count; i++)
        if (!strcmp(job->resources[i].name, without_set_0(name)))
            return &job->resources[i];
    return NULL;
}

// The latest step is searched first, because it is the one being bound, or the one that leaves the output.
struct vb_resource *vb_resource_find(struct vb_builder *builder, const char *name) {
    struct vb_resource *named = find_named(builder->job, name);
    for (uint32_t s = builder->job->step_count; !named && s--;) {
        const struct vb_shader_job_step *step = &builder->job->steps[s];
        const struct vb_reflection *reflection = &builder->modules[s]->reflection;
        for (size_t i = 0; i < reflection->binding_count; i++) {
            const struct vb_binding *binding = &reflection->bindings[i];
            if (binding->type == VB_DESCRIPTOR_SAMPLER || !vb_binding_is_called(binding, name))
                continue;
            for (uint32_t slot = 0; slot < step->layout.binding_count; slot++)
                if (step->layout.bindings[slot].set == binding->set &&
                    step->layout.bindings[slot].binding == binding->binding)
                    return &builder->job->resources[step->dispatch.buffers[slot]];
        }
    }
    return named;
}

struct vb_shader_option *vb_buffer_option(struct vb_builder *builder, const char *name) {
    struct vb_shader_option *option = NULL, *last = NULL;
    while ((option = vb_option_next(builder, VB_OPTION_BUFFER, option)))
        if (!strcmp(without_set_0(option->name), without_set_0(name))) {
            option->used = true;
            last = option;
        }
    return last;
}

struct vb_resource *vb_resource_add(struct vb_builder *builder, const struct vb_resource *contents,
                                    const char *name) {
    struct vb_shader_job *job = builder->job;
    if (job->resource_count == VB_MAX_BUFFERS)
        vb_loader_error(builder->loader, "there are more buffers and images than the limit of %d",
                        VB_MAX_BUFFERS);
    if (vb_loader_failed(builder->loader))
        return NULL;
    struct vb_resource *resource = &job->resources[job->resource_count++];
    *resource = *contents;
    VB_COPY(resource->name, name);
    return resource;
}

struct vb_resource *vb_resource_of_option(struct vb_builder *builder, struct vb_shader_option *option) {
    option->used = true;
    struct vb_resource *resource = find_named(builder->job, option->name);
    if (resource)
        return resource;
    if (strlen(option->name) >= sizeof resource->name)
        vb_option_error(option, "a name has at most %zu bytes", sizeof resource->name - 1);
    resource = vb_resource_add(builder, vb_contents_read(option), without_set_0(option->name));
    if (resource)
        builder->origins[resource - builder->job->resources] = option;
    return resource;
}
