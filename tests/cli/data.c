// A shader's data and what is said of its output, as a user meets them.
#include "base/npy.h"
#include "cli/user.h"

#define RUN "vkbench shader write.comp --once --groups 4 --buffer '0=f32[2,2]:random' --out r.json "

static json_t *run_with(const char *flags, const char *printed) {
    static const char glsl[] =
        "#version 450\n"
        "#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000)\n"
        "layout(constant_id = 0) const int UNUSED = 0;\n"
        "layout(binding = 0) buffer In { float a[]; };\n"
        "layout(binding = 1) buffer Out { float b[]; };\n"
        "void main() { uint i = gl_GlobalInvocationID.x; b[i] = VALUE + UNUSED / 8; }\n";
    scratch_write("write.comp", glsl, strlen(glsl));
    remove("r.json");
    struct outcome run = run_typed(".", scratch_format(RUN "%s", flags));
    assert_status(run, 0);
    assert_contains(run.out, printed);
    return scratch_load("r.json");
}

static void agreeing_on_nan_or_nothing_is_not_verified(void **state) {
    (void)state;
    json_t *result =
        run_with("--buffer '1=f32[5]' --spec 0=1,2 -D VALUE=NOT_A_NUMBER", "buffer 1 has NaN in 4 of its 5");
    assert_string_equal(text_at(result, "cases.1.status"), "unchecked");
    result = run_with("--buffer '1=f32[4]' --spec 0=1,2 -D 'VALUE=b[i]'", "nothing was written");
    assert_string_equal(text_at(result, "cases.1.status"), "unchecked");
    // The input is not declared read-only, and it is no fault that it stays as it was.
    result = run_with("--buffer '1=f32[4]' --spec 0=1,2 -D 'VALUE=a[i]'", "1 verified");
    assert_null(json_at(result, "cases.1.warnings"));
    assert_string_equal(text_at(result, "cases.1.values.VALUE"), "a[i]");
    result = run_with("--buffer '1=f32[4]' -D VALUE=NOT_A_NUMBER --expect 1=nan:0", "buffer 1 has NaN");
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
}

static void hashes_tell_a_new_output_from_a_new_input(void **state) {
    (void)state;
    json_t *first = run_with("--buffer '1=f32[4]:1' -D 'VALUE=a[i]'", "1 unchecked");
    json_t *same = run_with("--buffer '1=f32[4]:1' -D 'VALUE=(a[i])'", "1 unchecked");
    json_t *zeros = run_with("--buffer '1=f32[4]:1' -D VALUE=0", "1 unchecked");
    json_t *reseeded = run_with("--buffer '1=f32[4]:1' -D 'VALUE=a[i]' --seed 99", "1 unchecked");
    const char *input = "cases.0.input_hash", *output = "cases.0.output_hashes.1";
    assert_string_equal(text_at(first, output), text_at(same, output));
    assert_string_not_equal(text_at(first, output), text_at(zeros, output));
    assert_string_equal(text_at(first, input), text_at(zeros, input));
    assert_string_not_equal(text_at(first, input), text_at(reseeded, input));
}

static void a_dump_is_a_npy_file_that_can_be_expected(void **state) {
    (void)state;
    json_t *result =
        run_with("--buffer '1=f32[1,4]:repeat(1,2)' -D 'VALUE=b[i]*3' --dump 1=out.npy", "1 case");
    assert_contains(text_at(result, "cases.0.config.buffers"), ":list(2)");
    size_t size;
    const char *file = scratch_read("out.npy", &size);
    struct vb_npy array;
    struct vb_error error;
    assert_ok(vb_npy_decode(&array, file, size, &error), error);
    assert_int_equal(array.type, VB_SCALAR_F32);
    assert_string_equal(vb_show_shape(&array.shape).text, "(1, 4)");
    assert_memory_equal(array.data, ((float[]){3, 6, 3, 6}), 16);
    run_with("--buffer 1=f32:2,5,2,5 -D 'VALUE=b[i]+1' --expect 1=@out.npy", "1 verified");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(agreeing_on_nan_or_nothing_is_not_verified),
        scratch_test(hashes_tell_a_new_output_from_a_new_input),
        scratch_test(a_dump_is_a_npy_file_that_can_be_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
