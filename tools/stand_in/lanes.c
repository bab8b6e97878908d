// Stock lavapipe has one subgroup size for the whole process, of at most 16 lanes. Here each pipeline has
// its own, of up to 64.
#include "stand_in.h"

#include "gallivm/lp_bld_init.h"
#include "gallivm/lp_bld_intr.h"
#include "gallivm/lp_bld_swizzle.h"
#include "util/u_debug.h"

static unsigned required_or(const nir_shader *shader, const char *variable) {
    // From this value on, the enumeration is the size itself.
    if (shader->info.subgroup_size >= SUBGROUP_SIZE_REQUIRE_8)
        return shader->info.subgroup_size;
    return (unsigned)debug_get_num_option(variable, lp_native_vector_width / 32);
}

unsigned stand_in_lanes(const nir_shader *shader) {
    return required_or(shader, "STAND_IN_LANES");
}

unsigned stand_in_subgroup_size(const nir_shader *shader) {
    return required_or(shader, "STAND_IN_SUBGROUP_SIZE");
}

// A 64-bit integer with a bit for each lane whose word is not zero.
static LLVMValueRef lane_bits(struct lp_build_context *words, LLVMValueRef flags) {
    LLVMBuilderRef builder = words->gallivm->builder;
    LLVMContextRef context = words->gallivm->context;
    LLVMValueRef bits = LLVMBuildICmp(builder, LLVMIntNE, flags, words->zero, "");
    bits = LLVMBuildBitCast(builder, bits, LLVMIntTypeInContext(context, words->type.length), "");
    return LLVMBuildZExt(builder, bits, LLVMInt64TypeInContext(context), "");
}

void stand_in_ballot(struct lp_build_context *words, LLVMValueRef votes, LLVMValueRef *ballot) {
    LLVMBuilderRef builder = words->gallivm->builder;
    LLVMValueRef bits = lane_bits(words, votes);
    for (unsigned long long i = 0; i < 2; i++) {
        LLVMValueRef half = LLVMBuildLShr(builder, bits, LLVMConstInt(LLVMTypeOf(bits), 32 * i, false), "");
        ballot[i] = lp_build_broadcast_scalar(words, LLVMBuildTrunc(builder, half, words->elem_type, ""));
    }
}

LLVMValueRef stand_in_first_lane(struct lp_build_context *words, LLVMValueRef active) {
    LLVMBuilderRef builder = words->gallivm->builder;
    LLVMValueRef bits = lane_bits(words, active);
    LLVMValueRef zero_is_defined = LLVMConstNull(LLVMInt1TypeInContext(words->gallivm->context));
    LLVMValueRef first =
        lp_build_intrinsic_binary(builder, "llvm.cttz.i64", LLVMTypeOf(bits), bits, zero_is_defined);
    // With no lane active the count is 64, which this makes 0.
    first = LLVMBuildAnd(builder, first, LLVMConstInt(LLVMTypeOf(bits), 63, false), "");
    return LLVMBuildTrunc(builder, first, words->elem_type, "");
}
