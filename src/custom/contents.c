// Parses the contents of a buffer or an image, such as "f32[1Mi]:random" or "@in.npy".
#include "custom/contents.h"

#include "custom/fills.h"
#include "custom/images.h"

#include <inttypes.h>
#include <stdlib.h>

// This is more than any device holds, and far from overflowing.
#define MAX_RESOURCE_SIZE (1024 * VB_GIB)

static bool decode_file(const struct vb_shader_option *option, const char *name, struct vb_resource *file) {
    struct vb_error *error = option->loader->error;
    if (vb_path_has_extension(name, ".npz") && file->size >= 2 && !memcmp(file->bytes.data, "PK", 2))
        return vb_option_fail(
            option, "%.400s is an archive of arrays; unzip it, and give one of its .npy files", name);
    if (!vb_npy_detect(file->bytes.data, file->size) && !vb_path_has_extension(name, ".npy"))
        return true;
    struct vb_npy array;
    if (!vb_npy_decode(&array, file->bytes.data, file->size, error))
        return vb_fail(error, error->code, "%.200s: %.400s: %s", option->where, name, error->message);
    if (array.converted && !vb_keep(option->loader, array.converted))
        return false;
    file->type = array.type;
    file->shape = array.shape;
    file->size = array.size;
    file->bytes = (struct vb_bytes){array.data, array.size};
    return true;
}

const struct vb_resource *vb_contents_read_file(struct vb_shader_option *option, const char *name) {
    if (option->parsed.size)
        return &option->parsed;
    struct vb_resource file = {.contents = VB_CONTENTS_BYTES};
    if (!*name)
        vb_option_error(option, "a file's name must follow the @");
    if (vb_loader_failed(option->loader))
        return NULL;
    if (!vb_input_read(option->loader, vb_option_path(option, name), VB_DATA_SIZE_LIMIT, &file.bytes)) {
        (void)vb_fail_in(option->loader->error, option->where);
        return NULL;
    }
    file.size = file.bytes.size;
    if (!file.size)
        vb_option_error(option, "%.400s is empty", name);
    if (!file.size || !decode_file(option, name, &file))
        return NULL;
    option->parsed = file;
    return &option->parsed;
}

bool vb_contents_file_holds(const struct vb_resource *file, enum vb_scalar type) {
    bool holds_bits = file->type == VB_SCALAR_U16 || file->type == VB_SCALAR_I16;
    return !file->type || file->type == type || (type == VB_SCALAR_BF16 && holds_bits);
}

bool vb_contents_check_shape(const struct vb_shader_option *option, const char *name,
                             const struct vb_resource *file, const struct vb_shape *given) {
    if (given->count < 2 || given->count != file->shape.count ||
        !memcmp(given->lengths, file->shape.lengths, given->count * sizeof *given->lengths))
        return true;
    return vb_option_fail(option, "%.400s has the shape %s, but %s is needed", name,
                          vb_show_shape(&file->shape).text, vb_show_shape(given).text);
}

static bool parse_type(const struct vb_shader_option *option, const char *name,
                       struct vb_resource *resource) {
    size_t length = strlen(name);
    if (*name == '{' && name[length - 1] == '}')
        return vb_fill_parse_struct(option, vb_keep_format(option->loader, "%.*s", (int)length - 2, name + 1),
                                    resource);
    if (*name == '{')
        return vb_option_fail(option, "an array of structs has the form {MEMBER,MEMBER}[COUNT], in quotes");
    resource->type = vb_scalar_named(name, length);
    if (resource->type || vb_format_parse(name, resource))
        return true;
    if (vb_path_kind(vb_option_path(option, option->values.list[0])) == VB_PATH_FILE)
        return vb_option_fail(option, "a file's name needs an @ before it: @%.400s", option->values.list[0]);
    return vb_option_fail(
        option,
        "\"%.100s\" is not a type. A buffer holds f16, bf16, f32, f64, i8 to i64 or u8 to u64, as in "
        "f32[1024]:random; an image has one of GLSL's unpacked formats, as in rgba8[640x480]",
        name);
}

