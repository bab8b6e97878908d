// Modules that must be refused, written word by word, and damaged ones.
#include "scratch.h"

#include "base/random.h"
#include "end_to_end/fuzz/target.h"
#include "spirv/module.h"

enum { MAIN = 1, FLOAT, UINT, TYPE, POINTER, VARIABLE, LENGTH, FREE = 100 };
enum { TEXT_MAIN = 0x6e69616d, TEXT_V = 'v' };

static uint32_t words[4096];
static size_t word_count;
static struct vb_reflection found;
static struct vb_error error;

static void emit(const uint32_t *instruction, size_t size) {
    memcpy(words + word_count, instruction, size);
    words[word_count] |= (uint32_t)(size / 4) << 16;
    word_count += size / 4;
}
#define EMIT(...) emit((const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__})

// Its bound is the largest there is, which must cost nothing.
static void begin(uint32_t model) {
    memcpy(words, (const uint32_t[]){0x07230203, 0x10300, 0, UINT32_MAX, 0}, 20);
    word_count = 5;
    EMIT(SpvOpEntryPoint, model, MAIN, TEXT_MAIN, 0);
    EMIT(SpvOpExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1);
    EMIT(SpvOpTypeFloat, FLOAT, 32);
    EMIT(SpvOpTypeInt, UINT, 32, 0);
}

static void declare(uint32_t variable, uint32_t pointer, uint32_t storage, uint32_t type) {
    EMIT(SpvOpName, variable, TEXT_V);
    EMIT(SpvOpDecorate, variable, SpvDecorationBinding, 3);
    EMIT(SpvOpTypePointer, pointer, storage, type);
    EMIT(SpvOpVariable, pointer, variable, storage);
}

static bool reflect(void) {
    vb_reflection_free(&found);
    return vb_reflect(&found, (struct vb_reflect_params){words, word_count * 4}, &error);
}

// Declares VARIABLE, of TYPE, and a main that holds one instruction.
static bool finish_with(uint32_t storage, uint32_t op, uint32_t third, uint32_t fourth) {
    declare(VARIABLE, POINTER, storage, TYPE);
    EMIT(SpvOpFunction, 0, MAIN, 0, 0);
    EMIT(op, 0, 0, third, fourth);
    EMIT(SpvOpFunctionEnd);
    return reflect();
}

static bool finish(uint32_t storage) {
    return finish_with(storage, SpvOpLoad, VARIABLE, 0);
}

static void assert_refused(bool ok, enum vb_code code, const char *part) {
    assert_false(ok);
    assert_contains(error.message, part);
    assert_int_equal(error.code, code);
}

