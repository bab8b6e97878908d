#include "cli/cli.h"

#include "base/system.h"
#include "result/json.h"
#include "result/protect.h"
#include "runner/tuning/file.h"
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

struct vb_document vb_cli_document(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    unsigned columns = vb_terminal_columns(stream);
    return (struct vb_document){&vb_terminal_backend, .width = columns,
                                .colour = columns && !(no_colour && no_colour[0])};
}

int vb_cli_print(struct vb_text *text, FILE *stream) {
    struct vb_error error = {0};
    if (text->failed)
        vb_error_memory(&error);
    else if (fputs(vb_text_string(text), stream) < 0 || fflush(stream))
        vb_error_set(&error, errno == EPIPE ? VB_ERR_CANCELLED : VB_ERR_FILE, "cannot write the output: %s",
                     strerror(errno));
    vb_text_free(text);
    // A reader that has closed the pipe has seen enough, so no error is printed.
    if (error.code == VB_ERR_CANCELLED)
        return vb_interrupted() ? 128 + vb_interrupted() : VKBENCH_EXIT_USAGE;
    return error.code ? vb_cli_fail(&error) : VKBENCH_EXIT_OK;
}

bool vb_cli_is_file(const char *out) {
    return out && strcmp(out, "-") && strcmp(out, "/dev/stdout") && strcmp(out, "/dev/fd/1");
}

bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error) {
    if (!vb_cli_is_file(options->out))
        return true;
    if (!vb_protect_check(options->out, "--out", (struct vb_strings){0}, error))
        return false;
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *input = strcmp(options->operands.list[i], "-") ? options->operands.list[i] : "/dev/stdin";
        if (!vb_protect_inputs(options->out, "--out", (struct vb_strings){&input, 1}, error))
            return false;
    }
    return vb_file_check_writable(options->out, error);
}

bool vb_cli_protect(struct vb_cli *cli, struct vb_strings inputs) {
    if (!vb_string_list_add_all(&cli->inputs, inputs))
        return vb_fail_memory(&cli->error);
    const char *out = cli->options->out;
    return !vb_cli_is_file(out) || vb_protect_inputs(out, "--out", inputs, &cli->error);
}

bool vb_cli_protect_tuning(struct vb_cli *cli, struct vb_run *run) {
    struct vb_tuning tuning;
    struct vb_error ignored;
    // Where there is no place for a tuning, none is read.
    if (!vb_tuning_locate(&tuning, cli->options->config.tuning, run, &ignored))
        return true;
    const char *path = tuning.path;
    return vb_cli_protect(cli, (struct vb_strings){&path, 1});
}

// The file is checked again, because the command may have found more inputs, and another may have saved a
// result there. What cannot go to the file is then printed, so that no measurement is lost.
static int write_output(struct vb_cli *cli) {
    struct vb_text *text = &cli->out.text;
    const char *out = cli->options->out;
    struct vb_error error;
    if (cli->inputs.failed)
        vb_error_memory(&error);
    if (cli->inputs.failed || !vb_protect_check(out, "--out", vb_string_list_view(&cli->inputs), &error)) {
        vb_cli_print(text, stdout);
        return vb_cli_fail(&error);
    }
    return vb_file_replace(out, text->data, text->length, &error) ? VKBENCH_EXIT_OK : vb_cli_fail(&error);
}

bool vb_cli_flush(struct vb_cli *cli) {
    struct vb_text *text = &cli->out.text;
    bool is_printed = !vb_cli_is_file(cli->options->out) || text->failed;
    int status = is_printed ? vb_cli_print(text, stdout) : write_output(cli);
    vb_text_free(text);
    cli->status = VB_MAX(cli->status, status);
    return !status;
}

// A line may quote a file, so it is made printable.
void vb_cli_lines(const char *lines, const char *first, const char *rest) {
    struct vb_text text = {0};
    for (const char *at = lines; *at; at += strspn(at, "\n")) {
        vb_text_add(&text, "%s", at == lines ? first : rest);
        while (*at && *at != '\n')
            at = vb_text_add_printable(&text, at);
        vb_text_add(&text, "\n");
    }
    fputs(text.failed ? "vkbench: out of memory\n" : vb_text_string(&text), stderr);
    vb_text_free(&text);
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
    // A file's name or text must not start a line of its own.
    for (char *at = strchr(line, '\n'); at; at = strchr(at, '\n'))
        *at = '?';
    vb_cli_lines(line, "vkbench: ", "vkbench: ");
}

void vb_cli_add_config(struct vb_document *document, const struct vb_case *bench_case) {
    struct vb_id config = vb_config_show(bench_case);
    for (char *comma = strchr(config.text, ','); comma; comma = strchr(comma, ','))
        *comma = ' '; // so that a line can break there
    if (config.text[0])
        vb_document_field(document, VB_PLAIN, "config", "%s", config.text);
}

void vb_cli_add_fault(struct vb_cli *cli) {
    bool skipped = vb_status_of(&cli->error) == VB_SKIPPED;
    vb_document_field(&cli->out, skipped ? VB_YELLOW : VB_RED, skipped ? "skipped" : "failed", "%s",
                      cli->error.message);
    if (!skipped)
        cli->status = VKBENCH_EXIT_FAULT;
}

bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error) {
    return vb_result_load(result, strcmp(path, "-") ? path : "/dev/stdin", error);
}

void vb_cli_collect_ids(struct vb_string_list *ids, const struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++)
        vb_string_list_add(ids, "%s", result->records[i].id);
}

bool vb_cli_check_filters(const struct vb_strings *filters, const struct vb_string_list *ids,
                          const char *where, struct vb_error *error) {
    if (ids->failed)
        return vb_fail_memory(error);
    for (size_t f = 0; f < filters->count; f++) {
        bool matched = false;
        for (size_t i = 0; i < ids->count && !matched; i++)
            matched = vb_id_matches(ids->list[i], filters->list[f]);
        if (matched)
            continue;
        struct vb_nearest nearest = {.typed = filters->list[f]};
        for (size_t i = 0; i < ids->count; i++)
            vb_id_offer(&nearest, ids->list[i]);
        if (!nearest.best[0])
            return vb_fail(error, VB_ERR_USAGE, "there are no cases to filter in %s", where);
        return vb_fail(error, VB_ERR_USAGE, "no case in %s matches \"%.200s\"%s", where, nearest.typed,
                       vb_nearest_hint(&nearest, "").text);
    }
    return true;
}
