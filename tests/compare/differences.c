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

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(headers_are_compared),
        sides_test(the_manner_of_writing_is_no_difference),
        sides_test(cases_are_compared),
        sides_test(a_missing_key_is_not_shown_as_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
