// The scalar types of a user's shader and data.
#pragma once

#include "base/common.h"

#include <string.h>

enum vb_scalar {
    VB_SCALAR_NONE,
    VB_SCALAR_BOOL, // of 32 bits, as a specialization constant holds it
    VB_SCALAR_I8,
    VB_SCALAR_U8,
    VB_SCALAR_I16,
    VB_SCALAR_U16,
    VB_SCALAR_I32,
    VB_SCALAR_U32,
    VB_SCALAR_I64,
    VB_SCALAR_U64,
    VB_SCALAR_F16,
    VB_SCALAR_F32,
    VB_SCALAR_F64,
    VB_SCALAR_BF16, // the upper half of an f32
    VB_SCALAR_COUNT
};

struct vb_scalar_type {
    const char *name; // "f32"
    size_t size;
    bool is_float, is_signed;
};

extern const struct vb_scalar_type vb_scalars[VB_SCALAR_COUNT];

// Looks up a type by a name such as "f32". Returns VB_SCALAR_NONE if there is no such type.
enum vb_scalar vb_scalar_named(const char *name, size_t length);

// These read and write one value at `at`, which need not be aligned. Setting rounds a float to the nearest,
// and wraps an integer.
double vb_scalar_get(enum vb_scalar type, const void *at);
void vb_scalar_set(enum vb_scalar type, void *at, double value);

// Returns the bits of the value at `at`, zero-extended, whatever the host's byte order.
uint64_t vb_scalar_bits(enum vb_scalar type, const void *at);

// Stores the low bits that the type has room for.
void vb_scalar_set_bits(enum vb_scalar type, void *at, uint64_t bits);

// Extends an integer to 64 bits, with its sign. A double would lose the low bits of a large one.
uint64_t vb_scalar_widen(enum vb_scalar type, const void *at);

// Parses `text` into `at`. Integers are exact. Returns false if the type cannot hold the value.
bool vb_scalar_parse(enum vb_scalar type, const char *text, void *at);

// Decodes a finite float that has `exponent` bits of exponent and `mantissa` bits of mantissa. Moving its
// fields into a float's leaves only the exponent's bias to correct. It is inline because checks run it over
// gigabytes.
static inline float vb_float_widen(uint32_t bits, uint32_t exponent, uint32_t mantissa) {
    uint32_t sign = exponent + mantissa;
    uint32_t words[2] = {bits >> sign << 31 | (bits & ((1U << sign) - 1)) << (23 - mantissa),
                         (255 - (1U << (exponent - 1))) << 23};
    float factors[2];
    memcpy(factors, words, sizeof factors);
    return factors[0] * factors[1];
}

// Encodes such a float, rounding to the nearest. `value` must be in the format's range.
uint32_t vb_float_narrow(double value, uint32_t exponent, uint32_t mantissa);
