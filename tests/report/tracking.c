// What a report says about several runs of a device, and about several cards of one model.
#include "runs.h"

static json_t *card_run(const char *card, struct run run) {
    json_t *result = run_make(run);
    json_object_set_new(json_at(result, "device"), "card", json_string(card));
    return result;
}

#define card_write(card, ...) run_save(card_run(card, (struct run){__VA_ARGS__}))

static void set_status(json_t *result, const char *path, const char *status, const char *reason) {
    json_object_set_new(json_at(result, path), "status", json_string(status));
    json_object_set_new(json_at(result, path), "reason", json_string(reason));
}

static void every_run_has_a_row_and_devices_names_the_newest_driver(void **state) {
    (void)state;
    run_write(.driver = "Mesa 22.3");
    run_write(.day = 1, .driver = "Mesa 24.0", .speed = 0.5);
    json_t *result = run_make((struct run){.day = 2, .driver = "Mesa 26.2", .speed = 0.5, .filtered = true});
    json_object_set_new(result, "labels", json_pack("{ss}", "commit", "<b>"));
    run_save(result);
    const char *page = run_report("r.md");
    assert_contains(page, "| 1 | 2026-01-01 12:00:00 UTC | Mesa 22.3 | - | full | 0 broken | first run |");
    assert_contains(page,
                    "| 2 **(shown)** | 2026-01-02 12:00:00 UTC | Mesa 24.0 **(changed)** | - | full | 11 "
                    "judged, 0 undecided, 0 broken | **regressed**<br><sub>Against run 1. 11 slower");
    assert_contains(page, ", 2.000x the time.");
    assert_contains(page,
                    "| commit=&lt;b&gt; | filtered | 3 judged, 0 undecided, 0 broken | no regression in "
                    "those judged<br><sub>Against run 2. 8 not run.</sub> |");
    assert_contains(page, "| Mesa 24.0<br><sub>newest driver: Mesa 26.2, in run 3;");
}

static void a_run_that_cannot_be_judged_is_undecided(void **state) {
    (void)state;
    run_write(0);
    run_write(.day = 1, .rounds = 1, .speed = 0.1);
    assert_contains(run_report("r.md"), "| 0 judged, 11 undecided, 0 broken | *undecided*<br>");
    const char *page = run_report("r.html");
    assert_contains(page, "10.00x the time (too few rounds");
    assert_contains(page, ">undecided runs: 1<");
    assert_contains(page, ">broken runs: 0<");
    assert_contains(page, "over 2 runs, 0 of them judged<");
}

static void wrong_and_lost_cases_have_their_reasons(void **state) {
    (void)state;
    run_write(0);
    json_t *result = run_make((struct run){.day = 1});
    set_status(result, "cases.2", "skipped", "it would take too long");
    run_save(result);
    for (int day = 2; day < 4; day++) {
        result = run_make((struct run){.day = day});
        set_status(result, "cases.1", "wrong", "word 3 is off");
        run_save(result);
    }
    const char *page = run_report("r.md");
    assert_contains(page,
                    "*undecided*<br><sub>Against run 1. 1 no longer measured: alu/fma type=f32 n=1Mi (was "
                    "verified, now skipped: it would take too long).");
    // A case that stays wrong is no regression, but its run is still broken.
    assert_contains(page, "| 10 judged, 0 undecided, 1 broken | **broken**<br><sub>Against run 3. 1 broken: "
                          "memory/read bytes=1000000000 (wrong: word 3 is off).");
    assert_contains(run_report("r.html"), ">broken runs: 2<");
}

static void a_run_that_stopped_early_is_undecided_or_left_out(void **state) {
    (void)state;
    run_write(0);
    const char *before = run_report("r.html");
    json_t *result = run_make((struct run){.day = 1, .interrupted = true, .driver = "two"});
    json_array_clear(json_at(result, "cases"));
    run_save(json_deep_copy(result));
    json_object_del(result, "device");
    run_save(result);
    assert_string_equal(run_report("r.html"), before);
    run_write(.day = 2, .interrupted = true, .filtered = true);
    assert_contains(run_report("r.md"), "| interrupted | 3 judged, 0 undecided, 0 broken | *undecided*");
}

