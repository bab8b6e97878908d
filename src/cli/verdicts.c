#include "cli/verdicts.h"

#include "base/privacy.h"
#include "cli/stored.h"
#include "result/json.h"

#include <stdlib.h>
#include <string.h>

static bool is_selected(const char *id, const struct vb_selection *selection) {
    return vb_id_is_wanted(id, &selection->filters) && !vb_id_matches_any(id, &selection->excludes);
}

static void keep_ids(struct vb_string_list *ids, const struct vb_selection *selection,
                     struct vb_string_list *seen) {
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        vb_string_list_add(seen, "%s", ids->list[i]);
        if (is_selected(ids->list[i], selection))
            ids->list[kept++] = ids->list[i];
        else
            free(ids->list[i]);
    }
    ids->count = kept;
}

static bool keep_selected(struct vb_comparisons *verdicts, const struct vb_selection *selection,
                          struct vb_error *error) {
    struct vb_string_list seen = {0};
    for (size_t c = 0; c < verdicts->count; c++) {
        struct vb_comparison *comparison = &verdicts->list[c];
        size_t kept = 0;
        for (size_t i = 0; i < comparison->count; i++) {
            vb_string_list_add(&seen, "%s", comparison->list[i].id);
            if (is_selected(comparison->list[i].id, selection))
                comparison->list[kept++] = comparison->list[i];
        }
        comparison->count = kept;
        keep_ids(&comparison->only_old, selection, &seen);
        keep_ids(&comparison->only_new, selection, &seen);
    }
    bool ok = vb_cli_check_selection(selection, &seen, "the file", error);
    vb_string_list_free(&seen);
    return ok;
}

static bool parse_saved(const struct vb_text *contents, struct vb_result *result,
                        struct vb_comparisons *verdicts, struct vb_error *error) {
    const char *bytes = vb_text_string(contents);
    // This saves parsing a large result twice.
    if (!strstr(bytes, "\"comparisons\""))
        return vb_result_parse(result, bytes, contents->length, error);
    json_t *root = vb_json_parse(bytes, contents->length, error);
    if (!root)
        return false;
    bool ok;
    if (vb_verdicts_recognise(root))
        ok = vb_import_verdicts(verdicts, root, error);
    else
        ok = vb_result_parse(result, bytes, contents->length, error);
    json_decref(root);
    return ok;
}

bool vb_cli_read_saved(struct vb_cli *cli, const char *path, struct vb_result *result,
                       struct vb_comparisons *verdicts) {
    struct vb_error *error = &cli->error;
    struct vb_text contents = {0};
    const char *file = strcmp(path, "-") ? path : "/dev/stdin";
    *result = (struct vb_result){0};
    *verdicts = (struct vb_comparisons){0};
    bool ok = vb_file_read(file, VB_RESULT_SIZE_LIMIT, &contents, error);
    if (ok && !parse_saved(&contents, result, verdicts, error))
        ok = vb_fail(error, error->code, "%s: %s", file, error->message);
    vb_text_free(&contents);
    return ok && (!verdicts->count || keep_selected(verdicts, &cli->options->selection, error));
}

static bool show_verdicts(struct vb_cli *cli, const struct vb_comparisons *verdicts) {
    const char *name = vb_show_formats[cli->format];
    if (cli->options->summary)
        return vb_fail(&cli->error, VB_ERR_USAGE, "--summary takes a result, and this file holds verdicts");
    for (enum vb_verdict_format format = 0; vb_verdict_formats[format]; format++)
        if (!strcmp(name, vb_verdict_formats[format])) {
            vb_report_verdicts(&cli->out, format, verdicts->list, verdicts->count);
            return true;
        }
    return vb_fail(&cli->error, VB_ERR_USAGE, "the format %s takes a result, and this file holds verdicts",
                   name);
}

bool vb_cli_read_or_show(struct vb_cli *cli, const char *path, struct vb_result *result, bool *shown) {
    struct vb_comparisons verdicts;
    bool ok = vb_cli_read_saved(cli, path, result, &verdicts);
    *shown = ok && verdicts.count;
    if (*shown)
        ok = show_verdicts(cli, &verdicts);
    vb_comparisons_free(&verdicts);
    return ok;
}

int vb_cli_close_gate(const struct vb_options *options, const struct vb_gate *gate, bool is_said) {
    const char *unjudged = gate->unjudged.text;
    bool fails = options->strict && !vb_gate_passes(gate);
    if (fails && !gate->regressions)
        vb_cli_note("--strict fails, because these were not judged: %s", unjudged);
    else if (unjudged[0] && !is_said)
        vb_cli_note("not judged: %s", unjudged);
    return fails ? VKBENCH_EXIT_FAULT : VKBENCH_EXIT_OK;
}

bool vb_cli_prints_table(const struct vb_cli *cli) {
    return cli->format == VB_VERDICTS_TABLE && !vb_cli_is_file(cli->options->out);
}

void vb_cli_extend_name(char *name, size_t size, const char *separator, const char *words) {
    struct vb_text text = {0};
    size_t used = strlen(name);
    vb_text_add_public(&text, words);
    if (words[0])
        vb_format(name + used, size - used, "%s%s", used ? separator : "",
                  text.failed ? VB_HIDDEN : vb_text_string(&text));
    vb_text_free(&text);
}
