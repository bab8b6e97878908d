// What a run records. Programs outside this project rely on these keys.
#include "base/system.h"
#include "program.h"

#include <ctype.h>
#include <pwd.h>
#include <time.h>
#include <unistd.h>

static void assert_rounds(json_t *result, const char *metric, size_t rounds, size_t samples) {
    json_t *list = json_at(result, scratch_format("cases.0.metrics.%s.rounds", metric));
    if (json_array_size(list) != rounds)
        fail_msg("%s has %zu rounds, not %zu", metric, json_array_size(list), rounds);
    for (size_t i = 0; i < rounds; i++) {
        assert_int_equal(json_array_size(json_array_get(list, i)), samples);
        for (size_t j = 0; j < samples; j++)
            assert_true(number_at(list, scratch_format("%zu.%zu", i, j)) > 0);
    }
}

static void assert_sampling(json_t *result, size_t rounds, size_t samples) {
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "sampling.rounds"), rounds, 0);
    assert_near(number_at(result, "sampling.samples"), samples, 0);
    assert_rounds(result, "execute", rounds, samples);
    for (const char *const *name = WORDS("pipeline", "first_dispatch"); *name; name++)
        assert_rounds(result, *name, 1, 1);
    for (const char *const *name = WORDS("record", "submit", "round_trip"); *name; name++)
        assert_rounds(result, *name, rounds, 1);
    size_t cached = json_array_size(json_at(result, "cases.0.metrics.pipeline_cached.rounds"));
    assert_in_range(cached, 1, rounds);
    assert_rounds(result, "pipeline_cached", cached, 1);
}

static void assert_header(json_t *result, time_t before) {
    struct tm started = {0};
    assert_near(number_at(result, "format"), 1, 0);
    assert_true(json_is_true(json_at(result, "complete")));
    assert_non_null(strptime(text_at(result, "started"), "%Y-%m-%dT%H:%M:%SZ", &started));
    assert_in_range(timegm(&started), before - 1, time(NULL) + 1);
    assert_near(number_at(result, "seed"), 1, 0);
    assert_true(json_is_object(json_at(result, "host")));
    assert_true(json_is_array(json_at(result, "findings")));
    assert_string_equal(text_at(result, "device.type"), "software");
    for (const char *const *key =
             WORDS("tool.version", "tool.commit", "tool.shader_compiler", "tool.build_type", "device.name",
                   "device.vendor", "device.driver", "device.loader", "device.wait", "cases.0.spirv");
         *key; key++)
        assert_string_not_equal(text_at(result, *key), "");
}

static void a_full_run_has_every_key_and_metric(void **state) {
    (void)state;
    time_t before = time(NULL);
    json_t *result = outcome_json(
        program_run((struct launch){WORDS("--filter", SMALL_CASE, "--out", "-"), WORDS("TZ=EAST-9")}));
    assert_header(result, before);
    assert_sampling(result, 12, 5);
    assert_int_equal(json_array_size(json_at(result, "cases")), 1);

    json_t *bench_case = json_at(result, "cases.0"), *metric;
    const char *name;
    assert_string_equal(text_at(bench_case, "id"), SMALL_CASE);
    assert_true(number_at(bench_case, "revision") >= 1 && number_at(bench_case, "batch") >= 1);
    assert_true(json_equal(json_at(bench_case, "axes"),
                           scratch_json("{\"type\":\"f32\",\"m\":64,\"n\":64,\"k\":64}")));
    assert_true(number_at(bench_case, "config.workgroup") >= 1);
    assert_string_equal(text_at(bench_case, "primary"), "execute");
    assert_near(number_at(bench_case, "work.value"), 2 * 64 * 64 * 64, 0);
    assert_string_equal(text_at(bench_case, "work.unit"), "FLOP");
    assert_string_equal(text_at(bench_case, "rate.unit"), "FLOP/s");
    double seconds = number_at(bench_case, "metrics.execute.median") * 1e-9;
    assert_near(number_at(bench_case, "rate.value") * seconds / (2 * 64 * 64 * 64), 1, 2e-4);
    assert_int_equal(json_object_size(json_at(bench_case, "metrics")), 7);
    json_object_foreach (json_at(bench_case, "metrics"), name, metric) {
        assert_string_equal(text_at(metric, "unit"), "ns");
        assert_string_equal(text_at(metric, "clock"), strcmp(name, "execute") ? "host" : "device");
        assert_true(number_at(metric, "median") > 0 && number_at(metric, "spread") >= 0);
    }
}

