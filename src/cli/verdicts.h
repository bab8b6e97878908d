// What the commands that print verdicts share: reading saved ones, and the last line of a gate.
#pragma once

#include "cli/cli.h"
#include "compare/gate.h"
#include "report/import_verdicts.h"

// Loads a file, or standard input if `path` is "-". It holds either a result, or the JSON of `ab` or
// `compare`, to which --filter and --exclude are applied. The other of the two is left empty. Free both even
// if this fails.
bool vb_cli_read_saved(struct vb_cli *cli, const char *path, struct vb_result *result,
                       struct vb_comparisons *verdicts);

// Loads a result for `show`. If the file holds verdicts instead, it adds them to `cli->out` in the format
// that was asked for, sets `shown`, and leaves the result empty.
bool vb_cli_read_or_show(struct vb_cli *cli, const char *path, struct vb_result *result, bool *shown);

// Says on standard error what was not judged, unless the output has just ended with that, as `is_said` tells.
// Returns VKBENCH_EXIT_FAULT if --strict was given and the gate fails, and otherwise VKBENCH_EXIT_OK.
int vb_cli_close_gate(const struct vb_options *options, const struct vb_gate *gate, bool is_said);

// Whether the verdicts go to standard output as a table, which ends with what was not judged.
bool vb_cli_prints_table(const struct vb_cli *cli);

// Adds to the name of a side, as far as it fits. Verdicts are published, so home folders and secrets are left
// out.
void vb_cli_extend_name(char *name, size_t size, const char *separator, const char *words);
