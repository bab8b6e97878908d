// The views of a user's shaders: labels, named values, warnings, ceilings and the chart of a parameter.
#include "report/views.h"
#include "result/json.h"
#include "result/samples.h"

static json_t *parse(const char *text) {
    char *copy = scratch_format("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return scratch_json(copy);
}

static void set(json_t *run, const char *path, const char *key, const char *value) {
    json_t *list = parse(scratch_format("[%s]", value));
    assert_int_equal(json_object_set(json_at(run, path), key, json_array_get(list, 0)), 0);
}

// The peaks are 8 GFLOP/s and 2 GB/s. The cases are M=256 and M=512, each with BLOCK_M=16 and 32, and take 1,
// 2, 4 and 8 ms. Each does 4e6 FLOP. They move 1e5 bytes at the first point, and 6e6 at the second.
static json_t *swept_run(void) {
    json_t *run = sample_run("2026-01-31T12:00:00Z");
    sample_set(run, "device.name", "Card");
    json_object_del(run, "findings");
    json_object_set(run, "ceilings",
                    parse("[{'id':'a/peak','status':'verified','work':{'value':8e6,'unit':'FLOP'},"
                          "'metrics':{'execute':{'rounds':[[1e6]]}}},"
                          "{'id':'a/read','status':'verified','work':{'value':2097152,'unit':'B'},"
                          "'metrics':{'execute':{'rounds':[[1048576]]}}}]"));
    json_array_clear(json_at(run, "cases"));
    for (int i = 0; i < 4; i++) {
        int m = i < 2 ? 256 : 512, block = i % 2 ? 32 : 16;
        json_array_append(
            json_at(run, "cases"),
            parse(scratch_format(
                "{'id':'shader/mm/A=1,hash=%d','status':'verified','work':{'value':4e6,'unit':'FLOP'},"
                "'params':{'M':%d,'N':%d,'K':64},'values':{'A':-1,'BLOCK_M':%d,'n':%d,'groups':'%d,1'},"
                "'roofline':{'compute':{'work':4e6,'name':'f32 multiply-add','case':'a/peak'},"
                "'memory':{'work':%s,'name':'memory read','case':'a/read'}},"
                "'metrics':{'execute':{'rounds':[[%de6]]}}}",
                i, m, 2 * m, block, m, m / block, i < 2 ? "1e5" : "6e6", 1 << i)));
    }
    return run;
}

// Runs of spaces become one, so that the tests do not depend on the widths of columns.
static const char *squeeze(const char *original) {
    char *text = scratch_format("%s", original), *to = text;
    for (const char *at = original; *at; at++)
        if (*at != ' ' || at[1] != ' ')
            *to++ = *at;
    *to = 0;
    return text;
}

static const char *show(json_t *run, const char *format) {
    sample_save("a.json", run);
    struct outcome outcome = run_vkbench("show", "a.json", "--format", format);
    assert_status(outcome, 0);
    return squeeze(outcome.out);
}

static const char *summary(json_t *run) {
    struct vb_result result;
    struct vb_error error;
    struct vb_document document = {&vb_terminal_backend};
    sample_save("a.json", run);
    assert_ok(vb_result_load(&result, "a.json", &error), error);
    vb_view_summary(&document, &result);
    const char *text = squeeze(vb_text_string(&document.text));
    vb_document_free(&document);
    vb_result_free(&result);
    return text;
}

static const char *report(json_t *run) {
    sample_save("a.json", run);
    assert_status(run_vkbench("report", "a.json", "--out", "a.html"), 0);
    return scratch_read("a.html", NULL);
}

static void a_case_is_labelled_by_what_varies(void **state) {
    (void)state;
    json_t *run = swept_run();
    const char *text = show(run, "table");
    assert_contains(text, "Every case has K=64 A=-1.\n");
    assert_contains(text, " M=256 N=512 BLOCK_M=32 groups=8,1");
    assert_lacks(text, "hash");
    assert_lacks(text, "n=256");
    assert_contains(summary(run), "M=512 BLOCK_M=32 8.00 ms");
    assert_contains(report(run), "M=512 N=1024 BLOCK_M=16 groups=32,1");

    set(run, "cases.1", "status", "'wrong'");
    assert_contains(show(run, "table"), "hash=1 (M=256 N=512 BLOCK_M=32 groups=8,1)");
}

static void a_brief_label_has_no_name_that_follows_from_another(void **state) {
    (void)state;
    json_t *run = swept_run();
    for (int i = 0; i < 4; i++) {
        json_object_del(json_at(run, scratch_format("cases.%d", i)), "params");
        set(run, scratch_format("cases.%d", i), "values", scratch_format("{'BIG':%d,'TILE':%d}", i / 2, i));
    }
    assert_contains(show(run, "table"), " BIG=1 TILE=3");
    assert_contains(summary(run), "\nTILE=3 8.00 ms");
}

static void no_two_cases_get_one_label(void **state) {
    (void)state;
    json_t *run = swept_run();
    json_object_set(json_at(run, "cases.1"), "values", json_at(run, "cases.0.values"));
    assert_contains(show(run, "table"), "groups=16,1 (A=1,hash=1)");
    set(run, "cases.1", "id", "'shader/other/A=1'");
    const char *text = show(run, "table");
    assert_contains(text, " other M=256 N=512 BLOCK_M=16 groups=16,1");
    assert_contains(text, " mm M=256 N=512 BLOCK_M=16 groups=16,1");
    assert_lacks(text, "hash");
}

static void the_larger_share_bounds_a_case(void **state) {
    (void)state;
    json_t *run = swept_run();
    const char *text = show(run, "table");
    assert_contains(text, " M=256 BLOCK_M=16 4.00 GFLOP/s 50% 100 MB/s 5.0% f32 multiply-add\n");
    assert_contains(text, " M=512 BLOCK_M=16 1.00 GFLOP/s 12% 1.50 GB/s 75% memory read\n");
    assert_contains(text, "The memory read ceiling is 2.00 GB/s, over 2 MiB.");
    assert_lacks(text, "above the");
    assert_contains(summary(run), "1.00 GFLOP/s 75% memory\n");
    assert_contains(report(run), "50% compute");

    set(run, "cases.0.roofline.memory", "work", "4e6");
    assert_contains(summary(run), "Cases above the memory ceiling: 1.");
    assert_lacks(summary(run), "unsteady");
    set(run, "ceilings.0.metrics.execute", "rounds", "[[1e6],[2e6],[3e6]]");
    assert_contains(summary(run), "The f32 multiply-add ceiling was unsteady");
}

static void nothing_is_called_bound_while_a_ceiling_is_missing(void **state) {
    (void)state;
    json_t *run = swept_run();
    set(run, "ceilings.1", "status", "'wrong'");
    set(run, "cases.0.roofline.memory", "reason", "'its case is wrong'");
    const char *text = show(run, "table");
    assert_contains(text, "4.00 GFLOP/s 50% 100 MB/s - -\n");
    assert_contains(text, "The memory ceiling was not measured, because its case is wrong.");
    assert_contains(show(run, "csv"), ",0.5,,,256,");
}

static void csv_has_a_column_for_each_named_value(void **state) {
    (void)state;
    json_t *run = swept_run();
    set(run, "cases.3.values", "=X", "'=1+1'");
    const char *text = show(run, "csv");
    assert_contains(text,
                    ",labels,warnings,compute_share,memory_share,bound,\"param.M\",\"param.N\",\"param.K\","
                    "\"value.A\",\"value.BLOCK_M\",\"value.n\",\"value.groups\",\"value.=X\",card,\"axis.A\","
                    "\"axis.hash\"\n");
    assert_contains(text, ",\"FLOP/s\",0.75");
    assert_contains(text, ",\"memory\",512,1024,64,-1,16,512,\"32,1\",,,1,");
    assert_contains(text, "'=1+1");
    assert_lacks(text, "a/peak");
}

static void every_view_gives_a_warning(void **state) {
    (void)state;
    static const char *const formats[] = {"table", "markdown", "csv", "gbench"};
    static const char *const statuses[] = {"'unchecked'", "'wrong'"};
    json_t *run = swept_run();
    set(run, "cases.2", "warnings", "['C holds NaN','D is not written']");
    for (size_t s = 0; s < VB_COUNT(statuses); s++) {
        set(run, "cases.2", "status", statuses[s]);
        for (size_t i = 0; i < VB_COUNT(formats); i++)
            assert_contains(show(run, formats[i]), "C holds NaN; D is not written");
        assert_contains(summary(run), "C holds NaN; D is not written (M=512 BLOCK_M=16).");
        assert_contains(report(run), "C holds NaN; D is not written");
    }
}

static void the_chart_has_a_line_for_each_variant(void **state) {
    (void)state;
    json_t *run = swept_run();
    const char *page = report(run);
    assert_contains(page, "Rate by M");
    assert_lacks(page, "Sweep of N"); // It follows from M.
    assert_lacks(page, "Sweep of K");
    assert_contains(page, "4.00 GFLOP/s: BLOCK_M=16, shader/mm/A=1,hash=0");
    assert_contains(page, "1.00 GFLOP/s: BLOCK_M=16, shader/mm/A=1,hash=2");
    assert_contains(page, "500 MFLOP/s: BLOCK_M=32, shader/mm/A=1,hash=3");

    json_object_del(json_at(run, "cases.0"), "work");
    assert_contains(report(run), "8 ms: BLOCK_M=32");
}

static void names_and_values_stay_text(void **state) {
    (void)state;
    json_t *run = swept_run();
    for (int i = 0; i < 4; i++) {
        set(run, scratch_format("cases.%d", i), "params", scratch_format("{'<x>':%d}", 1 + i / 2));
        set(run, scratch_format("cases.%d.values", i), "BLOCK_M", i % 2 ? "'<x>\\u001b'" : "1");
        set(run, scratch_format("cases.%d.roofline.memory", i), "name", "'<x>'");
    }
    const char *page = report(run);
    assert_contains(page, "Rate by &#60;x&#62;");
    assert_lacks(page, "<x>");
    assert_lacks(show(run, "table"), "\033");
}

static void ceilings_are_written_back_apart_from_the_cases(void **state) {
    (void)state;
    struct vb_result result;
    struct vb_error error;
    struct vb_text text = {0};
    sample_save("a.json", swept_run());
    assert_ok(vb_result_load(&result, "a.json", &error), error);
    assert_ok(vb_result_write(&result, &text, &error), error);
    json_t *written = scratch_json(text.data);
    assert_int_equal(json_array_size(json_at(written, "cases")), 4);
    assert_string_equal(text_at(written, "ceilings.1.id"), "a/read");
    assert_string_equal(text_at(written, "cases.3.roofline.memory.case"), "a/read");
    vb_text_free(&text);
    vb_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_case_is_labelled_by_what_varies),
        scratch_test(a_brief_label_has_no_name_that_follows_from_another),
        scratch_test(no_two_cases_get_one_label),
        scratch_test(the_larger_share_bounds_a_case),
        scratch_test(nothing_is_called_bound_while_a_ceiling_is_missing),
        scratch_test(csv_has_a_column_for_each_named_value),
        scratch_test(every_view_gives_a_warning),
        scratch_test(the_chart_has_a_line_for_each_variant),
        scratch_test(names_and_values_stay_text),
        scratch_test(ceilings_are_written_back_apart_from_the_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
