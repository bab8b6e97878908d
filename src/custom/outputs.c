// What happens to the outputs of a shader job: --expect, --tolerance and --dump.
#include "custom/builder.h"

#include <inttypes.h>
#include <math.h>

static bool parse_bound(const char *text, size_t length, double *bound) {
    char number[64];
    VB_FORMAT(number, "%.*s", (int)length, text);
    return length < sizeof number && vb_scalar_parse(VB_SCALAR_F64, number, bound) && isfinite(*bound) &&
           *bound >= 0;
}

// Parses "1e-5" or "abs=1e-6,rel=1e-3". It leaves the tolerance's type alone.
static bool parse_tolerance(const char *text, struct vb_tolerance *tolerance) {
    tolerance->absolute = tolerance->relative = 0;
    if (!strchr(text, '='))
        return parse_bound(text, strlen(text), &tolerance->absolute) &&
               parse_bound(text, strlen(text), &tolerance->relative);
    for (;; text++) {
        size_t length = strcspn(text, ",");
        bool is_absolute = !strncmp(text, "abs=", 4);
        if (!is_absolute && strncmp(text, "rel=", 4))
            return false;
        if (!parse_bound(text + 4, length - 4, is_absolute ? &tolerance->absolute : &tolerance->relative))
            return false;
        text += length;
        if (!*text)
            return true;
    }
}

// Parses @FILE or @FILE:TYPE:TOLERANCE. If a file has the whole text as its name, the text is not split.
static bool parse_expectation(const struct vb_shader_option *option, struct vb_resource *resource) {
    const char *name = option->values.list[0];
    if (*name++ != '@')
        return vb_option_fail(option, "a file's name needs an @ before it: @%.400s", name - 1);
    const char *last = strrchr(name, ':');
    if (last && vb_path_kind(vb_option_path(option, name)) == VB_PATH_MISSING) {
        const char *type = last;
        while (type > name && type[-1] != ':')
            type--;
        resource->tolerance.type =
            type > name ? vb_scalar_named(type, (size_t)(last - type)) : VB_SCALAR_NONE;
        bool has_bound = parse_tolerance(last + 1, &resource->tolerance);
        if (resource->tolerance.type && has_bound)
            name = vb_keep_format(option->loader, "%.*s", (int)(type - 1 - name), name);
        else if (resource->tolerance.type || has_bound || vb_scalar_named(last + 1, strlen(last + 1)))
            return vb_option_fail(option,
                                  "a type and a tolerance come together, as in @FILE:f32:1e-5 or "
                                  "@FILE:f32:abs=1e-6,rel=1e-3, not \"%.200s\"",
                                  name);
    }
    VB_COPY(resource->expected_from, vb_path_name(name));
    return vb_contents_read_file(option, name, &resource->expected);
}

static void set_expectation(struct vb_shader_option *option, struct vb_resource *resource) {
    const struct vb_resource *parsed = &option->parsed;
    option->used = true;
    if (!parsed->expected.size && !parse_expectation(option, &option->parsed))
        return;
    if (parsed->expected.size != resource->size)
        vb_option_error(option, "%s has %" PRIu64 " bytes, but %s has %" PRIu64, parsed->expected_from,
                        parsed->expected.size, resource->channels ? "the image" : "the buffer",
                        resource->size);
    if (resource->size % vb_scalars[parsed->tolerance.type].size)
        vb_option_error(option, "%" PRIu64 " bytes are no whole number of %s", resource->size,
                        vb_scalars[parsed->tolerance.type].name);
    resource->expected = parsed->expected;
    resource->tolerance = parsed->tolerance;
    VB_COPY(resource->expected_from, parsed->expected_from);
}

static void add_dump(struct vb_shader_option *option, const struct vb_resource *resource) {
    struct vb_custom *custom = option->loader->custom;
    const char *name = option->values.list[0], *path = vb_option_path(option, name + (*name == '@'));
    option->used = true;
    if (strlen(path) >= VB_PATH_SIZE)
        vb_option_error(option, "the path is too long");
    struct vb_dump *dump = VB_APPEND(custom->dumps, custom->dump_count, option->loader->error);
    if (dump)
        *dump = (struct vb_dump){resource->name, vb_keep_format(option->loader, "%s", path)};
}

void vb_set_outputs(struct vb_builder *builder) {
    struct vb_loader *loader = builder->loader;
    struct vb_shader_job *job = builder->job;
    struct vb_shader_option *option = NULL;
    bool is_first_variant = !loader->custom->count;
    while (is_first_variant && (option = vb_option_next(builder, VB_OPTION_DUMP, option))) {
        const struct vb_resource *resource = vb_resource_find(builder, option->name);
        if (resource)
            add_dump(option, resource);
    }
    option = vb_option_last(builder, VB_OPTION_TOLERANCE);
    struct vb_tolerance tolerance;
    if (option && !parse_tolerance(option->values.list[0], &tolerance)) {
        vb_option_error(option, "it takes 1e-5 or abs=1e-6,rel=1e-3, not \"%.100s\"", option->values.list[0]);
        return;
    }
    for (uint32_t i = 0; option && i < job->resource_count; i++) {
        struct vb_resource *resource = &job->resources[i];
        tolerance.type = resource->type;
        if (resource->written && vb_scalars[resource->type].is_float)
            resource->tolerance = tolerance;
        else if (resource->written && !resource->type)
            vb_note(loader,
                    "buffer %s has no type, so the tolerance does not apply to it; give it as f32:@FILE",
                    resource->name);
    }
    for (option = NULL; (option = vb_option_next(builder, VB_OPTION_EXPECT, option));) {
        struct vb_resource *resource = vb_resource_find(builder, option->name);
        if (resource)
            set_expectation(option, resource);
    }
}

void vb_check_dumps(struct vb_loader *loader) {
    for (size_t i = 0; !vb_loader_failed(loader) && i < loader->custom->dump_count; i++) {
        const struct vb_dump *dump = &loader->custom->dumps[i];
        // The files that a shader includes are not among the inputs, so protect anything that looks like one.
        bool is_source = vb_path_is_glsl(dump->path) || vb_path_has_extension(dump->path, ".h");
        const char *overwritten = is_source && vb_path_kind(dump->path) == VB_PATH_FILE ? dump->path : NULL;
        for (size_t j = 0; j < loader->inputs.count; j++)
            if (vb_same_file(dump->path, loader->inputs.list[j]))
                overwritten = loader->inputs.list[j];
        if (overwritten)
            vb_loader_error(loader, "the dump of %s would overwrite the input %.800s", dump->resource,
                            overwritten);
        for (size_t j = 0; j < i; j++)
            if (vb_same_file(dump->path, loader->custom->dumps[j].path) &&
                vb_path_kind(dump->path) != VB_PATH_STREAM)
                vb_loader_error(loader, "two dumps would go to %.800s", dump->path);
        if (!vb_loader_failed(loader) && !vb_file_check_writable(dump->path, loader->error))
            vb_error_set(loader->error, loader->error->code, "the dump of %s: %s", dump->resource,
                         loader->error->message);
    }
}
