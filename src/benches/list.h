// Every benchmark, in the order in which they run. A family's benchmarks are adjacent.
#pragma once

#include "plan/bench.h"

extern const struct vb_bench *const vb_benches[];
extern const size_t vb_bench_count;

// Adds the traits of any benchmark that concern one of these cases. Returns false if memory ran out.
bool vb_benches_collect_traits(struct vb_traits *traits, const struct vb_case *cases, size_t count);
