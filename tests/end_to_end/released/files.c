// Every file that release e776258 stored opens whole.
#include "released.h"

#include "api/handles.h"
#include "findings/findings.h"

#include <glob.h>

#define FULL_RUN FULL_RUNS "/20261225T163627Z-llvmpipe-mesa-22.3.6-llvm-15.0.6-0c9c1b.json"
#define INTERRUPTED "stored/interrupted.json"
#define CACHE "stored/pipelines.cache"

static struct vkbench_result *load(const char *path) {
    struct vkbench_result *result;
    struct vkbench_error error;
    assert_ok(!vkbench_result_load(path, &result, &error), error);
    return result;
}

static json_t *save_and_free(struct vkbench_result *result) {
    struct vkbench_error error;
    assert_ok(!vkbench_result_replace(result, "saved.json", &error), error);
    vkbench_result_free(result);
    return scratch_load("saved.json");
}

static void a_result_loses_nothing_when_it_is_saved_again(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(RELEASED "/stored/*.json", 0, NULL, &files), 0);
    assert_int_equal(glob(FULL_RUN, GLOB_APPEND, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        assert_keeps(path, scratch_load(path), save_and_free(load(path)));
    }
    globfree(&files);
}

// The sentence of a finding may be reworded. Its value, its cases and each case's ceiling must stay.
static void assert_same_findings(const char *path) {
    json_t *stored = scratch_load(path);
    json_t *findings = json_at(stored, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        json_object_del(json_array_get(findings, i), "text");

    struct vkbench_result *result = load(path);
    vb_findings_derive(&result->result);
    assert_keeps(path, stored, save_and_free(result));
}

static void findings_that_are_derived_again_have_the_same_values(void **state) {
    (void)state;
    assert_same_findings(RELEASED "/stored/quick.json");
    assert_same_findings(FULL_RUN);
}

// Gives an unknown key to every object, but for a case's figures, which are derived again from its samples.
static void add_unknown_keys(json_t *result) {
    json_t *objects = scratch_json("[]");
    json_array_append(objects, result);
    for (size_t next = 0; next < json_array_size(objects); next++) {
        json_t *item = json_array_get(objects, next), *value;
        const char *key;
        json_array_extend(objects, item);
        json_object_foreach (item, key, value)
            if (strcmp(key, "work") && strcmp(key, "rate") && strcmp(key, "metrics"))
                json_array_append(objects, value);
    }
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *item = json_array_get(objects, i);
        if (json_is_object(item))
            json_object_set_new(item, "unknown", json_pack("{s[is]}", "list", (int)i, "text"));
    }
}

// Only the device that began a run may finish it, so the file is made to name the one that is here.
static json_t *load_interrupted_run(void) {
    json_t *here = run_result("--filter", TINY_CASE, "--once");
    json_t *run = scratch_load(INTERRUPTED);
    json_object_set(json_at(run, "device"), "name", json_at(here, "device.name"));
    json_object_set(json_at(run, "device"), "driver", json_at(here, "device.driver"));
    return run;
}

static void assert_resumes(json_t *before) {
    assert_int_equal(json_dump_file(before, INTERRUPTED, 0), 0);
    assert_status(run_vkbench("--resume", INTERRUPTED), 0);

    json_t *after = scratch_load(INTERRUPTED);
    assert_true(json_is_true(json_at(after, "complete")));
    assert_near(number_at(after, "resumed.0.kept"), 1, 0);
    assert_int_equal(json_array_size(json_at(after, "cases")), 3);
    assert_string_equal(text_at(after, "cases.1.status"), "verified");
    assert_string_equal(text_at(after, "cases.2.status"), "verified");
    assert_int_equal(json_array_size(json_at(after, "cases.2.metrics.execute.rounds")), 3);

    assert_keeps("cases.0", json_at(before, "cases.0"), json_at(after, "cases.0"));
    for (const char *const *key = WORDS("complete", "findings", "cases"); *key; key++)
        json_object_del(before, *key);
    assert_keeps("header", before, after);
}

static void an_interrupted_run_is_finished(void **state) {
    (void)state;
    copy_released_data();
    assert_resumes(load_interrupted_run());
}

