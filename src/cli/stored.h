// Applying --filter and --exclude to the cases of stored results.
#pragma once

#include "result/result.h"
#include "runner/selection/select.h"

// Fails unless each filter and each exclude matches one of `ids`, and some case is left. `where` names what
// holds them, such as "the file".
bool vb_cli_check_selection(const struct vb_selection *selection, const struct vb_string_list *ids,
                            const char *where, struct vb_error *error);

// Frees and removes the records that the selection does not want. It does not derive the findings again.
void vb_cli_keep_selected(struct vb_result *result, const struct vb_selection *selection);
