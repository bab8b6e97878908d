// The commands, and what they share. Each returns the exit status.
#pragma once

#include "cli/options.h"
#include "runner/run.h"

#include <vkbench/vkbench.h>

int vb_cli_run(const struct vb_options *options);
int vb_cli_list(const struct vb_options *options);
int vb_cli_devices(const struct vb_options *options);
int vb_cli_explain(const struct vb_options *options);
int vb_cli_show(const struct vb_options *options);

// Prints the error, and returns the status that it calls for.
int vb_cli_fail(const struct vb_error *error);

// An empty page, coloured if `stream` is a terminal and NO_COLOR is not set.
struct vb_page vb_cli_page(FILE *stream);

// Writes the page and empties it.
int vb_cli_print(struct vb_page *page, FILE *stream);

// A link to a worker of the kind that the options ask for.
struct vb_link vb_cli_link(const struct vb_options *options);
