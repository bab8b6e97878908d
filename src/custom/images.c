#include "custom/images.h"

// These are more than any device allows, and far from overflowing.
#define MAX_IMAGE_SIZE (1024 * VB_GIB)
enum { MAX_IMAGE_SIDE = 1 << 20 };

static const char *const formats[] = {
    [SpvImageFormatRgba32f] = "rgba32f",
    [SpvImageFormatRgba16f] = "rgba16f",
    [SpvImageFormatR32f] = "r32f",
    [SpvImageFormatRgba8] = "rgba8",
    [SpvImageFormatRgba8Snorm] = "rgba8_snorm",
    [SpvImageFormatRg32f] = "rg32f",
    [SpvImageFormatRg16f] = "rg16f",
    [SpvImageFormatR11fG11fB10f] = "r11f_g11f_b10f",
    [SpvImageFormatR16f] = "r16f",
    [SpvImageFormatRgba16] = "rgba16",
    [SpvImageFormatRgb10A2] = "rgb10_a2",
    [SpvImageFormatRg16] = "rg16",
    [SpvImageFormatRg8] = "rg8",
    [SpvImageFormatR16] = "r16",
    [SpvImageFormatR8] = "r8",
    [SpvImageFormatRgba16Snorm] = "rgba16_snorm",
    [SpvImageFormatRg16Snorm] = "rg16_snorm",
    [SpvImageFormatRg8Snorm] = "rg8_snorm",
    [SpvImageFormatR16Snorm] = "r16_snorm",
    [SpvImageFormatR8Snorm] = "r8_snorm",
    [SpvImageFormatRgba32i] = "rgba32i",
    [SpvImageFormatRgba16i] = "rgba16i",
    [SpvImageFormatRgba8i] = "rgba8i",
    [SpvImageFormatR32i] = "r32i",
    [SpvImageFormatRg32i] = "rg32i",
    [SpvImageFormatRg16i] = "rg16i",
    [SpvImageFormatRg8i] = "rg8i",
    [SpvImageFormatR16i] = "r16i",
    [SpvImageFormatR8i] = "r8i",
    [SpvImageFormatRgba32ui] = "rgba32ui",
    [SpvImageFormatRgba16ui] = "rgba16ui",
    [SpvImageFormatRgba8ui] = "rgba8ui",
    [SpvImageFormatR32ui] = "r32ui",
    [SpvImageFormatRgb10a2ui] = "rgb10_a2ui",
    [SpvImageFormatRg32ui] = "rg32ui",
    [SpvImageFormatRg16ui] = "rg16ui",
    [SpvImageFormatRg8ui] = "rg8ui",
    [SpvImageFormatR16ui] = "r16ui",
    [SpvImageFormatR8ui] = "r8ui",
    [SpvImageFormatR64ui] = "r64ui",
    [SpvImageFormatR64i] = "r64i",
};

const char *vb_format_name(uint32_t format) {
    return format < VB_COUNT(formats) ? formats[format] : NULL;
}

bool vb_format_parse(const char *name, struct vb_resource *image) {
    size_t i = 1;
    while (i < VB_COUNT(formats) && strcmp(name, formats[i]))
        i++;
    if (i == VB_COUNT(formats))
        return false;
    // A name is the channels, their width, and a suffix: "f", "i", "ui", "_snorm", or none for unorm.
    size_t channels = strspn(name, "rgba");
    int digits = (int)strspn(name + channels, "0123456789");
    const char *suffix = name + channels + digits;
    char type[8], letter = 'u';
    if (*suffix == 'f')
        letter = 'f';
    else if (*suffix == 'i' || *suffix == '_')
        letter = 'i';
    VB_FORMAT(type, "%c%.*s", letter, digits, name + channels);
    image->type = vb_scalar_named(type, strlen(type));
    image->channels = (uint32_t)channels;
    image->normalised = !*suffix || *suffix == '_';
    return image->type != VB_SCALAR_NONE;
}

