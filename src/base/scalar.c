#include "base/scalar.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

const struct vb_scalar_type vb_scalars[VB_SCALAR_COUNT] = {
    [VB_SCALAR_NONE] = {"bytes", 1},           [VB_SCALAR_BOOL] = {"bool", 4},
    [VB_SCALAR_I8] = {"i8", 1, false, true},   [VB_SCALAR_U8] = {"u8", 1},
    [VB_SCALAR_I16] = {"i16", 2, false, true}, [VB_SCALAR_U16] = {"u16", 2},
    [VB_SCALAR_I32] = {"i32", 4, false, true}, [VB_SCALAR_U32] = {"u32", 4},
    [VB_SCALAR_I64] = {"i64", 8, false, true}, [VB_SCALAR_U64] = {"u64", 8},
    [VB_SCALAR_F16] = {"f16", 2, true, true},  [VB_SCALAR_F32] = {"f32", 4, true, true},
    [VB_SCALAR_F64] = {"f64", 8, true, true},  [VB_SCALAR_BF16] = {"bf16", 2, true, true},
};

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };
enum { BFLOAT_SIGN = 0x8000, BFLOAT_INFINITY = 0x7f80, BFLOAT_NAN = 0x7fc0 };

// The least magnitudes that round to infinity.
#define HALF_OVERFLOW 65520.0
#define BFLOAT_OVERFLOW 0x1.ffp127
#define FLOAT_OVERFLOW 0x1.ffffffp127

union value {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
};

enum vb_scalar vb_scalar_named(const char *name, size_t length) {
    for (int type = VB_SCALAR_BOOL; type < VB_SCALAR_COUNT; type++)
        if (strlen(vb_scalars[type].name) == length && !strncmp(name, vb_scalars[type].name, length))
            return (enum vb_scalar)type;
    return VB_SCALAR_NONE;
}

uint32_t vb_float_narrow(double value, uint32_t exponent, uint32_t mantissa) {
    int least = 2 - (1 << (exponent - 1)), power = value == 0 ? least : VB_MAX(ilogb(value), least);
    // The leading one, and any carry of the rounding, add to the exponent.
    uint32_t digits = (uint32_t)nearbyint(ldexp(fabs(value), (int)mantissa - power));
    return (signbit(value) ? 1U << (exponent + mantissa) : 0) |
           (((uint32_t)(power - least) << mantissa) + digits);
}

static double from_half(uint32_t bits) {
    uint32_t magnitude = bits & (HALF_SIGN - 1);
    if (magnitude < HALF_INFINITY)
        return vb_float_widen(bits, 5, 10);
    if (magnitude > HALF_INFINITY)
        return NAN;
    return bits & HALF_SIGN ? -INFINITY : INFINITY;
}

static uint32_t to_half(double value) {
    if (fabs(value) < HALF_OVERFLOW)
        return vb_float_narrow(value, 5, 10);
    if (isnan(value))
        return HALF_NAN;
    return value < 0 ? HALF_SIGN | HALF_INFINITY : HALF_INFINITY;
}

static uint32_t to_bfloat(double value) {
    if (fabs(value) < BFLOAT_OVERFLOW)
        return vb_float_narrow(value, 8, 7);
    if (isnan(value))
        return BFLOAT_NAN;
    return value < 0 ? BFLOAT_SIGN | BFLOAT_INFINITY : BFLOAT_INFINITY;
}

void vb_scalar_set_bits(enum vb_scalar type, void *at, uint64_t bits) {
    size_t size = vb_scalars[type].size;
    union value value = {.u64 = bits};
    if (size == 1)
        value.u8 = (uint8_t)bits;
    else if (size == 2)
        value.u16 = (uint16_t)bits;
    else if (size == 4)
        value.u32 = (uint32_t)bits;
    memcpy(at, &value, size);
}

uint64_t vb_scalar_bits(enum vb_scalar type, const void *at) {
    union value value = {.u64 = 0};
    memcpy(&value, at, vb_scalars[type].size);
    const uint64_t by_size[] = {[1] = value.u8, [2] = value.u16, [4] = value.u32, [8] = value.u64};
    return by_size[vb_scalars[type].size];
}

uint64_t vb_scalar_widen(enum vb_scalar type, const void *at) {
    uint64_t bits = vb_scalar_bits(type, at), sign = UINT64_C(1) << (8 * vb_scalars[type].size - 1);
    return vb_scalars[type].is_signed ? (bits ^ sign) - sign : bits;
}

