// Real fresh processes, as a user starts them. startup_planted.c looks inside one.
#include "program.h"

#define TINY "pipeline/caches/shader=tiny"

static void every_way_is_measured_for_each_shader(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "pipeline", "--once"), *record;
    double smaller = 0;
    size_t i;
    assert_int_equal(json_array_size(json_at(result, "cases")), 3);
    json_array_foreach (json_at(result, "cases"), i, record) {
        assert_string_equal(text_at(record, "status"), "verified");
        for (const char *const *way = WORDS("cold", "disk", "memory", "file", "changed", "threads"); *way;
             way++) {
            double creation = number_at(record, scratch_format("metrics.%s_create.median", *way));
            assert_true(creation > 0 &&
                        number_at(record, scratch_format("metrics.%s.median", *way)) > creation);
        }
        assert_true(number_at(record, "observed.spirv_bytes") > 4 * smaller);
        smaller = number_at(record, "observed.spirv_bytes");
        // Our header of 40 bytes, and the 32 of a cache that lavapipe keeps empty.
        assert_int_equal(number_at(record, "observed.file_bytes"), 72);
    }
    assert_contains(text_at(result, "findings.0.text"), "A large shader");
}

static void cold_is_confirmed_in_every_round(void **state) {
    (void)state;
    json_t *result = run_result("--filter", TINY, "--quick");
    assert_int_equal(number_at(result, "cases.0.observed.cold_misses"), 3);
    assert_int_equal(number_at(result, "cases.0.observed.cold_hits"), 0);
    assert_true(number_at(result, "cases.0.observed.disk_bytes") > 0);
    assert_contains(text_at(result, "findings.0.text"), "Cold is confirmed");
}

static void no_temporary_folder_is_a_skip(void **state) {
    (void)state;
    json_t *result = outcome_json(program_run((struct launch){
        WORDS("--filter", TINY, "--out", "-"), WORDS(scratch_format("TMPDIR=%s/absent", scratch_folder()))}));
    assert_string_equal(text_at(result, "cases.0.status"), "skipped");
    assert_contains(text_at(result, "cases.0.reason"), "TMPDIR or /tmp: No such file");
    assert_lacks(text_at(result, "cases.0.reason"), "absent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_is_measured_for_each_shader),
        scratch_test(cold_is_confirmed_in_every_round),
        scratch_test(no_temporary_folder_is_a_skip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
