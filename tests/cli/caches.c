// The pipeline cache's file, and the driver's own cache on disk.
#include "layer/modules/cache.h"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

// `setting` may be NULL.
static struct program start_with_cache(const char *setting) {
    return program_start(
        (struct launch){WORDS("--filter", SMALL_CASE, "--once", "--pipeline-cache", "kept", "--out", "-"),
                        UNDER_LAYER(scratch_format("VKBENCH_CACHE_LOG=%s/log", scratch_folder()), setting)});
}

// Returns the messages.
static const char *finish_with_cache(struct program program) {
    struct outcome outcome = program_finish(program);
    json_t *result = outcome_json(outcome);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_true(json_is_true(json_at(result, "sampling.pipeline_cache")));
    assert_null(json_at(result, "cases.0.metrics.pipeline"));
    assert_non_null(json_at(result, "cases.0.metrics.pipeline_cached"));
    return outcome.err;
}

// `seen` is what the driver must log, in the letters of layer/modules/cache.h.
static const char *run_with_cache(const char *setting, const char *seen) {
    scratch_write("log", "", 0);
    const char *messages = finish_with_cache(start_with_cache(setting));
    assert_string_equal(scratch_read("log", NULL), seen);
    return messages;
}

static void assert_rebuilt(const char *setting, const char *why) {
    const char *messages = run_with_cache(setting, "ES");
    assert_contains(messages, scratch_format("kept is %s, so it will be rebuilt", why));
    assert_lacks(strstr(messages, "rebuilt") + 1, "rebuilt");
}

static void a_bad_cache_is_rebuilt(void **state) {
    (void)state;
    assert_lacks(run_with_cache(NULL, "ES"), "rebuilt");
    size_t size;
    char *good = scratch_read("kept", &size);
    const struct {
        size_t size, flipped;
        const char *why;
    } faults[] = {
        {size, size - 1, "damaged"},       {size, size / 2, "damaged"},
        {size + 1, size, "damaged"}, // the zero that ends `good` is appended
        {size - 1, size - 1, "truncated"}, {5, size - 1, "truncated"},
    };
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        good[faults[i].flipped] ^= 1;
        scratch_write("kept", good, faults[i].size);
        good[faults[i].flipped] ^= 1;
        assert_rebuilt(NULL, faults[i].why);
    }
    scratch_write("kept", "", 0); // as mktemp leaves it, so there is nothing to say
    assert_lacks(run_with_cache(NULL, "ES"), "rebuilt");
    assert_rebuilt("VKBENCH_CACHE_DRIVER=1", "from another device or driver");
    assert_lacks(run_with_cache("VKBENCH_CACHE_DRIVER=1", "IS"), "rebuilt");
    assert_int_equal(scratch_glob("*", NULL), 2);
}

static void two_runs_can_share_a_cache(void **state) {
    (void)state;
    run_with_cache(NULL, "ES");
    size_t size;
    const char *before = scratch_read("kept", &size);
    assert_int_equal(link("kept", "opened"), 0); // what a third run that has just opened the file would read
    scratch_write("log", "", 0);
    struct program first = start_with_cache("VKBENCH_CACHE_MEET=4"),
                   second = start_with_cache("VKBENCH_CACHE_MEET=4");
    assert_lacks(finish_with_cache(first), "rebuilt");
    assert_lacks(finish_with_cache(second), "rebuilt");
    assert_int_equal(strspn(scratch_read("log", NULL), "IS"), 4);
    assert_memory_equal(scratch_read("opened", NULL), before, size);
    assert_memory_not_equal(scratch_read("kept", NULL), before, size);
    assert_lacks(run_with_cache(NULL, "IS"), "rebuilt");
    assert_int_equal(scratch_glob("*", NULL), 3);
}

static void a_file_named_by_mistake_is_not_lost(void **state) {
    (void)state;
    scratch_write("kept", "my notes", 8);
    assert_contains(run_with_cache(NULL, "ES"), "kept as kept.old");
    assert_string_equal(scratch_read("kept.old", NULL), "my notes");
    assert_lacks(run_with_cache(NULL, "IS"), "rebuilt");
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
        scratch_test(two_runs_can_share_a_cache),
        scratch_test(a_file_named_by_mistake_is_not_lost),
        scratch_test(an_unwritable_cache_is_refused_before_the_run),
        scratch_test(the_drivers_disk_cache_is_left_alone),
        scratch_test(fresh_processes_neither_read_nor_fill_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
