#include "custom/contents.h"

#include "base/match.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Beyond any device, and far from overflowing.
#define LARGEST (1024 * VB_GIB)
enum { LONGEST_SIDE = 1 << 20 };

// As SPIR-V numbers them.
static const char *const formats[] = {NULL,        "rgba32f",      "rgba16f",
                                      "r32f",      "rgba8",        "rgba8_snorm",
                                      "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                      "r16f",      "rgba16",       "rgb10_a2",
                                      "rg16",      "rg8",          "r16",
                                      "r8",        "rgba16_snorm", "rg16_snorm",
                                      "rg8_snorm", "r16_snorm",    "r8_snorm",
                                      "rgba32i",   "rgba16i",      "rgba8i",
                                      "r32i",      "rg32i",        "rg16i",
                                      "rg8i",      "r16i",         "r8i",
                                      "rgba32ui",  "rgba16ui",     "rgba8ui",
                                      "r32ui",     "rgb10_a2ui",   "rg32ui",
                                      "rg16ui",    "rg8ui",        "r16ui",
                                      "r8ui",      "r64ui",        "r64i"};

const char *vb_format_name(uint32_t format) {
    return format < VB_COUNT(formats) ? formats[format] : NULL;
}

bool vb_format_parse(const char *name, struct vb_resource *image) {
    size_t i = 1;
    while (i < VB_COUNT(formats) && strcmp(name, formats[i]))
        i++;
    if (i == VB_COUNT(formats))
        return false;
    size_t channels = strspn(name, "rgba");
    int digits = (int)strspn(name + channels, "0123456789");
    const char *suffix = name + channels + digits;
    char type[8];
    VB_FORMAT(type, "%c%.*s",
              *suffix == 'f'                     ? 'f'
              : *suffix == 'i' || *suffix == '_' ? 'i'
                                                 : 'u',
              digits, name + channels);
    image->type = vb_scalar_named(type, strlen(type));
    image->channels = (uint32_t)channels;
    image->normalised = !*suffix || *suffix == '_';
    return image->type != VB_SCALAR_NONE;
}

static bool parse_type(struct vb_description *all, const struct vb_statement *said, const char *name,
                       struct vb_resource *made) {
    made->type = vb_scalar_named(name, strlen(name));
    if (made->type || vb_format_parse(name, made))
        return true;
    if (vb_path_kind(vb_said_path(all, said, said->values.list[0])) == VB_PATH_FILE)
        return vb_refuse(all, said, "a file's name needs an @ before it: @%.400s", said->values.list[0]);
    return vb_refuse(all, said,
                     "\"%.100s\" is not a type. A buffer holds f16, f32, f64, i8 to i64 or u8 to u64, as in "
                     "f32[1024]:random; an image has one of GLSL's unpacked formats, as in rgba8[640x480]",
                     name);
}

static bool parse_extent(struct vb_description *all, const struct vb_statement *said, const char *text,
                         struct vb_resource *made) {
    uint64_t count = 0, height = 0;
    if (made->channels) {
        const char *cross = strchr(text, 'x');
        if (!cross || !vb_parse_count(vb_keep_format(all, "%.*s", (int)(cross - text), text), &count) ||
            !vb_parse_count(cross + 1, &height) || !count || !height || VB_MAX(count, height) > LONGEST_SIDE)
            return vb_refuse(all, said, "an image's size is [WIDTHxHEIGHT], each from 1 to %d, not [%.100s]",
                             LONGEST_SIDE, text);
        made->width = (uint32_t)count;
        made->height = (uint32_t)height;
        count *= height * made->channels;
    } else if (!vb_parse_count(text, &count) || !count) {
        return vb_refuse(all, said,
                         "a buffer's length is a count from 1 up, such as 4096, 1Mi or 2^20, not \"%.100s\"",
                         text);
    }
    made->size = vb_mul(count, vb_scalars[made->type].size);
    return made->size <= LARGEST ||
           vb_refuse(all, said, "it is larger than the limit of %s", vb_show_bytes(LARGEST).text);
}

