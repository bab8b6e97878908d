// Arrays of the element types that kernels read: seeded contents, and arithmetic on them in double.
#pragma once

#include "plan/plan.h"

enum vb_type { VB_F32, VB_F16, VB_F64, VB_U32, VB_U64, VB_I8, VB_I32, VB_BF16, VB_E4M3, VB_E5M2 };

// One unit in the last place of a float in [1, 2). Vulkan lets an operation round either way, and promises
// doubles no more precision than floats, so this bounds the relative error of one operation on both.
#define VB_EPSILON 0x1p-23

// Matrix units do not add as IEEE 754 says, and Vulkan does not ask them to. docs/reference/kernels.md has
// the sources. Sums of fp8 products may keep only this many bits after the leading one, and drop the rest.
enum { VB_FP8_SUM_BITS = 13 };

// The bits that an f16 keeps after the leading one.
enum { VB_F16_SUM_BITS = 10 };

// Returns the type that a case chooses on `axis`, whose choices must be names such as "f32".
enum vb_type vb_type_chosen(const struct vb_case *bench_case, size_t axis);

size_t vb_type_size(enum vb_type type);

static inline bool vb_type_is_fp8(enum vb_type type) {
    return type == VB_E4M3 || type == VB_E5M2;
}

// Returns the type's name in a shader's TYPE variant, such as "F32".
const char *vb_type_variant(enum vb_type type);

// Skips unless the device can load the type and compute with it.
void vb_type_require(struct vb_plan *plan, enum vb_type type);

// Fills an array with values of which none is so small that a sum could lose it unnoticed. Floats get a
// random sign, a full mantissa and a magnitude in [0.5, 1). With `exact`, the magnitude is a whole number
// from 4 to 7, or 1 in fp8. Unsigned integers get 31 random bits with bit 8 set. Signed integers take any
// value.
void vb_numbers_fill(enum vb_type type, void *data, uint64_t count, bool exact, uint64_t *random);

// Changes exact values so that they stay exact when a matrix unit sums `terms` products of them.
void vb_numbers_suit_matrix_units(enum vb_type type, void *data, uint64_t count, uint64_t terms);

double vb_number_get(enum vb_type type, const void *data, uint64_t index);

// `value` must be one that the type holds exactly, and for a float narrower than f32 a normal one.
void vb_number_set(enum vb_type type, void *data, uint64_t index, double value);

// Returns the sum of data[first + i] * weights[i]. If `weights` is NULL, every weight is 1.
double vb_numbers_dot(enum vb_type type, const void *data, uint64_t first, uint64_t count,
                      const double *weights);

// Returns the sum of 32-bit words, which wraps around as it does in a shader.
uint32_t vb_words_sum(const uint32_t *words, uint64_t count);

// Adds data[first + i] * scale to sums[i].
void vb_numbers_add_scaled(enum vb_type type, const void *data, uint64_t first, uint64_t count, double scale,
                           double *sums);

// Speeds up the check of an array whose values repeat. Once the first period has been checked, this returns
// `index` moved past each whole period that starts there and has the same bits.
uint64_t vb_numbers_skip_repeats(enum vb_type type, const void *data, uint64_t count, uint64_t period,
                                 uint64_t index);

// Whether `found` is within `tolerance` of `expected`. A NaN never is.
bool vb_close(double found, double expected, double tolerance);