static void old_runs_are_folded(void **state) {
    (void)state;
    for (int day = 0; day < 12; day++)
        run_write(.day = day, .filtered = true);
    const char *page = run_report("r.md"), *fold = strstr(page, "<summary>Earlier runs (2)");
    assert_non_null(fold);
    assert_lacks(fold, "| 3 | 2026-01-03");
    assert_contains(page, "| 3 | 2026-01-03");
    assert_contains(fold, "| 2 | 2026-01-02");
}

static void named_files_put_drivers_side_by_side(void **state) {
    (void)state;
    run_write(.driver = "9.0");
    run_write(.day = 1, .driver = "10.0", .speed = 0.5, .filtered = true);
    assert_status(run_vkbench("report", "runs/1.json", "runs/0.json", "--out", "r.md"), 0);
    const char *page = scratch_read("r.md", NULL);
    assert_contains(page, "on 1 device, from 2 runs.");
    assert_contains(page, "| Figure | Card, 9.0 | Card, 10.0 |");
    assert_contains(page,
                    "| memory read | 100 GB/s +-0.0% **(best)**<br><sub>memory/read bytes=1000000000</sub> "
                    "| 50.0 GB/s");
    assert_contains(page, "| " READ_CASE " | 10.0 ms | 20.0 ms | 2.000 | **slower** |");
    assert_contains(page, "| 1 **(shown)** |");
    assert_int_equal(scratch_glob("r-files/history-*", NULL), 1);
    assert_contains(run_report("r.md"), "| Figure | Card |");
}

static void add_upload(json_t *result, struct run run, int bytes, double rate) {
    run_add_case(result, run, scratch_format("memory/upload/bytes=%d", bytes), 1e9 * bytes / rate, "B");
    json_t *cases = json_at(result, "cases");
    json_t *work = json_at(json_array_get(cases, json_array_size(cases) - 1), "work");
    json_object_set_new(work, "value", json_real(bytes));
}

static void save_uploads(const char *name, double small_rate, double large_rate) {
    json_t *result = run_make((struct run){name});
    add_upload(result, (struct run){0}, 4096, small_rate);
    if (large_rate > 0)
        add_upload(result, (struct run){0}, 1 << 28, large_rate);
    run_save(result);
}

static void devices_are_ranked_only_on_the_same_case(void **state) {
    (void)state;
    save_uploads("A", 50e9, 0);
    save_uploads("B", 1e9, 20e9);
    const char *page = run_report("r.md");
    assert_lacks(page, "(best");
    assert_contains(page, "memory/upload bytes=4096; not ranked");
    save_uploads("C", 1e9, 10e9);
    assert_contains(run_report("r.md"), "20.0 GB/s +-0.0%, still rising **(best of 2)**");
}

static void a_peak_is_ranked_on_the_leaders_case_but_not_across_caches(void **state) {
    (void)state;
    run_write(.name = "A", .speed = 4);
    json_t *result = run_make((struct run){.name = "B"});
    run_add_case(result, (struct run){0}, "alu/fma/type=f32,n=64", 0.5e6, "FLOP");
    run_save(result);
    run_write(.name = "C", .speed = 8, .cold = true);
    const char *page = run_report("r.md");
    assert_contains(page, "| 400 GB/s +-0.0% **(best of 2)**");
    assert_lacks(page, "8.00 TFLOP/s +-0.0% **(best");
    remove("runs/2.json");
    page = run_report("r.md");
    assert_contains(page, "| 4.00 TFLOP/s +-0.0% **(best)**");
    assert_contains(page, "n=64; ranked by its 1.00 TFLOP/s in alu/fma type=f32 n=1Mi");
}

