#include "testing.h"

#include "result/json.h"
#include "result_json.h"

// A file of format 1, written out from its description. It must keep opening, so add to it only.
static const char stored[] =
    "{\"format\": 1,\n"
    " \"complete\": false,\n"
    " \"device\": {\"name\":\"Grafik™ \\\"顕\\\" \\\\ 😀\\n\"},\n"
    " \"findings\": [],\n"
    " \"future\": [\n"
    "  {\"a\":[null,true,0.1]},\n"
    "  9007199254740993\n"
    " ],\n"
    " \"cases\": [\n"
    "  "
    "{\"id\":\"a/b/"
    "n=1\",\"revision\":2,\"status\":\"verified\",\"axes\":{\"n\":1},\"later\":\"é\",\"batch\":7,"
    "\"work\":{\"value\":1000,\"unit\":\"FLOP\"},\"primary\":\"execute\","
    "\"rate\":{\"value\":33333000000,\"unit\":\"FLOP/s\"},"
    "\"metrics\":{\"execute\":{\"unit\":\"ns\",\"clock\":\"device\",\"median\":30,\"spread\":0.33333,"
    "\"note\":\"±\",\"invalid_samples\":3,\"rounds\":[[1234600,0.12346,20],[40]]}}},\n"
    "  {\"id\":\"a/b/n=2\",\"revision\":2,\"status\":\"skipped\",\"reason\":\"zu "
    "groß\",\"primary\":\"execute\","
    "\"metrics\":{}}\n"
    " ]}\n";

static struct vb_result build(void) {
    struct vb_result result = {0};
    read_header(&result, json_pack("{s{ss} s[{s[nbf]}I] s[]}", "device", "name", "Grafik™ \"顕\" \\ 😀\n",
                                   "future", "a", 1, 0.1, (json_int_t)9007199254740993, "findings"));
    struct vb_record *record = vb_result_add(&result);
    *record = (struct vb_record){.id = "a/b/n=1",
                                 .revision = 2,
                                 .batch = 7,
                                 .work = 1000,
                                 .work_unit = "FLOP",
                                 .primary = "execute",
                                 .unread = json_pack("{ss}", "later", "é")};
    assert_true(vb_values_set_number(&record->details.axes, "n", 1));
    vb_record_metric(record, "never_sampled", "ns", VB_CLOCK_HOST);
    struct vb_metric *metric = vb_record_metric(record, "execute", "ns", VB_CLOCK_DEVICE);
    VB_COPY(metric->note, "±");
    metric->invalid = 3;
    assert_true(vb_metric_add_round(metric, (double[]){1234567.8, 0.123456, 20}, 3));
    assert_true(vb_metric_add_round(metric, (double[]){40}, 1));
    *vb_result_add(&result) = (struct vb_record){
        .id = "a/b/n=2", .revision = 2, .status = VB_SKIPPED, .reason = "zu groß", .primary = "execute"};
    return result;
}

// Frees the result.
static struct vb_text written(struct vb_result *result) {
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_result_write(result, &text, &error), error);
    vb_result_free(result);
    return text;
}

static void assert_rewrites_to(const char *input, const char *expected) {
    struct vb_result result;
    struct vb_error error;
    assert_ok(vb_result_parse(&result, input, strlen(input), &error), error);
    struct vb_text text = written(&result);
    assert_string_equal(text.data, expected);
    vb_text_free(&text);
}

static void the_layout_is_one_case_a_line_in_a_fixed_order(void **state) {
    (void)state;
    struct vb_result result = build();
    struct vb_text text = written(&result);
    assert_string_equal(text.data, stored);
    vb_text_free(&text);
}

static void a_stored_file_is_rewritten_byte_for_byte(void **state) {
    (void)state;
    assert_rewrites_to(stored, stored);
}

static void samples_of_every_size_survive(void **state) {
    (void)state;
    struct vb_result result = build();
    result.records[0].work = 2.0 * 1000003 * 1000033 * 1000037;
    for (int i = 0; i < 200; i++) {
        double samples[] = {pow(1.37, i) / 7000, pow(1.31, i) / 3};
        assert_true(vb_metric_add_round(vb_record_find(result.records, "execute"), samples, 2));
    }
    struct vb_text text = written(&result);
    assert_rewrites_to(text.data, text.data);
    vb_text_free(&text);
}

static void only_a_measured_case_has_a_rate(void **state) {
    (void)state;
    static const struct {
        const char *name;
        enum vb_status status;
        bool rate;
    } rows[] = {{"verified", VB_VERIFIED, true},
                {"unchecked", VB_UNCHECKED, true},
                {"skipped", VB_SKIPPED, false},
                {"wrong", VB_WRONG, false},
                {"failed", VB_FAILED, false}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_result result = build();
        result.records[0].status = rows[i].status;
        json_t *object = vb_record_to_json(result.records);
        assert_string_equal(json_string_value(json_object_get(object, "status")), rows[i].name);
        assert_int_equal(json_object_get(object, "rate") != NULL, rows[i].rate);
        assert_int_equal(vb_record_figure(result.records, NULL).rounds, rows[i].rate ? 2 : 0);
        json_decref(object);
        vb_result_free(&result);
    }
}

static void text_that_is_not_utf8_does_not_lose_the_run(void **state) {
    (void)state;
    struct vb_result result = build();
    VB_COPY(result.records[1].reason, "driver said \xff");
    VB_COPY(vb_record_find(result.records, "execute")->note, "\xfe");
    struct vb_text text = written(&result);
    assert_contains(text.data, "\"reason\":\"(not UTF-8)\"");
    assert_rewrites_to(text.data, text.data);
    vb_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_one_case_a_line_in_a_fixed_order),
        cmocka_unit_test(a_stored_file_is_rewritten_byte_for_byte),
        cmocka_unit_test(samples_of_every_size_survive),
        cmocka_unit_test(only_a_measured_case_has_a_rate),
        cmocka_unit_test(text_that_is_not_utf8_does_not_lose_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
