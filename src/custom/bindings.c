// Giving each of a step's bindings its resource.
#include "custom/builder.h"
#include "custom/contents.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

// Of a uniform block that is given member by member.
#define BLOCK_SIZE_LIMIT (16 * VB_MIB)

struct vb_word vb_binding_number(const struct vb_binding *binding) {
    struct vb_word word;
    if (binding->set)
        VB_FORMAT(word.text, "%" PRIu32 ".%" PRIu32, binding->set, binding->binding);
    else
        VB_FORMAT(word.text, "%" PRIu32, binding->binding);
    return word;
}

// "0.2" is "2".
static const char *shortest(const char *name) {
    return !strncmp(name, "0.", 2) && isdigit((unsigned char)name[2]) && !strchr(name + 2, '.') ? name + 2
                                                                                                : name;
}

bool vb_binding_is_called(const struct vb_binding *binding, const char *name) {
    return !strcmp(shortest(name), vb_binding_number(binding).text) || !strcmp(name, binding->name);
}

bool vb_binding_is_image(const struct vb_binding *binding) {
    return binding->kind == VB_BINDING_STORAGE_IMAGE || binding->kind == VB_BINDING_SAMPLED_IMAGE ||
           binding->kind == VB_BINDING_COMBINED_IMAGE;
}

static struct vb_resource *find_named(struct vb_shader_job *shader_job, const char *name) {
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        if (!strcmp(shader_job->resources[i].name, shortest(name)))
            return &shader_job->resources[i];
    return NULL;
}

// The latest step comes first: it is the one being bound, or the one that leaves the output.
struct vb_resource *vb_resource_find(struct vb_builder *builder, const char *name) {
    struct vb_resource *named = find_named(builder->shader_job, name);
    for (uint32_t s = builder->shader_job->step_count; !named && s--;) {
        const struct vb_shader_job_step *step = &builder->shader_job->steps[s];
        const struct vb_reflection *reflection = &builder->modules[s]->reflection;
        for (size_t i = 0; i < reflection->binding_count; i++) {
            const struct vb_binding *binding = &reflection->bindings[i];
            for (const struct vb_shader_job_binding *bound = step->bindings;
                 bound < step->bindings + step->binding_count; bound++)
                if (bound->set == binding->set && bound->binding == binding->binding &&
                    bound->kind != VB_BINDING_SAMPLER && vb_binding_is_called(binding, name))
                    return &builder->shader_job->resources[bound->resource];
        }
    }
    return named;
}

static struct vb_resource *add_resource(struct vb_builder *builder, const struct vb_resource *contents,
                                        const char *name) {
    struct vb_shader_job *shader_job = builder->shader_job;
    if (shader_job->resource_count == VB_SHADER_JOB_RESOURCES) {
        vb_error_set(builder->all->error, VB_ERR_USAGE,
                     "there are more buffers and images than the limit of %d", VB_SHADER_JOB_RESOURCES);
        return NULL;
    }
    struct vb_resource *resource = &shader_job->resources[shader_job->resource_count++];
    *resource = *contents;
    VB_COPY(resource->name, name);
    return resource;
}

static struct vb_resource *take_described(struct vb_builder *builder, struct vb_statement *said) {
    said->used = true;
    struct vb_resource *resource = find_named(builder->shader_job, said->name);
    if (resource)
        return resource;
    if (strlen(said->name) >= sizeof resource->name) {
        vb_blame(builder->all, said, "a name has at most %zu bytes", sizeof resource->name - 1);
        return NULL;
    }
    const struct vb_resource *contents = vb_contents_read(builder->all, said);
    resource = contents ? add_resource(builder, contents, shortest(said->name)) : NULL;
    if (resource)
        builder->origins[resource - builder->shader_job->resources] = said;
    return resource;
}

static struct vb_statement *buffer_named(struct vb_builder *builder, const char *name) {
    struct vb_statement *said = NULL, *last = NULL;
    while ((said = vb_said_next(builder->all, said, VB_SAY_BUFFER, builder->candidate, builder->step)))
        if (!strcmp(shortest(said->name), shortest(name)))
            (last = said)->used = true;
    return last;
}

bool vb_resource_take(struct vb_builder *builder, const char *name, struct vb_resource **found) {
    struct vb_statement *said = buffer_named(builder, name);
    *found = said ? take_described(builder, said) : vb_resource_find(builder, name);
    return *found || !said;
}

