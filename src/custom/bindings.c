// Gives each of a step's bindings its resource or sampler, or one for each element of an array.
#include "custom/address_table.h"
#include "custom/contents.h"
#include "custom/images.h"
#include "custom/resources.h"

#include <inttypes.h>
#include <stdlib.h>

// The limit for a uniform block that is given member by member.
#define BLOCK_SIZE_LIMIT (16 * VB_MIB)

// Pass this in place of an element's index, to mean the binding as a whole.
#define WHOLE_BINDING UINT32_MAX

// What the options say about a binding, or about one element of an array.
struct binding_source {
    struct vb_shader_option *option; // NULL if they say nothing
    const char *reference;           // NAME or NAME:level=N, if the option refers to another resource
    bool is_element;
};

static bool is_called(const struct vb_binding *binding, uint32_t element, const char *name) {
    uint32_t named;
    if (element == WHOLE_BINDING)
        return vb_binding_is_called(binding, name);
    return vb_binding_has_element(binding, name, &named) && named == element;
}

// Returns the last option of a kind that names the binding or its element, or NULL.
static struct vb_shader_option *find_option(struct vb_builder *builder, enum vb_shader_option_kind kind,
                                            const struct vb_binding *binding, uint32_t element) {
    struct vb_shader_option *option = NULL, *last = NULL;
    while ((option = vb_option_next(builder, kind, option)))
        if (is_called(binding, element, option->name)) {
            vb_option_check_once(option, last);
            option->used = true;
            last = option;
        }
    return last;
}

static struct binding_source find_source(struct vb_builder *builder, const struct vb_binding *binding,
                                         uint32_t element) {
    struct binding_source source = {.is_element = element != WHOLE_BINDING};
    // A manifest's "bindings" may name the buffer. Otherwise the buffer has the binding's own name.
    struct vb_shader_option *link = find_option(builder, VB_OPTION_BINDING, binding, element);
    const char *name = link ? link->values.list[0] : NULL;
    source.option =
        link ? vb_buffer_option(builder, name) : find_option(builder, VB_OPTION_BUFFER, binding, element);
    if (source.option && *source.option->values.list[0] == '&') {
        source.reference = source.option->values.list[0] + 1;
    } else if (link && !source.option && strpbrk(name, "&:[")) {
        source.option = link;
        source.reference = name + (*name == '&');
    } else if (link && !source.option) {
        vb_report_no_buffer(link, name);
    }
    return source;
}

static void check_format(const struct vb_shader_option *option, const struct vb_binding *binding,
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
        vb_option_error(option, "%s holds %s, so it needs %s such as %s", place, reads->name,
                        image->width ? "an image" : "a format",
                        vb_contents_example(option->loader, binding, true));
    if (image->linear && !fractions)
        vb_option_error(option, "an image of integers has no linear filter");
}

static bool has_sides_for(const struct vb_binding *binding, const struct vb_resource *image) {
    if (binding->view == VB_VIEW_CUBE)
        return image->layers == 6 && image->width == image->height;
    if (binding->view == VB_VIEW_2D && image->layers > 1)
        return false;
    return (binding->view == VB_VIEW_3D) == (image->depth > 0);
}

// A plain buffer that is bound as a texel buffer takes the shader's format, or else one channel of its type.
static void give_format(const struct vb_binding *binding, struct vb_resource *buffer) {
    const char *format = vb_format_name(binding->format);
    struct vb_resource wanted = {.type = buffer->type, .channels = 1};
    if (format && !vb_format_parse(format, &wanted))
        return;
    uint64_t scalar_size = vb_scalars[wanted.type].size;
    if (!wanted.type || scalar_size > 4 || (buffer->type && buffer->type != wanted.type) ||
        buffer->size % (scalar_size * wanted.channels))
        return;
    buffer->type = wanted.type;
    buffer->channels = wanted.channels;
    buffer->normalised = wanted.normalised;
}

