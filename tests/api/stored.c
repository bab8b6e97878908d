// What the library does without a device: selections, stored results, comparisons, and bad arguments.
#include "calls.h"

// Programs that are already built depend on these. A struct may grow, but its last field never moves.
#define FROZEN(type, field, words)                                                                           \
    _Static_assert(sizeof(void *) != 8 || offsetof(struct type, field) == (size_t)8 * (words),               \
                   #type " has changed")
FROZEN(vkbench_progress, left_ns, 6);
FROZEN(vkbench_options, cancel, 13);
FROZEN(vkbench_device, vendor_id, 8);
FROZEN(vkbench_selection, smallest, 5);
FROZEN(vkbench_shader, no_restore, 25);
FROZEN(vkbench_case, work_unit, 6);
FROZEN(vkbench_figure, sample_count, 8);
FROZEN(vkbench_finding, value, 4);
FROZEN(vkbench_fact, number, 2);
FROZEN(vkbench_judgement, high, 8);
FROZEN(vkbench_criteria, threshold, 3);
_Static_assert(sizeof(struct vkbench_error) == 1028, "vkbench_error cannot grow");

static struct vkbench_error error;

// "a/b/n=1" has 12 rounds of one sample, from 1000 to 1011 times `scale`, and does 2011 FLOP.
static struct vkbench_result *load(int scale) {
    char *rounds = scratch_format("[%d]", 1000 * scale);
    for (int i = 1; i < 12; i++)
        rounds = scratch_format("%s,[%d]", rounds, (1000 + i) * scale);
    char *text = scratch_format(
        "{\"format\": 1, \"complete\": false, \"seed\": 7, \"sampling\": {\"cold_cache\": true},"
        " \"device\": {\"name\": \"Chip\", \"vendor\": \"Maker\", \"features\": [\"f16\", \"f64\"]},"
        " \"findings\": [{\"id\": \"knee\", \"value\": 4096, \"unit\": \"B\", \"text\": \"It bends.\"}],"
        " \"cases\": [{\"id\": \"a/b/n=1\", \"revision\": 3, \"status\": \"verified\","
        "   \"work\": {\"value\": 2011, \"unit\": \"FLOP\"}, \"metrics\": {"
        "   \"submit\": {\"rounds\": [[5, 9, 7]], \"note\": \"mind\"},"
        "   \"execute\": {\"clock\": \"device\", \"rounds\": [%s]}}},"
        "  {\"id\": \"a/c/n=1\", \"status\": \"wrong\", \"reason\": \"off by one\","
        "   \"metrics\": {\"execute\": {\"rounds\": [[1]]}}}]}",
        rounds);
    const char *path = scratch_format("%d.json", scale);
    struct vkbench_result *result;
    scratch_write(path, text, strlen(text));
    assert_works(vkbench_result_load(path, &result, &error));
    return result;
}

static void a_selection_lists_its_cases(void **state) {
    (void)state;
    struct vkbench_selection selection = {sizeof selection, LIST(SMALL_CASE)};
    struct vkbench_cases *cases;
    const char *id;
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    assert_works(vkbench_cases_id(cases, 0, &id, &error));
    assert_string_equal(id, SMALL_CASE);
    assert_fails(vkbench_cases_id(cases, 1, &id, &error), VKBENCH_NOT_FOUND, "no case 1");
    vkbench_cases_free(cases);

    selection.filters = LIST("matmul/naive");
    selection.sets = LIST("type=f32", "m=96", "n=32", "k=48");
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    assert_works(vkbench_cases_id(cases, 0, &id, &error));
    assert_string_equal(id, "matmul/naive/type=f32,m=96,n=32,k=48");
    vkbench_cases_free(cases);

    assert_works(vkbench_cases_select(NULL, &cases, &error));
    assert_works(vkbench_cases_id(cases, 200, &id, &error));
    vkbench_cases_free(cases);

    selection = (struct vkbench_selection){sizeof selection, LIST("matmul/niave")};
    assert_invalid(vkbench_cases_select(&selection, &cases, &error), "matmul/naive");
    assert_null(cases);
}

static void cases_and_figures_are_read(void **state) {
    (void)state;
    struct vkbench_result *result = load(1);
    struct vkbench_case found = {sizeof found};
    assert_works(vkbench_result_case(result, 0, &found, &error));
    assert_string_equal(found.id, "a/b/n=1");
    assert_true(found.outcome == VKBENCH_VERIFIED && found.revision == 3);
    assert_string_equal(found.work_unit, "FLOP");
    assert_near(found.rate, 2e9, 1);

    struct vkbench_figure figure = {sizeof figure};
    assert_works(vkbench_result_figure(result, 0, 0, &figure, &error));
    assert_string_equal(figure.name, "execute");
    assert_string_equal(figure.unit, "ns");
    assert_true(figure.clock == VKBENCH_CLOCK_DEVICE && figure.rounds == 12 && figure.sample_count == 12);
    assert_near(figure.median, 1005.5, 0);
    assert_near(figure.spread, 5.5 / 1005.5, 1e-6);
    assert_works(vkbench_result_figure(result, 0, 1, &figure, &error));
    assert_string_equal(figure.name, "submit");
    assert_string_equal(figure.note, "mind");
    assert_true(figure.clock == VKBENCH_CLOCK_HOST && figure.rounds == 1);
    assert_near(figure.median, 7, 0);
    assert_near(figure.samples[1], 9, 0);
    assert_fails(vkbench_result_figure(result, 0, 2, &figure, &error), VKBENCH_NOT_FOUND, "no figure 2");

    // A wrong case has no figure, whatever samples its file holds.
    assert_works(vkbench_result_case(result, 1, &found, &error));
    assert_int_equal(found.outcome, VKBENCH_WRONG);
    assert_string_equal(found.reason, "off by one");
    assert_fails(vkbench_result_figure(result, 1, 0, &figure, &error), VKBENCH_NOT_FOUND, "no figure 0");
    assert_fails(vkbench_result_figure(result, 2, 0, &figure, &error), VKBENCH_NOT_FOUND, "no case 2");
    assert_fails(vkbench_result_case(result, SIZE_MAX, &found, &error), VKBENCH_NOT_FOUND, "no case");
    vkbench_result_free(result);
}

static void findings_and_facts_are_read(void **state) {
    (void)state;
    struct vkbench_result *result = load(1);
    struct vkbench_finding finding = {sizeof finding};
    assert_works(vkbench_result_finding(result, 0, &finding, &error));
    assert_string_equal(scratch_format("%s %g %s %s", finding.id, finding.value, finding.unit, finding.text),
                        "knee 4096 B It bends.");
    assert_fails(vkbench_result_finding(result, 1, &finding, &error), VKBENCH_NOT_FOUND, "no finding 1");

    static const char *const facts[][2] = {{"device.name", "Chip"},
                                           {"device.features.1", "f64"},
                                           {"seed", "7"},
                                           {"sampling.cold_cache", "1"},
                                           {"complete", "0"}};
    struct vkbench_fact fact = {sizeof fact};
    for (size_t i = 0; i < VB_COUNT(facts); i++) {
        assert_works(vkbench_result_fact(result, facts[i][0], &fact, &error));
        assert_string_equal(fact.text ? fact.text : scratch_format("%g", fact.number), facts[i][1]);
    }
    const char *const absent[] = {
        "", ".", "device", "device.", "device.features.2", "seed.0", scratch_format("%0999d", 0)};
    for (size_t i = 0; i < VB_COUNT(absent); i++)
        assert_fails(vkbench_result_fact(result, absent[i], &fact, &error), VKBENCH_NOT_FOUND, "no text");
    vkbench_result_free(result);
}

static void a_fact_is_what_an_odd_file_has(void **state) {
    (void)state;
    static const char text[] =
        "{\"format\": 1, \"cases\": [],"
        "\"later\": [1, {\"a\": null}], \"seed\": \"seven\", \"sampling\": {\"rounds\": 3, \"mode\": \"x\"},"
        "\"host\": {\"cores\": -1, \"environment\": {\"A\": \"1\", \"B\": [2]}},"
        "\"device\": {\"name\": \"GPU\", \"layers\": [\"a\", 5], \"queue_family\": 0,"
        "\"memory_types\": [{\"heap\": 0}, {\"heap\": 1, \"speed\": 9}]},"
        "\"findings\": [{\"id\": \"f\", \"value\": 0, \"cases\": [\"a/b\"], \"why\": true}],"
        "\"resumed\": [{\"kept\": 2, \"by\": \"cron\"}]}";
    static const char *const rows[][2] = {
        {"device.name", "GPU"},
        {"device.queue_family", "0"},
        {"device.vendor_id", "absent"},
        {"device.layers.1", "5"},
        {"device.memory_types.1.heap", "1"},
        {"device.memory_types.1.speed", "9"},
        {"device.memory_types.2.heap", "absent"},
        {"seed", "seven"},
        {"host.environment.A", "1"},
        {"host.environment.B.0", "2"},
        {"host.environment.C", "absent"},
        {"findings.0.cases.0", "a/b"},
        {"findings.0.why", "1"},
        {"later.0", "1"},
        {"tool.version", "absent"},
        {"device", "absent"},
        {"device.name.x", "absent"},
        {"", "absent"},
    };
    struct vkbench_result *result;
    scratch_write("odd.json", text, strlen(text));
    assert_works(vkbench_result_load("odd.json", &result, &error));
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vkbench_fact fact = {sizeof fact};
        if (vkbench_result_fact(result, rows[i][0], &fact, &error) == VKBENCH_NOT_FOUND)
            fact.text = "absent";
        assert_string_equal(fact.text ? fact.text : scratch_format("%g", fact.number), rows[i][1]);
    }
    vkbench_result_free(result);
}

