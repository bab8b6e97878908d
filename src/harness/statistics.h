// The compiler's statistics of a plan's programs, for inspection and for a run's record.
#pragma once

#include "harness/context.h"

// Plans the case, and returns what vb_executables_describe does for its program `index`.
json_t *vb_statistics_inspect(struct vb_context *context, const struct vb_case *bench_case, uint32_t index,
                              bool code, struct vb_error *error);

// If the driver can give statistics, this adds them to the record, or else the reason why they are missing.
void vb_statistics_record(struct vb_context *context, const struct vb_plan *plan, struct vb_record *record);
