#include "cli/cli.h"

#include "base/system.h"
#include "result/json.h"
#include "runner/schedule/run.h"
#include "runner/tuning/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int vb_cli_fail(const struct vb_error *error) {
    vb_cli_lines(error->message, "vkbench: ", "");
    switch (error->code) {
    case VB_ERR_USAGE:
    case VB_ERR_FILE:
        return VKBENCH_EXIT_USAGE;
    case VB_ERR_NO_DEVICE:
        return VKBENCH_EXIT_NO_DEVICE;
    case VB_ERR_CANCELLED:
        return 128 + vb_interrupted();
    default:
        return VKBENCH_EXIT_FAULT;
    }
}

struct vb_page vb_cli_page(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return (struct vb_page){.colour = vb_terminal_columns(stream) && !(no_colour && no_colour[0])};
}

int vb_cli_print(struct vb_page *page, FILE *stream) {
    struct vb_error error = {0};
    if (page->text.failed)
        vb_error_memory(&error);
    else if (fputs(vb_text_string(&page->text), stream) < 0 || fflush(stream))
        vb_error_set(&error, errno == EPIPE ? VB_ERR_CANCELLED : VB_ERR_FILE, "cannot write the output: %s",
                     strerror(errno));
    vb_text_free(&page->text);
    // A reader that has closed the pipe has seen enough, so no error is printed.
    if (error.code == VB_ERR_CANCELLED)
        return vb_interrupted() ? 128 + vb_interrupted() : VKBENCH_EXIT_USAGE;
    return error.code ? vb_cli_fail(&error) : VKBENCH_EXIT_OK;
}

static bool to_file(const struct vb_options *options) {
    return options->out && strcmp(options->out, "-") && strcmp(options->out, "/dev/stdout");
}

struct vb_page vb_cli_output(const struct vb_options *options) {
    return to_file(options) ? (struct vb_page){0} : vb_cli_page(stdout);
}

bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error) {
    if (!to_file(options))
        return true;
    struct vb_text old = {0};
    bool read = vb_path_kind(options->out) != VB_PATH_FILE ||
                vb_file_read(options->out, VB_RESULT_SIZE_LIMIT, &old, error);
    bool is_result = vb_result_recognise(old.data, old.length);
    vb_text_free(&old);
    if (!read)
        return vb_fail(error, error->code, "--out may hold a result, so it is not replaced: %s",
                       error->message);
    if (is_result)
        return vb_fail(error, VB_ERR_FILE, "%s holds a result, and --out would replace it", options->out);
    return vb_file_check_writable(options->out, error);
}

int vb_cli_deliver(const struct vb_options *options, struct vb_page *page) {
    if (!to_file(options) || page->text.failed)
        return vb_cli_print(page, stdout);
    struct vb_error error;
    bool written = vb_file_replace(options->out, vb_text_string(&page->text), page->text.length, &error);
    vb_text_free(&page->text);
    return written ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
}

// A line may quote a file, so it passes through a page, which makes it printable.
void vb_cli_lines(const char *lines, const char *first, const char *rest) {
    struct vb_page page = {0};
    for (const char *line = lines; *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        vb_page_add(&page, VB_PLAIN, "%s%.*s", line == lines ? first : rest, length, line);
        vb_page_newline(&page);
        line += length;
    }
    fputs(page.text.failed ? "vkbench: out of memory\n" : vb_text_string(&page.text), stderr);
    vb_text_free(&page.text);
}

void vb_cli_notes(struct vb_text *lines) {
    vb_cli_lines(vb_text_string(lines), "vkbench: ", "vkbench: ");
    vb_text_free(lines);
}

void vb_cli_note(const char *format, ...) {
    char line[2 * VB_PATH_SIZE];
    va_list args;
    va_start(args, format);
    vb_vformat(line, sizeof line, format, args);
    va_end(args);
    vb_cli_lines(line, "vkbench: ", "vkbench: ");
}

void vb_cli_add_config(struct vb_page *page, const char *label, size_t indent,
                       const struct vb_case *bench_case) {
    struct vb_id config = vb_config_show(bench_case);
    for (char *comma = strchr(config.text, ','); comma; comma = strchr(comma, ','))
        *comma = ' '; // so that a line can break there
    if (config.text[0])
        vb_page_paragraph(page, VB_PLAIN, label, indent, "%s", config.text);
}

void vb_cli_add_fault(struct vb_page *page, size_t indent, const struct vb_error *fault) {
    if (vb_status_of(fault) == VB_SKIPPED)
        vb_page_paragraph(page, VB_YELLOW, "  skipped", indent, "%s", fault->message);
    else
        vb_page_paragraph(page, VB_RED, "  failed", indent, "%s", fault->message);
}

bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error) {
    return vb_result_load(result, strcmp(path, "-") ? path : "/dev/stdin", error);
}