static void what_cannot_be_bound_is_named_if_used(void **state) {
    (void)state;
    static const struct {
        uint32_t instruction[9];
        const char *name;
    } rows[] = {
        {{SpvOpTypeImage, TYPE, FLOAT, 0, 0, 0, 0, 2}, "a 1D image"},
        {{SpvOpTypeImage, TYPE, FLOAT, 4, 0, 0, 0, 2}, "a rectangle image"},
        {{SpvOpTypeImage, TYPE, FLOAT, 1, 1, 0, 0, 1}, "a depth image"},
        {{SpvOpTypeImage, TYPE, FLOAT, 3, 0, 1, 0, 1}, "an array image that is not 2D"},
        {{SpvOpTypeImage, TYPE, FLOAT, 1, 0, 0, 1, 1}, "a multisample image"},
        {{SpvOpTypeRuntimeArray, TYPE, FLOAT}, "a uniform outside a block"},
        {{SpvOpTypeRuntimeArray, TYPE, TYPE}, "an array of arrays of descriptors"},
        {{SpvOpTypeAccelerationStructureKHR, TYPE}, "an acceleration structure"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        begin(SpvExecutionModelGLCompute);
        emit(rows[i].instruction, sizeof rows[i].instruction);
        size_t declared = word_count;
        const char *message = scratch_format("binding 0.3 (v) is %s,", rows[i].name);
        assert_refused(finish(SpvStorageClassUniformConstant), VB_ERR_USAGE, message);
        // An opcode from the future counts as a use, and a literal that equals the id does not.
        word_count = declared;
        assert_refused(finish_with(SpvStorageClassUniformConstant, 60000, 0, VARIABLE), VB_ERR_USAGE,
                       message);
        word_count = declared;
        assert_ok(finish_with(SpvStorageClassUniformConstant, SpvOpLoad, 0, VARIABLE), error);
        assert_int_equal(found.binding_count, 0);
    }
}

static void stages_and_aliases_are_named(void **state) {
    (void)state;
    begin(4);
    assert_refused(finish(SpvStorageClassPrivate), VB_ERR_USAGE, "main is a fragment shader");
    begin(6);
    assert_refused(finish(SpvStorageClassPrivate), VB_ERR_USAGE, "main is an OpenCL kernel");
    begin(SpvExecutionModelGLCompute);
    words[8] = 'a';
    EMIT(SpvOpEntryPoint, SpvExecutionModelGLCompute, MAIN, 'b');
    assert_refused(finish(SpvStorageClassPrivate), VB_ERR_USAGE, "--entry: a, b");
    begin(SpvExecutionModelGLCompute);
    EMIT(SpvOpTypeStruct, TYPE, FLOAT);
    declare(FREE, FREE + 1, SpvStorageClassUniform, TYPE);
    size_t declared = word_count;
    assert_refused(finish_with(SpvStorageClassStorageBuffer, 60000, VARIABLE, FREE), VB_ERR_USAGE,
                   "0.3 is both a uniform block (v) and a storage buffer (v)");
    word_count = declared;
    assert_ok(finish(SpvStorageClassStorageBuffer), error);
    assert_true(found.binding_count == 1 && found.bindings[0].type == VB_DESCRIPTOR_STORAGE_BUFFER);
}

static void work_is_bounded(void **state) {
    (void)state;
    begin(SpvExecutionModelGLCompute);
    EMIT(SpvOpTypeStruct, TYPE, TYPE);
    assert_refused(finish(SpvStorageClassStorageBuffer), VB_ERR_FILE, "contains itself");

    begin(SpvExecutionModelGLCompute);
    EMIT(SpvOpSpecConstantOp, UINT, LENGTH, SpvOpIAdd, LENGTH, LENGTH);
    EMIT(SpvOpTypeArray, TYPE, FLOAT, LENGTH);
    assert_refused(finish(SpvStorageClassWorkgroup), VB_ERR_FILE, "contains itself");

    begin(SpvExecutionModelGLCompute); // 2^50 floats, in 50 types
    EMIT(SpvOpTypeStruct, FREE, FLOAT);
    for (uint32_t i = FREE; i < FREE + 50; i++)
        EMIT(SpvOpTypeStruct, i + 1, i, i);
    EMIT(SpvOpTypeStruct, TYPE, FREE + 50);
    assert_refused(finish(SpvStorageClassStorageBuffer), VB_ERR_FILE, "parts");

    begin(SpvExecutionModelGLCompute);
    EMIT(SpvOpConstant, UINT, LENGTH, UINT32_MAX);
    EMIT(SpvOpDecorate, FREE, SpvDecorationArrayStride, 4);
    EMIT(SpvOpTypeArray, FREE, FLOAT, LENGTH);
    EMIT(SpvOpTypeStruct, TYPE, FREE);
    size_t declared = word_count;
    assert_refused(finish(SpvStorageClassPushConstant), VB_ERR_USAGE, "hold more than");
    word_count = declared;
    assert_ok(finish(SpvStorageClassStorageBuffer), error);
    assert_int_equal(found.bindings[0].least_size, UINT64_C(4) * UINT32_MAX);

    begin(SpvExecutionModelGLCompute); // main calls itself
    assert_ok(finish_with(SpvStorageClassPrivate, SpvOpFunctionCall, MAIN, 0), error);
    words[1] = 0x10700;
    assert_refused(reflect(), VB_ERR_FILE, "SPIR-V 1.7");
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    size_t size;
    const void *code = scratch_read(FIXTURES "/bindings-old.spv", &size);
    for (size_t kept = 0; kept < size; kept += 2) {
        vb_reflection_free(&found);
        assert_refused(vb_reflect(&found, (struct vb_reflect_params){code, kept}, &error), VB_ERR_FILE,
                       "SPIR-V");
    }
}

// The fuzz target holds each reflection to its promises.
static void mutations_keep_the_promises(void **state) {
    (void)state;
    static const char *const names[] = {"blocks-old", "blocks-new", "bindings-new", "constants-old"};
    uint64_t seed = 1;
    size_t accepted = 0, rounds = 1000;
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        size_t size;
        const char *code = scratch_read(scratch_format(FIXTURES "/%s.spv", names[i]), &size);
        assert_true(size <= sizeof words);
        word_count = size / 4;
        for (size_t round = 0; round < rounds; round++) {
            memcpy(words, code, size);
            for (size_t change = 0; change <= round % 4; change++) {
                uint32_t *word = &words[vb_random_below(&seed, word_count)], any = (uint32_t)vb_random(&seed);
                const uint32_t choices[] = {any, any % 64, *word ^ 1U << any % 32, UINT32_MAX};
                *word = choices[vb_random_below(&seed, VB_COUNT(choices))];
            }
            LLVMFuzzerTestOneInput((const uint8_t *)words, size);
            accepted += reflect();
        }
    }
    assert_in_range(accepted, rounds / 4, 3 * rounds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(what_cannot_be_bound_is_named_if_used),
        scratch_test(stages_and_aliases_are_named),
        scratch_test(work_is_bounded),
        scratch_test(every_truncation_is_refused),
        scratch_test(mutations_keep_the_promises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
