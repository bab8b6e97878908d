#include "base/file.h"
#include "base/match.h"
#include "cli/cli.h"
#include "report/document/document.h"

#include <string.h>

struct target {
    const struct vb_form *form;
    bool to_stdout;
    bool fresh;                // the user did not choose the name, so it must not replace a file
    char path[VB_PATH_SIZE];   // of the main file
    char folder[VB_PATH_SIZE]; // of its attachments
};

static bool is_extension(const char *typed, const char *extension) {
    return typed && vb_equal_nocase(typed, extension);
}

static bool choose_target(struct target *target, const struct vb_options *options, struct vb_error *error) {
    const char *out = options->out;
    target->form = &vb_html_form;
    target->to_stdout = out && (!strcmp(out, "-") || !strcmp(out, "/dev/stdout"));
    if (target->to_stdout)
        return true;
    bool nameless = !out || (*out && !*vb_path_name(out));
    target->fresh = nameless || vb_path_kind(out) == VB_PATH_FOLDER;
    if (target->fresh) {
        VB_FORMAT(target->path, "%s%sreport.html", out ? out : "", nameless ? "" : "/");
        return vb_file_make_parents(target->path, error) && vb_file_check_writable(target->path, error);
    }
    VB_COPY(target->path, out);
    const char *extension = strrchr(out, '.');
    if (is_extension(extension, ".md") || is_extension(extension, ".markdown")) {
        target->form = &vb_markdown_form;
        VB_FORMAT(target->folder, "%.*s-files", (int)(extension - out), out);
    } else if (!is_extension(extension, ".html") && !is_extension(extension, ".htm") &&
               vb_path_kind(out) != VB_PATH_STREAM) {
        return vb_fail(error, VB_ERR_USAGE,
                       "--out \"%.200s\" must end in .html or .md, or be a folder, or - for standard output",
                       out);
    }
    return vb_file_make_parents(out, error) && vb_cli_check_output(options, error);
}

// The main file comes last, so that it never links to what is not there.
static bool write_files(struct target *target, const struct vb_document *document, struct vb_error *error) {
    for (size_t i = 0; i < document->attachment_count; i++) {
        const struct vb_attachment *file = &document->attachments[i];
        char path[VB_PATH_SIZE];
        VB_FORMAT(path, "%s/%s", target->folder, file->name);
        if (!vb_file_make_parents(path, error) ||
            !vb_file_replace(path, vb_text_string(&file->text), file->text.length, error))
            return false;
    }
    const struct vb_text *text = &document->text;
    if (!(target->fresh ? vb_file_create(target->path, text->data, text->length, error)
                        : vb_file_replace(target->path, text->data, text->length, error)))
        return false;
    struct vb_text note = {0};
    vb_text_add(&note, "wrote %s", target->path);
    if (document->attachment_count)
        vb_text_add(&note, ", and the files that it links to in %s", target->folder);
    vb_cli_notes(&note);
    return true;
}

static bool build_model(void *model, const struct vb_collection *collection, struct vb_error *error) {
    return vb_report_model_build(model, collection, error);
}

int vb_cli_report(const struct vb_options *options) {
    struct target target = {0};
    struct vb_error error;
    if (!choose_target(&target, options, &error))
        return vb_cli_fail(&error);
    struct vb_text problems = {0};
    struct vb_report_model model = {0};
    struct vb_document document = {
        .form = target.form, .model = &model, .folder = vb_path_name(target.folder)};
    bool ok = vb_collection_use(&options->operands, build_model, &model, &problems, &error);
    vb_cli_notes(&problems);
    ok = ok && vb_document_write(&document, &error) &&
         (target.to_stdout || write_files(&target, &document, &error));
    int status = ok ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
    if (ok && target.to_stdout) {
        struct vb_page page = {.text = document.text};
        document.text = (struct vb_text){0};
        status = vb_cli_print(&page, stdout);
    }
    vb_document_free(&document);
    vb_report_model_free(&model);
    return status;
}