// `*last` stays as it is if nothing is said of the binding.
static bool find_said(struct vb_builder *builder, enum vb_topic topic, const struct vb_binding *binding,
                      struct vb_statement **last) {
    for (struct vb_statement *said = NULL;
         (said = vb_said_next(builder->all, said, topic, builder->candidate, builder->step));) {
        if (!vb_binding_is_called(binding, said->name))
            continue;
        if (!vb_said_once(builder->all, said, *last))
            return false;
        said->used = true;
        *last = said;
    }
    return true;
}

static bool check_image(struct vb_description *all, const struct vb_statement *said,
                        const struct vb_binding *binding, const struct vb_resource *image,
                        const char *place) {
    const char *format = vb_format_name(binding->format);
    struct vb_resource wanted = {0};
    if (format && (!vb_format_parse(format, &wanted) || wanted.type != image->type ||
                   wanted.channels != image->channels || wanted.normalised != image->normalised))
        return vb_refuse(all, said, "%s has the format %s", place, format);
    const struct vb_scalar_type *reads = &vb_scalars[binding->element], *holds = &vb_scalars[image->type];
    bool fractions = holds->is_float || image->normalised;
    if (binding->element &&
        (reads->is_float != fractions || (!fractions && reads->is_signed != holds->is_signed)))
        return vb_refuse(all, said, "%s holds %s, so it needs an image such as %s", place, reads->name,
                         vb_contents_for(all, binding, true));
    return !image->linear || fractions || vb_refuse(all, said, "an image of integers has no linear filter");
}

static bool check_fit(struct vb_builder *builder, const struct vb_statement *said,
                      const struct vb_binding *binding, const struct vb_resource *resource) {
    struct vb_description *all = builder->all;
    const char *place = vb_keep_format(all, "binding %s of %s", vb_binding_number(binding).text,
                                       builder->shader_job->steps[builder->step].name);
    if (vb_binding_is_image(binding) != (resource->channels > 0))
        return vb_refuse(all, said, "%s is %s, such as %s", place,
                         resource->channels ? "a buffer" : "an image", vb_contents_for(all, binding, true));
    if (resource->channels)
        return check_image(all, said, binding, resource, place);
    return resource->size >= binding->least_size ||
           vb_refuse(all, said, "it has %" PRIu64 " bytes, but %s needs at least %" PRIu64, resource->size,
                     place, binding->least_size);
}

// A resource that no statement describes belongs to its step alone.
static const char *own_name(struct vb_builder *builder, const struct vb_binding *binding) {
    return vb_keep_format(builder->all, "%s of step %" PRIu32, vb_binding_number(binding).text,
                          builder->step + 1);
}

static struct vb_resource *make_block(struct vb_builder *builder, const struct vb_binding *binding) {
    if (binding->least_size > BLOCK_SIZE_LIMIT) {
        vb_error_set(builder->all->error, VB_ERR_USAGE, "uniform block %s is larger than the limit of %s",
                     vb_binding_number(binding).text, vb_show_bytes(BLOCK_SIZE_LIMIT).text);
        return NULL;
    }
    uint64_t size = 16 * vb_div_up(VB_MAX(binding->least_size, 1), 16);
    uint8_t *bytes = vb_keep(builder->all, calloc(1, (size_t)size));
    struct vb_resource block = {.size = size, .contents = VB_CONTENTS_BYTES, .bytes = {bytes, size}};
    uint32_t index = builder->shader_job->resource_count;
    struct vb_resource *resource = bytes ? add_resource(builder, &block, own_name(builder, binding)) : NULL;
    return resource && vb_set_members(builder, binding, index, bytes) ? resource : NULL;
}

static struct vb_resource *make_stand_in(struct vb_builder *builder, const struct vb_binding *binding) {
    const char *text = vb_contents_for(builder->all, binding, false);
    struct vb_statement said = {.values = {&text, 1}, .where = own_name(builder, binding), .folder = ""};
    const struct vb_resource *contents = vb_contents_read(builder->all, &said);
    return contents ? add_resource(builder, contents, said.where) : NULL;
}

