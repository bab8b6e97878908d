// Lists of values for axes, as --set and a benchmark's defaults write them: "type=f32,f16,n=1024,4Mi".
#pragma once

#include "plan/case.h"

enum { VB_MAX_ASSIGNMENTS = 32, VB_MAX_VALUES = 64, VB_MAX_CASES = 10000 };

struct vb_assignment {
    struct vb_word axis, values[VB_MAX_VALUES];
    size_t count;
};

struct vb_assignments {
    struct vb_assignment list[VB_MAX_ASSIGNMENTS];
    size_t count;
};

struct vb_cases {
    struct vb_case *list;
    size_t count;
};

// Adds to `assignments`. An axis that is named again gains the further values.
bool vb_assignments_parse(struct vb_assignments *assignments, const char *text, struct vb_error *error);

// Appends `base` with every distinct combination of the values. An axis that the benchmark lacks is ignored,
// and a value that it does not take gives no case. With `asked`, a case that gets a value on a problem axis
// is marked as asked for. Fails if there would be more than VB_MAX_CASES in all.
bool vb_cases_expand(struct vb_cases *cases, const struct vb_case *base,
                     const struct vb_assignments *assignments, bool asked, struct vb_error *error);

bool vb_cases_add(struct vb_cases *cases, const struct vb_case *bench_case, struct vb_error *error);
void vb_cases_free(struct vb_cases *cases);