static void check_fit(struct vb_builder *builder, const struct vb_shader_option *option,
                      const struct vb_binding *binding, const struct vb_resource *resource) {
    static const char *const views[] = {[VB_VIEW_2D] = "a 2D image with one layer",
                                        [VB_VIEW_2D_ARRAY] = "an array image",
                                        [VB_VIEW_3D] = "a 3D image",
                                        [VB_VIEW_CUBE] = "a cube of six square layers"};
    struct vb_loader *loader = builder->loader;
    const char *place =
        vb_keep_format(loader, "binding %s of %s", vb_binding_number(binding).text, builder->step->name);
    const char *example = vb_contents_example(loader, binding, true);
    bool is_image = vb_binding_is_image(binding), is_texels = vb_binding_is_texel_buffer(binding);
    if (is_texels && (resource->width || !resource->channels))
        vb_option_error(option, "%s is a texel buffer, such as %s", place, example);
    else if (is_image && !resource->width && resource->channels)
        vb_option_error(option, "%s is an image, whose size is [WIDTHxHEIGHT], as in %s", place, example);
    else if (is_image != (resource->width > 0))
        vb_option_error(option, "%s is %s, such as %s", place, is_image ? "an image" : "a buffer", example);
    else if (is_image && !has_sides_for(binding, resource))
        vb_option_error(option, "%s is %s, such as %s", place, views[binding->view], example);
    else if (is_image || is_texels)
        check_format(option, binding, resource, place);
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

static void report_unbound(struct vb_builder *builder, const struct vb_binding *binding, uint32_t element) {
    struct vb_loader *loader = builder->loader;
    const char *name = *binding->name ? vb_keep_format(loader, " (%s)", binding->name) : "";
    const char *index = binding->is_array ? vb_keep_format(loader, "[%" PRIu32 "]", element) : "";
    vb_report_missing(builder,
                      vb_keep_format(loader, "binding %s%s%s", vb_binding_number(binding).text, index, name));
}

// Returns the resource that a source refers to, and puts the mip level that it chooses, if any, in `view`.
static struct vb_resource *follow_reference(struct vb_builder *builder, struct binding_source source,
                                            struct vb_view_plan *view) {
    static const char key[] = ":level=";
    const char *level_text = strstr(source.reference, key), *name = source.reference;
    if (level_text)
        name = vb_keep_format(builder->loader, "%.*s", (int)(level_text - name), name);
    struct vb_resource *resource = vb_resource_referred_to(builder, source.option, name);
    if (!resource || !level_text)
        return resource;
    level_text += strlen(key);
    uint32_t level = 0, last = VB_MAX(resource->levels, 1) - 1;
    if (!resource->width)
        vb_option_error(source.option, "%s is a buffer, which has no mip levels", resource->name);
    else if (!vb_option_number(source.option, VB_SCALAR_U32, level_text, &level) || level > last)
        vb_option_error(source.option, "the mip levels of %s are 0 to %" PRIu32 ", not \"%.100s\"",
                        resource->name, last, level_text);
    view->one_level = true;
    view->level = (uint8_t)level;
    return resource;
}

// Returns the resource that a source gives to one descriptor of the binding, and sets the view's level.
static struct vb_resource *take_resource(struct vb_builder *builder, const struct vb_binding *binding,
                                         uint32_t element, struct binding_source source,
                                         struct vb_view_plan *view) {
    bool is_for_array = binding->is_array && !source.is_element;
    bool is_storage = binding->type == VB_DESCRIPTOR_STORAGE_IMAGE;
    struct vb_resource *resource;
    if (source.reference)
        resource = follow_reference(builder, source, view);
    else if (is_for_array && !(is_storage && vb_buffer_read(source.option).levels))
        resource = vb_resource_of_element(builder, source.option, element);
    else
        resource = vb_resource_of_option(builder, source.option);
    // A storage image shows one level, so an array of them takes the levels in turn. Every element must be
    // valid, so any that are left over repeat the last level.
    if (resource && is_storage) {
        uint32_t level = view->level + (is_for_array ? element : 0);
        view->one_level = true;
        view->level = (uint8_t)VB_MIN(level, VB_MAX(resource->levels, 1) - 1);
    }
    return resource;
}

static void bind_resource(struct vb_builder *builder, const struct vb_binding *binding, uint32_t element,
                          struct binding_source source) {
    struct vb_step *dispatch = &builder->step->dispatch;
    uint32_t slot = builder->step->layout.binding_count;
    struct vb_shader_option *option = source.option, *member = vb_member_given(builder, binding);
    struct vb_resource *resource = NULL;
    dispatch->views[slot] = (struct vb_view_plan){.type = (uint8_t)binding->view};
    if (option && member)
        vb_option_error(member, "its uniform block is also given whole, by %.400s", option->where);
    else if (option)
        resource = take_resource(builder, binding, element, source, &dispatch->views[slot]);
    else if (member)
        resource = make_block(builder, binding);
    else if (builder->loader->compile_only)
        resource = make_placeholder(builder, binding);
    else
        report_unbound(builder, binding, element);
    if (!resource)
        return;
    if (vb_binding_is_texel_buffer(binding) && !resource->channels)
        give_format(binding, resource);
    if (option)
        check_fit(builder, option, binding, resource);
    // A file that was given without a type takes the shader's.
    if (option && !resource->type && resource->size % vb_scalars[binding->element].size == 0)
        resource->type = binding->element;
    resource->written |= binding->written && binding->used;
    dispatch->buffers[slot] = (uint32_t)(resource - builder->job->resources);
    dispatch->linear[slot] = resource->linear;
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

// Returns the length of an array of descriptors with the step's specialization constants.
static uint32_t specialized_count(struct vb_builder *builder, const struct vb_binding *binding) {
    const struct vb_shader_job_step *step = builder->step;
    struct vb_reflect_params params = {step->code.data, step->code.size, step->entry, step->constants,
                                       step->constant_count};
    struct vb_reflection reflection;
    struct vb_error error = {0};
    uint32_t count = 0;
    if (vb_reflect(&reflection, params, &error))
        count = reflection.bindings[binding - builder->reflection->bindings].count;
    else
        vb_loader_error(builder->loader, "%s: %s", step->name, error.message);
    vb_reflection_free(&reflection);
    return count;
}

// Returns the number of descriptors in a binding. A run-time array reaches to the last element that is given,
// or to the last mip level that it takes.
static uint32_t count_descriptors(struct vb_builder *builder, const struct vb_binding *binding,
                                  struct binding_source whole, bool *has_elements) {
    static const enum vb_shader_option_kind kinds[] = {VB_OPTION_BINDING, VB_OPTION_BUFFER};
    uint32_t length = binding->count_is_specialized ? specialized_count(builder, binding) : binding->count;
    uint32_t given = 0, element;
    for (size_t i = 0; i < VB_COUNT(kinds); i++)
        for (struct vb_shader_option *option = NULL; (option = vb_option_next(builder, kinds[i], option));)
            if (vb_binding_has_element(binding, option->name, &element))
                given = VB_MAX(given, element + 1);
    *has_elements = given > 0;
    if (length)
        return length;
    if (binding->type == VB_DESCRIPTOR_STORAGE_IMAGE && whole.option &&
        (whole.reference || vb_buffer_read(whole.option).levels)) {
        struct vb_view_plan view = {0};
        const struct vb_resource *image = take_resource(builder, binding, 0, whole, &view);
        if (image && image->levels > view.level)
            given = VB_MAX(given, image->levels - view.level);
    }
    return VB_MAX(given, 1);
}

static void bind(struct vb_builder *builder, const struct vb_binding *binding, struct binding_source whole) {
    struct vb_shader_job_step *step = builder->step;
    bool has_elements;
    uint32_t count = count_descriptors(builder, binding, whole, &has_elements);
    if (!binding->used && !whole.option && !has_elements && !vb_member_given(builder, binding))
        return;
    if (count > VB_MAX_BINDINGS - step->layout.binding_count || binding->set >= VB_MAX_SETS)
        vb_loader_error(builder->loader,
                        "%s: binding %s is beyond the limit of %d bindings in sets 0 to %d%s", step->name,
                        vb_binding_number(binding).text, VB_MAX_BINDINGS, VB_MAX_SETS - 1,
                        binding->is_array ? ", where each element of an array counts" : "");
    for (uint32_t element = 0; element < count && !vb_loader_failed(builder->loader); element++) {
        struct binding_source source = find_source(builder, binding, element);
        if (!source.option)
            source = whole;
        uint32_t slot = step->layout.binding_count;
        if (binding->type == VB_DESCRIPTOR_SAMPLER)
            step->dispatch.linear[slot] = is_linear(builder, source.option);
        else
            bind_resource(builder, binding, element, source);
        step->layout.bindings[slot] =
            (struct vb_layout_binding){binding->set, binding->binding, binding->type};
        step->layout.binding_count = step->dispatch.buffer_count = slot + 1;
    }
}

// A binding comes after those that it may depend on. A reference needs the resource that it names, a sampler
// the images that it samples, and a uniform block the buffers whose addresses it holds.
enum binding_pass { OWN_RESOURCES, REFERENCES, SAMPLERS_AND_BLOCKS, PASS_COUNT };

static enum binding_pass pass_of(const struct vb_binding *binding, struct binding_source source) {
    if (binding->type == VB_DESCRIPTOR_SAMPLER || binding->type == VB_DESCRIPTOR_UNIFORM_BUFFER)
        return SAMPLERS_AND_BLOCKS;
    bool refers = source.reference || (source.option && vb_is_address_table(source.option));
    return refers ? REFERENCES : OWN_RESOURCES;
}

void vb_bind_step(struct vb_builder *builder) {
    const struct vb_reflection *reflection = builder->reflection;
    struct vb_shader_job_step *step = builder->step;
    for (enum binding_pass pass = OWN_RESOURCES; pass < PASS_COUNT; pass++)
        for (size_t i = 0; i < reflection->binding_count; i++) {
            const struct vb_binding *binding = &reflection->bindings[i];
            struct binding_source whole = find_source(builder, binding, WHOLE_BINDING);
            if (pass_of(binding, whole) == pass)
                bind(builder, binding, whole);
        }
    if (reflection->push_size > VB_MAX_PUSH_SIZE)
        vb_loader_error(builder->loader, "%s has %" PRIu32 " bytes of push constants; the limit is %d",
                        step->name, reflection->push_size, VB_MAX_PUSH_SIZE);
    step->layout.push_size = reflection->push_size;
    vb_set_members(builder, NULL, 0, (uint8_t *)step->dispatch.push);
}