static void saving_replaces_nothing(void **state) {
    (void)state;
    struct vkbench_result *result = load(1), *again;
    char path[256], cut[4];
    scratch_write("taken.json", "mine", 4);
    assert_works(vkbench_result_save(result, "taken.json", path, sizeof path, &error));
    assert_string_equal(path, "taken-2.json");
    assert_string_equal(scratch_read("taken.json", NULL), "mine");
    assert_works(vkbench_result_save(result, "runs/", path, sizeof path, &error));
    assert_contains(path, "runs/maker/chip/");
    assert_works(vkbench_result_load(path, &again, &error));
    assert_works(vkbench_result_save(again, "again.json", cut, sizeof cut, &error));
    assert_string_equal(cut, "aga");
    assert_string_equal(scratch_read("again.json", NULL), scratch_read("taken-2.json", NULL));
    vkbench_result_free(again);

    assert_fails(vkbench_result_save(result, "no/such.json", NULL, 9, &error), VKBENCH_BAD_FILE, "no/such");
    assert_fails(vkbench_result_save(result, "", NULL, 0, &error), VKBENCH_BAD_FILE, "empty");
    assert_fails(vkbench_result_load("taken.json", &again, &error), VKBENCH_BAD_FILE, "taken.json");
    assert_null(again);
    vkbench_result_free(result);
}

