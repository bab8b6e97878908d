#include "cli/cli.h"
#include "cli/filter_check.h"
#include "findings/findings.h"
#include "report/export.h"
#include "report/views.h"

enum show_format { SHOW_TABLE, SHOW_CSV, SHOW_MARKDOWN, SHOW_GBENCH };

static bool keep_matching(struct vb_result *result, const struct vb_strings *filters,
                          struct vb_error *error) {
    for (size_t f = 0; f < filters->count; f++) {
        struct vb_filter_check check = {.nearest.typed = filters->list[f]};
        vb_filter_check_add(&check, result);
        if (!vb_filter_check_passed(&check, "the file", error))
            return false;
    }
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
    // The findings must speak only of the cases that are shown.
    vb_findings_derive(result);
    return true;
}

int vb_cli_show(const struct vb_options *options) {
    static const char *const formats[] = {"table", "csv", "markdown", "gbench", NULL};
    const struct vb_strings *filters = &options->selection.filters;
    struct vb_result result;
    struct vb_error error;
    size_t format;
    if (!vb_options_format(options, formats, &format, &error))
        return vb_cli_fail(&error);
    if (!vb_cli_check_output(options, &error))
        return vb_cli_fail(&error);
    if (!vb_cli_read_result(options->operands.list[0], &result, &error))
        return vb_cli_fail(&error);
    if (filters->count && !keep_matching(&result, filters, &error)) {
        vb_result_free(&result);
        return vb_cli_fail(&error);
    }
    struct vb_page page = vb_cli_output(options);
    struct vb_document document = {format == SHOW_MARKDOWN ? &vb_markdown_backend : &vb_terminal_backend,
                                   &page};
    if (format == SHOW_CSV)
        vb_export_csv(&page.text, &result);
    else if (format == SHOW_GBENCH)
        vb_export_gbench(&page.text, &result);
    else
        vb_view_run(&document, &result);
    vb_result_free(&result);
    return vb_cli_deliver(options, &page);
}
