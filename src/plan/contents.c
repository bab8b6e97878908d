// Fills a shader job's resource with its initial contents, and compares its final ones with those expected.
#include "plan/shader_job.h"

#include "base/file.h"
#include "base/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const struct vb_pattern *vb_contents_layout(const struct vb_resource *resource, struct vb_pattern *plain) {
    static const enum vb_fill fills[] = {[VB_CONTENTS_CONSTANT] = VB_FILL_CONSTANT,
                                         [VB_CONTENTS_RAMP] = VB_FILL_RAMP,
                                         [VB_CONTENTS_RANDOM] = VB_FILL_RANDOM,
                                         [VB_CONTENTS_BYTES] = VB_FILL_ZERO};
    if (resource->contents == VB_CONTENTS_MEMBERS)
        return resource->bytes.data;
    enum vb_scalar type = resource->type ? resource->type : VB_SCALAR_U8;
    plain->stride = vb_scalars[type].size;
    plain->count = 1;
    plain->members[0] = (struct vb_pattern_member){
        .type = type, .fill = fills[resource->contents], .count = 1, .bits = resource->constant};
    return plain;
}

void vb_contents_fill(const struct vb_resource *resource, uint32_t seed, void *data) {
    struct vb_pattern plain;
    if (resource->contents == VB_CONTENTS_BYTES)
        memcpy(data, resource->bytes.data, resource->size);
    else
        vb_pattern_fill(vb_contents_layout(resource, &plain),
                        vb_hash(seed, resource->name, strlen(resource->name)), data, resource->size);
}

bool vb_contents_equal(const struct vb_resource *a, const struct vb_resource *b) {
    if (a->size != b->size || a->contents != b->contents || a->width != b->width || a->height != b->height)
        return false;
    if (a->depth != b->depth || VB_MAX(a->layers, 1) != VB_MAX(b->layers, 1) ||
        VB_MAX(a->levels, 1) != VB_MAX(b->levels, 1))
        return false;
    if (a->contents == VB_CONTENTS_BYTES || a->contents == VB_CONTENTS_MEMBERS)
        return a->bytes.size == b->bytes.size &&
               (a->bytes.data == b->bytes.data || !memcmp(a->bytes.data, b->bytes.data, a->bytes.size));
    return a->contents == VB_CONTENTS_ZERO || (a->type == b->type && a->constant == b->constant);
}

void vb_contents_describe(const struct vb_resource *resource, struct vb_text *text) {
    struct vb_pattern plain;
    if (resource->contents == VB_CONTENTS_BYTES)
        vb_text_add(text, "file");
    else
        vb_pattern_describe(vb_contents_layout(resource, &plain), text);
}

bool vb_contents_write(const struct vb_resource *resource, const void *data, const char *path,
                       struct vb_error *error) {
    if (!vb_path_has_extension(path, ".npy"))
        return vb_file_replace(path, data, resource->size, error);
    struct vb_pattern plain;
    const struct vb_pattern *layout = vb_contents_layout(resource, &plain);
    struct vb_shape shape = resource->shape;
    if (!shape.count || vb_mul(vb_shape_elements(&shape), layout->stride) != resource->size)
        shape = (struct vb_shape){{resource->size / layout->stride}, 1};
    struct vb_text type = {0}, file = {0};
    if (layout->count > 1 || layout->members[0].count > 1)
        vb_pattern_add_npy_type(layout, &type);
    else
        vb_text_add(&type, "%s", vb_npy_type(layout->members[0].type).text);
    vb_npy_add_header(&file, vb_text_string(&type), &shape);
    vb_text_append(&file, data, resource->size);
    bool ok = type.failed || file.failed ? vb_fail_memory(error)
                                         : vb_file_replace(path, file.data, file.length, error);
    vb_text_free(&type);
    vb_text_free(&file);
    return ok;
}

static bool is_within(const struct vb_tolerance *tolerance, const uint8_t *got, const uint8_t *wanted) {
    enum vb_scalar type = tolerance->type;
    double a = vb_scalar_get(type, got), b = vb_scalar_get(type, wanted), distance = fabs(a - b);
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    if (!vb_scalars[type].is_float) {
        uint64_t bias = vb_scalars[type].is_signed ? UINT64_C(1) << 63 : 0;
        uint64_t x = vb_scalar_widen(type, got) ^ bias, y = vb_scalar_widen(type, wanted) ^ bias;
        distance = (double)(x > y ? x - y : y - x);
    }
    return distance <= tolerance->absolute + tolerance->relative * fabs(b);
}

