// A real run of a user's shader measures the peaks that it is a share of.
#include "under_layer.h"

#include <math.h>

#define SHADER "shader", "a.comp", "--groups", "1", "--buffer", "0=f32[4]:ramp", "--out", "-"
#define BRIEFLY "--rounds", "1", "--samples", "1"

static void write_shader(const char *type) {
    const char *text = scratch_format("#version 450\n"
                                      "layout(binding = 0) buffer B { float v[]; };\n"
                                      "void main() { v[0] = float(%s(v[1]) / %s(v[3])); }\n",
                                      type, type);
    scratch_write("a.comp", text, strlen(text));
}

static void both_peaks_are_verified_cases_apart_from_the_shaders(void **state) {
    (void)state;
    write_shader("float");
    json_t *result = outcome_json(run_vkbench(SHADER, BRIEFLY, "--flops", "1", "--bytes", "1Mi"));
    assert_int_equal(json_array_size(json_at(result, "cases")), 1);
    assert_int_equal(json_array_size(json_at(result, "findings")), 0);
    assert_int_equal(json_array_size(json_at(result, "ceilings")), 2);
    assert_contains(text_at(result, "ceilings.0.id"), "alu/fma/type=f32,");
    assert_string_equal(text_at(result, "ceilings.0.status"), "verified");
    assert_string_equal(text_at(result, "ceilings.1.status"), "verified");
    assert_string_equal(text_at(result, "cases.0.roofline.bound"), "memory");
    assert_string_equal(text_at(result, "cases.0.ceiling.case"), text_at(result, "ceilings.1.id"));
    double rate = 1048576e9 / number_at(result, "cases.0.metrics.execute.median");
    double share = rate / number_at(result, "ceilings.1.rate.value");
    assert_true(fabs(number_at(result, "cases.0.ceiling.share") / share - 1) < 1e-3);
}

static void the_peak_is_that_of_the_shaders_type(void **state) {
    (void)state;
    write_shader("double");
    json_t *result = outcome_json(run_vkbench(SHADER, BRIEFLY, "--flops", "1"));
    assert_int_equal(json_array_size(json_at(result, "ceilings")), 1);
    assert_contains(text_at(result, "cases.0.ceiling.case"), "alu/fma/type=f64,");
    assert_null(json_at(result, "cases.0.roofline.bound"));
}

static void a_peak_with_wrong_output_gives_no_share(void **state) {
    (void)state;
    write_shader("float");
    struct outcome run = program_run(
        (struct launch){WORDS(SHADER, BRIEFLY, "--bytes", "8"), UNDER_LAYER("VKBENCH_DROP_FROM=2")});
    json_t *result = outcome_json(run);
    assert_null(json_at(result, "cases.0.ceiling"));
    assert_contains(run.err, "The memory ceiling was not measured, because its case is wrong");
}

static void nothing_else_runs_with_once_or_when_it_is_declined(void **state) {
    (void)state;
    write_shader("float");
    json_t *result = outcome_json(run_vkbench(SHADER, "--once", "--flops", "1"));
    assert_null(json_at(result, "ceilings"));
    assert_contains(text_at(result, "cases.0.roofline.compute.reason"), "--once");
    assert_null(
        json_at(outcome_json(run_vkbench(SHADER, BRIEFLY, "--flops", "1", "--no-ceilings")), "ceilings"));
    assert_null(json_at(outcome_json(run_vkbench(SHADER, BRIEFLY)), "ceilings"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(both_peaks_are_verified_cases_apart_from_the_shaders),
        scratch_test(the_peak_is_that_of_the_shaders_type),
        scratch_test(a_peak_with_wrong_output_gives_no_share),
        scratch_test(nothing_else_runs_with_once_or_when_it_is_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
