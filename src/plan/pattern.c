#include "plan/pattern.h"

#include "base/npy.h"
#include "base/random.h"

#include <inttypes.h>
#include <math.h>

// Returns a number in [0, 1).
static double draw_fraction(uint64_t *state) {
    return (double)(vb_random(state) >> 11) * 0x1p-53;
}

static void set_float_between(enum vb_scalar type, uint8_t *at, double low, double high, uint64_t *state) {
    // Rounding to the type can give `high`, which is outside the range.
    double held;
    do {
        double fraction = draw_fraction(state);
        vb_scalar_set(type, at, low * (1 - fraction) + high * fraction);
        held = vb_scalar_get(type, at);
    } while (held < low || held >= high);
}

static void set_random(enum vb_scalar type, uint8_t *at, uint64_t *state) {
    if (vb_scalars[type].is_float)
        set_float_between(type, at, 0, 1, state);
    else
        vb_scalar_set_bits(type, at, vb_random(state) & (type == VB_SCALAR_BOOL ? 1 : UINT64_MAX));
}

static void set_in_range(const struct vb_pattern_member *member, uint8_t *at, uint64_t *state) {
    if (vb_scalars[member->type].is_float) {
        set_float_between(member->type, at, member->low, member->high, state);
        return;
    }
    uint64_t step = vb_random(state);
    if (member->span) {
        // The lowest draws are dropped, so that the rest divide evenly among the values of a wide range.
        while (step < (0 - member->span) % member->span)
            step = vb_random(state);
        step %= member->span;
    }
    vb_scalar_set_bits(member->type, at, member->bits + step);
}

// This is Marsaglia's polar method.
static double draw_normal(uint64_t *state) {
    for (;;) {
        double x = 2 * draw_fraction(state) - 1;
        double y = 2 * draw_fraction(state) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * log(square) / square);
    }
}

static void set_normal(const struct vb_pattern_member *member, uint8_t *at, uint64_t *state) {
    const struct vb_scalar_type *type = &vb_scalars[member->type];
    if (type->is_float) {
        do
            vb_scalar_set(member->type, at, member->mean + member->deviation * draw_normal(state));
        while (!isfinite(vb_scalar_get(member->type, at)));
        return;
    }
    double end = ldexp(1, 8 * (int)type->size - type->is_signed);
    double value = round(member->mean + member->deviation * draw_normal(state));
    value = fmax(value, type->is_signed ? -end : 0);
    vb_scalar_set(member->type, at, fmin(value, floor(nextafter(end, 0))));
}

// `index` counts the member's values through all the structs.
static void set_value(const struct vb_pattern *pattern, const struct vb_pattern_member *member, uint8_t *at,
                      uint64_t index, uint64_t *state) {
    size_t size = vb_scalars[member->type].size;
    switch (member->fill) {
    case VB_FILL_ZERO:
        break;
    case VB_FILL_CONSTANT:
        memcpy(at, &member->bits, size);
        break;
    case VB_FILL_RAMP:
        vb_scalar_set(member->type, at, (double)index);
        break;
    case VB_FILL_RANDOM:
        set_random(member->type, at, state);
        break;
    case VB_FILL_RANGE:
        set_in_range(member, at, state);
        break;
    case VB_FILL_NORMAL:
        set_normal(member, at, state);
        break;
    case VB_FILL_LIST:
        memcpy(at, pattern->lists + member->list_offset + index % member->list_count * size, size);
        break;
    }
}

void vb_pattern_fill(const struct vb_pattern *pattern, uint64_t seed, void *data, uint64_t size) {
    memset(data, 0, size);
    uint64_t structs = size / pattern->stride;
    for (uint64_t m = 0; m < pattern->count; m++) {
        const struct vb_pattern_member *member = &pattern->members[m];
        // Each member has its own sequence, so that changing how one is filled leaves the others alone.
        uint64_t state = m ? vb_hash(seed, &m, sizeof m) : seed;
        for (uint64_t s = 0; member->fill != VB_FILL_ZERO && s < structs; s++) {
            uint8_t *at = (uint8_t *)data + s * pattern->stride + member->offset;
            for (uint64_t i = 0; i < member->count; i++)
                set_value(pattern, member, at + i * vb_scalars[member->type].size, s * member->count + i,
                          &state);
        }
    }
}

static void describe_fill(const struct vb_pattern_member *member, struct vb_text *text) {
    static const char *const words[] = {
        [VB_FILL_ZERO] = "zero", [VB_FILL_RAMP] = "ramp", [VB_FILL_RANDOM] = "random"};
    if (member->fill == VB_FILL_CONSTANT)
        vb_text_add(text, "%.9g", vb_scalar_get(member->type, &member->bits));
    else if (member->fill == VB_FILL_RANGE)
        vb_text_add(text, "random(%.10g,%.10g)", member->low, member->high);
    else if (member->fill == VB_FILL_NORMAL)
        vb_text_add(text, "normal(%.9g,%.9g)", member->mean, member->deviation);
    else if (member->fill == VB_FILL_LIST)
        vb_text_add(text, "list(%" PRIu64 ")", member->list_count);
    else
        vb_text_add(text, "%s", words[member->fill]);
}

void vb_pattern_describe(const struct vb_pattern *pattern, struct vb_text *text) {
    if (pattern->count == 1) {
        describe_fill(pattern->members, text);
        return;
    }
    for (uint64_t m = 0; m < pattern->count; m++) {
        const struct vb_pattern_member *member = &pattern->members[m];
        vb_text_add(text, "%c%s", m ? ',' : '{', vb_scalars[member->type].name);
        if (member->count > 1)
            vb_text_add(text, "[%" PRIu64 "]", member->count);
        vb_text_add(text, ":");
        describe_fill(member, text);
    }
    vb_text_add(text, "}");
}

void vb_pattern_add_npy_type(const struct vb_pattern *pattern, struct vb_text *text) {
    for (uint64_t m = 0; m < pattern->count; m++) {
        const struct vb_pattern_member *member = &pattern->members[m];
        vb_text_add(text, "%s('f%" PRIu64 "', %s", m ? ", " : "[", m, vb_npy_type(member->type).text);
        if (member->count > 1)
            vb_text_add(text, ", (%" PRIu64 ",)", member->count);
        vb_text_add(text, ")");
        // NumPy takes a field without a name for padding.
        uint64_t end = member->offset + member->count * vb_scalars[member->type].size;
        uint64_t next = m + 1 < pattern->count ? member[1].offset : pattern->stride;
        if (next > end)
            vb_text_add(text, ", ('', '|V%" PRIu64 "')", next - end);
    }
    vb_text_add(text, "]");
}