static void resuming_keeps_unknown_keys_at_every_level(void **state) {
    (void)state;
    copy_released_data();
    json_t *run = load_interrupted_run();
    add_unknown_keys(run);
    assert_resumes(run);
}

static void another_device_may_not_finish_it(void **state) {
    (void)state;
    copy_released_data();
    json_t *run = load_interrupted_run();
    json_object_set_new(json_at(run, "device"), "name", json_string("Another GPU"));
    assert_int_equal(json_dump_file(run, INTERRUPTED, 0), 0);
    assert_status(run_vkbench("--resume", INTERRUPTED), 2);
    assert_true(json_equal(scratch_load(INTERRUPTED), run));
}

static bool agree_on(json_t *a, json_t *b, const char *path) {
    return json_equal(json_at(a, path), json_at(b, path));
}

static bool is_the_recording_driver(json_t *result) {
    json_t *recorded = scratch_load("stored/steady.json");
    return agree_on(recorded, result, "device.name") && agree_on(recorded, result, "device.driver");
}

static void check_tuning_entry(const char *path, json_t *entry) {
    const char *id = text_at(entry, "id");
    struct outcome outcome = run_vkbench("--filter", id, "--once", "--tuning", "tuning", "--out", "-");
    json_t *result = outcome_json(outcome);
    assert_lacks(outcome.err, "damaged");

    // Another compiler may make other SPIR-V, to which the entry does not apply.
    bool same_compiler = agree_on(scratch_load("stored/steady.json"), result, "tool.shader_compiler");
    bool same_spirv = !strcmp(text_at(result, "cases.0.spirv"), text_at(entry, "spirv"));
    if (is_the_recording_driver(result) && (same_compiler || same_spirv)) {
        assert_string_equal(text_at(result, "tuning.file"), path + strlen("tuning/"));
        assert_string_equal(text_at(result, "tuning.cases.0"), id);
        assert_keeps("config", json_at(entry, "config"), json_at(result, "cases.0.config"));
    } else {
        assert_null(json_at(result, "tuning"));
        assert_contains(outcome.err, "tuning");
    }
}

static void a_tuning_is_used_where_it_applies_and_is_otherwise_set_aside(void **state) {
    (void)state;
    const char *path;
    copy_released_data();
    assert_int_equal(scratch_glob("tuning/*/*.json", &path), 1);
    json_t *tuning = scratch_load(path);
    check_tuning_entry(path, json_at(tuning, "entries.0"));
    check_tuning_entry(path, json_at(tuning, "entries.1"));
    assert_true(json_equal(scratch_load(path), tuning));
}

static void a_pipeline_cache_is_used_by_its_driver_and_rebuilt_by_another(void **state) {
    (void)state;
    // The driver's data follows our header, and starts with Vulkan's, which holds the driver's cache UUID.
    enum { OUR_HEADER = 40, VULKAN_HEADER = 32 };
    copy_released_data();
    const char *before = scratch_read(CACHE, NULL);
    struct outcome outcome =
        run_vkbench("--filter", TINY_CASE, "--once", "--pipeline-cache", CACHE, "--out", "-");
    json_t *result = outcome_json(outcome);
    const char *after = scratch_read(CACHE, NULL);
    if (is_the_recording_driver(result) && !memcmp(before + OUR_HEADER, after + OUR_HEADER, VULKAN_HEADER))
        assert_lacks(outcome.err, CACHE);
    else
        assert_contains(outcome.err, "from another device or driver");
    assert_int_equal(scratch_glob(CACHE ".old", NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_result_loses_nothing_when_it_is_saved_again),
        scratch_test(findings_that_are_derived_again_have_the_same_values),
        scratch_test(an_interrupted_run_is_finished),
        scratch_test(resuming_keeps_unknown_keys_at_every_level),
        scratch_test(another_device_may_not_finish_it),
        scratch_test(a_tuning_is_used_where_it_applies_and_is_otherwise_set_aside),
        scratch_test(a_pipeline_cache_is_used_by_its_driver_and_rebuilt_by_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