// A buffer's length may be several counts, as in f32[M,K]. They give a .npy file its shape.
static bool parse_shape(const struct vb_shader_option *option, const char *text, struct vb_shape *shape) {
    struct vb_strings lengths = vb_fill_split(option->loader, text, ',');
    if (lengths.count > VB_MAX_DIMENSIONS)
        return vb_option_fail(option, "a buffer has at most %d dimensions", VB_MAX_DIMENSIONS);
    for (shape->count = 0; shape->count < lengths.count; shape->count++)
        if (!vb_fill_parse_count(option, lengths.list[shape->count], &shape->lengths[shape->count]))
            return false;
    return !vb_loader_failed(option->loader);
}

static bool parse_extent(const struct vb_shader_option *option, const char *text,
                         struct vb_resource *resource) {
    uint64_t count = 0;
    if (resource->channels) {
        if (!vb_image_parse_extent(option, text, resource, &count))
            return false;
    } else {
        if (!parse_shape(option, text, &resource->shape))
            return false;
        count = vb_shape_elements(&resource->shape);
    }
    struct vb_pattern plain;
    resource->size = vb_mul(count, vb_contents_layout(resource, &plain)->stride);
    return resource->size <= MAX_RESOURCE_SIZE ||
           vb_option_fail(option, "it is larger than the limit of %s", vb_show_bytes(MAX_RESOURCE_SIZE).text);
}

// Parses TYPE or TYPE[SIZE].
static bool parse_head(const struct vb_shader_option *option, const char *text,
                       struct vb_resource *resource) {
    const char *members_end = *text == '{' ? strrchr(text, '}') : NULL;
    const char *size = members_end ? members_end : text;
    size += strcspn(size, "[");
    if (!parse_type(option, vb_keep_format(option->loader, "%.*s", (int)(size - text), text), resource))
        return false;
    int length = (int)strlen(size);
    if (length && size[length - 1] != ']')
        return vb_option_fail(option, "\"%.100s\" is not expected; the form is TYPE[SIZE]:CONTENTS", size);
    return !length ||
           parse_extent(option, vb_keep_format(option->loader, "%.*s", length - 2, size + 1), resource);
}

static bool fail_no_size(const struct vb_shader_option *option) {
    return vb_option_fail(option, "a size must follow the type, as in f32[1024] or rgba8[640x480]");
}

// An array holds an image as (height, width, channels). One channel needs no dimension.
static bool take_image_size(const struct vb_shader_option *option, const struct vb_resource *file,
                            struct vb_resource *image) {
    struct vb_shape sides = file->shape;
    if (!sides.count)
        return fail_no_size(option);
    bool has_channels = image->channels > 1 || (sides.count > 2 && sides.lengths[sides.count - 1] == 1);
    if (has_channels && sides.lengths[--sides.count] != image->channels)
        return vb_option_fail(option, "the file's shape %s does not end in the image's %" PRIu32 " channels",
                              vb_show_shape(&file->shape).text, image->channels);
    struct vb_phrase text = {""};
    for (uint32_t i = sides.count; i--;)
        VB_EXTEND(text.text, "%" PRIu64 "%s", sides.lengths[i], i ? "x" : "");
    return parse_extent(option, text.text, image);
}

static bool fill_from_file(const struct vb_shader_option *option, const char *name,
                           const struct vb_resource *file, struct vb_resource *resource) {
    if (!resource->type)
        resource->type = file->type;
    const char *type = vb_scalars[resource->type].name;
    if (!vb_contents_file_holds(file, resource->type))
        return vb_option_fail(option, "%.400s holds %s, not %s; convert it with astype() before saving it",
                              name, vb_scalars[file->type].name, type);
    if (resource->size && resource->size != file->size)
        return vb_option_fail(option, "%.400s has %" PRIu64 " bytes, but the size given is %" PRIu64 " bytes",
                              name, file->size, resource->size);
    if (!vb_contents_check_shape(option, name, file, &resource->shape))
        return false;
    resource->contents = VB_CONTENTS_BYTES;
    resource->bytes = file->bytes;
    resource->size = file->size;
    if (resource->shape.count < 2)
        resource->shape = file->shape;
    return file->size % vb_scalars[resource->type].size == 0 ||
           vb_option_fail(option, "%.400s has %" PRIu64 " bytes, which is no whole number of %s", name,
                          file->size, type);
}

