// A script or a program that was written against release e776258 gets the answers that it got then.
#include "cli/user.h"
#include "released.h"

static char *read_expected(const char *name) {
    return scratch_read(scratch_format(RELEASED "/expected/%s", name), NULL);
}

// The rows must be the same, but they may have gained columns at the end.
static void assert_keeps_rows(const char *name, char *expected, const char *output) {
    char *found = scratch_format("%s", output);
    while (*expected) {
        const char *old_row = strsep(&expected, "\n");
        const char *new_row = *found ? strsep(&found, "\n") : "";
        size_t length = strlen(old_row);
        if (strncmp(old_row, new_row, length) || (new_row[length] && new_row[length] != ','))
            fail_msg("%s has the row\n%s\nbut it is now\n%s", name, old_row, new_row);
    }
    assert_string_equal(found, "");
}

static void check_command(char *line) {
    long status = strtol(strsep(&line, " "), NULL, 10);
    const char *expected = strsep(&line, " ");
    struct outcome outcome = run_typed(
        ".", scratch_format("no_driver() { export VK_DRIVER_FILES=none VK_ICD_FILENAMES=none; }; %s", line));
    if (outcome.status != status)
        fail_msg("%s\nexits %d, not %ld:\n%s", line, outcome.status, status, outcome.err);
    if (strstr(expected, ".csv"))
        assert_keeps_rows(expected, read_expected(expected), outcome.out);
    else if (strstr(expected, ".json"))
        assert_keeps(expected, scratch_json(read_expected(expected)), scratch_json(outcome.out));
}

static void check_commands_in(const char *path) {
    size_t count = 0;
    copy_released_data();
    for (char *rest = scratch_read(path, NULL); *rest;) {
        char *line = strsep(&rest, "\n");
        if (line[0] && line[0] != '#') {
            check_command(line);
            count++;
        }
    }
    assert_true(count > 0);
}

static void commands_give_the_same_figures_verdicts_and_statuses(void **state) {
    (void)state;
    check_commands_in(RELEASED "/commands");
}

static void every_command_takes_its_options(void **state) {
    (void)state;
    check_commands_in(RELEASED "/options");
}

static void assert_lists(const char *option, const char *name) {
    struct outcome outcome = run_vkbench(option, "--list");
    assert_status(outcome, 0);
    const char *listed = scratch_format("\n%s", outcome.out);
    for (char *rest = read_expected(name); *rest;) {
        const char *id = strsep(&rest, "\n");
        if (!strstr(listed, scratch_format("\n%s\n", id)))
            fail_msg("%s no longer selects %s", option, id);
    }
}

static void every_case_id_is_still_selected(void **state) {
    (void)state;
    assert_lists("--all", "ids");
    assert_lists("--quick", "quick-ids");
}

static void check_program(const char *program) {
    copy_released_data();
    struct outcome outcome = program_run((struct launch){.executable = program, .args = WORDS(VKBENCH_PATH)});
    assert_status(outcome, 0);
    char *found = scratch_format("%s", outcome.out);
    for (char *expected = read_expected("program"); *expected;) {
        const char *old_line = strsep(&expected, "\n");
        const char *new_line = *found ? strsep(&found, "\n") : "";
        assert_string_equal(new_line, old_line);
    }
    assert_string_equal(found, "");
}

static void a_program_built_on_the_released_header_works(void **state) {
    (void)state;
    check_program(ON_RELEASED_HEADER);
}

static void the_same_source_works_on_the_current_header(void **state) {
    (void)state;
    check_program(ON_CURRENT_HEADER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(commands_give_the_same_figures_verdicts_and_statuses),
        scratch_test(every_command_takes_its_options),
        scratch_test(every_case_id_is_still_selected),
        scratch_test(a_program_built_on_the_released_header_works),
        scratch_test(the_same_source_works_on_the_current_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