// Splits a size into its sides, at commas if it has any, and otherwise at each "x" but that of max().
static struct vb_strings split_sides(struct vb_loader *loader, const char *text) {
    struct vb_strings sides = {0};
    vb_keep_split(loader, &sides, text);
    if (sides.count > 1)
        return sides;
    sides = (struct vb_strings){0};
    int depth = 0;
    for (const char *at = text;; at++) {
        depth += (*at == '(') - (*at == ')');
        bool ends_max = at - text >= 2 && !strncmp(at - 2, "max(", 4);
        if (*at && (*at != 'x' || depth > 0 || ends_max))
            continue;
        vb_keep_append(loader, &sides, vb_keep_format(loader, "%.*s", (int)(at - text), text));
        if (!*at)
            return sides;
        text = at + 1;
    }
}

static bool read_count(const struct vb_shader_option *option, const char *text, uint64_t most,
                       uint32_t *count) {
    uint64_t value = 0;
    if (!vb_option_number(option, VB_SCALAR_U64, text, &value) || !value || value > most)
        return false;
    *count = (uint32_t)value;
    return true;
}

// Sets the shape of an image from its sides, and returns its size in bytes. Mip levels have no common shape,
// so an image with several gets the shape of the first, which does not match its size.
static uint64_t measure_image(struct vb_resource *image) {
    struct vb_image_plan plan = vb_resource_image(image);
    uint64_t slices = VB_MAX(image->depth, image->layers), size = 0;
    uint32_t has_channels = image->channels > 1;
    if (slices)
        image->shape =
            (struct vb_shape){{slices, image->height, image->width, image->channels}, 3 + has_channels};
    else
        image->shape = (struct vb_shape){{image->height, image->width, image->channels}, 2 + has_channels};
    for (uint32_t level = 0; level < VB_MAX(image->levels, 1); level++)
        size += VB_MIN(vb_image_level_size(&plan, level), UINT64_MAX - size);
    return size;
}

bool vb_image_parse_extent(const struct vb_shader_option *option, const char *text, struct vb_resource *image,
                           uint64_t *count) {
    struct vb_strings sides = split_sides(option->loader, text);
    uint32_t lengths[3] = {0};
    bool ok = sides.count && sides.count <= VB_COUNT(lengths);
    for (size_t i = 0; ok && i < sides.count; i++)
        ok = read_count(option, sides.list[i], sides.count == 1 ? UINT32_MAX : MAX_IMAGE_SIDE, &lengths[i]);
    if (!ok)
        return vb_option_fail(option,
                              "an image's size is [WIDTHxHEIGHT] or [WIDTHxHEIGHTxDEPTH], each from 1 to %d, "
                              "and a texel buffer's is [LENGTH], not [%.100s]",
                              MAX_IMAGE_SIDE, text);
    if (sides.count == 1) {
        image->shape = (struct vb_shape){{lengths[0], image->channels}, image->channels > 1 ? 2 : 1};
        *count = (uint64_t)lengths[0] * image->channels;
        return true;
    }
    image->width = lengths[0];
    image->height = lengths[1];
    image->depth = lengths[2];
    *count = measure_image(image) / vb_scalars[image->type].size;
    return true;
}

static void set_levels(const struct vb_shader_option *option, const char *text, struct vb_resource *image) {
    uint32_t most = 0;
    for (uint32_t side = VB_MAX(VB_MAX(image->width, image->height), image->depth); side; side /= 2)
        most++;
    if (!strcmp(text, "all"))
        image->levels = most;
    else if (!read_count(option, text, most, &image->levels))
        vb_option_error(option, "for an image of this size, mips is \"all\" or from 1 to %u, not \"%.100s\"",
                        most, text);
}

static void set_layers(const struct vb_shader_option *option, const char *text, struct vb_resource *image) {
    if (image->depth)
        vb_option_error(option, "a 3D image has no layers; an array image is [WIDTHxHEIGHT]:layers=COUNT");
    else if (!read_count(option, text, MAX_IMAGE_SIDE, &image->layers))
        vb_option_error(option, "layers is from 1 to %d, not \"%.100s\"", MAX_IMAGE_SIDE, text);
}

