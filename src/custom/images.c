#include "custom/images.h"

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

bool vb_image_parse_extent(const struct vb_shader_option *option, const char *text, struct vb_resource *image,
                           uint64_t *count) {
    uint64_t width = 0, height = 0;
    const char *cross = strchr(text, 'x');
    if (!cross ||
        !vb_parse_count(vb_keep_format(option->loader, "%.*s", (int)(cross - text), text), &width) ||
        !vb_parse_count(cross + 1, &height) || !width || !height || VB_MAX(width, height) > MAX_IMAGE_SIDE)
        return vb_option_fail(option, "an image's size is [WIDTHxHEIGHT], each from 1 to %d, not [%.100s]",
                              MAX_IMAGE_SIDE, text);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    image->shape = (struct vb_shape){{height, width, image->channels}, image->channels > 1 ? 3 : 2};
    *count = width * height * image->channels;
    return true;
}

bool vb_image_parse_word(const struct vb_shader_option *option, const char *word, struct vb_resource *image) {
    (void)option;
    if (strcmp(word, "linear") && strcmp(word, "nearest"))
        return false;
    image->linear = !strcmp(word, "linear");
    return true;
}

const char *vb_contents_example(struct vb_loader *loader, const struct vb_binding *binding, bool realistic) {
    enum vb_scalar type = binding->element ? binding->element : VB_SCALAR_U32;
    // Zeros are the one integer that is sure to be a valid index or count.
    const char *fill = realistic && binding->element && vb_scalars[type].is_float ? ":random" : "";
    if (vb_binding_is_image(binding)) {
        const char *format = vb_format_name(binding->format);
        if (!format && vb_scalars[type].is_float)
            format = "rgba8";
        else if (!format)
            format = vb_scalars[type].is_signed ? "r32i" : "r32ui";
        return vb_keep_format(loader, "%s[%s]%s", format, realistic ? "512x512" : "1x1", fill);
    }
    uint64_t size = binding->least_size + binding->stride;
    if (realistic && binding->stride)
        size = VB_MAX(size, binding->least_size + VB_MIN(binding->stride * VB_MIB, 64 * VB_MIB));
    return vb_keep_format(loader, "%s[%s]%s", vb_scalars[type].name,
                          vb_show_count(VB_MAX(vb_div_up(size, vb_scalars[type].size), 1)).text, fill);
}