static void results_are_compared(void **state) {
    (void)state;
    struct vkbench_result *quick = load(1), *slow = load(2);
    struct vkbench_comparison *plain, *lenient;
    struct vkbench_criteria criteria = {sizeof criteria, LIST("a/b/*"), &(double){1.5}};
    struct vkbench_judgement judgement = {sizeof judgement};
    assert_works(vkbench_compare(quick, slow, NULL, &plain, &error));
    assert_works(vkbench_compare(quick, slow, &criteria, &lenient, &error));
    assert_fails(vkbench_result_ranking(quick, 0, &judgement, &error), VKBENCH_NOT_FOUND, "no judgement");
    vkbench_result_free(quick);
    vkbench_result_free(slow);

    assert_works(vkbench_comparison_get(plain, 0, &judgement, &error));
    assert_string_equal(judgement.id, "a/b/n=1");
    assert_true(judgement.verdict == VKBENCH_SLOWER && judgement.is_regression);
    assert_near(judgement.before_ns, 1005.5, 0);
    assert_near(judgement.after_ns, 2011, 0);
    assert_near(judgement.ratio, 2, 1e-9);
    assert_true(judgement.low > 1.9 && judgement.low < 2 && judgement.high > 2 && judgement.high < 2.1);
    assert_works(vkbench_comparison_get(plain, 1, &judgement, &error));
    assert_int_equal(judgement.verdict, VKBENCH_INCOMPARABLE);
    assert_works(vkbench_comparison_get(lenient, 0, &judgement, &error));
    assert_true(judgement.verdict == VKBENCH_SAME && !judgement.is_regression);
    assert_fails(vkbench_comparison_get(lenient, 1, &judgement, &error), VKBENCH_NOT_FOUND, "no judgement 1");
    vkbench_comparison_free(plain);
    vkbench_comparison_free(lenient);
}

