// Parses the contents of a buffer or an image, such as "f32[1Mi]:random".
#include "base/match.h"
#include "custom/builder.h"
#include "custom/images.h"

#include <inttypes.h>
#include <math.h>

// This is more than any device holds, and far from overflowing.
#define MAX_RESOURCE_SIZE (1024 * VB_GIB)

static bool parse_type(const struct vb_shader_option *option, const char *name,
                       struct vb_resource *resource) {
    resource->type = vb_scalar_named(name, strlen(name));
    if (resource->type || vb_format_parse(name, resource))
        return true;
    if (vb_path_kind(vb_option_path(option, option->values.list[0])) == VB_PATH_FILE)
        return vb_option_fail(option, "a file's name needs an @ before it: @%.400s", option->values.list[0]);
    return vb_option_fail(
        option,
        "\"%.100s\" is not a type. A buffer holds f16, f32, f64, i8 to i64 or u8 to u64, as in "
        "f32[1024]:random; an image has one of GLSL's unpacked formats, as in rgba8[640x480]",
        name);
}

static bool parse_extent(const struct vb_shader_option *option, const char *text,
                         struct vb_resource *resource) {
    uint64_t count = 0;
    if (resource->channels) {
        if (!vb_image_parse_extent(option, text, resource, &count))
            return false;
    } else if (!vb_parse_count(text, &count) || !count) {
        return vb_option_fail(
            option, "a buffer's length is a count from 1 up, such as 4096, 1Mi or 2^20, not \"%.100s\"",
            text);
    }
    resource->size = vb_mul(count, vb_scalars[resource->type].size);
    return resource->size <= MAX_RESOURCE_SIZE ||
           vb_option_fail(option, "it is larger than the limit of %s", vb_show_bytes(MAX_RESOURCE_SIZE).text);
}

// A normalised image takes the fraction that the shader will read.
static bool parse_constant(const char *word, struct vb_resource *resource) {
    if (!resource->normalised)
        return vb_scalar_parse(resource->type, word, &resource->constant);
    const struct vb_scalar_type *type = &vb_scalars[resource->type];
    double fraction, one = ldexp(1, 8 * (int)type->size - type->is_signed) - 1;
    if (!vb_scalar_parse(VB_SCALAR_F64, word, &fraction) || !(fraction <= 1 && fraction >= -type->is_signed))
        return false;
    vb_scalar_set(resource->type, &resource->constant, round(fraction * one));
    return true;
}

static bool parse_fill(const struct vb_shader_option *option, const char *word,
                       struct vb_resource *resource) {
    static const struct {
        const char *word;
        enum vb_contents contents;
    } fills[] = {{"zeros", VB_CONTENTS_ZERO},
                 {"zero", VB_CONTENTS_ZERO},
                 {"ramp", VB_CONTENTS_RAMP},
                 {"random", VB_CONTENTS_RANDOM}};
    struct vb_nearest nearest = {.typed = word};
    for (size_t i = 0; i < VB_COUNT(fills); i++) {
        resource->contents = fills[i].contents;
        if (!strcmp(word, fills[i].word))
            return true;
        vb_nearest_offer(&nearest, fills[i].word);
    }
    resource->contents = VB_CONTENTS_CONSTANT;
    if (parse_constant(word, resource))
        return true;
    if (nearest.distance <= 2)
        return vb_option_fail(option, "unknown contents \"%.100s\"; did you mean \"%s\"?", word,
                              nearest.best);
    return vb_option_fail(option, "\"%.100s\" is not zeros, ramp, random, @FILE or a %s%s", word,
                          resource->normalised ? "fraction that the image holds" : "value of type ",
                          resource->normalised ? "" : vb_scalars[resource->type].name);
}

bool vb_contents_read_file(const struct vb_shader_option *option, const char *name, struct vb_bytes *bytes) {
    if (!*name)
        return vb_option_fail(option, "a file's name must follow the @");
    if (!vb_input_read(option->loader, vb_option_path(option, name), VB_DATA_SIZE_LIMIT, bytes))
        return vb_fail_in(option->loader->error, option->where);
    return bytes->size || vb_option_fail(option, "%.400s is empty", name);
}

static bool fill_from_file(const struct vb_shader_option *option, const char *name,
                           struct vb_resource *resource) {
    if (!vb_contents_read_file(option, name, &resource->bytes))
        return false;
    uint64_t size = resource->bytes.size;
    if (resource->size && resource->size != size)
        return vb_option_fail(option, "%.400s has %" PRIu64 " bytes, but the size given is %" PRIu64 " bytes",
                              name, size, resource->size);
    resource->contents = VB_CONTENTS_BYTES;
    resource->size = size;
    return size % vb_scalars[resource->type].size == 0 ||
           vb_option_fail(option, "%.400s has %" PRIu64 " bytes, which is no whole number of %s", name, size,
                          vb_scalars[resource->type].name);
}

// Parses TYPE[SIZE]:WORD:WORD. A file comes last, so that its name may hold anything.
static bool parse_contents(const struct vb_shader_option *option, struct vb_resource *resource) {
    const char *at = option->values.list[0];
    if (*at == '@')
        return fill_from_file(option, at + 1, resource);
    size_t length = strcspn(at, "[:");
    if (!parse_type(option, vb_keep_format(option->loader, "%.*s", (int)length, at), resource))
        return false;
    at += length;
    if (*at == '[' && strchr(at, ']')) {
        length = strcspn(at, "]");
        if (!parse_extent(option, vb_keep_format(option->loader, "%.*s", (int)length - 1, at + 1), resource))
            return false;
        at += length + 1;
    } else if (resource->channels || strncmp(at, ":@", 2)) {
        return vb_option_fail(option, "a size must follow the type, as in f32[1024] or rgba8[640x480]");
    }
    for (bool filled = false; *at; at += length + 1) {
        length = strcspn(at + 1, ":");
        const char *word = vb_keep_format(option->loader, "%.*s", (int)length, at + 1);
        bool is_filter = resource->channels && vb_image_parse_word(option, word, resource);
        if (*at != ':' || (filled && !is_filter))
            return vb_option_fail(option, "\"%.100s\" is not expected; the form is TYPE[SIZE]:CONTENTS", at);
        if (*word == '@')
            return fill_from_file(option, at + 2, resource);
        if (!is_filter && !parse_fill(option, word, resource))
            return false;
        filled |= !is_filter;
    }
    return true;
}

const struct vb_resource *vb_contents_read(struct vb_shader_option *option) {
    if (!option->parsed.size && !vb_loader_failed(option->loader))
        parse_contents(option, &option->parsed);
    return &option->parsed;
}
