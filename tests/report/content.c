// What a report says. The forms share that, so most of it is checked in the one that is easier to read.
#include "report/charts/charts.h"
#include "runs.h"

#include <regex.h>

static void figures_come_with_noise_and_a_share(void **state) {
    (void)state;
    json_t *result = run_make((struct run){.spread = 0.06});
    json_object_set_new(json_at(result, "findings.0"), "cases", json_pack("[s]", READ_CASE));
    run_save(result);
    const char *page = run_report("r.md");
    assert_contains(page, "| memory read | 100 GB/s +-3.0%<br><sub>memory/read bytes=1000000000</sub> |");
    assert_contains(page, "| f32 matmul | 250 GFLOP/s +-3.0%");
    // Two independent noises of 3%.
    assert_contains(page, "f32 multiply-add peak</sub> | 25% +-4.2%");
    assert_contains(page, "| 25.0 ms (noisy)<br><sub>It took a while.</sub> |");
    assert_contains(page,
                    "| " MATMUL_CASE " | 4.00 ms | +-3.0% | 250 GFLOP/s | 25% | - | - | - | - | verified |");
    assert_contains(run_report("r.html"), "<span class=\"noise noisy\">+-3.0%");
}

static void a_missing_figure_is_a_gap_with_its_reason(void **state) {
    (void)state;
    json_t *result = run_make((struct run){0});
    json_object_set_new(json_at(result, "cases.2"), "status", json_string("wrong"));
    json_object_set_new(json_at(result, "cases.2"), "reason", json_string("word 3 is off"));
    run_save(result);
    const char *page = run_report("r.md");
    assert_contains(page, "| f64 multiply-add | *skipped*<br><sub>the device lacks shaderFloat64</sub> |");
    assert_contains(page, "| f32 multiply-add | **wrong**<br><sub>word 3 is off</sub> |");
    assert_contains(page, "| upload | *not run*<br><sub>the run has no such case</sub> |");
    assert_contains(page, "f32 multiply-add peak</sub> | *no ceiling*");
    assert_contains(page, "| *no figure*<br><sub>the device lacks shaderFloat64</sub> |");
    assert_contains(page, "| " FMA_CASE " | - | - | - | - | - | - | - | - | **wrong**");
}

static void software_is_marked_and_never_ranked(void **state) {
    (void)state;
    run_write(.name = "Fast", .speed = 2);
    run_write(.name = "Slow", .vendor = "Intel");
    run_write(.name = "CPU", .vendor = "AMD", .type = "software", .speed = 8);
    const char *page = run_report("r.md");
    assert_contains(page, "| Figure | Fast | Slow | CPU **(software)** |");
    assert_contains(page, "| 200 GB/s +-0.0% **(best)**<br>");
    assert_contains(page, "| 100 GB/s +-0.0%<br>");
    assert_contains(page, "| 800 GB/s +-0.0%<br>");
    assert_contains(page, "No real run yet on hardware from AMD.");
    page = run_report("r.html");
    assert_contains(
        page,
        "100 GB/s</b> <span class=\"noise\">+-0.0%</span><span class=\"bar\"><span style=\"width:50.0%\">");
    assert_contains(page, "800 GB/s</b> <span class=\"noise\">+-0.0%</span> <small>");
}

static void a_lead_within_the_noise_is_no_lead(void **state) {
    (void)state;
    run_write(.name = "A", .speed = 1.1, .spread = 0.2);
    run_write(.name = "B", .spread = 0.2);
    const char *page = run_report("r.md");
    assert_lacks(page, "(best)");
    assert_contains(page, "No real run yet on hardware from Intel or AMD.");
}

static void many_devices_become_rows(void **state) {
    (void)state;
    for (int i = 0; i < 30; i++)
        run_write(.name = scratch_format("Card %02d", i + 1), .speed = i + 1);
    const char *page = run_report("r.md");
    assert_contains(page, "| Device | memory read | memory copy |");
    assert_contains(page, "| Card 07 | <details><summary>700 GB/s");

    assert_contains(page, "- [Card 07](r-files/cases-7.md)");
    assert_contains(scratch_read("r-files/cases-7.md", NULL), "| 700 GB/s |");
}

