// Stock lavapipe emits two branches for each lane of each load and store, and at 32 or 64 lanes LLVM then
// takes minutes over a matmul. Here the shader calls a C function instead, which loops over the lanes.
#ifndef __clang__
#pragma GCC optimize("O2") // The rest of Mesa is built without optimisation.
#endif
#include "stand_in.h"

#include "gallivm/lp_bld_const.h"
#include "gallivm/lp_bld_flow.h"
#include "gallivm/lp_bld_init.h"

#include <llvm-c/Support.h>
#include <stdio.h>
#include <stdlib.h>

// What kind of access a call makes. The shader passes this as one word.
union form {
    struct {
        uint8_t lanes, size, components, stores;
    };
    uint32_t word;
};

// `values` holds the first component of every lane, then the second, and so on.
static ALWAYS_INLINE void move_sized(char *base, const uint32_t *offsets, const uint32_t *active,
                                     char *values, union form form, size_t size) {
    for (size_t component = 0; component < form.components; component++)
        for (size_t lane = 0; lane < form.lanes; lane++, values += size) {
            char *place = base + (offsets[lane] + component) * size;
            if (!active[lane])
                memset(values, 0, size);
            else if (form.stores)
                memcpy(place, values, size);
            else
                memcpy(values, place, size);
        }
}

static void move(char *base, const uint32_t *offsets, const uint32_t *active, char *values, uint32_t length,
                 uint32_t form_word) {
    union form form = {.word = form_word};
    bool beyond = false;
    for (size_t lane = 0; lane < form.lanes; lane++)
        beyond |= active[lane] && (uint64_t)offsets[lane] + form.components > length;
    if (beyond) {
        fprintf(stderr, "stand-in: a shader %s beyond the end of its memory\n",
                form.stores ? "wrote" : "read");
        abort();
    }
    // A constant size turns each memcpy into one instruction.
    if (form.size == 4)
        move_sized(base, offsets, active, values, form, 4);
    else if (form.size == 8)
        move_sized(base, offsets, active, values, form, 8);
    else
        move_sized(base, offsets, active, values, form, form.size);
}

// Shaders call it by name, not by address, so that Mesa's disk cache can keep their code for another process.
__attribute__((constructor)) static void name_move(void) {
    LLVMAddSymbol("stand_in_move", (void *)move);
}

// All the accesses of a function share one array on its stack, for the offsets, the mask and the values.
static LLVMValueRef find_stack(struct gallivm_state *gallivm, LLVMTypeRef words) {
    LLVMTypeRef type = LLVMArrayType(words, 2 + 2 * NIR_MAX_VEC_COMPONENTS);
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(gallivm->builder));
    LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    for (; at; at = LLVMGetNextInstruction(at))
        if (LLVMIsAAllocaInst(at) && LLVMGetAllocatedType(at) == type)
            return at;
    return lp_build_alloca_undef(gallivm, type, "");
}

// Emits a call of `move` for `count` components from `first` on. `values` holds them before a store, and
// receives them from a load.
static void emit_move(struct stand_in_access access, unsigned first, unsigned count, bool stores,
                      LLVMValueRef *values) {
    struct gallivm_state *gallivm = access.vector->gallivm;
    LLVMBuilderRef builder = gallivm->builder;
    LLVMTypeRef word = LLVMInt32TypeInContext(gallivm->context), vector = access.vector->vec_type;
    LLVMTypeRef pointer = LLVMPointerType(word, 0), words = LLVMTypeOf(access.offsets);
    struct lp_type type = access.vector->type;

    LLVMValueRef stack = find_stack(gallivm, words);
    LLVMValueRef one = lp_build_const_int32(gallivm, 1);
    LLVMValueRef mask_place = LLVMBuildGEP2(builder, words, stack, &one, 1, "");
    LLVMValueRef values_place = LLVMBuildGEP2(builder, words, mask_place, &one, 1, "");
    LLVMValueRef skipped = lp_build_const_int_vec(gallivm, lp_type_uint_vec(32, 32 * type.length), first);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, access.offsets, skipped, ""), stack);
    LLVMBuildStore(builder, access.active, mask_place);

    LLVMValueRef places[NIR_MAX_VEC_COMPONENTS];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = lp_build_const_int32(gallivm, (int)i);
        places[i] = LLVMBuildGEP2(builder, vector, values_place, &index, 1, "");
        if (stores)
            LLVMSetAlignment(
                LLVMBuildStore(builder, LLVMBuildBitCast(builder, values[i], vector, ""), places[i]), 4);
    }
    union form form = {{type.length, type.width / 8, count, stores}};
    LLVMValueRef arguments[] = {access.base,
                                stack,
                                mask_place,
                                values_place,
                                access.length ? access.length : lp_build_const_int32(gallivm, INT32_MAX),
                                lp_build_const_int32(gallivm, (int)form.word)};
    LLVMTypeRef parameters[] = {pointer, pointer, pointer, pointer, word, word};
    LLVMTypeRef signature =
        LLVMFunctionType(LLVMVoidTypeInContext(gallivm->context), parameters, ARRAY_SIZE(parameters), false);
    LLVMValueRef callee = LLVMGetNamedFunction(gallivm->module, "stand_in_move");
    if (!callee)
        callee = LLVMAddFunction(gallivm->module, "stand_in_move", signature);
    LLVMBuildCall2(builder, signature, callee, arguments, ARRAY_SIZE(arguments), "");
    for (unsigned i = 0; i < count && !stores; i++) {
        values[i] = LLVMBuildLoad2(builder, vector, places[i], "");
        LLVMSetAlignment(values[i], 4);
    }
}

void stand_in_load(struct stand_in_access access, LLVMValueRef *values) {
    emit_move(access, 0, access.components, false, values);
}

void stand_in_store(struct stand_in_access access, unsigned write_mask, LLVMValueRef value) {
    LLVMValueRef values[NIR_MAX_VEC_COMPONENTS] = {value};
    for (unsigned i = 0; access.components > 1 && i < access.components; i++)
        values[i] = LLVMBuildExtractValue(access.vector->gallivm->builder, value, i, "");
    while (write_mask) {
        int first, count;
        u_bit_scan_consecutive_range(&write_mask, &first, &count);
        emit_move(access, first, count, true, values + first);
    }
}
