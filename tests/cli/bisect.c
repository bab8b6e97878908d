// `ab --bisect`, by itself and under `git bisect run`.
#include "cli/gated.h"

// Git must read nobody's settings, and must not take an outer repository for this one.
static struct outcome run_git(const char *const *args) {
    return program_run(
        (struct launch){args,
                        UNDER_LAYER(PLANTED_COST, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
                                    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_AUTHOR_NAME=Test",
                                    "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=Test",
                                    "GIT_COMMITTER_EMAIL=test@example.invalid", "LC_ALL=C"),
                        "git"});
}

#define git(...) run_git(WORDS("-C", "project", __VA_ARGS__))

static void commit(const char *subject, int groups, const char *value) {
    write_project("project", groups, value);
    assert_status(git("add", "."), 0);
    assert_status(git("commit", "--allow-empty", "-m", subject), 0);
}

// The commit that does not compile is in the middle, where git tries first.
static void git_finds_the_slow_commit_past_one_that_does_not_load(void **state) {
    (void)state;
    write_project("good", 1, "7");
    assert_status(run_git(WORDS("init", "project")), 0);
    commit("First", 1, "7");
    commit("Harmless", 1, "3 + 4");
    commit("Still harmless", 1, "4 + 3");
    commit("Unloadable", 1, "undeclared");
    commit("Mended", 1, "7");
    commit("Slow", 2, "7");
    commit("Last", 2, "3 + 4");
    assert_status(git("bisect", "start", "HEAD", "HEAD~6"), 0);
    struct outcome run =
        git("bisect", "run", VKBENCH_PATH, "ab", "../good/fill.json", "fill.json", "--bisect", "--quick");
    assert_status(run, 0);
    assert_contains(run.err, "undeclared");
    assert_contains(run.err, "--bisect: this commit is good");
    assert_string_equal(git("log", "-1", "--format=%s", "refs/bisect/bad").out, "Slow\n");
    const char *skipped = git("for-each-ref", "--format=%(subject)", "refs/bisect/skip-*").out;
    assert_string_equal(skipped, "Unloadable\n");
    assert_contains(git("bisect", "log").out, "# first bad commit");
}

static void a_driver_that_does_not_load_is_skipped(void **state) {
    (void)state;
    write_text("broken.json", "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": "
                              "\"./absent.so\", \"api_version\": \"1.3.0\"}}");
    struct outcome run =
        run_vkbench("ab", "--bisect", "--filter", TINY_CASE, "--b", "VK_DRIVER_FILES=broken.json");
    assert_status(run, 125);
    assert_contains(run.err, "side B: ");

    // Side B falls back to another driver, whose times say nothing about the commit.
    const char *side = scratch_format("VK_DRIVER_FILES='%s/broken.json:%s' VKBENCH_GROUP_COST=2",
                                      scratch_folder(), getenv("VK_DRIVER_FILES"));
    run = program_run(
        (struct launch){WORDS("ab", "--bisect", "--quick", "--filter", TINY_CASE, "--b", side), PLANTED});
    assert_status(run, 125);
    assert_contains(last_line(run.err), "a driver did not load on side B: broken.json");
}

static void a_wrong_output_is_bad_and_no_verdict_is_skipped(void **state) {
    (void)state;
    write_project("old", 1, "7");
    write_project("new", 1, "8");
    assert_status(run_vkbench("ab", "--bisect", "old/fill.json", "new/fill.json"), 1);
    assert_status(run_vkbench("ab", "--bisect", "old/fill.json", "absent.json"), 125);
    assert_status(run_vkbench("ab", "--bisect", "--filter", "matmul/coopmat2"), 125);
}

// Git would take the usual status of 2 for a bad commit.
static void bad_usage_ends_the_search(void **state) {
    (void)state;
    assert_status(run_vkbench("ab", "--fitler", "reduce", "--bisect"), 128);
    assert_status(run_vkbench("ab", "--bisect", "--filter", "nothing"), 128);
    assert_status(run_vkbench("ab", "--bisect", "--b", "NO_VALUE"), 128);
    assert_status(run_vkbench("ab", "--bisect", "--out", "absent/verdicts.json"), 128);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(git_finds_the_slow_commit_past_one_that_does_not_load),
        scratch_test(a_driver_that_does_not_load_is_skipped),
        scratch_test(a_wrong_output_is_bad_and_no_verdict_is_skipped),
        scratch_test(bad_usage_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