static void every_chart_has_its_place(void **state) {
    (void)state;
    assert_status(run_vkbench("report", REAL_RUNS, "--out", "r.html"), 0);
    assert_status(run_vkbench("report", REAL_RUNS, "--out", "my (1).md"), 0);
    const char *html = scratch_read("r.html", NULL), *markdown = scratch_read("my (1).md", NULL);
    // An empty result has the traits of the stored runs.
    struct vb_report_model_device device = {0};
    struct vb_charts charts = vb_charts_of(&(struct vb_report_model){&device, 1});
    assert_int_equal(charts.count, 11);
    for (const struct vb_chart *chart = charts.list; chart->name[0]; chart++) {
        const char *name = scratch_format("%s%s.svg", chart->name, chart->of_all_devices ? "" : "-1");
        assert_contains(markdown, scratch_format("](my%%20%%281%%29-files/%s)", name));
        assert_non_null(strstr(html, scratch_read(scratch_format("my (1)-files/%s", name), NULL)));
    }
    assert_lacks(markdown, "<svg");
    run_write(.filtered = true);
    assert_contains(run_report("r.html"), "<b>No chart.</b> ");
}

static void hostile_text_stays_text_in_markdown(void **state) {
    (void)state;
    const char *text = "</details><img src=x>|[a](b)\n# \033[2J";
    run_write(.name = text, .vendor = text, .type = text, .driver = text, .words = text);
    const char *page = run_report("r.md");
    assert_contains(page, "&lt;/details&gt;&lt;img src=x&gt;\\|\\[a\\]");
    assert_lacks(page, "<img src=x>");
    assert_lacks(page, "\033");
    assert_null(strstr(strstr(page, "\n# ") + 1, "\n# "));
}

static void absurd_numbers_stay_numbers(void **state) {
    (void)state;
    run_write(.name = "A", .speed = 1e-90);
    run_write(.name = "B", .speed = 1e90, .rounds = 1);
    json_t *result = run_make((struct run){.name = "C", .speed = 1e90});
    json_object_set_new(json_at(result, "cases.2.work"), "value", json_real(1e-90));
    json_object_set_new(json_at(result, "cases.3.work"), "value", json_real(1e100));
    json_object_set_new(json_at(result, "findings.0"), "value", json_real(-1e300));
    run_save(result);
    run_save(json_pack("{si s[]}", "format", 1, "cases"));
    regex_t pattern;
    assert_int_equal(regcomp(&pattern, "[^a-z](inf|nan)[^a-z]", REG_EXTENDED | REG_NOSUB), 0);
    int found = regexec(&pattern, run_report("r.html"), 0, NULL, 0);
    regfree(&pattern);
    assert_int_equal(found, REG_NOMATCH);
}

static void a_peak_is_a_share_of_the_hardwares_limit_where_that_is_known(void **state) {
    (void)state;
    run_write(.name = "Old");
    assert_lacks(run_report("r.md"), "hardware's limit");
    json_t *result = run_make((struct run){.name = "New"});
    json_object_set_new(json_at(result, "device"), "hardware",
                        json_pack("{sf sf}", "f32_limit", 1.25e12, "bandwidth_limit", 400e9));
    run_save(result);
    result = run_make((struct run){.name = "Odd"});
    json_object_set_new(json_at(result, "device"), "hardware",
                        json_pack("{ss}", "f32_unknown", "its architecture is unknown"));
    run_save(result);
    const char *page = run_report("r.md");
    assert_contains(page, "| f32 multiply-add | 80% +-0.0%<br><sub>of 1.25 TFLOP/s");
    assert_contains(page, "| memory read | 25% +-0.0%<br><sub>of 400 GB/s; memory/read");
    assert_contains(page,
                    "| *no limit*<br><sub>its architecture is unknown</sub> | *no limit*<br><sub>the file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(figures_come_with_noise_and_a_share),
        scratch_test(a_missing_figure_is_a_gap_with_its_reason),
        scratch_test(software_is_marked_and_never_ranked),
        scratch_test(a_lead_within_the_noise_is_no_lead),
        scratch_test(many_devices_become_rows),
        scratch_test(every_chart_has_its_place),
        scratch_test(hostile_text_stays_text_in_markdown),
        scratch_test(absurd_numbers_stay_numbers),
        scratch_test(a_peak_is_a_share_of_the_hardwares_limit_where_that_is_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
