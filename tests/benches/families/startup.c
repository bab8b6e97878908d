// Real fresh processes, as a user starts them. startup_planted.c looks inside one.
#include "program.h"

static double first_sample(json_t *record, const char *metric) {
    return number_at(record, scratch_format("metrics.%s.rounds.0.0", metric));
}

static void the_parts_add_up_to_the_whole(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "startup/*_call/*", "--once");
    const char *const ids[] = {"startup/first_call/n=64", "startup/first_call/n=256",
                               "startup/warmed_call/n=256"};
    assert_int_equal(json_array_size(json_at(result, "cases")), VB_COUNT(ids));
    for (size_t i = 0; i < VB_COUNT(ids); i++) {
        json_t *record = json_array_get(json_at(result, "cases"), i);
        assert_string_equal(text_at(record, "id"), ids[i]);
        assert_string_equal(text_at(record, "status"), "verified");
        assert_string_equal(text_at(record, "primary"), "total");
        double total = first_sample(record, "total"), sum = i == 2 ? first_sample(record, "warmup") : 0;
        for (const char *const *part =
                 WORDS("loader", "instance", "device", "allocation", "shader_module", "pipeline", "upload",
                       "record", "first_submit", "download", "rest");
             *part; part++) {
            assert_true(first_sample(record, *part) > 0);
            sum += first_sample(record, *part);
        }
        assert_near(sum, total, 2e-4 * total); // a file holds five digits
        assert_true(first_sample(record, "second_submit") > 0);
    }
    assert_string_equal(text_at(result, "findings.0.id"), "first_call");
    assert_near(number_at(result, "findings.0.value"), first_sample(json_at(result, "cases.1"), "total"), 0);
    assert_string_equal(text_at(result, "findings.2.id"), "warmup_transfer");
    assert_true(number_at(result, "findings.2.value") > 0);
}

static void one_queue_gives_a_reason_and_a_second_device(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "startup/queues", "--once"), *record = json_at(result, "cases.0");
    assert_string_equal(text_at(record, "status"), "verified");
    assert_null(json_at(record, "metrics.second_queue"));
    assert_contains(text_at(record, "unmeasured.second_queue"), "only one compute queue");
    assert_contains(text_at(result, "findings.0.text"), "only one compute queue");
    assert_null(json_at(result, "findings.0.value"));
    assert_true(number_at(result, "findings.1.value") > first_sample(record, "second_device"));
}

static void in_process_they_are_skipped(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "startup", "--filter", "pipeline", "--in-process"), *item;
    size_t i;
    assert_int_equal(json_array_size(json_at(result, "cases")), 7);
    json_array_foreach (json_at(result, "cases"), i, item)
        assert_contains(text_at(item, "reason"), "needs a fresh process");
    assert_int_equal(json_array_size(json_at(result, "findings")), 9);
    json_array_foreach (json_at(result, "findings"), i, item) {
        assert_contains(text_at(item, "text"), "needs a fresh process");
        assert_null(json_at(item, "value"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_parts_add_up_to_the_whole),
        scratch_test(one_queue_gives_a_reason_and_a_second_device),
        scratch_test(in_process_they_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
