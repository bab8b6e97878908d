// What kernel benchmarks are written with. atomic/histogram.c is a short one to copy.
#pragma once

#include "base/random.h"
#include "benches/numbers.h"

#include <inttypes.h>

// clang-format off
#define VB_WORKGROUP_AXIS {"workgroup", "invocations", .min = 1, .max = 1024, .tunable = true}
#define VB_SUBGROUP_AXIS {"subgroup", "lanes to require", .min = 1, .max = 128, .tunable = true}
// clang-format on

// Returns the product of the axes that have a `safe` value, which are the sizes. It can serve as `work`.
double vb_case_size(const struct vb_case *bench_case);

// These can serve as `fill` if the plan has one input, of 32-bit words. The first makes them random and odd,
// and keeps a copy as the reference, which must have the input's size. The second fills them as
// vb_numbers_fill does, and keeps their sum as the reference.
void vb_fill_keys(struct vb_job *job);
void vb_fill_addends(struct vb_job *job);
