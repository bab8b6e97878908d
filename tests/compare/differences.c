#include "sides.h"

static const char *differences(void) {
    compare_sides(VB_DEFAULT_THRESHOLD);
    const char *lines = "";
    for (size_t i = 0; i < compared.differences.count; i++)
        lines = scratch_format("%s%s\n", lines, compared.differences.list[i]);
    return lines;
}

static void headers_are_compared(void **state) {
    (void)state;
    set_header(&old,
               "{\"device\": {\"name\": \"One\", \"driver\": \"1.0\", \"layers\": [\"kept\", \"gone\"]},"
               "\"sampling\": {\"rounds\": 12, \"cold_cache\": false},"
               "\"host\": {\"environment\": {\"LP_A\": \"1\", \"LP_B\": \"1\"}}}");
    set_header(&new,
               "{\"device\": {\"name\": \"Two\", \"driver\": \"2\\n0\", \"layers\": [\"check\", \"kept\"]},"
               "\"sampling\": {\"rounds\": 12, \"cold_cache\": true},"
               "\"host\": {\"environment\": {\"LP_B\": \"2\", \"LP_C\": \"3\"}}}");
    new.complete = false;
    assert_string_equal(differences(), "device: One -> Two\n"
                                       "driver: 1.0 -> 2?0\n"
                                       "layers added: check\n"
                                       "layers removed: gone\n"
                                       "environment LP_A: 1 -> (none)\n"
                                       "environment LP_B: 1 -> 2\n"
                                       "environment LP_C: (none) -> 3\n"
                                       "sampling cold_cache: false -> true\n"
                                       "the new run stopped early\n");
}

static void the_manner_of_writing_is_no_difference(void **state) {
    (void)state;
    set_header(&old, "{\"started\": \"1\", \"seed\": 1, \"sampling\": {\"a\": 1, \"b\": 2}, \"unknown\": 1,"
                     "\"device\": {\"layers\": null, \"timestamps\": {\"empty_bracket_ns\": 5}}}");
    set_header(&new, "{\"started\": \"2\", \"seed\": 1.0, \"sampling\": {\"b\": 2.0, \"a\": 1},"
                     "\"device\": {\"timestamps\": {\"empty_bracket_ns\": 6}}}");
    add_pair("a/b", 2);
    assert_true(vb_values_set_number(&old.records->details.config, "tile", 4));
    assert_true(vb_values_set_number(&new.records->details.config, "tile", 4));
    assert_string_equal(differences(), "");
}

static void a_missing_key_is_not_shown_as_zero(void **state) {
    (void)state;
    set_header(&old, "{\"sampling\": {\"warm_up_ns\": 0}}");
    set_header(&new, "{\"sampling\": {\"warm_up_ns\": 5}, \"seed\": 3}");
    assert_string_equal(differences(), "sampling warm_up_ns: 0 -> 5\nseed: (none) -> 3\n");
}

static void cases_are_compared(void **state) {
    (void)state;
    add_pair("a/1", 1);
    add_pair("a/2", 1);
    add_pair("a/3", 1);
    for (size_t i = 0; i < 3; i++) {
        VB_COPY(old.records[i].details.spirv, "aa");
        VB_COPY(new.records[i].details.spirv, "bb");
    }
    assert_true(vb_values_set_number(&old.records[1].details.config, "tile", 4));
    assert_true(vb_values_set_number(&new.records[1].details.config, "tile", 8));
    new.records[0].metrics->clock = VB_CLOCK_HOST;
    new.records[2].status = VB_SKIPPED;
    assert_string_equal(differences(), "configuration of a/2: {\"tile\": 4} -> {\"tile\": 8}\n"
                                       "SPIR-V of 2 cases, such as a/1: aa -> bb\n"
                                       "clock of a/1: device -> host\n"
                                       "cases that were measured, and are now skipped: 1\n");
}

static void labels_and_sampling_are_compared(void **state) {
    (void)state;
    set_header(&old, "{\"sampling\": {\"rounds\": 12}}");
    set_header(&new,
               "{\"labels\": {\"fan\": \"off\", \"room\": \"25 C\"},"
               "\"sampling\": {\"rounds\": 40, \"pause_ns\": 5, \"memory_type\": 0, \"energy\": true}}");
    assert_string_equal(differences(), "label fan: (none) -> off\n"
                                       "label room: (none) -> 25 C\n"
                                       "sampling rounds: 12 -> 40\n"
                                       "sampling pause_ns: (none) -> 5\n"
                                       "sampling memory_type: (none) -> 0\n"
                                       "sampling energy: (none) -> true\n");
    set_header(&old, "{\"labels\": {\"fan\": \"on\", \"room\": \"25 C\"}}");
    assert_contains(differences(), "label fan: on -> off\nsampling");
}

static void clocks_and_throttling_are_compared(void **state) {
    (void)state;
    const struct vb_conditions before[] = {{2000, 1000}, {2000, 1000}, {2000, 1000}, {0, 0}};
    const struct vb_conditions after[] = {{1970, 1000}, {1900, 1100}, {1400, 1000, 88, "heat"}, {500, 500}};
    for (size_t i = 0; i < VB_COUNT(before); i++) {
        add_pair(scratch_format("a/%zu", i), 1);
        old.records[i].details.conditions = before[i];
        new.records[i].details.conditions = after[i];
    }
    old.header.device.sensors =
        (struct vb_device_sensors){"nvml", .power_limit_watts = 300, .pcie_width = 16};
    new.header.device.sensors =
        (struct vb_device_sensors){"nvml", .top_core_mhz = 2000, .power_limit_watts = 200, .pcie_width = 16};
    assert_string_equal(differences(), "power limit: 300 W -> 200 W\n"
                                       "core clock of 2 cases, such as a/2: 2000 MHz -> 1400 MHz\n"
                                       "memory clock of a/1: 1000 MHz -> 1100 MHz\n"
                                       "throttled cases: 0 -> 1, such as a/2 (heat)\n");
    old.header.device.sensors.source[0] = 0;
    assert_contains(differences(), "throttled cases: (no sensors) -> 1,");
}

static void runs_of_any_numbers_of_rounds_are_judged(void **state) {
    (void)state;
    static double slow[1000];
    for (size_t i = 0; i < VB_COUNT(slow); i++)
        slow[i] = 2000 + 0.01 * (double)(i * 7 % 100);
    add_rounds(&old, "a/two", (const double[]){1000, 1001}, 2);
    add_rounds(&new, "a/two", slow, 1000);
    add_rounds(&old, "a/many", slow, 999);
    add_rounds(&new, "a/many", slow, 65);
    add_rounds(&old, "a/one", (const double[]){1000}, 1);
    add_rounds(&new, "a/one", slow, 1000);
    assert_int_equal(judged("a/two")->verdict, VB_SLOWER);
    assert_near(judged("a/two")->ratio, 2000.495 / 1000.5, 1e-4);
    assert_int_equal(judged("a/many")->verdict, VB_SAME);
    assert_int_equal(judged("a/one")->verdict, VB_INCONCLUSIVE);
    assert_contains(judged("a/one")->reason, "too few rounds (1 and 1000)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(headers_are_compared),
        sides_test(the_manner_of_writing_is_no_difference),
        sides_test(labels_and_sampling_are_compared),
        sides_test(clocks_and_throttling_are_compared),
        sides_test(runs_of_any_numbers_of_rounds_are_judged),
        sides_test(cases_are_compared),
        sides_test(a_missing_key_is_not_shown_as_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
