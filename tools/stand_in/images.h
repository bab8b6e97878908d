// Lavapipe compiles the functions that read and write images apart from the shaders, and for its native
// number of lanes. A subgroup that is wider calls them once for each part of it.
#pragma once

#include "gallivm/lp_bld_init.h"
#include "gallivm/lp_bld_pack.h"
#include "gallivm/lp_bld_sample.h"

// Emits the calls, for a subgroup that has a multiple of the native lanes. The function returns nothing or a
// struct of vectors, and so does this, with the vectors joined.
static inline LLVMValueRef stand_in_call_in_parts(struct gallivm_state *gallivm, unsigned lanes,
                                                  LLVMTypeRef type, LLVMValueRef function,
                                                  const LLVMValueRef *arguments, unsigned count) {
    enum { MAX_PARTS = 64 / 4, MAX_MEMBERS = 8 };
    unsigned native = lp_native_vector_width / 32, parts = lanes / native;
    LLVMValueRef results[MAX_PARTS] = {0};
    for (unsigned part = 0; part < parts; part++) {
        LLVMValueRef narrow[LP_MAX_TEX_FUNC_ARGS];
        for (unsigned i = 0; i < count; i++) {
            narrow[i] = arguments[i];
            // An unused argument may have the native width already.
            LLVMTypeRef given = LLVMTypeOf(arguments[i]);
            if (LLVMGetTypeKind(given) == LLVMVectorTypeKind && LLVMGetVectorSize(given) > native)
                narrow[i] = lp_build_extract_range(gallivm, arguments[i], part * native, native);
        }
        results[part] = LLVMBuildCall2(gallivm->builder, type, function, narrow, count, "");
    }
    LLVMTypeRef returned = LLVMGetReturnType(type);
    if (parts == 1 || LLVMGetTypeKind(returned) != LLVMStructTypeKind)
        return results[0];
    unsigned members = LLVMCountStructElementTypes(returned);
    LLVMValueRef joined[MAX_MEMBERS];
    LLVMTypeRef types[MAX_MEMBERS];
    for (unsigned i = 0; i < members; i++) {
        LLVMValueRef pieces[MAX_PARTS];
        for (unsigned part = 0; part < parts; part++)
            pieces[part] = LLVMBuildExtractValue(gallivm->builder, results[part], i, "");
        joined[i] = lp_build_concat(gallivm, pieces, lp_type_uint_vec(32, 32 * native), parts);
        types[i] = LLVMTypeOf(joined[i]);
    }
    LLVMValueRef result = LLVMGetUndef(LLVMStructTypeInContext(gallivm->context, types, members, false));
    for (unsigned i = 0; i < members; i++)
        result = LLVMBuildInsertValue(gallivm->builder, result, joined[i], i, "");
    return result;
}
