// The commands, and what they share.
#pragma once

#include "cli/options.h"
#include "report/views.h"
#include "runner/schedule/run.h"

#include <vkbench/vkbench.h>

// One invocation of a command. `main` prepares it, and afterwards flushes `out` and prints any error.
struct vb_cli {
    const struct vb_options *options;
    struct vb_case_set cases;     // for a command that takes cases
    size_t format;                // the index of --format among the command's formats
    struct vb_document out;       // for the file of --out, or else for standard output
    struct vb_error error;        // why the command returned false
    int status;                   // to exit with if it returned true; any cause has been printed already
    struct vb_string_list inputs; // files that the command reads, which `out` must not replace
};

bool vb_cli_run(struct vb_cli *cli); // also `summary`, `shader` and --resume
bool vb_cli_devices(struct vb_cli *cli);
bool vb_cli_explain(struct vb_cli *cli);
bool vb_cli_show(struct vb_cli *cli);
bool vb_cli_compare(struct vb_cli *cli);
bool vb_cli_ab(struct vb_cli *cli);
bool vb_cli_report(struct vb_cli *cli);
bool vb_cli_tune(struct vb_cli *cli);
bool vb_cli_inspect(struct vb_cli *cli);

// The formats of `show` and of `summary`, ending in NULL.
extern const char *const vb_show_formats[], *const vb_summary_formats[];

// The formats of `tune`.
enum vb_tune_format { VB_TUNE_TABLE, VB_TUNE_CSV, VB_TUNE_JSON };

// Prints the error, and returns the status that it calls for.
int vb_cli_fail(const struct vb_error *error);

// Loads a result file, or standard input if `path` is "-". On failure `result` is left empty.
bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error);

// Fails if a filter matches none of the ids, since it is probably mistyped. `where` says whose ids they are.
bool vb_cli_check_filters(const struct vb_strings *filters, const struct vb_string_list *ids,
                          const char *where, struct vb_error *error);

// Adds copies of the ids of a result's cases.
void vb_cli_collect_ids(struct vb_string_list *ids, const struct vb_result *result);

// Returns an empty document for `stream`. On a terminal it has that width, and is coloured unless NO_COLOR is
// set.
struct vb_document vb_cli_document(FILE *stream);

// Writes the text, empties it, and returns an exit status.
int vb_cli_print(struct vb_text *text, FILE *stream);

// Whether --out is given, and does not mean standard output.
bool vb_cli_is_file(const char *out);

// Writes what `out` holds, and empties it. If that fails, it prints why and sets `status`.
bool vb_cli_flush(struct vb_cli *cli);

// Fails if the file of --out cannot be written, or is an operand or a result, which it would replace.
bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error);

// These add to `inputs`, and fail if --out is one of the new ones. The second adds an open run's tuning.
bool vb_cli_protect(struct vb_cli *cli, struct vb_strings inputs);
bool vb_cli_protect_tuning(struct vb_cli *cli, struct vb_run *run);

// Prints a message on standard error, after "vkbench: ".
void vb_cli_note(const char *format, ...) VB_PRINTF(1, 2);

// Does the same for each line, and empties the text.
void vb_cli_notes(struct vb_text *lines);

// Prints lines on standard error, the first after `first` and the others after `rest`.
void vb_cli_lines(const char *lines, const char *first, const char *rest);

// Serves as vb_run.progress, and needs no context. On standard error it draws a bar if that is a terminal,
// and otherwise prints a line for each family or stage.
void vb_progress_show(void *context, const struct vb_progress *progress);

// Removes the bar, and starts afresh.
void vb_progress_clear(void);

// Adds a field with the tunable axes that have a value, if any do.
void vb_cli_add_config(struct vb_document *document, const struct vb_case *bench_case);

// Adds a field with the error that has ended one case. Unless that is a skip, it also sets the exit status.
void vb_cli_add_fault(struct vb_cli *cli);
