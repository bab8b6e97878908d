// The cases that two runs share.
#pragma once

#include "base/text.h"
#include "result/result.h"

struct vb_pair {
    const struct vb_record *old, *new;
};

// Zero is empty. The caller frees the members.
struct vb_pairs {
    struct vb_pair *list;
    size_t count;
    struct vb_text only_old, only_new; // the other ids, a line each
};

// By id, among the cases that a filter matches; `filters` may be NULL. False if memory ran out.
bool vb_pairs_match(struct vb_pairs *pairs, const struct vb_result *old, const struct vb_result *new,
                    const struct vb_strings *filters);
