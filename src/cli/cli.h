// The commands, and what they share. Each returns the exit status.
#pragma once

#include "api/private.h"
#include "cli/options.h"

int vb_cli_run(const struct vb_options *options); // also `shader`
int vb_cli_list(const struct vb_options *options);
int vb_cli_devices(const struct vb_options *options);
int vb_cli_explain(const struct vb_options *options);
int vb_cli_show(const struct vb_options *options);
int vb_cli_compare(const struct vb_options *options);
int vb_cli_ab(const struct vb_options *options);
int vb_cli_report(const struct vb_options *options);
int vb_cli_tune(const struct vb_options *options);
int vb_cli_inspect(const struct vb_options *options);

// Prints the error, and returns the status that it calls for.
int vb_cli_fail(const struct vb_error *error);
int vb_cli_report_error(const struct vkbench_error *error);

// The first act of a command that drives a worker for long: it catches interrupts, and checks --timeout.
bool vb_cli_supervise(const struct vb_options *options, struct vb_error *error);

// The options that need no parsing, as the library takes them.
struct vkbench_options vb_cli_options(const struct vb_options *options);

static inline struct vkbench_words vb_cli_words(struct vb_strings strings) {
    return (struct vkbench_words){strings.list, strings.count};
}

// The shaders that are the operands, or else the selection. It prints its notes, and any failure.
int vb_cli_cases(const struct vb_options *options, struct vkbench_cases **cases);

// Loads a result file, or standard input if `path` is "-". On failure `result` is left empty.
bool vb_cli_read_result(const char *path, struct vb_result *result, struct vb_error *error);
enum vkbench_status vb_cli_load(const char *path, struct vkbench_result **result,
                                struct vkbench_error *error);

// An empty page, coloured if `stream` is a terminal and NO_COLOR is not set.
struct vb_page vb_cli_page(FILE *stream);

// Writes the page and empties it.
int vb_cli_print(struct vb_page *page, FILE *stream);

// The same to the file of --out, or to standard output if there is none. vb_cli_output gives its empty page.
struct vb_page vb_cli_output(const struct vb_options *options);
int vb_cli_deliver(const struct vb_options *options, struct vb_page *page);

// Fails if that file cannot be written, or is a result, which it would replace.
bool vb_cli_check_output(const struct vb_options *options, struct vb_error *error);

// Prints each line as a message, and empties the text.
void vb_cli_notes(struct vb_text *lines);
void vb_cli_lines(struct vb_text *lines, const char *prefix);

// Adds the tunable axes that have a value, if any do.
void vb_cli_add_config(struct vb_page *page, const char *label, size_t indent,
                       const struct vb_case *bench_case);

// A link to a worker of the kind that the options ask for.
struct vb_client vb_cli_client(const struct vb_options *options);

// Gives the cases the saved tuning of the open run's device, unless the options say not to, and names it in
// the run's header. What is ignored goes to the run's notes.
void vb_cli_apply_tuning(const struct vb_options *options, struct vb_run *run, struct vb_cases *cases);