// A normalised image takes the fraction that the shader will read.
static bool parse_constant(const char *word, struct vb_resource *made) {
    if (!made->normalised)
        return vb_scalar_parse(made->type, word, &made->constant);
    const struct vb_scalar_type *type = &vb_scalars[made->type];
    double fraction, one = ldexp(1, 8 * (int)type->size - type->is_signed) - 1;
    if (!vb_scalar_parse(VB_SCALAR_F64, word, &fraction) || !(fraction <= 1 && fraction >= -type->is_signed))
        return false;
    vb_scalar_set(made->type, &made->constant, round(fraction * one));
    return true;
}

static bool parse_fill(struct vb_description *all, const struct vb_statement *said, const char *word,
                       struct vb_resource *made) {
    static const struct {
        const char *word;
        enum vb_contents contents;
    } fills[] = {{"zeros", VB_CONTENTS_ZERO},
                 {"zero", VB_CONTENTS_ZERO},
                 {"ramp", VB_CONTENTS_RAMP},
                 {"random", VB_CONTENTS_RANDOM}};
    struct vb_nearest nearest = {.typed = word};
    for (size_t i = 0; i < VB_COUNT(fills); i++) {
        made->contents = fills[i].contents;
        if (!strcmp(word, fills[i].word))
            return true;
        vb_nearest_offer(&nearest, fills[i].word);
    }
    made->contents = VB_CONTENTS_CONSTANT;
    if (parse_constant(word, made))
        return true;
    if (nearest.distance <= 2)
        return vb_refuse(all, said, "unknown contents \"%.100s\"; did you mean \"%s\"?", word, nearest.best);
    return vb_refuse(all, said, "\"%.100s\" is not zeros, ramp, random, @FILE or a %s%s", word,
                     made->normalised ? "fraction that the image holds" : "value of type ",
                     made->normalised ? "" : vb_scalars[made->type].name);
}

static bool read_data(struct vb_description *all, const struct vb_statement *said, const char *name,
                      struct vb_bytes *bytes) {
    if (!*name)
        return vb_refuse(all, said, "a file's name must follow the @");
    if (!vb_input_read(all, vb_said_path(all, said, name), VB_DATA_SIZE_LIMIT, bytes))
        return vb_fail(all->error, all->error->code, "%.400s: %s", said->where, all->error->message);
    return bytes->size || vb_refuse(all, said, "%.400s is empty", name);
}

static bool fill_from_file(struct vb_description *all, const struct vb_statement *said, const char *name,
                           struct vb_resource *made) {
    if (!read_data(all, said, name, &made->bytes))
        return false;
    uint64_t size = made->bytes.size;
    if (made->size && made->size != size)
        return vb_refuse(all, said, "%.400s has %" PRIu64 " bytes, but the size given is %" PRIu64 " bytes",
                         name, size, made->size);
    made->contents = VB_CONTENTS_BYTES;
    made->size = size;
    return size % vb_scalars[made->type].size == 0 ||
           vb_refuse(all, said, "%.400s has %" PRIu64 " bytes, which is no whole number of %s", name, size,
                     vb_scalars[made->type].name);
}

// TYPE[SIZE]:WORD:WORD. A file comes last, so that its name may hold anything.
static bool parse_contents(struct vb_description *all, const struct vb_statement *said,
                           struct vb_resource *made) {
    const char *at = said->values.list[0];
    if (*at == '@')
        return fill_from_file(all, said, at + 1, made);
    size_t length = strcspn(at, "[:");
    if (!parse_type(all, said, vb_keep_format(all, "%.*s", (int)length, at), made))
        return false;
    at += length;
    if (*at == '[' && strchr(at, ']')) {
        length = strcspn(at, "]");
        if (!parse_extent(all, said, vb_keep_format(all, "%.*s", (int)length - 1, at + 1), made))
            return false;
        at += length + 1;
    } else if (made->channels || strncmp(at, ":@", 2)) {
        return vb_refuse(all, said, "a size must follow the type, as in f32[1024] or rgba8[640x480]");
    }
    for (bool filled = false; *at; at += length + 1) {
        length = strcspn(at + 1, ":");
        const char *word = vb_keep_format(all, "%.*s", (int)length, at + 1);
        bool is_filter = made->channels && (!strcmp(word, "linear") || !strcmp(word, "nearest"));
        if (*at != ':' || (filled && !is_filter))
            return vb_refuse(all, said, "\"%.100s\" is not expected; the form is TYPE[SIZE]:CONTENTS", at);
        if (*word == '@')
            return fill_from_file(all, said, at + 2, made);
        if (is_filter)
            made->linear = *word == 'l';
        else if (!parse_fill(all, said, word, made))
            return false;
        filled |= !is_filter;
    }
    return true;
}

