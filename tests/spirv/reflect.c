// What compilers write. The offsets are worked out from the layout rules of GLSL and HLSL.
#include "scratch.h"

#include "base/file.h"
#include "plan/shader.h"
#include "spirv/reflect.h"

static struct vb_reflection found;
static struct vb_error error;

static bool reflect(const char *fixture, const char *entry) {
    size_t size;
    const void *code = scratch_read(scratch_format(FIXTURES "/%s.spv", fixture), &size);
    vb_reflection_free(&found);
    return vb_reflect(&found, (struct vb_reflect_params){code, size, entry}, &error);
}

static void skip_without(const char *fixture) {
    if (vb_path_kind(scratch_format(FIXTURES "/%s.spv", fixture)) == VB_PATH_MISSING)
        skip();
}

static const char *type_name(enum vb_scalar type) {
    return type == VB_SCALAR_NONE ? "-" : vb_scalars[type].name;
}

static const char *show_members(struct vb_members members) {
    const char *text = "";
    for (const struct vb_member *at = members.list; at < members.list + members.count; at++) {
        text = scratch_format("%s%s %s", text, at->name, at->is_address ? "address" : type_name(at->type));
        for (uint32_t i = 0; i < at->count; i++)
            text = scratch_format("%s %u", text, at->offsets[i]);
        text = scratch_format("%s\n", text);
    }
    return text;
}

static const char *show_bindings(void) {
    static const char *const kinds[] = {"sampler", "combined",      "sampled",
                                        "image",   [6] = "uniform", "storage"};
    const char *text = "";
    for (const struct vb_binding *at = found.bindings; at < found.bindings + found.binding_count; at++)
        text = scratch_format("%s%u.%u %s %s %u+%u%s%s\n", text, at->set, at->binding, kinds[at->type],
                              type_name(at->element), (unsigned)at->least_size, at->stride,
                              at->written ? " written" : "", at->used ? "" : " unused");
    return text;
}

#define assert_three(values, ...)                                                                            \
    assert_memory_equal(values, ((uint32_t[]){__VA_ARGS__}), 3 * sizeof(uint32_t))

static void blocks_are_laid_out(void **state) {
    (void)state;
    assert_ok(reflect("blocks-old", NULL), error);
    assert_int_equal(found.version, 0x10000);
    assert_string_equal(found.entry, "main");
    assert_three(found.workgroup, 8, 4, 1);
    assert_string_equal(show_members(found.push),
                        "head address 8\nshift i32 16 20 24\ntaps u32 28 32 36\ngain f16 40\n");
    assert_int_equal(found.push_size, 44);
    assert_int_equal(found.push.list[0].length, 1);
    assert_int_equal(found.push.list[1].length, 3);
    assert_int_equal(found.bindings[1].members.list[1].length, 2);
    assert_string_equal(show_bindings(), "0.3 storage - 16+16 written\n1.2 uniform - 152+0\n");
    assert_string_equal(found.bindings[0].name, "Out");
    assert_string_equal(found.bindings[1].name, "params");
    assert_string_equal(show_members(found.bindings[1].members), "weights f32 0 16\n"
                                                                 "columns f32 32 36 40 48 52 56\n"
                                                                 "rows f32 64 80 96 68 84 100\n"
                                                                 "lights[0].colour f32 112 116 120\n"
                                                                 "lights[0].power f32 124\n"
                                                                 "lights[1].colour f32 128 132 136\n"
                                                                 "lights[1].power f32 140\n"
                                                                 "last f64 144\n");
    bool capability = false, extension = false;
    for (size_t i = 0; i < found.capability_count; i++)
        capability |= found.capabilities[i] == 5347; // PhysicalStorageBufferAddresses
    for (size_t i = 0; i < found.extension_count; i++)
        extension |= !strcmp(found.extensions[i], "SPV_KHR_16bit_storage");
    assert_true(capability && extension);
}

static void without_names_members_go_by_offset(void **state) {
    (void)state;
    assert_ok(reflect("blocks-new", NULL), error);
    assert_int_equal(found.version, 0x10600);
    assert_three(found.workgroup, 8, 4, 1);
    assert_string_equal(show_members(found.push),
                        "@8 address 8\n@16 i32 16 20 24\n@28 u32 28 32 36\n@40 f16 40\n");
    assert_string_equal(found.bindings[1].name, "");
    assert_string_equal(found.bindings[1].members.list[6].name, "@140");
}

