// Which run stands for a device, and its history.
#include "report/model.h"
#include "report/headline.h"
#include "runs.h"

static struct vb_report_model model;

static const struct vb_report_model_device *build(size_t devices) {
    struct vb_collection collection = {0};
    struct vb_error error;
    vb_report_model_free(&model);
    assert_true(vb_collection_scan(&collection, &(struct vb_strings){(const char *[]){"runs"}, 1}, &error));
    assert_true(vb_report_model_build(&model, &collection, &error));
    vb_collection_free(&collection);
    assert_int_equal(model.count, devices);
    return model.devices;
}

static void a_later_partial_run_does_not_replace_a_full_one(void **state) {
    (void)state;
    run_write(.day = 1);
    run_write(.day = 0);
    run_write(.day = 2, .rounds = 3);
    run_write(.day = 3, .filtered = true);
    run_write(.day = 4, .interrupted = true);
    run_write(.day = 5, .cold = true);
    const struct vb_report_model_device *device = build(1);
    assert_int_equal(device->history_count, 6);
    assert_int_equal(device->shown_index, 1);
    assert_int_equal(device->kind, VB_RUN_FULL);
    assert_string_equal(device->shown.header.started, "2026-01-02T12:00:00Z");
    assert_contains(run_report("r.html"),
                    "2026-01-02 12:00:00 UTC</b> <small>its newest full run; run 2 of 6; later");
}

static void save_with_more_cases(struct run run) {
    json_t *wide = run_make(run);
    for (int i = 0; i < 12; i++)
        run_add_case(wide, run, scratch_format("alu/more/n=%d", i), 1e6, "OP");
    run_save(wide);
}

static void the_recorded_selection_decides_whether_a_run_is_full(void **state) {
    (void)state;
    static const struct {
        const char *selection;
        enum vb_run_kind kind;
    } rows[] = {
        {"{\"filters\": [\"*type=f32*\"], \"sets\": []}", VB_RUN_FILTERED},
        {"{\"filters\": [], \"sets\": [\"n=64\"]}", VB_RUN_FILTERED},
        {"{\"filters\": [], \"sets\": [], \"smallest\": true}", VB_RUN_QUICK},
        {"{\"filters\": [], \"sets\": []}", VB_RUN_FULL},
    };
    // Each row is a fitter run than the one before, and has far fewer cases than the first run.
    save_with_more_cases((struct run){.interrupted = true});
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        json_t *result = run_make((struct run){.day = (int)i + 1, .filtered = rows[i].kind == VB_RUN_FULL});
        json_object_set(result, "selection", scratch_json(rows[i].selection));
        run_save(result);
        assert_int_equal(build(1)->kind, rows[i].kind);
        assert_int_equal(model.devices->shown_index, i + 1);
    }
}

static void a_full_run_of_a_smaller_suite_is_full(void **state) {
    (void)state;
    save_with_more_cases((struct run){0});
    run_write(.day = 1);
    assert_int_equal(build(1)->shown_index, 1);
}

static void an_old_run_with_far_fewer_cases_is_not_full(void **state) {
    (void)state;
    save_with_more_cases((struct run){.old_file = true});
    run_write(.day = 1, .old_file = true);
    assert_int_equal(build(1)->shown_index, 0);
    assert_contains(run_report("r.html"), "may be full, from a file that does not record its filters");
    run_write(.day = 2);
    save_with_more_cases((struct run){.day = 3, .old_file = true});
    assert_int_equal(build(1)->shown_index, 2);
}

static void a_run_of_a_users_shader_is_never_full(void **state) {
    (void)state;
    json_t *result = run_make((struct run){.old_file = true});
    json_array_clear(json_at(result, "cases"));
    run_add_case(result, (struct run){0}, "shader/mine/groups=8", 1e6, "OP");
    run_save(result);
    assert_int_equal(build(1)->kind, VB_RUN_FILTERED);
}

static void without_a_full_run_the_page_says_so(void **state) {
    (void)state;
    run_write(.day = 0, .rounds = 3);
    run_write(.day = 1, .interrupted = true);
    assert_contains(run_report("r.html"),
                    "2026-01-01 12:00:00 UTC</b> <mark>few rounds</mark> <small>it has no full run");
}

static void a_short_run_does_not_hide_a_regression(void **state) {
    (void)state;
    run_write(.day = 0, .spread = 0.002);
    run_write(.day = 1, .rounds = 2, .speed = 0.5, .driver = "two");
    run_write(.day = 2, .spread = 0.002, .speed = 0.5, .driver = "two");
    run_write(.day = 3, .spread = 0.002, .speed = 0.5, .driver = "two");
    const struct vb_report_model_run *runs = build(1)->history;
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(runs[i].driver_changed, i == 1);
        assert_int_equal(runs[i].assessment.slower, i == 2 ? 11 : 0);
    }
    assert_string_equal(vb_headlines_of(&(struct vb_result){0}).list[0]->label, "memory read");
    assert_near(runs[0].rates[0] / 1e9, 100, 1e-3);
    assert_near(runs[3].rates[0] / 1e9, 50, 1e-3);
}

static void a_line_of_history_is_one_piece_of_work(void **state) {
    (void)state;
    json_t *old = run_make((struct run){0});
    json_object_set_new(json_at(old, "cases.1"), "revision", json_integer(2));
    run_save(old);
    run_write(.day = 1, .cold = true);
    run_write(.day = 2);
    const struct vb_report_model_run *runs = build(1)->history;
    assert_true(runs[0].rates[0] == 0 && runs[1].rates[0] == 0 && runs[2].rates[0] > 0);
}

static void hardware_comes_first_and_namesakes_are_told_apart(void **state) {
    (void)state;
    run_write(.name = "A CPU", .type = "software");
    run_write(.vendor = "AMD", .driver = "radv");
    run_write(.vendor = "Intel", .driver = "anv");
    const struct vb_report_model_device *devices = build(3);
    assert_string_equal(devices[0].label, "Card, anv");
    assert_string_equal(devices[1].label, "Card, radv");
    assert_true(devices[2].software && !devices[1].software);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_later_partial_run_does_not_replace_a_full_one),
        scratch_test(the_recorded_selection_decides_whether_a_run_is_full),
        scratch_test(a_full_run_of_a_smaller_suite_is_full),
        scratch_test(an_old_run_with_far_fewer_cases_is_not_full),
        scratch_test(a_run_of_a_users_shader_is_never_full),

        scratch_test(without_a_full_run_the_page_says_so),
        scratch_test(a_short_run_does_not_hide_a_regression),
        scratch_test(a_line_of_history_is_one_piece_of_work),
        scratch_test(hardware_comes_first_and_namesakes_are_told_apart),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    vb_report_model_free(&model);
    return failed;
}
