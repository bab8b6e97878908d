// What happens to the outputs of a shader job: --expect, --tolerance and --dump.
#include "custom/contents.h"
#include "custom/fills.h"
#include "result/protect.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Expected values are held in memory for each variant.
#define MAX_INLINE_EXPECTATION (16 * VB_MIB)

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

// Takes ":TYPE:TOLERANCE" or ":TOLERANCE" off the end of a file's name. If a file has the whole text as its
// name, the text is not split. Returns whether there is a tolerance.
static bool split_tolerance(const struct vb_shader_option *option, const char **file_name,
                            struct vb_tolerance *tolerance) {
    const char *name = *file_name, *last = strrchr(name, ':');
    if (!last || vb_path_kind(vb_option_path(option, name)) != VB_PATH_MISSING)
        return false;
    const char *type = last;
    while (type > name && type[-1] != ':')
        type--;
    tolerance->type = type > name ? vb_scalar_named(type, (size_t)(last - type)) : VB_SCALAR_NONE;
    bool has_bound = parse_tolerance(last + 1, tolerance);
    const char *end = tolerance->type ? type - 1 : last;
    const char *shorter = vb_keep_format(option->loader, "%.*s", (int)(end - name), name);
    if (has_bound && (tolerance->type || vb_path_has_extension(shorter, ".npy"))) {
        *file_name = shorter;
        return true;
    }
    if (tolerance->type || has_bound || vb_scalar_named(last + 1, strlen(last + 1)))
        vb_option_error(option,
                        "a type and a tolerance come together, as in @FILE:f32:1e-5 or "
                        "@FILE:f32:abs=1e-6,rel=1e-3, not \"%.200s\"; only a .npy file needs no type",
                        name);
    return false;
}

// Returns the type of a resource's floats, or of the first if it holds structs. It is NONE if there are none.
static enum vb_scalar float_type(const struct vb_resource *resource) {
    struct vb_pattern plain;
    const struct vb_pattern *layout = vb_contents_layout(resource, &plain);
    for (uint64_t i = 0; i < layout->count; i++)
        if (vb_scalars[layout->members[i].type].is_float)
            return layout->members[i].type;
    return VB_SCALAR_NONE;
}

static bool check_expected_size(const struct vb_shader_option *option, const struct vb_resource *resource,
                                uint64_t size) {
    return size == resource->size ||
           vb_option_fail(option, "%s has %" PRIu64 " bytes, but %s has %" PRIu64, resource->expected_from,
                          size, resource->width ? "the image" : "the buffer", resource->size);
}

// Parses FILE, FILE:TYPE:TOLERANCE or FILE.npy:TOLERANCE.
static void expect_file(struct vb_shader_option *option, const char *name, struct vb_resource *resource) {
    bool has_tolerance = split_tolerance(option, &name, &resource->tolerance);
    const struct vb_resource *file = vb_contents_read_file(option, name);
    if (!file)
        return;
    VB_COPY(resource->expected_from, vb_path_name(vb_option_path(option, name)));
    // An integer buffer may hold packed values of any type, but a buffer of floats holds only its own.
    enum vb_scalar type = resource->tolerance.type;
    bool is_untyped = !vb_scalars[resource->type].is_float && file->size == resource->size;
    if (!type && !is_untyped)
        type = resource->type;
    if (type && type != VB_SCALAR_U8 && !vb_contents_file_holds(file, type))
        vb_option_error(option, "%.400s holds %s, not %s; convert it with astype() before saving it", name,
                        vb_scalars[file->type].name, vb_scalars[type].name);
    if (has_tolerance && !type)
        type = file->type ? file->type : float_type(resource);
    if (has_tolerance && !type)
        vb_option_error(option, "%.400s has no type for the tolerance; give one, as in @FILE:f32:1e-5", name);
    if (has_tolerance)
        resource->tolerance.type = type;
    if (!check_expected_size(option, resource, file->size) ||
        !vb_contents_check_shape(option, name, file, &resource->shape))
        return;
    resource->expected = file->bytes;
    if (resource->shape.count < 2 && file->shape.count)
        resource->shape = file->shape;
}

static bool is_random(const struct vb_resource *resource) {
    struct vb_pattern plain;
    const struct vb_pattern *layout = vb_contents_layout(resource, &plain);
    for (uint64_t i = 0; i < layout->count; i++) {
        enum vb_fill fill = layout->members[i].fill;
        if (fill == VB_FILL_RANDOM || fill == VB_FILL_RANGE || fill == VB_FILL_NORMAL)
            return true;
    }
    return false;
}

