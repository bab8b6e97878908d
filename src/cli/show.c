#include "base/match.h"
#include "cli/cli.h"
#include "findings/findings.h"
#include "report/export.h"
#include "report/report.h"
#include "result/id.h"

static bool check_filter(const struct vb_result *result, const char *filter, struct vb_error *error) {
    struct vb_nearest nearest = {.typed = filter};
    for (size_t i = 0; i < result->record_count; i++) {
        const char *id = result->records[i].id;
        if (vb_id_matches(id, filter))
            return true;
        vb_id_offer(&nearest, id);
    }
    if (!result->record_count)
        return vb_fail(error, VB_ERR_USAGE, "the file has no cases to filter");
    return vb_fail(error, VB_ERR_USAGE, "no case in the file matches \"%.200s\"; did you mean \"%s\"?",
                   filter, nearest.best);
}

static bool keep_matching(struct vb_result *result, const struct vb_strings *filters,
                          struct vb_error *error) {
    for (size_t f = 0; f < filters->count; f++)
        if (!check_filter(result, filters->list[f], error))
            return false;
    size_t kept = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        bool matches = false;
        for (size_t f = 0; f < filters->count; f++)
            matches |= vb_id_matches(result->records[i].id, filters->list[f]);
        if (matches)
            result->records[kept++] = result->records[i];
        else
            vb_record_free(&result->records[i]);
    }
    result->record_count = kept;
    vb_findings_derive(result); // so that they speak of the cases shown
    return true;
}

int vb_cli_show(const struct vb_options *options) {
    static const char *const formats[] = {"table", "csv", "markdown", "gbench", NULL};
    static void (*const exports[])(struct vb_text *, const struct vb_result *) = {
        NULL, vb_export_csv, vb_export_markdown, vb_export_gbench};
    struct vb_error error;
    size_t format;
    if (!vb_options_format(options, formats, &format, &error) || !vb_cli_check_output(options, &error))
        return vb_cli_fail(&error);
    struct vkbench_result *handle;
    struct vkbench_error unread;
    if (vb_cli_load(options->operands.list[0], &handle, &unread))
        return vb_cli_report_error(&unread);
    struct vb_result *result = &handle->result;
    const struct vb_strings *filters = &options->selection.filters;
    bool ok = !filters->count || keep_matching(result, filters, &error);
    struct vb_page page = vb_cli_output(options);
    if (ok && exports[format]) {
        exports[format](&page.text, result);
    } else if (ok) {
        vb_report_banner(&page, result);
        vb_report_tables(&page, result);
        vb_report_summary(&page, result);
    }
    vkbench_result_free(handle);
    return ok ? vb_cli_deliver(options, &page) : vb_cli_fail(&error);
}
