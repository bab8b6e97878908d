// The JSON here has ' for ", so that it can be read.
#include "testing.h"

#include "result/json.h"

#define FILE_OF(cases) "{'format':1,'cases':[" cases "]}"
#define CASE_WITH(keys) FILE_OF("{'id':'a/b','status':'verified'," keys "}")
#define METRIC_WITH(keys) CASE_WITH("'metrics':{'execute':{" keys "}}")
#define WORK "'work':{'value':500,'unit':'B'}"
#define ROUNDS "'rounds':[[10,30,20],[50],[25]]"
#define METRICS "'metrics':{'execute':{" ROUNDS "}}"

static bool parse(struct vb_result *result, const char *json, size_t size, struct vb_error *error) {
    // With no terminator, so that a sanitizer sees a read past the end.
    char *bytes = malloc(size + !size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = json[i] == '\'' ? '"' : json[i];
    bool ok = vb_result_parse(result, bytes, size, error);
    free(bytes);
    return ok;
}

static void assert_usual_figures(const char *json) {
    struct vb_result result;
    struct vb_error error;
    assert_ok(parse(&result, json, strlen(json), &error), error);
    assert_true(result.complete);
    assert_int_equal(result.record_count, 1);
    assert_string_equal(result.records[0].id, "a/b");
    struct vb_figure figure = vb_record_figure(result.records, NULL);
    assert_int_equal(figure.rounds, 3);
    assert_near(figure.median, 25, 0);
    assert_near(figure.spread, (37.5 - 22.5) / 25, 0);
    assert_near(vb_record_rate(result.records), 2e10, 0);
    vb_result_free(&result);
}

static void assert_refused(const char *json, size_t size, const char *cause) {
    struct vb_result result;
    struct vb_error error;
    if (parse(&result, json, size, &error))
        fail_msg("%.200s was read", json);
    assert_int_equal(error.code, VB_ERR_FILE);
    assert_contains(error.message, cause);
    assert_true(!result.header.unread && !result.records && !result.record_count);
}

static void stored_figures_are_not_trusted(void **state) {
    (void)state;
    assert_usual_figures(
        CASE_WITH(WORK ",'rate':{'value':1},'metrics':{'execute':{'median':1,'spread':9," ROUNDS "}}"));
    assert_usual_figures(
        CASE_WITH(WORK ",'rate':'fast','axes':7,'metrics':{'execute':{'median':null," ROUNDS "}}"));
}

static void a_rate_on_a_case_without_a_figure_is_dropped(void **state) {
    (void)state;
    static const char json[] =
        FILE_OF("{'id':'a/b','status':'wrong','rate':{'value':1}," WORK "," METRICS "}");
    struct vb_result result;
    struct vb_error error;
    assert_ok(parse(&result, json, strlen(json), &error), error);
    assert_near(vb_record_rate(result.records), 0, 0);
    json_t *again = vb_record_to_json(result.records);
    assert_non_null(again);
    assert_null(json_object_get(again, "rate"));
    json_decref(again);
    vb_result_free(&result);
}

static void files_saved_by_other_tools_read_the_same(void **state) {
    (void)state;
    assert_usual_figures(CASE_WITH(WORK "," METRICS));
    assert_usual_figures("\xef\xbb\xbf" CASE_WITH(WORK "," METRICS));
    assert_usual_figures("\r\n{\r\n\t'format' : 1,\r\n\t'cases' : [\r\n\t\t{\r\n'id' : 'a/b',\r\n'status' : "
                         "'verified',\r\n" WORK ",\r\n" METRICS "}\r\n\t]\r\n}\r\n\r\n");
    assert_usual_figures("{'cases':[{" METRICS "," WORK
                         ",'status':'verified','id':'\\u0061\\/b'}],'format':1}");
    assert_usual_figures(
        "{'format':1.0,'cases':[{'id':'a/b','status':'verified','revision':1.0,'work':{'value':5E2},"
        "'metrics':{'execute':{'rounds':[[1e1,30.0,20],[],[50],[2.5e+1]]}}}]}");
    assert_usual_figures("{'format':1,'complete':null,'cases':[{'id':'a/"
                         "b','status':'verified','reason':null,'batch':null," WORK
                         ",'metrics':{'execute':{'clock':null,'note':null," ROUNDS "}}}]}");
    assert_usual_figures("{'format':1,'new':{},'cases':[{'id':'a/b','status':'verified','new':[1]," WORK
                         ",'metrics':{'execute':{'new':2," ROUNDS "}}}]}");
}

static void a_file_cut_anywhere_is_called_truncated(void **state) {
    (void)state;
    static const char json[] = "{'format':1,'complete':true,'x':[null,-1.5e+3,'é😀\\u00e9\\n'],'cases':[{'id':"
                               "'a','status':'verified'," METRICS "}]}";
    for (size_t size = 1; size < strlen(json); size++)
        assert_refused(json, size, "truncated");
}

static void other_encodings_are_named(void **state) {
    (void)state;
    assert_refused("\xff\xfe{\0}\0", 6, "UTF-16");
    assert_refused("\xfe\xff\0{\0}", 6, "UTF-16");
    assert_refused("{\0}\0", 4, "UTF-16");
    assert_refused("\0{\0}", 4, "UTF-16");
}

static void bad_files_are_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", "empty"},
        {"id,median", "not valid JSON: line 1"},
        {"hello", "not valid JSON: line 1"},
        {"{'format':1,\n'cases':[],}", "not valid JSON: line 2"},
        {"{'format':1,'name':'caf\xe9','cases':[]}", "not UTF-8"},
        {FILE_OF("") "x", "not valid JSON"},
        {"{'format':1,'format':1,'cases':[]}", "duplicate"},
        {"[1,2]", "not a vkbench result"},
        {"{'context':{},'benchmarks':[]}", "not a vkbench result"},
        {"{'format':'1','cases':[]}", "no \"format\" number"},
        {"{'format':2,'runs':{}}", "format 2, which is newer"},
        {"{'format':1,'cases':{}}", "no list of \"cases\""},
        {"{'format':1,'complete':'no','cases':[]}", "\"complete\""},
        {FILE_OF("7"), "case 1: \"id\""},
        {FILE_OF("{'id':'a'}"), "case 1, a: \"status\" is missing"},
        {FILE_OF("{'id':'a','status':'fine'}"), "unknown value \"fine\""},
        {FILE_OF("{'id':'a','status':'skipped'},{'id':'a','status':'failed'}"), "a is there twice"},
        {CASE_WITH("'revision':1.5," METRICS), "\"revision\" is not a whole number"},
        {CASE_WITH("'batch':-1," METRICS), "\"batch\" is not a whole number"},
        {CASE_WITH("'batch':1e30," METRICS), "\"batch\" is not a whole number"},
        {CASE_WITH("'reason':5," METRICS), "\"reason\" is not text"},
        {CASE_WITH("'work':500," METRICS), "\"work\""},
        {CASE_WITH("'work':{'value':'500'}," METRICS), "\"work\""},
        {CASE_WITH("'work':{'value':-1}," METRICS), "\"work\""},
        {CASE_WITH("'primary':'submit'," METRICS), "no samples of its primary metric \"submit\""},
        {CASE_WITH("'metrics':[]"), "\"metrics\" is not an object"},
        {CASE_WITH("'metrics':{'a_name_that_is_longer_than_any_metric_could_have':{" ROUNDS "}}"),
         "longer than 47 bytes"},
        {METRIC_WITH("'median':25"), "metric \"execute\": \"rounds\" is missing"},
        {METRIC_WITH("'rounds':[[]]"), "no samples"},
        {METRIC_WITH("'rounds':[1,2]"), "a round is not a list"},
        {METRIC_WITH("'rounds':[[1,'2']]"), "a sample"},
        {METRIC_WITH("'rounds':[[1,null]]"), "a sample"},
        {METRIC_WITH("'rounds':[[-1]]"), "a sample"},
        {METRIC_WITH("'rounds':[[1e200]]"), "a sample"},
        {METRIC_WITH("'rounds':[[NaN]]"), "not valid JSON"},
        {METRIC_WITH("'clock':'wall'," ROUNDS), "unknown value \"wall\""},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_refused(rows[i][0], strlen(rows[i][0]), rows[i][1]);
}

static void assert_repetition_refused(const char *start, const char *part, size_t times, const char *end,
                                      const char *cause) {
    struct vb_text json = {0};
    vb_text_add(&json, "%s", start);
    for (size_t i = 0; i < times; i++)
        vb_text_append(&json, part, strlen(part));
    vb_text_add(&json, "%s", end);
    assert_refused(json.data, json.length, cause);
    vb_text_free(&json);
}

static void limits_are_named(void **state) {
    (void)state;
    assert_repetition_refused("{'format':1,'cases':[", "0,", 100000, "0]}", "more than 100000 cases");
    assert_repetition_refused("{'format':1,'cases':[{'id':'", "x", 256, "'}]}", "1 to 255 bytes");
    assert_repetition_refused("{'format':", "[", 100000, "", "depth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_figures_are_not_trusted),
        cmocka_unit_test(a_rate_on_a_case_without_a_figure_is_dropped),
        cmocka_unit_test(files_saved_by_other_tools_read_the_same),
        cmocka_unit_test(a_file_cut_anywhere_is_called_truncated),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
