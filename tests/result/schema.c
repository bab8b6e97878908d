// The typed structs lose nothing of a file, and invent nothing.
#include "result_json.h"

// It has unknown keys at every level, values of the wrong type, and few of the usual keys.
static const char odd_header[] =
    "{\"later\": [1, {\"a\": null}], \"seed\": \"seven\", \"sampling\": {\"rounds\": 3, \"mode\": \"x\"},"
    "\"host\": {\"cores\": -1, \"environment\": {\"A\": \"1\", \"B\": [2]}},"
    "\"device\": {\"name\": \"GPU\", \"layers\": [\"a\", 5], \"queue_family\": 0,"
    "\"memory_types\": [{\"heap\": 0}, {\"heap\": 1, \"speed\": 9}]},"
    "\"findings\": [{\"id\": \"f\", \"value\": 0, \"cases\": [\"a/b\"], \"why\": true}],"
    "\"resumed\": [{\"kept\": 2, \"by\": \"cron\"}]}";

static struct vb_result odd_result(void) {
    struct vb_result result = {0};
    read_header(&result, json_loads(odd_header, 0, NULL));
    return result;
}

static void a_header_is_written_as_it_was_read(void **state) {
    (void)state;
    struct vb_result result = odd_result();
    assert_string_equal(result.header.device.name, "GPU");
    assert_true(result.header.device.has_queue_family && !result.header.has_seed);
    assert_true(json_equal(header_json(&result), scratch_json(odd_header)));
    vb_header_clear_findings(&result.header);
    assert_int_equal(json_array_size(json_at(header_json(&result), "findings")), 0);
    vb_result_free(&result);
}

static void a_new_element_leaves_the_others_whole(void **state) {
    (void)state;
    struct vb_result result = odd_result();
    struct vb_resumption *added = VB_LIST_ADD(result.header.resumed);
    added->kept = 5;
    assert_string_equal(text_at(header_json(&result), "resumed.0.by"), "cron");
    assert_int_equal(number_at(header_json(&result), "resumed.1.kept"), 5);
    assert_null(json_at(header_json(&result), "resumed.1.by"));
    vb_result_free(&result);
}

static void zeros_nulls_and_long_texts_are_written_as_they_were_read(void **state) {
    (void)state;
    const char *header = scratch_format(
        "{\"later\": null, \"resumed\": [], \"host\": {\"cpu\": \"%0300d\", \"environment\": {\"A\": null}},"
        "\"sampling\": {\"rounds\": 1, \"max_time_ns\": 0}, \"device\": {\"timestamps\": {\"bits\": 0}}}",
        7);
    struct vb_result result = {0};
    read_header(&result, json_loads(header, 0, NULL));
    assert_true(json_equal(header_json(&result), scratch_json(header)));
    VB_COPY(result.header.host.cpu, "another");
    assert_string_equal(text_at(header_json(&result), "host.cpu"), "another");
    vb_result_free(&result);
}

static void a_malformed_element_does_not_hide_the_others(void **state) {
    (void)state;
    static const char header[] = "{\"findings\": [5, null, {\"id\": \"f\", \"text\": \"t\", \"cases\": []}]}";
    struct vb_result result = {0};
    read_header(&result, json_loads(header, 0, NULL));
    assert_int_equal(result.header.findings.count, 3);
    assert_string_equal(result.header.findings.list[0].text, "");
    assert_string_equal(result.header.findings.list[2].text, "t");
    assert_true(json_equal(header_json(&result), scratch_json(header)));
    vb_result_free(&result);
}

static void an_absurdly_long_list_is_kept_but_not_read(void **state) {
    (void)state;
    json_t *list = json_array();
    for (size_t i = 0; i <= 100000; i++)
        json_array_append_new(list, json_object());
    struct vb_result result = {0};
    read_header(&result, json_pack("{so}", "findings", list));
    assert_int_equal(result.header.findings.count, 0);
    assert_int_equal(json_array_size(json_at(header_json(&result), "findings")), 100001);
    vb_result_free(&result);
}

static struct vb_result parsed(const char *more_keys, const char *cases) {
    const char *text = scratch_format("{\"format\": 1, %s \"cases\": [%s]}", more_keys, cases);
    struct vb_result result;
    struct vb_error error;
    assert_ok(vb_result_parse(&result, text, strlen(text), &error), error);
    return result;
}

static void only_an_older_file_is_judged_by_its_wording(void **state) {
    (void)state;
    static const char cases[] =
        "{\"id\": \"matmul/coopmat2/n=1\", \"status\": \"skipped\", \"reason\": \"too large: by far\"},"
        "{\"id\": \"a/b\", \"status\": \"verified\", \"metrics\": {\"execute\": "
        "{\"note\": \"timed by the host's clock, which includes the submit\", \"rounds\": [[1]]}}}";
    struct vb_result older = parsed("", cases), newer = parsed("\"traits\": {},", cases);
    assert_string_equal(older.records[0].cause, "too large");
    assert_true(older.records[0].vendor_specific && vb_record_figure(&older.records[1], NULL).by_host);
    assert_string_equal(newer.records[0].cause, "");
    assert_false(newer.records[0].vendor_specific || vb_record_figure(&newer.records[1], NULL).by_host);
    vb_result_free(&older);
    vb_result_free(&newer);
}

static void a_large_whole_number_keeps_its_digits(void **state) {
    (void)state;
    static const char *const values[] = {
        "\"axes\":{\"a\":9000000000000001,\"b\":1,\"c\":9223372036854775807}",
        "\"config\":{\"d\":-9007199254740993,\"e\":0.5,\"f\":0}"};
    struct vb_result result = parsed(
        "", scratch_format("{\"id\": \"a/b\", \"status\": \"skipped\", %s, %s}", values[0], values[1]));
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_result_write(&result, &text, &error), error);
    assert_non_null(strstr(text.data, values[0]));
    assert_non_null(strstr(text.data, values[1]));
    vb_text_free(&text);

    // A number that is set later replaces the stored one.
    assert_true(vb_values_set_number(&result.records->details.axes, "a", 2));
    assert_ok(vb_result_write(&result, &text, &error), error);
    assert_non_null(strstr(text.data, "\"axes\":{\"a\":2,"));
    vb_text_free(&text);
    vb_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_header_is_written_as_it_was_read),
        scratch_test(a_new_element_leaves_the_others_whole),
        scratch_test(zeros_nulls_and_long_texts_are_written_as_they_were_read),
        scratch_test(a_malformed_element_does_not_hide_the_others),
        scratch_test(an_absurdly_long_list_is_kept_but_not_read),
        scratch_test(a_large_whole_number_keeps_its_digits),
        scratch_test(only_an_older_file_is_judged_by_its_wording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
