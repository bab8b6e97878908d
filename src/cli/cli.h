// The commands, and what they share. Each returns the exit status.
#pragma once

#include "cli/options.h"

#include <vkbench/vkbench.h>

int vb_cli_resume(const struct vb_options *options);
int vb_cli_devices(const struct vb_options *options);
int vb_cli_explain(const struct vb_options *options);
int vb_cli_show(const struct vb_options *options);
int vb_cli_compare(const struct vb_options *options);
int vb_cli_ab(const struct vb_options *options);
int vb_cli_report(const struct vb_options *options);

// These get their cases from vb_cli_with_cases.
int vb_cli_run(const struct vb_options *options, struct vb_case_set *set); // also `shader`
int vb_cli_list(const struct vb_options *options, struct vb_case_set *set);
int vb_cli_tune(const struct vb_options *options, struct vb_case_set *set);
int vb_cli_inspect(const struct vb_options *options, struct vb_case_set *set);

// Prints the error, and returns the status that it calls for.
int vb_cli_fail(const struct vb_error *error);

// Whether any option selects built-in cases.
bool vb_cli_has_selection(const struct vb_options *options);

// Loads the shaders that are the operands, or else selects built-in cases, and runs `command` on them.
int vb_cli_with_cases(const struct vb_options *options,
                      int (*command)(const struct vb_options *options, struct vb_case_set *set));

// Loads a result file, or standard input if `path` is "-". On failure `result` is left empty.
bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error);

// Returns an empty page, which is coloured if `stream` is a terminal and NO_COLOR is not set.
struct vb_page vb_cli_page(FILE *stream);

// Writes the page and empties it.
int vb_cli_print(struct vb_page *page, FILE *stream);

// These two make an empty page for the file of --out, and write it there. Without one they use standard
// output.
struct vb_page vb_cli_output(const struct vb_options *options);
int vb_cli_deliver(const struct vb_options *options, struct vb_page *page);

// Fails if that file cannot be written, or is a result, which it would replace.
bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error);

// Prints a message on standard error, after "vkbench: ".
void vb_cli_note(const char *format, ...) VB_PRINTF(1, 2);

// Does the same for each line, and empties the text.
void vb_cli_notes(struct vb_text *lines);

// Prints lines on standard error, the first after `first` and the others after `rest`.
void vb_cli_lines(const char *lines, const char *first, const char *rest);

// Adds the tunable axes that have a value, if any do.
void vb_cli_add_config(struct vb_page *page, const char *label, size_t indent,
                       const struct vb_case *bench_case);

// Adds why a case was skipped or failed.
void vb_cli_add_fault(struct vb_page *page, size_t indent, const struct vb_error *fault);