static void a_slow_card_is_named_among_three(void **state) {
    (void)state;
    card_write("aaaaaaaa", .speed = 1.02);
    card_write("bbbbbbbb", .speed = 0.8);
    card_write("dddddddd", .name = "Another");
    assert_lacks(run_report("r.md"), "Cards of one model");
    card_write("cccccccc", .speed = 1);
    const char *page = run_report("r.md");
    assert_contains(page, "### Card: 3 cards\n\nCard bbbbbbbb is slower than its peers in 11 of 11 cases");
    assert_contains(page, "| 3 | 80.0 GB/s<br><sub>card bbbbbbbb</sub> | 100 GB/s | 102 GB/s<br><sub>card "
                          "aaaaaaaa</sub> | 22% |");
    assert_contains(
        page, "| card bbbbbbbb | one | 1.250x the time | 11 judged, 0 undecided, 0 broken | **slower than");
    assert_contains(
        page, "| card cccccccc | one | 1.000x the time | 11 judged, 0 undecided, 0 broken | not slower |");
    assert_contains(page, "| Card, card aaaaaaaa | Card, card bbbbbbbb |");
}

static void cards_within_their_own_scatter_are_not_named(void **state) {
    (void)state;
    for (int i = 0; i < 5; i++)
        card_write(scratch_format("0000000%d", i), .speed = 1 - 0.04 * i);
    assert_contains(run_report("r.md"), "No card is slower than its peers.");
    card_write("00000009", .speed = 0.5);
    const char *page = run_report("r.md");
    assert_contains(page, "Card 00000009 is slower");
    assert_lacks(page, "Card 00000004 is slower");
}

static void a_slow_half_is_named_and_other_work_is_not_judged(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++)
        card_write(scratch_format("0000000%d", i), .speed = i < 2 ? 1 : 0.7);
    card_write("0000000c", .speed = 0.5, .cold = true);
    card_write("0000000d", .speed = 1, .rounds = 1);
    const char *page = run_report("r.md");
    assert_contains(page, "Card 00000002 is slower");
    assert_contains(page, "Card 00000003 is slower");
    assert_lacks(page, "Card 0000000c is slower");
    assert_contains(page, "2 of the cards could not be judged.");
}

static void every_section_is_in_the_navigation(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        json_t *result = card_run(scratch_format("0000000%d", i), (struct run){0});
        json_object_set_new(json_at(result, "device"), "hardware", json_pack("{sf}", "f32_limit", 2e12));
        json_object_set_new(json_at(result, "cases.1"), "energy", json_pack("{sf}", "watts", 100.0));
        json_object_set_new(json_at(result, "cases.2"), "roofline",
                            json_pack("{s{sf}}", "compute", "work", 1e9));
        run_save(result);
    }
    const char *page = run_report("r.html");
    for (const char *at = page; (at = strstr(at, "<h2")); at++) {
        char anchor[64];
        assert_int_equal(sscanf(at, "<h2 id=\"%63[^\"]", anchor), 1);
        assert_contains(page, scratch_format("<a href=\"#%s\">", anchor));
    }
    static const char *const names[] = {"Runs", "Cards", "Hardware limits", "Energy",
                                        "Ceilings on Card, card 00000001"};
    for (size_t i = 0; i < VB_COUNT(names); i++)
        assert_contains(page, scratch_format("\">%s</a>", names[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_run_has_a_row_and_devices_names_the_newest_driver),
        scratch_test(a_run_that_cannot_be_judged_is_undecided),
        scratch_test(wrong_and_lost_cases_have_their_reasons),
        scratch_test(a_run_that_stopped_early_is_undecided_or_left_out),
        scratch_test(old_runs_are_folded),
        scratch_test(named_files_put_drivers_side_by_side),
        scratch_test(devices_are_ranked_only_on_the_same_case),
        scratch_test(a_peak_is_ranked_on_the_leaders_case_but_not_across_caches),
        scratch_test(a_slow_card_is_named_among_three),
        scratch_test(cards_within_their_own_scatter_are_not_named),
        scratch_test(a_slow_half_is_named_and_other_work_is_not_judged),
        scratch_test(every_section_is_in_the_navigation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
