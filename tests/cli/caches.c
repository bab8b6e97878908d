// The pipeline cache's file, and the driver's own cache on disk.
#include "support/program.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns the messages.
static const char *run_with_cache(void) {
    struct outcome outcome =
        run_vkbench("--filter", SMALL_CASE, "--once", "--pipeline-cache", "kept", "--out", "-");
    json_t *result = outcome_json(outcome);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_true(json_is_true(json_at(result, "sampling.pipeline_cache")));
    assert_null(json_at(result, "cases.0.metrics.pipeline"));
    assert_non_null(json_at(result, "cases.0.metrics.pipeline_cached"));
    return outcome.err;
}

static void a_bad_cache_is_rebuilt(void **state) {
    (void)state;
    assert_lacks(run_with_cache(), "rebuilt");
    size_t size;
    char *good = scratch_read("kept", &size);
    enum { DEVICE_KEY = 16 }; // its place in the file
    const struct {
        size_t size, flipped;
        const char *message;
    } faults[] = {
        {size, size - 1, "kept is damaged"},
        {size - 1, size - 1, "kept is truncated"},
        {5, size - 1, "kept is truncated"},
        {size, DEVICE_KEY, "kept is from another device or driver"},
    };
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        good[faults[i].flipped] ^= 1;
        scratch_write("kept", good, faults[i].size);
        good[faults[i].flipped] ^= 1;
        assert_contains(run_with_cache(), faults[i].message);
    }
    assert_lacks(run_with_cache(), "rebuilt");
    assert_int_equal(scratch_glob("*", NULL), 1);
}

static void a_file_named_by_mistake_is_not_lost(void **state) {
    (void)state;
    scratch_write("kept", "my notes", 8);
    assert_contains(run_with_cache(), "kept as kept.old");
    assert_string_equal(scratch_read("kept.old", NULL), "my notes");
    assert_lacks(run_with_cache(), "rebuilt");
}

static void an_unwritable_cache_is_refused_before_the_run(void **state) {
    (void)state;
    for (const char *const *path = WORDS("absent/kept", "."); *path; path++) {
        struct outcome outcome = run_vkbench("--filter", SMALL_CASE, "--pipeline-cache", *path);
        assert_status(outcome, 2);
        assert_contains(outcome.err, scratch_format("cannot write %s", *path));
        assert_lacks(outcome.err, "running");
    }
}

static void the_drivers_disk_cache_is_left_alone(void **state) {
    (void)state;
    const char *const *env = WORDS(scratch_format("MESA_SHADER_CACHE_DIR=%s", scratch_folder()),
                                   "MESA_SHADER_CACHE_DISABLE=false");
    assert_status(program_run((struct launch){WORDS("--filter", SMALL_CASE, "--once", "--out", "-"), env}),
                  0);
    assert_status(program_run((struct launch){
                      WORDS("--filter", SMALL_CASE, "--once", "--out", "-", "--in-process"), env}),
                  0);
    assert_int_equal(scratch_glob("*", NULL), 0);
}

// These turn the driver's disk cache on, in a folder of their own.
static void fresh_processes_neither_read_nor_fill_it(void **state) {
    (void)state;
    assert_true(!mkdir("tmp", 0700) && !mkdir("home", 0700) && !mkdir("home/mesa_shader_cache", 0700));
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    const uint32_t uses = IN_OPEN | IN_CREATE;
    assert_true(inotify_add_watch(watch, "home", uses) >= 0 &&
                inotify_add_watch(watch, "home/mesa_shader_cache", uses) >= 0);
    const char *const *env =
        WORDS(scratch_format("MESA_SHADER_CACHE_DIR=%s/home", scratch_folder()),
              scratch_format("XDG_CACHE_HOME=%s/home", scratch_folder()),
              scratch_format("HOME=%s/home", scratch_folder()),
              scratch_format("TMPDIR=%s/tmp", scratch_folder()), "MESA_SHADER_CACHE_DISABLE=false");
    json_t *result =
        outcome_json(program_run((struct launch){WORDS("--filter", "startup/queues", "--filter",
                                                       "pipeline/caches/shader=tiny", "--once", "--out", "-"),
                                                 env}));
    assert_true(number_at(result, "cases.1.observed.disk_bytes") > 0);
    char events[4096];
    assert_int_equal(read(watch, events, sizeof events), -1);
    scratch_write("home/mesa_shader_cache/index", "", 0);
    assert_true(read(watch, events, sizeof events) > 0); // so a use would have shown
    close(watch);
    assert_int_equal(scratch_glob("tmp/*", NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_bad_cache_is_rebuilt),
        scratch_test(a_file_named_by_mistake_is_not_lost),
        scratch_test(an_unwritable_cache_is_refused_before_the_run),
        scratch_test(the_drivers_disk_cache_is_left_alone),
        scratch_test(fresh_processes_neither_read_nor_fill_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
