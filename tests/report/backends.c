// Any view can be rendered by any back end, and the terminal's tables fit its width.
#include "compare/runs.h"
#include "report/figures.h"
#include "report/views.h"
#include "result/samples.h"

#define HOSTILE "<zz>[zz](zz)\033[2J"

// Returns the document's text, which lasts until the test ends.
static const char *take_text(struct vb_document *document) {
    assert_false(document->text.failed);
    const char *text = scratch_format("%s", vb_text_string(&document->text));
    vb_text_free(&document->text);
    return text;
}

static void every_view_keeps_its_content_and_escapes_it_in_every_back_end(void **state) {
    (void)state;
    static const struct {
        const struct vb_backend *backend;
        const char *escaped;
    } rows[] = {
        {&vb_terminal_backend, "<zz>[zz](zz)?[2J"},
        {&vb_markdown_backend, "&lt;zz&gt;\\[zz\\](zz)?\\[2J"},
        {&vb_html_backend, "&#60;zz&#62;[zz](zz)?[2J"},
    };
    json_t *run = sample_run("2026-01-31T12:00:00Z");
    sample_set(run, "cases.4.reason", HOSTILE);
    sample_save("a.json", run);
    struct vb_collection collection;
    struct vb_report_model model = {0};
    struct vb_comparison comparison = {.old_name = HOSTILE};
    struct vb_error error;
    assert_ok(vb_collection_scan(&collection, &(struct vb_strings){(const char *[]){"a.json"}, 1}, &error),
              error);
    assert_ok(vb_report_model_build(&model, &collection, &error), error);
    const struct vb_result *result = &model.devices->shown;
    assert_ok(vb_compare_runs(&comparison, result, result, &(struct vb_strings){0}, 0.03, &error), error);

    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_document document = {rows[i].backend, .folder = "files"};
        const char *texts[3];
        vb_view_run(&document, result);
        texts[0] = take_text(&document);
        vb_report_verdicts(&document, VB_VERDICTS_TABLE, &comparison, 1);
        texts[1] = take_text(&document);
        vb_view_overview(&document, &model);
        texts[2] = take_text(&document);
        vb_document_free(&document);
        for (size_t view = 0; view < VB_COUNT(texts); view++) {
            assert_contains(texts[view], rows[i].escaped);
            assert_contains(texts[view], "reduce/shared/n=8");
            assert_contains(texts[view], view == 1 ? "1.000" : "2.00 GFLOP/s");
            assert_lacks(texts[view], "\033");
            if (rows[i].backend == &vb_terminal_backend)
                assert_fits(texts[view]);
        }
    }
    vb_comparison_free(&comparison);
    vb_report_model_free(&model);
    vb_collection_free(&collection);
}

static void a_comment_gives_a_shared_reason_first_and_ends_with_its_last_line(void **state) {
    (void)state;
    struct vb_comparison comparison = {0};
    for (int i = 0; i < 2; i++) {
        struct vb_judgement *judgement = vb_comparison_add(&comparison, scratch_format("a/b/n=%d", i));
        assert_non_null(judgement);
        judgement->verdict = VB_INCONCLUSIVE;
        VB_COPY(judgement->reason, "noise");
    }
    struct vb_document document = {&vb_terminal_backend};
    vb_report_verdicts(&document, VB_VERDICTS_MARKDOWN, &comparison, 1);
    vb_comparison_free(&comparison);
    const char *text = take_text(&document);
    assert_contains(text, "### Nothing could be decided: 2 inconclusive.\n\nNot judged: 2 undecided.\n\n2 "
                          "inconclusive: noise\n");
    assert_string_equal(text + strlen(text) - 8, "ratios.\n");
}

// Lays out one row on a terminal.
static const char *lay_out(const struct vb_column *columns, const struct vb_cell *cells, size_t count) {
    struct vb_document document = {&vb_terminal_backend};
    vb_table_begin(&document, (struct vb_table){.columns = columns, .column_count = count});
    for (size_t i = 0; i < count; i++)
        vb_table_add(&document, cells[i]);
    document.backend->table_end(&document);
    const char *text = take_text(&document);
    assert_fits(text);
    return text;
}

static void a_wide_table_continues_with_its_first_column(void **state) {
    (void)state;
    const struct vb_column columns[] = {{"key"}, {"a", .width = 45}, {"b", .width = 45}, {"c", .width = 45}};
    const struct vb_cell cells[] = {{"row"}, {"1"}, {"2"}, {"3"}};
    assert_string_equal(lay_out(columns, cells, 4),
                        scratch_format("key %-45s b\nrow %-45s 2\nkey c\nrow 3\n", "a", "1"));
}

