#include "cli/cli.h"
#include "cli/stored.h"
#include "findings/findings.h"
#include "report/export.h"

enum show_format { SHOW_TABLE, SHOW_CSV, SHOW_MARKDOWN, SHOW_GBENCH };

const char *const vb_show_formats[] = {"table", "csv", "markdown", "gbench", NULL};

static bool keep_matching(struct vb_result *result, const struct vb_selection *selection,
                          struct vb_error *error) {
    struct vb_string_list ids = {0};
    vb_cli_collect_ids(&ids, result);
    bool ok = vb_cli_check_selection(selection, &ids, "the file", error);
    vb_string_list_free(&ids);
    if (!ok)
        return false;
    vb_cli_keep_selected(result, selection);
    // The findings must speak only of the cases that are shown.
    return vb_findings_derive(result) || vb_fail_memory(error);
}

bool vb_cli_show(struct vb_cli *cli) {
    const struct vb_selection *selection = &cli->options->selection;
    if (cli->options->summary && (cli->format == SHOW_CSV || cli->format == SHOW_GBENCH))
        return vb_fail(&cli->error, VB_ERR_USAGE, "--summary takes the format table or markdown, not %s",
                       vb_show_formats[cli->format]);
    struct vb_result result;
    bool ok = vb_cli_read_result(cli->options->operands.list[0], &result, &cli->error);
    if (ok && !vb_findings_refresh(&result))
        ok = vb_fail_memory(&cli->error);
    if (ok && (selection->filters.count || selection->excludes.count))
        ok = keep_matching(&result, selection, &cli->error);
    if (cli->format == SHOW_MARKDOWN)
        cli->out.backend = &vb_markdown_backend;
    if (ok && cli->format == SHOW_CSV)
        vb_export_csv(&cli->out.text, &result);
    else if (ok && cli->format == SHOW_GBENCH)
        vb_export_gbench(&cli->out.text, &result);
    else if (ok && cli->options->summary)
        vb_view_summary(&cli->out, &result);
    else if (ok)
        vb_view_run(&cli->out, &result);
    vb_result_free(&result);
    return ok;
}
