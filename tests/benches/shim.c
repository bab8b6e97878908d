// A driver that accepts everything and computes nothing must earn no figure.
#include "benches/list.h"
#include "harness/host.h"
#include "program.h"

// Returns how many of the benchmark's cases were found wrong.
static size_t assert_no_figures(const struct vb_bench *bench, json_t *cases) {
    const char *prefix = scratch_format("%s/", bench->name);
    size_t wrong = 0, i;
    json_t *record;
    json_array_foreach (cases, i, record) {
        if (strncmp(scratch_format("%s/", text_at(record, "id")), prefix, strlen(prefix)))
            continue;
        const char *status = text_at(record, "status");
        assert_null(json_at(record, "rate"));
        assert_int_equal(json_object_size(json_at(record, "metrics")), 0);
        // A host benchmark may notice sooner: the shim never signals a semaphore.
        if (!strcmp(status, "skipped") || (bench->host && !strcmp(status, "failed")))
            continue;
        assert_string_equal(status, "wrong");
        assert_contains(text_at(record, "reason"), "wrong output");
        wrong++;
    }
    return wrong;
}

static void nothing_gets_a_figure(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench("--quick", "--out", "-");
    assert_status(outcome, 1);
    json_t *result = scratch_json(outcome.out), *findings = json_at(result, "findings"), *finding;
    assert_string_equal(text_at(result, "device.vendor"), "AMD");
    for (size_t b = 0; b < vb_bench_count; b++) {
        const struct vb_bench *bench = vb_benches[b];
        bool verifies = bench->host || bench->verify;
        // AMD lacks NVIDIA's extension.
        if (verifies && !assert_no_figures(bench, json_at(result, "cases")) &&
            strcmp(bench->name, "matmul/coopmat2") != 0)
            fail_msg("no case of %s ran", bench->name);
    }
    assert_true(json_array_size(findings) > 0);
    size_t i;
    json_array_foreach (findings, i, finding)
        if (json_at(finding, "value"))
            fail_msg("%s has a value", text_at(finding, "id"));
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(nothing_gets_a_figure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
