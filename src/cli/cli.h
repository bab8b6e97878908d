// The commands, and what they share. Each returns the exit status.
#pragma once

#include "cli/options.h"
#include "report/views.h"
#include "runner/schedule/run.h"

#include <vkbench/vkbench.h>

int vb_cli_run(const struct vb_options *options); // also `shader`
int vb_cli_resume(const struct vb_options *options);
int vb_cli_devices(const struct vb_options *options);
int vb_cli_explain(const struct vb_options *options);
int vb_cli_show(const struct vb_options *options);
int vb_cli_compare(const struct vb_options *options);
int vb_cli_ab(const struct vb_options *options);
int vb_cli_report(const struct vb_options *options);
int vb_cli_tune(const struct vb_options *options);
int vb_cli_inspect(const struct vb_options *options);

// The formats of `show`, ending in NULL.
extern const char *const vb_show_formats[];

// Prints the error, and returns the status that it calls for.
int vb_cli_fail(const struct vb_error *error);

// Loads a result file, or standard input if `path` is "-". On failure `result` is left empty.
bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error);

// Fails if a filter matches none of the ids, since it is probably mistyped. `where` says whose ids they are.
bool vb_cli_check_filters(const struct vb_strings *filters, const struct vb_string_list *ids,
                          const char *where, struct vb_error *error);

// Adds copies of the ids of a result's cases.
bool vb_cli_collect_ids(struct vb_string_list *ids, const struct vb_result *result, struct vb_error *error);

// Returns an empty document for `stream`. It is coloured if that is a terminal and NO_COLOR is not set.
struct vb_document vb_cli_document(FILE *stream);

// Writes the text and empties it.
int vb_cli_print(struct vb_text *text, FILE *stream);

// Whether a value of --out means standard output.
bool vb_cli_is_stdout(const char *out);

// These two make an empty document for the file of --out, and write its text there. Without a file they use
// standard output.
struct vb_document vb_cli_output(const struct vb_options *options);
int vb_cli_deliver(const struct vb_options *options, struct vb_text *text);

// Fails if that file cannot be written, or is a result, which it would replace.
bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error);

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

// These add a field: the tunable axes that have a value, if any do, and why a case was skipped or failed.
void vb_cli_add_config(struct vb_document *document, const struct vb_case *bench_case);
void vb_cli_add_fault(struct vb_document *document, const struct vb_error *fault);
