// Any bytes give an error with a message, or a result that can be shown in every way, compared and saved.
#include "target.h"

#include "compare/runs.h"
#include "findings/findings.h"
#include "report/export.h"
#include "report/views.h"
#include "result/json.h"

#include <string.h>

static const struct vb_backend *const backends[] = {&vb_terminal_backend, &vb_markdown_backend,
                                                    &vb_html_backend};

static void check_text(struct vb_text *text, bool is_json) {
    REQUIRE(!text->failed);
    json_t *value = is_json ? json_loadb(text->data, text->length, 0, NULL)
                            : json_stringn(vb_text_string(text), text->length);
    REQUIRE(value); // UTF-8, at the least
    json_decref(value);
    vb_text_free(text);
}

static void check_views(const struct vb_result *result) {
    struct vb_document document = {&vb_terminal_backend};
    for (size_t i = 0; i < VB_COUNT(backends); i++) {
        document.backend = backends[i];
        vb_view_run(&document, result);
    }
    REQUIRE(!strchr(vb_text_string(&document.text), '\033'));
    vb_export_csv(&document.text, result);
    check_text(&document.text, false);
    vb_export_gbench(&document.text, result);
    check_text(&document.text, true);
}

static void check_comparison(const struct vb_result *old, const struct vb_result *new, bool is_copy) {
    struct vb_comparison comparison = {0};
    struct vb_error error;
    REQUIRE(vb_compare_runs(&comparison, old, new, &(struct vb_strings){0}, VB_DEFAULT_THRESHOLD, &error));
    REQUIRE(!is_copy || !vb_comparison_tally(&comparison).regressions);
    for (int format = 0; vb_verdict_formats[format]; format++) {
        struct vb_document document = {&vb_terminal_backend};
        vb_report_verdicts(&document, (enum vb_verdict_format)format, &comparison, 1);
        check_text(&document.text, format == VB_VERDICTS_JSON);
    }
    vb_comparison_free(&comparison);
}

// Against a run of the same cases whose figures have changed places.
static void check_other_run(const struct vb_result *result, struct vb_result *copy) {
    for (size_t i = 1; i < copy->record_count; i += 2) {
        VB_COPY(copy->records[i].id, result->records[i - 1].id);
        VB_COPY(copy->records[i - 1].id, result->records[i].id);
    }
    check_comparison(result, copy, false);
}

static void check_saving(const struct vb_result *result) {
    struct vb_text text = {0};
    struct vb_result copy;
    struct vb_error error;
    REQUIRE(vb_result_write(result, &text, &error));
    REQUIRE(vb_result_recognise(text.data, text.length));
    REQUIRE(vb_result_parse(&copy, text.data, text.length, &error));
    REQUIRE(copy.record_count == result->record_count && copy.complete == result->complete);
    check_comparison(result, &copy, true);
    check_other_run(result, &copy);
    vb_result_free(&copy);
    vb_text_free(&text);
}

// This reads the file's header, and then loads it.
static bool write_report(const char *path, const struct vb_backend *backend, struct vb_error *error) {
    struct vb_collection collection;
    struct vb_report_model model = {0};
    struct vb_document document = {backend, .folder = "files"};
    bool ok = vb_collection_scan(&collection, &(struct vb_strings){&path, 1}, error);
    if (ok)
        ok = vb_report_model_build(&model, &collection, error);
    if (ok)
        vb_view_overview(&document, &model);
    check_text(&document.text, false);
    vb_document_free(&document);
    vb_report_model_free(&model);
    vb_collection_free(&collection);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = "result.json";
    struct vb_result result;
    struct vb_error error = {0};
    vb_result_recognise((const char *)data, size);
    bool parsed = accepted(vb_result_parse(&result, (const char *)data, size, &error), &error);
    write_file(name, data, size);
    bool reported = write_report(name, backends[size % VB_COUNT(backends)], &error);
    REQUIRE(accepted(reported, &error) == parsed);
    if (parsed) {
        check_saving(&result);
        vb_findings_derive(&result);
        check_views(&result);
    }
    vb_result_free(&result);
    return 0;
}