static void bindings_merge_and_follow_calls(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        assert_ok(reflect(i ? "bindings-new" : "bindings-old", NULL), error);
        assert_string_equal(show_bindings(), "0.0 storage f32 16+16 written\n"
                                             "0.1 storage i32 0+4\n"
                                             "0.2 storage u32 0+4 written unused\n"
                                             "1.0 image u32 0+0\n"
                                             "1.1 combined f32 0+0\n"
                                             "1.2 sampled i32 0+0\n"
                                             "1.3 sampler - 0+0\n"
                                             "2.0 image f32 0+0 written\n");
        assert_int_equal(found.bindings[3].format, 33); // R32ui
        assert_int_equal(found.bindings[7].format, 4);  // Rgba8
    }
}

static void assert_constant(uint32_t id, enum vb_scalar type, uint64_t bits) {
    for (size_t i = 0; i < found.constant_count; i++)
        if (found.constants[i].id == id && found.constants[i].type == type && found.constants[i].bits == bits)
            return;
    fail_msg("no constant %u has that type and value", id);
}

static void constants_size_arrays_and_workgroups(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        assert_ok(reflect(i ? "constants-new" : "constants-old", NULL), error);
        assert_three(found.workgroup, 16, 1, 2);
        assert_three(found.workgroup_ids, 7, VB_NO_SPEC_ID, VB_NO_SPEC_ID);
        assert_constant(0, VB_SCALAR_I32, 0xfffffffd);
        assert_constant(1, VB_SCALAR_BOOL, 1);
        assert_constant(2, VB_SCALAR_F64, 0x3fe0000000000000);
        assert_constant(3, VB_SCALAR_U32, 5);
        assert_int_equal(found.shared_bytes, 10 * 16 + 5 * 3 * 4);
        assert_string_equal(show_bindings(), "0.0 storage f32 40+0 written\n"
                                             "0.1 storage f32 12+0 written\n"
                                             "0.2 storage f32 128+0 written\n");
    }
}

static void hlsl_reflects(void **state) {
    (void)state;
    skip_without("buffers");
    assert_ok(reflect("buffers", NULL), error);
    assert_three(found.workgroup, 32, 2, 1);
    assert_string_equal(show_bindings(), "0.0 storage f32 0+8\n0.1 storage u32 0+4 written\n"
                                         "0.2 uniform f32 56+0\n0.3 combined f32 0+0\n");
    assert_string_equal(show_members(found.bindings[2].members), "scale f32 0\nturn f32 16 32 48 20 36 52\n");
    assert_string_equal(found.bindings[3].name, "picture");
}

static void other_compilers_habits_are_known(void **state) {
    (void)state;
    skip_without("habits");
    assert_ok(reflect("habits", NULL), error);
    assert_three(found.workgroup, 2, 3, 4);
    assert_string_equal(show_bindings(), "4.0 uniform - 84+0\n4.1 storage i32 4+0 written unused\n");
    assert_string_equal(found.bindings[0].name, "Params");
    assert_string_equal(show_members(found.bindings[0].members),
                        "taps f32 16 32\nturn f32 48 64 52 68\n@80 i32 80\n");
    assert_constant(9, VB_SCALAR_I32, 1);
    assert_constant(9, VB_SCALAR_F32, 0x40000000);
    assert_string_equal(found.constants[1].name, "B");

    assert_ok(reflect("habits", "other"), error);
    assert_three(found.workgroup, 5, 1, 1);
    assert_string_equal(show_bindings(), "4.0 uniform - 84+0 unused\n4.1 storage i32 4+0 written\n");

    assert_false(reflect("habits", "third"));
    assert_int_equal(error.code, VB_ERR_USAGE);
    assert_string_equal(error.message, "there is no entry point third; the shader has: main, other");
}

static void every_embedded_shader_reflects(void **state) {
    (void)state;
    size_t count = 0;
    for (const struct vb_shader *const *table = vb_shader_tables; *table; table++)
        for (const struct vb_shader *shader = *table; shader->name; shader++) {
            vb_reflection_free(&found);
            if (shader->code &&
                !vb_reflect(&found, (struct vb_reflect_params){shader->code, shader->size}, &error))
                fail_msg("%s: %s", shader->name, error.message);
            count += found.binding_count && found.bindings[0].used;
        }
    assert_true(count > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(blocks_are_laid_out),
        scratch_test(without_names_members_go_by_offset),
        scratch_test(bindings_merge_and_follow_calls),
        scratch_test(constants_size_arrays_and_workgroups),
        scratch_test(hlsl_reflects),
        scratch_test(other_compilers_habits_are_known),
        scratch_test(every_embedded_shader_reflects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
