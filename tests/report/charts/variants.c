// The charts of a kernel's variants, whose lines and bars are read back from the picture.
#include "drawn.h"
#include "result/ceiling.h"

static void declare(struct vb_sweep_chart chart, struct vb_ceiling ceiling) {
    struct vb_traits *traits = &made.header.traits;
    VB_COPY(chart.name, "sorts");
    VB_COPY(chart.heading, "Sorts");
    memcpy(vb_any_list_add(&traits->charts, sizeof chart), &chart, sizeof chart);
    memcpy(vb_any_list_add(&traits->ceilings, sizeof ceiling), &ceiling, sizeof ceiling);
    made.header.has_traits = true;
    assert_true(vb_ceilings_find(&made));
    make_device("GPU", 1);
}

static void make_bytes(const char *id, double bytes, double ns) {
    make_case(bytes, "%s", id);
    VB_COPY(made.records[made.record_count - 1].work_unit, "B");
    make_time("execute", ns, 0);
}

struct drawn_bar {
    double left, width;
};

static struct drawn_bar find_bar(const char *tip) {
    struct drawn_bar bar;
    const char *at = find_drawn("><title>%s", tip);
    assert_int_equal(read_numbers(at, "x", &bar.left, 1), 1);
    assert_int_equal(read_numbers(at, "width", &bar.width, 1), 1);
    return bar;
}

static double first_dashed_rule(void) {
    double numbers[4];
    assert_int_equal(read_numbers(find_drawn("stroke-dasharray=\"3 3\""), "d", numbers, 4), 4);
    return numbers[0];
}

static const struct vb_ceiling by_a_copy = {"sort/*", "memory/copy/*", .same_size = true};

static void each_variant_has_a_line_under_their_ceiling(void **state) {
    (void)state;
    make_bytes("sort/radix/type=u32,n=1024", 1000, 1000);
    make_bytes("sort/radix/type=u32,n=4096", 4000, 2000);
    make_bytes("sort/merge/type=u32,n=1024", 1000, 200);
    make_skip("sort/merge/type=u32,n=4096", "too slow");
    make_bytes("sort/merge/type=f32,n=1024", 1000, 1);
    make_bytes("memory/copy/bytes=1000", 1000, 100);
    declare((struct vb_sweep_chart){"sort/*/type=u32,*", .along = "n", .by = "kernel,type"}, by_a_copy);
    assert_true(draw("sorts"));
    assert_at(find_mark("1.00 GB/s: radix u32").y, find_tick("1 G").y);
    assert_at(find_mark("2.00 GB/s: radix u32").x, find_tick("4096").x);
    assert_at(find_mark("5.00 GB/s: merge u32").y, find_tick("5 G").y);
    struct place ceiling = find_mark("10.0 GB/s: ceiling, memory/copy");
    assert_at(ceiling.x, find_tick("1024").x);
    assert_at(ceiling.y, find_tick("10 G").y);
    assert_int_equal(count_drawn(": ceiling,"), 1);
    assert_int_equal(count_drawn("f32"), 0);
    assert_contains(picture_gap.data, "sort/merge/type=u32,n=4096 (skipped: too slow)");
}

static void a_bar_is_the_largest_measured_case(void **state) {
    (void)state;
    make_bytes("sort/radix/bits=8,n=1", 10, 1);
    make_bytes("sort/radix/bits=8,n=100", 1000, 500);
    make_skip("sort/radix/bits=8,n=1000", "too slow");
    make_bytes("sort/radix/bits=4,n=100", 1000, 1000);
    make_skip("sort/radix/bits=2,n=100", "no such feature");
    make_bytes("memory/copy/bytes=1000", 1000, 250);
    declare((struct vb_sweep_chart){"sort/*", .by = "bits"}, by_a_copy);
    assert_true(draw("sorts"));
    struct drawn_bar fast = find_bar("2.00 GB/s: bits=8"), slow = find_bar("1.00 GB/s: bits=4");
    assert_true(slow.width > 20);
    assert_at(fast.width, 2 * slow.width);
    assert_at(first_dashed_rule(), fast.left + 2 * fast.width);
    assert_int_equal(count_drawn("10.0 GB/s"), 0);
    assert_string_equal(picture_gap.data,
                        "No figure for sort/radix/bits=2,n=100 (skipped: no such feature).");
}

static void bars_of_different_sizes_give_their_sizes(void **state) {
    (void)state;
    make_bytes("sort/radix/bits=8,n=1", 4096, 4096);
    make_bytes("sort/radix/bits=4,n=100", 1 << 20, 1 << 19);
    declare((struct vb_sweep_chart){"sort/*", .by = "bits"}, by_a_copy);
    assert_true(draw("sorts"));
    assert_int_equal(count_drawn(">bits=8, 4 KiB<"), 1);
    assert_int_equal(count_drawn(">bits=4, 1 MiB<"), 1);
}

static void bars_of_times_show_the_slowest_stage(void **state) {
    (void)state;
    make_bytes("sort/piped/n=1", 10, 400);
    make_time("read", 100, 0);
    make_time("merge", 300, 0);
    declare((struct vb_sweep_chart){"sort/*", .by = "n", .metrics = "read merge write execute"},
            (struct vb_ceiling){"sort/*", .stages = "read merge"});
    assert_true(draw("sorts"));
    struct drawn_bar whole = find_bar("400 ns: execute"), merge = find_bar("300 ns: merge");
    assert_at(find_bar("100 ns: read").width, whole.width / 4);
    assert_at(merge.width, whole.width * 3 / 4);
    assert_at(first_dashed_rule(), merge.left + merge.width);
    assert_contains(picture_gap.data, "no write time");
}

// Each test runs once with lines and once with bars.
static struct vb_sweep_chart lines = {"sort/*", .along = "n", .by = "kernel"},
                             bars = {"sort/*", .by = "kernel"};

static void too_many_variants_are_named_and_their_text_stays_text(void **state) {
    for (int i = 0; i < 40; i++)
        make_bytes(vb_phrase("sort/<b>%d/n=4", i).text, 10, 10);
    declare(*(struct vb_sweep_chart *)*state, by_a_copy);
    assert_true(draw("sorts"));
    assert_int_equal(count_drawn("<b>"), 0);
    assert_int_equal(count_drawn("ceiling"), 0);
    assert_contains(picture_gap.data, "(the chart is full)");
}

static void skipped_cases_give_a_reason_and_no_picture(void **state) {
    make_skip("sort/radix/n=4", "one queue");
    declare(*(struct vb_sweep_chart *)*state, by_a_copy);
    assert_false(draw("sorts"));
    assert_string_equal(picture_gap.data, "No figure for sort/radix/n=4 (skipped: one queue).");
}

#define form_test(test, form) cmocka_unit_test_prestate_setup_teardown(test, made_start, drawn_free, &(form))

int main(void) {
    const struct CMUnitTest tests[] = {
        drawn_test(each_variant_has_a_line_under_their_ceiling),
        drawn_test(a_bar_is_the_largest_measured_case),
        drawn_test(bars_of_different_sizes_give_their_sizes),
        drawn_test(bars_of_times_show_the_slowest_stage),
        form_test(too_many_variants_are_named_and_their_text_stays_text, lines),
        form_test(too_many_variants_are_named_and_their_text_stays_text, bars),
        form_test(skipped_cases_give_a_reason_and_no_picture, lines),
        form_test(skipped_cases_give_a_reason_and_no_picture, bars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