static void quick_takes_three_rounds(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "matmul/naive", "--quick", "--seed", "77");
    assert_string_equal(text_at(result, "cases.0.id"), SMALL_CASE);
    assert_near(number_at(result, "seed"), 77, 0);
    assert_sampling(result, 3, 5);
    assert_true(json_is_false(json_at(result, "sampling.cold_cache")));
    assert_true(json_is_false(json_at(result, "sampling.in_process")));
}

static void once_times_a_single_iteration(void **state) {
    (void)state;
    json_t *result = run_result("--filter", TINY_CASE, "--once", "--in-process");
    assert_sampling(result, 1, 1);
    assert_near(number_at(result, "cases.0.batch"), 1, 0);
    assert_true(json_is_true(json_at(result, "sampling.in_process")));
}

static void cold_caches_are_recorded(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench("--filter", SMALL_CASE, "--quick", "--cold-cache", "--out", "-");
    json_t *result = outcome_json(outcome);
    assert_sampling(result, 3, 5);
    assert_true(json_is_true(json_at(result, "sampling.cold_cache")));
    assert_contains(outcome.err, "with cold data caches");
}

static void set_reaches_the_kernel(void **state) {
    (void)state;
    json_t *result = run_result("--filter", "matmul/naive", "--once", "--set", "m=3", "--set", "n=5", "--set",
                                "k=7", "--set", "workgroup=32");
    assert_string_equal(text_at(result, "cases.0.id"), "matmul/naive/type=f32,m=3,n=5,k=7");
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "cases.0.config.workgroup"), 32, 0);
}

static void a_skip_has_a_reason_and_no_rate(void **state) {
    (void)state;
    struct outcome outcome =
        run_vkbench("--filter", "matmul/naive/type=f32,m=1048576,n=1048576,k=1", "--out", "-");
    json_t *bench_case = json_at(outcome_json(outcome), "cases.0");
    assert_string_equal(text_at(bench_case, "status"), "skipped");
    assert_contains(text_at(bench_case, "reason"), "beyond the device's limits");
    assert_null(json_at(bench_case, "rate"));
    assert_contains(outcome.err, "Skipped\n  beyond the device's limits (1)\n");
}

static void assert_lacks_word(const char *text, const char *word) {
    for (const char *at = text; *word && (at = strstr(at + 1, word));)
        if (!isalnum((unsigned char)at[-1]) && !isalnum((unsigned char)at[strlen(word)]))
            fail_msg("\"%s\" is in the result, at \"%.60s\"", word, at);
}

static void nothing_names_the_machine_or_its_user(void **state) {
    (void)state;
    const char *home = scratch_format("%s/jdoe", scratch_folder());
    scratch_write("jdoe/.profile", "", 0);
    struct outcome outcome = program_run((struct launch){
        WORDS("--filter", SMALL_CASE, "--once", "--pipeline-cache", scratch_format("%s/cache", home), "--out",
              "-"),
        WORDS(scratch_format("HOME=%s", home), "USER=jdoe", "LOGNAME=jdoe", "HOSTNAME=jdoe-laptop",
              scratch_format("MESA_SHADER_CACHE_DIR=%s", home), "AMD_API_TOKEN=jdoe", "RADV_DEBUG=nocache",
              scratch_format("VK_EXAMPLE=%s/a.json:%s:b.json", home, home))});
    json_t *result = outcome_json(outcome);
    assert_string_equal(text_at(result, "host.environment.RADV_DEBUG"), "nocache");
    assert_string_equal(text_at(result, "host.environment.VK_EXAMPLE"), "a.json:(a path):b.json");
    assert_lacks(outcome.out, "jdoe");
    assert_lacks(outcome.out, scratch_folder());
    assert_lacks(outcome.out, SOURCE_DIR);

    char host[256] = "";
    assert_int_equal(gethostname(host, sizeof host - 1), 0);
    assert_lacks_word(outcome.out, host);
    const struct passwd *user = getpwuid(getuid());
    if (user)
        assert_lacks_word(outcome.out, user->pw_name);
}

