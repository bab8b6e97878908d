// Fills a shader job's resource with its initial contents, and compares its final ones with those expected.
#include "plan/shader_job.h"

#include "base/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void set_random(enum vb_scalar type, uint8_t *at, uint64_t *state) {
    if (!vb_scalars[type].is_float) {
        uint64_t bits = vb_random(state) & (type == VB_SCALAR_BOOL ? 1 : UINT64_MAX);
        memcpy(at, &bits, vb_scalars[type].size);
        return;
    }
    // Rounding to a narrow type can give 1, which is outside the range.
    do
        vb_scalar_set(type, at, (double)(vb_random(state) >> 11) * 0x1p-53);
    while (vb_scalar_get(type, at) >= 1);
}

void vb_contents_fill(const struct vb_resource *resource, uint32_t seed, void *data) {
    if (resource->contents == VB_CONTENTS_BYTES) {
        memcpy(data, resource->bytes.data, resource->size);
        return;
    }
    memset(data, 0, resource->size);
    enum vb_scalar type = resource->type ? resource->type : VB_SCALAR_U8;
    size_t size = vb_scalars[type].size;
    uint64_t state = vb_hash(seed, resource->name, strlen(resource->name));
    for (uint64_t i = 0; resource->contents != VB_CONTENTS_ZERO && i < resource->size / size; i++) {
        uint8_t *at = (uint8_t *)data + i * size;
        if (resource->contents == VB_CONTENTS_CONSTANT)
            memcpy(at, &resource->constant, size);
        else if (resource->contents == VB_CONTENTS_RAMP)
            vb_scalar_set(type, at, (double)i);
        else
            set_random(type, at, &state);
    }
}

// Extends an integer to 64 bits. A double would lose the low bits of a large one.
static uint64_t widen(enum vb_scalar type, const uint8_t *at) {
    uint64_t bits = vb_scalar_bits(type, at), sign = UINT64_C(1) << (8 * vb_scalars[type].size - 1);
    return vb_scalars[type].is_signed ? (bits ^ sign) - sign : bits;
}

static bool is_within(const struct vb_tolerance *tolerance, const uint8_t *got, const uint8_t *wanted) {
    enum vb_scalar type = tolerance->type;
    double a = vb_scalar_get(type, got), b = vb_scalar_get(type, wanted), distance = fabs(a - b);
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    if (!vb_scalars[type].is_float) {
        uint64_t bias = vb_scalars[type].is_signed ? UINT64_C(1) << 63 : 0;
        uint64_t x = widen(type, got) ^ bias, y = widen(type, wanted) ^ bias;
        distance = (double)(x > y ? x - y : y - x);
    }
    return distance <= tolerance->absolute + tolerance->relative * fabs(b);
}

static struct vb_word show(enum vb_scalar type, const uint8_t *at) {
    struct vb_word word;
    if (vb_scalars[type].is_float)
        VB_FORMAT(word.text, "%.*g", type == VB_SCALAR_F64 ? 17 : 9, vb_scalar_get(type, at));
    else if (vb_scalars[type].is_signed)
        VB_FORMAT(word.text, "%" PRId64, (int64_t)widen(type, at));
    else
        VB_FORMAT(word.text, "%" PRIu64, widen(type, at));
    return word;
}

bool vb_contents_verify(const struct vb_resource *resource, const void *data, struct vb_error *error) {
    const uint8_t *got = data, *wanted = resource->expected.data;
    if (!wanted || !memcmp(got, wanted, resource->size))
        return true;
    struct vb_tolerance tolerance = resource->tolerance;
    enum vb_scalar type = tolerance.type ? tolerance.type : resource->type;
    if (!type || resource->size % vb_scalars[type].size) {
        type = VB_SCALAR_U8;
        tolerance.type = VB_SCALAR_NONE;
    }
    size_t size = vb_scalars[type].size;
    uint64_t count = resource->size / size, differing = 0, first = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (!memcmp(got + i * size, wanted + i * size, size))
            continue;
        if (tolerance.type && is_within(&tolerance, got + i * size, wanted + i * size))
            continue;
        if (!differing)
            first = i;
        differing++;
    }
    if (!differing)
        return true;
    return vb_wrong(error,
                    "%s %s has %s at %s index %" PRIu64 ", where %s has %s; %" PRIu64 " of %" PRIu64
                    " values differ%s",
                    resource->width ? "image" : "buffer", resource->name, show(type, got + first * size).text,
                    vb_scalars[type].name, first,
                    resource->expected_from[0] ? resource->expected_from : "what is expected",
                    show(type, wanted + first * size).text, differing, count,
                    tolerance.type ? " beyond the tolerance" : "");
}