static bool bind_resource(struct vb_builder *builder, const struct vb_binding *binding,
                          struct vb_statement *said, struct vb_shader_job_binding *bound) {
    struct vb_statement *member =
        binding->kind == VB_BINDING_UNIFORM ? vb_member_given(builder, binding) : NULL;
    if (said && member)
        return vb_refuse(builder->all, member, "its uniform block is also given whole, by %.400s",
                         said->where);
    if (!said && !member && !builder->all->compile_only)
        return vb_fail_missing(
            builder, vb_keep_format(builder->all, "binding %s%s%s%s", vb_binding_number(binding).text,
                                    *binding->name ? " (" : "", binding->name, *binding->name ? ")" : ""));
    struct vb_resource *resource = said     ? take_described(builder, said)
                                   : member ? make_block(builder, binding)
                                            : make_stand_in(builder, binding);
    if (!resource || (said && !check_fit(builder, said, binding, resource)))
        return false;
    if (said && !resource->type && resource->size % vb_scalars[binding->element].size == 0)
        resource->type = binding->element;
    resource->written |= binding->written && binding->used;
    bound->resource = (uint32_t)(resource - builder->shader_job->resources);
    return true;
}

// With no word of its own, a sampler interpolates if a sampled image of the step asks for that.
static bool bind_sampler(struct vb_builder *builder, const struct vb_statement *said,
                         struct vb_shader_job_binding *bound) {
    const struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    for (uint32_t i = 0; !said && i < step->binding_count; i++)
        bound->linear |= step->bindings[i].kind == VB_BINDING_SAMPLED_IMAGE &&
                         builder->shader_job->resources[step->bindings[i].resource].linear;
    if (!said)
        return true;
    bound->linear = !strcmp(said->values.list[0], "linear");
    return bound->linear || !strcmp(said->values.list[0], "nearest") ||
           vb_refuse(builder->all, said, "that binding is a sampler, which is \"nearest\" or \"linear\"");
}

static bool bind(struct vb_builder *builder, const struct vb_binding *binding) {
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    struct vb_statement *link = NULL, *said = NULL;
    if (!find_said(builder, VB_SAY_BINDING, binding, &link) ||
        (!link && !find_said(builder, VB_SAY_BUFFER, binding, &said)))
        return false;
    if (link)
        said = buffer_named(builder, link->values.list[0]);
    if (link && !said)
        return vb_fail_no_buffer(builder->all, link, link->values.list[0]);
    if (!binding->used && !said &&
        !(binding->kind == VB_BINDING_UNIFORM && vb_member_given(builder, binding)))
        return true;
    if (step->binding_count == VB_SHADER_JOB_BINDINGS || binding->set >= VB_SHADER_JOB_SETS)
        return vb_fail(builder->all->error, VB_ERR_USAGE,
                       "%s: binding %s is beyond the limit of %d bindings in sets 0 to %d", step->name,
                       vb_binding_number(binding).text, VB_SHADER_JOB_BINDINGS, VB_SHADER_JOB_SETS - 1);
    struct vb_shader_job_binding bound = {binding->set, binding->binding, binding->kind};
    if (binding->kind == VB_BINDING_SAMPLER ? !bind_sampler(builder, said, &bound)
                                            : !bind_resource(builder, binding, said, &bound))
        return false;
    step->bindings[step->binding_count++] = bound;
    return true;
}

static int by_number(const void *left, const void *right) {
    const struct vb_shader_job_binding *a = left, *b = right;
    return a->set != b->set ? (a->set > b->set) - (a->set < b->set)
                            : (a->binding > b->binding) - (a->binding < b->binding);
}

// Samplers follow the images that they sample, and blocks the buffers whose addresses they hold.
static int turn_of(const struct vb_binding *binding) {
    return binding->kind == VB_BINDING_SAMPLER || binding->kind == VB_BINDING_UNIFORM;
}

bool vb_bind_step(struct vb_builder *builder) {
    const struct vb_reflection *reflection = &builder->modules[builder->step]->reflection;
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    for (int turn = 0; turn < 2; turn++)
        for (size_t i = 0; i < reflection->binding_count; i++)
            if (turn_of(&reflection->bindings[i]) == turn && !bind(builder, &reflection->bindings[i]))
                return false;
    qsort(step->bindings, step->binding_count, sizeof *step->bindings, by_number);
    if (reflection->push_size > VB_SHADER_JOB_PUSH_SIZE)
        return vb_fail(builder->all->error, VB_ERR_USAGE,
                       "%s has %" PRIu32 " bytes of push constants; the limit is %d", step->name,
                       reflection->push_size, VB_SHADER_JOB_PUSH_SIZE);
    step->push_size = reflection->push_size;
    return vb_set_members(builder, NULL, 0, step->push);
}
