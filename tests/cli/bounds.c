// --check-bounds, as a user runs it.
#include "cli/user.h"

static struct outcome run_stray(const char *flags) {
    copy_in(DATA("stray.comp"), "stray.comp");
    return run_typed(".",
                     scratch_format("vkbench shader stray.comp --buffer '0=u32[65]' --buffer '1=u32[64]' "
                                    "--buffer 'far=u32[64]' --push far=far --name stray --bytes 256 "
                                    "--check-bounds --once --out - %s",
                                    flags));
}

static void assert_stray(const char *flags, const char *reason) {
    struct outcome run = run_stray(flags);
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_string_equal(text_at(result, "cases.0.status"), "wrong");
    assert_contains(text_at(result, "cases.0.reason"), reason);
    assert_null(json_at(result, "cases.0.rate"));
}

static void the_last_element_passes_and_the_next_does_not(void **state) {
    (void)state;
    static const char *const reasons[] = {
        "reads element 64 of values in binding 0 (source), which has 64",
        "writes element 64 of results in binding 1, which has 64",
        "updates element 64 of results in binding 1, which has 64",
        "writes element 64 of shared memory (tile), which has 64",
        "reads through an address that is outside every buffer",
    };
    for (size_t kind = 0; kind < VB_COUNT(reasons); kind++) {
        struct outcome run = run_stray(scratch_format("--spec KIND=%zu --push at=63", kind));
        assert_true(number_at(outcome_json(run), "cases.0.rate.value") > 0);
        assert_contains(run.err, "stays within its buffers");
        assert_stray(scratch_format("--spec KIND=%zu --push at=64", kind), reasons[kind]);
    }
}

static void a_far_or_negative_index_is_reported_without_a_crash(void **state) {
    (void)state;
    assert_stray("--push at=-1 --compile-option -g", "stray.comp, line 14, reads element -1 of");
    assert_stray("--spec KIND=1 --push at=500000000 -O", "writes element 500000000 of");
    assert_stray("--spec KIND=4 --push at=500000000", "outside every buffer");
    assert_stray("--spec KIND=4 --push at=-1", "outside every buffer");
}

static void a_stray_variant_is_not_the_reference(void **state) {
    (void)state;
    struct outcome run = run_stray("--spec KIND=0,5 --push at=64");
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_string_equal(text_at(result, "cases.0.status"), "wrong");
    assert_string_equal(text_at(result, "cases.1.status"), "unchecked");
}

static struct outcome run_source(const char *body, const char *flags) {
    const char *text = scratch_format("#version 450\nlayout(local_size_x = 1) in;\n%s\n", body);
    scratch_write("own.comp", text, strlen(text));
    return run_typed(".", scratch_format("vkbench shader own.comp --check-bounds --once --out - %s", flags));
}

static void assert_edge(const char *body, const char *flags, int last, const char *reason) {
    body = scratch_format("layout(push_constant) uniform Push { int at; };\n%s", body);
    struct outcome run = run_source(body, scratch_format("%s --push at=%d", flags, last));
    assert_status(run, 0);
    assert_contains(run.err, "stays within");
    run = run_source(body, scratch_format("%s --push at=%d", flags, last + 1));
    assert_status(run, 1);
    assert_contains(text_at(scratch_json(run.out), "cases.0.reason"), reason);
}

static void texel_buffers_and_arrays_of_descriptors_are_checked(void **state) {
    (void)state;
    assert_edge("layout(binding = 0, r32ui) uniform uimageBuffer texels;\n"
                "void main() { imageStore(texels, at, uvec4(1)); imageAtomicAdd(texels, at, 1u); }",
                "--buffer '0=r32ui[8]'", 7, "writes element 8 of binding 0 (texels), which has 8");
    static const char array[] = "layout(binding = 0) buffer B { uint data[]; } all[2];\n";
    assert_edge(scratch_format("%svoid main() { all[at].data[0] = 1; }", array), "--buffer '0=u32[8]'", 1,
                "writes element 2 of binding 0 (all), which has 2");
    assert_edge(scratch_format("%svoid main() { all[1].data[at] = 1; }", array),
                "--buffer '0[0]=u32[8]' --buffer '0[1]=u32[4]'", 3,
                "writes element 4 of data in binding 0 (all), which has 4");
}

static void what_cannot_be_checked_is_not_passed(void **state) {
    (void)state;
    struct outcome run = run_source("layout(binding = 0) buffer B { float whole[]; };\n"
                                    "void main() { whole[0] = modf(whole[1], whole[2]); }",
                                    "--buffer '0=f32[2]'");
    // Some versions of glslang write through the pointer, and others store the result.
    assert_null(json_at(scratch_json(run.out), "cases.0.metrics.execute"));
    run = run_source("layout(constant_id = 0) const uint N = 1;\n"
                     "layout(binding = 0) buffer B { uint data[N]; };\n"
                     "void main() { data[N - 1] = 1; }",
                     "--buffer '0=u32[2]' --spec N=3");
    json_t *result = scratch_json(run.out);
    assert_string_equal(text_at(result, "cases.0.status"), "skipped");
    assert_contains(text_at(result, "cases.0.reason"), "takes 12 bytes, and its buffer has 8");
    assert_lacks(run.err, "stays within");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_last_element_passes_and_the_next_does_not),
        scratch_test(a_far_or_negative_index_is_reported_without_a_crash),
        scratch_test(a_stray_variant_is_not_the_reference),
        scratch_test(texel_buffers_and_arrays_of_descriptors_are_checked),
        scratch_test(what_cannot_be_checked_is_not_passed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
