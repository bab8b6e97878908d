#include "base/file.h"
#include "cli/cli.h"
#include "cli/show_formats.h"
#include "cli/stored.h"
#include "cli/verdicts.h"
#include "findings/findings.h"
#include "report/export.h"
#include "report/export_csv.h"
#include "result/collection.h"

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

static bool selects(const struct vb_selection *selection) {
    return selection->filters.count || selection->excludes.count;
}

// Adds the cases that are selected to the table, and the ids of all the cases to `ids`.
static bool add_run(struct vb_csv *csv, struct vb_string_list *ids, struct vb_result *result,
                    const struct vb_selection *selection, struct vb_error *error) {
    if (selects(selection)) {
        vb_cli_collect_ids(ids, result);
        vb_cli_keep_selected(result, selection);
        if (!vb_findings_derive(result))
            return vb_fail_memory(error);
    }
    vb_csv_add(csv, result);
    return true;
}

// A filter need only match a case of one of the runs.
static bool show_many(struct vb_cli *cli) {
    const struct vb_strings *paths = &cli->options->operands;
    const struct vb_selection *selection = &cli->options->selection;
    if (cli->format != VB_SHOW_CSV)
        return vb_fail(&cli->error, VB_ERR_USAGE,
                       "show takes a folder or several files only with --format csv; `vkbench report` makes "
                       "one page of them");
    for (size_t i = 0; i < paths->count; i++)
        if (!strcmp(paths->list[i], "-"))
            return vb_fail(&cli->error, VB_ERR_USAGE,
                           "standard input (-) cannot be shown with other files; save it to a file first");
    struct vb_collection collection;
    struct vb_csv csv = {0};
    struct vb_string_list ids = {0};
    bool ok = vb_collection_scan(&collection, paths, &cli->error);
    for (size_t i = 0; ok && i < collection.count; i++) {
        struct vb_result result = {0};
        bool loaded;
        ok = vb_collection_load(&collection, i, &result, &loaded, &cli->error);
        if (ok && loaded)
            ok = add_run(&csv, &ids, &result, selection, &cli->error);
        vb_result_free(&result);
    }
    for (size_t i = 0; i < collection.problems.count; i++)
        vb_cli_note("%s", collection.problems.list[i]);
    ok = ok && vb_cli_check_selection(selection, &ids, "the files", &cli->error);
    if (ok)
        vb_csv_write(&cli->out.text, &csv);
    vb_string_list_free(&ids);
    vb_csv_free(&csv);
    vb_collection_free(&collection);
    return ok;
}

static bool show_result(struct vb_cli *cli, struct vb_result *result) {
    const struct vb_selection *selection = &cli->options->selection;
    // Without --format, a name that ends in .json asks for the only JSON that a result converts to.
    if (cli->format == VB_SHOW_JSON && !cli->options->format)
        cli->format = VB_SHOW_GBENCH;
    if (cli->format == VB_SHOW_JSON)
        return vb_fail(&cli->error, VB_ERR_USAGE,
                       "a result is JSON already; --format json is for the verdicts of ab or compare");
    if (!vb_findings_refresh(result))
        return vb_fail_memory(&cli->error);
    if (selects(selection) && !keep_matching(result, selection, &cli->error))
        return false;
    if (cli->format == VB_SHOW_MARKDOWN)
        cli->out.backend = &vb_markdown_backend;
    if (cli->format == VB_SHOW_HTML)
        cli->out.backend = &vb_html_backend;
    if (cli->format == VB_SHOW_CSV)
        vb_export_csv(&cli->out.text, result);
    else if (cli->format == VB_SHOW_GBENCH)
        vb_export_gbench(&cli->out.text, result);
    else if (cli->options->summary)
        vb_view_summary(&cli->out, result);
    else
        vb_view_run(&cli->out, result);
    return true;
}

bool vb_cli_show(struct vb_cli *cli) {
    const struct vb_strings *paths = &cli->options->operands;
    if (cli->options->summary && cli->format != VB_SHOW_TABLE && cli->format != VB_SHOW_MARKDOWN)
        return vb_fail(&cli->error, VB_ERR_USAGE, "--summary takes the format table or markdown, not %s",
                       vb_show_formats[cli->format]);
    bool is_folder = strcmp(paths->list[0], "-") && vb_path_kind(paths->list[0]) == VB_PATH_FOLDER;
    if (paths->count > 1 || is_folder)
        return show_many(cli);
    struct vb_result result;
    bool shown = false;
    bool ok = vb_cli_read_or_show(cli, paths->list[0], &result, &shown);
    if (ok && !shown)
        ok = show_result(cli, &result);
    vb_result_free(&result);
    return ok;
}
