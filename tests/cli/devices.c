// Finding and choosing a device, and what the executable needs from the machine.
#include "under_layer.h"

#include <sys/stat.h>

static const char *const *with_drivers(const char *manifests, const char *env[3]) {
    env[0] = scratch_format("VK_DRIVER_FILES=%s", manifests);
    env[1] = scratch_format("VK_ICD_FILENAMES=%s", manifests);
    env[2] = NULL;
    return env;
}

static struct outcome run_on(const char *device, const char *const *env) {
    return program_run(
        (struct launch){WORDS("--filter", SMALL_CASE, "--once", "--device", device, "--out", "-"), env});
}

static void a_device_is_chosen_by_what_is_listed(void **state) {
    (void)state;
    struct outcome list = run_vkbench("devices");
    assert_status(list, 0);
    assert_fits(list.out);
    assert_contains(list.out, "0  llvmpipe");
    assert_contains(list.out, "(default)");
    assert_contains(list.out, "software");
    char uuid[37] = "";
    const char *line = strstr(list.out, "UUID");
    assert_true(line && sscanf(line, "UUID %36s", uuid) == 1 && strlen(uuid) == 36);
    for (const char *const *name = WORDS("0", "LLVMpipe", uuid); *name; name++)
        assert_contains(text_at(outcome_json(run_on(*name, NULL)), "device.name"), "llvmpipe");
    for (const char *const *name = WORDS("1", "radeon"); *name; name++) {
        struct outcome outcome = run_on(*name, NULL);
        assert_status(outcome, 2);
        assert_contains(outcome.err, scratch_format("no device matches \"%s\"", *name));
        assert_contains(outcome.err, uuid);
    }
}

static void an_ambiguous_name_lists_the_matches(void **state) {
    (void)state;
    // The loader takes a copy of a manifest for a second driver.
    const char *manifest = getenv("VK_DRIVER_FILES"), *env[3];
    size_t size;
    const char *contents = scratch_read(manifest, &size);
    scratch_write("second.json", contents, size);
    with_drivers(scratch_format("%s:%s/second.json", manifest, scratch_folder()), env);

    struct outcome outcome = run_on("llvmpipe", env);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "names several devices");
    assert_contains(outcome.err, "\n  0  llvmpipe");
    assert_contains(outcome.err, "\n  1  llvmpipe");
    assert_string_equal(text_at(outcome_json(run_on("1", env)), "cases.0.status"), "verified");
}

static void a_queue_family_must_exist(void **state) {
    (void)state;
    assert_near(
        number_at(run_result("--filter", SMALL_CASE, "--once", "--queue-family", "0"), "device.queue_family"),
        0, 0);
    struct outcome outcome = run_vkbench("--filter", SMALL_CASE, "--queue-family", "7");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "no compute queue family 7");
    assert_contains(outcome.err, "are: 0");
}

static void the_list_has_the_capabilities_as_text_and_as_json(void **state) {
    (void)state;
    const char *const *env = UNDER_LAYER("VKBENCH_MINIMUM_HOST=cached", "VKBENCH_MINIMUM_HEAP=512");
    struct outcome list = program_run((struct launch){WORDS("devices"), env});
    assert_contains(list.out, "512 MiB, of which a case may use ");
    assert_contains(list.out, "type 1: host-visible coherent cached, in heap 1 of 2 GiB");
    assert_contains(list.out, "f32, f64, i16, i32, i64");
    assert_contains(list.out, "matrices");
    json_t *json = outcome_json(program_run((struct launch){WORDS("devices", "--format", "json"), env}));
    assert_contains(text_at(json, "devices.0.name"), "llvmpipe");
    assert_near(number_at(json, "devices.0.memory_bytes"), 512 * VB_MIB, 0);
    assert_string_equal(text_at(json, "devices.0.hardware.f32_unknown"), "it is a software device");
    assert_null(json_at(json, "devices.0.hardware.f32_limit"));
    assert_null(json_at(json, "devices.0.failed_drivers"));
    assert_status(run_vkbench("devices", "--format", "csv"), 2);
}

static struct outcome run_in_memory(const char *type) {
    return program_run((struct launch){
        WORDS("--filter", "memory/copy", "--set", "bytes=4Mi", "--once", "--memory-type", type, "--out", "-"),
        UNDER_LAYER("VKBENCH_MINIMUM_HOST=cached", "VKBENCH_MINIMUM_HEAP=12")});
}

static void buffers_go_to_the_chosen_memory_type(void **state) {
    (void)state;
    // The case does not fit the small heap of type 0, so it runs only if its buffers are really elsewhere.
    assert_string_equal(text_at(outcome_json(run_in_memory("0")), "cases.0.status"), "skipped");
    json_t *result = outcome_json(run_in_memory("1"));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "cases.0.memory_type"), 1, 0);
    struct outcome outcome = run_in_memory("2");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "has no memory type 2");
    assert_contains(outcome.err, "\n  1  host-visible coherent cached, in a heap of 2 GiB");
}