// The words that describe an image are applied first, because they may change its size.
static bool parse_words(struct vb_shader_option *option, struct vb_strings words,
                        struct vb_resource *resource) {
    const char *last = words.count ? words.list[words.count - 1] : "", *fill = NULL;
    const struct vb_resource *file = *last == '@' ? vb_contents_read_file(option, last + 1) : NULL;
    if (vb_loader_failed(option->loader))
        return false;
    if (resource->channels && !resource->size && !(file && take_image_size(option, file, resource)))
        return fail_no_size(option);
    for (size_t i = 0; i < words.count; i++) {
        if (resource->channels && *words.list[i] != '@' &&
            vb_image_parse_word(option, words.list[i], resource))
            continue;
        if (resource->contents == VB_CONTENTS_MEMBERS)
            return vb_option_fail(option,
                                  "a struct's contents go after each member, as in {f16:1,u8[16]:random}");
        if (fill)
            return vb_option_fail(option, "\":%.100s\" is not expected; the form is TYPE[SIZE]:CONTENTS",
                                  words.list[i]);
        fill = words.list[i];
    }
    if (file)
        return fill_from_file(option, last + 1, file, resource);
    if (fill && !vb_fill_parse(option, fill, resource))
        return false;
    return resource->size || fail_no_size(option);
}

bool vb_contents_parse(struct vb_shader_option *option, const char *text, struct vb_resource *resource) {
    struct vb_strings words = vb_fill_split(option->loader, text, ':');
    if (vb_loader_failed(option->loader))
        return false;
    if (*text == '@')
        return parse_words(option, words, resource);
    return parse_head(option, words.list[0], resource) &&
           parse_words(option, (struct vb_strings){words.list + 1, words.count - 1}, resource);
}

const struct vb_resource *vb_contents_read(struct vb_shader_option *option) {
    static const struct vb_resource none;
    struct vb_resource *resource = vb_keep(option->loader, calloc(1, sizeof *resource));
    if (!resource)
        return &none;
    vb_contents_parse(option, option->values.list[0], resource);
    return resource;
}

void vb_contents_check_binding(const struct vb_shader_option *option, const struct vb_binding *binding,
                               const struct vb_resource *resource) {
    const struct vb_scalar_type *reads = &vb_scalars[binding->element], *holds = &vb_scalars[resource->type];
    const char *text = option->values.list[0];
    // Shaders often unpack narrow values from wider integers, so only other differences are mistakes.
    bool is_unpacked = !reads->is_float && holds->size <= reads->size;
    if (*text == '@' && option->parsed.type && binding->element && reads != holds && !is_unpacked)
        vb_option_error(option,
                        "%.200s holds %s, but the shader reads %s; convert it with astype(), or write "
                        "%s:%.200s to bind its bytes as they are",
                        text + 1, holds->name, reads->name, holds->name, text);
    uint64_t stride = binding->stride;
    if (*text != '{' || resource->contents != VB_CONTENTS_MEMBERS || !stride ||
        (binding->element && stride == reads->size))
        return;
    const struct vb_pattern *pattern = resource->bytes.data;
    if (pattern->stride % stride)
        vb_note(option->loader,
                "%.200s: its structs have %" PRIu64 " bytes, but the shader's array has a stride of %" PRIu64
                "; add a member such as u8[2] wherever the shader has padding",
                option->where, pattern->stride, stride);
}
