// --strict on the commands that measure, and what they end with when it is not given.
#include "cli/gated.h"
#include "runner/ab_sides.h"

#define BRIEFLY "--rounds", "1", "--samples", "1"
#define SKIPPED_CASE "matmul/coopmat2/*k=1024"

static void a_run_fails_for_a_skip(void **state) {
    (void)state;
    assert_status(run_vkbench("--filter", TINY_CASE, "--once", "--strict"), 0);
    struct outcome run = run_vkbench("--filter", TINY_CASE, "--filter", SKIPPED_CASE, "--once");
    assert_status(run, 0);
    assert_contains(last_line(run.err), "not judged: 1 of 2 skipped (matmul/coopmat2/");
    run = run_vkbench("--filter", TINY_CASE, "--filter", SKIPPED_CASE, "--once", "--strict", "--out",
                      "run.json");
    assert_status(run, 1);
    assert_contains(last_line(run.err), "--strict fails, because these were not judged: 1 of 2 skipped");
    assert_status(run_vkbench("--resume", "run.json"), 0);
    assert_status(run_vkbench("--resume", "run.json", "--strict"), 1);
}

static void a_skipped_shader_has_not_met_its_expectation(void **state) {
    (void)state;
    write_project(".", 1, "7");
    scratch_write("sevens.bin", (uint32_t[]){7, 7, 7, 7}, 16);
#define EXPECTING "shader", "fill.json", "--once", "--expect", "0=@sevens.bin"
    assert_status(run_vkbench(EXPECTING, "--strict"), 0);
    struct outcome run = run_vkbench(EXPECTING, "--subgroup-size", "128");
    assert_status(run, 0);
    assert_contains(last_line(run.err), "not judged: 1 of 1 skipped (shader/fill");
    assert_status(run_vkbench(EXPECTING, "--subgroup-size", "128", "--strict"), 1);
}

static void ab_fails_for_a_case_that_b_has_lost(void **state) {
    (void)state;
    write_project(".", 1, "7");
#define NARROWER_B "ab", "fill.json", "--subgroup-size", "8", "--b", "LP_NATIVE_VECTOR_WIDTH=128", BRIEFLY
    struct outcome run = run_vkbench(NARROWER_B);
    assert_status(run, 0);
    assert_contains(last_line(run.err), "not judged: 1 measured before and now skipped");
    assert_status(run_vkbench(NARROWER_B, "--strict"), 1);
    assert_status(run_vkbench(NARROWER_B, "--bisect"), 125);
    assert_status(run_vkbench(NARROWER_B, "--bisect", "--strict"), 1);
}

// The shader stores the size of its subgroups, which the sides differ in.
static void ab_fails_for_an_output_that_the_driver_changed(void **state) {
    (void)state;
    write_project(".", 1, "gl_SubgroupSize");
    const char *body = strchr(scratch_read("fill.comp", NULL), '\n');
    write_text("fill.comp",
               scratch_format("#version 450\n#extension GL_KHR_shader_subgroup_basic : require%s", body));
    struct outcome run =
        program_run((struct launch){WORDS("ab", "fill.json", "--quick", "--b", "LP_NATIVE_VECTOR_WIDTH=128",
                                          "--strict", "--format", "json", "--out", "ab.json"),
                                    PLANTED});
    assert_status(run, 1);
    assert_contains(last_line(run.err), "not judged: 1 with a changed output (shader/fill");

    run = run_vkbench("compare", "ab.json");
    assert_status(run, 0);
    assert_contains(run.out, "B's time over A's");
    assert_contains(last_line(run.out), "Not judged: 1 with a changed output");
    assert_status(run_vkbench("compare", "ab.json", "--strict"), 1);
}

static void saved_verdicts_hold_no_home_folder_or_secret(void **state) {
    (void)state;
    struct outcome run = run_vkbench("ab", "--filter", SKIPPED_CASE, "--format", "json", "--b",
                                     "NOTES=/home/ada/notes API_TOKEN=abcDEF123456");
    assert_string_equal(text_at(outcome_json(run), "comparisons.0.new"), "NOTES=~/notes API_TOKEN=hidden");
}

static void a_run_on_each_device_fails_for_a_cache_that_would_replace_a_result(void **state) {
    (void)state;
    static const char result[] = "{\"format\": 1, \"cases\": []}";
    const char *env[3];
    write_text("cache.0", result);
    struct outcome run = program_run((struct launch){
        WORDS("--device", "all", "--once", "--filter", TINY_CASE, "--pipeline-cache", "cache", "--strict"),
        with_two_devices(env)});
    assert_status(run, 2);
    assert_string_equal(scratch_read("cache.0", NULL), result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_run_fails_for_a_skip),
        scratch_test(a_skipped_shader_has_not_met_its_expectation),
        scratch_test(ab_fails_for_a_case_that_b_has_lost),
        scratch_test(ab_fails_for_an_output_that_the_driver_changed),
        scratch_test(saved_verdicts_hold_no_home_folder_or_secret),
        scratch_test(a_run_on_each_device_fails_for_a_cache_that_would_replace_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
