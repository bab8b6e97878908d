#include "benches/peaks.h"

extern const struct vb_bench vb_alu_coopmat, vb_alu_dot, vb_alu_fma, vb_memory_read;

// Of the peaks that apply to a shader, the fastest is its ceiling. So f64, which is never the fastest, takes
// the place of f32.
const struct vb_peak vb_peaks[VB_PEAK_COUNT] = {
    {"f32 multiply-add", &vb_alu_fma, "alu/fma/type=f32,*", .feature = VB_FLOAT_64, .unless = true},
    {"f64 multiply-add", &vb_alu_fma, "alu/fma/type=f64,*", .feature = VB_FLOAT_64},
    {"f16 multiply-add", &vb_alu_fma, "alu/fma/type=f16,*", .feature = VB_FLOAT_16},
    {"i8 dot product", &vb_alu_dot, "alu/dot/type=i8,*", .feature = VB_INTEGER_DOT},
    {"f16 coopmat", &vb_alu_coopmat, "alu/coopmat/type=f16,sums=,*", .feature = VB_COOPERATIVE_MATRIX},
    {"memory read", &vb_memory_read, "memory/read/*", .memory = true, .feature = VB_FEATURE_COUNT},
};
