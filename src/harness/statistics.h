// The compiler's statistics of a plan's programs, for inspection and for a run's record.
#pragma once

#include "harness/context.h"
#include "result/result.h"

// The executables (gpu/executable.h) of the case's program `index`, each with its "summary".
json_t *vb_statistics_inspect(struct vb_context *context, const struct vb_case *bench_case, uint32_t index,
                              bool code, struct vb_error *error);

// Gives the record its "statistics", or the reason why it has none, where the driver has any.
void vb_statistics_record(struct vb_context *context, const struct vb_plan *plan, struct vb_record *record);
