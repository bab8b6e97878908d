// A stored ranking in each view. It needs no device.
#include "program.h"

#define MEASURED(id)                                                                                         \
    "{\"id\": \"" id "\", \"status\": \"verified\", \"metrics\": {\"execute\": {\"rounds\": [[9]]}}}"

static void write_run(const char *ranking) {
    const char *text = scratch_format(
        "{\"format\": 1, \"device\": {\"name\": \"Card\"}, \"ranking\": %s, \"cases\": [%s, %s, %s]}",
        ranking, MEASURED("shader/k/groups=8,N=1"), MEASURED("shader/k/groups=8,N=<b>"),
        "{\"id\": \"shader/k/groups=8,N=3\", \"status\": \"wrong\", \"reason\": \"word 7 differs\"}");
    scratch_write("run.json", text, strlen(text));
}

static const char sound[] =
    "{\"baseline\": \"shader/k/groups=8,N=1\", \"threshold\": 0.05, \"pairs\": 60, \"variants\": ["
    "{\"id\": \"shader/k/groups=8,N=<b>\", \"verdict\": \"faster\", \"ratio\": 0.5, \"interval\": [0.4, "
    "0.6], \"ns\": "
    "2000},"
    "{\"id\": \"shader/k/groups=8,N=1\", \"verdict\": \"same\", \"ratio\": 1, \"ns\": 4000},"
    "{\"id\": \"shader/k/groups=8,N=3\", \"verdict\": \"incomparable\", \"reason\": \"wrong: word 7 "
    "differs\"}]}";

static void show_prints_the_ranking_again(void **state) {
    (void)state;
    write_run(sound);
    const char *shown = run_vkbench("show", "run.json").out;
    assert_fits(shown);
    assert_contains(shown, "  faster         0.500 0.400-0.600    2.00 us  k N=<b>\n"
                           "  baseline       1.000 -              4.00 us  k N=1\n"
                           "  not ranked         - -                    -  k N=3\n");
    assert_contains(shown, "5%");
    assert_lacks(shown, "too few");

    shown = run_vkbench("show", "run.json", "--filter", "*N=1").out;
    assert_contains(shown, "  baseline ");
    assert_lacks(shown, "N=<b>");
    assert_contains(run_vkbench("show", "run.json", "--format", "markdown").out, "| faster | 0.500 |");
}

static void a_report_of_shaders_has_the_ranking_and_no_empty_parts(void **state) {
    (void)state;
    write_run(sound);
    assert_status(run_vkbench("report", "run.json", "--out", "page.html"), 0);
    const char *page = scratch_read("page.html", NULL);
    assert_contains(page, "0.400-0.600");
    assert_contains(page, "N=&#60;b&#62;");
    assert_lacks(page, "N=<b>");
    assert_lacks(page, "Headline figures");
    assert_lacks(page, "href=\"#charts\"");
}

static void a_malformed_ranking_is_left_out(void **state) {
    (void)state;
    static const char *const rankings[] = {
        "7",
        "{\"pairs\": -1e300, \"variants\": [1, {\"id\": \"shader/k/groups=8,N=1\", \"verdict\": \"best\"}, "
        "{\"verdict\": \"same\"}]}",
    };
    for (size_t i = 0; i < VB_COUNT(rankings); i++) {
        write_run(rankings[i]);
        const char *shown = run_vkbench("show", "run.json").out;
        assert_contains(shown, "3 cases");
        assert_lacks(shown, "Ranking");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(show_prints_the_ranking_again),
        scratch_test(a_report_of_shaders_has_the_ranking_and_no_empty_parts),
        scratch_test(a_malformed_ranking_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
