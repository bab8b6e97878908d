// Finding and choosing a device, and what the executable needs from the machine.
#include "program.h"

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
        scratch_test(no_driver_says_what_to_install),
        scratch_test(no_loader_says_what_to_install),
        scratch_test(a_copy_of_the_executable_stands_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