bool vb_image_parse_word(const struct vb_shader_option *option, const char *word, struct vb_resource *image) {
    bool is_levels = !strncmp(word, "mips=", strlen("mips="));
    bool is_layers = !strncmp(word, "layers=", strlen("layers="));
    if (!is_levels && !is_layers && strcmp(word, "linear") && strcmp(word, "nearest"))
        return false;
    if (!image->width) {
        vb_option_error(option, "\"%.100s\" is only for an image, whose size is [WIDTHxHEIGHT]", word);
        return true;
    }
    if (is_levels)
        set_levels(option, strchr(word, '=') + 1, image);
    else if (is_layers)
        set_layers(option, strchr(word, '=') + 1, image);
    else
        image->linear = !strcmp(word, "linear");
    image->size = measure_image(image);
    if (image->size > MAX_IMAGE_SIZE)
        vb_option_error(option, "it is larger than the limit of %s", vb_show_bytes(MAX_IMAGE_SIZE).text);
    return true;
}

const char *vb_binding_kind(struct vb_loader *loader, const struct vb_binding *binding) {
    static const char *const views[] = {
        [VB_VIEW_2D] = "", [VB_VIEW_2D_ARRAY] = "layered ", [VB_VIEW_3D] = "3D ", [VB_VIEW_CUBE] = "cube "};
    static const char *const types[] = {[VB_DESCRIPTOR_STORAGE_BUFFER] = "storage buffer",
                                        [VB_DESCRIPTOR_UNIFORM_BUFFER] = "uniform block",
                                        [VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage texel buffer",
                                        [VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform texel buffer",
                                        [VB_DESCRIPTOR_STORAGE_IMAGE] = "storage image",
                                        [VB_DESCRIPTOR_SAMPLED_IMAGE] = "sampled image",
                                        [VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "sampled image",
                                        [VB_DESCRIPTOR_SAMPLER] = "sampler"};
    const char *kind = vb_keep_format(loader, "%s%s", views[binding->view], types[binding->type]);
    if (binding->is_array && binding->count)
        kind =
            vb_keep_format(loader, "array of %u %s%s", binding->count, kind, binding->count > 1 ? "s" : "");
    else if (binding->is_array)
        kind = vb_keep_format(loader, "run-time array of %ss", kind);
    return binding->type == VB_DESCRIPTOR_SAMPLER ? vb_keep_format(loader, "%s, which needs no flag", kind)
                                                  : kind;
}

const char *vb_contents_example(struct vb_loader *loader, const struct vb_binding *binding, bool realistic) {
    // The smallest and the realistic size of each kind of image.
    static const char *const sizes[][2] = {[VB_VIEW_2D] = {"[1x1]", "[512x512]"},
                                           [VB_VIEW_2D_ARRAY] = {"[1x1]", "[512x512]:layers=1"},
                                           [VB_VIEW_3D] = {"[1x1x1]", "[64x64x64]"},
                                           [VB_VIEW_CUBE] = {"[1x1]:layers=6", "[256x256]:layers=6"}};
    enum vb_scalar type = binding->element ? binding->element : VB_SCALAR_U32;
    // Zeros are the one integer that is sure to be a valid index or count.
    const char *fill = realistic && binding->element && vb_scalars[type].is_float ? ":random" : "";
    if (vb_binding_is_image(binding) || vb_binding_is_texel_buffer(binding)) {
        const char *format = vb_format_name(binding->format), *size = sizes[binding->view][realistic];
        if (!format && vb_scalars[type].is_float)
            format = "rgba8";
        else if (!format)
            format = vb_scalars[type].is_signed ? "r32i" : "r32ui";
        if (vb_binding_is_texel_buffer(binding))
            size = realistic ? "[64Ki]" : "[1]"; // every device allows 64 Ki texels
        return vb_keep_format(loader, "%s%s%s", format, size, fill);
    }
    uint64_t size = binding->least_size + binding->stride;
    if (realistic && binding->stride)
        size = VB_MAX(size, binding->least_size + VB_MIN(binding->stride * VB_MIB, 64 * VB_MIB));
    return vb_keep_format(loader, "%s[%s]%s", vb_scalars[type].name,
                          vb_show_count(VB_MAX(vb_div_up(size, vb_scalars[type].size), 1)).text, fill);
}
