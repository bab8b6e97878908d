// Tests the chart of a device's history, from one run to thousands.
#include "drawn.h"

// Each run reads 10 GB/s, which is the first headline.
static struct vb_report_model_run *make_runs(size_t count) {
    make_rate("memory/read/bytes=1024", 1e10, 0);
    struct vb_report_model_run *runs = make_device("A", count)->history;
    for (size_t i = 0; i < count; i++) {
        VB_FORMAT(runs[i].started, "%zu-01-31T12:00:00Z", 2001 + i);
        runs[i].rates[0] = 1e10;
    }
    return runs;
}

static void one_run_is_a_point_with_its_figure(void **state) {
    (void)state;
    make_runs(1);
    assert_true(draw("history"));
    assert_at(find_mark("2001-01-31 12:00").y, (find_tick("9 G").y + find_tick("11 G").y) / 2);
    find_drawn(">10.0 GB/s</text>");
}

static void the_scale_has_room_for_the_noise(void **state) {
    (void)state;
    make_runs(1)->spreads[0] = 1;
    assert_true(draw("history"));
    double band[4];
    assert_int_equal(read_numbers(find_drawn("stroke-width=\"4\""), "d", band, 4), 4);
    assert_at(band[1], find_tick("5 G").y);
    assert_at(band[3], find_tick("15 G").y);
}

static void events_stand_over_their_runs(void **state) {
    (void)state;
    struct vb_report_model_run *runs = make_runs(5);
    runs[1].driver_changed = true;
    VB_COPY(runs[1].driver, "Mesa 25");
    runs[2].rates[0] = 0;
    runs[3].rates[0] = 5e9;
    runs[3].assessment = (struct vb_assessment){
        .compared = true, .judged = 9, .slower = 7, .slowest = {"memory/read/bytes=1024", 2}};
    runs[4].assessment = (struct vb_assessment){.compared = true,
                                                .undecided = 9,
                                                .doubts = 9,
                                                .doubtful = {"alu/fma/n=1", 10},
                                                .broken = 1,
                                                .first_broken = {"alu/dot/n=1"}};
    assert_true(draw("history"));
    assert_at(find_mark("2002-01-31 12:00: Mesa 25").x, find_mark("2002-01-31 12:00: 10.0").x);
    assert_at(find_mark("2004-01-31 12:00: 7 slower, up to 2x in memory/read").x,
              find_mark("2004-01-31 12:00: 5.00").x);
    assert_at(find_mark("2004-01-31 12:00: 5.00").y, find_tick("5 G").y);
    double last = find_mark("2005-01-31 12:00: 10.0").x;
    assert_at(find_mark("2005-01-31 12:00: 9 in doubt, up to 10x in alu/fma").x, last);
    assert_true(find_mark("2005-01-31 12:00: 1 broken in alu/dot").y < find_mark("2005-01-31 12:00: 9 in").y);
    find_drawn(">Headline rates over 5 runs, 1 of them judged<");
    // The run without a figure has no point, and the line starts again after it.
    assert_int_equal(count_drawn("2003-"), 0);
    find_drawn("M%.1f %.1fL%.1f", find_mark("2004").x, find_tick("5 G").y, find_mark("2005").x);
    assert_contains(picture_gap.data, "memory read (1 of the runs");
}

static void one_bad_run_in_two_thousand_shows(void **state) {
    (void)state;
    struct vb_report_model_run *runs = make_runs(2000);
    runs[1999].rates[0] = 2e9;
    runs[1999].assessment.slower = 1;
    for (size_t i = 1; i < 2000; i++)
        runs[i].driver_changed = true;
    assert_true(draw("history"));
    find_drawn("M%.1f %.1fL", find_mark("4000-01-31 12:00: 1 slower").x, find_tick("2 G").y);
    find_drawn(">driver changes: 1999<");
    find_drawn(">runs that regressed: 1<");
    assert_in_range(picture.length, 1, 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        drawn_test(one_run_is_a_point_with_its_figure),
        drawn_test(the_scale_has_room_for_the_noise),
        drawn_test(events_stand_over_their_runs),
        drawn_test(one_bad_run_in_two_thousand_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
