#include "cli/cli.h"
#include "findings/findings.h"
#include "report/export.h"

enum show_format { SHOW_TABLE, SHOW_CSV, SHOW_MARKDOWN, SHOW_GBENCH };

const char *const vb_show_formats[] = {"table", "csv", "markdown", "gbench", NULL};

static void keep_matching(struct vb_result *result, const struct vb_strings *filters) {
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
}

int vb_cli_show(const struct vb_options *options) {
    const struct vb_strings *filters = &options->selection.filters;
    struct vb_result result;
    struct vb_error error;
    struct vb_string_list ids = {0};
    bool ok = vb_cli_read_result(options->operands.list[0], &result, &error);
    ok = ok && vb_cli_collect_ids(&ids, &result, &error);
    ok = ok && vb_cli_check_filters(filters, &ids, "the file", &error);
    vb_string_list_free(&ids);
    if (!ok) {
        vb_result_free(&result);
        return vb_cli_fail(&error);
    }
    if (filters->count)
        keep_matching(&result, filters);
    struct vb_document document = vb_cli_output(options);
    if (options->format_index == SHOW_MARKDOWN)
        document.backend = &vb_markdown_backend;
    if (options->format_index == SHOW_CSV)
        vb_export_csv(&document.text, &result);
    else if (options->format_index == SHOW_GBENCH)
        vb_export_gbench(&document.text, &result);
    else
        vb_view_run(&document, &result);
    vb_result_free(&result);
    return vb_cli_deliver(options, &document.text);
}