static void inputs_of_other_versions_work(void **state) {
    (void)state;
    struct {
        struct vkbench_selection known;
        size_t added;
    } newer = {{sizeof newer, LIST(SMALL_CASE)}};
    struct vkbench_cases *cases;
    assert_works(vkbench_cases_select(&newer.known, &cases, &error));
    vkbench_cases_free(cases);
    newer.added = 1;
    assert_invalid(vkbench_cases_select(&newer.known, &cases, &error), "newer than this library");

    // What lies beyond an older struct is not read.
    newer.known.sets = LIST("nonsense");
    newer.known.size = offsetof(struct vkbench_selection, sets);
    assert_works(vkbench_cases_select(&newer.known, &cases, &error));
    vkbench_cases_free(cases);

    static const size_t unset[] = {0, 1, sizeof(void *) + 2, (size_t)1 << 20, SIZE_MAX};
    for (size_t i = 0; i < VB_COUNT(unset); i++) {
        newer.known.size = unset[i];
        assert_invalid(vkbench_cases_select(&newer.known, &cases, &error), "selection.size");
    }
}

static void outputs_of_other_versions_work(void **state) {
    (void)state;
    struct vkbench_result *result = load(1);
    struct {
        struct vkbench_case known;
        size_t added;
    } newer = {{sizeof newer}, 5};
    assert_works(vkbench_result_case(result, 0, &newer.known, &error));
    assert_true(newer.known.size == sizeof newer && newer.known.revision == 3 && newer.added == 0);

    struct vkbench_case older = {.size = offsetof(struct vkbench_case, reason), .reason = "untouched"};
    assert_works(vkbench_result_case(result, 0, &older, &error));
    assert_true(older.size == offsetof(struct vkbench_case, reason) && older.revision == 3);
    assert_string_equal(older.reason, "untouched");
    older.size = 0;
    assert_invalid(vkbench_result_case(result, 0, &older, &error), "case.size is 0");
    vkbench_result_free(result);
}

