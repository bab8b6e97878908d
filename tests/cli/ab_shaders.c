// `vkbench ab` on a user's shaders. Only the test of a slower shader judges times, and its change is many
// times the noise.
#include "cli/user.h"
#include "runner/ab_sides.h"

// One pair of samples is too few for any verdict on the times.
#define run_briefly(...) run_vkbench("ab", "--rounds", "1", "--samples", "1", "--format", "json", __VA_ARGS__)

static void write_shader(const char *path, int binding, const char *statement) {
    const char *text = scratch_format("#version 450\n"
                                      "layout(local_size_x = 4) in;\n"
                                      "layout(binding = %d) buffer Data { float data[]; };\n"
                                      "void main() { uint i = gl_GlobalInvocationID.x; %s; }\n",
                                      binding, statement);
    scratch_write(path, text, strlen(text));
}

static void a_new_shader_must_agree_with_the_old_one(void **state) {
    (void)state;
    write_shader("old.comp", 0, "data[i] *= 2");
    write_shader("new.comp", 0, "data[i] *= 2.0001");
    struct outcome run = run_briefly("old.comp", "new.comp", "--buffer", "0=f32[4]:ramp");
    assert_status(run, 1);
    json_t *verdicts = scratch_json(run.out);
    assert_true(json_is_true(json_at(verdicts, "cases.0.regression")));
    assert_contains(text_at(verdicts, "cases.0.reason"), "wrong on side B");
    assert_contains(text_at(verdicts, "comparisons.0.old"), "old.comp");
    assert_contains(run.err, "give --tolerance");

    run = run_briefly("old.comp", "new.comp", "--param", "N=4,8", "--buffer", "0=f32[N]:ramp", "--tolerance",
                      "1e-3");
    verdicts = outcome_json(run);
    assert_int_equal(json_array_size(json_at(verdicts, "cases")), 2);
    assert_contains(text_at(verdicts, "cases.1.id"), "shader/new/N=");
    assert_true(number_at(verdicts, "cases.1.ratio") > 0);
}

static void shaders_that_share_no_output_or_only_nan_do_not_pass(void **state) {
    (void)state;
    write_shader("old.comp", 0, "data[i] = 1");
    write_shader("new.comp", 1, "data[i] = 1");
    struct outcome run = run_briefly("old.comp", "new.comp", "--buffer", "0=f32[4]", "--buffer", "1=f32[4]");
    assert_status(run, 1);
    assert_contains(text_at(scratch_json(run.out), "cases.0.reason"), "they share no output");

    write_shader("old.comp", 0, "data[i] = uintBitsToFloat(0x7fc00000u)");
    run = run_briefly("old.comp", "old.comp", "--buffer", "0=f32[4]");
    assert_status(run, 1);
    assert_contains(text_at(scratch_json(run.out), "cases.0.reason"), "NaN");
}

// The new shader takes some 10 ms, and the old one a thousandth of that.
static void a_slower_new_shader_is_a_regression(void **state) {
    (void)state;
    static const char manifest[] = "{\"version\": 1, \"shader\": \"spin.comp\", \"spec\": {\"SPIN\": 60000}}";
    copy_in(DATA("spin.comp"), "spin.comp");
    scratch_write("new.json", manifest, strlen(manifest));
    struct outcome run = program_run((struct launch){
        .args = WORDS("ab", "spin.comp", "new.json", "--groups", "12", "--buffer", "0=u32[64]", "--quick",
                      "--format", "json"),
        .env = WORDS("LP_NUM_THREADS=0"),
    });
    assert_status(run, 1);
    assert_string_equal(text_at(scratch_json(run.out), "cases.0.verdict"), "slower");
}

static void variants_that_cannot_be_paired_are_refused(void **state) {
    (void)state;
    static const char manifest[] =
        "{\"version\": 1, \"shader\": \"nudge.comp\", \"spec\": {\"NUDGE\": [1, 2]}}";
    copy_in(DATA("nudge.comp"), "nudge.comp");
    scratch_write("old.json", manifest, strlen(manifest));
    struct outcome run = run_briefly("old.json", "nudge.comp", "--buffer", "0=f32[4]");
    assert_status(run, 2);
    assert_contains(run.err, "old.json has 2 variants and nudge.comp has 1");
}

// Side B drops the dispatch, as a faulty driver might.
static void one_shader_must_agree_across_drivers_if_there_is_a_tolerance(void **state) {
    (void)state;
    write_shader("k.comp", 0, "data[i] += 1");
    struct outcome run = run_briefly("k.comp", "--groups", "2", "--buffer", "0=f32[8]", "--b",
                                     FAULTY("VKBENCH_DROP_FROM=2"), "--tolerance", "1e-6");
    assert_status(run, 1);
    assert_contains(text_at(scratch_json(run.out), "cases.0.reason"), "wrong on side B");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_new_shader_must_agree_with_the_old_one),
        scratch_test(shaders_that_share_no_output_or_only_nan_do_not_pass),
        scratch_test(a_slower_new_shader_is_a_regression),
        scratch_test(variants_that_cannot_be_paired_are_refused),
        scratch_test(one_shader_must_agree_across_drivers_if_there_is_a_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
