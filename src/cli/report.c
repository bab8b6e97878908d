#include "base/file.h"
#include "cli/cli.h"
#include "result/protect.h"

#include <string.h>

struct report_target {
    bool fresh;                // the user did not choose the name, so it must not replace a file
    char path[VB_PATH_SIZE];   // of the main file
    char folder[VB_PATH_SIZE]; // of its attachments
};

static bool choose_target(struct report_target *target, struct vb_cli *cli, struct vb_error *error) {
    const char *out = cli->options->out;
    bool nameless = !out || (*out && !*vb_path_name(out));
    target->fresh = nameless || vb_path_kind(out) == VB_PATH_FOLDER;
    if (target->fresh) {
        VB_FORMAT(target->path, "%s%sreport.html", out ? out : "", nameless ? "" : "/");
        if (!vb_file_make_parents(target->path, error))
            return false;
        return vb_file_check_writable(target->path, error);
    }
    VB_COPY(target->path, out);
    if (vb_path_has_extension(out, ".md") || vb_path_has_extension(out, ".markdown")) {
        cli->out.backend = &vb_markdown_backend;
        VB_FORMAT(target->folder, "%.*s-files", (int)(strrchr(out, '.') - out), out);
        cli->out.folder = vb_path_name(target->folder);
    } else if (!vb_path_has_extension(out, ".html") && !vb_path_has_extension(out, ".htm") &&
               vb_path_kind(out) != VB_PATH_STREAM) {
        return vb_fail(error, VB_ERR_USAGE,
                       "--out \"%.200s\" must end in .html or .md, or be a folder, or - for standard output",
                       out);
    }
    if (!vb_file_make_parents(out, error))
        return false;
    return vb_cli_check_output(cli->options, error);
}

// Checks every attachment before any is written, so that a refusal leaves the old report whole.
static bool check_attachments(const struct report_target *target, const struct vb_document *document,
                              struct vb_strings inputs, struct vb_error *error) {
    for (size_t i = 0; i < document->attachments.count; i++) {
        char path[VB_PATH_SIZE];
        VB_FORMAT(path, "%s/%s", target->folder, document->attachments.list[i].name);
        if (!vb_protect_check(path, "the report", inputs, error))
            return false;
    }
    return true;
}

// The main file comes last, so that it never links to what is not there.
static bool write_files(struct report_target *target, const struct vb_document *document,
                        struct vb_error *error) {
    if (document->text.failed)
        return vb_fail_memory(error);
    for (size_t i = 0; i < document->attachments.count; i++) {
        const struct vb_attachment *file = &document->attachments.list[i];
        char path[VB_PATH_SIZE];
        VB_FORMAT(path, "%s/%s", target->folder, file->name);
        if (!vb_file_make_parents(path, error))
            return false;
        if (!vb_file_replace(path, vb_text_string(&file->text), file->text.length, error))
            return false;
    }
    const struct vb_text *text = &document->text;
    bool written;
    if (target->fresh)
        written = vb_file_create(target->path, text->data, text->length, error);
    else
        written = vb_file_replace(target->path, text->data, text->length, error);
    if (!written)
        return false;
    if (document->attachments.count)
        vb_cli_note("wrote %s, and the files that it links to in %s", target->path, target->folder);
    else
        vb_cli_note("wrote %s", target->path);
    return true;
}

static bool add_overview(struct vb_cli *cli) {
    struct vb_collection collection;
    struct vb_report_model model = {0};
    bool ok = vb_collection_scan(&collection, &cli->options->operands, &cli->error);
    ok = ok && vb_report_model_build(&model, &collection, &cli->error);
    for (size_t i = 0; i < collection.problems.count; i++)
        vb_cli_note("%s", collection.problems.list[i]);
    vb_collection_free(&collection);
    if (ok)
        vb_view_overview(&cli->out, &model);
    vb_report_model_free(&model);
    return ok;
}

bool vb_cli_report(struct vb_cli *cli) {
    struct report_target target = {0};
    cli->out.backend = &vb_html_backend;
    if (cli->options->out && !vb_cli_is_file(cli->options->out))
        return add_overview(cli);
    bool ok = choose_target(&target, cli, &cli->error);
    ok = ok && add_overview(cli);
    ok = ok && check_attachments(&target, &cli->out, cli->options->operands, &cli->error);
    ok = ok && write_files(&target, &cli->out, &cli->error);
    vb_document_free(&cli->out);
    return ok;
}
