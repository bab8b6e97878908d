#include "base/file.h"
#include "cli/cli.h"

#include <string.h>

struct report_target {
    const struct vb_backend *backend;
    bool to_stdout;
    bool fresh;                // the user did not choose the name, so it must not replace a file
    char path[VB_PATH_SIZE];   // of the main file
    char folder[VB_PATH_SIZE]; // of its attachments
};

static bool choose_target(struct report_target *target, const struct vb_options *options,
                          struct vb_error *error) {
    const char *out = options->out;
    target->backend = &vb_html_backend;
    target->to_stdout = out && vb_cli_is_stdout(out);
    if (target->to_stdout)
        return true;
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
        target->backend = &vb_markdown_backend;
        VB_FORMAT(target->folder, "%.*s-files", (int)(strrchr(out, '.') - out), out);
    } else if (!vb_path_has_extension(out, ".html") && !vb_path_has_extension(out, ".htm") &&
               vb_path_kind(out) != VB_PATH_STREAM) {
        return vb_fail(error, VB_ERR_USAGE,
                       "--out \"%.200s\" must end in .html or .md, or be a folder, or - for standard output",
                       out);
    }
    if (!vb_file_make_parents(out, error))
        return false;
    return vb_cli_check_output(options, error);
}

// The main file comes last, so that it never links to what is not there.
static bool write_files(struct report_target *target, const struct vb_document *document,
                        struct vb_error *error) {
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

static int write_report(struct report_target *target, const struct vb_report_model *model) {
    struct vb_document document = {target->backend, .folder = vb_path_name(target->folder)};
    struct vb_error error;
    int status = VKBENCH_EXIT_OK;
    vb_view_overview(&document, model);
    // Printing a text that ran out of memory reports that, and prints nothing else.
    if (target->to_stdout || document.text.failed)
        status = vb_cli_print(&document.text, stdout);
    else if (!write_files(target, &document, &error))
        status = vb_cli_fail(&error);
    vb_document_free(&document);
    return status;
}

int vb_cli_report(const struct vb_options *options) {
    struct report_target target = {0};
    struct vb_report_model model = {0};
    struct vb_error error;
    if (!choose_target(&target, options, &error))
        return vb_cli_fail(&error);
    struct vb_collection collection;
    bool ok = vb_collection_scan(&collection, &options->operands, &error);
    if (ok)
        ok = vb_report_model_build(&model, &collection, &error);
    vb_cli_notes(&collection.problems);
    vb_collection_free(&collection);
    int status = ok ? write_report(&target, &model) : vb_cli_fail(&error);
    vb_report_model_free(&model);
    return status;
}
