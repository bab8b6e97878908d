// Tests ticks, their labels, and text that must fit.
#include "drawn.h"
#include "report/charts/scale.h"

static void assert_ticks(enum vb_spacing spacing, enum vb_quantity quantity, double low, double high,
                         size_t most, const char *expected) {
    struct vb_scale scale = {.spacing = spacing, .quantity = quantity};
    vb_scale_include(&scale, high);
    vb_scale_include(&scale, low);
    vb_scale_choose_ticks(&scale, most);
    struct vb_text ticks = {0};
    for (size_t i = 0; i < scale.tick_count; i++)
        vb_text_add(&ticks, "%s%s", i ? "|" : "", vb_show_quantity(quantity, scale.ticks[i]).text);
    assert_string_equal(vb_text_string(&ticks), expected);
    vb_text_free(&ticks);
}

static void ticks_are_round_and_have_units(void **state) {
    (void)state;
    assert_ticks(VB_LINEAR, VB_TIME, 0, 71e6, 7, "0|20 ms|40 ms|60 ms|80 ms");
    assert_ticks(VB_DECADES, VB_TIME, 110, 1900, 8, "100 ns|200 ns|500 ns|1 us|2 us");
    assert_ticks(VB_DECADES, VB_AMOUNT, 3e9, 1e13, 8, "1 G|10 G|100 G|1 T|10 T");
    assert_ticks(VB_DECADES, VB_FACTOR, 2e-5, 9000, 8, "0.0001x|0.01x|1x|100x|10000x");
    assert_ticks(VB_DOUBLINGS, VB_BYTES, 8192, 536870912, 6, "8 KiB|128 KiB|2 MiB|32 MiB|512 MiB");
    assert_ticks(VB_DOUBLINGS, VB_NUMBER, 1, 1048576, 8, "1|16|256|4096|64Ki|1Mi");
}

static void one_value_gets_a_range(void **state) {
    (void)state;
    assert_ticks(VB_LINEAR, VB_AMOUNT, 0, 0, 3, "0|0.5|1");
    assert_ticks(VB_DECADES, VB_TIME, 1000, 1000, 8, "1 us|2 us");
    assert_ticks(VB_DOUBLINGS, VB_NUMBER, 64, 64, 8, "32|64|128");
}

static void every_range_holds_its_values(void **state) {
    (void)state;
    static const double values[] = {1e-6, 0.3, 1, 1.0000001, 999.9999, 1000, 1024, 7e9, 1e17};
    for (enum vb_spacing spacing = VB_LINEAR; spacing <= VB_DOUBLINGS; spacing++)
        for (size_t low = 0; low < VB_COUNT(values); low++)
            for (size_t high = low; high < VB_COUNT(values); high++)
                for (size_t most = 3; most <= VB_MAX_TICKS; most++) {
                    struct vb_scale scale = {.spacing = spacing};
                    vb_scale_include(&scale, values[low]);
                    vb_scale_include(&scale, values[high]);
                    vb_scale_choose_ticks(&scale, most);
                    assert_in_range(scale.tick_count, 1, most);
                    assert_true(scale.low < scale.high);
                    assert_true(scale.low <= values[low] * (1 + 1e-8) &&
                                scale.high >= values[high] * (1 - 1e-8));
                }
}

static void a_long_name_keeps_both_ends(void **state) {
    (void)state;
    make_rate("memory/read/bytes=1024", 1e9, 0);
    make_device(
        "First of a very long name that goes on and on, far beyond the width of any chart, to the last", 1);
    assert_true(draw("memory"));
    assert_int_equal(count_drawn("..."), 1);
    find_drawn("to the last</title>First of");
    find_drawn("to the last</text>");
}

// A page holds many charts, beside its own markup.
static void styles_stay_inside_the_chart(void **state) {
    (void)state;
    make_rate("memory/read/bytes=1024", 1e9, 0);
    make_device("A", 1);
    assert_true(draw("memory"));
    assert_int_equal(count_drawn("{"),
                     count_drawn(".vbc") + count_drawn("@media(prefers-color-scheme:dark){"));
    assert_int_equal(count_drawn(" id="), 0);
    find_drawn("class=\"vbc\" role=\"img\"");
    find_drawn("\"><title>Reading an array once</title><style>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_have_units), cmocka_unit_test(one_value_gets_a_range),
        cmocka_unit_test(every_range_holds_its_values),   drawn_test(a_long_name_keeps_both_ends),
        drawn_test(styles_stay_inside_the_chart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
