// The buffers and images of a shader job, and the names by which options find them.
#include "custom/resources.h"

#include "custom/address_table.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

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

bool vb_binding_has_element(const struct vb_binding *binding, const char *name, uint32_t *element) {
    const char *bracket = strchr(name, '[');
    if (!binding->is_array || !bracket || bracket == name)
        return false;
    size_t digits = strspn(bracket + 1, "0123456789");
    if (!digits || digits > 9 || strcmp(bracket + 1 + digits, "]"))
        return false;
    char array[VB_SPIRV_NAME_SIZE];
    VB_FORMAT(array, "%.*s", (int)(bracket - name), name);
    *element = (uint32_t)strtoul(bracket + 1, NULL, 10);
    return vb_binding_is_called(binding, array);
}

static struct vb_resource *find_named(struct vb_shader_job *job, const char *name) {
    for (uint32_t i = 0; i < job->resource_count; i++)
        if (!strcmp(job->resources[i].name, without_set_0(name)))
            return &job->resources[i];
    return NULL;
}

// Returns the resource that a step has at the binding, if `name` means the binding or one of its elements.
static struct vb_resource *find_bound(struct vb_builder *builder, const struct vb_shader_job_step *step,
                                      const struct vb_binding *binding, const char *name) {
    uint32_t element = 0;
    bool is_element = vb_binding_has_element(binding, name, &element);
    if (binding->type == VB_DESCRIPTOR_SAMPLER || (!is_element && !vb_binding_is_called(binding, name)))
        return NULL;
    struct vb_resource *found = NULL;
    for (uint32_t slot = 0; slot < step->layout.binding_count; slot++) {
        const struct vb_layout_binding *at = &step->layout.bindings[slot];
        if (at->set != binding->set || at->binding != binding->binding)
            continue;
        if (is_element && vb_layout_element(&step->layout, slot) != element)
            continue;
        struct vb_resource *resource = &builder->job->resources[step->dispatch.buffers[slot]];
        if (found && found != resource) {
            vb_loader_error(builder->loader,
                            "\"%s\" is an array of several buffers or images; name one of them, as in %s[0]",
                            name, name);
            return NULL;
        }
        found = resource;
    }
    return found;
}

// The latest step is searched first, because it is the one being bound, or the one that leaves the output.
struct vb_resource *vb_resource_find(struct vb_builder *builder, const char *name) {
    struct vb_resource *named = find_named(builder->job, name);
    for (uint32_t s = builder->job->step_count; !named && s--;) {
        const struct vb_shader_job_step *step = &builder->job->steps[s];
        const struct vb_reflection *reflection = &builder->modules[s]->reflection;
        for (size_t i = 0; i < reflection->binding_count; i++) {
            struct vb_resource *bound = find_bound(builder, step, &reflection->bindings[i], name);
            if (bound)
                return bound;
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

// Returns the resource called `name`. If the job lacks it, it is added with the option's contents, but
// without the addresses that it holds.
static struct vb_resource *find_or_add(struct vb_builder *builder, struct vb_shader_option *option,
                                       const char *name) {
    option->used = true;
    struct vb_resource *resource = find_named(builder->job, name);
    if (resource)
        return resource;
    if (strlen(name) >= sizeof resource->name)
        vb_option_error(option, "a name has at most %zu bytes", sizeof resource->name - 1);
    if (*option->values.list[0] == '&')
        vb_option_error(option, "this refers to another buffer, so use that one's name instead of \"%.100s\"",
                        option->name);
    struct vb_resource contents = vb_buffer_read(option);
    resource = vb_resource_add(builder, &contents, without_set_0(name));
    if (resource)
        builder->origins[resource - builder->job->resources] = option;
    return resource;
}

static struct vb_resource *find_referred(struct vb_builder *builder, const struct vb_shader_option *option,
                                         const char *name) {
    struct vb_resource *resource = vb_resource_find(builder, name);
    struct vb_shader_option *buffer = resource ? NULL : vb_buffer_option(builder, name);
    if (buffer)
        return find_or_add(builder, buffer, buffer->name);
    if (!resource)
        vb_option_error(option, "no buffer or image is called \"%.100s\"", name);
    return resource;
}

// Has the current step write the addresses that the resource with index `holder` holds.
static void add_addresses(struct vb_builder *builder, uint32_t holder) {
    const struct vb_shader_option *option = builder->origins[holder];
    struct vb_step *step = &builder->step->dispatch;
    struct vb_address_table table;
    if (!vb_is_address_table(option) || !vb_address_table_read(option, &table))
        return;
    for (uint32_t i = 0; i < table.count && !vb_loader_failed(builder->loader); i++) {
        struct vb_resource *target = find_referred(builder, option, table.entries[i].name);
        if (!target)
            return;
        if (target->width) {
            vb_option_error(option, "%s is an image, which has no address", target->name);
        } else if (step->address_count == VB_MAX_ADDRESSES) {
            vb_option_error(option, "there are more addresses than the limit of %d", VB_MAX_ADDRESSES);
        } else {
            target->written = true; // nothing says what a shader does through a pointer
            step->addresses[step->address_count++] = (struct vb_address){
                .resource = (uint32_t)(target - builder->job->resources),
                .offset = table.entries[i].offset,
                .in_block = true,
                .into = holder,
            };
        }
    }
}

// Adds the addresses of the resources from index `first` on. That can add more resources, which get their
// turn.
static void follow_addresses(struct vb_builder *builder, uint32_t first) {
    for (uint32_t i = first; i < builder->job->resource_count; i++)
        add_addresses(builder, i);
}

struct vb_resource *vb_resource_of_option(struct vb_builder *builder, struct vb_shader_option *option) {
    uint32_t first = builder->job->resource_count;
    struct vb_resource *resource = find_or_add(builder, option, option->name);
    follow_addresses(builder, first);
    return resource;
}

struct vb_resource *vb_resource_of_element(struct vb_builder *builder, struct vb_shader_option *option,
                                           uint32_t element) {
    uint32_t first = builder->job->resource_count;
    const char *name =
        vb_keep_format(builder->loader, "%s[%" PRIu32 "]", without_set_0(option->name), element);
    option->used = true;
    // A manifest's step may bind the array by another name, and its elements can still be given one by one.
    struct vb_shader_option *own = vb_buffer_option(builder, name);
    struct vb_resource *resource = find_or_add(builder, own ? own : option, name);
    follow_addresses(builder, first);
    return resource;
}

struct vb_resource *vb_resource_referred_to(struct vb_builder *builder, const struct vb_shader_option *option,
                                            const char *name) {
    uint32_t first = builder->job->resource_count;
    struct vb_resource *resource = find_referred(builder, option, name);
    follow_addresses(builder, first);
    return resource;
}