// Parses the values of an expectation. Without a type before them, they take the resource's.
static bool parse_values(struct vb_shader_option *option, struct vb_strings *words,
                         const struct vb_resource *resource, struct vb_resource *values) {
    const char *first = words->list[0];
    enum vb_scalar type = vb_scalar_named(first, strcspn(first, "["));
    size_t used = type && words->count > 1 ? 2 : 1;
    const char *fill = words->list[used - 1];
    *words = (struct vb_strings){words->list + used, words->count - used};
    if (*fill == '@')
        return vb_option_fail(option, "a file's type comes after it, as in @FILE:f32:1e-5");
    if (*first == '{' || (type && strchr(first, '[')))
        return vb_contents_parse(
            option, used == 2 ? vb_keep_format(option->loader, "%s:%s", first, fill) : first, values);
    values->type = type ? type : resource->type;
    values->normalised = !type && resource->normalised;
    values->size = resource->size;
    if (!values->type)
        return vb_option_fail(option, "the buffer has no type, so give one, as in f32:1,2,3");
    if (values->size % vb_scalars[values->type].size)
        return vb_option_fail(option, "%" PRIu64 " bytes are no whole number of %s", values->size,
                              vb_scalars[values->type].name);
    return vb_fill_parse(option, fill, values);
}

// Parses [TYPE:]VALUES[:TOLERANCE], where the values are written as for a buffer.
static void expect_values(struct vb_shader_option *option, const char *text, struct vb_resource *resource) {
    struct vb_strings words = vb_fill_split(option->loader, text, ':');
    struct vb_resource values = {0};
    if (vb_loader_failed(option->loader))
        return;
    VB_COPY(resource->expected_from, "--expect");
    if (!parse_values(option, &words, resource, &values)) {
        // A file is the likelier meaning of a word that gives no values.
        if (vb_path_kind(vb_option_path(option, text)) == VB_PATH_FILE ||
            vb_path_has_extension(text, ".npy") || vb_path_has_extension(text, ".bin"))
            vb_error_set(option->loader->error, VB_ERR_USAGE,
                         "%.400s: a file's name needs an @ before it: @%.400s", option->where, text);
        return;
    }
    if (words.count > 1 || (words.count && !parse_tolerance(words.list[0], &resource->tolerance)))
        vb_option_error(option, "only a tolerance may follow the values, as in 1,2,3:1e-5");
    if (words.count)
        resource->tolerance.type = float_type(&values) ? float_type(&values) : values.type;
    if (is_random(&values))
        vb_option_error(option, "random values cannot be expected");
    if (values.size > MAX_INLINE_EXPECTATION)
        vb_option_error(option, "expected values that are not in a file have at most %s",
                        vb_show_bytes(MAX_INLINE_EXPECTATION).text);
    if (vb_loader_failed(option->loader) || !check_expected_size(option, resource, values.size))
        return;
    void *bytes = vb_keep(option->loader, malloc(values.size));
    if (bytes)
        vb_contents_fill(&values, 0, bytes);
    resource->expected = (struct vb_bytes){bytes, values.size};
}

static void set_expectation(struct vb_shader_option *option, struct vb_resource *resource) {
    const char *text = option->values.list[0];
    option->used = true;
    resource->tolerance = (struct vb_tolerance){0};
    if (*text == '@')
        expect_file(option, text + 1, resource);
    else
        expect_values(option, text, resource);
    if (resource->size % vb_scalars[resource->tolerance.type].size)
        vb_option_error(option, "%" PRIu64 " bytes are no whole number of %s", resource->size,
                        vb_scalars[resource->tolerance.type].name);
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
    while (builder->is_first && (option = vb_option_next(builder, VB_OPTION_DUMP, option))) {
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
        tolerance.type = float_type(resource);
        if (resource->written && tolerance.type)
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
        struct vb_phrase writer = vb_phrase("the dump of %s", dump->resource);
        if (!vb_protect_check(dump->path, writer.text, loader->lasting->inputs, loader->error))
            return;
        // A source is never meant, even one that this command does not read.
        bool is_source = vb_path_is_glsl(dump->path) || vb_path_has_extension(dump->path, ".h");
        if (is_source && vb_path_kind(dump->path) == VB_PATH_FILE)
            vb_loader_error(loader, "%s would overwrite the source %.800s", writer.text, dump->path);
        for (size_t j = 0; j < i; j++)
            if (vb_same_file(dump->path, loader->custom->dumps[j].path) &&
                vb_path_kind(dump->path) != VB_PATH_STREAM)
                vb_loader_error(loader, "two dumps would go to %.800s", dump->path);
        if (!vb_loader_failed(loader) && !vb_file_check_writable(dump->path, loader->error))
            vb_error_set(loader->error, loader->error->code, "the dump of %s: %s", dump->resource,
                         loader->error->message);
    }
}
