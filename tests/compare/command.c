// vkbench compare, as its users meet it.
#include "report/views.h"
#include "sides.h"

#define run_compare(...) (save_both(), run_vkbench("compare", "old.json", "new.json", __VA_ARGS__))

static void save_both(void) {
    save_run(&old, "old.json");
    save_run(&new, "new.json");
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void add_mixture(void) {
    set_header(&old, "{\"device\": {\"name\": \"One\"}}");
    set_header(&new, "{\"device\": {\"name\": \"Two\"}}");
    add_pair("matmul/tiled/n=1", 1.25);
    add_pair("matmul/naive/n=1", 0.8);
    add_pair("reduce/shared/n=1", 1);
    add_pair("atomic/global/n=1", 1);
    new.records[3].status = VB_WRONG;
    VB_COPY(new.records[3].reason, "element 7 is 3");
    add_quiet(&old, "gone/kernel", 100);
    add_quiet(&new, "fresh/kernel", 100);
}

static void the_table_says_what_differs_then_the_worst(void **state) {
    (void)state;
    add_mixture();
    struct outcome run = run_compare("--format", "table");
    assert_status(run, 1);
    assert_fits(run.out);
    const char *rest = run.out;
    for (const char *const *part =
             WORDS("device: One -> Two", "broken", "was verified, now wrong: element 7 is 3",
                   "slower       1.250 1.249-1.251  matmul/tiled/n=1\n", "10.0 us -> 12.5 us", "same ",
                   "faster       0.800", "1.000  1 slower, 1 faster", "Only in Old\n  gone/kernel",
                   "Only in New\n  fresh/kernel", "2 regressions: 1 broken, 1 slower, 1 faster, 1 same.");
         *part; part++) {
        assert_contains(rest, *part);
        rest = strstr(rest, *part);
    }
}

static void json_has_its_keys_and_null_for_a_gap(void **state) {
    (void)state;
    add_mixture();
    struct outcome run = run_compare("--format", "json", "--out", "verdicts.json");
    assert_status(run, 1);
    assert_string_equal(run.out, "");
    json_t *root = scratch_load("verdicts.json");
    assert_int_equal(json_array_size(json_at(root, "cases")), 4);
    assert_string_equal(text_at(root, "cases.0.verdict"), "incomparable");
    assert_true(json_is_null(json_at(root, "cases.0.ratio")) &&
                json_is_true(json_at(root, "cases.0.regression")));
    assert_string_equal(text_at(root, "cases.1.id"), "matmul/tiled/n=1");
    assert_string_equal(text_at(root, "cases.1.verdict"), "slower");
    assert_near(number_at(root, "cases.1.ratio"), 1.25, 1e-4);
    assert_string_equal(text_at(root, "comparisons.0.only_new.0"), "fresh/kernel");
    assert_near(number_at(root, "comparisons.0.families.0.geometric_mean"), 1, 1e-4);
}

static void options_narrow_the_gate(void **state) {
    (void)state;
    add_mixture();
    assert_status(run_compare("--filter", "matmul"), 1);
    assert_status(run_compare("--filter", "matmul", "--threshold", "30"), 0);
    struct outcome run = run_compare("--filter", "*naive*", "--filter", "reduce/*");
    assert_status(run, 0);
    assert_contains(run.out, "No regression found: 1 faster, 1 same.");
    assert_lacks(run.out, "Only in");
    run = run_compare("--filter", "reduce", "--filter", "matmul/tield");
    assert_status(run, 2);
    assert_contains(run.err, "did you mean \"matmul/tiled\"");
    assert_status(run_compare("--threshold", "much"), 2);
    assert_status(run_compare("--format", "gbench"), 2);
    assert_status(run_compare("--out", "old.json"), 2);
}

static void comparing_nothing_does_not_pass(void **state) {
    (void)state;
    add_quiet(&old, "a/1", 100);
    add_quiet(&new, "a/2", 100);
    struct outcome run = run_compare("--format", "table");
    assert_status(run, 2);
    assert_contains(run.out, "a/2");
    assert_contains(run.err, "nothing was compared");
    add_pair("a/3", 1);
    new.records[1].revision = 2;
    assert_status(run_compare("--format", "table"), 2);
    assert_status(run_vkbench("compare", "old.json"), 2);
    scratch_write("cut.json", "{\"format\": 1, \"cases\": [", 24);
    run = run_vkbench("compare", "old.json", "cut.json");
    assert_status(run, 2);
    assert_contains(run.err, "cut.json: the file is truncated");
}

static void stored_figures_are_not_trusted(void **state) {
    (void)state;
    static const char file[] = "{\"format\": 1, \"cases\": [{\"id\": \"a/b\", \"revision\": 1, \"status\": "
                               "\"verified\", \"rate\": {\"value\": 1},"
                               "\"metrics\": {\"execute\": {\"median\": 900, \"spread\": 0.9, \"rounds\": "
                               "[[100], [100], [100], [100]]}}}]}";
    scratch_write("edited.json", file, strlen(file));
    add_quiet(&old, "a/b", 100);
    save_both();
    json_t *root = outcome_json(run_vkbench("compare", "old.json", "edited.json", "--format", "json"));
    assert_string_equal(text_at(root, "cases.0.verdict"), "same");
    assert_near(number_at(root, "cases.0.ratio"), 1, 1e-9);
}

static void save_dated(const char *path, const char *device, int day, double time) {
    sides_clear();
    set_header(&new, scratch_format("{\"started\": \"2026-01-%02dT00:00:00Z\", \"device\": {\"name\": \"%s\","
                                    "\"driver\": \"%d\"}}",
                                    day, device, day));
    add_quiet(&new, "a/b", time);
    save_run(&new, path);
}

static void a_folder_gives_the_two_newest_of_each_device(void **state) {
    (void)state;
    save_dated("runs/lone.json", "Lone", 1, 100);
    assert_status(run_vkbench("compare", "runs"), 2);
    save_dated("runs/z.json", "One", 1, 900);
    save_dated("runs/y.json", "One", 2, 100);
    save_dated("runs/deep/x.json", "One", 3, 200);
    save_dated("runs/a.json", "Two", 1, 100);
    save_dated("runs/b.json", "Two", 4, 50);
    static const char damaged[] = "{\"format\": 1, \"started\": \"2026-01-09T00:00:00Z\", \"device\": "
                                  "{\"name\": \"Two\"}, \"cases\": [{}]}";
    scratch_write("runs/damaged.json", damaged, strlen(damaged));
    scratch_write("runs/empty.json", "", 0);
    scratch_write("runs/two\nlines.json", "", 0);
    struct outcome run = run_vkbench("compare", "runs", "--format", "json");
    assert_status(run, 1);
    json_t *root = scratch_json(run.out);
    assert_int_equal(json_array_size(json_at(root, "cases")), 2);
    assert_near(number_at(root, "cases.0.ratio"), 2, 1e-4);
    assert_near(number_at(root, "cases.1.ratio"), 0.5, 1e-4);
    assert_near(number_at(root, "cases.1.comparison"), 1, 0);
    assert_string_equal(text_at(root, "comparisons.1.differences.0"), "driver: 1 -> 4");
    assert_int_equal(occurrences(run.err, "lone.json is the only run"), 1);
    assert_int_equal(occurrences(run.err, "empty.json"), 1);
    assert_int_equal(occurrences(run.err, "two?lines.json"), 1);
    assert_int_equal(occurrences(run.err, "damaged.json"), 1);
    assert_contains(run_vkbench("compare", "runs").out, "2 devices compared, 1 regression in all.");
}

static void hostile_text_and_numbers_stay_harmless(void **state) {
    (void)state;
    const char *text = "\033[2J\xc2\x9b<img src=x>|[a](b)\n# %s%n";
    VB_COPY(new.header.device.name, text);
    assert_true(vb_string_list_add(&new.header.device.layers, "%s", text));
    add_pair(text, 2);
    add_pair(scratch_format("%0250d", 1), 1);
    add_pair("a/failed", 1);
    new.records[2].status = VB_FAILED;
    VB_COPY(new.records[2].reason, text);
    add_quiet(&old, scratch_format("b%s", text), 1);
    static const double times[] = {0, 1e-320, 1e-99, 1, 9e99};
    for (size_t i = 0; i < 25; i++) {
        const char *id = scratch_format("n/%zu", i);
        double before = times[i / 5], after = times[i % 5];
        add_rounds(&old, id, (double[]){0, before, before, before, before, before, before, before}, 8);
        add_rounds(&new, id, (double[]){9e99, after, after, after, after, after, after, after}, 8);
    }
    for (const char *const *format = vb_verdict_formats; *format; format++) {
        struct outcome run = run_compare("--format", *format);
        assert_status(run, 1);
        for (const char *const *part = WORDS("\033", "\xc2\x9b", "\n# ", "inf", "nan"); *part; part++)
            assert_lacks(run.out, *part);
    }
    assert_fits(run_compare("--format", "table").out);
    const char *markdown = run_compare("--format", "markdown").out;
    for (const char *const *part = WORDS("?<img", ">|", "[a](b)"); *part; part++)
        assert_lacks(markdown, *part);
    assert_string_equal(text_at(scratch_json(run_compare("--format", "json").out), "cases.0.id"), "a/failed");
}

static void markdown_folds_the_rest_and_fits_a_comment(void **state) {
    (void)state;
    add_mixture();
    add_fillers(371);
    const char *markdown = run_compare("--format", "markdown").out;
    assert_int_equal(occurrences(markdown, " | same | "), 372);
    assert_contains(markdown, "| matmul/tiled/n=1 | **slower** | 1.250 | ");
    assert_true(strstr(markdown, "**slower**") < strstr(markdown, "<details>"));
    assert_true(strstr(markdown, " | same | ") > strstr(markdown, "<details>"));
    add_fillers(1000);
    markdown = run_compare("--format", "markdown").out;
    assert_in_range(strlen(markdown), 40000, 65536);
    assert_contains(markdown, "**slower**");
    assert_contains(markdown,
                    scratch_format("\n%zu more did not fit", 1372 - occurrences(markdown, " | same | ")));
    assert_int_equal(occurrences(markdown, "<details>"), occurrences(markdown, "</details>"));
}

static void many_devices_fit_a_comment(void **state) {
    (void)state;
    static struct vb_comparison devices[300];
    add_mixture();
    compare_sides(VB_DEFAULT_THRESHOLD);
    for (size_t i = 0; i < VB_COUNT(devices); i++)
        devices[i] = compared;
    struct vb_document document = {&vb_terminal_backend};
    vb_report_verdicts(&document, VB_VERDICTS_MARKDOWN, devices, VB_COUNT(devices));
    assert_in_range(document.text.length, 40000, 65536);
    assert_contains(document.text.data,
                    scratch_format("\n%zu more did not fit", 300 - occurrences(document.text.data, "### ")));
    assert_contains(document.text.data, "## 300 devices compared, 600 regressions in all.");
    vb_text_free(&document.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(the_table_says_what_differs_then_the_worst),
        sides_test(json_has_its_keys_and_null_for_a_gap),
        sides_test(options_narrow_the_gate),
        sides_test(comparing_nothing_does_not_pass),
        sides_test(stored_figures_are_not_trusted),
        sides_test(a_folder_gives_the_two_newest_of_each_device),
        sides_test(hostile_text_and_numbers_stay_harmless),
        sides_test(markdown_folds_the_rest_and_fits_a_comment),
        sides_test(many_devices_fit_a_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
