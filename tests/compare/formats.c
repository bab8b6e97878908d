// The verdicts as CSV and HTML, and saved verdicts that are shown again.
#include "cli/gated.h"
#include "report/views.h"
#include "sides.h"

#define run_compare(...) run_vkbench("compare", "old.json", "new.json", __VA_ARGS__)

static void save_mixture(void) {
    set_header(&new, "{\"device\": {\"name\": \"<b>Two</b>\"}}");
    add_pair("a/slow", 1.25);
    add_pair("a/same", 1);
    add_pair("=a/lost", 1);
    new.records[2].status = VB_SKIPPED;
    VB_COPY(new.records[2].reason, "no \"f16\"");
    add_quiet(&old, "b/gone", 100);
    add_quiet(&new, "b/fresh", 100);
    save_run(&old, "old.json");
    save_run(&new, "new.json");
    assert_status(run_compare("--format", "json", "--out", "verdicts.json"), 1);
}

static void csv_has_a_row_for_every_case_of_either_run(void **state) {
    (void)state;
    save_mixture();
    const char *csv = run_compare("--format", "csv").out;
    assert_contains(csv, "id,verdict,ratio,low,high,old_ns,new_ns,spread,regression,output_changed,output_"
                         "differs,absence,reason,old,new\n\"a/slow\",slower,1.25");
    assert_contains(csv, ",10000,12500,");
    assert_contains(csv, "\n\"'=a/lost\",incomparable,,,,10000,,,false,false,false,lost,\"was verified, now "
                         "skipped: no \"\"f16\"\"\",\"old.json\",");
    assert_contains(csv, "\n\"b/gone\",only_old,,,,,,,false,false,false,,,\"old.json\",");
    assert_contains(last_line(csv), "\"b/fresh\",only_new,");
}

static void html_is_one_whole_page(void **state) {
    (void)state;
    save_mixture();
    const char *page = run_compare("--format", "html").out;
    assert_memory_equal(page, "<!DOCTYPE html>", 15);
    assert_contains(page, "1 regression: 1 slower, 1 same, 1 incomparable.");
    assert_contains(page, "<p>Not judged: 1 measured before and now skipped");
    assert_contains(page, "b/gone");
    assert_lacks(page, "<b>Two");
    assert_string_equal(last_line(page), "</html>\n");
}

static void saved_verdicts_give_every_format_as_it_first_was(void **state) {
    (void)state;
    save_mixture();
    for (const char *const *format = vb_verdict_formats; *format; format++) {
        const char *first = run_compare("--format", *format).out;
        struct outcome again = run_vkbench("compare", "verdicts.json", "--format", *format);
        assert_status(again, 1);
        assert_string_equal(again.out, first);
        again = run_vkbench("show", "verdicts.json", "--format", *format);
        assert_status(again, 0);
        assert_string_equal(again.out, first);
    }
    struct outcome piped = program_run((struct launch){
        WORDS("-c", "cat verdicts.json | \"$0\" show - --filter a/same", VKBENCH_PATH), .executable = "sh"});
    assert_string_equal(last_line(piped.out), "No regression found: 1 same.\n");
    assert_status(run_vkbench("compare", "verdicts.json", "--threshold", "3"), 2);
    assert_status(run_vkbench("show", "verdicts.json", "--format", "gbench"), 2);
}

static struct outcome show_case(const char *keys) {
    write_text("saved.json",
               scratch_format("{\"comparisons\": [{\"old\": \"x\", \"new\": \"y\", \"threshold\": 0.03}], "
                              "\"cases\": [{\"id\": \"a/b\", \"regression\": false, %s}]}",
                              keys));
    return run_vkbench("compare", "saved.json");
}

static void damaged_verdicts_are_refused(void **state) {
    (void)state;
    assert_status(show_case("\"comparison\": 0, \"verdict\": \"same\", \"ratio\": 1"), 0);
    static const char *const table[][2] = {
        {"\"comparison\": 1, \"verdict\": \"same\"", "case 1: \"comparison\" is not an index"},
        {"\"comparison\": 0, \"verdict\": \"fine\"", "unknown value \"fine\""},
        {"\"comparison\": 0, \"verdict\": \"same\", \"absence\": \"odd\"", "unknown value \"odd\""},
        {"\"comparison\": 0, \"verdict\": \"same\", \"ratio\": -1", "\"ratio\" is negative"},
        {"\"comparison\": 0, \"verdict\": \"same\", \"interval\": [1]", "not a list of two numbers"},
        {"\"comparison\": 0", "verdict"},
    };
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        struct outcome run = show_case(table[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, table[i][1]);
    }
}

static void another_card_is_a_difference_but_an_unnamed_one_is_not(void **state) {
    (void)state;
    VB_COPY(old.header.device.name, "One");
    VB_COPY(new.header.device.name, "One");
    VB_COPY(new.header.device.card, "bbbbbb");
    compare_sides(VB_DEFAULT_THRESHOLD);
    assert_int_equal(compared.differences.count, 0);
    VB_COPY(old.header.device.card, "aaaaaa");
    compare_sides(VB_DEFAULT_THRESHOLD);
    assert_int_equal(compared.differences.count, 1);
    assert_string_equal(compared.differences.list[0], "card: aaaaaa -> bbbbbb");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(csv_has_a_row_for_every_case_of_either_run),
        sides_test(html_is_one_whole_page),
        sides_test(saved_verdicts_give_every_format_as_it_first_was),
        sides_test(damaged_verdicts_are_refused),
        sides_test(another_card_is_a_difference_but_an_unnamed_one_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