static void rounds_and_samples_are_obeyed(void **state) {
    (void)state;
    assert_sampling(run_result("--filter", TINY_CASE, "--rounds", "2", "--samples", "33"), 2, 33);
    assert_sampling(run_result("--filter", TINY_CASE, "--samples", "1", "--quick"), 3, 1);
    assert_sampling(run_result("--filter", TINY_CASE, "--rounds", "14", "--quick"), 14, 5);
}

static void a_pause_comes_between_rounds_and_in_no_figure(void **state) {
    (void)state;
    double start = vb_now();
    json_t *result = run_result("--filter", TINY_CASE, "--quick", "--pause", "0.5");
    assert_true(vb_now() - start >= 2 * 500 * VB_MS);
    assert_sampling(result, 3, 5);
    assert_near(number_at(result, "sampling.pause_ns"), 500 * VB_MS, 0);
    for (const char *const *name = WORDS("execute", "record", "submit", "round_trip"); *name; name++)
        assert_true(number_at(result, scratch_format("cases.0.metrics.%s.rounds.1.0", *name)) < 500 * VB_MS);
    // A run of one round has nothing to rest between, or this would take days.
    assert_sampling(run_result("--filter", TINY_CASE, "--rounds", "1", "--pause", "1000000"), 1, 5);
}

static void labels_are_saved_as_text(void **state) {
    (void)state;
    json_t *result = run_result("--filter", TINY_CASE, "--once", "--label", "build=007",
                                "--label=flags=-DN=1, \"caf\xc3\xa9\"", "--label", "empty=");
    assert_int_equal(json_object_size(json_at(result, "labels")), 3);
    assert_string_equal(text_at(result, "labels.build"), "007");
    assert_string_equal(text_at(result, "labels.flags"), "-DN=1, \"caf\xc3\xa9\"");
    assert_string_equal(text_at(result, "labels.empty"), "");
}

static void stored_cases_can_be_left_out(void **state) {
    (void)state;
    assert_status(run_vkbench("--filter", TINY_CASE, "--filter", "atomic/latency/steps=64", "--once",
                              "--label", "fan=off", "--out", "a.json"),
                  0);
    struct outcome shown = run_vkbench("show", "a.json", "--exclude", "atomic", "--format", "csv");
    struct outcome compared =
        run_vkbench("compare", "a.json", "a.json", "--exclude", "atomic", "--format", "json");
    for (const char *const *out = WORDS(shown.out, compared.out); *out; out++) {
        assert_contains(*out, TINY_CASE);
        assert_lacks(*out, "atomic/");
    }
    assert_contains(compared.out, ", fan=off");
    struct outcome refused = run_vkbench("compare", "a.json", "a.json", "--exclude", "atomik");
    assert_status(refused, 2);
    assert_contains(refused.err,
                    "--exclude: no case in the runs matches \"atomik\"; did you mean \"atomic\"");
    refused = run_vkbench("show", "a.json", "--filter", "atomic", "--exclude", "*steps*");
    assert_status(refused, 2);
    assert_contains(refused.err, "leaves out every case");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_full_run_has_every_key_and_metric),
        scratch_test(quick_takes_three_rounds),
        scratch_test(once_times_a_single_iteration),
        scratch_test(rounds_and_samples_are_obeyed),
        scratch_test(a_pause_comes_between_rounds_and_in_no_figure),
        scratch_test(labels_are_saved_as_text),
        scratch_test(stored_cases_can_be_left_out),
        scratch_test(cold_caches_are_recorded),
        scratch_test(set_reaches_the_kernel),
        scratch_test(a_skip_has_a_reason_and_no_rate),
        scratch_test(nothing_names_the_machine_or_its_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
