// The exit statuses of `ab --bisect`. `git bisect run` takes any other status below 128 to mean a bad commit,
// so no error may end with its usual one.
#pragma once

#include "cli/cli.h"

enum { VB_BISECT_GOOD = 0, VB_BISECT_BAD = 1, VB_BISECT_SKIP = 125, VB_BISECT_ABORT = 128 };

// Handles the error of a side that did not load. With --bisect it prints the error, sets the status that
// skips the commit, and returns true. Otherwise, or after an interrupt, it returns false and leaves the
// error.
bool vb_cli_skip_commit(struct vb_cli *cli);

// Returns the status for a command that failed with `status`. With --bisect, that is the one that ends the
// search. It reads the words themselves, because parsing them may be what failed.
int vb_cli_abort_bisect(int argc, char **argv, int status);

// Returns whether side B of a finished comparison is good, bad or to be skipped, and prints which.
int vb_cli_bisect_status(const struct vb_options *options, const struct vb_comparison *comparison);