static struct vb_word show(enum vb_scalar type, const uint8_t *at) {
    struct vb_word word;
    if (vb_scalars[type].is_float)
        VB_FORMAT(word.text, "%.*g", type == VB_SCALAR_F64 ? 17 : 9, vb_scalar_get(type, at));
    else if (vb_scalars[type].is_signed)
        VB_FORMAT(word.text, "%" PRId64, (int64_t)vb_scalar_widen(type, at));
    else
        VB_FORMAT(word.text, "%" PRIu64, vb_scalar_widen(type, at));
    return word;
}

struct difference {
    uint64_t count, differing;
    uint64_t first; // the offset of the first value that differs
    const struct vb_pattern_member *member;
};

// A tolerance without a type asks for equal bytes.
static void compare_member(const struct vb_resource *resource, const uint8_t *got, uint64_t stride,
                           const struct vb_pattern_member *member, const struct vb_tolerance *tolerance,
                           struct difference *difference) {
    const uint8_t *wanted = resource->expected.data;
    size_t size = vb_scalars[member->type].size;
    for (uint64_t start = member->offset; start < resource->size; start += stride)
        for (uint64_t at = start; at < start + member->count * size; at += size) {
            difference->count++;
            if (!memcmp(got + at, wanted + at, size))
                continue;
            if (tolerance->type && is_within(tolerance, got + at, wanted + at))
                continue;
            if (!difference->differing || at < difference->first) {
                difference->first = at;
                difference->member = member;
            }
            difference->differing++;
        }
}

// A struct's tolerance applies to its floats. Any other resource is compared as the tolerance's type.
static const struct vb_pattern *compared_layout(const struct vb_resource *resource,
                                                struct vb_pattern *plain) {
    const struct vb_pattern *layout = vb_contents_layout(resource, plain);
    if (layout->count > 1)
        return layout;
    struct vb_resource flat = {.type = resource->tolerance.type ? resource->tolerance.type : resource->type};
    if (resource->size % vb_scalars[flat.type].size)
        flat.type = VB_SCALAR_U8;
    return vb_contents_layout(&flat, plain);
}

bool vb_contents_verify(const struct vb_resource *resource, const void *data, struct vb_error *error) {
    const uint8_t *got = data, *wanted = resource->expected.data;
    if (!wanted || !memcmp(got, wanted, resource->size))
        return true;
    struct vb_pattern plain;
    const struct vb_pattern *layout = compared_layout(resource, &plain);
    struct difference difference = {0};
    bool tolerant = false;
    for (const struct vb_pattern_member *at = layout->members; at < layout->members + layout->count; at++) {
        struct vb_tolerance tolerance = resource->tolerance;
        bool applies = layout->count > 1 ? vb_scalars[at->type].is_float : at->type == tolerance.type;
        tolerance.type = tolerance.type && applies ? at->type : VB_SCALAR_NONE;
        tolerant |= tolerance.type != VB_SCALAR_NONE;
        compare_member(resource, got, layout->stride, at, &tolerance, &difference);
    }
    if (!difference.member)
        return true;
    enum vb_scalar type = difference.member->type;
    uint64_t first = difference.first;
    struct vb_phrase place = vb_phrase("%s index %" PRIu64, vb_scalars[type].name, first / layout->stride);
    if (layout->count > 1)
        place = vb_phrase("the %s at byte %" PRIu64 " of struct %" PRIu64, vb_scalars[type].name,
                          first % layout->stride, first / layout->stride);
    return vb_wrong(error, "%s %s has %s at %s, where %s has %s; %" PRIu64 " of %" PRIu64 " values differ%s",
                    resource->width ? "image" : "buffer", resource->name, show(type, got + first).text,
                    place.text, resource->expected_from[0] ? resource->expected_from : "what is expected",
                    show(type, wanted + first).text, difference.differing, difference.count,
                    tolerant ? " beyond the tolerance" : "");
}
