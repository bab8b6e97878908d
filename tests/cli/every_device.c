// --device all.
#include "runner/ab_sides.h"

#include <sys/stat.h>

#define EVERY_DEVICE(...) WORDS("--filter", TINY_CASE, "--once", "--device", "all", __VA_ARGS__)

static void each_device_has_its_own_files(void **state) {
    (void)state;
    const char *env[3], *first;
    struct launch launch = {EVERY_DEVICE("--out", "runs/", "--pipeline-cache", "cache"),
                            with_two_devices(env)};
    struct outcome outcome = program_run(launch);
    assert_status(outcome, 0);
    assert_contains(outcome.err, "device 1: llvmpipe");
    assert_int_equal(scratch_glob("runs/*/*/*.json", &first), 2);
    assert_string_equal(text_at(scratch_load(first), "cases.0.status"), "verified");
    assert_int_equal(scratch_glob("cache.[01]", NULL), 2);
}

static void two_copies_of_a_driver_are_two_cards(void **state) {
    (void)state;
    const char *env[3];
    with_two_devices(env);
    json_t *list = outcome_json(program_run((struct launch){WORDS("devices", "--format", "json"), env}));
    assert_string_equal(text_at(list, "devices.0.uuid"), text_at(list, "devices.1.uuid"));
    const char *second = text_at(list, "devices.1.card");
    assert_string_not_equal(text_at(list, "devices.0.card"), second);

    struct launch launch = {WORDS("--filter", TINY_CASE, "--once", "--device", second, "--out", "-"), env};
    json_t *run = outcome_json(program_run(launch));
    assert_string_equal(text_at(run, "device.card"), second);

    // A run resumes on its own card, and on no other.
    json_object_set_new(run, "complete", json_false());
    json_array_clear(json_at(run, "cases"));
    assert_int_equal(json_dump_file(run, "stopped.json", 0), 0);
    struct outcome alone = run_vkbench("--resume", "stopped.json");
    assert_status(alone, 2);
    assert_contains(alone.err, scratch_format("it began on card %s, and this is card", second));
    assert_status(program_run((struct launch){WORDS("--resume", "stopped.json"), env}), 0);
    assert_string_equal(text_at(scratch_load("stopped.json"), "cases.0.status"), "verified");
}

static void a_device_that_fails_does_not_stop_the_next(void **state) {
    (void)state;
    const char *env[3];
    assert_int_equal(mkdir("cache.0", 0700), 0);
    struct launch launch = {EVERY_DEVICE("--out", "runs/", "--pipeline-cache", "cache"),
                            with_two_devices(env)};
    struct outcome outcome = program_run(launch);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "cache.0: it is a folder");
    assert_int_equal(scratch_glob("runs/*/*/*.json", NULL), 1);
}

static void several_results_need_a_folder(void **state) {
    (void)state;
    const char *env[3];
    with_two_devices(env);
    for (const char *const *out = WORDS("run.json", "-"); *out; out++) {
        struct outcome outcome = program_run((struct launch){EVERY_DEVICE("--out", *out), env});
        assert_status(outcome, 2);
        assert_contains(outcome.err, "gives 2 results");
        assert_string_equal(outcome.out, "");
    }
    assert_int_equal(scratch_glob("run.json", NULL), 0);
    json_t *alone = outcome_json(program_run((struct launch){EVERY_DEVICE("--out", "-")}));
    assert_string_equal(text_at(alone, "cases.0.status"), "verified");
}

static void no_device_is_status_3(void **state) {
    (void)state;
    struct launch launch = {EVERY_DEVICE("--out", "runs/"),
                            WORDS("VK_DRIVER_FILES=absent.json", "VK_ICD_FILENAMES=absent.json")};
    assert_status(program_run(launch), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_device_has_its_own_files),
        scratch_test(two_copies_of_a_driver_are_two_cards),
        scratch_test(a_device_that_fails_does_not_stop_the_next),
        scratch_test(several_results_need_a_folder),
        scratch_test(no_device_is_status_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
