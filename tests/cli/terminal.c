// Colour, the progress bar and the width of the tables.
#include "program.h"

#define BOLD "\033[1m"
#define ERASE_LINE "\r\033[K"

static const char *on_terminal(const char *const *env, unsigned short columns, const char *out) {
    struct outcome outcome = program_run(
        (struct launch){WORDS("--filter", SMALL_CASE, "--once", "--out", out), env, .columns = columns});
    assert_status(outcome, 0);
    assert_contains(outcome.out, "1 verified");
    return outcome.out;
}

static void a_terminal_has_colour_and_a_bar(void **state) {
    (void)state;
    const char *screen = on_terminal(WORDS("TERM=xterm", "NO_COLOR="), 50, "-");
    assert_contains(screen, BOLD "llvmpipe");
    assert_contains(screen, ERASE_LINE "{\"format\"");
    assert_contains(screen, "\r[.");
    // A bar that reached the edge would wrap, and could not be drawn over.
    for (const char *bar = screen; (bar = strstr(bar + 1, "\r["));)
        assert_in_range(strcspn(bar + 1, "\033"), 22, 49);
}

static void no_color_leaves_the_bar(void **state) {
    (void)state;
    const char *screen = on_terminal(WORDS("TERM=xterm", "NO_COLOR=1"), 100, "a.json");
    assert_contains(screen, ERASE_LINE);
    for (const char *escape = screen; (escape = strchr(escape, '\033')); escape++)
        assert_memory_equal(escape, "\033[K", 3);
}

static void a_dumb_terminal_has_neither(void **state) {
    (void)state;
    const char *screen = on_terminal(WORDS("TERM=dumb", "NO_COLOR"), 100, "a.json");
    assert_lacks(screen, "\033");
    assert_contains(screen, "running matmul");
}

static void a_terminal_gets_one_screen_unless_verbose(void **state) {
    (void)state;
    struct launch launch = {WORDS("--filter", "atomic/race", "--quick", "--out", "a.json"),
                            WORDS("TERM=xterm", "NO_COLOR=1"), .columns = 80};
    const char *screen = program_run(launch).out;
    assert_contains(screen, "Findings");
    assert_contains(screen, "2 cases: 2 verified. Warnings:");
    assert_lacks(screen, "lost_updates");
    launch.args = WORDS("--filter", "atomic/race", "--quick", "--out", "b.json", "--verbose");
    screen = program_run(launch).out;
    assert_contains(screen, "lost_updates");
    assert_lacks(screen, "Warnings:");
}

// Shows a result with these ids, one a line, each with the further keys in `keys`.
static const char *show(const char *device, const char *ids, const char *keys) {
    json_t *result = scratch_json(
        scratch_format("{\"format\":1,\"complete\":true,\"device\":{\"name\":\"%s\"},\"cases\":[]}", device));
    for (; *ids; ids += *ids == '\n') {
        int length = (int)strcspn(ids, "\n");
        json_array_append(
            json_at(result, "cases"),
            scratch_json(scratch_format("{\"id\":\"%.*s\",\"revision\":1,%s}", length, ids, keys)));
        ids += length;
    }
    assert_int_equal(json_dump_file(result, "made.json", 0), 0);
    struct outcome outcome = run_vkbench("show", "made.json");
    assert_status(outcome, 0);
    assert_fits(outcome.out);
    return outcome.out;
}

// 2468 MFLOP in a median of 2 ms is 1.234 TFLOP/s.
#define MEASURED                                                                                             \
    "\"status\":\"verified\",\"work\":{\"value\":2468e6,\"unit\":\"FLOP\"},\"primary\":\"execute\","         \
    "\"metrics\":{\"execute\":{\"unit\":\"ns\",\"clock\":\"device\",\"rounds\":[[1e6],[2e6],[3e6]]}}"

static void every_default_case_fits(void **state) {
    (void)state;
    const char *ids = run_vkbench("--list").out;
    assert_contains(show("GPU", ids, MEASURED), "1.23 TFLOP/s");
    assert_contains(show("GPU", ids, "\"status\":\"skipped\",\"reason\":\"too slow: by far\""), "too slow (");
}

static void a_default_case_takes_one_line(void **state) {
    (void)state;
    const char *ids =
        run_vkbench("--list", "--filter", "matmul", "--filter", "reduce", "--filter", "atomic").out;
    const char *tables = show("GPU", ids, MEASURED);
    assert_contains(tables, " elected ");
    // The figures of a row that had wrapped would follow a blank label.
    for (const char *line = tables; line; line = strchr(line + 1, '\n'))
        if (memmem(line, strcspn(line + 1, "\n"), "2.00 ms", 7))
            assert_in_range(strspn(line + 1, " "), 0, 2);
}

static void text_from_a_file_stays_text(void **state) {
    (void)state;
    const char *name = scratch_format("\\u001b[2J%%s%0150d", 0);
    const char *id =
        scratch_format("family/kernel/long_axis_name=%030d,another_long_one=x%030d,c=x%030d", 1, 2, 3);
    const char *tables = show(name, id, MEASURED);
    assert_contains(tables, "?[2J%s000");
    assert_contains(tables, "1.23 TFLOP/s");
    assert_lacks(show("GPU", id, scratch_format("\"status\":\"failed\",\"reason\":\"%s\"", name)), "\033");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_terminal_gets_one_screen_unless_verbose),
        scratch_test(a_terminal_has_colour_and_a_bar),
        scratch_test(no_color_leaves_the_bar),
        scratch_test(a_dumb_terminal_has_neither),
        scratch_test(every_default_case_fits),
        scratch_test(a_default_case_takes_one_line),
        scratch_test(text_from_a_file_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
