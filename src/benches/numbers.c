#include "benches/numbers.h"

#include "base/match.h"
#include "base/random.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// An element is made as (random & keep) | set. Index 0 is for random data, and 1 for exact.
static const struct {
    size_t size;
    const char *variant;
    enum vb_scalar scalar; // VB_SCALAR_NONE for the floats that only matrix units take
    uint64_t keep[2], set[2];
} types[] = {
    [VB_F32] = {4, "F32", VB_SCALAR_F32, {0x807fffff, 0x80600000}, {0x3f000000, 0x40800000}},
    [VB_F16] = {2, "F16", VB_SCALAR_F16, {0x83ff, 0x8300}, {0x3800, 0x4400}},
    [VB_F64] = {8,
                "F64",
                VB_SCALAR_F64,
                {0x800fffffffffffff, 0x800c000000000000},
                {0x3fe0000000000000, 0x4010000000000000}},
    [VB_U32] = {4, "U32", VB_SCALAR_U32, {0x7fffffff, 0x7fffffff}, {0x100, 0x100}},
    [VB_U64] = {8, "U64", VB_SCALAR_U64, {0x7fffffff, 0x7fffffff}, {0x100, 0x100}},
    [VB_I8] = {1, "I8", VB_SCALAR_I8, {0xff, 0xff}, {0, 0}},
    [VB_I32] = {4, "I32", VB_SCALAR_I32, {0xffffffff, 0xffffffff}, {0, 0}},
    [VB_BF16] = {2, "BF16", VB_SCALAR_NONE, {0x807f, 0x8060}, {0x3f00, 0x4080}},
    [VB_E4M3] = {1, "E4M3", VB_SCALAR_NONE, {0x87, 0x80}, {0x30, 0x38}},
    [VB_E5M2] = {1, "E5M2", VB_SCALAR_NONE, {0x83, 0x80}, {0x38, 0x3c}},
};

enum vb_type vb_type_chosen(const struct vb_case *bench_case, size_t axis) {
    const char *name = bench_case->bench->axes[axis].choices[bench_case->value[axis]];
    size_t type = 0;
    while (type + 1 < VB_COUNT(types) && !vb_equal_nocase(name, types[type].variant))
        type++;
    assert(vb_equal_nocase(name, types[type].variant));
    return (enum vb_type)type;
}

size_t vb_type_size(enum vb_type type) {
    return types[type].size;
}

const char *vb_type_variant(enum vb_type type) {
    return types[type].variant;
}

void vb_type_require(struct vb_plan *plan, enum vb_type type) {
    if (types[type].size == 2)
        vb_plan_require(plan, VB_STORAGE_16);
    else if (types[type].size == 1)
        vb_plan_require(plan, VB_STORAGE_8);
    else if (type == VB_F64)
        vb_plan_require(plan, VB_FLOAT_64);
    else if (type == VB_U64)
        vb_plan_require(plan, VB_INT_64);
}

void vb_numbers_fill(enum vb_type type, void *data, uint64_t count, bool exact, uint64_t *random) {
    // This makes eight bytes at a time. Multiplying by `repeat` copies an element's bits to all of them.
    uint64_t repeat = UINT64_MAX / (UINT64_MAX >> (64 - 8 * types[type].size));
    uint64_t keep = types[type].keep[exact] * repeat, set = types[type].set[exact] * repeat;
    uint64_t bytes = count * types[type].size, state = *random, at = 0, word;
    for (; at + sizeof word <= bytes; at += sizeof word) {
        word = (vb_random(&state) & keep) | set;
        memcpy((char *)data + at, &word, sizeof word);
    }
    word = (vb_random(&state) & keep) | set;
    memcpy((char *)data + at, &word, bytes - at);
    *random = state;
}