static void null_is_an_error(void **state) {
    (void)state;
    struct vkbench_result *result = load(1), *made;
    struct vkbench_cases *cases;
    struct vkbench_comparison *comparison;
    struct vkbench_fact fact = {sizeof fact};
    struct vkbench_judgement judgement = {sizeof judgement};
    const char *id;
    assert_invalid(vkbench_devices_list(NULL, NULL, &error), "devices is NULL");
    assert_invalid(vkbench_devices_get(NULL, 0, NULL, &error), "devices is NULL");
    assert_invalid(vkbench_cases_select(NULL, NULL, &error), "cases is NULL");
    assert_invalid(vkbench_cases_compile(NULL, NULL, NULL, &error), "cases is NULL");
    assert_invalid(vkbench_cases_compile(NULL, NULL, &cases, &error), "shader is NULL");
    assert_invalid(vkbench_cases_id(NULL, 0, &id, &error), "cases is NULL");
    assert_invalid(vkbench_run(NULL, NULL, NULL, &error), "result is NULL");
    assert_invalid(vkbench_run(NULL, NULL, &made, &error), "cases is NULL");
    assert_invalid(vkbench_result_case(NULL, 0, NULL, &error), "result is NULL");
    assert_invalid(vkbench_result_case(result, 0, NULL, &error), "case is NULL");
    assert_invalid(vkbench_result_figure(NULL, 0, 0, NULL, &error), "result is NULL");
    assert_invalid(vkbench_result_figure(result, 0, 0, NULL, &error), "figure is NULL");
    assert_invalid(vkbench_result_finding(NULL, 0, NULL, &error), "result is NULL");
    assert_invalid(vkbench_result_fact(NULL, "seed", &fact, &error), "result is NULL");
    assert_invalid(vkbench_result_fact(result, NULL, &fact, &error), "path is NULL");
    assert_invalid(vkbench_result_load(NULL, &made, &error), "path is NULL");
    assert_invalid(vkbench_result_load("1.json", NULL, &error), "result is NULL");
    assert_invalid(vkbench_result_save(NULL, "a", NULL, 0, &error), "result is NULL");
    assert_invalid(vkbench_result_save(result, NULL, NULL, 0, &error), "path is NULL");
    assert_invalid(vkbench_result_ranking(NULL, 0, &judgement, &error), "result is NULL");
    assert_invalid(vkbench_compare(NULL, result, NULL, &comparison, &error), "before is NULL");
    assert_invalid(vkbench_compare(result, NULL, NULL, &comparison, &error), "after is NULL");
    assert_invalid(vkbench_compare(result, result, NULL, NULL, &error), "comparison is NULL");
    assert_invalid(vkbench_comparison_get(NULL, 0, &judgement, &error), "comparison is NULL");
    assert_int_equal(vkbench_result_load(NULL, NULL, NULL), VKBENCH_INVALID);
    vkbench_devices_free(NULL);
    vkbench_cases_free(NULL);
    vkbench_result_free(NULL);
    vkbench_comparison_free(NULL);
    vkbench_result_free(result);
}

static void bad_values_are_errors(void **state) {
    (void)state;
    struct vkbench_cases *cases;
    struct vkbench_result *result;
    struct vkbench_shader shader = {sizeof shader};
    struct vkbench_selection selection = {sizeof selection, {NULL, 1}};
    assert_invalid(vkbench_cases_compile(&shader, NULL, &cases, &error), "no file");
    assert_invalid(vkbench_cases_select(&selection, &cases, &error), "filters.list[0]");
    selection.filters = (struct vkbench_words){WORDS(SMALL_CASE), 2};
    assert_invalid(vkbench_cases_select(&selection, &cases, &error), "filters.list[1]");

    selection.filters = LIST(SMALL_CASE);
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    const struct {
        struct vkbench_options options;
        const char *part;
    } rows[] = {
        {{.sampling = VKBENCH_SAMPLING_ONCE + 1}, "sampling is 3"},
        {{.flags = VKBENCH_COLD_CACHE | 16}, "0x10"},
        {{.queue_family = &(uint32_t){UINT32_MAX}}, "queue family"},
        {{.threshold = &(double){NAN}}, "threshold"},
        {{.threshold = &(double){-0.1}}, "threshold"},
        {{.device = scratch_format("%0300d", 0)}, "device is too long"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vkbench_options options = rows[i].options;
        options.size = sizeof options;
        assert_invalid(vkbench_run(cases, &options, &result, &error), rows[i].part);
        assert_null(result);
    }
    vkbench_cases_free(cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_selection_lists_its_cases),    scratch_test(cases_and_figures_are_read),
        scratch_test(findings_and_facts_are_read),    scratch_test(saving_replaces_nothing),
        scratch_test(results_are_compared),           scratch_test(inputs_of_other_versions_work),
        scratch_test(outputs_of_other_versions_work), scratch_test(null_is_an_error),
        scratch_test(bad_values_are_errors),          scratch_test(a_fact_is_what_an_odd_file_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