static void long_text_moves_to_the_end_and_details_go_below(void **state) {
    (void)state;
    const struct vb_column columns[] = {{"id", .role = VB_COLUMN_TRAILING},
                                        {"verdict"},
                                        {"ratio", .number = true},
                                        {"more", .role = VB_COLUMN_DETAIL}};
    struct vb_cell cells[] = {{"a/b"}, {"same"}, {"1"}, {"left out", .brief = "kept"}};
    assert_string_equal(lay_out(columns, cells, 4),
                        "verdict ratio  id\nsame        1  a/b\n               kept\n");
    cells[1].note = "why";
    assert_contains(lay_out(columns, cells, 4), "\nsame        1  a/b\n               why\n");
    cells[0] = vb_cell_text(vb_phrase("%090d", 7).text);
    assert_contains(lay_out(columns, cells, 4), scratch_format(" %s\n", cells[0].text));
}

static void a_cell_wider_than_the_terminal_is_wrapped(void **state) {
    (void)state;
    const struct vb_column columns[] = {{"name"}, {"n", .number = true}};
    const struct vb_cell cells[] = {vb_cell_text(vb_phrase("%0150d", 7).text), {"5"}};
    assert_string_equal(lay_out(columns, cells, 2), scratch_format("name n\n%0100d\n%050d\n     5\n", 0, 7));
}

static size_t widest_line(const char *text) {
    size_t widest = 0;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        widest = VB_MAX(widest, vb_text_width(vb_phrase("%.*s", (int)length, text).text));
    }
    return widest;
}

static size_t count_of(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void a_real_run_fits_any_terminal_and_loses_no_figure(void **state) {
    (void)state;
    const char *path = NULL;
    assert_true(scratch_glob(SOURCE_DIR "/results/mesa/*/*.json", &path) > 0);
    struct vb_collection collection;
    struct vb_report_model model = {0};
    struct vb_comparison comparison = {0};
    struct vb_error error;
    assert_ok(vb_collection_scan(&collection, &(struct vb_strings){&path, 1}, &error), error);
    assert_ok(vb_report_model_build(&model, &collection, &error), error);
    const struct vb_result *result = &model.devices->shown;
    assert_ok(vb_compare_runs(&comparison, result, result, &(struct vb_strings){0}, 0.03, &error), error);

    struct vb_document document = {&vb_terminal_backend};
    vb_view_run(&document, result);
    const char *piped = take_text(&document);
    static const size_t widths[] = {1, 80, 81, 91, 99, 100, 132};
    for (size_t i = 0; i < VB_COUNT(widths); i++) {
        document.width = widths[i];
        vb_view_run(&document, result);
        const char *text = take_text(&document);
        assert_in_range(widest_line(text), VB_LEAST_COLUMNS, VB_MAX(widths[i], VB_LEAST_COLUMNS));
        for (const char *const *word = WORDS("%", "/s", "."); *word; word++)
            assert_true(count_of(text, *word) >= count_of(piped, *word));
        vb_report_verdicts(&document, VB_VERDICTS_TABLE, &comparison, 1);
        assert_in_range(widest_line(take_text(&document)), 1, VB_MAX(widths[i], VB_LEAST_COLUMNS));
    }
    vb_comparison_free(&comparison);
    vb_report_model_free(&model);
    vb_collection_free(&collection);
}

static void a_narrow_table_loses_its_padding_before_it_is_split(void **state) {
    (void)state;
    const struct vb_column columns[] = {{"key", .width = 40}, {"a"}, {"b", .starts_part = true, .width = 45}};
    struct vb_document document = {&vb_terminal_backend, .width = 80};
    const char *texts[2], *values[2] = {"1", scratch_format("%040d", 1)};
    for (size_t i = 0; i < VB_COUNT(texts); i++) {
        vb_table_begin(&document, (struct vb_table){.columns = columns, .column_count = VB_COUNT(columns)});
        vb_table_add(&document, vb_cell_text(values[i]));
        vb_table_add(&document, vb_cell_text("2"));
        vb_table_add(&document, vb_cell_text(vb_phrase("%.39s", values[i]).text));
        document.backend->table_end(&document);
        texts[i] = take_text(&document);
    }
    assert_string_equal(texts[0], "key a b\n1   2 1\n");
    assert_string_equal(texts[1], scratch_format("%-40s a\n%s 2\n%-40s b\n%s %.39s\n", "key", values[1],
                                                 "key", values[1], values[1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_view_keeps_its_content_and_escapes_it_in_every_back_end),
        scratch_test(a_comment_gives_a_shared_reason_first_and_ends_with_its_last_line),
        scratch_test(a_wide_table_continues_with_its_first_column),
        scratch_test(long_text_moves_to_the_end_and_details_go_below),
        scratch_test(a_cell_wider_than_the_terminal_is_wrapped),
        scratch_test(a_real_run_fits_any_terminal_and_loses_no_figure),
        scratch_test(a_narrow_table_loses_its_padding_before_it_is_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