double vb_scalar_get(enum vb_scalar type, const void *at) {
    uint64_t bits = vb_scalar_bits(type, at);
    if (type == VB_SCALAR_F16)
        return from_half((uint32_t)bits);
    if (type == VB_SCALAR_BF16)
        return (union value){.u32 = (uint32_t)bits << 16}.f32;
    if (type == VB_SCALAR_F32)
        return (union value){.u32 = (uint32_t)bits}.f32;
    if (type == VB_SCALAR_F64)
        return (union value){.u64 = bits}.f64;
    uint64_t sign = UINT64_C(1) << (8 * vb_scalars[type].size - 1);
    return vb_scalars[type].is_signed && bits & sign ? -(double)(2 * sign - bits) : (double)bits;
}

void vb_scalar_set(enum vb_scalar type, void *at, double value) {
    if (type == VB_SCALAR_F64) {
        memcpy(at, &value, sizeof value);
    } else if (type == VB_SCALAR_F32) {
        float single = (float)(fabs(value) >= FLOAT_OVERFLOW ? value * INFINITY : value);
        memcpy(at, &single, sizeof single);
    } else if (type == VB_SCALAR_F16) {
        vb_scalar_set_bits(type, at, to_half(value));
    } else if (type == VB_SCALAR_BF16) {
        vb_scalar_set_bits(type, at, to_bfloat(value));
    } else if (type == VB_SCALAR_BOOL) {
        vb_scalar_set_bits(type, at, value != 0);
    } else {
        uint64_t magnitude = isfinite(value) ? (uint64_t)fmod(fabs(value), 0x1p64) : 0;
        vb_scalar_set_bits(type, at, value < 0 ? 0 - magnitude : magnitude);
    }
}

static bool parse_real(const char *text, double *value) {
    char *end;
    if (strlen(text) > 100 || isspace((unsigned char)*text))
        return false;
    errno = 0;
    *value = strtod(text, &end);
    // GLSL's own suffix may have been copied with the number.
    return end > text && (!*end || !strcmp(end, "f")) && !(errno && (isinf(*value) || *value == 0));
}

static bool is_hex(const char *text) {
    return text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
}

// Accepts "12", "0xc", "16Mi", "2^20", or a real that is whole and small enough to be exact: "1e6".
static bool parse_magnitude(const char *text, uint64_t *magnitude) {
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    *magnitude = strtoull(text, &end, is_hex(text) ? 16 : 10);
    if (!*end || !strcmp(end, "u"))
        return !errno;
    if (vb_parse_count(text, magnitude))
        return *magnitude < UINT64_MAX;
    double real;
    if (!parse_real(text, &real) || real != floor(real) || real >= 0x1p53)
        return false;
    *magnitude = (uint64_t)real;
    return true;
}

static bool parse_float(enum vb_scalar type, const char *text, void *at) {
    double value;
    uint64_t count;
    // A number such as 0x3f800000 is refused, because it could mean the bits or the value.
    if (is_hex(text + (*text == '-' || *text == '+')) && !strpbrk(text, "pP"))
        return false;
    if (vb_parse_count(text, &count) && count < UINT64_MAX)
        value = (double)count;
    else if (!parse_real(text, &value))
        return false;
    union value rounded;
    vb_scalar_set(type, &rounded, value);
    double held = vb_scalar_get(type, &rounded);
    if ((isinf(held) && !isinf(value)) || (held == 0 && value != 0))
        return false;
    memcpy(at, &rounded, vb_scalars[type].size);
    return true;
}

bool vb_scalar_parse(enum vb_scalar type, const char *text, void *at) {
    if (vb_scalars[type].is_float)
        return parse_float(type, text, at);
    if (type == VB_SCALAR_BOOL && (!strcmp(text, "true") || !strcmp(text, "false")))
        text = *text == 't' ? "1" : "0";
    bool negative = *text == '-', is_signed = vb_scalars[type].is_signed;
    uint64_t magnitude, most = type == VB_SCALAR_BOOL ? 1 : UINT64_MAX >> (64 - 8 * vb_scalars[type].size);
    if (type == VB_SCALAR_NONE || !parse_magnitude(text + (negative || *text == '+'), &magnitude))
        return false;
    // Hexadecimal may set the sign bit, as in GLSL.
    if (negative)
        most = is_signed ? most / 2 + 1 : 0;
    else if (is_signed && !is_hex(text))
        most /= 2;
    if (magnitude <= most)
        vb_scalar_set_bits(type, at, negative ? 0 - magnitude : magnitude);
    return magnitude <= most;
}