// RDNA3's sums are a last bit off wherever an addend is negative, even on small integers. So the exact inputs
// of the 16-bit types are positive, for as long as f32 holds every sum of them.
void vb_numbers_suit_matrix_units(enum vb_type type, void *data, uint64_t count, uint64_t terms) {
    enum { LARGEST_TERM = 7 * 7, SIGN = 0x8000 };
    if (types[type].size != 2 || terms * LARGEST_TERM > 1U << 24)
        return;
    for (uint16_t *element = data, *end = element + count; element < end; element++)
        *element &= (uint16_t)~SIGN;
}

static inline double get(enum vb_type type, const void *data, uint64_t index) {
    switch (type) {
    case VB_F32:
        return ((const float *)data)[index];
    case VB_F16:
        return vb_float_widen(((const uint16_t *)data)[index], 5, 10);
    case VB_BF16:
        return vb_float_widen(((const uint16_t *)data)[index], 8, 7);
    case VB_E4M3:
        return vb_float_widen(((const uint8_t *)data)[index], 4, 3);
    case VB_E5M2:
        return vb_float_widen(((const uint8_t *)data)[index], 5, 2);
    case VB_I8:
        return ((const int8_t *)data)[index];
    case VB_I32:
        return ((const int32_t *)data)[index];
    case VB_F64:
        return ((const double *)data)[index];
    case VB_U32:
        return ((const uint32_t *)data)[index];
    default:
        return (double)((const uint64_t *)data)[index];
    }
}

double vb_number_get(enum vb_type type, const void *data, uint64_t index) {
    return get(type, data, index);
}

void vb_number_set(enum vb_type type, void *data, uint64_t index, double value) {
    if (type == VB_BF16)
        ((uint16_t *)data)[index] = (uint16_t)vb_float_narrow(value, 8, 7);
    else if (type == VB_E4M3)
        ((uint8_t *)data)[index] = (uint8_t)vb_float_narrow(value, 4, 3);
    else if (type == VB_E5M2)
        ((uint8_t *)data)[index] = (uint8_t)vb_float_narrow(value, 5, 2);
    else
        vb_scalar_set(types[type].scalar, (char *)data + index * types[type].size, value);
}

uint32_t vb_words_sum(const uint32_t *words, uint64_t count) {
    uint32_t sum = 0;
    for (uint64_t i = 0; i < count; i++)
        sum += words[i];
    return sum;
}

// This keeps four sums, because one would wait on its own additions, and these loops run over gigabytes.
static inline double dot(enum vb_type type, const void *data, uint64_t first, uint64_t count,
                         const double *weights) {
    double sums[4] = {0};
    uint64_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (uint64_t j = 0; j < 4; j++)
            sums[j] += get(type, data, first + i + j) * (weights ? weights[i + j] : 1);
    for (; i < count; i++)
        sums[0] += get(type, data, first + i) * (weights ? weights[i] : 1);
    return sums[0] + sums[1] + sums[2] + sums[3];
}

double vb_numbers_dot(enum vb_type type, const void *data, uint64_t first, uint64_t count,
                      const double *weights) {
    // A constant type gives each of the common ones a loop of its own.
    switch (type) {
    case VB_F32:
        return dot(VB_F32, data, first, count, weights);
    case VB_F16:
        return dot(VB_F16, data, first, count, weights);
    case VB_F64:
        return dot(VB_F64, data, first, count, weights);
    case VB_I8:
        return dot(VB_I8, data, first, count, weights);
    case VB_I32:
        return dot(VB_I32, data, first, count, weights);
    default:
        return dot(type, data, first, count, weights);
    }
}

void vb_numbers_add_scaled(enum vb_type type, const void *data, uint64_t first, uint64_t count, double scale,
                           double *sums) {
    for (uint64_t i = 0; i < count; i++)
        sums[i] += get(type, data, first + i) * scale;
}

uint64_t vb_numbers_skip_repeats(enum vb_type type, const void *data, uint64_t count, uint64_t period,
                                 uint64_t index) {
    size_t size = types[type].size;
    while (index && index % period == 0 && index + period <= count &&
           !memcmp((const char *)data + index * size, data, period * size))
        index += period;
    return index;
}

bool vb_close(double found, double expected, double tolerance) {
    return fabs(found - expected) <= tolerance;
}
