// A driver that accepts everything and computes nothing must earn no figure.
#include "benches/list.h"
#include "support/program.h"

static void no_kernel_gets_a_rate(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench("--quick", "--out", "-");
    assert_status(outcome, 1);
    json_t *result = scratch_json(outcome.out), *cases = json_at(result, "cases");
    assert_string_equal(text_at(result, "device.vendor"), "AMD");
    for (size_t b = 0; b < vb_bench_count; b++) {
        const char *prefix = scratch_format("%s/", vb_benches[b]->name);
        size_t wrong = 0;
        for (size_t i = 0; vb_benches[b]->verify && i < json_array_size(cases); i++) {
            json_t *record = json_array_get(cases, i);
            if (strncmp(scratch_format("%s/", text_at(record, "id")), prefix, strlen(prefix)))
                continue;
            assert_null(json_at(record, "rate"));
            assert_null(json_at(record, "metrics.execute"));
            if (!strcmp(text_at(record, "status"), "skipped"))
                continue;
            assert_string_equal(text_at(record, "status"), "wrong");
            assert_contains(text_at(record, "reason"), "wrong output");
            wrong++;
        }
        if (vb_benches[b]->verify && !wrong)
            fail_msg("no case of %s ran", vb_benches[b]->name);
    }
    // A finding with a value rests on no case that was wrong.
    json_t *findings = json_at(result, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!strncmp(text_at(json_array_get(findings, i), "text"), "Not measured", 12))
            assert_null(json_at(json_array_get(findings, i), "value"));
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(no_kernel_gets_a_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
