// Finds a --filter that matches no case of the stored runs, which is probably mistyped.
#pragma once

#include "base/match.h"
#include "result/result.h"

// Set `nearest.typed` to the filter, and leave the rest zero.
struct vb_filter_check {
    struct vb_nearest nearest;
    bool matched;
};

void vb_filter_check_add(struct vb_filter_check *check, const struct vb_result *result);

// Fails unless the filter matched a case of some run that was added. `where` names those runs in the message.
bool vb_filter_check_passed(const struct vb_filter_check *check, const char *where, struct vb_error *error);