static void write_manifest(const char *path, const char *library) {
    const char *text = scratch_format("{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": "
                                      "\"%s\", \"api_version\": \"1.3.0\"}}",
                                      library);
    scratch_write(path, text, strlen(text));
}

static void a_driver_that_does_not_load_is_named(void **state) {
    (void)state;
    write_manifest("drivers/acme_icd.json", "./private/libacme.so");
    write_manifest("drivers/acme_icd.i686.json", "libacme32.so");
    write_manifest("drivers/unused/old_icd.json", "libold.so");
    const char *env[3];
    with_drivers(scratch_format("%s/drivers:%s", scratch_folder(), getenv("VK_DRIVER_FILES")), env);
    const char *named = "driver did not load: acme_icd.json (libacme.so";

    struct outcome run =
        program_run((struct launch){WORDS("--filter", SMALL_CASE, "--once", "--out", "-"), env});
    assert_contains(run.err, named);
    assert_contains(run.err, "This run uses llvmpipe");
    json_t *failed = json_at(outcome_json(run), "device.failed_drivers");
    assert_int_equal(json_array_size(failed), 1);
    assert_lacks(text_at(failed, "0"), "private");
    assert_contains(program_run((struct launch){WORDS("devices"), env}).err, named);
    assert_contains(run_on("acme", env).err, named);
}

static void each_kind_of_broken_driver_has_its_reason(void **state) {
    (void)state;
    write_manifest("other.json", "libm.so.6");
    scratch_write("cut.json", "{\"ICD", 5);
    static const char *const rows[][2] = {
        {"other.json", "other.json (libm.so.6 is not a Vulkan driver)"},
        {"cut.json", "cut.json (the manifest is not valid JSON)"},
        {"absent.json", "absent.json (the manifest is missing"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        const char *env[3];
        with_drivers(scratch_format("%s/%s", scratch_folder(), rows[i][0]), env);
        struct outcome outcome = program_run((struct launch){WORDS("devices"), env});
        assert_status(outcome, 3);
        assert_contains(outcome.err, rows[i][1]);
    }
}

static void assert_no_device(const char *const *env, const char *advice) {
    const char *const *commands[] = {WORDS("devices"), WORDS("--filter", SMALL_CASE),
                                     WORDS("--filter", SMALL_CASE, "--in-process")};
    for (size_t i = 0; i < VB_COUNT(commands); i++) {
        struct outcome outcome = program_run((struct launch){commands[i], env});
        assert_status(outcome, 3);
        assert_contains(outcome.err, advice);
        assert_string_equal(outcome.out, "");
    }
    assert_int_equal(scratch_glob("results", NULL), 0);
}

static void no_driver_says_what_to_install(void **state) {
    (void)state;
    const char *env[3];
    assert_no_device(with_drivers("absent.json", env), "mesa-vulkan-drivers");
}

static void no_loader_says_what_to_install(void **state) {
    (void)state;
    // The search for a library stops at the first file of its name.
    scratch_write("libvulkan.so.1", "", 0);
    scratch_write("libvulkan.so", "", 0);
    assert_no_device(WORDS(scratch_format("LD_LIBRARY_PATH=%s", scratch_folder())), "libvulkan1");
}

static void a_copy_of_the_executable_stands_alone(void **state) {
    (void)state;
    size_t size;
    const char *bytes = scratch_read(VKBENCH_PATH, &size), *copy = "else where/renamed";
    scratch_write(copy, bytes, size);
    assert_int_equal(chmod(copy, 0755), 0);
    json_t *result = outcome_json(program_run(
        (struct launch){WORDS("--filter", SMALL_CASE, "--once", "--out", "-"), WORDS("PATH"), copy}));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");

    struct outcome libraries = program_run((struct launch){WORDS(copy), WORDS("LD_PRELOAD"), "ldd"});
    assert_status(libraries, 0);
    assert_contains(libraries.out, "libc.so");
    assert_lacks(libraries.out, "libvulkan");
#ifdef STATIC_JANSSON
    assert_lacks(libraries.out, "libjansson");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_device_is_chosen_by_what_is_listed),
        scratch_test(an_ambiguous_name_lists_the_matches),
        scratch_test(a_queue_family_must_exist),
        scratch_test(the_list_has_the_capabilities_as_text_and_as_json),
        scratch_test(buffers_go_to_the_chosen_memory_type),
        scratch_test(a_driver_that_does_not_load_is_named),
        scratch_test(each_kind_of_broken_driver_has_its_reason),
        scratch_test(no_driver_says_what_to_install),
        scratch_test(no_loader_says_what_to_install),
        scratch_test(a_copy_of_the_executable_stands_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