const struct vb_resource *vb_contents_read(struct vb_description *all, struct vb_statement *said) {
    said->used = true;
    if (said->read)
        return said->read;
    said->read = vb_keep(all, calloc(1, sizeof *said->read));
    return said->read && parse_contents(all, said, said->read) ? said->read : NULL;
}

static bool parse_bound(const char *text, size_t length, double *bound) {
    char number[64];
    VB_FORMAT(number, "%.*s", (int)length, text);
    return length < sizeof number && vb_scalar_parse(VB_SCALAR_F64, number, bound) && isfinite(*bound) &&
           *bound >= 0;
}

bool vb_tolerance_parse(const char *text, struct vb_tolerance *tolerance) {
    tolerance->absolute = tolerance->relative = 0;
    if (!strchr(text, '='))
        return parse_bound(text, strlen(text), &tolerance->absolute) &&
               parse_bound(text, strlen(text), &tolerance->relative);
    for (;; text++) {
        size_t length = strcspn(text, ",");
        double *bound = !strncmp(text, "abs=", 4)   ? &tolerance->absolute
                        : !strncmp(text, "rel=", 4) ? &tolerance->relative
                                                    : NULL;
        if (!bound || !parse_bound(text + 4, length - 4, bound))
            return false;
        text += length;
        if (!*text)
            return true;
    }
}

// @FILE or @FILE:TYPE:TOLERANCE. A name that a file has is never taken apart.
static bool parse_expectation(struct vb_description *all, const struct vb_statement *said,
                              struct vb_resource *made) {
    const char *name = said->values.list[0];
    if (*name++ != '@')
        return vb_refuse(all, said, "a file's name needs an @ before it: @%.400s", name - 1);
    const char *last = strrchr(name, ':');
    if (last && vb_path_kind(vb_said_path(all, said, name)) == VB_PATH_MISSING) {
        const char *type = last;
        while (type > name && type[-1] != ':')
            type--;
        made->tolerance.type = type > name ? vb_scalar_named(type, (size_t)(last - type)) : VB_SCALAR_NONE;
        bool has_bound = vb_tolerance_parse(last + 1, &made->tolerance);
        if (made->tolerance.type && has_bound)
            name = vb_keep_format(all, "%.*s", (int)(type - 1 - name), name);
        else if (made->tolerance.type || has_bound || vb_scalar_named(last + 1, strlen(last + 1)))
            return vb_refuse(all, said,
                             "a type and a tolerance come together, as in @FILE:f32:1e-5 or "
                             "@FILE:f32:abs=1e-6,rel=1e-3, not \"%.200s\"",
                             name);
    }
    VB_COPY(made->expected_from, vb_path_name(name));
    return read_data(all, said, name, &made->expected);
}

bool vb_expectation_read(struct vb_description *all, struct vb_statement *said,
                         struct vb_resource *resource) {
    said->used = true;
    if (!said->read) {
        said->read = vb_keep(all, calloc(1, sizeof *said->read));
        if (!said->read || !parse_expectation(all, said, said->read))
            return false;
    }
    const struct vb_resource *read = said->read;
    if (read->expected.size != resource->size)
        return vb_refuse(all, said, "%s has %" PRIu64 " bytes, but %s has %" PRIu64, read->expected_from,
                         read->expected.size, resource->channels ? "the image" : "the buffer",
                         resource->size);
    if (resource->size % vb_scalars[read->tolerance.type].size)
        return vb_refuse(all, said, "%" PRIu64 " bytes are no whole number of %s", resource->size,
                         vb_scalars[read->tolerance.type].name);
    resource->expected = read->expected;
    resource->tolerance = read->tolerance;
    VB_COPY(resource->expected_from, read->expected_from);
    return true;
}
