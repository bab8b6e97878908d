// Runs the shell steps of examples/workflows/, as they are written there. The test takes the place of the
// checkouts, and scripts stand in for the builds of vkbench and of Mesa.
#include "cli/gated.h"

#include <sys/stat.h>

static void write_script(const char *path, const char *body) {
    write_text(path, scratch_format("#!/bin/sh\nset -e\n%s\n", body));
    assert_int_equal(chmod(path, 0700), 0);
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static bool starts_with(const char *line, const char *start) {
    return !strncmp(line, start, strlen(start));
}

// Returns commands that export the workflow's variables.
static const char *exports_of(const char *workflow) {
    const char *exports = "", *line = strstr(workflow, "\nenv:\n");
    assert_non_null(line);
    for (line = next_line(line + 1); starts_with(line, "  "); line = next_line(line)) {
        if (line[2] == '#')
            continue;
        int name = (int)strcspn(line + 2, ":");
        const char *value = line + 2 + name + 2;
        exports = scratch_format("%sexport %.*s='%.*s'\n", exports, name, line + 2, (int)strcspn(value, "\n"),
                                 value);
    }
    return exports;
}

// Runs each step as GitHub would, with `changes` made to the variables. Returns the outcome of the first step
// that failed, or else of the last.
static struct outcome run_workflow(const char *name, const char *changes) {
    const char *workflow = scratch_read(scratch_format(SOURCE_DIR "/examples/workflows/%s", name), NULL);
    write_script("vkbench/scripts/run", "mkdir -p vkbench/build\nln -sf '" VKBENCH_PATH
                                        "' vkbench/build/vkbench\nexec vkbench/build/vkbench \"$@\"");
    write_text("summary.md", "");
    const char *path = scratch_format("PATH=%s/bin:%s", scratch_folder(), getenv("PATH"));
    struct outcome job = {0};
    bool runs_after_failure = false;
    for (const char *line = workflow; *line; line = next_line(line)) {
        if (starts_with(line, "      - "))
            runs_after_failure = false;
        runs_after_failure |= starts_with(line, "        if: ${{ !cancelled() }}");
        if (!starts_with(line, "        run: |") || (job.status && !runs_after_failure))
            continue;
        const char *start = next_line(line), *end = start;
        while (starts_with(end, "          "))
            end = next_line(end);
        const char *script =
            scratch_format("%s%s\n%.*s", exports_of(workflow), changes, (int)(end - start), start);
        struct outcome step = program_run(
            (struct launch){WORDS("--noprofile", "--norc", "-eo", "pipefail", "-c", script),
                            UNDER_LAYER(PLANTED_COST, path, "GITHUB_STEP_SUMMARY=summary.md"), "bash"});
        if (runs_after_failure)
            assert_status(step, 0);
        if (!job.status)
            job = step;
    }
    return job;
}

static const char *summary(void) {
    return scratch_read("summary.md", NULL);
}

static void equal_and_added_shaders_pass(void **state) {
    (void)state;
    write_project("old/shaders", 1, "7");
    write_project("new/shaders", 1, "3 + 4");
    write_text("new/shaders/an addition.json", scratch_read("new/shaders/fill.json", NULL));
    write_text("old/shaders/gone.json", "{}");
    assert_status(run_workflow("gate-shaders.yml", ""), 0);
    assert_contains(summary(), "No regression found: 1 same.");
    assert_contains(summary(), "1 case: 1 unchecked");
    assert_contains(summary(), "not judged:\n\n    shaders/gone.json");
}

static void a_slow_wrong_or_absent_shader_fails(void **state) {
    (void)state;
    write_project("old/shaders", 1, "7");
    write_project("new/shaders", 2, "7");
    assert_status(run_workflow("gate-shaders.yml", ""), 1);
    assert_contains(summary(), "1 regression: 1 slower.");
    write_project("new/shaders", 1, "8");
    assert_status(run_workflow("gate-shaders.yml", ""), 1);
    assert_contains(summary(), "1 regression: 1 broken.");
    assert_status(run_workflow("gate-shaders.yml", "MANIFESTS='mistyped/*.json'"), 1);
}

static void a_driver_passes_only_if_it_loads_and_runs_the_cases(void **state) {
    (void)state;
    write_script("bin/meson", "[ \"$1\" = install ] || exit 0\n"
                              "side=${3%/build}\n"
                              "mkdir -p \"$side-install/share/vulkan/icd.d\"\n"
                              "cp \"$side/icd.json\" \"$side-install/share/vulkan/icd.d/\"");
    const char *manifest = scratch_read(getenv("VK_DRIVER_FILES"), NULL);
    write_text("old/icd.json", manifest);
    write_text("new/icd.json", manifest);
    assert_status(run_workflow("gate-driver.yml", "SELECTION='--quick --filter " TINY_CASE "'"), 0);
    assert_contains(summary(), "No regression found: 1 same.");
    assert_status(run_workflow("gate-driver.yml", "SELECTION='--filter matmul/coopmat2'"), 1);
    assert_contains(summary(), "skipped on both sides");
    write_text("new/icd.json", "{}");
    assert_status(run_workflow("gate-driver.yml", ""), 3);
    assert_contains(summary(), "Nothing was measured");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(equal_and_added_shaders_pass),
        scratch_test(a_slow_wrong_or_absent_shader_fails),
        scratch_test(a_driver_passes_only_if_it_loads_and_runs_the_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
